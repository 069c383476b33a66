//! `pdb-never-allows`: evictions are refused even at full health.

use std::time::Duration;

use itertools::Itertools;

use super::budget::{Budget, Flaw};
use super::controllers::Scale;
use super::design::Design;
use super::remedy::{ONE_AT_A_TIME, all_but_one, grow, narrow, operators_step, risk, set_rule, sum, where_to_edit};
use super::size::Size;
use super::{SIZING, exhausted, overlap};
use crate::advice::{Advice, Step, kubectl, some_of};
use crate::checks::{AlertTraits, Check, Context, Findings, OnFiles, Runbook};
use crate::finding::{Finding, Topic};
use crate::kinds::Builtin;
use crate::kinds::pdb::Rule;
use crate::model::{CheckId, ObjectRef, Reason, Requirement, Severity, Test, Time};
use crate::state::State;

pub const CHECK: Check = Check {
    id: CheckId::PdbNeverAllows,
    summary: "A disruption budget refuses evictions even when all its pods are ready.",
    reasons: &[
        (Reason::MaxUnavailableZero, "`maxUnavailable` is 0 or 0%."),
        (Reason::MinAvailableTooHigh, "`minAvailable`, rounded up, is all of its pods or more."),
        (Reason::Overlap, "Another budget selects some of the same pods, and the API will not choose between them."),
        (Reason::CannotCompute, "It has no rule, or one that needs replicas which its pods' owners cannot give."),
    ],
    severity: Severity::Warning,
    wait: Duration::from_mins(15),
    transient: false,
    needs: SIZING,
    uses: &[Builtin::Hpa],
    consults: super::SURVEYED,
    on_files: OnFiles::Spec,
    alert: AlertTraits::USUAL,
    runbook: Runbook {
        meaning: "The eviction API would refuse this budget's ready pods even with every one of them healthy. Waiting \
            does not help. Budgets that a known operator keeps so on purpose are not reported, and one that covers \
            only DaemonSet or static pods is `info`, since drains leave those in place.",
        impact: "No node that holds one of its pods can be drained. Upgrades stall, or time out and kill the pods \
            anyway, and node autoscalers cannot remove or replace the node. Nothing is down yet.",
        diagnosis: "The finding shows the sum. `kubectl describe pdb NAME -n NAMESPACE` shows the controller's own \
            numbers and events, though its allowed disruptions ignore an overlap. `kubegap can-drain` lists the nodes \
            that are held.",
        mitigation: "Let one pod go: set `maxUnavailable: 1`, or run more replicas than `minAvailable`. With a single \
            replica, either accept a short outage at each drain or add a second. Give each pod one budget. For pods \
            with no owner, or owned by a Job or a DaemonSet, use a whole number in `minAvailable`. If the workload \
            must really be moved by hand, mute the finding with that reason and an end date.",
    },
    evaluate,
};

const HEADLINE: &str = "can never allow an eviction";

fn evaluate(context: &Context<'_>, findings: &mut Findings) {
    for budget in context.pdb().budgets.iter().filter(|budget| budget.design.is_judged()) {
        let Some(flaw) = budget.flaw else { continue };
        let mut finding = finding(budget, flaw);
        if flaw == Flaw::Overlap {
            let culprit = budget.culprit();
            // An operator's budget is no fault of its owner's, and the other one has its own finding.
            if !matches!(budget.design, Design::Ordinary) && !std::ptr::eq(culprit, budget.object) {
                continue;
            }
            finding = finding.rooted_at(culprit.reference());
        } else if let Some(owner) = budget.ailing_owner(context.state) {
            finding = finding.waits_for(owner, Topic::Pods);
        } else if budget.guards_only_daemons() {
            finding = finding.severity(Severity::Info);
        }
        findings.add(finding, || advice(context, budget, flaw));
    }
}

pub(super) fn finding(budget: &Budget<'_>, flaw: Flaw) -> Finding {
    let finding = CHECK.finding(reason(budget, flaw), budget.object).about(Topic::Budget);
    Finding { transient: is_transient(budget, flaw), ..finding.not_before(since(budget, flaw)) }
}

fn reason(budget: &Budget<'_>, flaw: Flaw) -> Reason {
    match (flaw, budget.pdb.rule) {
        (Flaw::Overlap, _) => Reason::Overlap,
        (Flaw::TooStrict, Rule::MinAvailable(_)) => Reason::MinAvailableTooHigh,
        (Flaw::TooStrict, Rule::MaxUnavailable(amount)) if amount.of(1) == 0 => Reason::MaxUnavailableZero,
        _ => Reason::CannotCompute,
    }
}

fn since(budget: &Budget<'_>, flaw: Flaw) -> Option<Time> {
    match (flaw, budget.design) {
        (Flaw::Overlap, _) => budget.overlapping_since(),
        (_, Design::Withdrawn { owner, since }) => owner.since.and(since),
        _ => budget.refusing_since(),
    }
}

/// A verdict that rests on the pods of the moment, and not on specs, may be a restart caught halfway.
fn is_transient(budget: &Budget<'_>, flaw: Flaw) -> bool {
    let is_gone = |kind: Builtin| budget.controllers().any(|owner| owner.is(kind) && owner.scale == Scale::Fails);
    match flaw {
        Flaw::Overlap | Flaw::ExpectsNone => false,
        Flaw::SyncFails => [Builtin::Deployment, Builtin::ReplicaSet, Builtin::StatefulSet].into_iter().any(is_gone),
        Flaw::TooStrict if matches!(budget.design, Design::Withdrawn { .. }) => true,
        Flaw::TooStrict => budget.pdb.rule.smallest_drainable().is_some() && budget.size.is_some_and(|s| !s.is_exact),
    }
}

pub(super) fn advice(context: &Context<'_>, budget: &Budget<'_>, flaw: Flaw) -> Advice {
    let state = context.state;
    let mut advice = match flaw {
        Flaw::Overlap => return overlap::advice(state, context.pdb(), budget),
        Flaw::SyncFails => sync_fails(state, budget),
        Flaw::ExpectsNone => expects_none(state, budget),
        Flaw::TooStrict => too_strict(state, budget),
    };
    if budget.guards_only_daemons() {
        advice = advice.and("Drains leave DaemonSet and static pods in place, so only other evictions are refused.");
    }
    match budget.design {
        Design::Withdrawn { owner, .. } if !owner.fix.is_empty() => {
            Advice { steps: vec![operators_step(&owner.fix, budget)], ..advice }
        }
        _ => advice.then(where_to_edit(state, budget.object)),
    }
}

fn too_strict(state: &State, budget: &Budget<'_>) -> Advice {
    let rule = budget.pdb.rule;
    let Some(size) = budget.size else {
        let risk = "A drain then takes one pod at a time, which stops a workload that has only one.";
        return Advice::new(HEADLINE, format!("{rule} allows no eviction, however many pods are ready."))
            .then(set_rule("", state, budget, ONE_AT_A_TIME).risk(risk));
    };
    let mut advice =
        Advice::new(HEADLINE, format!("No pod can be evicted, even with all of them ready: {}.", sum(rule, size)));
    let is_part = rule.needs_scale() && size.healthy < size.scale;
    if is_part {
        advice =
            advice.and("The controller counts all replicas of their owner, of which the selector matches only some.");
    }
    match rule.smallest_drainable().filter(|&smallest| smallest > size.healthy && !is_part) {
        Some(smallest) => advice
            .then(grow(state, budget, size, smallest).risk("That takes that much more capacity."))
            .then(loosen("Or", state, budget, size)),
        None if size.healthy == 1 => {
            advice.then(loosen("Run a second replica if it can have one, and", state, budget, size))
        }
        None => advice.then(loosen("", state, budget, size)),
    }
}

/// The rule that lets one pod go. `maxUnavailable` is the better one where it works, as it follows scaling.
fn loosen(lead: &str, state: &State, budget: &Budget<'_>, size: Size) -> Step {
    let follows_scaling = budget.has_scalable_owners() && size.allowed(ONE_AT_A_TIME) > 0;
    let rule = if follows_scaling { ONE_AT_A_TIME } else { all_but_one(size.healthy) };
    set_rule(lead, state, budget, rule).risk(risk(size.healthy))
}

fn expects_none(state: &State, budget: &Budget<'_>) -> Advice {
    let message = match budget.pdb.rule {
        Rule::Neither => "It sets neither minAvailable nor maxUnavailable, so no ready pod can be evicted.".into(),
        rule => format!(
            "{rule} is worked out from the replicas of the pods' owners, and these pods have no owner that asks for \
             any. The controller expects 0 pods and allows no eviction."
        ),
    };
    let step = match budget.size {
        Some(size) => loosen("", state, budget, size),
        None => set_rule("", state, budget, ONE_AT_A_TIME).risk("A drain then takes one pod at a time."),
    };
    let is_ownerless = budget.controllers().any(|controller| controller.scale == Scale::Ownerless);
    let risk = step
        .risk
        .iter()
        .map(String::as_str)
        .chain(is_ownerless.then_some("Nothing recreates a pod that has no owner."))
        .join(" ");
    Advice::new(HEADLINE, message).then(step.risk(risk))
}

fn sync_fails(state: &State, budget: &Budget<'_>) -> Advice {
    let failing =
        || budget.controllers().filter(|controller| matches!(controller.scale, Scale::Fails | Scale::Unknown));
    let owners = some_of(failing().filter_map(|controller| controller.reference(&budget.object.namespace)));
    let owners = if owners.is_empty() { "one of them".into() } else { owners };
    let failure = budget.pdb.status.as_ref().and_then(|status| status.failure());
    let what = format!(
        "{} is worked out from the replicas of the pods' owners, and the controller cannot get them from {owners}, \
         so it allows no eviction.",
        budget.pdb.rule,
    );
    let has_others = budget.controllers().any(|controller| matches!(controller.scale, Scale::Known(_)));
    let step = if has_others && failing().all(|controller| controller.is(Builtin::Job)) {
        let no_jobs = Requirement { key: "job-name".into(), test: Test::DoesNotExist };
        Step::new(format!("Leave Job pods, which count even when finished, out of the selector with {no_jobs}."))
            .run(narrow(state, budget, std::slice::from_ref(&no_jobs)))
            .risk("A drain may then interrupt a running Job.")
    } else {
        let instead = "Use a whole number in minAvailable, which counts pods and asks no owner";
        match budget.selections().map(|selection| selection.wanted).fold(0, u32::saturating_add) {
            pods if pods > 0 && failing().all(|controller| controller.has_pods) => {
                set_rule(&format!("{instead}:"), state, budget, all_but_one(pods))
                    .risk(format!("{} The number does not follow scaling.", risk(pods)))
            }
            _ => Step::new(format!("{instead}."))
                .run(kubectl("edit", &budget.object.reference()))
                .risk("The number does not follow scaling."),
        }
    };
    Advice::new(HEADLINE, what).quote(budget.object, failure.map_or("", |failure| &failure.message)).then(step)
}

impl Budget<'_> {
    pub(super) fn guards_only_daemons(&self) -> bool {
        let mut controllers = self.controllers().peekable();
        controllers.peek().is_some() && controllers.all(|owner| owner.is(Builtin::DaemonSet) || owner.is(Builtin::Node))
    }

    /// The operator's resource, if it would lift the budget but for its own pods that are not ready.
    pub(super) fn ailing_owner(&self, state: &State) -> Option<ObjectRef> {
        let owner = self.object.controller().filter(|_| matches!(self.design, Design::Withdrawn { .. }))?;
        let owner = state.owner_reference(self.object, owner);
        exhausted::weakest_workload(state, self).filter(|workload| *workload == owner)
    }

    pub(super) fn has_scalable_owners(&self) -> bool {
        self.controllers().all(|controller| matches!(controller.scale, Scale::Known(_)))
    }
}
