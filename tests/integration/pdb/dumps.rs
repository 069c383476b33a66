//! `kubegap can-drain` on files: each verdict, and each way of having none.

use std::fs;

use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::harness::{Output, Run, deployment, kubegap, merged, node, pdb, pod};

const LONG_AGO: &str = "2020-01-01T00:00:00Z";

fn stored(object: Value) -> Value {
    merged(object, json!({ "metadata": { "creationTimestamp": LONG_AGO } }))
}

fn owned_by(api_version: &str, kind: &str, name: &str) -> Value {
    json!({ "metadata": { "ownerReferences": [{ "apiVersion": api_version, "kind": kind, "name": name, "controller": true }] } })
}

/// A ready pod of `app=web` on node `a`.
fn running(name: &str, changes: Value) -> Value {
    let status = json!({ "phase": "Running", "conditions": [{ "type": "Ready", "status": "True" }] });
    merged(merged(pod(name, "web"), json!({ "spec": { "nodeName": "a" }, "status": status })), changes)
}

fn budget(name: &str, rule: Value, [allowed, healthy, desired]: [u32; 3]) -> Value {
    let status = json!({
        "observedGeneration": 1, "disruptionsAllowed": allowed, "currentHealthy": healthy, "desiredHealthy": desired,
    });
    merged(merged(pdb("web", rule), json!({ "status": status })), json!({ "metadata": { "name": name } }))
}

/// A ReplicaSet with both its pods on node `a`, of which one may go.
fn web() -> Vec<Value> {
    let owned = || owned_by("apps/v1", "ReplicaSet", "web");
    let set = merged(deployment("web", 2), json!({ "kind": "ReplicaSet" }));
    vec![
        set,
        running("web-1", owned()),
        running("web-2", owned()),
        budget("web", json!({ "minAvailable": 1 }), [1, 2, 1]),
    ]
}

fn can_drain(args: &[&str], objects: impl IntoIterator<Item = Value>) -> Output {
    let list = json!({ "apiVersion": "v1", "kind": "List", "items": objects.into_iter().map(stored).collect_vec() });
    kubegap(&["can-drain", "-f", "-"]).args(args).run_with_stdin(list.to_string())
}

/// Asserts the verdict on node `a` of a whole cluster, with its exit status and some words of its advice.
#[track_caller]
fn assert_verdict(nodes: [Value; 2], objects: Vec<Value>, verdict: &str, words: &str) {
    let output = can_drain(&["a", "--complete", "-o", "json"], nodes.into_iter().chain(objects));
    let forecast = output.json()["nodes"][0].take();
    assert_eq!(forecast["verdict"], verdict, "{forecast:#}");
    assert!(forecast.to_string().contains(words), "{forecast:#}");
    output.exits(i32::from(!matches!(verdict, "drains" | "waits")));
}

fn nodes() -> [Value; 2] {
    [node("a"), node("b")]
}

fn cordoned(name: &str) -> Value {
    let taint = json!({ "key": "node.kubernetes.io/unschedulable", "timeAdded": LONG_AGO });
    merged(node(name), json!({ "spec": { "unschedulable": true, "taints": [taint] } }))
}

#[test]
fn waiting_for_a_replacement_is_told_from_never_finishing() {
    assert_verdict(nodes(), web(), "waits", "lets 1 of these 2 pods go now");
    assert_verdict([node("a"), cordoned("b")], web(), "never", "no other node is ready and schedulable");

    let mut ownerless = vec![running("web-1", json!({})), running("web-2", json!({})), web().remove(3)];
    assert_verdict(nodes(), ownerless.clone(), "never", "nothing recreates 2 of them");
    ownerless[1]["spec"]["nodeName"] = json!("b");
    assert_verdict(nodes(), ownerless, "drains", "--force");

    let mut short = web();
    short[2]["status"] = json!({ "phase": "Pending" });
    short[3] = budget("web", json!({ "minAvailable": 1 }), [0, 1, 1]);
    assert_verdict(nodes(), short, "blocked", "1 of 2 pods ready");

    let mut overlapping = web();
    overlapping.push(budget("twin", json!({ "minAvailable": 0 }), [2, 2, 0]));
    assert_verdict(nodes(), overlapping, "never", "more than one budget");
}

#[test]
fn a_drain_waits_for_an_operator_that_is_able_to_make_way() {
    let postgres = |instances: u32| {
        let owned = || owned_by("postgresql.cnpg.io/v1", "Cluster", "pg");
        let cluster = json!({
            "apiVersion": "postgresql.cnpg.io/v1", "kind": "Cluster", "metadata": { "name": "pg", "namespace": "default" },
            "spec": { "instances": instances }, "status": { "instances": instances, "readyInstances": instances },
        });
        vec![
            running("pg-1", owned()),
            merged(budget("pg-primary", json!({ "minAvailable": 1 }), [0, 1, 1]), owned()),
            cluster,
        ]
    };
    assert_verdict(nodes(), postgres(2), "waits", "switches over");
    assert_verdict(nodes(), postgres(1), "never", "no ready standby");
    let mut catching_up = postgres(3);
    catching_up[2]["status"]["readyInstances"] = json!(2);
    assert_verdict(nodes(), catching_up.clone(), "blocked", "once its standbys are ready");
    catching_up[2]["status"]["instancesStatus"] = json!({ "failed": ["pg-3"] });
    assert_verdict(nodes(), catching_up, "waits", "switches over");
    assert_verdict([cordoned("a"), node("b")], postgres(2), "blocked", "switches over");
    let not_yet_evicted = vec![running("other", json!({ "metadata": { "labels": { "app": "other" } } }))];
    assert_verdict([cordoned("a"), node("b")], [postgres(2), not_yet_evicted].concat(), "waits", "switches over");

    for (migratable, verdict) in [("True", "waits"), ("False", "blocked")] {
        let owned = || owned_by("kubevirt.io/v1", "VirtualMachineInstance", "erp");
        let machine = json!({
            "apiVersion": "kubevirt.io/v1", "kind": "VirtualMachineInstance", "metadata": { "name": "erp", "namespace": "default" },
            "status": { "conditions": [{ "type": "LiveMigratable", "status": migratable }] },
        });
        let guard = merged(budget("erp", json!({ "minAvailable": 1 }), [0, 1, 1]), owned());
        assert_verdict(nodes(), vec![running("launcher", owned()), guard, machine], verdict, "live migration");
    }
}

#[test]
fn a_restart_caught_halfway_is_not_called_final() {
    // Nothing says how many pods this owner wants, and one of its two is missing.
    let refusing_since = |time: &str| {
        let condition = json!({ "type": "DisruptionAllowed", "status": "False", "lastTransitionTime": time });
        let guard = budget("web", json!({ "minAvailable": 1 }), [0, 1, 1]);
        let owner =
            json!({ "apiVersion": "a.test/v1", "kind": "Ring", "metadata": { "name": "web", "namespace": "default" } });
        let pod = running("web-1", owned_by("a.test/v1", "Ring", "web"));
        vec![owner, pod, merged(guard, json!({ "status": { "conditions": [condition] } }))]
    };
    assert_verdict(nodes(), refusing_since(&jiff::Timestamp::now().to_string()), "blocked", "");
    assert_verdict(nodes(), refusing_since(LONG_AGO), "never", "");
}

#[test]
fn a_budget_whose_status_cannot_be_foreseen_gives_no_verdict() {
    let pod = running("web-1", owned_by("apps/v1", "StatefulSet", "web"));
    let objects = [stored(node("a")), stored(pod), pdb("web", json!({ "maxUnavailable": 1 }))];
    let list = json!({ "apiVersion": "v1", "kind": "List", "items": objects });
    let report = kubegap(&["can-drain", "-f", "-", "-o", "json"]).run_with_stdin(list.to_string()).exits(2).json();
    assert_eq!(report["nodes"][0]["verdict"], "unknown");
}

#[test]
fn pods_that_cannot_end_block_a_drain() {
    let down = merged(node("a"), json!({ "status": { "conditions": [{ "type": "Ready", "status": "Unknown" }] } }));
    assert_verdict([down.clone(), node("b")], vec![running("web-1", json!({}))], "blocked", "no kubelet confirms");
    let leaving = |due| vec![running("web-1", json!({ "metadata": { "deletionTimestamp": due } }))];
    assert_verdict(nodes(), leaving(LONG_AGO), "blocked", "past its grace period");
    assert_verdict(nodes(), leaving("2100-01-01T00:00:00Z"), "drains", "");
    assert_verdict([down, node("b")], leaving("2100-01-01T00:00:00Z"), "blocked", "no kubelet confirms");
}

#[test]
fn mirror_pods_and_autoscalers_annotations_do_not_block() {
    let annotated = |name, key: &str, value| running(name, json!({ "metadata": { "annotations": { key: value } } }));
    let mirror = vec![
        annotated("etcd", "kubernetes.io/config.mirror", "1"),
        budget("web", json!({ "minAvailable": 1 }), [0, 1, 1]),
    ];
    assert_verdict(nodes(), mirror, "drains", r#""needsFlags":[]"#);
    for (key, value) in
        [("karpenter.sh/do-not-disrupt", "true"), ("cluster-autoscaler.kubernetes.io/safe-to-evict", "false")]
    {
        assert_verdict(nodes(), vec![annotated("train", key, value)], "drains", &format!("{key}={value}"));
    }
}

#[test]
fn nodes_are_chosen_by_name_by_label_or_all() {
    let chosen = |args: &[&str]| {
        let report = can_drain(&[args, &["-o", "json"]].concat(), nodes().into_iter().chain(web())).exits(0).json();
        report["nodes"].as_array().unwrap().iter().map(|node| node["name"].as_str().unwrap()).join(" ")
    };
    assert_eq!(chosen(&[]), "a b");
    assert_eq!(chosen(&["node/b", "a", "b"]), "b a");
    assert_eq!(chosen(&["-l", "kubernetes.io/hostname notin (a)"]), "b");
}

#[test]
fn what_is_out_of_sight_is_never_a_yes() {
    let refused = |args: &[&str], without: &str, words: &str| {
        let output =
            can_drain(args, nodes().into_iter().chain(web()).filter(|object| object["kind"] != without)).exits(2);
        assert!(output.stdout.is_empty() && output.stderr.contains(words), "{output:?}");
    };
    refused(&["a", "bb"], "", r#"no node "bb"; the nearest name is b"#);
    refused(&["-l", "pool=gpu"], "", "no node matches pool=gpu");
    refused(&["-l", "pool gpu"], "", "expected key=value");
    refused(&[], "PodDisruptionBudget", "no poddisruptionbudgets");
    refused(&[], "Pod", "no pods");
    refused(&[], "Node", "no nodes");
}

#[test]
fn a_namespace_that_is_left_out_of_alerts_still_blocks() {
    let config = NamedTempFile::new().unwrap();
    fs::write(&config, "excludeNamespaces: [consul]").unwrap();
    let table = kubegap(&["can-drain", "--demo", "worker-1", "--config"]).arg(config.path()).run().exits(1).stdout;
    for words in ["will never finish", "consul/consul-connect-injector-7f6b9-k8wzd", "maxUnavailable: 1"] {
        assert!(table.contains(words), "{table}");
    }
}
