//! The configuration as people write and save it, and what becomes of its text.

use std::fs;

use itertools::Itertools;
use serde_json::{Value, json};

use super::{AWKWARD_RULES, configured, rules_for, shipped};
use crate::harness::{Exporter, Prometheus, eventually, yaml};

#[test]
fn quotes_braces_and_newlines_stay_text_on_a_real_prometheus() {
    let exporter = Exporter::demo();
    let job = Prometheus::job(json!([{ "targets": [exporter.address], "labels": { "region": "eu" } }]));
    let rules = rules_for(AWKWARD_RULES);
    let prometheus = Prometheus::start(json!({ "scrape_configs": [job] }), &rules);
    let settings = &yaml(AWKWARD_RULES)[0]["rules"];
    let alert = |name: &str, region: &Value| {
        eventually(name, || {
            let alerts = prometheus.get("/api/v1/alerts")["alerts"].take();
            let is_it = |alert: &&Value| alert["labels"]["alertname"] == name && alert["labels"]["region"] == *region;
            alerts.as_array().unwrap().iter().find(is_it).cloned().ok_or_else(|| alerts.to_string())
        })
    };

    let [present, missing] = [0, 1].map(|index| &settings["clusters"][index]);
    let (budget, absent) = (alert("KubegapPdbNeverAllows", present), alert("KubegapAbsent", missing));
    for (name, value) in settings["labels"].as_object().unwrap() {
        assert_eq!([&budget["labels"][name], &absent["labels"][name]], [value, value]);
    }
    let description = |alert: &Value| alert["annotations"]["description"].as_str().unwrap().to_owned();
    assert!(description(&budget).contains("Cause: max-unavailable-zero"), "{budget}");
    assert!(description(&absent).contains(missing.as_str().unwrap()), "{absent}");
    assert_eq!(absent["annotations"]["runbook_url"], "https://wiki.test/a%20b?page=kubegapabsent&x=$1");

    // An alert finds itself in ALERTS by those labels, or it would not outlast the exporter.
    drop(exporter);
    alert("KubegapAbsent", present);
    prometheus.wait_for(r#"ALERTS{alertname="KubegapAbsent", alertstate="firing", region="eu"}"#);
    assert_eq!(alert("KubegapPdbNeverAllows", present)["activeAt"], budget["activeAt"]);
}

#[test]
fn text_that_cannot_stay_text_is_refused_by_name() {
    for (config, key) in [
        (json!({ "rules": { "selector": "job=\"a\"} or up{" } }), "rules.selector"),
        (json!({ "rules": { "selector": "job=\"a\nb\"" } }), "rules.selector"),
        (json!({ "rules": { "runbookUrl": "https://wiki.test/{{ .X }}\"\n" } }), "rules.runbookUrl"),
        (json!({ "rules": { "labels": { "a\"}": "b" } } }), "rules.labels"),
        (json!({ "rules": { "clusterLabel": "a\n" } }), "rules.clusterLabel"),
        (json!({ "labels": ["team\"}"] }), "labels"),
    ] {
        let output = configured(config.to_string(), &["generate", "rules"]).exits(2);
        assert!(output.stdout.is_empty() && output.stderr.contains(&format!("{key}: ")), "{output:?}");
        assert_eq!(output.stderr.lines().count(), 1, "{output:?}");
    }
}

#[test]
fn the_backlog_as_mutes_silences_the_demo_until_they_expire() {
    let mutes = configured("", &["check", "--demo", "-o", "mutes"]).stdout;
    let findings = |now: &[&str]| {
        let report = configured(&mutes, &[&["check", "--demo", "-o", "json"], now].concat()).json();
        report["findings"].as_array().unwrap().iter().filter(|finding| finding["recent"] == false).count()
    };
    assert_eq!(findings(&[]), 0);
    assert!(findings(&["--now", "2099-01-01"]) >= 5);
}

#[test]
fn the_manuals_examples_are_valid_for_kubegap_and_for_its_schema() {
    let schema = jsonschema::validator_for(&configured("", &["generate", "schema"]).exits(0).json()).unwrap();
    let manual = fs::read_to_string(shipped("docs/configuration.md")).unwrap();
    let examples = manual.split("```yaml\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect_vec();
    assert!(!examples.is_empty());
    for example in examples.into_iter().chain([AWKWARD_RULES]) {
        configured(example, &["generate", "rules"]).exits(0);
        schema.validate(&yaml(example)[0]).unwrap();
    }
    assert!(!schema.is_valid(&json!({ "checks": { "hpa-caped": {} } })));
}
