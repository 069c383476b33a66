//! How long a budget that allows no eviction would hold the drain of one node.

use super::budget::Budget;
use super::design::Design;
use super::drain_blocked::{self, is_faulty_overlap, why_refused};
use super::{drains, never_allows};
use crate::advice::Advice;
use crate::checks::Context;
use crate::finding::Finding;
use crate::kinds::Object;
use crate::state::State;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standstill {
    /// Its operator makes way once the drain begins.
    UntilItsOperatorActs,
    UntilPodsRecover,
    /// Until somebody changes something.
    Lasting,
}

/// The resolver's word on whether a finding is still within its wait.
type IsRecent = fn(Finding, &Context<'_>) -> bool;

/// `is_shared` says that the pods have another budget too.
pub fn standstill(
    context: &Context<'_>,
    node: &Object,
    budget: &Budget<'_>,
    is_shared: bool,
    is_recent: IsRecent,
) -> (Standstill, Advice) {
    let standstill = match budget.design {
        _ if is_shared && is_faulty_overlap(context, budget) => Standstill::Lasting,
        _ if is_shared => Standstill::UntilPodsRecover,
        Design::Intended(_) if yields(context.state, budget) && !has_waited_on(context, node, budget, is_recent) => {
            Standstill::UntilItsOperatorActs
        }
        design if design.is_judged() && is_lasting(context, budget, is_recent) => Standstill::Lasting,
        _ => Standstill::UntilPodsRecover,
    };
    (standstill, why_refused(context, budget, is_shared))
}

/// Whether its flaw is more than a restart caught halfway, or an operator's pod that is not ready.
fn is_lasting(context: &Context<'_>, budget: &Budget<'_>, is_recent: IsRecent) -> bool {
    budget.own_flaw(context.state).is_some_and(|flaw| !is_recent(never_allows::finding(budget, flaw), context))
        && budget.ailing_owner(context.state).is_none()
}

/// The drain is under way, and the operator has had its time.
fn has_waited_on(context: &Context<'_>, node: &Object, budget: &Budget<'_>, is_recent: IsRecent) -> bool {
    node.node().is_some_and(|node| node.drain.is_some())
        && !drains::awaits_drain(context, node, budget)
        && !is_recent(drain_blocked::finding(context, node, budget, drains::last_progress(budget)), context)
}

/// Whether a profile says, of the budget or of its owner, that the operator makes way for a drain.
fn yields(state: &State, budget: &Budget<'_>) -> bool {
    let owner = budget.object.controller().and_then(|owner| state.owner(budget.object, owner).found());
    let said = [budget.object].into_iter().chain(owner).filter_map(|object| object.facts().budget.known());
    said.into_iter().any(|facts| facts.yields_to_drain)
}
