//! Output of kubectl and Helm that holds more than objects.

use std::fs;

use itertools::Itertools;
use serde_json::json;
use tempfile::TempDir;

use crate::harness::{Cluster, Run, deployment, kubegap, pdb};

fn findings(saved: &str, check: &str) -> Vec<String> {
    let output = kubegap(&["check", "-f", "-", "-o", "json", "--only", check]).run_with_stdin(saved);
    assert!(output.code < 2, "{output:#?}\n{saved}");
    let report = output.json();
    report["findings"].as_array().unwrap().iter().map(|finding| finding["name"].as_str().unwrap().into()).collect()
}

#[test]
fn the_saved_output_of_helm_and_kubectl_is_read() {
    let (cluster, chart) = (Cluster::shared(), TempDir::new().unwrap());
    let home = cluster.namespace("saved");
    let objects = [deployment("web", 2), pdb("web", json!({ "maxUnavailable": 0 }))];
    fs::create_dir(chart.path().join("templates")).unwrap();
    for (name, text) in [
        ("Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n".to_owned()),
        ("templates/NOTES.txt", "** Please wait: it starts slowly **\n\n  Run: `kubectl get pods`\n".to_owned()),
        ("templates/web.yaml", objects.iter().map(|object| serde_yaml::to_string(object).unwrap()).join("---\n")),
    ] {
        fs::write(chart.path().join(name), text).unwrap();
    }
    let run = |name, words: &str| {
        cluster.tool(name).current_dir(&chart).args(words.split(' ')).args(["-n", &home.name]).run().exits(0)
    };

    let before = ["install web . --dry-run", "install web . --dry-run --debug", "upgrade --install web . --dry-run"];
    let before = before.map(|words| run("helm", words).stdout);
    run("helm", "install web .");
    let after = ["get all web", "upgrade web . --dry-run"].map(|words| run("helm", words).stdout);
    for saved in before.iter().chain(&after) {
        assert!(saved.contains("Please wait"), "{saved}");
        assert_eq!(findings(saved, "pdb-never-allows"), ["web"]);
    }

    home.wait_for("Deployment", "web", |deployment| deployment["status"]["replicas"] == 2);
    for format in ["json", "yaml"] {
        let dump = run("kubectl", &format!("cluster-info dump --namespaces {} -o {format}", home.name)).stdout;
        assert!(dump.contains("==== START logs"), "{dump}");
        assert_eq!(findings(&dump, "replicas-short"), ["web"]);

        // Endpoints are deprecated from 1.33.
        let got = run("kubectl", &format!("get deployments,pdb,pods,endpoints -o {format}"));
        let warning = got.stderr;
        assert!(warning.starts_with("Warning: "), "{warning}");
        assert_eq!(findings(&(warning + &got.stdout), "pdb-never-allows"), ["web"]);
    }
}
