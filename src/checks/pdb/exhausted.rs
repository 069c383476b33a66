//! `pdb-exhausted`: evictions are refused until pods recover.

use std::time::Duration;

use super::SIZING;
use super::budget::Budget;
use super::pods::{count, is_healthy};
use super::remedy::change;
use crate::advice::{Advice, Step, arguments, counted, kubectl};
use crate::checks::{AlertTraits, Check, Context, Findings, OnFiles, Runbook};
use crate::finding::{Finding, Topic};
use crate::kinds::Builtin;
use crate::model::{CheckId, ObjectRef, Reason, Severity};
use crate::state::State;

pub const CHECK: Check = Check {
    id: CheckId::PdbExhausted,
    summary: "A disruption budget refuses evictions until its pods recover.",
    reasons: &[(Reason::UnhealthyPods, "Pods that are missing or not ready have used up what it allows.")],
    severity: Severity::Warning,
    wait: Duration::from_hours(1),
    transient: true,
    needs: SIZING,
    uses: &[Builtin::Hpa],
    consults: super::SURVEYED,
    on_files: OnFiles::Status(&[Builtin::Pdb, Builtin::Pod]),
    alert: AlertTraits::USUAL,
    runbook: Runbook {
        meaning: "The budget would allow an eviction at full health, but too few of its pods are ready, and it is \
            holding at least one pod in place. It dates from when the budget ran out or a pod last became ready, so a \
            rollout or a drain that keeps moving does not alert.",
        impact: "Drains of the nodes that hold its pods wait until the workload recovers. The workload has no \
            redundancy to spare.",
        diagnosis: "The budget is doing its job, and the fault is in the workload, after which the problem is named. \
            `kubegap why KIND/NAME -n NAMESPACE` gives the cause.",
        mitigation: "Repair the pods. If pods that are running but not ready are what blocks a drain, \
            `unhealthyPodEvictionPolicy: AlwaysAllow` lets them go, at the risk of evicting one that is still starting \
            or catching up. Loosening the budget now would let a drain take the pods that still work.",
    },
    evaluate,
};

fn evaluate(context: &Context<'_>, findings: &mut Findings) {
    for budget in context.pdb().budgets.iter().filter(|budget| budget.design.is_judged() && is_exhausted(budget)) {
        let finding = CHECK.finding(Reason::UnhealthyPods, budget.object).not_before(budget.last_progress());
        let finding = if budget.guards_only_daemons() { finding.severity(Severity::Info) } else { finding };
        let root = weakest_workload(context.state, budget).unwrap_or_else(|| budget.object.reference());
        let finding = Finding { only_waits: true, ..finding.about(Topic::Budget).waits_for(root, Topic::Pods) };
        findings.add(finding, || advice(context.state, budget));
    }
}

fn is_exhausted(budget: &Budget<'_>) -> bool {
    budget.flaw.is_none()
        && !budget.is_behind()
        && budget.is_spent()
        && budget.headroom_when_healthy().is_some_and(|headroom| headroom > 0)
        && budget.own_refused_pods().next().is_some()
}

/// The one that lacks the most ready pods.
pub(super) fn weakest_workload(state: &State, budget: &Budget<'_>) -> Option<ObjectRef> {
    let lacks =
        budget.controllers().map(|owner| (owner.wants.unwrap_or(owner.active).saturating_sub(owner.ready), owner));
    let workload = lacks.filter(|(lack, _)| *lack > 0).max_by_key(|(lack, _)| *lack)?.1.object?;
    // A ReplicaSet is one revision of whatever owns it.
    let parent = workload.controller().filter(|_| workload.kind.is(Builtin::ReplicaSet));
    Some(parent.map_or_else(|| workload.reference(), |parent| state.owner_reference(workload, parent)))
}

pub(super) fn advice(state: &State, budget: &Budget<'_>) -> Advice {
    let counts = budget.counts.unwrap_or_default();
    let wanted = budget.size.map_or(counts.expected, |size| size.healthy);
    let message = format!(
        "{} of {wanted} pods ready, and {} needs {} before one can be evicted. It holds {} in place.",
        counts.healthy,
        budget.pdb.rule,
        counts.desired.saturating_add(1),
        counted(count(budget.own_refused_pods()), "pod"),
    );
    let repair = match weakest_workload(state, budget) {
        Some(workload) => {
            Step::new(format!("Repair {workload} first.")).run(format!("kubegap why {}", arguments(&workload)))
        }
        None => Step::new("Repair or replace the pods that are not ready first.")
            .run(kubectl("describe", &budget.object.reference())),
    };
    let advice =
        Advice::new(format!("allows no eviction: {} of {wanted} pods are ready", counts.healthy), message).then(repair);
    let unready = count(budget.own_refused_pods().filter(|pod| !is_healthy(pod)));
    if unready == 0 {
        return advice;
    }
    let allow = Step::new(format!(
        "unhealthyPodEvictionPolicy: AlwaysAllow would let a drain evict the {} running but not ready.",
        counted(unready, "pod")
    ))
    .run(change(state, budget.object, &serde_json::json!({ "unhealthyPodEvictionPolicy": "AlwaysAllow" })))
    .risk("It also lets go any that is still starting or catching up.");
    advice.then(allow).then(Step::edit_the_owner(state, budget.object))
}
