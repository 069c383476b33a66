//! Installs on a real API server, and runs kubegap with the token of the account that the install made.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{CHART, Container};
use crate::alerts::shipped;
use crate::harness::{
    Cluster, Exporter, Namespace, Run, Scrape, crd, eventually, kubegap, merged, pod, until, upstream,
};

const OPERATOR: &str = "monitoring.coreos.com/v1";

/// Installs or upgrades the release `gaps`, and returns its notes.
#[track_caller]
fn helm(cluster: &Cluster, namespace: &Namespace, values: &Value) -> String {
    let mut helm = cluster.tool("helm");
    helm.args(["upgrade", "--install", "gaps", &shipped(CHART), "--namespace", &namespace.name, "--values=-"]);
    let output = helm.run_with_stdin(values.to_string()).exits(0);
    assert_eq!(output.stderr, "", "the API server has no warning");
    output.stdout
}

/// Runs the installed container until it has read the cluster. Gives its scrape, and its account's kubeconfig.
fn run_container(cluster: &Cluster, namespace: &str, name: &str) -> (Scrape, PathBuf) {
    let api = cluster.within(namespace);
    let deployment = api.get("Deployment", name);
    let account = deployment["spec"]["template"]["spec"]["serviceAccountName"].as_str().unwrap();
    assert!(api.exists("ServiceAccount", account));
    let kubeconfig = cluster.kubeconfig_for(&cluster.service_account_token(namespace, account));
    let files = |volume: &Value| api.get("ConfigMap", volume["configMap"]["name"].as_str().unwrap())["data"].take();
    let container = Container::of(&deployment, files);
    let exporter = Exporter::spawn(container.command().env("KUBECONFIG", &kubeconfig), "").ready();
    let scrape = exporter.eventually("every kind to be live or outside the role", |scrape| {
        scrape
            .select("kubegap_resource_state", &[])
            .iter()
            .all(|kind| ["live", "not-granted"].contains(&kind.label("state")))
    });
    (scrape, kubeconfig)
}

#[track_caller]
fn assert_evaluates_every_check(scrape: &Scrape) {
    let checks = scrape.select("kubegap_check_evaluated", &[]);
    assert!(checks.len() >= 16 && checks.iter().all(|check| check.value == 1.0), "{checks:#?}");
}

#[test]
fn an_install_gives_a_restricted_pod_that_evaluates_every_check() {
    let cluster = Cluster::dedicated(&[]);
    let home = cluster.namespace("monitoring");
    let restricted =
        json!({ "pod-security.kubernetes.io/enforce": "restricted", "pod-security.kubernetes.io/warn": "restricted" });
    cluster.patch("namespaces", &home.name, &json!({ "metadata": { "labels": restricted } }));
    // Admission reads the labels from a cache, and a dry run that comes too early leaves no pod behind.
    let (probe, dry_run) = (pod("unrestricted", "none"), home.path("Pod", "?dryRun=All"));
    until("the pod to be refused", || home.request("POST", &dry_run, &probe).is_err_and(|no| no.code == 403));
    let nodes = [(); 2].map(|()| cluster.add_node("node"));
    let _kubelet = home.kubelet(&[&nodes[0], &nodes[1]]);

    let notes = helm(&cluster, &home, &json!({}));
    assert!(notes.contains("no ServiceMonitor CRD") && notes.contains("no PrometheusRule CRD"), "{notes}");
    let first_pod = home.pods("app.kubernetes.io/name=kubegap", 1).remove(0);

    install_the_operators(&cluster);
    let notes = helm(&cluster, &home, &json!({}));
    for values in ["serviceMonitor.labels", "prometheusRule.labels"] {
        assert!(notes.contains(&format!("wants the label release=stack: set it in {values}")), "{notes}");
    }
    assert!(home.exists("pods", &first_pod), "an upgrade that changes no setting leaves the pod alone");

    let selected = json!({ "labels": { "release": "stack" } });
    let values = json!({
        "serviceMonitor": selected, "prometheusRule": selected, "networkPolicy": { "enabled": true },
        "replicas": 2, "config": { "checks": { "orphaned": { "wait": "7m" } } },
    });
    assert!(!helm(&cluster, &home, &values).contains("WARNING"));
    home.wait_until_gone("pods", &first_pod);
    assert!(home.exists("ServiceMonitor.monitoring.coreos.com", "gaps-kubegap"));
    assert!(home.get("PrometheusRule.monitoring.coreos.com", "gaps-kubegap").to_string().contains("KubegapOrphaned"));

    let (scrape, kubeconfig) = run_container(&cluster, &home.name, "gaps-kubegap");
    assert_evaluates_every_check(&scrape);
    assert_eq!(scrape.value("kubegap_check_wait_seconds", &[("check", "orphaned")]), Some(420.0));
    assert!(scrape.has("kubegap_resource_state", &[("kind", "ScaledObject"), ("state", "live")]));
    assert!(scrape.has("kubegap_resource_state", &[("kind", "ServiceMonitor"), ("state", "not-granted")]));
    for [verb, resource] in [["list", "secrets"], ["list", "configmaps"], ["delete", "pods"]] {
        cluster
            .tool("kubectl")
            .env("KUBECONFIG", &kubeconfig)
            .args(["auth", "can-i", "-A", verb, resource])
            .run()
            .exits(1);
    }

    home.wait_for("PodDisruptionBudget", "gaps-kubegap", |budget| budget["status"]["disruptionsAllowed"] == 1);
    eventually("kubegap to pass its own checks", || {
        let mut check = kubegap(&["check", "-n", &home.name, "--fail-on=info", "-o=json", "--kubeconfig"]);
        let report = check.arg(&kubeconfig).run().json();
        if report["findings"] == json!([]) { Ok(()) } else { Err(report.to_string()) }
    });

    // The same from the plain manifests.
    let applied = cluster.kubectl(&["apply", "-k", &shipped("deploy/monitoring")]);
    assert_eq!(applied.stderr, "");
    cluster.within("kubegap").pods("app.kubernetes.io/name=kubegap", 1);
    assert_evaluates_every_check(&run_container(&cluster, "kubegap", "kubegap").0);
}

/// The Prometheus operator with one Prometheus, as kube-prometheus-stack sets it up, and KEDA.
fn install_the_operators(cluster: &Cluster) {
    for kind in ["ServiceMonitor", "PrometheusRule"] {
        let real = upstream(&format!("monitoring.coreos.com_{}s.yaml", kind.to_lowercase()));
        cluster.install_crd(&real.unwrap_or_else(|| crd(OPERATOR, kind)));
    }
    let plural = json!({ "metadata": { "name": "prometheuses.monitoring.coreos.com" }, "spec": { "names": { "plural": "prometheuses" } } });
    cluster.install_crd(&merged(crd(OPERATOR, "Prometheus"), plural));
    cluster.install_crd(&crd("keda.sh/v1alpha1", "ScaledObject"));
    let release = json!({ "matchLabels": { "release": "stack" } });
    cluster.namespace("stack").create(&json!({
        "apiVersion": OPERATOR, "kind": "Prometheus", "metadata": { "name": "stack" },
        "spec": {
            "serviceMonitorSelector": release, "serviceMonitorNamespaceSelector": {},
            "ruleSelector": release, "ruleNamespaceSelector": {},
        },
    }));
}

#[test]
fn a_namespaced_install_needs_roles_alone() {
    let cluster = Cluster::shared();
    let [home, shop] = ["tenant", "tenant-shop"].map(|name| cluster.namespace(name));
    helm(&cluster, &home, &json!({ "config": { "namespaces": [shop.name] } }));
    assert!(shop.exists("Role", "gaps-kubegap") && !cluster.exists("ClusterRole", "gaps-kubegap"));

    // Nothing is `forbidden`, so KubegapBlind stays silent.
    let (scrape, _) = run_container(&cluster, &home.name, "gaps-kubegap");
    assert!(scrape.has("kubegap_resource_state", &[("namespace", &shop.name), ("kind", "Pod"), ("state", "live")]));
    for (check, evaluated) in [("replicas-short", 1.0), ("pdb-never-allows", 1.0), ("drain-blocked", 0.0)] {
        assert_eq!(scrape.value("kubegap_check_evaluated", &[("check", check)]), Some(evaluated), "{check}");
    }
}
