//! A change of the configuration while kubegap runs, and the log of its problems.

use std::fs;
use std::path::Path;
use std::time::Instant;

use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{
    Cluster, Exporter, PATIENCE, Process, Scrape, deployment, eventually, free_port, hpa, http_get, kubegap, merged,
    pdb, until,
};

const RELOADED: &str = "kubegap_config_last_reload_successful";

/// As a kubelet does it: no reader sees half a file.
fn replace(file: &Path, text: &str) {
    let next = file.with_extension("next");
    fs::write(&next, text).unwrap();
    fs::rename(next, file).unwrap();
}

#[test]
fn a_change_keeps_every_date_and_leaves_no_hole_also_when_the_cluster_is_read_again() {
    let cluster = Cluster::shared();
    let (shop, other, node) = (cluster.namespace("reload"), cluster.namespace("added"), cluster.add_node("reload"));
    let _kubelet = shop.kubelet(&[&node]);
    let labels = json!({ "metadata": { "labels": { "team": "tills", "tier": "batch" } } });
    shop.create(&merged(deployment("web", 3), labels));
    shop.create(&pdb("web", json!({ "maxUnavailable": 0 })));
    shop.create(&hpa("web", 1, 10));
    other.create(&deployment("idle", 0));
    shop.wait_for("Deployment", "web", |web| web["status"]["readyReplicas"] == 3);
    shop.wait_for("HorizontalPodAutoscaler", "web", |hpa| hpa["status"]["conditions"].is_array());

    let folder = TempDir::new().unwrap();
    let file = folder.path().join("kubegap.yaml");
    let base = format!("mutes: [{{check: hpa-inactive}}]\nnamespaces: [{}", shop.name);
    replace(&file, &format!("{base}]"));
    let mut serve = kubegap(&["serve", "--kubeconfig"]);
    let mut exporter = Exporter::spawn(serve.arg(cluster.kubeconfig()).arg("--config").arg(&file), "").ready();
    // Only a watch sees an override, so only memory holds it.
    shop.as_manager("helm").patch("Deployment", "web", &json!({ "spec": { "replicas": 2 } }));
    shop.wait_for("Deployment", "web", |web| web["status"]["replicas"] == 2);
    let dates = |scrape: &Scrape| {
        let findings = scrape.findings(&[("namespace", &shop.name)]).into_iter();
        findings
            .map(|finding| (finding.label("check").to_owned(), finding.value))
            .sorted_by_key(|f| f.0.clone())
            .collect_vec()
    };
    let first = exporter.eventually("the budget and the override", |scrape| {
        dates(scrape).iter().map(|(check, _)| check).eq(["hpa-overridden", "hpa-replicas-pinned", "pdb-never-allows"])
            && scrape.value("kubegap_replicas_current", &[("name", "web")]) == Some(2.0)
    });
    let scrape_until = |what: &str, holds: &dyn Fn(&Scrape) -> bool| {
        let deadline = Instant::now() + PATIENCE;
        // With no pause, since a hole would last only as long as a list.
        loop {
            let scrape = exporter.scrape();
            assert_eq!((dates(&scrape), scrape.value("kubegap_synced", &[])), (dates(&first), Some(1.0)), "{what}");
            assert!(Instant::now() < deadline, "waited for {what}:\n{}", scrape.text);
            if holds(&scrape) {
                return scrape;
            }
        }
    };
    let budget = |scrape: &Scrape, labels| scrape.problems(&[("check", "pdb-never-allows")])[0].has_labels(labels);

    let policy = "policies: [{match: {labels: {tier: batch}}, severity: info, wait: 2h}]";
    replace(&file, &format!("{base}, {}]\nlabels: [team]\n{policy}", other.name));
    let read_again = scrape_until("the policy", &|scrape| budget(scrape, &[("severity", "info")]));
    assert!(budget(&read_again, &[("label_team", "tills")]), "a budget takes its workload's labels");
    assert!(read_again.has("kubegap_replicas_desired", &[("name", "idle")]));
    let [since, due] = ["since", "due"].map(|time| {
        read_again
            .value(&format!("kubegap_problem_{time}_timestamp_seconds"), &[("check", "pdb-never-allows")])
            .unwrap()
    });
    assert_eq!(due - since, 7200.0);

    replace(&file, "polices: []");
    let refused = scrape_until("the refusal", &|scrape| scrape.value(RELOADED, &[]) == Some(0.0));
    assert!(budget(&refused, &[("severity", "info")]));
    assert!(exporter.stderr().contains("unknown key `polices`"));

    replace(&file, &format!("{base}]"));
    let narrowed = scrape_until("the first settings", &|scrape| budget(scrape, &[("severity", "warning")]));
    assert_eq!(narrowed.value(RELOADED, &[]), Some(1.0));
    assert!(!narrowed.text.contains(&other.name), "{}", narrowed.text);

    shop.delete("PodDisruptionBudget", "web");
    exporter.wait_for_no_finding(&[("check", "pdb-never-allows")]);
    exporter.assert_running();
}

#[test]
fn sighup_reloads_and_the_log_tells_each_problems_story_and_each_warning_once() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("kubegap.yaml");
    replace(&file, "");
    let mut serve = kubegap(&["serve", "--demo", "--log-format=json", "--listen"]);
    let address = format!("127.0.0.1:{}", free_port());
    let mut exporter = Process::spawn(serve.arg(&address).arg("--config").arg(&file));
    let lines = |message: &str| {
        http_get(&format!("http://{address}/metrics")).ok();
        let log = exporter.stderr();
        let lines = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        lines.filter(|line| line["message"].as_str().unwrap().starts_with(message)).collect_vec()
    };
    let of_budget = |message: &str| {
        eventually(message, || {
            let lines = lines(message).into_iter().filter(|line| line["check"] == "pdb-never-allows");
            lines.exactly_one().map_err(|_| exporter.stderr())
        })
    };
    let opened = of_budget("problem opened");
    assert!(opened["summary"].as_str().unwrap().contains(opened["name"].as_str().unwrap()), "{opened}");

    exporter.hang_up();
    until("a reload of the same file", || lines("configuration reloaded").len() == 1);
    replace(
        &file,
        "policies: [{match: {check: pdb-never-allows}, severity: critical}, {match: {name: wbe}, wait: 1h}]",
    );
    assert_eq!(of_budget("problem changed")["severity"], "critical");
    until("a warning", || !lines("policies[1] (name: wbe) matches no object").is_empty());

    replace(&file, "mutes: [{check: pdb-never-allows}]\npolicies: [{wait: 1m}, {match: {name: wbe}, wait: 1h}]");
    assert_eq!(of_budget("problem closed")["since"], opened["since"]);
    assert_eq!(lines("policies[1]").len(), 1);
    assert!(exporter.terminate().success());
}
