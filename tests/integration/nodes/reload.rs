//! The chart's ConfigMap is edited under its running pod, and a real kubelet passes the edit on.

use std::fs;

use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::{IDLE, busybox, running, wait_for_rollout};
use crate::alerts::{rules_for, shipped};
use crate::harness::{Alertmanager, Cluster, Prometheus, eventually, name_of, pdb, unique, yaml};

const CONFIG: &str = "checks: {pdb-never-allows: {wait: 2s}}\nrules: {absentWait: 20s}\n";

#[test]
fn a_policy_in_the_configmap_lowers_an_alert_with_no_restart_and_a_broken_edit_only_alerts() {
    let archive = super::image::archive();
    let cluster = Cluster::with_real_nodes(&["--nodes=1"]);
    cluster.control(&format!("import {archive}"));
    let values = NamedTempFile::new().unwrap();
    fs::write(&values, json!({ "config": yaml(CONFIG)[0] }).to_string()).unwrap();
    let values = format!("--values={}", values.path().display());
    cluster.helm(&[
        "install",
        "kubegap",
        &shipped("deploy/chart"),
        "--namespace=kubegap",
        "--create-namespace",
        &values,
    ]);
    let (home, shop) = (cluster.within("kubegap"), cluster.namespace("dev"));
    shop.create(&running("web", 1, busybox(IDLE)));
    shop.create(&pdb("web", json!({ "maxUnavailable": 0 })));
    wait_for_rollout(&home, "Deployment", "kubegap");

    let pod = home.list("Pod", "").remove(0);
    let alertmanager = Alertmanager::start();
    let job = Prometheus::job(json!([{ "targets": [cluster.forward(&pod, 8080)] }]));
    let scrapes = json!({ "scrape_configs": [job], "alerting": alertmanager.alerting() });
    let prometheus = Prometheus::start(scrapes, &rules_for(CONFIG));
    let expect = |skipped: usize, expected: &[&str]| {
        let line = |alert: &Value| {
            let words = [&alert["status"], &alert["labels"]["alertname"], &alert["labels"]["severity"]];
            words.map(|word| word.as_str().unwrap()).join(" ")
        };
        eventually(&format!("{expected:?}"), || {
            let sent = alertmanager.notifications().iter().skip(skipped).map(line).sorted().collect_vec();
            if sent == expected { Ok(()) } else { Err(format!("{sent:?}")) }
        });
    };
    let edit = |text: String| {
        home.patch("ConfigMap", "kubegap", &json!({ "data": { "config.yaml": text } }));
        // A kubelet refreshes a pod's volumes when it syncs the pod: once a minute, or when the pod changes.
        let touched = json!({ "metadata": { "annotations": { "edit": unique("edit") } } });
        home.patch("Pod", &name_of(&pod), &touched);
    };
    expect(0, &["firing KubegapPdbNeverAllows warning"]);

    edit(format!("{CONFIG}policies: [{{match: {{namespace: dev-*}}, severity: info}}]"));
    expect(1, &["firing KubegapPdbNeverAllows info", "resolved KubegapPdbNeverAllows warning"]);

    edit(format!("{CONFIG}policies: [{{match: {{namespace: dev-*}}, severty: critical}}]"));
    expect(3, &["firing KubegapConfigRefused warning"]);
    let alerts = prometheus.query(r#"ALERTS{alertname="KubegapPdbNeverAllows"}"#);
    assert_eq!(alerts.iter().map(|alert| alert.label("severity")).collect_vec(), ["info"]);
    let [now] = &home.list("Pod", "")[..] else { panic!("the Deployment has rolled") };
    assert_eq!(now["metadata"]["uid"], pod["metadata"]["uid"]);
    assert_eq!(now["status"]["containerStatuses"][0]["restartCount"], 0);
}
