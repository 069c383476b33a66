//! Overrides of autoscalers, by the object that was scaled, and the numbers that an HPA's alert quotes.

use std::fmt;

use itertools::Itertools;

use super::exposition::{Exposition, Named, count};
use crate::checks::Context;
use crate::kinds::{Builtin, ScaleTarget};
use crate::model::ObjectRef;
use crate::model::metric::{self, Metric};
use crate::state::hpa::Override;

pub fn write(out: &mut Exposition<'_>, context: &Context<'_>) -> fmt::Result {
    let overridden = &context.hpa().overridden;
    let mut counters = Vec::new();
    for (target, tally) in overridden {
        let [namespace, group, kind, name] = target.names();
        for (manager, counts) in tally.counts() {
            let directions = ["up", "down"].into_iter().zip(counts).filter(|(_, seen)| *seen > 0);
            counters.extend(
                directions.map(|(way, seen)| ([namespace, group, kind, name, manager.as_str(), way], count(seen))),
            );
        }
    }
    out.family(&metric::HPA_OVERRIDES, counters)?;

    let latest = (overridden.iter())
        .filter_map(|(target, tally)| tally.latest().map(|last| (target.names_and(tally.label(&last.manager)), last)))
        .collect_vec();
    let mut gauge = |metric: &Metric, value: fn(&Override) -> Option<i64>| {
        out.family(metric, latest.iter().filter_map(|(labels, last)| Some((labels, value(last)?))))
    };
    gauge(&metric::HPA_OVERRIDE_LAST_TIMESTAMP, |last| Some(last.at.unix()))?;
    gauge(&metric::HPA_OVERRIDE_LAST_FROM, |last| last.from.map(i64::from))?;
    gauge(&metric::HPA_OVERRIDE_LAST_TO, |last| Some(last.to.into()))
}

/// Only of the problems' roots: kube-state-metrics has these for every HPA, but under a job that the rules do not know.
pub fn write_bounds<'a>(
    out: &mut Exposition<'_>,
    context: &Context<'_>,
    roots: impl Iterator<Item = &'a ObjectRef>,
) -> fmt::Result {
    let state = context.state;
    let numbers = |root: &'a ObjectRef| {
        let hpa = state.get(root)?.hpa()?;
        let current = state.get(&hpa.target(&root.namespace)).and_then(|target| ScaleTarget::of(target)?.replicas);
        Some((root.names(), [Some(hpa.min_replicas), Some(hpa.max_replicas), current]))
    };
    let autoscalers = roots.filter(|root| root.kind.is(Builtin::Hpa)).unique().filter_map(numbers).collect_vec();
    let gauges = [metric::HPA_PROBLEM_MIN, metric::HPA_PROBLEM_MAX, metric::HPA_PROBLEM_CURRENT];
    gauges.iter().enumerate().try_for_each(|(index, gauge)| {
        out.family(gauge, autoscalers.iter().filter_map(|(names, numbers)| Some((names, numbers[index]?.into()))))
    })
}
