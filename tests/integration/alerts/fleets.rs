//! Many clusters under one Prometheus, collectors that rename `namespace`, and few series.

use std::fs;

use itertools::Itertools;
use serde_json::json;
use tempfile::NamedTempFile;

use super::rules_for;
use super::text::{due, firing};
use crate::harness::{Exporter, Prometheus, deployment, kubegap, merged, pdb, pod, until};

#[test]
fn alerts_keep_their_labels_and_namespace_and_a_scrape_that_disagrees_with_the_rules_alerts() {
    let exporter = Exporter::demo();
    let job = |region: &str, honor_labels: bool| {
        let labels = json!({ "job": "kubegap", "cluster": "prod", "region": region, "namespace": "monitoring" });
        let job = Prometheus::job(json!([{ "targets": [exporter.address], "labels": labels }]));
        merged(job, json!({ "job_name": region, "honor_labels": honor_labels }))
    };
    let rules = rules_for("rules: {keepLabels: [region], namespaceLabel: exported_namespace, absentWait: 2s}");
    let prometheus = Prometheus::start(json!({ "scrape_configs": [job("eu", false), job("us", true)] }), &rules);

    let mismatch = prometheus.wait_for(r#"ALERTS{alertname="KubegapNamespaceMismatch", alertstate="firing"}"#);
    assert_eq!(mismatch.iter().map(|alert| alert.label("region")).collect_vec(), ["us"]);
    let scrape = exporter.scrape();
    let [problem] = scrape.problems(&[("check", "replicas-ignored")])[..] else { panic!("{}", scrape.text) };
    let alerts = prometheus.wait_for(r#"ALERTS{alertname="KubegapReplicasIgnored", cluster="prod", region="eu"}"#);
    assert_eq!(alerts.iter().map(|alert| alert.label("namespace")).collect_vec(), [problem.label("namespace")]);
}

#[test]
fn with_only_the_series_of_problems_every_alert_of_the_demo_fires() {
    let few = Exporter::spawn(&mut kubegap(&["serve", "--demo"]), "series: problems").ready();
    let job = Prometheus::job(json!([{ "targets": [few.address] }]));
    let prometheus = Prometheus::start(json!({ "scrape_configs": [job] }), &rules_for(""));
    let problems = due(&Exporter::demo());
    until("an alert for each problem", || firing(&prometheus) == problems);
    assert_eq!(prometheus.query(r#"ALERTS{name=""}"#), [], "none of kubegap's own is pending");
}

#[test]
fn with_only_the_series_of_problems_a_healthy_cluster_of_15000_pods_has_under_300() {
    let workload = |index: usize| {
        let name = format!("app-{index}");
        let placed = json!({ "metadata": { "namespace": format!("team-{}", index % 100), "generation": 1 } });
        let counts = json!({ "observedGeneration": 1, "replicas": 10, "updatedReplicas": 10, "readyReplicas": 10, "availableReplicas": 10 });
        let allowed = json!({ "observedGeneration": 1, "expectedPods": 10, "currentHealthy": 10, "desiredHealthy": 9, "disruptionsAllowed": 1 });
        let ready = json!({ "phase": "Running", "conditions": [{ "type": "Ready", "status": "True" }] });
        let pods = (0..10).map(|number| (pod(&format!("{name}-{number}"), &name), ready.clone())).collect_vec();
        let owners = [(deployment(&name, 10), counts), (pdb(&name, json!({ "minAvailable": 9 })), allowed)];
        let all = owners.into_iter().chain(pods);
        all.map(move |(object, status)| merged(merged(object, placed.clone()), json!({ "status": status })))
    };
    let objects = NamedTempFile::new().unwrap();
    fs::write(&objects, (0..1500).flat_map(workload).join("\n")).unwrap();
    let config = NamedTempFile::new().unwrap();
    let mut serve = kubegap(&["serve", "--complete", "-f"]);
    let exporter = Exporter::spawn(serve.arg(objects.path()).arg("--config").arg(config.path()), "").ready();
    let all = exporter.wait_for_value("kubegap_objects", &[("kind", "Pod")], 15_000.0);
    assert!(all.findings(&[]).is_empty() && all.series.len() > 9000, "{:?}", all.findings(&[]).first());

    fs::write(&config, "series: problems").unwrap();
    let few = exporter.wait_for_no_series("kubegap_replicas_desired", &[]);
    assert!(few.series.len() < 300, "{}", few.text);
    println!("{} series, of {}", few.series.len(), all.series.len());
}
