//! Drains, before they are run: a forecast for each node alone, and a plan for many together.
//!
//! ```text
//! budgets ─────> holds ───────────────────────┬─> forecast   (can-drain)
//!                              ┌─> strands ───┤
//! scheduling ─> evacuation ─> proof           │
//!                              └─> rehearsal ─┴─> order ─> plan   (plan-drain)
//! ```

mod autoscaler;
mod blocked;
mod crowd;
mod departure;
mod downtime;
mod evacuation;
mod evictions;
mod forecast;
mod guards;
mod holds;
mod load;
mod order;
mod plan;
mod pool;
mod proof;
mod rehearsal;
mod remark;
mod sampler;
mod strands;
#[cfg(test)]
mod tests;
mod threat;

pub use blocked::Blocked;
pub use evictions::{Evictions, Flag};
pub use forecast::{Forecast, blind_spot, forecasts};
pub use holds::{HeldPods, Outlook};
pub use plan::{Batch, Plan};
pub use pool::Upgrade;
pub use remark::Remark;
