//! kubegap publishes the gaps between what Kubernetes was asked for and what it does, each with its cause.
//!
//! ```text
//! cluster ─┐                     ┌─> checks (symptoms) ─┐               ┌─> metrics ─> server
//! files  ──┼─> kinds ─> state ───┤                      ├─> problems ───┤
//! demo   ──┘  (bytes to rows)    └─> causes (why) ──────┘  (one graph)  └─> report (terminal, JSON, page)
//!
//! the declarations of kinds, checks and causes ─> generate ─> rules, dashboards, RBAC, runbooks
//! ```
//!
//! The command line, the metrics and the configuration are the interface. This library exports only [`run`].

mod advice;
mod causes;
mod checks;
mod cli;
mod config;
mod drain;
mod engine;
mod finding;
mod generate;
mod kinds;
mod metrics;
mod model;
mod problems;
mod profiles;
mod report;
mod scheduling;
mod server;
mod snapshot;
mod source;
mod state;
#[cfg(test)]
mod tests;
mod update;

pub use cli::run;
