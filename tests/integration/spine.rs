//! The main job, end to end: the demo, and one change of each family on a real cluster.

use std::collections::BTreeSet;

use serde_json::json;

use crate::harness::{
    Cluster, Exporter, Namespace, PodState, Prometheus, Run, Scrape, deployment, hpa, kubegap, pdb, tool,
};

/// The check that reports each of the incidents.
const INCIDENTS: [&str; 7] = [
    "replicas-ignored",
    "pdb-never-allows",
    "hpa-out-of-sync",
    "hpa-overridden",
    "orphaned",
    "reconcile-failing",
    "replicas-short",
];

/// Waits for the incidents, which must be the only problems.
pub fn assert_serves_the_demo(exporter: &Exporter) -> Scrape {
    let scrape = exporter.eventually("the incidents", |scrape| {
        INCIDENTS.iter().all(|check| !scrape.problems(&[("check", check)]).is_empty())
    });
    assert_eq!(scrape.problems(&[]).len(), INCIDENTS.len(), "{:#?}", scrape.problems(&[]));
    scrape
}

#[test]
fn the_demo_serves_its_incidents_among_silent_workloads() {
    let exporter = Exporter::demo();
    let scrape = assert_serves_the_demo(&exporter);

    assert_eq!(scrape.value("kubegap_replicas_gap", &[("component", "haproxy")]), Some(-1.0));
    let consul = scrape.problems(&[("check", "pdb-never-allows")])[0].label("name");
    assert_eq!(scrape.value("kubegap_pdb_headroom_when_healthy", &[("name", consul)]), Some(0.0));
    assert_eq!(scrape.value("kubegap_hpa_override_last_from_replicas", &[("manager", "helm")]), Some(50.0));
    assert_eq!(scrape.value("kubegap_hpa_override_last_to_replicas", &[("manager", "helm")]), Some(1.0));
    assert!(scrape.has("kubegap_deletion_dependents_remaining", &[("kind", "ClusterPool")]));

    let workloads = scrape.select("kubegap_replicas_gap", &[("group", "apps")]);
    let silent = workloads.iter().filter(|gap| scrape.findings(&[("name", gap.label("name"))]).is_empty());
    assert!(silent.count() >= 3, "{workloads:#?}");

    assert_prometheus_reads(&exporter, r#"kubegap_replicas_gap{component="haproxy"} == -1"#);
}

#[test]
fn check_prints_the_findings_that_the_demo_serves() {
    let scrape = assert_serves_the_demo(&Exporter::demo());
    let identity = ["check", "reason", "namespace", "kind", "name"];
    let served: BTreeSet<_> = scrape.findings(&[]).iter().map(|series| identity.map(|key| series.label(key))).collect();

    let report = kubegap(&["check", "--demo", "-o", "json"]).run().exits(1).json();
    let findings = report["findings"].as_array().unwrap().iter();
    let printed = findings.map(|finding| identity.map(|key| finding[key].as_str().unwrap_or_default()));
    assert_eq!(printed.collect::<BTreeSet<_>>(), served);

    let table = kubegap(&["check", "--demo"]).run().exits(1).stdout;
    for problem in scrape.problems(&[]) {
        assert!(table.contains(problem.label("check")) && table.contains(problem.label("name")), "{table}");
    }
}

#[test]
fn a_change_of_each_family_shows_and_its_series_go_with_the_object() {
    let cluster = Cluster::shared();
    let (namespace, node) = (cluster.namespace("spine"), cluster.add_node("spine"));
    let exporter = Exporter::start(&cluster);
    let _kubelet = namespace.kubelet(&[&node]);
    let here = ("namespace", namespace.name.as_str());

    let web = [here, ("name", "web")];
    namespace.create(&deployment("web", 3));
    namespace.create(&pdb("web", json!({ "maxUnavailable": 1 })));
    exporter.wait_for_value("kubegap_replicas_gap", &web, 0.0);
    exporter.wait_for_value("kubegap_pdb_headroom", &web, 1.0);
    namespace.set_pod(&namespace.pods("app=web", 3)[0], PodState::Unready);
    exporter.wait_for_value("kubegap_pdb_headroom", &web, 0.0);
    let scrape = exporter.wait_for_value("kubegap_replicas_gap", &web, 1.0);
    let counts = ["desired", "current", "ready"].map(|count| scrape.value(&format!("kubegap_replicas_{count}"), &web));
    assert_eq!(counts, [Some(3.0), Some(3.0), Some(2.0)]);

    let api = [here, ("name", "api")];
    autoscale_to_four(&namespace, "api");
    exporter.wait_for_value("kubegap_replicas_desired", &api, 4.0);
    cluster.kubectl(&["scale", "--namespace", &namespace.name, "deployment/api", "--replicas=1"]);
    let by_kubectl = [here, ("name", "api"), ("manager", "kubectl"), ("direction", "down")];
    exporter.wait_for_value("kubegap_hpa_overrides_total", &by_kubectl, 1.0);
    let repaired = exporter.wait_for_value("kubegap_replicas_desired", &api, 4.0);
    let overrides = repaired.select("kubegap_hpa_overrides_total", &[here]);
    assert_eq!(overrides.iter().map(|series| series.value).sum::<f64>(), 1.0, "{overrides:#?}");

    namespace.apply_yaml(
        "{apiVersion: v1, kind: Service, metadata: {name: door, finalizers: [example.test/hold]}, \
          spec: {ports: [{port: 80}]}}",
    );
    namespace.delete("Service", "door");
    let held = [here, ("kind", "Service"), ("finalizer", "example.test/hold")];
    exporter.wait_for_value("kubegap_terminating_objects", &held, 1.0);

    assert_prometheus_reads(&exporter, &format!(r#"kubegap_pdb_headroom{{namespace="{}"}} == 0"#, namespace.name));

    namespace.patch("Service", "door", &json!({ "metadata": { "finalizers": null } }));
    namespace.delete("HorizontalPodAutoscaler", "api");
    namespace.delete("Deployment", "api");
    namespace.delete("PodDisruptionBudget", "web");
    namespace.delete("Deployment", "web");
    exporter.eventually("every series of the namespace to go", |scrape| {
        !scrape.series.iter().any(|series| series.has_labels(&[here]))
    });
}

/// With no metrics server, only its minimum makes the real autoscaler scale.
fn autoscale_to_four(namespace: &Namespace, name: &str) {
    namespace.create(&deployment(name, 2));
    namespace.create(&hpa(name, 4, 10));
    namespace.wait_for("HorizontalPodAutoscaler", name, |hpa| hpa["status"]["desiredReplicas"] == 4);
}

/// `promtool` has nothing to say, and a real Prometheus stores what `query` asks for.
fn assert_prometheus_reads(exporter: &Exporter, query: &str) {
    let lint = tool("promtool").args(["check", "metrics"]).run_with_stdin(exporter.scrape().text).exits(0);
    assert_eq!(lint.stdout + &lint.stderr, "");

    let prometheus = Prometheus::scraping(&[&exporter.address]);
    prometheus.wait_for(query);
    prometheus.wait_for("up == 1 and scrape_samples_scraped > 0");
}
