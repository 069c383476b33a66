//! Which subjects are short, why, since when, and whose problem that is.

use std::ptr;
use std::time::Duration;

use foldhash::HashMap;

use super::pods::{Pods, unexplained};
use super::subject::Replicated;
use super::unsteady::{AT_ONCE, Suspects, Unsteady, had_worked};
use crate::causes::{self, Obstacle};
use crate::checks::{Context, declaration};
use crate::finding::{Root, Topic};
use crate::kinds::Object;
use crate::kinds::pod::Pod;
use crate::model::{CheckId, ObjectRef, Reason, Time};

/// Pods created within this time of each other were asked for together.
const TOGETHER: Duration = Duration::from_mins(2);

pub struct Shortage<'s> {
    /// Its index in the survey.
    pub subject: usize,
    pub obstacle: Obstacle<'s>,
    /// The ready replicas, without those that keep failing.
    pub serving: i32,
    /// Some keep failing, and may be ready just now.
    pub is_unsteady: bool,
    since: Option<Time>,
    /// What its profile, or its owner's, allows a replica for starting.
    startup: Duration,
    /// It has run before, and now none is ready.
    pub is_outage: bool,
    pub root: (Root, Topic),
    /// A pod or a condition shows the obstacle.
    is_explained: bool,
}

pub struct Shortages<'s> {
    pub all: Vec<Shortage<'s>>,
    /// Rows do not move during an evaluation, so an address names one.
    by_object: HashMap<*const Object, usize>,
}

impl<'s> Shortages<'s> {
    pub fn among(subjects: &[Replicated<'s>], context: &Context<'s>) -> Self {
        let suspects = Suspects::find(context);
        let short =
            subjects.iter().enumerate().filter_map(|(index, subject)| Shortage::of(index, subject, &suspects, context));
        let mut all = Vec::with_capacity(subjects.iter().filter(|subject| subject.counts.gap() > Some(0)).count());
        all.extend(short);
        let object = |shortage: &Shortage<'_>| subjects[shortage.subject].object;

        // Operators start components in order, so one that is missing for no reason waits for one that has a reason.
        for parts in all.chunk_by_mut(|a, b| ptr::eq(object(a), object(b))) {
            let Some(first) = parts.iter().find(|part| part.is_explained) else { continue };
            let root = first.root.clone();
            let waits = |part: &&mut Shortage<'_>| part.obstacle.reason == Reason::NotCreated && !part.is_outage;
            parts.iter_mut().filter(waits).for_each(|part| part.root = root.clone());
        }
        let by_object: HashMap<_, _> =
            all.iter().enumerate().map(|(index, one)| (ptr::from_ref(object(one)), index)).collect();
        for owner in 0..all.len() {
            let owner = &subjects[all[owner].subject];
            for &owned in owner.workloads.iter().filter_map(|&workload| by_object.get(&ptr::from_ref(workload))) {
                (all[owned].root, all[owned].startup) =
                    ((owner.root(), Topic::Pods), all[owned].startup.max(owner.startup()));
            }
        }
        Self { all, by_object }
    }

    pub fn of(&self, workload: &Object) -> Option<&Shortage<'s>> {
        self.by_object.get(&ptr::from_ref(workload)).map(|&index| &self.all[index])
    }
}

impl<'s> Shortage<'s> {
    fn of(index: usize, subject: &Replicated<'s>, suspects: &Suspects, context: &Context<'s>) -> Option<Self> {
        let (counts, is_suspect) = (subject.counts, suspects.include(subject));
        if (counts.gap()? <= 0 && !is_suspect) || !subject.is_judged() {
            return None;
        }
        // What an operator will not create is the other check's finding.
        let expected = counts.desired?.min(subject.applied_instead().unwrap_or(i32::MAX));
        if counts.serving()? >= expected && !is_suspect {
            return None;
        }
        let pods = if subject.name().is_empty() {
            Pods::under([subject.object], context)
        } else {
            Pods::under(subject.workloads.iter().copied(), context)
        };
        // A count of the replicas that exist says nothing of whether they run.
        let unsteady =
            (is_suspect && counts.ready.is_some()).then(|| Unsteady::among(subject, &pods, context)).flatten();
        let serving = unsteady.as_ref().map_or(counts.serving(), |unsteady| Some(unsteady.steady))?;
        if serving >= expected {
            return None;
        }
        let is_missing = counts.current.is_some_and(|current| current < expected);
        let by_counts = || unexplained(if is_missing { Reason::NotCreated } else { Reason::NotReady }, subject.object);
        let wait = declaration(CheckId::ReplicasShort).configured_wait(context.config);
        let obstacle = pods.main_obstacle(wait, context).or_else(|| causes::of(subject.object, context));
        let (is_explained, obstacle) = (obstacle.is_some(), obstacle.unwrap_or_else(by_counts));
        if subject.object.is_unobserved() && obstacle.reason == Reason::NotCreated && counts.serving() > Some(0) {
            return None;
        }
        let is_outage = counts.ready.is_some() && serving == 0 && has_run(subject, &pods, context);
        // The alert on the cluster is nobody's in particular, so a workload with nothing ready keeps its own.
        let shared = obstacle.root.clone().filter(|(root, _)| !is_outage || root.object != ObjectRef::cluster());
        let root = shared.unwrap_or_else(|| (subject.root(), Topic::Pods));
        let startup = subject.startup();
        let first_seen = || subject.memory(context).first_seen.filter(|_| !startup.is_zero());
        // Where the other pods are too few, it has been short for as long as these have failed, whatever the counts did.
        let is_unsteady = unsteady.is_some();
        let others = unsteady.zip(counts.current).map(|(unsteady, current)| current.saturating_sub(unsteady.failing));
        let by_failures =
            obstacle.since.filter(|_| others.is_some_and(|others| others < expected) || counts.gap() <= Some(0));
        let since = by_failures.or_else(|| date(subject, &obstacle, &pods, context)).or_else(first_seen);
        let hosted = (obstacle.reason == Reason::NotReady).then(|| pods.hosted_since(context)).flatten();
        let since = subject.dated(since, context).map(|since| hosted.map_or(since, |hosted| since.max(hosted)));
        Some(Self { subject: index, obstacle, serving, is_unsteady, since, startup, is_outage, root, is_explained })
    }

    pub fn since(&self, now: Time) -> Option<Time> {
        self.after_startup(self.since, now)
    }

    /// While replicas that are slow by nature are starting, the wait has not begun. A known fault gets no such grace.
    pub fn after_startup(&self, since: Option<Time>, now: Time) -> Option<Time> {
        let may_be_starting =
            matches!(self.obstacle.reason, Reason::NotReady | Reason::NotCreated | Reason::Probe | Reason::Init);
        let has_grace = may_be_starting && !self.obstacle.is_lasting && !self.startup.is_zero();
        since.map(|since| if has_grace { since.plus(self.startup).min(now) } else { since })
    }
}

/// The later of when it fell short and when it last made progress.
fn date(subject: &Replicated<'_>, obstacle: &Obstacle<'_>, pods: &Pods<'_>, context: &Context<'_>) -> Option<Time> {
    let last_readied = pods.last_readied(context.now, |_| true);
    let fell_short = [subject.moved(context), unavailable_since(subject.object)].into_iter().flatten().min();
    // This dates a workload whose failing pods are replaced so often that none of them grows old.
    let by_counts = fell_short.map(|fell_short| last_readied.map_or(fell_short, |readied| readied.max(fell_short)));
    let Some(blocked) = obstacle.since else {
        let began = by_counts.or_else(|| rolling_since(subject.object)).max(pods.last_leaving(context.now))?;
        return [Some(began), subject.moved(context), rolling_since(subject.object)].into_iter().max()?;
    };
    // Pods that an autoscaler added later say nothing of the ones that are stuck.
    let is_rolling = subject.counts.outdated() > 0;
    let was_waiting = |pod: &Object| is_rolling || pod.created.is_none_or(|created| created <= blocked.plus(TOGETHER));
    let progress = pods.last_readied(context.now, was_waiting).filter(|_| !obstacle.is_lasting);
    let by_pods = progress.map_or(blocked, |progress| progress.max(blocked));
    let since = by_counts.filter(|_| !is_rolling).map_or(by_pods, |by_counts| by_counts.min(by_pods));
    // What holds up the surge pods, or a pod that a DaemonSet left on a lost node, may be older than the shortage.
    let may_be_older = is_rolling || obstacle.reason == Reason::NodeUnavailable;
    subject.memory(context).fell_short.filter(|_| may_be_older).max(Some(since))
}

fn unavailable_since(workload: &Object) -> Option<Time> {
    workload.workload()?.status.as_ref()?.conditions.when("Available", false)?.changed
}

/// When the Deployment controller last saw an unfinished rollout advance.
pub fn rolling_since(workload: &Object) -> Option<Time> {
    let progressing = workload.workload()?.status.as_ref()?.conditions.when("Progressing", true)?;
    progressing.updated.filter(|_| progressing.reason != "NewReplicaSetAvailable")
}

/// A first deploy that never came up serves nobody, so it is no outage. Only evidence of having run makes it one.
fn has_run<'s>(subject: &Replicated<'s>, pods: &Pods<'s>, context: &Context<'s>) -> bool {
    if let Some(had_worked) = had_worked(subject, pods, context) {
        let lost = unavailable_since(subject.object).zip(subject.object.created);
        let was_never_available = lost.is_some_and(|(lost, created)| lost <= created.plus(AT_ONCE));
        return had_worked && !was_never_available;
    }
    let has_rolled_out = |workload: &Object| {
        let status = workload.workload().and_then(|workload| workload.status.as_ref());
        let progressing = status.and_then(|status| status.conditions.get("Progressing"));
        let lost = unavailable_since(workload).zip(workload.created);
        progressing.is_some_and(|progressing| progressing.reason == "NewReplicaSetAvailable")
            || lost.is_some_and(|(lost, created)| lost > created.plus(TOGETHER))
    };
    // A container with no readiness probe is ready for a moment before each crash.
    let has_served = |(object, pod): (&Object, &Pod)| {
        pod.was_ready && object.unready_since().zip(object.created).is_none_or(|(lost, at)| lost > at.plus(TOGETHER))
    };
    subject.memory(context).was_ready || pods.workloads().any(has_rolled_out) || pods.iter().any(has_served)
}
