//! `drain-blocked`: a node is being drained, and holds pods that cannot be evicted.

use std::collections::BTreeMap;
use std::time::Duration;

use foldhash::HashMap;
use itertools::Itertools;

use super::budget::{Budget, Flaw};
use super::design::Design;
use super::pods::is_drained;
use super::remedy::operators_step;
use super::survey::Guarded;
use super::{drains, exhausted, never_allows};
use crate::advice::{Advice, Step, kubectl, some_of};
use crate::checks::{AfterRestart, AlertTraits, Check, Context, Findings, OnFiles, Runbook};
use crate::finding::{Finding, Topic};
use crate::kinds::node::{Drainer, KARPENTER_TAINTS};
use crate::kinds::pod::protection::Protection;
use crate::kinds::{Builtin, Object};
use crate::model::{CheckId, Reason, Severity, Text, Time};

pub const CHECK: Check = Check {
    id: CheckId::DrainBlocked,
    summary: "A node that is being drained holds pods that cannot be evicted.",
    reasons: &[
        (Reason::Pdb, "A disruption budget refuses their eviction."),
        (Reason::DoNotDisrupt, "An annotation tells the autoscaler that is removing the node to leave them alone."),
    ],
    severity: Severity::Warning,
    wait: Duration::from_mins(30),
    transient: true,
    needs: &[Builtin::Node, Builtin::Pod, Builtin::Pdb],
    uses: &[],
    consults: super::SURVEYED,
    on_files: OnFiles::Status(&[Builtin::Node, Builtin::Pod]),
    alert: AlertTraits { after_restart: AfterRestart::DatedFromInfo, is_news: true, ..AlertTraits::USUAL },
    runbook: Runbook {
        meaning: "The node is cordoned, or has the removal taint of Karpenter or the cluster autoscaler, and the API \
            would refuse to evict a pod on it. It dates from the later of the cordon and the budget's last progress, \
            so nodes that are cordoned ahead of their turn do not alert. A budget that is so by design is only info \
            until the node's other pods are evicted. One budget is one problem, however many nodes it holds.",
        impact: "The upgrade or scale-down waits, and the node is paid for but takes no new pods. Tools with a \
            deadline kill the pods when it passes, whatever the budget says.",
        diagnosis: "`kubegap can-drain NODE` lists each pod that is held, its budget and the way out.",
        mitigation: "If the budget is waiting for pods, repair them or make room for them. If it can never allow an \
            eviction, correct it. If an operator owns it, let that operator move the pod. Deleting the pod or \
            draining with `--disable-eviction` bypasses the budget, and can lose the quorum or data that it protects. \
            If no drain is intended, uncordon the node.",
    },
    evaluate,
};

fn evaluate(context: &Context<'_>, findings: &mut Findings) {
    let nodes = context.state.all(Builtin::Node.kind());
    let draining: HashMap<&Text, (&Object, Drainer)> =
        nodes.filter_map(|node| Some((&node.name, (node, node.node()?.drain?.by)))).collect();
    if !draining.is_empty() {
        held_by_budgets(context, &draining, findings);
        held_by_annotations(context, &draining, findings);
    }
}

type Draining<'s> = HashMap<&'s Text, (&'s Object, Drainer)>;

fn held_by_budgets(context: &Context<'_>, draining: &Draining<'_>, findings: &mut Findings) {
    let held = context.pdb().refused_pods();
    for (_, held) in &held.chunk_by(|guarded| std::ptr::from_ref(guarded.budget)) {
        let mut by_node = BTreeMap::<&Text, Vec<Guarded<'_, '_>>>::new();
        for guarded in held {
            if let Some(node) =
                guarded.node().filter(|node| draining.get(node).is_some_and(|&drain| is_awaited(guarded.pod, drain)))
            {
                by_node.entry(node).or_default().push(guarded);
            }
        }
        let Some(budget) = by_node.values().flatten().next().map(|guarded| guarded.budget) else { continue };
        let (progress, named) = (drains::last_progress(budget), budget.object.reference());
        for (node, held) in by_node {
            let (node, drainer) = draining[node];
            let is_early = drains::awaits_drain(context, node, budget);
            let severity = if is_early { Severity::Info } else { CHECK.severity };
            let finding = finding(context, node, budget, progress).severity(severity);
            findings.add(Finding { only_waits: budget.flaw.is_none() && budget.design.is_judged(), ..finding }, || {
                let cause = why_refused(context, budget, held.iter().any(|guarded| guarded.is_shared));
                let pods = some_of(held.iter().map(|guarded| &guarded.pod.name));
                let state = if is_early { "is cordoned, with no drain begun" } else { state_of(drainer) };
                let what = format!("{} {state}, and {named} holds {pods} on it.", node.name);
                Advice::new(format!("cannot be drained: {named} holds its pods"), what)
                    .because(Advice { headline: String::new(), ..cause })
            });
        }
    }
}

pub(super) fn finding(context: &Context<'_>, node: &Object, budget: &Budget<'_>, progress: Option<Time>) -> Finding {
    (CHECK.finding(Reason::Pdb, node).rooted_at(budget.object.reference()).about(Topic::Budget))
        .component(format!("{}/{}", budget.object.namespace, budget.object.name).into())
        .since(drains::waiting_since(context, node, budget, progress))
}

fn held_by_annotations(context: &Context<'_>, draining: &Draining<'_>, findings: &mut Findings) {
    if draining.values().all(|(_, drainer)| *drainer == Drainer::Cordon) {
        return;
    }
    let held = context.state.all(Builtin::Pod.kind()).filter_map(|pod| {
        let &(node, drainer) = draining.get(&pod.pod()?.node).filter(|&&drain| is_awaited(pod, drain))?;
        Some((&node.name, (annotation_against(drainer, pod, context.now)?, pod)))
    });
    for (node, held) in held.into_group_map() {
        let (annotation, pods) = (held[0].0, held.iter().map(|&(_, pod)| pod).collect_vec());
        let (node, drainer) = draining[node];
        let finding = CHECK.finding(Reason::DoNotDisrupt, node).since(context.state.history.pdb.drain_began(node));
        findings.add(finding.about(Topic::Budget), || {
            let names = some_of(pods.iter().map(|pod| format!("{}/{}", pod.namespace, pod.name)));
            let what =
                format!("{} {}, which will not evict {names}, annotated {annotation}.", node.name, state_of(drainer));
            let key = annotation.split('=').next().unwrap_or_default();
            let remove = Step::new("Or remove the annotation from a pod.")
                .run(format!("{} {key}-", kubectl("annotate", &pods[0].reference())))
                .risk("That lets it be evicted at once, and interrupts whatever it was protecting.");
            Advice::new("cannot be drained: pods ask not to be disrupted", what)
                .then([Step::new("Let the pods finish, or ask their owners to move them."), remove])
        });
    }
}

/// The annotation for which this drainer will not choose the pod's node. `kubectl drain` heeds neither.
pub fn annotation_against(drainer: Drainer, pod: &Object, now: Time) -> Option<&'static str> {
    let row = pod.pod().filter(|_| pod.is_active())?;
    match (drainer, row.do_not_disrupt.filter(|protection| protection.holds(now))) {
        (Drainer::Karpenter, Some(Protection::Lasting)) => Some("karpenter.sh/do-not-disrupt=true"),
        (Drainer::Karpenter, Some(Protection::Until(_))) => Some("karpenter.sh/do-not-disrupt"),
        (Drainer::ClusterAutoscaler, _) if row.safe_to_evict == Some(false) && is_moved_by_autoscaler(pod) => {
            Some("cluster-autoscaler.kubernetes.io/safe-to-evict=false")
        }
        _ => None,
    }
}

/// Whether the drain of its node waits until the pod has gone.
fn is_awaited(pod: &Object, (node, drainer): (&Object, Drainer)) -> bool {
    match drainer {
        // Its `pkg/utils/pod/scheduling.go` spares no DaemonSet, and only the pods that tolerate its taint.
        Drainer::Karpenter => pod.pod().zip(node.node()).is_some_and(|(pod, node)| {
            let mut taints = node.taints.iter().filter(|taint| KARPENTER_TAINTS.contains(&taint.key.as_str()));
            !pod.mirror && !taints.any(|taint| pod.spec.tolerates(taint))
        }),
        Drainer::ClusterAutoscaler => is_moved_by_autoscaler(pod),
        Drainer::Cordon | Drainer::Deletion => is_drained(pod),
    }
}

/// The cluster autoscaler takes a controller of any group for a DaemonSet if its kind has that name.
fn is_moved_by_autoscaler(pod: &Object) -> bool {
    is_drained(pod) && pod.controller().is_none_or(|owner| owner.kind.name() != "DaemonSet")
}

fn state_of(drainer: Drainer) -> &'static str {
    match drainer {
        Drainer::Cordon => "is cordoned",
        Drainer::Deletion => "is being deleted",
        Drainer::Karpenter => "is being removed by Karpenter",
        Drainer::ClusterAutoscaler => "is being removed by the cluster autoscaler",
    }
}

/// Whether somebody's own budget is to blame for an overlap. Two of an operator's pass by themselves.
pub(super) fn is_faulty_overlap(context: &Context<'_>, budget: &Budget<'_>) -> bool {
    budget.design.is_judged() || context.pdb().find(budget.culprit()).is_some_and(|other| other.design.is_judged())
}

/// Why the budget refuses an eviction now, and the way out. `is_shared` says that the pod has another budget too.
pub(super) fn why_refused(context: &Context<'_>, budget: &Budget<'_>, is_shared: bool) -> Advice {
    let look = |text: &str| Step::new(text).run(kubectl("describe", &budget.object.reference()));
    match (budget.design, budget.own_flaw(context.state)) {
        _ if is_shared && is_faulty_overlap(context, budget) => never_allows::advice(context, budget, Flaw::Overlap),
        (Design::Intended(facts), _) => {
            let step = if facts.fix.is_empty() {
                operators_step("Find out from the operator's status and log what it is waiting for.", budget)
                    .risk("Bypassing the budget risks whatever it protects.")
            } else {
                operators_step(&facts.fix, budget)
            };
            Advice::new(
                "refuses on purpose",
                format!("Its operator keeps the budget so on purpose (profile {}).", facts.profile),
            )
            .then(step)
        }
        (Design::Unknown, _) => Advice::new(
            "refuses",
            "A profile failed on the budget or its owner, so whether that is on purpose is unknown.",
        )
        .then(look("Read the budget before changing it.").risk("An operator may depend on it.")),
        (_, Some(flaw)) => never_allows::advice(context, budget, flaw),
        _ if budget.is_behind() => Advice::new(
            "refuses",
            "Its status is behind its spec, and the API refuses until the controller has caught up.",
        )
        .then(look("That takes seconds. If it lasts, check kube-controller-manager and the budget's events.")),
        _ => exhausted::advice(context.state, budget),
    }
}
