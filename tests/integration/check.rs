//! `kubegap check` as people run it: on clusters, dumps and charts, in pipes and on terminals.

mod charts;
mod cluster;
mod habits;
mod input;
mod outputs;
mod terminal;
mod transcripts;

use serde_json::{Value, json};

use crate::harness::{Output, Run, deployment, hpa, kubegap, pdb};

/// `check reason Kind namespace/name` of each finding of `-o json`, sorted.
fn found(report: &Value) -> Vec<String> {
    let line = |finding: &Value| {
        let [check, reason, kind, namespace, name] =
            ["check", "reason", "kind", "namespace", "name"].map(|key| finding[key].as_str().unwrap());
        format!("{check} {reason} {kind} {namespace}/{name}")
    };
    let mut lines: Vec<_> = report["findings"].as_array().unwrap().iter().map(line).collect();
    lines.sort();
    lines
}

fn not_evaluated(report: &Value) -> Vec<&str> {
    report["notEvaluated"].as_array().unwrap().iter().map(|entry| entry["check"].as_str().unwrap()).collect()
}

#[track_caller]
fn piped(input: impl AsRef<[u8]>, flags: &[&str]) -> Output {
    kubegap(&["check", "-f", "-"]).args(flags).run_with_stdin(input)
}

/// A Deployment whose replicas are pinned under an autoscaler, and whose budget allows no eviction.
fn faulty_manifests(name: &str) -> String {
    let mut workload = deployment(name, 2);
    workload["spec"]["template"]["spec"]["containers"][0]["resources"] = json!({ "requests": { "cpu": "100m" } });
    let objects = [workload, pdb(name, json!({ "maxUnavailable": 0 })), hpa(name, 2, 10)];
    objects.map(|object| serde_saphyr::to_string(&object).unwrap()).join("---\n")
}

const FAULTS_OF_WEB: [&str; 2] = [
    "hpa-replicas-pinned manifest Deployment default/web",
    "pdb-never-allows max-unavailable-zero PodDisruptionBudget default/web",
];
