//! Each way of writing replicas, and the name under which it is counted.

use serde_json::{Value, json};

use super::{advice, assert_says, counts, stateful_set, wait_for_overrides, wait_for_replicas, without_replicas};
use crate::harness::{Cluster, Exporter, Namespace, Output, Run, crd, deployment, hpa, merged};

/// One object named `web` under an HPA, and an exporter that has seen both.
struct Stage {
    exporter: Exporter,
    namespace: Namespace,
    cluster: Cluster,
}

impl Stage {
    fn new(target: &Value, apply_flags: &[&str]) -> Self {
        let cluster = Cluster::shared();
        let namespace = cluster.namespace("writers");
        apply(&cluster, &namespace, target, apply_flags).exits(0);
        let reference = json!({ "apiVersion": target["apiVersion"], "kind": target["kind"] });
        namespace.create(&merged(hpa("web", 1, 20), json!({ "spec": { "scaleTargetRef": reference } })));
        namespace.wait_for("HorizontalPodAutoscaler", "web", |hpa| hpa["status"]["conditions"].is_array());
        let config = format!("namespaces: [{}]", namespace.name);
        Self { exporter: Exporter::with_config(cluster.kubeconfig(), &config), namespace, cluster }
    }

    fn apply(&self, manifest: &Value, flags: &[&str]) -> Output {
        apply(&self.cluster, &self.namespace, manifest, flags)
    }

    fn scale(&self, kind: &str, replicas: u32) {
        self.cluster.kubectl(&["scale", kind, "web", &format!("--replicas={replicas}"), "-n", &self.namespace.name]);
    }

    /// With no metric, the HPA scales only to get into its bounds.
    fn let_the_hpa_scale(&self, replicas: u32) {
        let bounds = |min, max| json!({ "spec": { "minReplicas": min, "maxReplicas": max } });
        self.namespace.patch("HorizontalPodAutoscaler", "web", &bounds(replicas, replicas));
        self.namespace.wait_for("HorizontalPodAutoscaler", "web", |hpa| hpa["status"]["currentReplicas"] == replicas);
        self.namespace.patch("HorizontalPodAutoscaler", "web", &bounds(1, 20));
    }

    #[track_caller]
    fn expect(&self, overrides: &[(&str, u32)]) {
        wait_for_overrides(&self.exporter, &self.namespace, "web", &counts(overrides));
    }

    #[track_caller]
    fn advice(&self, check: &str) -> String {
        advice(&self.exporter, &self.namespace, "web", check)
    }

    fn is_pinned(&self) -> bool {
        !self.exporter.scrape().findings(&PINNED).is_empty()
    }
}

const PINNED: [(&str, &str); 1] = [("check", "hpa-replicas-pinned")];

fn apply(cluster: &Cluster, namespace: &Namespace, manifest: &Value, flags: &[&str]) -> Output {
    let mut kubectl = cluster.tool("kubectl");
    kubectl.arg("apply").args(flags).args(["-n", &namespace.name, "-f", "-"]).run_with_stdin(manifest.to_string())
}

#[test]
fn client_side_writes_are_counted_under_their_tools() {
    let stage = Stage::new(&without_replicas("web"), &[]);
    assert!(!stage.is_pinned(), "kubectl owns the defaulted field, which proves nothing");

    stage.let_the_hpa_scale(6);
    stage.scale("deployment", 4);
    stage.expect(&[("kubectl down", 1)]);

    stage.apply(&deployment("web", 5), &[]).exits(0);
    stage.expect(&[("kubectl down", 1), ("kubectl-client-side-apply up", 1)]);
    assert_says(&stage.advice("hpa-replicas-pinned"), &["sets replicas: 5", "edit-last-applied"]);

    stage.let_the_hpa_scale(7);
    stage.apply(&without_replicas("web"), &[]).exits(0);
    stage.expect(&[("kubectl down", 1), ("kubectl-client-side-apply up", 1), ("kubectl-client-side-apply down", 1)]);
    assert_says(&stage.advice("hpa-overridden"), &["from 7 to 1", "probably defaulted"]);
    assert!(!stage.is_pinned());
}

#[test]
fn server_side_writes_are_counted_under_their_appliers() {
    let flux = ["--server-side", "--field-manager=kustomize-controller"];
    let stage = Stage::new(&deployment("web", 3), &flux);
    assert_says(&stage.advice("hpa-replicas-pinned"), &["sets replicas: 3", "Flux"]);

    stage.let_the_hpa_scale(6);
    assert!(stage.apply(&deployment("web", 3), &flux).exits(1).stderr.contains("conflict"));
    stage.apply(&deployment("web", 3), &[flux[0], flux[1], "--force-conflicts"]).exits(0);
    stage.expect(&[("kustomize-controller down", 1)]);

    stage.apply(&without_replicas("web"), &flux).exits(0);
    stage.expect(&[("kustomize-controller down", 1), ("unknown down", 1)]);
    assert_says(&stage.advice("hpa-overridden"), &["from 3 to 1", "Nobody owns the field", "probably defaulted"]);

    // From here on nobody owns the field, whoever scales it.
    stage.let_the_hpa_scale(4);
    stage.let_the_hpa_scale(1);
    stage.scale("deployment", 2);
    stage.expect(&[("kustomize-controller down", 1), ("unknown down", 1), ("unknown up", 1)]);
}

#[test]
fn the_advised_ways_of_removing_the_field_keep_the_count() {
    for server_side in ["--server-side=false", "--server-side=true"] {
        let stage = Stage::new(&deployment("web", 3), &[server_side]);
        assert!(stage.is_pinned());
        stage.let_the_hpa_scale(6);
        if server_side.ends_with("false") {
            stage.apply(&without_replicas("web"), &["set-last-applied"]).exits(0);
        }
        stage.apply(&without_replicas("web"), &[server_side]).exits(0);
        assert_eq!(stage.namespace.get("Deployment", "web")["spec"]["replicas"], 6);

        stage.scale("deployment", 8);
        stage.expect(&[("kubectl up", 1)]);
        assert!(!stage.is_pinned());
    }
}

#[test]
fn a_managers_name_stays_text_on_a_stateful_set() {
    let stage = Stage::new(&stateful_set("web", 2), &[]);
    stage.let_the_hpa_scale(3);
    let manager = r#"a"}\<b>"#;
    stage.namespace.as_manager(manager).patch("StatefulSet", "web", &json!({ "spec": { "replicas": 2 } }));
    stage.expect(&[(&format!("{manager} down"), 1)]);
}

#[test]
fn a_custom_resource_has_a_writer_only_if_its_field_was_set() {
    let (api_version, kind) = ("autoscaled.test/v1", "Pool.autoscaled.test");
    let mut definition = crd(api_version, "Pool");
    definition["spec"]["versions"][0]["subresources"]["scale"] =
        json!({ "specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas" });
    Cluster::shared().install_crd(&definition);
    let pool = |spec| json!({ "apiVersion": api_version, "kind": "Pool", "metadata": { "name": "web" }, "spec": spec });

    let unset = Stage::new(&pool(json!({ "tier": "gold" })), &[]);
    unset.scale(kind, 4);

    let set = Stage::new(&pool(json!({ "replicas": 2 })), &[]);
    set.let_the_hpa_scale(5);
    wait_for_replicas(&set.namespace, kind, "web", 5);
    set.scale(kind, 3);
    set.expect(&[("kubectl down", 1)]);
    unset.expect(&[("unknown up", 1)]);
}
