//! Findings on real budgets, and what their advice does when it is followed to the letter.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{ready_pods, wait_for_healthy, wait_until_evictable};
use crate::harness::{Cluster, Exporter, Run, deployment, eventually, hpa, kubegap, merged, pdb, pod, pod_template};

const CONSUL: &str = "
apiVersion: apps/v1
kind: Deployment
metadata: {name: injector}
spec:
  replicas: 2
  selector: {matchLabels: {app: consul, chart: consul-helm, component: connect-injector}}
  template:
    metadata: {labels: {app: consul, chart: consul-helm, component: connect-injector}}
    spec: {containers: [{name: injector, image: injector}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: injector}
spec:
  maxUnavailable: 0
  selector: {matchLabels: {app: consul, component: connect-injector}}
";

fn mended_consul() -> String {
    CONSUL.replace("maxUnavailable: 0", "minAvailable: 1")
}

#[test]
fn the_consul_incident_is_found_in_its_manifests() {
    let check = |manifests: &str| kubegap(&["check", "-f", "-", "-o", "json"]).run_with_stdin(manifests);
    let report = check(CONSUL).exits(1).json();
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert_eq!([&finding["check"], &finding["reason"]], ["pdb-never-allows", "max-unavailable-zero"]);
    assert!(finding["fix"].as_str().unwrap().contains("maxUnavailable: 1"), "{finding}");
    assert_eq!(check(&mended_consul()).exits(0).json()["findings"], json!([]));
}

#[test]
fn the_consul_incident_is_found_live_and_clears() {
    let cluster = Cluster::shared();
    let (namespace, node) = (cluster.namespace("consul"), cluster.add_node("consul"));
    let (exporter, _kubelet) = (Exporter::start(&cluster), namespace.kubelet(&[&node]));
    let budget = [("namespace", namespace.name.as_str()), ("name", "injector")];

    namespace.apply_yaml(CONSUL);
    wait_for_healthy(&namespace, "injector", 2);
    let pods = namespace.pods("app=consul", 2);
    assert_eq!(namespace.evict_dry_run(&pods[0]).unwrap_err().code, 429);
    exporter.wait_for_finding(&[budget[0], ("check", "pdb-never-allows"), ("reason", "max-unavailable-zero")]);
    exporter.wait_for_value("kubegap_pdb_headroom_when_healthy", &budget, 0.0);
    exporter.wait_for_value("kubegap_node_blocked_pods", &[("node", &node)], 2.0);

    namespace.apply_yaml(&mended_consul());
    exporter.wait_for_value("kubegap_pdb_headroom", &budget, 1.0);
    exporter.wait_for_no_finding(&budget[..1]);
    namespace.evict(&pods[0]).unwrap();
}

/// Objects that hold the pods of `app=web` in place, with the reason and the number of commands that the fix offers.
fn faults() -> Vec<(&'static str, usize, Vec<Value>)> {
    let web = || deployment("web", 2);
    let one = || pdb("web", json!({ "maxUnavailable": 1 }));
    let second =
        |selector| merged(pdb("wide", json!({ "minAvailable": 1 })), json!({ "spec": { "selector": selector } }));
    let job = |app: &str| {
        let template = merged(pod_template(app), json!({ "spec": { "restartPolicy": "Never" } }));
        let spec = json!({ "parallelism": 2, "template": template });
        json!({ "apiVersion": "batch/v1", "kind": "Job", "metadata": { "name": app }, "spec": spec })
    };
    let every_pod = json!({ "spec": { "selector": { "matchLabels": null } } });
    vec![
        ("max-unavailable-zero", 1, vec![web(), pdb("web", json!({ "maxUnavailable": 0 }))]),
        ("min-available-too-high", 2, vec![web(), pdb("web", json!({ "minAvailable": 2 }))]),
        ("min-available-too-high", 2, vec![web(), pdb("web", json!({ "minAvailable": "60%" }))]),
        ("min-available-too-high", 2, vec![hpa("web", 2, 2), web(), pdb("web", json!({ "minAvailable": 2 }))]),
        ("overlap", 1, vec![web(), one(), second(json!({ "matchLabels": { "app": "web" } }))]),
        ("overlap", 1, vec![web(), deployment("api", 2), one(), second(json!({ "matchLabels": null }))]),
        ("cannot-compute", 1, vec![pod("web-1", "web"), pod("web-2", "web"), one()]),
        ("cannot-compute", 1, vec![web(), pdb("web", json!({}))]),
        ("cannot-compute", 1, vec![job("web"), one()]),
        ("cannot-compute", 1, vec![web(), job("report"), merged(one(), every_pod)]),
    ]
}

fn pods_made_by(object: &Value) -> usize {
    let count = object["spec"]["replicas"].as_u64().or(object["spec"]["parallelism"].as_u64());
    count.map_or(usize::from(object["kind"] == "Pod"), |count| count as usize)
}

#[test]
fn each_suggested_command_makes_the_api_allow_an_eviction() {
    let cluster = Cluster::shared();
    let (node, exporter) = (cluster.add_node("fixes"), Exporter::start(&cluster));
    for (reason, choices, objects) in faults() {
        for choice in 0..choices {
            let namespace = cluster.namespace("fixes");
            let _kubelet = namespace.kubelet(&[&node]);
            let (budgets, workloads): (Vec<_>, Vec<_>) =
                objects.iter().partition(|o| o["kind"] == "PodDisruptionBudget");
            let pods = workloads.iter().map(|object| pods_made_by(&namespace.create(object))).sum();
            ready_pods(&namespace, "", pods);
            budgets.iter().for_each(|budget| drop(namespace.create(budget)));
            namespace.wait_for("PodDisruptionBudget", "web", |budget| budget["status"]["conditions"].is_array());
            let pod = &namespace.pods("app=web", 2)[0];
            assert!(namespace.evict_dry_run(pod).is_err(), "{reason}");

            // Pods and budgets come on separate watches, so wait until kubegap holds every pod for blocked.
            let scope = [("namespace", namespace.name.as_str()), ("name", "web")];
            let held = namespace.list("pods", if budgets.len() == 1 { "" } else { "app=web" }).len();
            exporter.wait_for_value("kubegap_pdb_blocked_pods", &scope, held as f64);
            let fix = eventually(reason, || {
                let findings = exporter.findings(&[scope[0], scope[1], ("reason", reason)]);
                findings.first().map(|finding| finding["fix"].as_str().unwrap().to_owned()).ok_or("no finding".into())
            });
            let commands = fix.split('`').filter_map(|part| part.strip_prefix("kubectl ")).collect_vec();
            assert_eq!(commands.len(), choices, "{fix}");
            cluster.tool("kubectl").args(shlex::split(commands[choice]).unwrap()).run().exits(0);

            wait_until_evictable(&namespace, pod);
            exporter.wait_for_no_finding(&[scope[0], ("check", "pdb-never-allows")]);
        }
    }
}
