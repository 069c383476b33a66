//! Drain forecasts and plans, for a terminal and as JSON.

pub mod forecast;
mod parts;
pub mod plan;
