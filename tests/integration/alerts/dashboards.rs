//! The dashboards, against Grafana's published models and libraries, and a real Prometheus.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::shipped;
use crate::harness::{Output, Run, kubegap, tool};

fn generated() -> Vec<Value> {
    let folder = TempDir::new().unwrap();
    let paths = kubegap(&["generate", "dashboards", "--out"]).arg(folder.path().join("new")).run().exits(0).stdout;
    for released in ["overview", "replicas", "pdb", "hpa", "deletion"] {
        assert!(paths.contains(&format!("/kubegap-{released}.json\n")), "{paths}");
    }
    paths.lines().map(|path| serde_json::from_slice(&fs::read(path).unwrap()).unwrap()).collect()
}

fn validate(dashboards: &[Value]) -> Output {
    tool("python").arg(shipped("tests/tools/grafana_models.py")).run_with_stdin(json!(dashboards).to_string())
}

#[test]
fn every_dashboard_fits_grafanas_models() {
    let mut dashboards = generated();
    validate(&dashboards).exits(0);

    dashboards[0]["panels"][0]["options"]["colorMode"] = json!("loud");
    dashboards[0]["panels"][1]["targets"][0]["instnat"] = json!(true);
    dashboards[0]["panels"][2]["gridPos"]["w"] = json!("4");
    assert_eq!(validate(&dashboards).exits(1).stdout.lines().count(), 3);
}

/// The assertions are in `tests/tools/grafana/dashboards.test.js`, beside the libraries that they need.
#[test]
fn every_table_and_link_is_right_through_grafanas_data_library() {
    // It keeps the environment, which says where the tools' cache and the package registry are.
    let mut check = Command::new(shipped("tests/tools/grafana/run"));
    let output = check.args(["check", env!("CARGO_BIN_EXE_kubegap")]).output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{stdout}\n{stderr}");
}
