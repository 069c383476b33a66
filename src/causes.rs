//! Causes: why an object is not getting on. Each is one file that says how it is recognised, and has its words, its
//! steps and their risks. It answers with the object's own fault, or with another object, which is then asked in turn.
//!
//! Any check may meet any cause: it hands [`of`] the object that shows its symptom.

mod crash_loop;
mod image_pull;
mod lost_node;
mod not_ready;
mod refused;
mod unschedulable;

use std::rc::Rc;

use crate::advice::Advice;
use crate::finding::{Finding, Root, Topic};
use crate::kinds::{Builtin, Object};
use crate::model::{Reason, Text, Time};
use crate::snapshot::Snapshot;

/// The first that recognises an object explains it.
const CAUSES: &[&Cause] = &[
    &lost_node::CAUSE,
    &refused::CAUSE,
    &unschedulable::CAUSE,
    &image_pull::CAUSE,
    &crash_loop::CAUSE,
    &not_ready::CAUSE,
];

/// What the causes of a missing replica give. Where pods differ, an earlier one says more.
pub const REASONS: &[(Reason, &str)] = &[
    (Reason::Quota, "A ResourceQuota refuses new pods."),
    (Reason::Admission, "A webhook or a policy refuses new pods, or the webhook cannot be reached."),
    (Reason::ImagePull, "A container's image cannot be pulled."),
    (Reason::CrashLoop, "A container keeps exiting."),
    (Reason::Unschedulable, "No node will take a pod."),
    (Reason::NodeUnavailable, "Pods are on nodes that are down."),
    (Reason::NotReady, "Replicas exist and are not ready, for none of the other reasons."),
    (Reason::NotCreated, "Replicas do not exist, and no object says why."),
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
    /// It stays however well the other pods do.
    pub is_lasting: bool,
    /// Somebody means it to wait, so it is no fault.
    pub is_deliberate: bool,
    words: Words<'s>,
}

type Words<'s> = Rc<dyn Fn(&Snapshot<'s>) -> Advice + 's>;

/// What holds the object up, followed to its end. `None` if no cause recognises it.
pub fn of<'s>(object: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let mut obstacle = recognise(object, snapshot)?;
    let mut asked = Vec::new();
    while let Some(next) = obstacle.next.take().filter(|_| asked.len() < LONGEST_CHAIN) {
        let is_new = !std::ptr::eq(next, object) && !asked.contains(&std::ptr::from_ref(next));
        let Some(behind) = is_new.then(|| recognise(next, snapshot)).flatten() else { break };
        asked.push(next);
        obstacle = obstacle.because(behind);
    }
    Some(obstacle)
}

fn recognise<'s>(object: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    CAUSES.iter().find_map(|cause| {
        let obstacle = snapshot.state.reading(cause.reads, || (cause.recognise)(object, snapshot))?;
        let (words, reads) = (obstacle.words.clone(), cause.reads);
        let words = move |snapshot: &Snapshot<'s>| {
            let mut advice = snapshot.state.reading(reads, || words(snapshot));
            advice.through.insert(0, object.reference());
            advice
        };
        Some(Obstacle { words: Rc::new(words), ..obstacle })
    })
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
    #[allow(dead_code)]
    pub fn explain(&self, mut finding: Finding) -> Finding {
        if !self.detail.is_empty() {
            finding.detail = self.detail.clone();
        }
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
            is_lasting: self.is_lasting || behind.is_lasting,
            words: Rc::new(words),
            ..self
        }
    }
}
