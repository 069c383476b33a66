//! Custom resources whose controller says that it cannot deliver the spec.

mod chains;
mod reconcile_failing;

use super::Check;

pub const CHECKS: &[&Check] = &[&reconcile_failing::CHECK];
