//! Autoscalers that are overridden, that cannot do their job, or that do not match the object they were made from.

mod hpa_capped;
mod hpa_inactive;
mod hpa_out_of_sync;
mod hpa_overridden;
mod hpa_replicas_pinned;
mod requests;
mod unpinning;

use std::borrow::Cow;
use std::cmp::Reverse;

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Check, Context};
use crate::advice::{Step, kubectl};
use crate::kinds::hpa::Hpa;
use crate::kinds::{Builtin, Object};
use crate::model::facts::ScalingFacts;
use crate::model::{Condition, ObjectRef, Time};
use crate::state::hpa::{Override, Tally};

pub const CHECKS: &[&Check] = &[
    &hpa_overridden::CHECK,
    &hpa_replicas_pinned::CHECK,
    &hpa_inactive::CHECK,
    &hpa_capped::CHECK,
    &hpa_out_of_sync::CHECK,
];

/// What the survey reads.
pub const SURVEYED: &[Builtin] =
    &[Builtin::Hpa, Builtin::Deployment, Builtin::ReplicaSet, Builtin::StatefulSet, Builtin::DaemonSet];

/// What the family's checks and metrics share, worked out once in an evaluation.
pub struct AutoscalerSurvey<'s> {
    /// Each target that has been overridden, where both it and the HPAs are live.
    pub overridden: Vec<(&'s Object, Cow<'s, Tally>)>,
    /// The HPAs that are not being deleted, by their target, which need not exist.
    autoscalers: IndexMap<ObjectRef, Vec<(&'s Object, &'s Hpa)>, foldhash::fast::RandomState>,
    /// The objects that a profile gives a `scaling` section, and that are not being deleted.
    delegates: Vec<(&'s Object, &'s ScalingFacts)>,
}

impl<'s> AutoscalerSurvey<'s> {
    pub(super) fn new(context: &Context<'s>) -> Self {
        let state = context.state;
        let history = &state.history.hpa;
        let overridden = (history.tallies(context.now))
            .filter(|(target, _)| state.sees(Builtin::Hpa.kind(), &target.namespace))
            .filter_map(|(target, tally)| Some((state.get(target)?, tally)))
            .collect();

        let staying = |object: &&Object| object.deletion().is_none();
        let mut autoscalers = IndexMap::<_, Vec<_>, _>::default();
        autoscalers.reserve(state.count(Builtin::Hpa.kind()));
        for (object, hpa) in state.all(Builtin::Hpa.kind()).filter(staying).filter_map(|o| Some((o, o.hpa()?))) {
            autoscalers
                .entry(hpa.target(&object.namespace))
                .or_insert_with(|| Vec::with_capacity(1))
                .push((object, hpa));
        }

        let kinds = history.scalers.kinds(state).iter().map(|delegate| &delegate.kind).unique();
        let delegates = kinds.flat_map(|kind| state.all(kind)).filter(staying);
        let delegates = delegates.filter_map(|object| Some((object, object.facts().scaling.known()?))).collect();
        Self { overridden, autoscalers, delegates }
    }

    fn tally(&self, target: &Object) -> Option<&Tally> {
        fn key(object: &Object) -> impl Ord {
            (&object.namespace, &object.kind, &object.name)
        }
        let index = self.overridden.binary_search_by(|(held, _)| key(held).cmp(&key(target))).ok()?;
        Some(&self.overridden[index].1)
    }
}

/// The overrides of every target that are still findings, newest first.
pub fn recent_overrides(context: &Context<'_>) -> Vec<(ObjectRef, Override)> {
    let recent = (context.hpa().overridden.iter())
        .flat_map(|(target, tally)| in_window(tally, context).map(|write| (target.reference(), write.clone())));
    recent.sorted_by_key(|(_, write)| Reverse(write.at)).collect()
}

/// Newest first.
fn in_window<'t>(tally: &'t Tally, context: &Context<'_>) -> impl Iterator<Item = &'t Override> + use<'t> {
    let start = context.now.minus(context.config.override_window);
    tally.recent().take_while(move |write| write.at > start)
}

/// When a condition took its present reason. Its own time moves only with its status, and so may be days too early.
fn began(object: &Object, name: &'static str, condition: &Condition, context: &Context<'_>) -> Option<Time> {
    condition.changed.max(context.state.history.hpa.reason_changed(object, name))
}

/// An HPA does nothing while its target is at 0.
fn scale_up(target: &ObjectRef, hpa: &Hpa) -> Step {
    let command = format!("{} --replicas={}", kubectl("scale", target), hpa.min_replicas.max(1));
    Step::new("Unless it is off on purpose, start it. The HPA does nothing while it is at 0.").run(command)
}
