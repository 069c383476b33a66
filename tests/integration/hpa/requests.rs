//! What manifests say of missing requests, beside what the real controller then finds.

use itertools::Itertools;
use serde_json::{Value, json};

use super::demand::Demand;
use super::without_replicas;
use crate::harness::{Cluster, Exporter, Run, hpa, kubegap, merged};

/// Each with its name, the changes to its pod's spec, its metrics, and whether a request is missing.
fn shapes() -> Vec<(&'static str, Value, Value, bool)> {
    let container = |name: &str, more: Value| merged(json!({ "name": name, "image": "app" }), more);
    let cpu = |key: &str| json!({ "resources": { key: { "cpu": "100m" } } });
    let (app, proxy) = (container("app", cpu("requests")), container("proxy", json!({})));
    let sidecar = container("proxy", json!({ "restartPolicy": "Always" }));
    let share = json!({ "type": "Utilization", "averageUtilization": 80 });
    let of_pod =
        |name: &str, target: &Value| json!([{ "type": "Resource", "resource": { "name": name, "target": target } }]);
    let of_container = |name: &str| json!([{ "type": "ContainerResource", "containerResource": { "name": "cpu", "container": name, "target": share } }]);
    let both = json!({ "containers": [app, proxy] });
    vec![
        ("default", both.clone(), Value::Null, true),
        ("limit", json!({ "containers": [container("app", cpu("limits"))] }), Value::Null, false),
        ("init", json!({ "containers": [app], "initContainers": [proxy] }), Value::Null, false),
        ("sidecar", json!({ "containers": [app], "initContainers": [sidecar] }), Value::Null, true),
        ("pod-level", merged(both.clone(), cpu("requests")), Value::Null, false),
        ("memory", json!({ "containers": [app] }), of_pod("memory", &share), true),
        ("value", both.clone(), of_pod("cpu", &json!({ "type": "AverageValue", "averageValue": "1" })), false),
        ("one-that-has", both.clone(), of_container("app"), false),
        ("one-that-lacks", both, of_container("proxy"), true),
    ]
}

#[test]
fn manifests_foretell_which_requests_the_controller_misses() {
    let cluster = Cluster::dedicated(&[]);
    Demand::serve_resources(&cluster);
    let namespace = cluster.namespace("requests");
    let exporter = Exporter::start(&cluster);
    // Before 1.34 the API server drops a pod's own resources.
    let has_pod_level = |stored: &Value| !stored["spec"]["template"]["spec"]["resources"].is_null();

    for (name, pod, metrics, is_missing) in shapes() {
        let workload = merged(without_replicas(name), json!({ "spec": { "template": { "spec": pod } } }));
        let autoscaler = merged(hpa(name, 1, 5), json!({ "spec": { "metrics": metrics } }));
        let manifests = json!({ "apiVersion": "v1", "kind": "List", "items": [workload, autoscaler] }).to_string();
        let report = kubegap(&["check", "-f", "-", "-o", "json"]).run_with_stdin(manifests).exits(0).json();
        let reasons = report["findings"].as_array().unwrap().iter().map(|finding| finding["reason"].as_str().unwrap());
        assert_eq!(reasons.collect_vec(), is_missing.then_some("no-requests").as_slice(), "{name}");

        if !has_pod_level(&namespace.create(&workload)) && name == "pod-level" {
            continue;
        }
        namespace.pods(&format!("app={name}"), 1);
        namespace.create(&autoscaler);
        let has_metrics = |stored: &Value| {
            let conditions = stored["status"]["conditions"].to_string();
            conditions.contains("ScalingActive") && !conditions.contains("unable to get metrics")
        };
        let status = namespace.wait_for("HorizontalPodAutoscaler", name, has_metrics)["status"].to_string();
        assert_eq!(status.contains("missing request"), is_missing, "{name}: {status}");
        if is_missing {
            exporter.wait_for_finding(&[("name", name), ("reason", "no-requests")]);
        }
    }
}
