//! Events as the real API server sends and converts them, and dumps from another time.

use serde_json::{Value, json};

use crate::harness::{Cluster, Exporter, PodState, Run, deployment, kubegap};

fn reasons(report: &Value) -> Vec<&str> {
    report["findings"].as_array().unwrap().iter().filter_map(|finding| finding["reason"].as_str()).collect()
}

#[test]
fn an_event_names_the_cause_in_a_watch_and_in_either_kind_of_dump() {
    let cluster = Cluster::shared();
    let (namespace, node) = (cluster.namespace("events"), cluster.add_node("events"));
    let exporter = Exporter::with_config(cluster.kubeconfig(), &format!("namespaces: [{}]", namespace.name));
    let _kubelet = namespace.kubelet_with(&[&node], |_| PodState::Waiting("ContainerCreating"));
    namespace.create(&deployment("web", 1));
    exporter.wait_for_finding(&[("reason", "not-ready")]);

    let pod = namespace.get("Pod", &namespace.pods("app=web", 1)[0])["metadata"].clone();
    let about = json!({ "apiVersion": "v1", "kind": "Pod", "namespace": namespace.name, "name": pod["name"], "uid": pod["uid"] });
    for (name, kind) in [("usual", "Normal"), ("unusual", "Warning")] {
        namespace.create(&json!({
            "apiVersion": "v1", "kind": "Event", "metadata": { "name": name }, "involvedObject": about, "type": kind,
            "reason": "FailedMount", "message": r#"MountVolume.SetUp failed for volume "v" : secret "login" not found"#,
        }));
    }
    exporter.eventually("the warning, and no other Event", |scrape| {
        let delivered = scrape.value("kubegap_watch_events_total", &[("kind", "Event")]);
        scrape.problems(&[("reason", "config"), ("detail", "login")]).len() == 1 && delivered <= Some(1.0)
    });

    let workloads = "deployments,replicasets,statefulsets,daemonsets,pods";
    for (events, reason) in [("", "not-ready"), (",events.v1.", "config"), (",events.v1.events.k8s.io", "config")] {
        let dump = cluster.kubectl(&["get", &format!("{workloads}{events}"), "-n", &namespace.name, "-o", "yaml"]);
        let report = kubegap(&["check", "-f", "-", "--complete", "-o", "json"]).run_with_stdin(dump.exits(0).stdout);
        assert_eq!(reasons(&report.exits(0).json()), [reason], "{events}");
    }
}

#[test]
fn what_is_new_in_a_dump_is_judged_by_the_time_of_the_dump() {
    let dump = json!({
        "apiVersion": "apps/v1", "kind": "StatefulSet",
        "metadata": { "namespace": "shop", "name": "db", "generation": 1, "creationTimestamp": "2024-03-01T10:00:00Z" },
        "status": { "observedGeneration": 1 },
    });
    for (now, code) in [("2024-03-01T10:02:00Z", 0), ("2024-03-01T11:00:00Z", 1)] {
        let check =
            kubegap(&["check", "-f", "-", "--complete", "--now", now, "-o", "json"]).run_with_stdin(dump.to_string());
        assert_eq!(reasons(&check.exits(code).json()), ["not-created"]);
    }
}
