//! kubegap publishes the gaps between what Kubernetes was asked for and what it does, each with its cause.
//!
//! ```text
//! cluster ─┐                                  ┌─> metrics ─> server
//! files  ──┼─> decode ─> state ─> checks ─────┤
//! demo   ──┘  (wire structs to     │ (pure)   └─> report (table, JSON, SARIF, page)
//!              compact rows)       └─ declarations ─> generate ─> rules, dashboards, RBAC, runbooks
//! ```
//!
//! The command line, the metrics and the configuration are the interface. This library exports only [`run`].

mod checks;
mod cli;
mod config;
mod engine;
mod finding;
mod generate;
mod kinds;
mod metrics;
mod model;
mod profiles;
mod report;
mod server;
mod source;
mod state;
#[cfg(test)]
mod tests;
mod update;

pub use cli::run;
