//! Pods that fail again and again are ready in between, so their workload's counts look well for most of the time.

use std::ptr;
use std::time::Duration;

use foldhash::{HashMap, HashSet};

use super::pods::Pods;
use super::subject::Replicated;
use crate::causes::evicted;
use crate::checks::Context;
use crate::kinds::pod::{BACK_OFF_RESET, Pod};
use crate::kinds::{Builtin, Object};
use crate::model::Time;
use crate::state::evictions::LONGEST_PAUSE;

/// A controller creates its first pods within this time.
pub const AT_ONCE: Duration = Duration::from_secs(10);

/// The objects whose pods must be read whatever their counts say. Rows do not move, so an address names one.
pub struct Suspects(HashSet<*const Object>);

impl Suspects {
    pub fn find(context: &Context<'_>) -> Self {
        let (state, lately) = (context.state, context.now.minus(LONGEST_PAUSE));
        let is_suspect = |object: &&Object| {
            let has_ended = |pod: &Pod| pod.ending().is_some_and(|ending| ending.at.or(object.created) >= Some(lately));
            object.pod().is_some_and(|pod| is_looping(pod, context.now) || has_ended(pod))
        };
        let controller =
            |child: &Object| state.owner(child, child.controller().filter(|o| state.may_read(&o.kind))?).found();
        let watched = state.history.evictions.since(lately).filter(|controller| state.may_read(&controller.kind));
        let controllers = state.all(Builtin::Pod.kind()).filter(is_suspect).filter_map(controller);
        let mut suspects = HashSet::default();
        for object in controllers.chain(watched.filter_map(|controller| state.get(controller))) {
            if suspects.insert(ptr::from_ref(object)) && object.kind.is(Builtin::ReplicaSet) {
                suspects.extend(controller(object).map(ptr::from_ref));
            }
        }
        Self(suspects)
    }

    pub fn include(&self, subject: &Replicated<'_>) -> bool {
        let whole = Some(subject.object).filter(|_| subject.name().is_empty());
        !self.0.is_empty()
            && whole.iter().chain(&subject.workloads).any(|&object| self.0.contains(&ptr::from_ref(object)))
    }
}

/// Of the pods under one subject.
pub struct Unsteady {
    /// The ready replicas that may be expected to stay so.
    pub steady: i32,
    /// The pods that keep failing, whether or not they are ready just now.
    pub failing: i32,
}

impl Unsteady {
    /// `None` if no pod keeps failing.
    pub fn among<'s>(subject: &Replicated<'s>, pods: &Pods<'s>, context: &Context<'s>) -> Option<Self> {
        let evictions =
            pods.controllers().iter().filter_map(|&owner| Some((&owner.name, evicted::going_on(owner, context)?)));
        let evictions: HashMap<_, _> = evictions.collect();
        let keeps_failing = |object: &Object, pod: &Pod| {
            let evictions = object.controller().and_then(|owner| evictions.get(&owner.name));
            let is_next =
                evictions.zip(object.created).is_some_and(|(all, created)| context.now < all.outlived(created));
            is_next || is_looping(pod, context.now)
        };
        let count = |wanted: &dyn Fn(&Object, &Pod) -> bool| {
            let pods = pods.iter().filter(|(object, pod)| object.deletion().is_none() && wanted(object, pod));
            i32::try_from(pods.count()).unwrap_or(i32::MAX)
        };
        let failing = count(&keeps_failing);
        if failing == 0 && evictions.is_empty() {
            return None;
        }
        // Counts follow their pods with a delay, which must not break the problem in two. So count the pods, if all are known.
        let serving = subject.counts.serving()?;
        let steady = if context.state.is_partial() || pods.workloads().next().is_none() {
            serving.saturating_sub(count(&|object, pod| pod.ready && keeps_failing(object, pod))).max(0)
        } else {
            serving.min(count(&|object, pod| pod.ready && !keeps_failing(object, pod)))
        };
        Some(Self { steady, failing })
    }
}

fn is_looping(pod: &Pod, now: Time) -> bool {
    pod.crashing(now).is_some_and(|crashes| crashes.loop_began.is_some())
}

/// Whether the subject had worked before its pods began to fail. `None` if none has been seen to crash or be evicted.
///
/// A moment of readiness is a matter of luck, so nothing that it leaves behind counts here: no condition, and no memory.
pub fn had_worked<'s>(subject: &Replicated<'s>, pods: &Pods<'s>, context: &Context<'s>) -> Option<bool> {
    let (object, created) = (subject.object, subject.object.created?);
    let is_edited = object.revision().unwrap_or(object.generation) > 1;
    // Before its failures are several, a first deploy is short for moments, while a pod is replaced or its counts lag.
    let is_first_deploy = !is_edited && context.now.since(created) < BACK_OFF_RESET;
    if is_first_deploy && (pods.has_evicted || pods.iter().any(|(object, pod)| pod.ready && object.is_active())) {
        return Some(false);
    }
    let crashed = pods.iter().filter_map(|(object, pod)| {
        let crashes = pod.crashes.as_deref()?;
        let began = crashes.loop_began.or(crashes.last_run.as_ref().map(|run| run.started))?;
        // The crashes of its first day say nothing of what ails it now.
        let is_over = crashes.running_since.is_some_and(|running| context.now.since(running) > BACK_OFF_RESET);
        (!is_over).then(|| (object.unready_since().map_or(began, |unready| unready.min(began)), object.created))
    });
    let evicted = pods.controllers().iter().filter_map(|controller| evicted::going_on(controller, context));
    let (began, pod_created) = crashed.chain(evicted.map(|all| (all.began, Some(all.began)))).min()?;
    Some(began.since(created) > BACK_OFF_RESET || (is_edited && pod_created > Some(created.plus(AT_ONCE))))
}
