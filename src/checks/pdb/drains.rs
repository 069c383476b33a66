//! How far the drain of a node has come, and since when it has waited on a budget.

use foldhash::HashSet;

use super::budget::{Budget, Design, Flaw};
use super::controllers::is_drained;
use super::drain_blocked;
use super::survey::Guarded;
use crate::checks::Context;
use crate::kinds::node::Drainer;
use crate::kinds::{Builtin, Object};
use crate::model::{Text, Time};

/// The cordoned nodes that still run a pod from before the cordon which a drain would evict, at once or in its turn.
pub(super) fn only_cordoned<'s>(context: &Context<'s>) -> HashSet<&'s Text> {
    let state = context.state;
    let is_cordoned = |node: &&Object| node.node().and_then(|node| node.drain).is_some_and(|d| d.by == Drainer::Cordon);
    let cordoned: HashSet<&Text> = state.all(Builtin::Node.kind()).filter(is_cordoned).map(|node| &node.name).collect();
    let on_cordoned = |pod: &'s Object| cordoned.get(&pod.pod()?.node).copied();
    let stays = |guarded: &Guarded<'_, 's>| guarded.budget.flaw.is_some() || !guarded.budget.design.is_judged();
    let refused = context.pdb().refused_pods().filter(stays).map(|guarded| guarded.pod);
    let refused = refused.filter(|pod| on_cordoned(pod).is_some());
    let refused: HashSet<*const Object> = refused.map(std::ptr::from_ref).collect();
    let is_free = |pod: &Object| pod.is_active() && is_drained(pod) && !refused.contains(&std::ptr::from_ref(pod));
    let shows = |pod: &'s Object| on_cordoned(pod).filter(|_| is_free(pod) && state.history.pdb.predates_drain(pod));
    state.all(Builtin::Pod.kind()).filter_map(shows).collect()
}

/// Whether the budget's operator is right to hold on, since no drain has asked it to let go.
pub(super) fn awaits_drain(context: &Context<'_>, node: &Object, budget: &Budget<'_>) -> bool {
    matches!(budget.design, Design::Intended(_)) && context.pdb().is_only_cordoned(context, node)
}

/// Pods that become ready bring a flawed budget no nearer to allowing an eviction.
pub(super) fn last_progress(budget: &Budget<'_>) -> Option<Time> {
    match budget.flaw {
        Some(Flaw::Overlap) => budget.overlapping_since(),
        Some(_) if budget.design.is_judged() => budget.refusing_since(),
        _ => budget.last_progress(),
    }
}

/// `progress` is the budget's, which the caller works out once for all nodes.
pub(super) fn waiting_since(
    context: &Context<'_>,
    node: &Object,
    budget: &Budget<'_>,
    progress: Option<Time>,
) -> Option<Time> {
    let history = &context.state.history.pdb;
    // An operator's time to let go begins with the evictions, which may come days after the cordon.
    let emptying = history.last_departure(node).filter(|_| matches!(budget.design, Design::Intended(_)));
    let wait = drain_blocked::CHECK.configured_wait(context.config);
    match history.drain_began(node) {
        Some(began) => progress.max(Some(began)).max(emptying),
        // Old progress says nothing of a cordon that has no date, which may be a minute old.
        None => progress.filter(|&progress| context.now.since(progress) < wait).max(emptying),
    }
}
