//! The names and kinds by which one object refers to another, as the real controllers read them.

use serde_json::{Value, json};

use super::wait_for_replicas;
use crate::harness::{Cluster, Exporter, crd, deployment, hpa, merged};

fn service(name: &str, owner: &Value) -> Value {
    let spec = json!({ "type": "ExternalName", "externalName": "example.test" });
    json!({ "apiVersion": "v1", "kind": "Service", "metadata": { "name": name, "ownerReferences": [owner] }, "spec": spec })
}

#[test]
fn a_kind_in_lower_case_is_the_kind_and_in_mixed_case_is_not() {
    let cluster = Cluster::shared();
    let namespace = cluster.namespace("spelling");
    cluster.install_crd(&crd("spelling.test/v1", "WorkerPool"));
    let pool = json!({ "apiVersion": "spelling.test/v1", "kind": "WorkerPool", "metadata": { "name": "pickers" } });
    let owner = json!({
        "apiVersion": "spelling.test/v1", "name": "pickers", "uid": namespace.create(&pool)["metadata"]["uid"],
    });
    for (name, kind) in [("kept", "workerpool"), ("misspelt", "workerPool")] {
        namespace.create(&service(name, &merged(owner.clone(), json!({ "kind": kind }))));
    }
    namespace.create(&deployment("web", 1));
    let in_lower_case = json!({ "spec": { "scaleTargetRef": { "kind": "deployment" } } });
    namespace.create(&merged(hpa("web", 2, 5), in_lower_case));
    wait_for_replicas(&namespace, "Deployment", "web", 2);
    namespace.create(&merged(hpa("web", 2, 5), json!({ "metadata": { "name": "rival" } })));

    let exporter = Exporter::start(&cluster);
    let here = ("namespace", namespace.name.as_str());
    exporter.wait_for_finding(&[here, ("check", "orphaned"), ("name", "misspelt")]);
    let scrape = exporter.wait_for_finding(&[here, ("reason", "ambiguous"), ("name", "web")]);
    assert_eq!(scrape.problems(&[here, ("reason", "ambiguous"), ("kind", "Deployment")]).len(), 1);
    assert!(scrape.findings(&[here, ("name", "kept")]).is_empty());
}

#[test]
fn a_name_that_one_object_gives_for_another_is_cut_and_printable() {
    let cluster = Cluster::shared();
    let namespace = cluster.namespace("names");
    let text = format!("X\u{1b}[2J\n{}", "x".repeat(100_000));
    let owner = json!({ "apiVersion": format!("{text}.test/v1"), "kind": text, "name": text, "uid": "gone" });
    namespace.create(&service("child", &owner));
    let target = json!({ "spec": { "scaleTargetRef": { "name": text } } });
    for name in ["first", "second"] {
        namespace.create(&merged(hpa(name, 1, 5), target.clone()));
    }

    let exporter = Exporter::start(&cluster);
    let here = ("namespace", namespace.name.as_str());
    exporter.wait_for_finding(&[here, ("check", "hpa-inactive"), ("name", "second")]);
    let scrape = exporter.wait_for_finding(&[here, ("check", "orphaned"), ("name", "child")]);
    let parent = scrape.select("kubegap_deletion_dependents_remaining", &[here])[0];
    assert!(parent.label("name").starts_with("X\u{fffd}[2J xxx"));
    for page in [exporter.get("/metrics").body, exporter.get("/findings").body] {
        assert!(!page.contains(&"x".repeat(401)) && !page.contains('\u{1b}') && !page.contains("\\u001b"));
    }
}
