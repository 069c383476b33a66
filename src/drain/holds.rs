//! What keeps pods from leaving a node at once: budgets, and pods that cannot end.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::Duration;

use itertools::Itertools;
use serde::Serialize;

use crate::advice::{Advice, Step, arguments, counted, quoted, some_of};
use crate::checks::Context;
use crate::checks::pdb::{Budget, Eviction, Guarded, Standstill, count, is_drained, is_replaced, standstill};
use crate::kinds::{Builtin, Object};
use crate::model::{Text, brief};
use crate::problems;

/// A pod that is this far past its grace period is not about to go.
const OVERDUE: Duration = Duration::from_mins(5);

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outlook {
    Drains,
    /// It pauses for a replacement or for an operator, and then goes on by itself.
    Waits,
    Unknown,
    /// It stops until something that the drain has no part in recovers.
    Blocked,
    /// It stops until somebody changes something.
    Never,
}

/// Pods that do not leave at once, for one cause.
pub struct HeldPods<'s> {
    pub outlook: Outlook,
    pub budget: Option<&'s Object>,
    pub pods: Vec<&'s Object>,
    pub advice: Advice,
}

/// The pods of each node, and the budgets that guard them.
pub struct Holders<'a, 's> {
    context: &'a Context<'s>,
    pods: HashMap<&'s Text, Vec<&'s Object>>,
    guarded: HashMap<&'s Text, Vec<Guarded<'a, 's>>>,
    /// Two of the nodes that take new pods, so that one is left whichever is drained.
    open: Vec<&'s Text>,
}

impl<'a, 's> Holders<'a, 's> {
    pub fn new(context: &'a Context<'s>) -> Self {
        let all = |kind: Builtin| context.state.all(kind.kind());
        let guarded = context.pdb().guarded_pods().filter(|guarded| is_drained(guarded.pod));
        let is_open = |node: &&Object| node.node().is_some_and(|node| !node.down && node.drain.is_none());
        Self {
            context,
            pods: all(Builtin::Pod).filter_map(|pod| Some((&pod.pod()?.node, pod))).into_group_map(),
            guarded: guarded.filter_map(|guarded| Some((guarded.node()?, guarded))).into_group_map(),
            open: all(Builtin::Node).filter(is_open).map(|node| &node.name).take(2).collect(),
        }
    }

    pub fn pods_on(&self, node: &Object) -> impl Iterator<Item = &'s Object> {
        self.pods.get(&node.name).into_iter().flatten().copied()
    }

    /// The worst first. `stranded` are the pods whose replacements would stay Pending.
    pub fn holds(&self, node: &Object, stranded: &[&Object]) -> Vec<HeldPods<'s>> {
        let guarded = self.guarded.get(&node.name).into_iter().flatten().copied();
        let by_budget = guarded.into_group_map_by(|guarded| (std::ptr::from_ref(guarded.budget), guarded.is_shared));
        let holds = by_budget.values().filter_map(|held| self.held_by_budget(node, held, stranded));
        let holds = holds.chain(self.unable_to_end(node));
        holds.sorted_by_key(|hold| (Reverse(hold.outlook), hold.pods[0].reference())).collect()
    }

    /// `held` have one budget, and either all or none of them have another too.
    fn held_by_budget(&self, node: &Object, held: &[Guarded<'_, 's>], stranded: &[&Object]) -> Option<HeldPods<'s>> {
        let (state, &Guarded { budget, is_shared, .. }) = (self.context.state, held.first()?);
        let pods = held.iter().map(|guarded| guarded.pod);
        let pods = pods.filter(|pod| is_shared || budget.eviction(pod) != Some(Eviction::Free)).collect_vec();
        let (outlook, advice) = match budget.allowed() {
            _ if is_shared => self.refused(node, budget, true),
            allowed if count(pods.iter()) <= allowed.unwrap_or(0) => return None,
            None => (Outlook::Unknown, unforeseen()),
            Some(allowed @ 1..) if budget.is_sound(state) => self.in_turns(node, budget, &pods, allowed, stranded),
            Some(_) => self.refused(node, budget, false),
        };
        Some(HeldPods { outlook, budget: Some(budget.object), pods, advice })
    }

    fn has_other_node(&self, node: &Object) -> bool {
        self.context.state.is_partial() || self.open.iter().any(|&name| *name != node.name)
    }

    fn refused(&self, node: &Object, budget: &Budget<'_>, is_shared: bool) -> (Outlook, Advice) {
        match standstill(self.context, node, budget, is_shared, problems::is_recent) {
            (Standstill::UntilItsOperatorActs, advice) if self.has_other_node(node) => (Outlook::Waits, advice),
            (Standstill::Lasting, advice) => (Outlook::Never, advice),
            (_, advice) => (Outlook::Blocked, advice),
        }
    }

    /// The budget allows some of the pods. The rest go only as those are replaced.
    fn in_turns(
        &self,
        node: &Object,
        budget: &Budget<'_>,
        pods: &[&Object],
        allowed: u32,
        stranded: &[&Object],
    ) -> (Outlook, Advice) {
        let sum = format!("{} lets {allowed} of these {} go now", budget.pdb.rule, counted(pods.len(), "pod"));
        let lost = count(pods.iter().filter(|pod| !is_replaced(self.context.state, pod)));
        let stranded = pods.iter().filter(|&&pod| stranded.iter().any(|&other| std::ptr::eq(pod, other))).collect_vec();
        let (outlook, what, step) = if lost >= allowed {
            let is_hopeless = budget.allowed_when_healthy().is_some_and(|most| lost > most);
            (
                if is_hopeless { Outlook::Never } else { Outlook::Blocked },
                format!("{sum}, and nothing recreates {lost} of them, so the budget does not recover."),
                Step::new("Start their successors on another node first.")
                    .risk("Lowering the budget instead leaves fewer pods running than it was meant to keep."),
            )
        } else if lost + count(stranded.iter()) >= allowed {
            let cause = match self.has_other_node(node) {
                true => format!("no other node would take one for {}", some_of(stranded.iter().map(|pod| &pod.name))),
                false => "no other node is ready and schedulable".into(),
            };
            (
                Outlook::Never,
                format!("{sum}. The rest wait for replacements, and {cause}."),
                Step::new("Add or uncordon a node that can take them first, or make room on one.")
                    .risk("Raising what the budget allows instead ends the drain with those pods Pending."),
            )
        } else {
            (
                Outlook::Waits,
                format!("{sum}. The rest wait for replacements to become ready on other nodes."),
                Step::new("Allow for their start-up in the drain's timeout."),
            )
        };
        (outlook, Advice::new("lets only some pods go", what).then(step))
    }

    /// A drain waits until each evicted pod is gone, and only the kubelet and the pod's finalizers can let it go.
    fn unable_to_end(&self, node: &Object) -> Option<HeldPods<'s>> {
        let is_down = node.node().is_some_and(|node| node.down);
        let overdue = |pod: &Object| Some(self.context.now.since(pod.deletion()?.due)).filter(|late| *late > OVERDUE);
        let is_stuck =
            |pod: &&Object| overdue(pod).is_some() || (is_down && pod.pod().is_some_and(|pod| !pod.is_finished()));
        let pods = self.pods_on(node).filter(|pod| is_drained(pod)).filter(is_stuck).collect_vec();
        let first = pods.first()?;
        let advice = match overdue(first).filter(|_| !is_down) {
            Some(late) => {
                let what = format!(
                    "{} is {} past its grace period, and a drain waits until it is gone.",
                    first.name,
                    brief(late)
                );
                let why = Step::new("See what holds it.").run(format!("kubegap why {}", arguments(&first.reference())));
                Advice::new("holds a pod that cannot end", what).then(why)
            }
            None => {
                let drain = format!(
                    "kubectl drain {} --ignore-daemonsets --skip-wait-for-delete-timeout=60",
                    quoted(&node.name)
                );
                let skip = Step::new("Or drain it without waiting for them.").run(drain).risk(
                    "The pods may still be running. Delete the node only once the machine is known to be off, or two \
                     copies of a pod may write to the same data.",
                );
                Advice::new("is down", "The node is not ready, so no kubelet confirms that evicted pods have stopped.")
                    .then([Step::new("Bring the node back."), skip])
            }
        };
        Some(HeldPods { outlook: Outlook::Blocked, budget: None, pods, advice })
    }
}

fn unforeseen() -> Advice {
    let what = "The budget has no status, and the replicas of its pods' owners are not in the files.";
    Advice::new("cannot be foreseen", what).then(Step::new("Add those workloads to the files."))
}
