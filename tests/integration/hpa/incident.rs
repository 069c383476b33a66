//! A chart that always renders `replicas: 1`, over an HPA that a metric drives.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use super::demand::Demand;
use super::{advice, assert_says, counts, overrides, wait_for_overrides, wait_for_replicas};
use crate::harness::{Cluster, Exporter, Run, deployment, kubegap, merged};

fn chart() -> TempDir {
    let folder = TempDir::new().unwrap();
    let labels = json!({ "metadata": { "labels": { "app.kubernetes.io/managed-by": "{{ .Release.Service }}" } } });
    fs::create_dir(folder.path().join("templates")).unwrap();
    for (file, content) in [
        ("Chart.yaml", json!({ "apiVersion": "v2", "name": "web", "version": "1.0.0" })),
        ("templates/deployment.yaml", merged(deployment("web", 1), labels)),
        ("templates/hpa.yaml", Demand::autoscaler("web")),
    ] {
        fs::write(folder.path().join(file), serde_yaml::to_string(&content).unwrap()).unwrap();
    }
    folder
}

#[test]
fn a_helm_upgrade_that_the_hpa_repairs_between_scrapes_is_one_override() {
    let cluster = Cluster::dedicated(&["--controllers=horizontalpodautoscaling"]);
    let (demand, namespace, chart) = (Demand::serve(&cluster), cluster.namespace("incident"), chart());
    let helm = |verb, flags: &[&str]| {
        cluster.helm(&[&[verb, "web", chart.path().to_str().unwrap(), "-n", &namespace.name], flags].concat())
    };

    let rendered = helm("template", &[]).stdout;
    let check = ["check", "-f", "-", "--only", "hpa-replicas-pinned", "-o", "json"];
    let foreseen = kubegap(&check).run_with_stdin(rendered).exits(1).json();
    assert_says(&foreseen["findings"].to_string(), &["sets replicas: 1", "Helm chart", "drops the workload to 1 once"]);

    let exporter = Exporter::start(&cluster);
    demand.set("web", 50);
    helm("install", &["--server-side=false"]);
    wait_for_replicas(&namespace, "Deployment", "web", 50);
    let web = [("namespace", namespace.name.as_str()), ("name", "web")];
    exporter.wait_for_value("kubegap_replicas_desired", &web, 50.0);
    assert_eq!(overrides(&exporter.scrape(), &namespace, "web"), counts(&[]));

    helm("upgrade", &["--server-side=false"]);
    wait_for_replicas(&namespace, "Deployment", "web", 50);
    let scrape = wait_for_overrides(&exporter, &namespace, "web", &counts(&[("helm down", 1)]));
    assert_eq!(scrape.value("kubegap_hpa_override_last_from_replicas", &web), Some(50.0));
    assert_eq!(scrape.value("kubegap_hpa_override_last_to_replicas", &web), Some(1.0));
    assert_eq!(scrape.problems(&[("check", "hpa-overridden"), ("reason", "single"), ("detail", "helm")]).len(), 1);
    assert_says(&advice(&exporter, &namespace, "web", "hpa-overridden"), &["helm cut the replicas from 50 to 1"]);

    helm("upgrade", &["--server-side=true", "--force-conflicts"]);
    wait_for_overrides(&exporter, &namespace, "web", &counts(&[("helm down", 2)]));
    exporter.wait_for_finding(&[("check", "hpa-overridden"), ("reason", "repeated")]);

    demand.set("web", 150);
    exporter.wait_for_finding(&[("check", "hpa-capped"), ("reason", "max-replicas")]);
    assert_says(&advice(&exporter, &namespace, "web", "hpa-capped"), &["maximum of 100", "TooManyReplicas"]);
    demand.set("web", 100);
    let scrape = exporter.wait_for_no_finding(&[("check", "hpa-capped")]);
    assert_eq!(overrides(&scrape, &namespace, "web"), counts(&[("helm down", 2)]));

    cluster.helm(&["uninstall", "web", "-n", &namespace.name]);
    wait_for_overrides(&exporter, &namespace, "web", &counts(&[]));
}
