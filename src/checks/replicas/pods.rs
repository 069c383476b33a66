//! The pods and ReplicaSets under a workload: what holds them up, and when they last made progress.

use std::collections::VecDeque;
use std::time::Duration;

use crate::advice::{Advice, Step, kubectl};
use crate::causes::{self, Obstacle};
use crate::checks::Context;
use crate::kinds::pod::Pod;
use crate::kinds::{Builtin, Object};
use crate::model::{Reason, Time};

/// Operators stack a few layers, and owners can form a cycle.
const DEEPEST: usize = 5;

pub struct Pods<'s> {
    /// Those that have not finished.
    pods: Vec<(&'s Object, &'s Pod)>,
    /// Everything above them: the workloads, and the custom resources that stand for one.
    controllers: Vec<&'s Object>,
    /// The end of the latest grace period. A pod that has finished holds its name until it is gone.
    last_due: Option<Time>,
    /// The kubelet has evicted or rejected one of the finished ones.
    pub has_evicted: bool,
}

impl<'s> Pods<'s> {
    pub fn under(tops: impl IntoIterator<Item = &'s Object>, context: &Context<'s>) -> Self {
        let mut found =
            Self { pods: Vec::with_capacity(16), controllers: Vec::new(), last_due: None, has_evicted: false };
        let mut seen = foldhash::HashSet::default();
        let mut queue: VecDeque<(&Object, usize)> = VecDeque::with_capacity(16);
        queue.extend(tops.into_iter().map(|top| (top, 1)));
        while let Some((object, depth)) = queue.pop_front() {
            // A pod with one owner is reached only through it.
            let may_come_twice = object.pod().is_none() || object.owners.len() > 1;
            if may_come_twice && !seen.insert(std::ptr::from_ref(object)) {
                continue;
            }
            if let Some(pod) = object.pod() {
                found.last_due = found.last_due.max(object.deletion().map(|deletion| deletion.due));
                found.has_evicted |= pod.ending().is_some();
                found.pods.extend((!pod.is_finished()).then_some((object, pod)));
                continue;
            }
            found.controllers.extend(object.replica_counts().next().map(|_| object));
            // A Job's pods are a backup or a migration, and not replicas.
            if depth < DEEPEST && !object.kind.is(Builtin::Job) {
                context.children(object).for_each(|child| queue.push_back((child, depth + 1)));
            }
        }
        found
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'s Object, &'s Pod)> {
        self.pods.iter().copied()
    }

    pub fn controllers(&self) -> &[&'s Object] {
        &self.controllers
    }

    pub fn workloads(&self) -> impl Iterator<Item = &'s Object> {
        self.controllers.iter().copied().filter(|controller| controller.workload().is_some())
    }

    /// The one to name, with the date of the oldest. One that has outlasted `wait` goes before any that may yet pass.
    pub fn main_obstacle(&self, wait: Duration, context: &Context<'s>) -> Option<Obstacle<'s>> {
        let above = self.controllers.iter().filter_map(|&controller| {
            causes::of(controller, context)
                .filter(|cause| controller.workload().is_some() || cause.reason == Reason::Evicted)
        });
        let is_failing = |pod: &Pod| !pod.ready || pod.crashing(context.now).is_some();
        let staying = self.iter().filter(|(object, pod)| is_failing(pod) && object.deletion().is_none());
        let mut obstacles: Vec<_> = above.chain(staying.filter_map(|(o, _)| causes::of(o, context))).collect();

        let leaving =
            self.iter().filter(|(object, pod)| object.deletion().is_some() && context.lost_node(&pod.node).is_some());
        let lost = leaving.filter_map(|(object, _)| causes::of(object, context)).min_by_key(|o| o.since);
        // A pod that was evicted from a lost node is the cause if its replacement cannot be made, or has no room.
        let is_lost = |obstacle: &Obstacle<'_>| obstacle.reason == Reason::NodeUnavailable && !obstacle.is_deliberate;
        if let Some(lost) = lost
            && obstacles.iter().all(|obstacle| obstacle.reason == Reason::Unschedulable || is_lost(obstacle))
        {
            let since = obstacles.iter().filter_map(|obstacle| obstacle.since).min().max(lost.since);
            obstacles.retain(is_lost);
            obstacles.push(lost.dated(since));
        }
        // What waits on purpose neither names nor dates a fault beside it.
        if obstacles.iter().any(|obstacle| !obstacle.is_deliberate) {
            obstacles.retain(|obstacle| !obstacle.is_deliberate);
        }
        let since = obstacles.iter().filter_map(|obstacle| obstacle.since).min();
        let is_young = |obstacle: &Obstacle<'_>| obstacle.since.is_some_and(|since| context.now.since(since) < wait);
        let main =
            obstacles.into_iter().min_by_key(|obstacle| (is_young(obstacle), obstacle.rank(), obstacle.since))?;
        Some(main.dated(since))
    }

    /// When the latest of the pods that `counts` accepts became ready. The good moments of a crash loop do not count.
    pub fn last_readied(&self, now: Time, counts: impl Fn(&Object) -> bool) -> Option<Time> {
        let steady = self.iter().filter(|(object, pod)| pod.ready && pod.crashing(now).is_none() && counts(object));
        steady.filter_map(|(_, pod)| pod.ready_changed).max()
    }

    /// Since when some pod that is not ready has had a ready node. A node that returns is ready before its pods are.
    pub fn hosted_since(&self, context: &Context<'s>) -> Option<Time> {
        let waiting = self.iter().filter(|(_, pod)| !pod.ready && context.lost_node(&pod.node).is_none());
        let node_ready =
            |pod: &Pod| context.state.lookup(Builtin::Node.kind(), "", &pod.node).found()?.node()?.ready_changed;
        waiting.map(|(_, pod)| node_ready(pod)).min()?
    }

    /// The end of the latest grace period, or `now` while one runs: a pod that is shutting down is on its way.
    pub fn last_leaving(&self, now: Time) -> Option<Time> {
        self.last_due.map(|due| due.min(now))
    }
}

/// Stands in where only the counts are known.
pub fn unexplained<'s>(reason: Reason, workload: &'s Object) -> Obstacle<'s> {
    Obstacle::new(reason, workload, move |_| {
        let (what, text) = if reason == Reason::NotCreated {
            (
                "The rest have not been created.",
                "Read the events, where a quota or a webhook that refuses pods shows. If there are none, check that its \
                 controller is running.",
            )
        } else {
            ("The rest are not ready.", "Read the events and the failing probe or condition.")
        };
        Advice::new("", what).then(Step::new(text).run(kubectl("describe", &workload.reference())))
    })
}

/// Sends the edit to the workload's owner, if the cause is in the pods' template.
pub fn where_to_edit(obstacle: &Obstacle<'_>, workload: &Object, context: &Context<'_>) -> Option<Step> {
    let is_in_template = obstacle.root.is_none() && obstacle.object.pod().is_some();
    Step::edit_the_owner(context.state, workload).filter(|_| is_in_template)
}
