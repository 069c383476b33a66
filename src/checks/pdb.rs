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
pub mod forecast;
mod groups;
mod never_allows;
mod overlap;
mod pods;
mod remedy;
mod selection;
mod selects_nothing;
mod size;
mod survey;

use super::Check;
use crate::kinds::Builtin;
pub use budget::Budget;
pub use survey::BudgetSurvey;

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
