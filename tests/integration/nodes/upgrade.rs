//! The manual's upgrade script, which runs a plan with `kubectl drain`, on real kubelets.

use std::path::Path;

use itertools::Itertools;
use serde_json::{Value, json};

use super::{IDLE, busybox, running};
use crate::harness::{Cluster, Run, isolated, merged, pdb, tool};

fn script() -> &'static str {
    let (_, rest) = include_str!("../../../docs/drain.md").split_once("```sh\n#!/bin/sh\n").unwrap();
    rest.split_once("```").unwrap().0
}

#[test]
fn the_script_upgrades_every_node_and_leaves_every_pod_ready() {
    let cluster = Cluster::with_real_nodes(&["--nodes=3"]);
    let namespace = cluster.namespace("upgrade");
    let term =
        json!({ "topologyKey": "kubernetes.io/hostname", "labelSelector": { "matchLabels": { "app": "quorum" } } });
    let apart =
        json!({ "affinity": { "podAntiAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": [term] } } });
    for (name, spec) in [("quorum", apart), ("web", json!({}))] {
        namespace.create(&merged(running(name, 3, busybox(IDLE)), json!({ "spec": { "template": { "spec": spec } } })));
        namespace.create(&pdb(name, json!({ "maxUnavailable": 1 })));
    }
    let all_ready = || {
        for name in ["quorum", "web"] {
            namespace.wait_for("PodDisruptionBudget", name, |budget| budget["status"]["currentHealthy"] == 3);
        }
        namespace.list("pods", "").iter().map(|pod| pod["metadata"]["uid"].clone()).collect::<Vec<Value>>()
    };
    let before = all_ready();

    let folders = [Path::new(env!("CARGO_BIN_EXE_kubegap")).to_owned(), tool("kubectl").get_program().into()];
    let path = folders.iter().map(|program| program.parent().unwrap().display()).join(":")
        + ":"
        + &std::env::var("PATH").unwrap();
    let script = format!("upgrade_node() {{ echo \"upgraded $1\"; }}\n{}", script());
    let mut shell = isolated(Path::new("sh"));
    shell.args(["-c", &script, "upgrade", "kubernetes.io/hostname"]).env("PATH", path);
    let printed = shell.env("KUBECONFIG", cluster.kubeconfig()).run().exits(0).stdout;

    let upgraded = printed.lines().filter_map(|line| line.strip_prefix("upgraded ")).sorted().collect_vec();
    assert_eq!(upgraded, ["node-1", "node-2", "node-3"], "{printed}");
    assert!(all_ready().iter().all(|pod| !before.contains(pod)), "{printed}");
}
