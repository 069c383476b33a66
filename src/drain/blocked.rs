//! A node that no batch can take, with the cause and the way out.

use super::holds::{HeldPods, Outlook};
use super::rehearsal::{Rehearsal, Snag};
use crate::advice::{Advice, Step, kubectl};
use crate::kinds::Object;
use crate::kinds::quantity::{PODS, Quantity};
use crate::scheduling::{CohortId, Dimension, Filter, HostId};

pub struct Blocked<'s> {
    pub node: &'s Object,
    /// A stable word, for scripts.
    pub reason: &'static str,
    pub budget: Option<&'s Object>,
    pub pods: Vec<&'s Object>,
    pub advice: Advice,
}

impl<'s> Blocked<'s> {
    pub(super) fn by_hold(node: &'s Object, HeldPods { outlook, budget, pods, advice }: HeldPods<'s>) -> Self {
        let reason = match budget {
            _ if outlook == Outlook::Unknown => "missing-input",
            Some(_) => "budget",
            None => "cannot-end",
        };
        Self { node, reason, budget, pods, advice }
    }

    /// `rehearsal` has drained all that it can.
    pub(super) fn by_snag(node: &'s Object, host: HostId, snag: Snag, rehearsal: &mut Rehearsal<'_, 's>) -> Self {
        let budget = snag.guard.map(|guard| rehearsal.guards.all[guard].budget);
        let Some(id) = snag.cohort else {
            let what =
                "Pods that nothing recreates use the budget up, and more of its pods may have to leave this node.";
            let advice = Advice::new("cannot be drained", what).then(Step::new("Start their successors first."));
            return Self { node, reason: "budget", budget, pods: Vec::new(), advice };
        };
        let own = rehearsal.evacuation.moves[host].iter().filter(|moved| moved.to == Some(id));
        let pods: Vec<_> = own.map(|moved| moved.pod).collect();
        let pod = pods.first().copied().unwrap_or(rehearsal.evacuation.examples[&id].pod);
        let (reason, why, is_certain) = rehearsal.during(&[host], |rehearsal, _| shortfall(rehearsal, id, host));
        let whence = if pods.is_empty() { ", which an earlier batch may send to this node," } else { "" };
        let advice = Advice::new(
            "cannot be drained",
            format!("The replacement of {}/{}{whence} {why}.", pod.namespace, pod.name),
        );
        let would = if is_certain { "would" } else { "may" };
        let advice = advice.and(match budget {
            Some(budget) => format!("{} {would} wait for it, so the drain {would} not finish.", budget.reference()),
            None => format!("It {would} stay Pending."),
        });
        let widen = budget.map(|budget| {
            Step::new("Or let the budget allow all its pods on this node to be out at once.")
                .run(kubectl("edit", &budget.reference()))
                .risk("Those that find no node are down until there is one.")
        });
        Self {
            node,
            reason,
            budget,
            pods: if pods.is_empty() { vec![pod] } else { pods },
            advice: advice.then(way_out(reason)).then(widen),
        }
    }
}

/// Why the replacement may find no node while that one is away, and whether it is certain to find none.
fn shortfall(rehearsal: &Rehearsal<'_, '_>, id: CohortId, host: HostId) -> (&'static str, String, bool) {
    let placement = &rehearsal.evacuation.placement;
    if let Some(misfit) = Filter::new(placement, id).misfit((0..placement.hosts.len()).filter(|&other| other != host)) {
        return (misfit.reason(), misfit.message, true);
    }
    let reach = placement.reach(id);
    let moving = rehearsal.crowd.load_on_only(reach);
    let short = placement.cohorts[id].requests.iter().find_map(|&(at, value)| {
        let Dimension::Resource(resource) = &placement.dimensions[at] else { return None };
        let open = reach.hosts.iter().map(|&host| &placement.hosts[host]).filter(|host| host.is_open());
        let free = open.map(|host| host.free[at].max(0)).fold(0, i64::saturating_add);
        let [own, all, spare] =
            [value, moving.amounts[at], free].map(|value| Quantity { resource: resource.clone(), value });
        let needs = if resource == PODS { "needs a place among a node's pods".into() } else { format!("needs {own}") };
        (all.value > free).then(|| {
            format!("{needs}, and the pods that move need {} in all, where {} is free", all.amount(), spare.amount())
        })
    });
    match short {
        Some(why) => ("resources", why, false),
        None => ("competition", "finds a node only if the scheduler puts other pods in the right places".into(), false),
    }
}

fn way_out(reason: &str) -> Step {
    match reason {
        "volume" => {
            Step::new("Move the data to a volume that another node can reach, or rebuild the replica elsewhere.")
                .risk("Deleting the claim loses the data on it.")
        }
        "competition" => Step::new("Add a node, or run the batches and then plan again for the nodes that are left."),
        "resources" | "attach-limit" => Step::new("Add a node that the pod may run on, or make room on one."),
        _ => Step::new("Add a node that the pod may run on, or loosen the rule that keeps it off the others."),
    }
}
