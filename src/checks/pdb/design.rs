//! What a profile says that a budget's operator intends.

use crate::kinds::Object;
use crate::model::Time;
use crate::model::facts::{BudgetFacts, Fact};
use crate::state::State;

#[derive(Clone, Copy)]
pub enum Design<'s> {
    Ordinary,
    Intended(&'s BudgetFacts),
    /// It would be intended, but its owner is in no state to lift it, and has made no progress `since`.
    Withdrawn {
        owner: &'s BudgetFacts,
        since: Option<Time>,
    },
    /// An expression failed.
    Unknown,
}

impl<'s> Design<'s> {
    pub fn of(state: &'s State, budget: &'s Object) -> Self {
        let owner = || budget.controller().and_then(|owner| state.owner(budget, owner).found());
        match &budget.facts().budget {
            Fact::Failed => Self::Unknown,
            Fact::Known(own) if own.by_design => match owner().map(|owner| (owner, &owner.facts().budget)) {
                Some((_, Fact::Failed)) => Self::Unknown,
                Some((object, Fact::Known(owner))) if !owner.by_design => {
                    let moved = state.history.replicas.of(object, "").moved;
                    Self::Withdrawn { owner, since: owner.since.max(moved) }
                }
                _ => Self::Intended(own),
            },
            _ => Self::Ordinary,
        }
    }

    /// Whether refusing evictions is a fault to report.
    pub fn is_judged(self) -> bool {
        matches!(self, Self::Ordinary | Self::Withdrawn { .. })
    }
}
