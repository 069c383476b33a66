//! Faults with many symptoms and one root. The webhook names a Service, so it needs a cluster with no route out.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{IDLE, busybox, running, wait_for_rollout};
use crate::alerts::on_call::OnCall;
use crate::alerts::{RELEASED_RULES, rules_for};
use crate::harness::{Cluster, Namespace, Run, eventually, kubegap, merged, name_of, pdb};
use crate::upgrade::with_released_role;

/// Long enough to stage a fault on a busy machine. The rest stay as they are, and so do not alert. As by default, a
/// deletion waits longest: the first check to be due names the problem.
const CONFIG: &str = "checks: {replicas-short: {wait: 30s}, webhook-failing: {wait: 30s}, deletion-stuck: {wait: 90s}}";

#[test]
fn a_dead_webhook_a_full_quota_and_a_waiting_drain_are_each_one_problem() {
    let cluster = Cluster::with_real_nodes(&[]);
    let [guarded, leaving, limited, spread] =
        ["guarded", "leaving", "limited", "spread"].map(|name| cluster.namespace(name));
    let apart =
        json!({ "topologyKey": "kubernetes.io/hostname", "labelSelector": { "matchLabels": { "app": "pair" } } });
    let affinity = json!({ "podAntiAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": [apart] } });
    spread.create(&merged(
        running("pair", 2, busybox(IDLE)),
        json!({ "spec": { "template": { "spec": { "affinity": affinity } } } }),
    ));
    spread.create(&pdb("pair", json!({ "maxUnavailable": 1 })));
    wait_for_rollout(&spread, "Deployment", "pair");
    let released = RELEASED_RULES.replace("900", "30").replace("3600", "90");
    let on_calls = [rules_for(CONFIG), released].map(|rules| OnCall::with_rules(&cluster, CONFIG, &rules));

    stage_webhook(&cluster, &guarded, &leaving);
    stage_quota(&limited);
    let pages = ["firing KubegapReplicasShort warden critical", "firing KubegapReplicasShort compute warning"];
    on_calls.iter().for_each(|on_call| on_call.expect_pages(0, &pages));
    for on_call in &on_calls {
        let description = &on_call.notification(pages[0])["annotations"]["description"];
        assert!(description.as_str().unwrap().contains("check.warden.test"), "{description}");
    }
    let exporter = &on_calls[0].exporters[0];
    // Five workloads, the namespace and the configuration itself.
    exporter.wait_for_value("kubegap_problem_objects", &[("name", "warden")], 7.0);
    exporter.wait_for_value("kubegap_problem_objects", &[("name", "compute")], 3.0);

    stage_drain(&cluster, &spread);
    eventually("the drain in its workload's problem", || {
        let findings = exporter.findings(&[]);
        let of_pair = findings
            .iter()
            .filter(|finding| finding["root"]["name"] == "pair" && finding["root"]["kind"] == "Deployment");
        let checks = of_pair.map(|finding| finding["check"].as_str().unwrap()).sorted().dedup().join(" ");
        (checks == "drain-blocked pdb-exhausted replicas-short").then_some(()).ok_or(checks)
    });
    assert_eq!(exporter.scrape().problems(&[("namespace", &spread.name), ("part_of", "")]).len(), 1);
    assert!(on_calls.iter().all(|on_call| on_call.pages().iter().filter(|page| !page.contains("pair")).count() == 2));

    let report = kubegap(&["check", "-o", "json", "--kubeconfig"]).arg(with_released_role(&cluster)).run().json();
    let of = |check: &str, namespace: &str| -> Vec<Value> {
        let all = report["findings"].as_array().unwrap().iter();
        all.filter(|finding| finding["check"] == check && finding["namespace"] == namespace).cloned().collect()
    };
    for (namespace, count, grant) in [(&guarded, 5, "validatingwebhookconfigurations"), (&limited, 3, "resourcequotas")]
    {
        let short = of("replicas-short", &namespace.name);
        assert_eq!(short.len(), count, "{report:#}");
        assert!(short.iter().all(|finding| finding["fix"].as_str().unwrap().contains(grant)), "{report:#}");
    }
    assert_eq!([of("deletion-stuck", "").len(), of("drain-blocked", "").len()], [1, 1], "{report:#}");
}

fn stage_webhook(cluster: &Cluster, guarded: &Namespace, leaving: &Namespace) {
    leaving.create(&json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "settings" } }));
    let names =
        json!({ "key": "kubernetes.io/metadata.name", "operator": "In", "values": [guarded.name, leaving.name] });
    let rule = |operation: &str, resource: &str| json!({ "operations": [operation], "apiGroups": [""], "apiVersions": ["v1"], "resources": [resource] });
    cluster.create(&json!({
        "apiVersion": "admissionregistration.k8s.io/v1",
        "kind": "ValidatingWebhookConfiguration",
        "metadata": { "name": "warden" },
        "webhooks": [{
            "name": "check.warden.test",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "clientConfig": { "service": { "namespace": "default", "name": "warden" } },
            "namespaceSelector": { "matchExpressions": [names] },
            "rules": [rule("CREATE", "pods"), rule("DELETE", "configmaps")],
        }],
    }));
    eventually("the webhook to be in force", || {
        let refusal = leaving.request("DELETE", &leaving.path("ConfigMap", "settings?dryRun=All"), &json!({}));
        refusal.err().map(drop).ok_or_else(String::new)
    });
    cluster.delete("Namespace", &leaving.name);
    (1..=5).for_each(|number| drop(guarded.create(&running(&format!("app-{number}"), 1, busybox(IDLE)))));
}

fn stage_quota(limited: &Namespace) {
    let spec = json!({ "hard": { "pods": "0" } });
    limited.create(
        &json!({ "apiVersion": "v1", "kind": "ResourceQuota", "metadata": { "name": "compute" }, "spec": spec }),
    );
    limited.wait_for("ResourceQuota", "compute", |quota| quota["status"]["used"]["pods"] == "0");
    (1..=3).for_each(|number| drop(limited.create(&running(&format!("app-{number}"), 1, busybox(IDLE)))));
}

/// The first eviction's replacement has no node, so the budget holds the second pod.
fn stage_drain(cluster: &Cluster, spread: &Namespace) {
    cluster.kubectl(&["cordon", "node-1", "node-2"]);
    spread.evict(&name_of(&spread.list("Pod", "app=pair")[0])).unwrap();
}
