//! Kubelets that stop, judged by the real node lifecycle controller.

use serde_json::{Value, json};

use super::{IDLE, LONG_PATIENCE, busybox, running, wait_for_rollout};
use crate::alerts::on_call::OnCall;
use crate::harness::{Cluster, Namespace, Run, eventually_within, merged, pdb};

const ALERT: &str = "KubegapReplicasShort cluster warning";

#[test]
fn stopped_kubelets_are_one_alert_that_names_their_nodes() {
    let cluster = Cluster::with_real_nodes(&["--nodes=3"]);
    let shop = cluster.namespace("shop");
    deploy(&shop);
    let on_call = OnCall::start(&cluster, "checks: {replicas-short: {wait: 30s}}");

    lose(&cluster, "node-2");
    on_call.expect_pages(0, &[format!("firing {ALERT}")]);
    let alert = on_call.notification("firing");
    for annotation in ["summary", "description"] {
        assert!(alert["annotations"][annotation].as_str().unwrap().contains("node-2"), "{alert:#}");
    }
    assert!(!alert["labels"].to_string().contains("node-2"), "{alert:#}");
    wait_for_one_problem(&cluster, &on_call, &["node-2"]);

    lose(&cluster, "node-3");
    wait_for_one_problem(&cluster, &on_call, &["node-2", "node-3"]);
    on_call.settle();
    assert_eq!(on_call.pages(), [format!("firing {ALERT}")]);

    cluster.control("start-kubelet node-2");
    cluster.control("start-kubelet node-3");
    on_call.expect_pages(1, &[format!("resolved {ALERT}")]);
}

/// Workloads with one pod on each node.
fn deploy(shop: &Namespace) {
    let spread = |kind: &str, name: &str| {
        let apart =
            json!({ "topologyKey": "kubernetes.io/hostname", "labelSelector": { "matchLabels": { "app": name } } });
        let pod =
            json!({ "affinity": { "podAntiAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": [apart] } } });
        merged(running(name, 3, busybox(IDLE)), json!({ "kind": kind, "spec": { "template": { "spec": pod } } }))
    };
    shop.create(&spread("Deployment", "web"));
    shop.create(&pdb("web", json!({ "maxUnavailable": 1 })));
    shop.create(&spread("StatefulSet", "store"));
    shop.create(&merged(spread("DaemonSet", "agent"), json!({ "spec": { "replicas": null } })));
    // What happens to the others after five minutes: the pod is evicted, never ends, and its replacement has no room.
    let mut impatient = spread("Deployment", "impatient");
    impatient["spec"]["template"]["spec"]["tolerations"] = json!([{ "key": "node.kubernetes.io/unreachable", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 5 }]);
    shop.create(&impatient);
    for (kind, name) in [("Deployment", "web"), ("StatefulSet", "store"), ("Deployment", "impatient")] {
        wait_for_rollout(shop, kind, name);
    }
    shop.wait_for("DaemonSet", "agent", |agent| agent["status"]["numberReady"] == 3);
}

fn lose(cluster: &Cluster, node: &str) {
    cluster.control(&format!("stop-kubelet {node}"));
    eventually_within(LONG_PATIENCE, &format!("a pod to be evicted from {node}"), || {
        let is_evicted =
            |pod: &Value| pod["spec"]["nodeName"] == node && pod["metadata"]["deletionTimestamp"].is_string();
        cluster.list("Pod", "app=impatient").iter().any(is_evicted).then_some(()).ok_or_else(String::new)
    });
}

fn wait_for_one_problem(cluster: &Cluster, on_call: &OnCall, nodes: &[&str]) {
    on_call.exporters[0].eventually(&format!("one problem, whose title names {nodes:?}"), |scrape| {
        let names_them = |title: &str| nodes.iter().all(|node| title.contains(node));
        matches!(scrape.select("kubegap_problem_info", &[])[..], [problem] if names_them(problem.label("summary")))
    });
    let report = cluster.kubegap(&["check"]).run().stdout;
    assert!(nodes.iter().all(|node| report.contains(node)), "{report}");
}
