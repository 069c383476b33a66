//! `pdb-blocks-at-min-scale`: a budget allows evictions now, and none once its workload has scaled in.

use std::time::Duration;

use super::budget::Budget;
use super::remedy::{ONE_AT_A_TIME, all_but_one, grow, risk, set_rule, sum, where_to_edit};
use super::size::{At, Size};
use crate::advice::{Advice, some_of};
use crate::checks::{AlertTraits, Check, Context, Findings, OnFiles, Runbook};
use crate::kinds::Builtin;
use crate::model::{CheckId, Reason, Severity};
use crate::state::State;

pub const CHECK: Check = Check {
    id: CheckId::PdbBlocksAtMinScale,
    summary: "A disruption budget will refuse every eviction once its workload scales in.",
    reasons: &[(Reason::AutoscalerMinimum, "At the autoscaler's `minReplicas`, the budget needs every pod.")],
    severity: Severity::Info,
    wait: Duration::from_hours(1),
    transient: false,
    needs: &[Builtin::Pdb, Builtin::Pod, Builtin::Deployment, Builtin::ReplicaSet, Builtin::StatefulSet, Builtin::Hpa],
    uses: &[],
    consults: super::SURVEYED,
    on_files: OnFiles::Spec,
    alert: AlertTraits::USUAL,
    runbook: Runbook {
        meaning: "At its present size and full health, the budget allows an eviction. At the minimum of the \
            workload's HorizontalPodAutoscaler it allows none, and the finding becomes `pdb-never-allows`.",
        impact: "Drains work while the workload is busy and stall while it is quiet, which is when maintenance is \
            usually done.",
        diagnosis: "The finding shows the sum at the minimum. Compare `kubegap_pdb_headroom_when_healthy` with \
            `kubegap_pdb_headroom_at_min_scale`.",
        mitigation: "Raise the autoscaler's minimum to the size that the finding names, which costs idle capacity, or \
            set `maxUnavailable: 1`, which holds at any size. At a minimum of 1, that lets a drain stop the only pod.",
    },
    evaluate,
};

fn evaluate(context: &Context<'_>, findings: &mut Findings) {
    for budget in context.pdb().budgets.iter().filter(|budget| budget.design.is_judged() && budget.flaw.is_none()) {
        if budget.headroom_at_min_scale() == Some(0)
            && budget.headroom_when_healthy().is_some_and(|headroom| headroom > 0)
            && let Some(size) = budget.size_at(At::AutoscalerMinimum)
        {
            let since =
                budget.autoscalers().map(|(autoscaler, _)| autoscaler.created).fold(budget.object.created, Ord::max);
            let finding = CHECK.finding(Reason::AutoscalerMinimum, budget.object).not_before(since);
            findings.add(finding, || advice(context.state, budget, size));
        }
    }
}

fn advice(state: &State, budget: &Budget<'_>, size: Size) -> Advice {
    let rule = budget.pdb.rule;
    let autoscalers = some_of(budget.autoscalers().map(|(autoscaler, _)| autoscaler.reference()));
    let loosen = if budget.has_scalable_owners() { ONE_AT_A_TIME } else { all_but_one(size.healthy) };
    let smallest = rule.smallest_drainable().unwrap_or(0).max(size.healthy.saturating_add(1));
    let what = format!("At the minimum of {autoscalers}, no pod can be evicted: {}.", sum(rule, size));
    Advice::new("will allow no eviction once its workload scales in", what)
        .then(grow(state, budget, size, smallest).risk("That keeps more pods running when idle."))
        .then(set_rule("Or", state, budget, loosen).risk(risk(size.healthy)))
        .then(where_to_edit(state, budget.object))
}
