//! What the real Helm and Kustomize render, piped in.

use std::fs;

use tempfile::TempDir;

use super::{FAULTS_OF_WEB, faulty_manifests, found, not_evaluated, piped};
use crate::harness::{Run, kubegap, tool};

const CHARTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/integration/check/charts");

fn rendered(chart: &str, flags: &[&str]) -> String {
    tool("helm").args(["template", "prod", &format!("{CHARTS}/{chart}")]).args(flags).run().exits(0).stdout
}

#[test]
fn a_chart_with_a_zero_budget_fails_until_it_is_mended() {
    let report = piped(rendered("mesh", &["-n", "mesh"]), &["-o", "json"]).exits(1).json();
    assert_eq!(found(&report), ["pdb-never-allows max-unavailable-zero PodDisruptionBudget mesh/prod-injector"]);
    let finding = &report["findings"][0];
    assert_eq!(finding["file"], "mesh/templates/budget.yaml");
    assert!(finding["fix"].as_str().unwrap().contains("maxUnavailable: 1"), "{finding:#}");

    let mended = piped(rendered("mesh", &["--set", "injector.disruptionBudget.maxUnavailable=1"]), &["-o", "json"]);
    let report = mended.exits(0).json();
    assert_eq!(found(&report), [""; 0]);
    let unrun = not_evaluated(&report);
    assert!(unrun.contains(&"replicas-short") && unrun.contains(&"orphaned"), "{unrun:?}");
    assert!(!unrun.contains(&"pdb-never-allows"), "{unrun:?}");
}

#[test]
fn a_chart_that_pins_autoscaled_replicas_fails_until_it_is_mended() {
    let report = piped(rendered("forge", &[]), &["-n", "code", "-o", "json"]).exits(1).json();
    assert_eq!(found(&report), ["hpa-replicas-pinned manifest Deployment code/prod-web"]);
    assert_eq!(report["findings"][0]["file"], "forge/templates/deployment.yaml");

    let mended = piped(rendered("forge", &["--set", "replicaCount=null"]), &[]).exits(0);
    assert!(mended.stdout.starts_with("No problems found.") && mended.stderr.is_empty(), "{mended:?}");
}

#[test]
fn a_chart_that_was_not_rendered_or_failed_to_render_does_not_pass() {
    let error = kubegap(&["check", "-f", "mesh"]).current_dir(CHARTS).run().exits(2).stderr;
    assert!(error.starts_with("kubegap: mesh/templates/budget.yaml: line 4: this is a template"), "{error}");

    let failed = tool("helm").args(["template", &format!("{CHARTS}/mesh"), "--set", "injector=1"]).run().exits(1);
    assert_eq!(piped(failed.stdout, &[]).exits(2).stderr, "kubegap: stdin: there is no Kubernetes object in it\n");
}

#[test]
fn a_kustomization_gives_the_same_findings_built_or_as_a_directory() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("web.yaml"), faulty_manifests("web")).unwrap();
    let kustomization = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: [web.yaml]\n";
    fs::write(folder.path().join("kustomization.yaml"), kustomization).unwrap();

    let built = tool("kubectl").arg("kustomize").arg(folder.path()).run().exits(0).stdout;
    assert_eq!(found(&piped(built, &["-o", "json"]).exits(1).json()), FAULTS_OF_WEB);
    assert_eq!(found(&kubegap(&["check", "-o", "json", "-f"]).arg(folder.path()).run().exits(1).json()), FAULTS_OF_WEB);
}

/// The chart that `helm create` makes, whose test is a Pod with the labels of the Deployment's selector.
fn new_chart(extra_template: &str, flags: &[&str]) -> String {
    let folder = TempDir::new().unwrap();
    let chart = folder.path().join("web");
    tool("helm").arg("create").arg(&chart).run().exits(0);
    fs::write(chart.join("templates/extra.yaml"), extra_template).unwrap();
    tool("helm").args(["template", "prod"]).arg(chart).args(flags).run().exits(0).stdout
}

#[test]
fn a_test_hook_is_not_a_replica() {
    let budget = r#"
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec:
  minAvailable: 1
  selector:
    matchLabels: {{- include "web.selectorLabels" . | nindent 6 }}
"#;
    let report = piped(new_chart(budget, &[]), &["-o", "json"]).exits(1).json();
    assert_eq!(found(&report), ["pdb-never-allows min-available-too-high PodDisruptionBudget default/web"]);
    piped(new_chart(budget, &["--set", "replicaCount=2"]), &[]).exits(0);
}

#[test]
fn autoscaling_without_requests_is_info_until_the_files_rule_out_a_limit_range() {
    let autoscaled = new_chart("", &["--set", "autoscaling.enabled=true"]);
    for (flags, severity) in [(&["-o", "json"][..], "info"), (&["-o", "json", "--complete"], "warning")] {
        let report = piped(&autoscaled, flags).json();
        assert_eq!(found(&report), ["hpa-inactive no-requests HorizontalPodAutoscaler default/prod-web"]);
        assert_eq!(report["findings"][0]["severity"], severity);
    }
    let limited = new_chart("", &["--set", "autoscaling.enabled=true,resources.limits.cpu=1"]);
    assert_eq!(found(&piped(limited, &["-o", "json", "--complete"]).exits(0).json()), [""; 0]);
}
