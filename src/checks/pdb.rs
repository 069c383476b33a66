//! Disruption budgets: what the eviction API would do now, what it would do at full health, and what that does to drains.
//!
//! "Now" is read from a budget's status, as the API reads it. "At full health" repeats the disruption controller's
//! arithmetic on the replicas that the pods' owners ask for.

mod blocks_at_min_scale;
mod budget;
mod controllers;
mod design;
mod drain_blocked;
mod drains;
mod exhausted;
mod groups;
mod never_allows;
mod overlap;
mod pods;
mod remedy;
mod selection;
mod selects_nothing;
mod size;
mod standstill;
mod survey;

use super::{Check, Context};
use crate::kinds::{Builtin, Object};
pub use budget::{Budget, Eviction};
pub use controllers::scaled_owner;
pub use drain_blocked::annotation_against;
pub use pods::{count, is_drained, is_healthy, is_replaced};
pub use standstill::{Standstill, standstill};
pub use survey::{BudgetSurvey, Guarded};

pub const CHECKS: &[&Check] = &[
    &never_allows::CHECK,
    &exhausted::CHECK,
    &blocks_at_min_scale::CHECK,
    &selects_nothing::CHECK,
    &drain_blocked::CHECK,
];

/// What the survey reads.
pub const SURVEYED: &[Builtin] = &[
    Builtin::Pdb,
    Builtin::Pod,
    Builtin::Deployment,
    Builtin::ReplicaSet,
    Builtin::StatefulSet,
    Builtin::DaemonSet,
    Builtin::Job,
    Builtin::Hpa,
    Builtin::Node,
];

/// What it takes to size a budget at full health.
const SIZING: &[Builtin] =
    &[Builtin::Pdb, Builtin::Pod, Builtin::Deployment, Builtin::ReplicaSet, Builtin::StatefulSet];

/// The workloads whose pods a budget selects. None for any other object.
pub fn workloads<'c, 's>(context: &'c Context<'s>, object: &Object) -> impl Iterator<Item = &'s Object> + use<'c, 's> {
    let budget = object.kind.is(Builtin::Pdb).then(|| context.pdb().find(object)).flatten();
    budget.into_iter().flat_map(Budget::controllers).filter_map(|controller| controller.object)
}
