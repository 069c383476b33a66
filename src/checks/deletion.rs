//! The deletion family: what outlives its parent, and what a deletion waits for.

mod deletion_stuck;
mod finalizers;
mod holder;
mod holds;
mod lineage;
mod orphaned;
mod roots;
pub mod words;

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{Check, Context};
use crate::kinds::{Builtin, Object};
use crate::model::{ObjectRef, Reason};
pub use holds::{Hold, Pending};
use lineage::Lineage;
pub use lineage::{Loss, Orphan, Teardown};

pub const CHECKS: &[&Check] = &[&deletion_stuck::CHECK, &orphaned::CHECK];

/// What the survey reads. Any object can be deleted, and own others.
pub const SURVEYED: &[Builtin] = Builtin::ALL;

/// What the family's checks and metrics share, worked out once in an evaluation.
pub struct DeletionSurvey<'s> {
    /// Every object whose deletion has been asked for.
    pub pending: Vec<Pending<'s>>,
    pub orphans: Vec<Orphan<'s>>,
    /// By the parent, which is terminating or gone. Each has a child left.
    pub teardowns: BTreeMap<ObjectRef, Teardown<'s>>,
    positions: Positions,
}

/// Where each object stands in `pending`. Rows do not move during an evaluation, so an address names one.
type Positions = HashMap<*const Object, usize>;

impl<'s> DeletionSurvey<'s> {
    pub(super) fn new(context: &Context<'s>) -> Self {
        let state = context.state;
        let Lineage { terminating, mut orphans, teardowns } = Lineage::of(state, context.now);
        // In a namespace that is being deleted, owners go in no order, and the namespace's finding tells the story.
        let is_going = |name: &str| {
            state.lookup(Builtin::Namespace.kind(), "", name).found().is_some_and(|found| found.deletion().is_some())
        };
        orphans.retain(|orphan| orphan.loss.reason() == Reason::ParentGone || !is_going(&orphan.object.namespace));

        let pending = holds::of(terminating, &teardowns, state);
        let positions = pending.iter().enumerate().map(|(index, held)| (held.object as _, index)).collect();
        let mut survey = Self { pending, orphans, teardowns, positions };
        roots::settle(&mut survey, context);
        survey
    }

    pub fn pending_of(&self, object: &Object) -> Option<&Pending<'s>> {
        self.position(object).map(|index| &self.pending[index])
    }

    fn position(&self, object: &Object) -> Option<usize> {
        self.positions.get(&std::ptr::from_ref(object)).copied()
    }
}
