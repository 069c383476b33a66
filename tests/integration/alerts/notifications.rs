//! From a real API server to a webhook. Waits are cut to seconds; `rules.rs` holds the rules to their real ones.

use std::thread::sleep;
use std::time::{Duration, Instant};

use itertools::Itertools;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::incidents::{Incidents, NO_METRICS_SERVER, PROBLEMS};
use super::on_call::OnCall;
use super::rules::ALERTS;
use super::{RELEASED_RULES, rules_for};
use crate::harness::{Cluster, Namespace, PodState, Run, deployment, eventually, hpa, merged, name_of, pdb};

/// Longer than any step of a healthy change takes on a busy machine.
const WAIT: Duration = Duration::from_secs(30);

/// Every check that has a wait gets [`WAIT`], or two seconds if it is one of `quick`.
fn config(quick: &[&str], more: &str) -> String {
    let seconds = |check| if quick.contains(&check) { 2 } else { WAIT.as_secs() };
    let waiting = ALERTS.iter().filter(|(.., minutes)| *minutes > 0);
    let checks = waiting.map(|&(_, check, _)| format!("{check}: {{wait: {}s}}", seconds(check))).join(", ");
    format!("labels: [team]\nchecks: {{{checks}}}\nmutes: [{NO_METRICS_SERVER}]\n{more}")
}

#[test]
fn each_incident_is_one_alert_through_restarts_until_it_is_fixed() {
    let cluster = Cluster::dedicated(&[]);
    let incidents = Incidents::healthy(&cluster);
    let shop = &incidents.namespace.name;
    let mut on_call = OnCall::start(&cluster, &config(&PROBLEMS.map(|[check, ..]| check), "overrideWindow: 70s"));
    let lasting = [
        "KubegapReplicasIgnored orders warning",
        "KubegapPdbNeverAllows injector warning",
        "KubegapHpaOutOfSync worker warning",
        "KubegapOrphaned ci warning",
    ];
    let all = |status: &str| lasting.map(|alert| format!("{status} {alert}"));

    incidents.break_all_but_the_override();
    on_call.expect_pages(0, &all("firing"));
    on_call.prometheus.restart();
    on_call.settle();

    // The first override of this target: its counter is born at 1, and no scrape need see the replicas fall.
    let overridden = Timestamp::now();
    incidents.override_the_autoscaler();
    on_call.expect_pages(4, &["firing KubegapHpaOverridden checkout warning"]);
    for exporter in &on_call.exporters {
        let scrape = exporter.eventually("the five problems and no other", |scrape| scrape.problems(&[]).len() == 5);
        for [check, reason, kind, name] in PROBLEMS {
            assert_eq!(
                scrape.problems(&[("check", check), ("reason", reason), ("kind", kind), ("name", name)]).len(),
                1
            );
        }
    }

    let patch = format!("`kubectl patch poddisruptionbudget/injector -n {shop}");
    on_call.assert_description("KubegapPdbNeverAllows", &["max-unavailable-zero", &patch, "\nRisk: "]);
    on_call
        .assert_description("KubegapReplicasIgnored", &["orders (haproxy)", "unsafe-size", "1 replica", "at least 2"]);
    on_call.assert_description("KubegapHpaOutOfSync", &[&format!("ScaledObject {shop}/worker"), "labels (tier)"]);
    on_call.assert_description("KubegapHpaOverridden", &["helm", "from 5 to 1"]);
    on_call.assert_description("KubegapOrphaned", &["parent-gone", "one of 3", "Also affected: "]);
    for page in on_call.pages() {
        let alert = on_call.notification(&page);
        assert_eq!([&alert["labels"]["namespace"], &alert["labels"]["label_team"]], [shop, "shop"], "{page}");
        assert_commands_lead_somewhere(&cluster, &alert);
    }

    // The exporters forget the override here, and the rule remembers it for the rest of its window.
    on_call.restart_exporters();
    on_call.expect_pages(5, &["resolved KubegapHpaOverridden checkout warning"]);
    let ended = on_call.notification("resolved KubegapHpaOverridden")["endsAt"].take();
    let ended: Timestamp = ended.as_str().unwrap().parse().unwrap();
    assert!(ended.as_second() - overridden.as_second() >= 69, "it began at {overridden} and ended at {ended}");

    incidents.fix();
    on_call.expect_pages(6, &all("resolved"));
}

/// Each command of a description runs as typed. One that would change something is only tried.
fn assert_commands_lead_somewhere(cluster: &Cluster, alert: &Value) {
    let commands = alert["annotations"]["description"].as_str().unwrap().split('`').skip(1).step_by(2).collect_vec();
    assert_eq!(commands.len(), 2, "a step and the runbook: {alert:#}");
    for command in commands {
        let words = shlex::split(command).unwrap();
        let output = match &words.iter().map(String::as_str).collect_vec()[..] {
            ["kubegap", arguments @ ..] => cluster.kubegap(arguments).run(),
            ["kubectl", "edit", arguments @ ..] => cluster.kubectl(&[&["get"], arguments].concat()),
            ["kubectl", arguments @ ..] if ["get", "describe"].contains(&arguments[0]) => cluster.kubectl(arguments),
            ["kubectl", arguments @ ..] => cluster.kubectl(&[arguments, &["--dry-run=server"]].concat()),
            // A piece of a manifest, or another tool's command.
            _ => continue,
        };
        assert!(output.code < 2 && !(output.stdout + &output.stderr).is_empty(), "{command}");
    }
}

#[test]
fn a_busy_healthy_cluster_sends_nothing_and_lost_nodes_send_one_alert() {
    let cluster = Cluster::dedicated(&[]);
    let (busy, fleet) = (cluster.namespace("busy"), cluster.namespace("fleet"));
    cluster.patch("namespaces", &fleet.name, &json!({ "metadata": { "labels": { "team": "fleet" } } }));
    let nodes = [(); 6].map(|()| cluster.add_node("node"));
    // Pods are placed in turn, so losing two neighbours could take both pods of every workload that is hit.
    let nodes = [0, 3, 1, 2, 4, 5].map(|index| nodes[index].as_str());
    let lost = &nodes[..2];

    let kubelet = fleet.kubelet(&nodes);
    let pinned = json!({ "spec": { "template": { "spec": { "nodeName": lost[0] } } } });
    fleet.create(&merged(deployment("pinned", 1), pinned));
    (1..100).for_each(|index| drop(fleet.create(&deployment(&format!("app-{index}"), 2))));
    eventually("100 ready workloads", || {
        let ready = fleet.list("Deployment", "").iter().filter(|workload| is_rolled_out(workload)).count();
        if ready == 100 { Ok(()) } else { Err(ready.to_string()) }
    });
    let on_call = OnCall::start(&cluster, &config(&[], ""));

    keep_busy(&cluster, &busy, &nodes[2..]);
    on_call.prometheus.wait_for(r#"max_over_time(kubegap_findings{check="replicas-short"}[1h]) > 0"#);
    on_call.settle();
    assert_eq!(on_call.pages(), [""; 0]);

    // What the node lifecycle controller does when a node stops reporting.
    drop(kubelet);
    let is_lost = |pod: &Value| lost.iter().any(|node| pod["spec"]["nodeName"] == *node);
    let pods = fleet.list("pods", "");
    lost.iter().for_each(|node| cluster.set_node_ready(node, false));
    pods.iter().filter(|pod| is_lost(pod)).for_each(|pod| fleet.set_pod(&name_of(pod), PodState::Unready));

    let by_app = pods.iter().into_group_map_by(|pod| pod["metadata"]["labels"]["app"].as_str().unwrap());
    let hit = by_app.iter().filter(|(_, pods)| pods.iter().any(|pod| is_lost(pod)));
    let (down, short): (Vec<_>, Vec<_>) = hit.partition(|(_, pods)| pods.iter().all(|pod| is_lost(pod)));
    assert!(!down.is_empty() && short.len() > 1);
    let own = down.iter().map(|(app, _)| format!("firing KubegapReplicasShort {app} critical"));
    let expected = own.chain(["firing KubegapReplicasShort cluster warning".to_owned()]).collect_vec();
    on_call.expect_pages(0, &expected);
    for exporter in &on_call.exporters {
        let scrape = exporter.wait_for_value("kubegap_problem_objects", &[("kind", "Cluster")], short.len() as f64);
        assert_eq!(scrape.problems(&[]).len(), expected.len(), "no other problem is waiting to alert");
    }
    on_call.assert_description("KubegapReplicasShort cluster", &["node-unavailable", "Also affected: "]);
    let labels = &on_call.notification("firing KubegapReplicasShort cluster")["labels"];
    assert!(labels["namespace"].is_null() && labels["label_team"].is_null(), "{labels}");
}

/// A rollout that takes longer than the wait, then scaling by an autoscaler and by hand, then two drains.
fn keep_busy(cluster: &Cluster, namespace: &Namespace, nodes: &[&str]) {
    let is_slow = |pod: &Value| pod["spec"]["containers"][0]["image"] == "app:2";
    let _kubelet =
        namespace.kubelet_with(nodes, move |pod| if is_slow(pod) { PodState::Unready } else { PodState::Ready });
    let rolled_out = |name: &str, replicas: u32| {
        namespace.wait_for("Deployment", name, |workload| {
            workload["spec"]["replicas"] == replicas && is_rolled_out(workload)
        })
    };
    let one_by_one = json!({ "spec": { "strategy": { "rollingUpdate": { "maxSurge": 0, "maxUnavailable": 1 } } } });
    namespace.create(&merged(deployment("slow", 8), one_by_one));
    namespace.create(&deployment("web", 4));
    namespace.create(&pdb("web", json!({ "maxUnavailable": 1 })));
    namespace.create(&deployment("scaled", 2));
    namespace.create(&hpa("scaled", 2, 10));
    rolled_out("slow", 8);

    let started = Instant::now();
    let image = json!({ "spec": { "template": { "spec": { "containers": [{ "name": "app", "image": "app:2" }] } } } });
    namespace.patch("Deployment", "slow", &image);
    for _ in 0..8 {
        let starting = eventually("the rollout's next pod", || {
            let mut pods = namespace.list("pods", "app=slow").into_iter().filter(is_slow);
            pods.find(|pod| pod["status"]["containerStatuses"][0]["ready"] == false).ok_or_else(String::new)
        });
        sleep(WAIT / 7);
        namespace.set_pod(&name_of(&starting), PodState::Ready);
    }
    rolled_out("slow", 8);
    assert!(started.elapsed() > WAIT);
    namespace.delete("Deployment", "slow");

    namespace.patch("HorizontalPodAutoscaler", "scaled", &json!({ "spec": { "minReplicas": 6 } }));
    rolled_out("scaled", 6);
    for replicas in [8, 4] {
        namespace.patch("Deployment", "web/scale", &json!({ "spec": { "replicas": replicas } }));
        rolled_out("web", replicas);
    }
    for node in &nodes[..2] {
        cluster.kubectl(&["drain", node, "--pod-selector", "app in (web, scaled)"]);
        cluster.kubectl(&["uncordon", node]);
    }
    rolled_out("web", 4);
}

fn is_rolled_out(workload: &Value) -> bool {
    let status = &workload["status"];
    status["observedGeneration"] == workload["metadata"]["generation"]
        && ["replicas", "updatedReplicas", "readyReplicas"]
            .iter()
            .all(|count| status[count] == workload["spec"]["replicas"])
}

#[test]
fn an_outage_raises_kubegaps_own_alert_and_resolves_no_other() {
    let cluster = Cluster::dedicated(&[]);
    let (namespace, node) = (cluster.namespace("outage"), cluster.add_node("node"));
    let kubelet = namespace.kubelet(&[&node]);
    namespace.create(&deployment("web", 2));
    namespace.create(&pdb("web", json!({ "maxUnavailable": 0 })));
    namespace.wait_for("Deployment", "web", is_rolled_out);
    drop(kubelet);
    let mut on_call = OnCall::start(&cluster, &config(&["pdb-never-allows"], "rules: {absentWait: 20s}"));
    on_call.expect_pages(0, &["firing KubegapPdbNeverAllows web warning"]);

    cluster.control("stop-controllers");
    cluster.control("stop-apiserver");
    on_call.exporters.iter().for_each(|exporter| drop(exporter.wait_for_no_finding(&[("name", "web")])));
    on_call.expect_pages(1, &["firing KubegapBlind warning"]);
    on_call.assert_description("KubegapBlind", &["is stale."]);

    cluster.control("start-apiserver");
    on_call.expect_pages(2, &["resolved KubegapBlind warning"]);

    on_call.exporters.clear();
    on_call.expect_pages(3, &["firing KubegapAbsent warning"]);
    on_call.restart_exporters();
    on_call.expect_pages(4, &["resolved KubegapAbsent warning"]);

    namespace.delete("PodDisruptionBudget", "web");
    on_call.expect_pages(5, &["resolved KubegapPdbNeverAllows web warning"]);
}

#[test]
fn a_drain_that_starts_to_wait_on_an_alerting_budget_notifies_once_under_these_rules_and_the_released_ones() {
    let cluster = Cluster::dedicated(&[]);
    let (namespace, nodes) = (cluster.namespace("drained"), [(); 2].map(|()| cluster.add_node("node")));
    let _kubelet = namespace.kubelet(&[&nodes[0], &nodes[1]]);
    namespace.create(&deployment("web", 2));
    namespace.create(&pdb("web", json!({ "maxUnavailable": 0 })));
    namespace.wait_for("Deployment", "web", is_rolled_out);
    // Both nodes are cordoned within the drain's wait, as by one command.
    let config = "checks: {pdb-never-allows: {wait: 2s}, drain-blocked: {wait: 8s}}";
    let released = RELEASED_RULES.replace("1800", "8").replace("900", "2");
    let on_calls = [rules_for(config), released].map(|rules| OnCall::with_rules(&cluster, config, &rules));
    let expect = |skipped, page: &str| on_calls.iter().for_each(|on_call| on_call.expect_pages(skipped, &[page]));
    expect(0, "firing KubegapPdbNeverAllows web warning");

    cluster.kubectl(&["cordon", &nodes[0], &nodes[1]]);
    expect(1, "firing KubegapDrainBlocked web warning");
    on_calls[0].assert_description("KubegapDrainBlocked", &[&nodes[0], &nodes[1]]);

    cluster.kubectl(&["uncordon", &nodes[0], &nodes[1]]);
    expect(2, "resolved KubegapDrainBlocked web warning");
}
