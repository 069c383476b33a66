//! The chart's generated files. Its templates fill in what the values decide; a test compares the result with
//! `kubegap generate`.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value, json};

use super::blanks::HOLD_BEYOND_BLIND;
use super::rule::Switches;
use super::rules::{AlertSource, Outline, outlines};
use super::{dashboards, json, rbac, schema, span, yaml};
use crate::config::Config;
use crate::profiles::Profiles;

const NOTICE: &str = "# Generated. `KUBEGAP_UPDATE=1 cargo test --lib generated_files` writes it.\n";

/// Each file's path in the chart, and its text.
pub fn files() -> anyhow::Result<Vec<(String, String)>> {
    let dashboards = dashboards::all(&dashboards::Vocabulary::blank()).into_iter();
    let dashboards = dashboards.map(|(name, dashboard)| (format!("files/dashboards/{name}"), format!("{dashboard}\n")));
    let others = [
        ("files/rules.yaml", format!("{NOTICE}{}", yaml(&blank_rules())?)),
        ("files/rbac.yaml", format!("{NOTICE}{}", yaml(&resources())?)),
        ("values.schema.json", json(&values_schema()?)?),
    ];
    Ok(others.into_iter().map(|(path, text)| (path.to_owned(), text)).chain(dashboards).collect())
}

fn blank_rules() -> Value {
    let defaults = Config::default();
    let group = |Outline { name, dashboard, sources }| json!({ "name": name, "dashboard": dashboard, "entries": sources.into_iter().map(entry).collect_vec() });
    json!({
        "defaults": {
            "clusterLabel": defaults.rules.cluster_label,
            "namespaceLabel": defaults.rules.namespace_label,
            "absentWait": span(defaults.rules.absent_wait),
            "overrideWindow": span(defaults.override_window),
            "holdBeyondBlind": span(HOLD_BEYOND_BLIND),
        },
        "groups": outlines().map(group).collect_vec(),
    })
}

/// A rule, and under `changes` what each key of `rules` makes of it by being set.
fn entry(source: AlertSource) -> Value {
    let none = Switches::default();
    let plain = json!(source.rule(none));
    let switches = [
        ("clusters", Switches { clusters: true, ..none }),
        ("skipMixinOverlap", Switches { skip_mixin_overlap: true, ..none }),
        ("runbookUrl", Switches { runbook_url: true, ..none }),
        ("dashboardUrl", Switches { dashboard_url: true, ..none }),
    ];
    let change = |(key, switch)| {
        let changed = source.rule(switch).map_or_else(|| json!({ "omit": true }), |rule| json!(rule));
        Some((key, difference(&plain, changed)?))
    };
    let changes: BTreeMap<&str, Value> = switches.into_iter().filter_map(change).collect();
    match source {
        AlertSource::Own(_) => json!({ "rule": plain, "changes": changes }),
        AlertSource::Check(check) => {
            json!({ "check": check.id, "wait": span(check.wait), "rule": plain, "changes": changes })
        }
    }
}

/// The fields of `new` that `old` lacks or has otherwise.
fn difference(old: &Value, new: Value) -> Option<Value> {
    match new {
        same if same == *old => None,
        Value::Object(fields) => Some(
            fields.into_iter().filter_map(|(key, new)| difference(&old[&key], new).map(|new| (key, new))).collect(),
        ),
        other => Some(other),
    }
}

fn resources() -> Value {
    let profiles = Profiles::new(&[]);
    let profiles: BTreeMap<_, _> =
        profiles.outlines().map(|profile| (&profile.name, rbac::as_rules(rbac::of_profile(profile)))).collect();
    json!({
        "verbs": rbac::VERBS,
        "namespaced": rbac::as_rules(rbac::builtin(|namespaced| namespaced)),
        "clusterScoped": rbac::as_rules(rbac::builtin(|namespaced| !namespaced)),
        "profiles": profiles,
    })
}

/// The chart's own values, with the configuration's schema under `config`.
fn values_schema() -> anyhow::Result<Value> {
    let mut values: Value = serde_yaml::from_str(include_str!("chart_values.yaml"))?;
    let mut config = schema();
    for key in ["$schema", "definitions"] {
        values[key] = config.as_object_mut().and_then(|config| config.remove(key)).unwrap_or_default();
    }
    values["properties"]["config"] = config;
    Ok(values)
}
