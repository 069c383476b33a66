//! What the real Deployment, ReplicaSet and StatefulSet controllers leave behind when they are held up.

use serde_json::{Value, json};

use crate::harness::{Cluster, Exporter, Kubelet, Namespace, PodState, deployment, free_port, merged, pod_template};

/// Pods of the image `broken` cannot pull it, and all others become ready.
fn start(prefix: &str) -> (Cluster, Namespace, Exporter, Kubelet) {
    let cluster = Cluster::shared();
    let (namespace, node) = (cluster.namespace(prefix), cluster.add_node(prefix));
    let exporter = Exporter::with_config(cluster.kubeconfig(), &format!("namespaces: [{}]", namespace.name));
    let kubelet = namespace.kubelet_with(&[&node], |pod| match pod["spec"]["containers"][0]["image"].as_str() {
        Some("broken") => PodState::Waiting("ImagePullBackOff"),
        _ => PodState::Ready,
    });
    (cluster, namespace, exporter, kubelet)
}

fn image(name: &str) -> Value {
    json!({ "spec": { "template": { "spec": { "containers": [{ "name": "app", "image": name }] } } } })
}

#[test]
fn a_quota_that_blocks_the_surge_pod_stalls_the_rollout() {
    let (_cluster, namespace, exporter, _kubelet) = start("quota");
    namespace.apply_yaml("{apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {pods: '2'}}}");
    namespace.wait_for("ResourceQuota", "team", |quota| quota["status"]["used"]["pods"] == "0");
    namespace.create(&deployment("web", 2));
    exporter.wait_for_value("kubegap_replicas_gap", &[("name", "web")], 0.0);

    namespace.patch("Deployment", "web", &image("app:2"));
    let scrape = exporter.wait_for_finding(&[("check", "rollout-stalled"), ("reason", "quota")]);
    assert_eq!(scrape.value("kubegap_replicas_gap", &[("name", "web")]), Some(0.0));
    assert_eq!(scrape.problems(&[("kind", "ResourceQuota"), ("name", "team"), ("detail", "team")]).len(), 1);

    namespace.patch("Deployment", "web", &json!({ "spec": { "replicas": 3 } }));
    exporter.eventually("a shortage that is one problem with the rollout", |scrape| {
        scrape.findings(&[("reason", "quota")]).len() == 2 && scrape.problems(&[]).len() == 1
    });
}

#[test]
fn a_dead_webhook_is_named_as_the_cause() {
    let (cluster, namespace, exporter, _kubelet) = start("webhook");
    cluster.create(&json!({
        "apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration",
        "metadata": { "name": namespace.name },
        "webhooks": [{
            "name": "dead.example.test", "admissionReviewVersions": ["v1"], "sideEffects": "None", "timeoutSeconds": 1,
            "clientConfig": { "url": format!("https://127.0.0.1:{}/", free_port()) },
            "namespaceSelector": { "matchLabels": { "kubernetes.io/metadata.name": namespace.name } },
            "rules": [{ "operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"] }],
        }],
    }));
    let probe = crate::harness::pod("probe", "probe");
    let dry_run = namespace.path("Pod", "") + "?dryRun=All";
    crate::harness::until("the webhook to be called", || namespace.request("POST", &dry_run, &probe).is_err());

    namespace.create(&deployment("web", 2));
    let scrape = exporter.wait_for_finding(&[("check", "replicas-short"), ("reason", "admission")]);
    assert_eq!(scrape.problems(&[("detail", "dead.example.test"), ("severity", "warning")]).len(), 1);

    cluster.delete("ValidatingWebhookConfiguration.admissionregistration.k8s.io", &namespace.name);
    exporter.wait_for_no_finding(&[("name", "web")]);
}

#[test]
fn a_paused_deployment_is_reported_only_with_a_change_pending() {
    let (_cluster, namespace, exporter, _kubelet) = start("paused");
    for name in ["idle", "web"] {
        namespace.create(&deployment(name, 1));
        exporter.wait_for_value("kubegap_replicas_gap", &[("name", name)], 0.0);
        namespace.patch("Deployment", name, &json!({ "spec": { "paused": true } }));
    }
    namespace.patch("Deployment", "web", &image("app:2"));
    exporter.eventually("only the pending change to be reported", |scrape| {
        !scrape.findings(&[("name", "web"), ("reason", "paused")]).is_empty() && scrape.findings(&[]).len() == 1
    });
}

#[test]
fn the_suggested_delete_frees_a_stateful_set_from_a_reverted_revision() {
    let (cluster, namespace, exporter, _kubelet) = start("revert");
    let spec = json!({ "serviceName": "db", "template": pod_template("db") });
    namespace.create(&merged(deployment("db", 2), json!({ "kind": "StatefulSet", "spec": spec })));
    exporter.wait_for_value("kubegap_replicas_gap", &[("name", "db")], 0.0);

    namespace.patch("StatefulSet", "db", &image("broken"));
    exporter.wait_for_finding(&[("check", "rollout-stalled"), ("reason", "image-pull")]);
    namespace.patch("StatefulSet", "db", &image("app:1"));
    exporter.eventually("an abandoned revision, as the one problem", |scrape| {
        !scrape.findings(&[("reason", "abandoned-revision")]).is_empty() && scrape.problems(&[]).len() == 1
    });

    let finding = exporter.findings(&[("reason", "abandoned-revision")]).remove(0);
    let command = finding["fix"].as_str().unwrap().split('`').nth(1).unwrap();
    cluster.kubectl(&command.split(' ').skip(1).collect::<Vec<_>>());
    exporter.wait_for_no_finding(&[]);
}
