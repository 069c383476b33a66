//! Custom resources of any operator: their verdicts on other people's objects, and the role that lets kubegap read them.

use std::path::Path;
use std::{env, fs};

use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::alerts::{configured, shipped};
use crate::harness::{Cluster, Exporter, Run, crd, yaml};

/// The share of the failing objects that is reported, and the fine ones that are.
fn score(corpus: &[Value], config: &str) -> (f64, Vec<String>) {
    let dump = NamedTempFile::new().unwrap();
    let items = corpus.iter().map(|case| &case["object"]).collect_vec();
    fs::write(&dump, json!({ "apiVersion": "v1", "kind": "List", "items": items }).to_string()).unwrap();
    let arguments = ["check", "-f", dump.path().to_str().unwrap(), "--now", "2030-01-01T00:00:00Z", "-o", "json"];
    let report = configured(config, &arguments).exits(1).json();
    let counts =
        |it: &&Value| it["recent"] == false && (it["check"] == "reconcile-failing" || it["severity"] != "info");
    let names = report["findings"].as_array().unwrap().iter().filter(counts).map(|it| &it["name"]).collect_vec();
    let is_reported = |case: &&Value| names.contains(&&case["object"]["metadata"]["name"]);
    let (failing, fine): (Vec<_>, Vec<_>) = corpus.iter().partition(|case| case["label"] == "failing");
    let found = failing.iter().copied().filter(is_reported).count() as f64 / failing.len() as f64;
    (found, fine.into_iter().filter(is_reported).map(|case| case["source"].to_string()).collect())
}

#[test]
fn the_labelled_objects_of_real_operators_are_told_apart_with_and_without_profiles() {
    let Some(folder) = env::var_os("KUBEGAP_CUSTOM_RESOURCES") else {
        return eprintln!("left out: KUBEGAP_CUSTOM_RESOURCES does not name a folder of labelled objects");
    };
    let lines = fs::read_to_string(Path::new(&folder).join("objects.jsonl")).unwrap();
    let corpus = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect_vec();
    let files = fs::read_dir(shipped("src/profiles")).unwrap().map(|file| file.unwrap().file_name());
    let names = files.filter_map(|name| Some(name.to_str()?.strip_suffix(".yaml")?.to_owned()));
    let without = json!({ "profiles": names.map(|name| json!({ "name": name, "resources": [] })).collect_vec() });
    for (config, least) in [("{}".to_owned(), 0.85), (without.to_string(), 0.7)] {
        let (found, wrongly) = score(&corpus, &config);
        assert!(found >= least && wrongly.len() <= 3, "{found:.3} found, and {wrongly:#?} reported, with {config}");
    }
}

#[test]
fn the_discovered_role_reads_what_is_installed_but_for_the_groups_that_are_left_out() {
    let cluster = Cluster::shared();
    let namespace = cluster.namespace("discover");
    for (group, kind) in [("read.discover.test", "ApiToken"), ("big.unused.test", "Gadget")] {
        cluster.install_crd(&crd(&format!("{group}/v1"), kind));
        namespace.create(&json!({ "apiVersion": format!("{group}/v1"), "kind": kind, "metadata": { "name": "one" } }));
        namespace.patch_status(&format!("{kind}.{group}"), "one", &json!({ "phase": "Failed" }));
    }
    let (config, file) = ("excludeGroups: ['*.unused.test']", NamedTempFile::new().unwrap());
    fs::write(&file, config).unwrap();
    let mut generate = cluster.kubegap(&["generate", "rbac", "--discover", "--name", &namespace.name]);
    let role = generate.args(["-n", &namespace.name, "--config"]).arg(file.path()).run().exits(0);
    assert!(role.stderr.contains("credentials") && role.stderr.contains("apitokens.read.discover.test"), "{role:?}");
    assert!(!role.stdout.contains("unused.test") && !role.stdout.contains('*'), "{role:?}");

    yaml(&role.stdout).iter().for_each(|document| drop(cluster.create(document)));
    namespace.create(&json!({ "apiVersion": "v1", "kind": "ServiceAccount", "metadata": { "name": namespace.name } }));
    let token = cluster.service_account_token(&namespace.name, &namespace.name);
    // An administrator may read the other group, so only the configuration keeps kubegap from it.
    for kubeconfig in [&cluster.kubeconfig_for(&token), cluster.kubeconfig()] {
        let exporter = Exporter::with_config(kubeconfig, config);
        let scrape = exporter.wait_for_finding(&[("check", "reconcile-failing"), ("kind", "ApiToken")]);
        assert!(!scrape.text.contains("big.unused.test"));
    }
}
