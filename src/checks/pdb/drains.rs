//! How far the drain of a node has come, and since when it has waited on a budget.

use super::budget::{Budget, Flaw};
use super::design::Design;
use crate::checks::{Context, declaration};
use crate::kinds::Object;
use crate::model::{CheckId, Time};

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
    let wait = declaration(CheckId::DrainBlocked).configured_wait(context.config);
    match history.drain_began(node) {
        Some(began) => progress.max(Some(began)).max(emptying),
        // Old progress says nothing of a cordon that has no date, which may be a minute old.
        None => progress.filter(|&progress| context.now.since(progress) < wait).max(emptying),
    }
}
