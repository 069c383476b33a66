//! kubectl's habits: its flags, in any place, and several clusters at once.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::cluster::zero_budget;
use super::{faulty_manifests, found, piped};
use crate::harness::{Cluster, Run, deployment, isolated, kubegap, merged, pdb, tool, until};

#[test]
fn namespaces_and_labels_choose_as_they_do_for_kubectl() {
    let teams = [("shop", "web"), ("bank", "web"), ("mail", "batch")].into_iter().flat_map(|(namespace, tier)| {
        let metadata = json!({ "metadata": { "namespace": namespace, "labels": { "tier": tier } } });
        [deployment("app", 2), pdb("app", json!({ "maxUnavailable": 0 }))]
            .map(|object| merged(object, metadata.clone()))
    });
    let input = teams.into_iter().join("\n");
    let chosen = |flags: &str| {
        let report = piped(&input, &format!("-o json {flags}").split(' ').collect_vec()).exits(1).json();
        report["findings"].as_array().unwrap().iter().map(|f| f["namespace"].as_str().unwrap()).sorted().join(" ")
    };
    assert_eq!(["-n shop -n mail", "-n shop,mail"].map(chosen), ["mail shop"; 2]);
    assert_eq!(["-A", "-n shop -A"].map(chosen), ["bank mail shop"; 2]);
    assert_eq!(["-l tier=web", "-l tier!=web", "-l tier=web -n bank"].map(chosen), ["bank shop", "mail", "bank"]);
    let mistyped = piped(&input, &["-l", "tier=wbe"]).exits(2).stdout;
    assert!(mistyped.contains("no object has the labels tier=wbe") && !mistyped.contains("No problems"), "{mistyped}");
}

#[test]
fn flags_may_come_first_and_kubectl_runs_it_as_a_plugin() {
    let usual = kubegap(&["check", "--demo", "-n", "consul", "--now", "2030-01-01"]).run().exits(1).stdout;
    let flags_first = ["-n", "consul", "--demo", "--now", "2030-01-01", "check"];
    assert_eq!(kubegap(&flags_first).run().exits(1).stdout, usual);

    let folder = TempDir::new().unwrap();
    symlink(env!("CARGO_BIN_EXE_kubegap"), folder.path().join("kubectl-gap")).unwrap();
    let plugin = tool("kubectl").env("PATH", folder.path()).arg("gap").args(flags_first).run();
    assert_eq!(plugin.exits(1).stdout, usual);
}

#[test]
fn yaml_holds_what_json_does_for_the_readers_of_either_version() {
    let input = ["no", "1e3", "0o7", "2030-01-01"].map(faulty_manifests).join("---\n");
    let [as_json, as_yaml] = ["json", "yaml"].map(|format| piped(&input, &["-o", format]).exits(1));
    assert_eq!(serde_saphyr::from_str::<Value>(&as_yaml.stdout).unwrap(), as_json.json());
    assert!(!as_yaml.stdout.contains("name: no\n") && !as_yaml.stdout.contains("name: 2030"), "{}", as_yaml.stdout);
}

/// Has the contexts `eu`, `aws:us` and `down`. The first two are the same cluster, and the third a port that is closed.
fn fleet_of(cluster: &Cluster, folder: &Path) -> PathBuf {
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut kubeconfig: Value = serde_json::from_slice(&fs::read(cluster.kubeconfig()).unwrap()).unwrap();
    let down = json!({ "name": "down", "cluster": { "server": format!("https://{closed}"), "certificate-authority": cluster.ca() } });
    kubeconfig["clusters"].as_array_mut().unwrap().push(down);
    let context = |(name, cluster)| json!({ "name": name, "context": { "cluster": cluster, "user": "test" } });
    kubeconfig["contexts"] = json!([("down", "down"), ("eu", "test"), ("aws:us", "test")].map(context));
    kubeconfig["current-context"] = "down".into();
    fs::write(folder.join("fleet"), kubeconfig.to_string()).unwrap();
    folder.join("fleet")
}

#[test]
fn a_fleet_is_checked_at_once_and_a_cluster_that_is_down_costs_only_itself() {
    let (cluster, folder) = (Cluster::shared(), TempDir::new().unwrap());
    let (namespace, kubeconfig) = (cluster.namespace("fleet"), fleet_of(&cluster, folder.path()));
    let budget = zero_budget(&namespace);
    let check = |flags: &[&str]| {
        let mut check = kubegap(&["check", "-n", &namespace.name, "--only", "pdb-never-allows"]);
        check.env("KUBECONFIG", &kubeconfig).args(flags).run()
    };

    let report = check(&["--all-contexts", "-o", "json"]).exits(1).json();
    assert_eq!(found(&report), [budget.as_str(); 2]);
    assert_eq!([0, 1].map(|index| &report["findings"][index]["cluster"]), ["eu", "aws:us"]);
    assert!(report["clusters"][0]["error"].is_string() && report["clusters"][1]["error"].is_null(), "{report:#}");

    let table = check(&["--context", "aws:us", "--context", "down"]).exits(1).stdout;
    assert!(table.starts_with("SEVERITY  CLUSTER") && table.contains("\ndown    No verdict"), "{table}");
    let commands = table.lines().map(str::trim).filter(|line| line.starts_with("kubectl ")).collect_vec();
    assert!(
        !commands.is_empty() && commands.iter().all(|line| line.starts_with("kubectl --context=aws:us ")),
        "{table}"
    );

    check(&["--context", "eu", "--context", "aws:us", "--fail-on", "critical"]).exits(0);
    check(&["--all-contexts", "--fail-on", "critical"]).exits(2);
    let past = check(&["--context", "eu", "--now", "2020-01-01"]).exits(2);
    assert!(past.stderr.contains("cannot look back") && past.stdout.is_empty(), "{past:?}");
}

#[test]
fn bash_completes_contexts_and_the_namespaces_of_the_context_typed() {
    let (cluster, folder) = (Cluster::shared(), TempDir::new().unwrap());
    let (namespace, kubeconfig) = (cluster.namespace("completed"), fleet_of(&cluster, folder.path()));
    let script = kubegap(&["completions", "bash"]).run().exits(0).stdout;
    let offered = |typed: &str| {
        let word = typed.rsplit([' ', '=', ':']).next().unwrap();
        let ask = r#"COMP_POINT=${#COMP_LINE}; _kubegap_names "$KUBEGAP" "$word"; echo "${COMPREPLY[@]}""#;
        let mut bash = isolated(Path::new("bash"));
        bash.env("KUBEGAP", env!("CARGO_BIN_EXE_kubegap")).env("KUBECONFIG", &kubeconfig);
        let answer =
            bash.run_with_stdin(format!("{script}\nCOMP_LINE='kubegap {typed}' word={word}\n{ask}\n")).exits(0);
        assert_eq!(answer.stderr, "");
        answer.stdout.trim().to_owned()
    };
    assert_eq!(["check --context ", "--context=e", "--context aws:u"].map(offered), ["down eu aws:us", "eu", "us"]);
    assert_eq!(offered("check -n compl"), "");
    // A completion gives up after a moment, which a busy machine can take.
    until("the namespace", || offered("--context=eu check -n compl") == namespace.name);
}
