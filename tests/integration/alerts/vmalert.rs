//! The rules on VictoriaMetrics and vmalert, which have their own query language and templates.

use std::fs;

use itertools::Itertools;
use serde_json::json;
use tempfile::TempDir;

use super::rules_for;
use super::text::{assert_can_be_acted_on, due};
use crate::harness::{Alertmanager, Exporter, Process, Prometheus, eventually, free_port, http_get, tool, until};

#[test]
fn vmalert_sends_each_problem_once_with_its_text_and_holds_it_without_the_exporter() {
    let (exporter, alertmanager, folder) = (Exporter::demo(), Alertmanager::start(), TempDir::new().unwrap());
    let job = Prometheus::job(json!([{ "targets": [exporter.address], "labels": { "cluster": "eu" } }]));
    let scrapes = json!({ "global": { "scrape_interval": "1s" }, "scrape_configs": [job] });
    fs::write(folder.path().join("scrapes.yml"), scrapes.to_string()).unwrap();
    fs::write(folder.path().join("rules.yml"), rules_for("rules: {absentWait: 2s}")).unwrap();
    let [storage, ruler] = [(); 2].map(|()| format!("127.0.0.1:{}", free_port()));
    let start = |program: &str, address: &str, flags: &[&str]| {
        // The tools' scripts may change directory, so paths are absolute.
        let flags = flags.iter().map(|flag| flag.replace("./", &format!("{}/", folder.path().display())));
        let process = Process::spawn(tool(program).arg(format!("-httpListenAddr={address}")).args(flags));
        eventually(program, || http_get(&format!("http://{address}/health")));
        process
    };
    let flags = ["-promscrape.config=./scrapes.yml", "-storageDataPath=./data", "-search.latencyOffset=1s"];
    let _storage = start("victoria-metrics", &storage, &flags);
    let notifier = alertmanager.alerting()["alertmanagers"][0]["static_configs"][0]["targets"][0].take();
    let _ruler = start(
        "vmalert",
        &ruler,
        &[
            "-rule=./rules.yml",
            "-evaluationInterval=1s",
            "-datasource.queryStep=5s",
            "-remoteWrite.flushInterval=200ms",
            &format!("-datasource.url=http://{storage}"),
            &format!("-remoteWrite.url=http://{storage}"),
            &format!("-notifier.url=http://{}", notifier.as_str().unwrap()),
        ],
    );

    let on_problems = || alertmanager.notifications().into_iter().filter(|alert| alert["labels"]["name"].is_string());
    let problems = due(&exporter).len();
    until("an alert for each problem", || on_problems().count() >= problems);
    for alert in on_problems() {
        assert_can_be_acted_on(&alert);
        assert!(alert["annotations"]["description"].as_str().unwrap().contains(" in eu, for "), "{alert:#}");
        assert!(alert["labels"]["summary"].is_null(), "{alert:#}");
    }

    let held = format!("http://{storage}/api/v1/query?query=count(ALERTS%7Bname!=%22%22%7D)=={problems}");
    until("the alerts to be stored", || http_get(&held).is_ok_and(|page| page.body.contains("value")));
    drop(exporter);
    until("KubegapAbsent", || {
        alertmanager.notifications().iter().any(|alert| alert["labels"]["alertname"] == "KubegapAbsent")
    });
    assert_eq!(on_problems().map(|alert| alert["status"].clone()).collect_vec(), vec!["firing"; problems]);
}
