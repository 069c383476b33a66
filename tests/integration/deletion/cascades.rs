//! The three ways to delete an owner, while a finalizer holds its pod.

use serde_json::json;

use super::{HOLD, assert_in_order, finalizers, why};
use crate::harness::{Cluster, Exporter, Namespace, Scrape, deployment, name_of};

struct Web {
    cluster: Cluster,
    namespace: Namespace,
    exporter: Exporter,
    set: String,
    pod: String,
}

impl Web {
    fn start(prefix: &str) -> Self {
        let cluster = Cluster::shared();
        let namespace = cluster.namespace(prefix);
        let exporter = Exporter::with_config(cluster.kubeconfig(), "checks: {replicas-short: {enabled: false}}");
        namespace.create(&deployment("web", 1));
        let pod = namespace.pods("app=web", 1).remove(0);
        namespace.as_manager("backup-agent").patch("Pod", &pod, &finalizers(&[HOLD]));
        Self { set: name_of(&namespace.list("ReplicaSet", "")[0]), cluster, namespace, exporter, pod }
    }

    /// Waits until these are the namespace's findings, as `CHECK/REASON KIND`, and are one problem at `root`.
    fn expect(&self, findings: &[&str], root: [&str; 2]) -> Scrape {
        let here = ("namespace", self.namespace.name.as_str());
        self.exporter.eventually(&format!("{findings:?} at {root:?}"), |scrape| {
            let mut found: Vec<_> = (scrape.findings(&[here]).iter())
                .map(|one| format!("{}/{} {}", one.label("check"), one.label("reason"), one.label("kind")))
                .collect();
            found.sort();
            let roots: Vec<_> =
                scrape.problems(&[here]).iter().map(|one| [one.label("kind"), one.label("name")]).collect();
            found == findings && roots == [root]
        })
    }

    fn why(&self, object: &str) -> String {
        why(&self.cluster, &[object, "-n", &self.namespace.name])
    }

    fn release(&self) {
        self.namespace.patch("Pod", &self.pod, &finalizers(&[]));
        self.exporter.wait_for_no_finding(&[("namespace", &self.namespace.name)]);
    }
}

#[test]
fn a_foreground_deletion_is_rooted_at_the_pod_that_holds_it() {
    let web = Web::start("foreground");
    web.namespace.delete("Deployment", "web?propagationPolicy=Foreground");
    let chain = [
        "deletion-stuck/dependents Deployment",
        "deletion-stuck/dependents ReplicaSet",
        "deletion-stuck/finalizer Pod",
    ];
    let scrape = web.expect(&chain, ["Pod", &web.pod]);
    let deployment = [("namespace", web.namespace.name.as_str()), ("name", "web")];
    assert_eq!(scrape.value("kubegap_deletion_dependents_remaining", &deployment), Some(1.0));

    let root = format!("Root: Pod {}/{}", web.namespace.name, web.pod);
    assert_in_order(&web.why("deploy/web"), &["Deployment", &web.set, &web.pod, HOLD, "backup-agent", &root, "leak"]);
    web.release();
}

#[test]
fn a_background_deletion_leaves_an_orphan_that_a_reused_name_does_not_own() {
    let web = Web::start("background");
    web.namespace.delete("Deployment", "web?propagationPolicy=Background");
    let left = ["deletion-stuck/finalizer Pod", "orphaned/owner-gone Pod"];
    web.expect(&left, ["ReplicaSet", &web.set]);
    let (set, root) = (format!("rs/{}", web.set), format!("Root: ReplicaSet {}/{}", web.namespace.name, web.set));
    assert_in_order(&web.why(&set), &["gone", &web.pod, HOLD, &root]);

    web.namespace.create(&deployment("web", 1));
    web.exporter.wait_for_value("kubegap_replicas_current", &[("namespace", &web.namespace.name)], 1.0);
    assert!(web.namespace.exists("ReplicaSet", &web.set));
    web.expect(&left, ["ReplicaSet", &web.set]);
    assert_in_order(&web.why(&set), &["an earlier one of this name", &web.pod, &root]);
    web.release();
}

#[test]
fn an_orphan_deletion_detaches_the_replica_set_until_it_is_adopted() {
    let web = Web::start("orphan");
    let here = ("namespace", web.namespace.name.as_str());
    web.cluster.kubectl(&["delete", "deployment/web", "--cascade=orphan", "--namespace", here.1]);
    let scrape = web.expect(&["orphaned/detached ReplicaSet"], ["Deployment", "web"]);
    assert_eq!(scrape.value("kubegap_orphaned_objects", &[here, ("reason", "detached")]), Some(1.0));
    assert_in_order(&web.why("deployments.apps/web"), &["gone", &web.set, "Root: Deployment", "it is adopted"]);

    web.namespace.create(&deployment("web", 1));
    web.exporter.wait_for_no_finding(&[here]);
}

#[test]
fn a_claim_is_held_by_the_finished_pod_that_mounts_it() {
    let web = Web::start("claim");
    web.namespace.apply_yaml(
        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, \
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}",
    );
    let volumes = json!([{ "name": "data", "persistentVolumeClaim": { "claimName": "data" } }]);
    let spec = json!({ "spec": { "volumes": volumes, "restartPolicy": "Never" } });
    web.namespace.create(&crate::harness::merged(crate::harness::pod("report", "report"), spec));
    web.namespace.start_pod("report", &web.cluster.add_node("claim"), crate::harness::PodState::Succeeded);
    web.namespace.delete("PersistentVolumeClaim", "data");

    web.expect(&["deletion-stuck/dependents PersistentVolumeClaim"], ["Pod", "report"]);
    let printed = web.why("pvc/data");
    assert_in_order(&printed, &["mounted by Pod", "Root: Pod", "loses only their logs"]);
    let command = printed.lines().map(str::trim).find(|part| part.starts_with("kubectl delete")).unwrap();
    web.cluster.kubectl(&command.split(' ').skip(1).collect::<Vec<_>>());
    web.exporter.wait_for_no_finding(&[("namespace", &web.namespace.name)]);
}
