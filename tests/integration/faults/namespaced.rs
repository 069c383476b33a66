//! Namespaced mode, with the Roles that kubegap generates and nothing else.

use std::fs;

use itertools::Itertools;
use serde_json::json;
use tempfile::NamedTempFile;

use super::stage::{add_idle_budget, custom};
use super::subject::{BUDGET, state_of};
use crate::harness::{Cluster, Exporter, Run, crd, deployment, kubegap, until};

#[test]
fn roles_alone_suffice_and_the_checks_that_cannot_run_are_named() {
    let cluster = Cluster::shared();
    let [one, two, unwatched] = ["one", "two", "unwatched"].map(|name| cluster.namespace(name));
    cluster.install_crd(&crd("namespaced.test/v1", "Widget"));
    let config = format!("namespaces: [{}, {}]\nresources: [widgets.namespaced.test]", one.name, two.name);
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, &config).unwrap();
    let roles = kubegap(&["generate", "rbac", "-n", &one.name, "--config"]).arg(file.path()).run().exits(0).stdout;
    assert!(!roles.contains("ClusterRole"));
    cluster.apply_yaml(&roles);
    let kubeconfig = cluster.kubeconfig_for(&cluster.service_account_token(&one.name, "kubegap"));
    for namespace in [&one, &two, &unwatched] {
        add_idle_budget(namespace, "idle");
        namespace.create(&deployment("web", 2));
        namespace.create(&custom("namespaced.test/v1", "Widget", "widget"));
    }
    let check = || kubegap(&["check", "-o", "json", "--config"]).arg(file.path()).env("KUBECONFIG", &kubeconfig).run();
    until("the roles to take effect", || check().code != 2);

    let exporter = Exporter::with_config(&kubeconfig, &config);
    for namespace in [&one, &two] {
        exporter.wait_for_finding(&[("namespace", &namespace.name), ("check", "pdb-selects-nothing")]);
        exporter.wait_for_value("kubegap_replicas_gap", &[("namespace", &namespace.name)], 2.0);
    }
    let scrape = exporter.wait_for_value("kubegap_objects", &[("kind", "Widget"), ("group", "namespaced.test")], 2.0);
    assert!(!scrape.text.contains(&unwatched.name) && !exporter.stderr().contains("WARN"));
    for series in scrape.select("kubegap_resource_state", &[]) {
        let expected = if series.label("namespace").is_empty() { "not-granted" } else { "live" };
        assert_eq!(series.label("state"), expected, "{series:?}");
    }
    assert_eq!(["Namespace", "Node"].map(|kind| state_of(&scrape, kind)), [Some("not-granted"); 2]);
    let unevaluated = scrape.select("kubegap_check_evaluated", &[]).into_iter().filter(|series| series.value == 0.0);
    assert_eq!(unevaluated.map(|series| series.label("check")).collect_vec(), ["drain-blocked", "webhook-failing"]);
    let named = check().json()["notEvaluated"].to_string();
    assert!(named.contains("drain-blocked") && named.contains("nodes (not-granted)"), "{named}");

    // A namespace without its Role is blindness, and costs the other nothing.
    two.patch("rolebindings", "kubegap", &json!({ "subjects": null }));
    until("the role to be lost", || check().code == 2);
    let scrape = Exporter::with_config(&kubeconfig, &config).scrape();
    assert!(
        scrape.has("kubegap_resource_state", &[("namespace", &two.name), ("kind", BUDGET), ("state", "forbidden")])
    );
    let idle = scrape.findings(&[("check", "pdb-selects-nothing")]);
    assert_eq!(idle.iter().map(|series| series.label("namespace")).collect_vec(), [&one.name]);
    assert_eq!(scrape.value("kubegap_check_evaluated", &[("check", "pdb-selects-nothing")]), Some(0.0));
}
