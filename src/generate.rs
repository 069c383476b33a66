//! What is generated from the declarations of the checks: rules, dashboards, RBAC, runbooks and the schema.

mod blanks;
#[cfg(test)]
mod chart;
pub mod dashboards;
#[cfg(test)]
mod files;
mod own_alerts;
mod problem_alerts;
pub mod rbac;
mod rule;
pub mod rules;
pub mod runbooks;

use std::time::Duration;

use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde_json::Value;

use crate::config::Config;
use crate::model::CheckId;

/// `KubegapPdbNeverAllows`.
pub fn alert_name(check: CheckId) -> String {
    format!("Kubegap{check:?}")
}

/// The configuration's JSON Schema, in the draft that editors and Helm read.
pub fn schema() -> Value {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<Config>().to_value()
}

pub fn json(value: &impl Serialize) -> anyhow::Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}

/// Quotes `on`, `yes` and the like, which kubectl would read as booleans.
fn yaml(value: &impl Serialize) -> anyhow::Result<String> {
    Ok(serde_saphyr::to_string(value)?)
}

/// A duration as Prometheus reads it, in one unit.
fn span(duration: Duration) -> String {
    match duration.as_secs() {
        seconds if seconds % 60 == 0 => format!("{}m", seconds / 60),
        seconds => format!("{seconds}s"),
    }
}

/// A string literal of PromQL, and of Prometheus's templates.
fn literal(text: &str) -> String {
    Value::from(text).to_string()
}
