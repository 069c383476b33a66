//! What a notification says, and what saying it costs.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use itertools::Itertools;
use regex::Regex;
use serde_json::{Value, json};
use tempfile::{NamedTempFile, TempDir};

use super::{RELEASED_RULES, rules_for, shipped};
use crate::harness::{
    Alertmanager, Exporter, Prometheus, Series, eventually, free_port, kubegap, merged, pdb, until, yaml,
};

const GOLDEN: &str = "tests/integration/alerts/notifications.txt";

/// The shipped route and template, with a short wait.
fn shipped_route(url: &str) -> Value {
    let text = fs::read_to_string(shipped("deploy/alertmanager/alertmanager.yaml")).unwrap();
    let mut config: serde_yaml::Value = serde_yaml::from_str(&text).unwrap();
    config.apply_merge().unwrap();
    let mut config = json!(config);
    config["route"]["routes"][0]["group_wait"] = "1s".into();
    let global = json!({ "slack_api_url_file": null, "slack_api_url": url });
    merged(config, json!({ "global": global, "templates": [shipped("deploy/alertmanager/kubegap.tmpl")] }))
}

/// The problems of a scrape that are past their wait, as `CHECK NAME SEVERITY`.
pub fn due(exporter: &Exporter) -> BTreeSet<String> {
    let (scrape, now) = (exporter.scrape(), jiff::Timestamp::now().as_second() as f64);
    let due = scrape.select("kubegap_problem_due_timestamp_seconds", &[]).into_iter().filter(|due| due.value <= now);
    due.map(|due| ["check", "name", "severity"].map(|label| due.label(label)).join(" ")).collect()
}

/// The alerts on problems that fire, in the same form.
pub fn firing(prometheus: &Prometheus) -> BTreeSet<String> {
    let capital = Regex::new("([A-Z])").unwrap();
    let line = |alert: &Series| {
        let check = capital.replace_all(&alert.label("alertname")["Kubegap".len()..], "-$1").to_lowercase();
        [&check[1..], alert.label("name"), alert.label("severity")].join(" ")
    };
    prometheus.query(r#"ALERTS{alertstate="firing", name!=""}"#).iter().map(line).collect()
}

/// The summary is the problem's own and begins with an object, which the description goes on about, up to a command.
pub fn assert_can_be_acted_on(alert: &Value) {
    let [summary, description] = ["summary", "description"].map(|part| alert["annotations"][part].as_str().unwrap());
    let object = summary.split(' ').next().unwrap();
    assert!(object.starts_with(char::is_lowercase) && description.contains(object), "{alert:#}");
    assert!(description.contains("\nNext: ") && description.contains("\n`"), "{alert:#}");
}

#[test]
fn the_demos_notifications_read_as_the_golden_file_has_them() {
    // No timestamp dates the stale HPA, so it would wait from the exporter's start.
    let config =
        "{series: problems, checks: {hpa-out-of-sync: {wait: '0'}}, rules: {dashboardUrl: 'https://grafana.test'}}";
    let exporter = Exporter::spawn(&mut kubegap(&["serve", "--demo"]), config).ready();
    let alertmanager = Alertmanager::configured(shipped_route);
    let prometheus = Prometheus::start(
        json!({
            "global": { "external_labels": { "cluster": "eu" } },
            "scrape_configs": [Prometheus::job(json!([{ "targets": [exporter.address] }]))],
            "alerting": alertmanager.alerting(),
        }),
        &rules_for(config),
    );
    let problems = due(&exporter);
    until("an alert for each problem", || firing(&prometheus) == problems);
    let loud = || {
        let alerts = prometheus.get("/api/v1/alerts")["alerts"].take();
        alerts.as_array().unwrap().iter().filter(|alert| alert["labels"]["severity"] != "info").cloned().collect_vec()
    };
    loud().iter().for_each(assert_can_be_acted_on);
    assert!(loud().len() >= 5);

    let age = Regex::new(r", for [0-9][0-9a-z. ]*s\.").unwrap();
    let time = Regex::new("[0-9-]{10}T[0-9:]{8}Z").unwrap();
    let written = |message: &Value| {
        let [title, text] = ["title", "text"].map(|part| message["attachments"][0][part].as_str().unwrap());
        format!(
            "{} {title}\n{}\n",
            message["channel"].as_str().unwrap(),
            time.replace_all(&age.replace_all(text.trim(), ", for AGE."), "TIME")
        )
    };
    let sent = eventually("each alert in a message", || {
        let sent = alertmanager.messages().iter().map(written).sorted().join("\n");
        if sent.matches("Runbook: ").count() == loud().len() { Ok(sent) } else { Err(sent) }
    });
    if env::var_os("KUBEGAP_UPDATE").is_some() {
        fs::write(shipped(GOLDEN), &sent).unwrap();
    }
    let golden = fs::read_to_string(shipped(GOLDEN)).unwrap();
    assert!(sent == golden, "if this is right, run the test with KUBEGAP_UPDATE=1:\n{sent}");
}

#[test]
fn the_released_rules_alert_on_the_same_problems_with_their_own_text() {
    let exporter = Exporter::demo();
    let job = Prometheus::job(json!([{ "targets": [exporter.address] }]));
    let prometheus = Prometheus::start(json!({ "scrape_configs": [job] }), RELEASED_RULES);
    let mut problems = due(&exporter);
    problems.retain(|problem| RELEASED_RULES.contains(&format!(r#"check="{}""#, problem.split(' ').next().unwrap())));
    until("an alert for each problem", || firing(&prometheus) == problems);
    let alerts = prometheus.get("/api/v1/alerts").to_string();
    for phrase in ["Cause: unsafe-size", "Desired: 1. Current: 2.", "With every pod ready: 0.", "Replicas went from"] {
        assert!(alerts.contains(phrase), "{phrase:?} is not in {alerts}");
    }
    prometheus.evaluate();
    assert_eq!(prometheus.query(r#"ALERTS{name=""}"#), [], "none of kubegap's own is pending");
}

/// A cluster of 300 budgets, each of which selects nothing with this label.
fn write_budgets(file: &Path, app: &str) {
    let budget = |index| {
        let metadata = json!({ "namespace": "shop", "creationTimestamp": "2020-01-01T00:00:00Z" });
        let spec = json!({ "selector": { "matchLabels": { "app": app } } });
        merged(
            pdb(&format!("budget-{index}"), json!({ "minAvailable": 1 })),
            json!({ "metadata": metadata, "spec": spec }),
        )
    };
    fs::write(file, (0..300).map(budget).join("\n")).unwrap();
}

#[test]
fn three_hundred_alerts_cost_no_query_and_new_text_a_replica_or_a_restart_sends_nothing() {
    let (folder, log) = (TempDir::new().unwrap(), NamedTempFile::new().unwrap());
    let (objects, config) = (folder.path().join("objects.json"), "checks: {pdb-selects-nothing: {wait: '0'}}");
    let addresses = [(); 2].map(|()| format!("127.0.0.1:{}", free_port()));
    let serve = |address: &str, app: &str| {
        write_budgets(&objects, app);
        Exporter::spawn(kubegap(&["serve", "--complete", "--listen", address, "-f"]).arg(&objects), config).ready()
    };
    let (alertmanager, rules) = (Alertmanager::start(), rules_for(config));
    let prometheus = Prometheus::start(
        json!({
            "global": { "query_log_file": log.path() },
            "scrape_configs": [Prometheus::job(json!([{ "targets": addresses }]))],
            "alerting": alertmanager.alerting(),
        }),
        &rules,
    );
    // An annotation's queries are logged under their group too, at the time of its evaluation.
    let most_queries = || {
        prometheus.evaluate();
        let text = fs::read_to_string(&log).unwrap();
        let queries = text.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let of_rules = queries.filter(|query| query["ruleGroup"].is_object());
        let rounds =
            of_rules.counts_by(|query| [&query["ruleGroup"]["name"], &query["params"]["start"]].map(Value::to_string));
        rounds
            .into_iter()
            .map(|([group, _], queries)| (group, queries))
            .into_grouping_map()
            .max()
            .values()
            .sum::<usize>()
    };
    let groups = yaml(&rules)[0]["groups"].take();
    let rule_count: usize =
        groups.as_array().unwrap().iter().map(|group| group["rules"].as_array().unwrap().len()).sum();
    assert_eq!(most_queries(), rule_count);

    let first = serve(&addresses[0], "first-label");
    until("300 notifications", || alertmanager.notifications().len() >= 300);
    assert_eq!(most_queries(), rule_count);

    let second = serve(&addresses[1], "second-label");
    prometheus.wait_for("sum(up) == 2");
    prometheus.evaluate();
    drop((first, second));
    prometheus.wait_for("sum(up) == 0");
    prometheus.evaluate();
    let _restarted = serve(&addresses[0], "third-label");
    until("the new text", || prometheus.get("/api/v1/alerts").to_string().matches("third-label").count() >= 300);
    prometheus.evaluate();
    let sent = alertmanager.notifications();
    assert_eq!(sent.len(), 300);
    assert!(sent.iter().all(|alert| alert["annotations"]["description"].as_str().unwrap().contains("first-label")));
}

#[test]
fn the_messages_of_objects_reach_the_metrics_only_when_asked_for() {
    let scrape = |config| Exporter::spawn(&mut kubegap(&["serve", "--demo"]), config).ready().scrape();
    let (own, full) = (scrape(""), scrape("alertText: full"));
    let evidence = full.select("kubegap_problem_info", &[]).into_iter().map(|info| info.label("evidence"));
    let messages = evidence.filter_map(|evidence| evidence.split_once(" reports: \"")?.1.get(..40)).collect_vec();
    assert!(!messages.is_empty());
    assert!(
        messages
            .iter()
            .all(|message| own.series.iter().all(|series| !series.labels.values().any(|text| text.contains(message))))
    );
    assert!(full.series.iter().flat_map(|series| series.labels.values()).all(|text| text.len() < 1000));
}
