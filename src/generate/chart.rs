//! The chart's generated files. Its templates fill in what the values decide; a test compares the result with
//! `kubegap generate`.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value, json};
use strum::VariantArray;

use super::own_alerts::OwnAlert;
use super::rules::{self, OWN_GROUP, Overlap};
use super::terms::Terms;
use super::{dashboards, json, rbac, schema, span, yaml};
use crate::checks::Family;
use crate::config::Config;
use crate::profiles::Profiles;

const NOTICE: &str = "# Generated. `KUBEGAP_UPDATE=1 cargo test --lib generated_files` writes it.\n";

/// Each file's path in the chart, and its text.
pub fn files() -> anyhow::Result<Vec<(String, String)>> {
    let dashboards = dashboards::all(&Terms::blank().cluster).into_iter();
    let dashboards = dashboards.map(|(name, dashboard)| (format!("files/dashboards/{name}"), format!("{dashboard}\n")));
    let others = [
        ("files/rules.yaml", format!("{NOTICE}{}", yaml(&blank_rules())?)),
        ("files/rbac.yaml", format!("{NOTICE}{}", yaml(&resources())?)),
        ("values.schema.json", json(&values_schema()?)?),
    ];
    Ok(others.into_iter().map(|(path, text)| (path.to_owned(), text)).chain(dashboards).collect())
}

fn blank_rules() -> Value {
    let (terms, defaults) = (Terms::blank(), Config::default());
    let own = OwnAlert::VARIANTS.iter().map(|alert| json!({ "rule": alert.rule(&terms) })).collect_vec();
    let of_family = |&family: &Family| {
        let entries = family.checks().iter().map(|check| {
            let rule = |skip_overlap| rules::problem_rule(check, &terms, skip_overlap);
            let mut entry = json!({ "check": check.id, "wait": span(check.wait), "rule": rule(false) });
            if !matches!(rules::mixin_overlap(check.id), Overlap::None) {
                entry["besideMixin"] = rule(true).map(|rule| rule.expr).unwrap_or_default().into();
            }
            entry
        });
        json!({ "name": rules::group_name(family), "entries": entries.collect_vec() })
    };
    let groups =
        [json!({ "name": OWN_GROUP, "entries": own })].into_iter().chain(Family::VARIANTS.iter().map(of_family));
    json!({
        "defaults": {
            "clusterLabel": defaults.rules.cluster_label,
            "absentWait": span(defaults.rules.absent_wait),
            "overrideWindow": span(defaults.override_window),
            "holdBeyondBlind": span(super::terms::HOLD_BEYOND_BLIND),
        },
        "groups": groups.collect_vec(),
    })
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
