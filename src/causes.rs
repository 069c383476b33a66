//! Causes: why an object is not getting on. Each is one file that says how it is recognised, and has its words, its
//! steps and their risks. It answers with the object's own fault, or with another object, which is then asked in turn.
//!
//! Any check may meet any cause: it hands [`of`] the object that shows its symptom.

mod absent_scheduler;
mod attachment;
mod claims;
mod crash_loop;
mod dead_webhook;
pub mod evicted;
mod failed_conversion;
mod failed_hook;
mod failing_probe;
mod gated;
mod hung_init;
mod image_pull;
mod killed_by_probe;
mod lost_node;
mod metrics_api;
mod missing_config;
mod no_container;
mod not_ready;
mod out_of_memory;
mod pod_words;
mod readiness_gate;
mod refused;
mod refused_deletion;
mod reported_hold;
mod security_context;
mod stranded_volume;
mod unbound_claim;
mod unschedulable;
mod volume_in_use;

use std::rc::Rc;

use itertools::Itertools;

use crate::advice::{Advice, Step};
use crate::finding::{Finding, Root, Topic};
use crate::kinds::{Builtin, Need, Object};
use crate::model::{Coverage, Reason, Text, Time};
use crate::snapshot::Snapshot;

/// The first that recognises an object explains it.
const CAUSES: &[&Cause] = &[
    &lost_node::CAUSE,
    &refused::CAUSE,
    &dead_webhook::CAUSE,
    &metrics_api::CAUSE,
    &evicted::CAUSE,
    &gated::CAUSE,
    &unbound_claim::CAUSE,
    &stranded_volume::CAUSE,
    &volume_in_use::CAUSE,
    &unschedulable::CAUSE,
    &absent_scheduler::CAUSE,
    &image_pull::CAUSE,
    &missing_config::CAUSE,
    &security_context::CAUSE,
    &out_of_memory::CAUSE,
    &killed_by_probe::CAUSE,
    &failed_hook::CAUSE,
    &crash_loop::CAUSE,
    &hung_init::CAUSE,
    &failing_probe::CAUSE,
    &readiness_gate::CAUSE,
    &attachment::AWAITED,
    &attachment::FAILING,
    &no_container::CAUSE,
    &not_ready::CAUSE,
];

/// The same, for an object that is being deleted and waits for no other.
const DELETION_CAUSES: &[&Cause] =
    &[&refused_deletion::CAUSE, &failed_conversion::CAUSE, &attachment::FAILING, &reported_hold::CAUSE];

/// What the causes of a missing replica give. Where pods differ, an earlier one says more.
pub const REASONS: &[(Reason, &str)] = &[
    (Reason::Quota, "A ResourceQuota refuses new pods."),
    (Reason::Admission, "A webhook or a policy refuses new pods, or the webhook cannot be reached."),
    (Reason::ImagePull, "A container's image cannot be pulled."),
    (Reason::Config, "A ConfigMap, a Secret or a key is missing, or a security context cannot hold."),
    (Reason::CrashLoop, "A container keeps exiting, cannot start, or runs out of memory."),
    (Reason::Evicted, "The kubelet evicts or rejects one pod after another."),
    (Reason::Volume, "A pod's claim has no volume, or its volume will not attach, mount or come free."),
    (Reason::Unschedulable, "No node will take a pod."),
    (Reason::NodeUnavailable, "Pods are on nodes that are down."),
    (Reason::Probe, "A container does not pass its readiness or startup probe, or keeps being killed for a probe."),
    (Reason::Init, "An init container runs and does not finish."),
    (Reason::NotReady, "Replicas exist and are not ready, for none of the other reasons."),
    (Reason::NotCreated, "Replicas do not exist, and no object says why."),
    (Reason::Gated, "Pods wait behind a scheduling gate. This is `info` while some replica is ready."),
];

/// Objects can wait for each other in a circle.
const LONGEST_CHAIN: usize = 8;

pub struct Cause {
    /// The built-in kinds that it may read, beside the object that it is given. It says less without them.
    pub reads: &'static [Builtin],
    /// Runs on every troubled object at each scrape, so what is only needed for the words waits for those.
    pub recognise: for<'s> fn(&'s Object, &Snapshot<'s>) -> Option<Obstacle<'s>>,
}

/// A cause's answer for one object.
#[derive(Clone)]
pub struct Obstacle<'s> {
    pub reason: Reason,
    /// The quota, the webhook, or the kubelet's word.
    pub detail: Text,
    pub since: Option<Time>,
    /// The object that shows it.
    pub object: &'s Object,
    /// What the object waits for. If a cause recognises that too, its answer is added to this one.
    pub next: Option<&'s Object>,
    /// The culprit, where that is shared by many, so that all that it holds up is one problem.
    pub root: Option<(Root, Topic)>,
    /// The workload behind that culprit, which is the root instead if it has a finding.
    pub suspect: Option<&'s Object>,
    /// It stays however well the other pods do.
    pub is_lasting: bool,
    /// Somebody means it to wait, so it is no fault.
    pub is_deliberate: bool,
    words: Words<'s>,
}

type Words<'s> = Rc<dyn Fn(&Snapshot<'s>) -> Advice + 's>;

/// What holds the object up, followed to its end. `None` if no cause recognises it.
pub fn of<'s>(object: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    follow(CAUSES, object, snapshot)
}

/// The same, for the object's deletion.
pub fn of_deletion<'s>(object: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    follow(DELETION_CAUSES, object, snapshot)
}

fn follow<'s>(causes: &[&Cause], object: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let mut obstacle = recognise(causes, object, snapshot)?;
    let mut asked = Vec::new();
    while let Some(next) = obstacle.next.take().filter(|_| asked.len() < LONGEST_CHAIN) {
        let is_new = !std::ptr::eq(next, object) && !asked.contains(&std::ptr::from_ref(next));
        let Some(behind) = is_new.then(|| recognise(CAUSES, next, snapshot)).flatten() else { break };
        asked.push(next);
        obstacle = obstacle.because(behind);
    }
    Some(obstacle)
}

fn recognise<'s>(causes: &[&Cause], object: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    causes.iter().find_map(|cause| {
        let obstacle = snapshot.state.reading(cause.reads, || (cause.recognise)(object, snapshot))?;
        let (words, reads) = (obstacle.words.clone(), cause.reads);
        let words = move |snapshot: &Snapshot<'s>| {
            let mut advice = snapshot.state.reading(reads, || words(snapshot));
            advice.through.insert(0, obstacle.object.reference());
            advice.then(missing_grant(reads, &object.namespace, snapshot))
        };
        Some(Obstacle { words: Rc::new(words), ..obstacle })
    })
}

/// What the cause could say if the role had all that it reads.
fn missing_grant(reads: &[Builtin], namespace: &str, snapshot: &Snapshot<'_>) -> Option<Step> {
    let lacking =
        reads.iter().filter(|kind| snapshot.state.coverage(kind.kind(), namespace) == Some(Coverage::NotGranted));
    let lacking = lacking.filter_map(|kind| match kind.declaration().need {
        Need::Optional(adds) | Need::Evidence(adds) => Some((adds, kind.declaration().plural)),
        Need::Required => None,
    });
    let by_gain = lacking.chunk_by(|(adds, _)| *adds);
    let sentences = by_gain.into_iter().map(|(adds, kinds)| {
        format!("A grant of {} would let kubegap name {adds}.", kinds.map(|(_, plural)| plural).format(" and "))
    });
    let text = itertools::join(sentences, " ");
    (!text.is_empty()).then(|| Step::new(text))
}

impl<'s> Obstacle<'s> {
    /// `words` runs only if somebody will read them. Their headline names the cause alone: `out of memory`.
    pub fn new(reason: Reason, object: &'s Object, words: impl Fn(&Snapshot<'s>) -> Advice + 's) -> Self {
        Self {
            reason,
            detail: Text::EMPTY,
            since: object.unready_since(),
            object,
            next: None,
            root: None,
            suspect: None,
            is_lasting: false,
            is_deliberate: false,
            words: Rc::new(words),
        }
    }

    pub fn detail(self, detail: &str) -> Self {
        Self { detail: Text::identifier(detail), ..self }
    }

    pub fn dated(self, since: Option<Time>) -> Self {
        Self { since, ..self }
    }

    pub fn lasting(self) -> Self {
        Self { is_lasting: true, ..self }
    }

    pub fn rooted_at(self, root: impl Into<Root>, topic: Topic) -> Self {
        Self { root: Some((root.into(), topic)), ..self }
    }

    /// Lower says more. What is deliberate says least.
    pub fn rank(&self) -> (bool, Option<usize>) {
        (self.is_deliberate, REASONS.iter().position(|(reason, _)| *reason == self.reason))
    }

    pub fn advice(&self, snapshot: &Snapshot<'s>) -> Advice {
        (self.words)(snapshot)
    }

    /// Gives the finding the detail, and the shared culprit if there is one.
    pub fn explain(&self, mut finding: Finding) -> Finding {
        if !self.detail.is_empty() {
            finding.detail = self.detail.clone();
        }
        let finding = finding.or_joins(self.suspect.map(Object::reference), Some(Topic::Pods));
        match self.root.clone() {
            Some((root, topic)) => finding.waits_for(root, topic),
            None => finding,
        }
    }

    /// The reason and the date stay those of the symptom. The headline and the steps become those of the culprit.
    fn because(self, behind: Self) -> Self {
        let (own, theirs) = (self.words.clone(), behind.words.clone());
        let words = move |snapshot: &Snapshot<'s>| {
            Advice { headline: String::new(), steps: Vec::new(), ..own(snapshot) }.because(theirs(snapshot))
        };
        Self {
            detail: if self.detail.is_empty() { behind.detail } else { self.detail },
            next: behind.next,
            root: behind.root.or(self.root),
            suspect: behind.suspect.or(self.suspect),
            is_lasting: self.is_lasting || behind.is_lasting,
            words: Rc::new(words),
            ..self
        }
    }
}
