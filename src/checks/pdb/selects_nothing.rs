//! `pdb-selects-nothing`: a budget matches no pod and no pod template.

use std::time::Duration;

use itertools::Itertools;

use super::budget::Budget;
use crate::advice::{Advice, Step, kubectl, quoted};
use crate::checks::{AlertTraits, Check, Context, Findings, OnFiles, Runbook};
use crate::kinds::{Builtin, Object};
use crate::model::facts::Fact;
use crate::model::{CheckId, Labels, Reason, Selector, Severity};

pub const CHECK: Check = Check {
    id: CheckId::PdbSelectsNothing,
    summary: "A disruption budget protects nothing: its selector matches no pod.",
    reasons: &[(Reason::NoMatch, "No pod, and no template of a workload or a Job, has the labels that it asks for.")],
    severity: Severity::Info,
    wait: Duration::from_hours(1),
    transient: true,
    needs: &[
        Builtin::Pdb,
        Builtin::Pod,
        Builtin::Deployment,
        Builtin::ReplicaSet,
        Builtin::StatefulSet,
        Builtin::DaemonSet,
        Builtin::Job,
    ],
    uses: &[],
    consults: super::SURVEYED,
    on_files: OnFiles::Complete,
    alert: AlertTraits::USUAL,
    runbook: Runbook {
        meaning: "Nothing in the budget's namespace matches its selector, not even the template of a workload that is \
            scaled to 0. Budgets that a known operator leaves empty on purpose are not reported.",
        impact: "It blocks nothing, and protects nothing. If it was meant for a workload, a drain can evict all of \
            that workload's pods at once.",
        diagnosis: "The finding names the workload that comes nearest, and the label that differs. Compare with \
            `kubectl get pods --show-labels -n NAMESPACE`. A budget selects only in its own namespace, and one with no \
            selector selects no pod.",
        mitigation: "Correct the selector, after checking that no other budget covers those pods, since two budgets \
            over one pod refuse its eviction. If the workload is gone for good, the budget can go too. If its pods \
            exist only now and then, mute the finding.",
    },
    evaluate,
};

/// A hint is not worth trying every empty budget on every workload of a large namespace.
const MOST_COMPARED: usize = 200;

fn evaluate(context: &Context<'_>, findings: &mut Findings) {
    for budget in context.pdb().budgets.iter().filter(|budget| budget.selections().next().is_none()) {
        let may_be_empty = match &budget.object.facts().budget {
            Fact::None => false,
            Fact::Failed => true,
            Fact::Known(facts) => facts.may_be_empty,
        };
        if !may_be_empty && budget.object.deletion().is_none() {
            // An empty budget allows nothing, so it has been refusing for at least as long as it has been empty.
            let finding = CHECK.finding(Reason::NoMatch, budget.object).not_before(budget.refusing_since());
            findings.add(finding, || advice(budget).then(Step::edit_the_owner(context.state, budget.object)));
        }
    }
}

fn advice(budget: &Budget<'_>) -> Advice {
    const HEADLINE: &str = "selects no pod";
    let reference = budget.object.reference();
    let select = |text: &str| {
        Step::new(text)
            .run(kubectl("edit", &reference))
            .risk("Check first that no other budget covers those pods, since two would refuse every eviction.")
    };
    let Some(selector) = &budget.pdb.selector else {
        return Advice::new(HEADLINE, "It has no selector, or an empty one in policy/v1beta1, and so matches no pod.")
            .then(select("Give it the labels of the pods that it should protect."));
    };
    let shown = if selector.0.is_empty() { "Its empty selector".into() } else { format!("The selector {selector}") };
    let message = format!("{shown} matches no pod and no pod template in the namespace.");
    let Some((workload, labels)) = nearest(budget, selector) else {
        let text = "Check that it is in the namespace of its workload. If that workload is gone for good, the budget \
                    protects nothing and can go too.";
        return Advice::new(HEADLINE, message)
            .then(Step::new(text).run(format!("kubectl get pods --show-labels -n {}", quoted(&reference.namespace))));
    };
    let unmet = selector.0.iter().filter(|requirement| !requirement.matches(labels));
    let differences = unmet.map(|requirement| match labels.get(&requirement.key) {
        Some(value) => format!("have {}={value}", requirement.key),
        None => format!("lack {}", requirement.key),
    });
    let workload = workload.reference();
    Advice::new(HEADLINE, format!("{message} The nearest is {workload}, whose pods {}.", differences.format(" and ")))
        .then(select(&format!("If it is meant for {workload}, select by the labels that those pods have.")))
}

/// The workload of the budget's name, or else the one that meets the most requirements.
fn nearest<'s>(budget: &Budget<'s>, selector: &Selector) -> Option<(&'s Object, &'s Labels)> {
    let groups = budget.namespace.selections.iter().take(MOST_COMPARED).map(|selection| &selection.group);
    let scored = groups.flat_map(|group| {
        let met = selector.0.iter().filter(|requirement| requirement.matches(group.labels)).count();
        let is_namesake = |workload: &Object| workload.name == budget.object.name;
        group
            .templates
            .iter()
            .take(MOST_COMPARED)
            .map(move |&workload| ((is_namesake(workload), met), workload, group.labels))
    });
    let best = scored.take(MOST_COMPARED).filter(|(score, ..)| *score > (false, 0)).max_by_key(|(score, ..)| *score);
    best.map(|(_, workload, labels)| (workload, labels))
}
