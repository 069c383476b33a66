//! An operator that kubegap has never heard of, from its CRD's arrival to a webhook.

use serde_json::json;

use super::on_call::OnCall;
use crate::harness::{Cluster, crd};

#[test]
fn a_kind_that_arrives_later_is_judged_notifies_once_with_its_reason_and_resolves() {
    let cluster = Cluster::dedicated(&[]);
    let namespace = cluster.namespace("shop");
    let on_call = OnCall::start(&cluster, "checks: {reconcile-failing: {wait: 5s}}");

    ["Stack", "Bucket"].iter().for_each(|kind| cluster.install_crd(&crd("late.test/v1", kind)));
    let stack =
        namespace.create(&json!({ "apiVersion": "late.test/v1", "kind": "Stack", "metadata": { "name": "shop" } }));
    let owner =
        json!({ "apiVersion": "late.test/v1", "kind": "Stack", "name": "shop", "uid": stack["metadata"]["uid"] });
    let metadata = json!({ "name": "images", "ownerReferences": [owner] });
    namespace.create(&json!({ "apiVersion": "late.test/v1", "kind": "Bucket", "metadata": metadata }));
    let report = |kind: &str, name: &str, status: &str, reason: &str| {
        let ready = json!({ "type": "Ready", "status": status, "reason": reason, "observedGeneration": 1 });
        namespace.patch_status(&format!("{kind}.late.test"), name, &json!({ "conditions": [ready] }));
    };
    report("Bucket", "images", "False", "AccessDenied");
    for exporter in &on_call.exporters {
        exporter.wait_for_finding(&[("kind", "Bucket"), ("reason", "failed")]);
    }
    report("Stack", "shop", "False", "PartFailed");
    on_call.expect_pages(0, &["firing KubegapReconcileFailing images warning"]);
    on_call.assert_description("KubegapReconcileFailing", &["AccessDenied"]);
    on_call.exporters[0].wait_for_finding(&[("kind", "Stack")]);
    on_call.settle();

    report("Stack", "shop", "True", "Ready");
    report("Bucket", "images", "True", "Ready");
    on_call.expect_pages(1, &["resolved KubegapReconcileFailing images warning"]);
}
