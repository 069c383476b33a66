//! Namespaces and CRDs that wait for what is in them.

use serde_json::json;

use super::{HOLD, assert_in_order, finalizers, why};
use crate::harness::{Cluster, Exporter, Run, crd, merged};

#[test]
fn a_namespace_and_a_crd_are_rooted_at_the_custom_resource_that_holds_them() {
    let cluster = Cluster::shared();
    let namespace = cluster.namespace("held");
    let exporter = Exporter::start(&cluster);
    cluster.install_crd(&crd("held.test/v1", "Bucket"));
    let bucket = json!({ "apiVersion": "held.test/v1", "kind": "Bucket", "metadata": { "name": "logs" } });
    namespace.as_manager("bucket-operator").create(&merged(bucket, finalizers(&[HOLD])));

    cluster.delete("Namespace", &namespace.name);
    let rooted = [("kind", "Bucket"), ("name", "logs"), ("reason", "finalizer"), ("detail", HOLD)];
    let scrape = exporter.wait_for_value("kubegap_problem_objects", &rooted, 2.0);
    assert_eq!(scrape.findings(&[("name", &namespace.name), ("reason", "content")]).len(), 1);
    let root = format!("Root: Bucket {}/logs", namespace.name);
    let chain = ["Bucket", HOLD, "bucket-operator", &root];
    assert_in_order(&why(&cluster, &[&format!("ns/{}", namespace.name)]), &chain);

    cluster.delete("CustomResourceDefinition", "buckets.held.test");
    exporter.wait_for_value("kubegap_problem_objects", &rooted, 3.0);
    assert_in_order(&why(&cluster, &["crd/buckets.held.test"]), &chain);

    namespace.patch("Bucket.held.test", "logs", &finalizers(&[]));
    exporter.wait_for_no_finding(&[("name", "logs"), ("kind", "Bucket")]);
    exporter.wait_for_no_finding(&[("name", "buckets.held.test")]);
}

#[test]
fn a_dead_api_service_is_the_root_of_the_namespaces_that_it_holds() {
    let cluster = Cluster::dedicated(&[]);
    let exporter = Exporter::start(&cluster);
    let namespaces = [cluster.namespace("first"), cluster.namespace("second")];
    cluster.apply_yaml(
        "{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.dead.test}, \
          spec: {group: dead.test, version: v1, groupPriorityMinimum: 100, versionPriority: 1, \
                 insecureSkipTLSVerify: true, service: {namespace: default, name: missing}}}",
    );
    cluster.wait_for("apiservices", "v1.dead.test", |service| service["status"]["conditions"][0]["status"] == "False");
    namespaces.iter().for_each(|namespace| cluster.delete("Namespace", &namespace.name));

    let rooted = [("kind", "APIService"), ("name", "v1.dead.test"), ("reason", "api-unavailable")];
    exporter.wait_for_value("kubegap_problem_objects", &rooted, 2.0);
    let printed = why(&cluster, &["namespaces", &namespaces[0].name]);
    assert_in_order(&printed, &["Root: APIService v1.dead.test", "First repair", "may leak"]);
}

#[test]
fn why_refuses_what_it_cannot_trace_and_explains_findings_of_other_families() {
    let demo = |args: &[&str]| crate::harness::kubegap(&["why", "--demo"]).args(args).run();
    assert!(demo(&["deploymnet/web"]).exits(2).stderr.contains("did you mean deployment?"));
    assert!(demo(&["deploy/nothing"]).exits(2).stderr.contains("does not exist"));

    let report = crate::harness::kubegap(&["check", "--demo", "-o", "json"]).run().exits(1).json();
    for finding in report["findings"].as_array().unwrap() {
        let text = |key: &str| finding[key].as_str().unwrap();
        let object = format!("{}.{}/{}", text("kind"), text("group"), text("name"));
        let namespace = Some(text("namespace")).filter(|name| !name.is_empty()).unwrap_or("default");
        assert_in_order(&demo(&[&object, "-n", namespace]).exits(0).stdout, &[text("name"), "Root: ", "Fix"]);
    }
}
