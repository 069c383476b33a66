//! The release image, installed by the chart and scraped by Prometheus.

use std::env;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::json;

use super::{busybox, running, wait_for_rollout};
use crate::alerts::shipped;
use crate::harness::{Cluster, Process, Prometheus, eventually, free_port, http_get, pod, until};

#[test]
fn the_chart_runs_the_release_image_and_prometheus_scrapes_it() {
    let archive = archive();
    let cluster = Cluster::with_real_nodes(&["--nodes=1"]);
    cluster.control(&format!("import {archive}"));
    let restricted = json!({ "pod-security.kubernetes.io/enforce": "restricted" });
    cluster.create(
        &json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": "kubegap", "labels": restricted } }),
    );
    let home = cluster.within("kubegap");
    let (probe, dry_run) = (pod("unrestricted", "none"), home.path("Pod", "?dryRun=All"));
    until("the policy to hold", || {
        home.request("POST", &dry_run, &probe).is_err_and(|no| no.message.contains("PodSecurity"))
    });

    cluster.helm(&["install", "kubegap", &shipped("deploy/chart"), "--namespace=kubegap"]);
    wait_for_rollout(&home, "Deployment", "kubegap");
    let exporter = home.list("Pod", "").remove(0);
    let prometheus = Prometheus::scraping(&[&cluster.forward(&exporter, 8080)]);
    prometheus.wait_for("min(kubegap_check_evaluated) == 1");
    cluster.namespace("shop").create(&running("web", 1, busybox("exit 1")));
    prometheus.wait_for(r#"kubegap_problem_since_timestamp_seconds{job="kubegap", name="web", reason="crash-loop"}"#);

    let port = free_port();
    let forward =
        ["port-forward", "--address=127.0.0.1", "-n", "kubegap", "deployment/kubegap", &format!("{port}:8081")];
    let _forwarding = Process::spawn(cluster.tool("kubectl").args(forward));
    assert_eq!(eventually("the status page", || http_get(&format!("http://127.0.0.1:{port}/"))).status, 200);
    assert_eq!(home.list("Pod", "")[0]["status"]["containerStatuses"][0]["restartCount"], 0);

    // A static glibc has no name service plugins beside it, and some clusters give their API server by name.
    let by_name = json!({
        "hostAliases": [{ "ip": "10.96.0.1", "hostnames": ["kubernetes"] }],
        "containers": [{ "name": "kubegap", "env": [{ "name": "KUBERNETES_SERVICE_HOST", "value": "kubernetes" }] }],
    });
    let patch = json!({ "spec": { "template": { "spec": by_name } } });
    cluster.kubectl(&["patch", "-n", "kubegap", "deployment/kubegap", "--patch", &patch.to_string()]);
    wait_for_rollout(&home, "Deployment", "kubegap");
}

/// The path of the image: the one that `KUBEGAP_IMAGE` names, or else a new one.
pub fn archive() -> &'static str {
    static ARCHIVE: LazyLock<String> =
        LazyLock::new(|| env::var("KUBEGAP_IMAGE").ok().filter(|path| !path.is_empty()).unwrap_or_else(build));
    &ARCHIVE
}

/// With the developer's environment, which says where the toolchain is. It has no deadline, and leaves the cores to the
/// tests that have one.
fn build() -> String {
    let folder = concat!("--output=", env!("CARGO_TARGET_TMPDIR"));
    let output = Command::new("nice").args([&shipped("release/image.py"), folder]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
}
