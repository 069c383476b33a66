//! The rules on VictoriaMetrics and vmalert, which have their own query language and templates.

use std::fs;

use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::rules_for;
use super::text::{assert_can_be_acted_on, due};
use crate::harness::{Alertmanager, Exporter, Process, Prometheus, eventually, free_port, http_get, tool, until};

#[test]
fn vmalert_sends_each_problem_once_with_its_text_and_holds_it_without_the_exporter() {
    let (exporter, alertmanager, folder) = (Exporter::demo(), Alertmanager::start(), TempDir::new().unwrap());
    // As a cluster of a fleet, and as a lone cluster, which has no such label.
    let targets = [json!({ "cluster": "eu" }), json!({})];
    let problems = targets.len() * due(&exporter).len();
    let job = Prometheus::job(targets.map(|labels| json!({ "targets": [exporter.address], "labels": labels })).into());
    // The interval is also the timeout, and a busy machine must not make a scrape fail.
    let scrapes = json!({ "global": { "scrape_interval": "5s" }, "scrape_configs": [job] });
    fs::write(folder.path().join("scrapes.yml"), scrapes.to_string()).unwrap();
    let config = "rules: {absentWait: 2s, dashboardUrl: 'https://grafana.test'}";
    fs::write(folder.path().join("rules.yml"), rules_for(config)).unwrap();
    let [storage, ruler] = [(); 2].map(|()| format!("127.0.0.1:{}", free_port()));
    let start = |program: &str, address: &str, flags: &[&str]| {
        // The tools' scripts may change directory, so paths are absolute.
        let flags = flags.iter().map(|flag| flag.replace("./", &format!("{}/", folder.path().display())));
        let process = Process::spawn(tool(program).arg(format!("-httpListenAddr={address}")).args(flags));
        eventually(program, || http_get(&format!("http://{address}/health")));
        process
    };
    let count = |selector: &str| {
        let query = serde_urlencoded::to_string([("query", selector), ("step", "30s")]).unwrap();
        let page = http_get(&format!("http://{storage}/api/v1/query?{query}")).unwrap();
        serde_json::from_str::<Value>(&page.body).unwrap()["data"]["result"].as_array().map_or(0, Vec::len)
    };

    let flags = ["-promscrape.config=./scrapes.yml", "-storageDataPath=./data", "-search.latencyOffset=5s"];
    let _storage = start("victoria-metrics", &storage, &flags);
    until("both targets to be stored", || count("kubegap_synced") == 2);
    let notifier = alertmanager.alerting()["alertmanagers"][0]["static_configs"][0]["targets"][0].take();
    let ruler = start(
        "vmalert",
        &ruler,
        &[
            "-rule=./rules.yml",
            "-evaluationInterval=1s",
            "-rule.resendDelay=15s",
            "-datasource.queryStep=30s",
            "-remoteWrite.flushInterval=200ms",
            &format!("-datasource.url=http://{storage}"),
            &format!("-remoteWrite.url=http://{storage}"),
            &format!("-notifier.url=http://{}", notifier.as_str().unwrap()),
        ],
    );

    let on_problems = || alertmanager.notifications().into_iter().filter(|alert| alert["labels"]["name"].is_string());
    until("an alert for each problem", || on_problems().count() >= problems);
    for alert in on_problems() {
        assert_can_be_acted_on(&alert);
        let names_cluster = alert["annotations"]["description"].as_str().unwrap().contains(" in eu, for ");
        assert_eq!(names_cluster, alert["labels"]["cluster"] == "eu", "{alert:#}");
        assert!(alert["labels"]["summary"].is_null() && !alert.to_string().contains("<no value>"), "{alert:#}");
    }

    // VictoriaMetrics remembers for up to ten seconds that a selector matched nothing, so ask with the rules' own.
    let names = on_problems().map(|alert| alert["labels"]["alertname"].to_string()).unique().collect_vec();
    let held = || names.iter().map(|name| count(&format!(r#"ALERTS{{alertname={name}, alertstate="firing"}}"#)));
    until("the rules to see their alerts", || held().sum::<usize>() == problems);
    drop(exporter);
    until("KubegapAbsent for both", || {
        let absent = |alert: &&Value| alert["labels"]["alertname"] == "KubegapAbsent";
        alertmanager.notifications().iter().filter(absent).count() >= 2
    });
    assert_eq!(on_problems().map(|alert| alert["status"].clone()).collect_vec(), vec!["firing"; problems]);
    assert!(!ruler.stderr().contains("failed to create alert"));
}
