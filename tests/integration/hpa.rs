//! Autoscalers, on the real HPA controller and with real Helm and kubectl.

mod demand;
mod incident;
mod interleaving;
mod keda;
mod references;
mod requests;
mod stopped;
mod writers;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::harness::{Exporter, Namespace, Scrape, deployment, eventually, merged};

/// Overrides by `MANAGER DIRECTION`.
type Counts = BTreeMap<String, f64>;

fn overrides(scrape: &Scrape, namespace: &Namespace, name: &str) -> Counts {
    let series = scrape.select("kubegap_hpa_overrides_total", &[("namespace", &namespace.name), ("name", name)]);
    series.iter().map(|one| (format!("{} {}", one.label("manager"), one.label("direction")), one.value)).collect()
}

fn counts(expected: &[(&str, u32)]) -> Counts {
    expected.iter().map(|&(key, count)| (key.to_owned(), count.into())).collect()
}

/// Waits until the target has these overrides, and no others.
#[track_caller]
fn wait_for_overrides(exporter: &Exporter, namespace: &Namespace, name: &str, expected: &Counts) -> Scrape {
    eventually(&format!("the overrides of {name} to be {expected:?}"), || {
        let scrape = exporter.scrape();
        let seen = overrides(&scrape, namespace, name);
        if seen == *expected { Ok(scrape) } else { Err(format!("{seen:?}")) }
    })
}

/// The message and the fix of the object's finding.
#[track_caller]
fn advice(exporter: &Exporter, namespace: &Namespace, name: &str, check: &str) -> String {
    let found = exporter.findings(&[("namespace", &namespace.name), ("name", name), ("check", check)]);
    assert_eq!(found.len(), 1, "{found:#?}");
    format!("{} {}", found[0]["message"], found[0]["fix"])
}

#[track_caller]
fn assert_says(advice: &str, words: &[&str]) {
    assert!(words.iter().all(|word| advice.contains(word)), "{words:?} should all be in {advice}");
}

#[track_caller]
fn wait_for_replicas(namespace: &Namespace, kind: &str, name: &str, replicas: u32) {
    namespace.wait_for(kind, name, |target| target["spec"]["replicas"] == replicas);
}

fn without_replicas(name: &str) -> Value {
    merged(deployment(name, 1), json!({ "spec": { "replicas": null } }))
}

fn stateful_set(name: &str, replicas: u32) -> Value {
    merged(deployment(name, replicas), json!({ "kind": "StatefulSet", "spec": { "serviceName": name } }))
}
