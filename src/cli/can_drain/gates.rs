//! `--fail-on`: what stops a pipeline, beyond a drain that would not finish.

use crate::drain::{Batch, Evictions, Forecast};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Gate {
    /// A pod whose replacement no other node would take
    Stranded,
    /// A pod of which that cannot be told
    Undecided,
    /// A workload that would have no ready pod for a while
    Downtime,
    /// A pod that needs --force, or loses an emptyDir
    Flags,
    /// A pod that a node autoscaler will not move
    Autoscaler,
}

impl Gate {
    pub fn stops_node(self, forecast: &Forecast<'_>) -> bool {
        match self {
            Self::Stranded => !forecast.strands.is_empty(),
            Self::Undecided => !forecast.undecided.is_empty(),
            Self::Downtime => !forecast.downtime.is_empty(),
            Self::Flags => loses_something(&forecast.evictions),
            Self::Autoscaler => !forecast.evictions.annotations.is_empty(),
        }
    }

    pub fn stops_batch(self, batch: &Batch<'_>) -> bool {
        match self {
            Self::Stranded => !batch.waiting.is_empty(),
            Self::Undecided => !batch.undecided.is_empty(),
            Self::Downtime => !batch.downtime.is_empty(),
            Self::Flags => loses_something(&batch.evictions),
            Self::Autoscaler => !batch.evictions.annotations.is_empty(),
        }
    }
}

fn loses_something(evictions: &Evictions<'_>) -> bool {
    evictions.flags.keys().any(|flag| flag.loses_something())
}
