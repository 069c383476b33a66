//! The harness's own promises, on which the other tests' verdicts rest.

use std::net::TcpStream;

use serde_json::json;

use super::{Alertmanager, Cluster, PodState, Prometheus, crd, deployment, pdb, pod, until};

#[test]
fn the_real_controllers_believe_the_played_kubelet() {
    let cluster = Cluster::shared();
    let (namespace, node) = (cluster.namespace("played"), cluster.add_node("played"));
    let _kubelet = namespace.kubelet(&[&node]);
    namespace.create(&deployment("web", 3));
    namespace.create(&pdb("web", json!({ "maxUnavailable": 1 })));
    namespace.wait_for("PodDisruptionBudget", "web", |budget| budget["status"]["disruptionsAllowed"] == 1);

    let pods = namespace.pods("app=web", 3);
    namespace.set_pod(&pods[0], PodState::Waiting("CrashLoopBackOff"));
    namespace.wait_for("PodDisruptionBudget", "web", |budget| budget["status"]["currentHealthy"] == 2);
    assert_eq!(namespace.evict_dry_run(&pods[1]).unwrap_err().code, 429);

    namespace.evict(&pods[0]).unwrap();
    namespace.wait_until_gone("Pod", &pods[0]);
    namespace.wait_for("PodDisruptionBudget", "web", |budget| budget["status"]["currentHealthy"] == 3);
}

#[test]
fn the_real_scheduler_binds_to_a_played_node() {
    let cluster = Cluster::dedicated(&["--controllers=", "--scheduler"]);
    let (namespace, node) = (cluster.namespace("bound"), cluster.add_node("bound"));
    cluster.patch_status("Node", &node, &json!({ "allocatable": { "pods": "10" } }));
    namespace.create(&pod("web", "web"));
    namespace.wait_for("Pod", "web", |web| web["spec"]["nodeName"] == node.as_str());
}

#[test]
fn a_dedicated_cluster_goes_back_in_time_and_leaves_nothing_behind() {
    let cluster = Cluster::dedicated(&["--controllers="]);
    cluster.install_crd(&crd("example.test/v1", "Widget"));
    let widgets = cluster.within("default");
    widgets.apply_yaml("{apiVersion: example.test/v1, kind: Widget, metadata: {name: old}, status: {size: 1}}");
    cluster.control("snapshot");
    widgets.apply_yaml("{apiVersion: example.test/v1, kind: Widget, metadata: {name: new}}");
    cluster.control("restore");
    widgets.wait_for("Widget.example.test", "old", |widget| widget["status"]["size"] == 1);
    assert_eq!(cluster.kubectl(&["get", "widgets", "-o", "name"]).stdout, "widget.example.test/old\n");

    let (address, ca) = (cluster.server().replace("https://", ""), cluster.ca().to_owned());
    drop(cluster);
    assert!(TcpStream::connect(address).is_err() && !ca.exists());
}

#[test]
fn an_alert_reaches_the_webhook() {
    let alertmanager = Alertmanager::start();
    let rules = "groups: [{name: test, rules: [{alert: Always, expr: vector(1)}]}]";
    let _prometheus = Prometheus::start(json!({ "alerting": alertmanager.alerting() }), rules);
    until("a notification", || !alertmanager.notifications().is_empty());
    assert_eq!(alertmanager.notifications()[0]["labels"]["alertname"], "Always");
}
