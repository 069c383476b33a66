//! Admission webhooks that refuse every request, because nothing answers for them.

mod webhook_failing;

use super::Check;

pub const CHECKS: &[&Check] = &[&webhook_failing::CHECK];
