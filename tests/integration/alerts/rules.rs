//! The shipped rules on `promtool test rules`, with their real waits.

use std::fs;

use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::{rules_for, shipped};
use crate::harness::{Run, merged, tool, yaml};

/// Each check's alert, and its wait in minutes.
pub const ALERTS: [(&str, &str, u64); 18] = [
    ("KubegapReplicasShort", "replicas-short", 15),
    ("KubegapReplicasIgnored", "replicas-ignored", 15),
    ("KubegapRolloutStalled", "rollout-stalled", 15),
    ("KubegapSpecUnobserved", "spec-unobserved", 15),
    ("KubegapPdbNeverAllows", "pdb-never-allows", 15),
    ("KubegapPdbExhausted", "pdb-exhausted", 60),
    ("KubegapPdbBlocksAtMinScale", "pdb-blocks-at-min-scale", 60),
    ("KubegapPdbSelectsNothing", "pdb-selects-nothing", 60),
    ("KubegapDrainBlocked", "drain-blocked", 30),
    ("KubegapHpaOverridden", "hpa-overridden", 0),
    ("KubegapHpaReplicasPinned", "hpa-replicas-pinned", 15),
    ("KubegapHpaInactive", "hpa-inactive", 15),
    ("KubegapHpaCapped", "hpa-capped", 15),
    ("KubegapHpaOutOfSync", "hpa-out-of-sync", 15),
    ("KubegapDeletionStuck", "deletion-stuck", 60),
    ("KubegapReconcileFailing", "reconcile-failing", 15),
    ("KubegapOrphaned", "orphaned", 60),
    ("KubegapWebhookFailing", "webhook-failing", 15),
];

const RULES: &str = "alerts/kubegap.rules.yaml";
const RELEASED: &str = "tests/integration/alerts/released/rules.yaml";

/// One run for each case, so that each has the whole deadline.
fn promtool(rules: &str, tests: &[Value]) {
    for test in tests {
        let file = NamedTempFile::new().unwrap();
        fs::write(&file, json!({ "rule_files": [rules], "tests": [test] }).to_string()).unwrap();
        tool("promtool").args(["test", "rules"]).arg(file.path()).run().exits(0);
    }
}

fn test(series: Vec<Value>, expected: Value) -> [Value; 1] {
    [completed(merged(json!({ "interval": "1m", "input_series": series }), expected))]
}

/// Adds what an exporter publishes beside the series that a case spells out: when each problem is due, after its
/// check's usual wait, and that it is synced while its kinds are live.
fn completed(mut test: Value) -> Value {
    let implied = |input: &Value| {
        let (name, labels) = input["series"].as_str()?.split_once('{')?;
        let values = input["values"].as_str().expect("quote a value such as 0x90, which YAML reads as a number");
        if name == "kubegap_resource_state" && labels.contains(r#"state="live""#) {
            return Some(json!({ "series": format!("kubegap_synced{{{labels}"), "values": values }));
        }
        let (.., wait) = ALERTS.iter().find(|(_, check, _)| labels.contains(&format!(r#"check="{check}""#)))?;
        let later = |run: &str| match run.split_once('x').map(|(since, length)| (since.parse::<u64>(), length)) {
            Some((Ok(since), length)) => format!("{}x{length}", since + wait * 60),
            _ => run.to_owned(),
        };
        let series = format!("kubegap_problem_due_timestamp_seconds{{{labels}");
        (name == "kubegap_problem_since_timestamp_seconds")
            .then(|| json!({ "series": series, "values": values.split(' ').map(later).join(" ") }))
    };
    let inputs = test["input_series"].as_array_mut().unwrap();
    inputs.extend(inputs.iter().filter_map(implied).collect_vec());
    test
}

fn cases(name: &str) -> Vec<Value> {
    let file = fs::read_to_string(shipped(&format!("tests/integration/alerts/promtool/{name}.yaml"))).unwrap();
    yaml(&file)[0]["tests"].as_array().unwrap().clone()
}

/// The series of a problem that begins at minute 5, and lasts for this many more.
fn problem(labels: &str, minutes: u64) -> [Value; 2] {
    let text =
        r#", summary="It is down", what="None is ready.", step="Look.", command="kubectl get pods", risk="None.""#;
    [("since_timestamp_seconds", 300, ""), ("info", 1, text)].map(|(metric, value, text)| {
        json!({
            "series": format!(r#"kubegap_problem_{metric}{{job="kubegap", severity="warning", {labels}{text}}}"#),
            "values": format!("_x5 {value}x{minutes} stale"),
        })
    })
}

#[test]
fn every_alert_fires_at_its_wait_with_its_text_and_is_silent_before_and_after() {
    let cases = ALERTS.map(|(alert, check, wait)| {
        let age = match wait {
            0 => "0s".to_owned(),
            60 => "1h 0m 0s".to_owned(),
            minutes => format!("{minutes}m 0s"),
        };
        let object = r#"cluster="eu", namespace="shop", group="example.test", kind="Widget", name="web""#;
        let series = problem(&format!(r#"{object}, check="{check}", reason="quota", detail="pods""#), wait);
        let description = format!(
            "Widget shop/web in eu, for {age}. Cause: quota (pods).\nNone is ready.\nNext: Look.\n\
             `kubectl --context eu get pods`\nRisk: None.\nRunbook: `kubegap explain {check}`."
        );
        let firing = json!({
            "exp_labels": {
                "cluster": "eu", "namespace": "shop", "group": "example.test", "kind": "Widget", "name": "web",
                "severity": "warning",
            },
            "exp_annotations": { "summary": "It is down", "description": description },
        });
        let at = |minute: u64, alerts: Vec<Value>| {
            json!({ "alertname": alert, "eval_time": format!("{minute}m"), "exp_alerts": alerts })
        };
        (series, [at(4 + wait, vec![]), at(5 + wait, vec![firing]), at(6 + wait, vec![])])
    });
    let synced = json!({ "series": r#"kubegap_synced{job="kubegap", cluster="eu"}"#, "values": "1x70" });
    let series = cases.iter().flat_map(|(series, _)| series.clone()).chain([synced]).collect();
    let expected = cases.iter().flat_map(|(_, expected)| expected).collect_vec();
    promtool(&shipped(RULES), &test(series, json!({ "alert_rule_test": expected })));

    let rules = yaml(&fs::read_to_string(shipped(RULES)).unwrap()).remove(0);
    let rules = rules["groups"].as_array().unwrap().iter().flat_map(|group| group["rules"].as_array().unwrap());
    let own_cases = json!(self::cases("own")).to_string();
    for alert in rules.map(|rule| rule["alert"].as_str().unwrap()) {
        assert!(ALERTS.iter().any(|(name, ..)| *name == alert) || own_cases.contains(alert), "{alert} has no case");
    }
}

#[test]
fn restarts_and_fleets_behave_as_their_cases_say_under_these_rules_and_the_released_ones() {
    let problems = cases("problems").into_iter().map(completed).collect_vec();
    promtool(&shipped(RULES), &problems);
    promtool(&shipped(RELEASED), &problems);
}

#[test]
fn text_and_kubegaps_own_alerts_behave_as_their_cases_say() {
    promtool(&shipped(RULES), &[cases("text"), cases("own")].concat());
    tool("promtool").args(["check", "rules", "--lint-fatal", &shipped(RULES)]).run().exits(0);
}

#[test]
fn beside_the_mixin_only_what_it_lacks_alerts() {
    let rules = NamedTempFile::new().unwrap();
    fs::write(&rules, rules_for("rules: {skipMixinOverlap: true}")).unwrap();
    let problems = [
        r#"check="replicas-short", group="apps", kind="Deployment""#,
        r#"check="replicas-short", group="example.test", kind="Deployment""#,
        r#"check="hpa-capped", group="autoscaling", kind="HorizontalPodAutoscaler""#,
        r#"check="hpa-replicas-pinned", group="apps", kind="Deployment""#,
    ];
    let firing = [
        r#"{alertname="KubegapReplicasShort", group="example.test"}"#,
        r#"{alertname="KubegapHpaReplicasPinned", group="apps"}"#,
    ];
    let series = problems.iter().flat_map(|labels| problem(labels, 20)).collect();
    let expected = json!({
        "promql_expr_test": [{
            "expr": r#"count by (alertname, group) (ALERTS{kind!=""})"#,
            "eval_time": "21m",
            "exp_samples": firing.map(|labels| json!({ "labels": labels, "value": 1 })),
        }],
    });
    promtool(rules.path().to_str().unwrap(), &test(series, expected));
}
