//! A new image under the role that the first release generated.

use std::path::PathBuf;

use serde_json::json;

use crate::harness::{Cluster, Exporter, Run, deployment, kubegap, pdb};

const RELEASED_CHECKS: [&str; 16] = [
    "replicas-short",
    "replicas-ignored",
    "rollout-stalled",
    "spec-unobserved",
    "pdb-never-allows",
    "pdb-exhausted",
    "pdb-blocks-at-min-scale",
    "pdb-selects-nothing",
    "drain-blocked",
    "hpa-overridden",
    "hpa-replicas-pinned",
    "hpa-inactive",
    "hpa-capped",
    "hpa-out-of-sync",
    "deletion-stuck",
    "orphaned",
];

/// The kubeconfig of a service account that has that role and no other.
pub fn with_released_role(cluster: &Cluster) -> PathBuf {
    cluster.create(&json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": "kubegap" } }));
    cluster.kubectl(&["create", "serviceaccount", "kubegap", "--namespace", "kubegap"]);
    cluster.apply_yaml(include_str!("upgrade/released-role.yaml"));
    cluster.kubeconfig_for(&cluster.service_account_token("kubegap", "kubegap"))
}

#[test]
fn under_the_released_role_every_released_check_runs_and_nothing_looks_blind() {
    let cluster = Cluster::dedicated(&[]);
    let kubeconfig = with_released_role(&cluster);
    let exporter = Exporter::with_config(&kubeconfig, "");
    let is_evaluated =
        |check: &&str| exporter.scrape().value("kubegap_check_evaluated", &[("check", check)]) == Some(1.0);
    let scrape = exporter.eventually("every released check", |_| RELEASED_CHECKS.iter().all(is_evaluated));
    for state in ["syncing", "stale", "forbidden"] {
        assert!(!exporter.scrape().has("kubegap_resource_state", &[("state", state)]), "some kind is {state}");
    }
    for kind in ["Event", "ValidatingWebhookConfiguration"] {
        assert!(scrape.has("kubegap_resource_state", &[("kind", kind), ("state", "not-granted")]), "{kind}");
    }
    let check = || kubegap(&["check", "--kubeconfig"]).arg(&kubeconfig).run();
    assert!(check().exits(0).stdout.contains("validatingwebhookconfigurations"));

    let shop = cluster.namespace("shop");
    shop.create(&deployment("web", 2));
    shop.create(&pdb("web", json!({ "maxUnavailable": 0 })));
    exporter.wait_for_finding(&[("check", "pdb-never-allows")]);
    check().exits(1);
}
