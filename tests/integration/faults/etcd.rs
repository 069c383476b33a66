//! One API server of several loses etcd, and goes on answering watches from its cache.

use std::time::Instant;

use serde_json::{Value, json};

use super::relay::{Link, Relay};
use super::stage::{LONG_PATIENCE, add_idle_budget, is_all_live};
use super::subject::{BUDGET, state_of};
use crate::harness::{
    Api, Cluster, Exporter, Process, Run, Scrape, eventually_within, free_port, kubegap, tool, until,
};

/// A further API server of the cluster, which reaches etcd through a relay.
struct Replica {
    address: String,
    etcd: Relay,
    _process: Process,
}

impl Replica {
    fn start(cluster: &Cluster) -> Self {
        let (etcd, port) = (Relay::to(cluster.etcd()), free_port());
        let mut server = tool("kube-apiserver");
        // The control plane's folder, whose certificate, tokens and keys it shares.
        server.current_dir(cluster.ca().ancestors().nth(2).unwrap());
        server.args([format!("--etcd-servers=http://{}", etcd.address), format!("--secure-port={port}")]).args([
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--cert-dir=certs",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-account-issuer=kubegap-tests",
            "--service-account-key-file=service-accounts.key",
            "--service-account-signing-key-file=service-accounts.key",
            "--service-cluster-ip-range=10.96.0.0/16",
        ]);
        Self { address: format!("127.0.0.1:{port}"), etcd, _process: Process::spawn(&mut server) }
    }
}

fn is_ready(cluster: &Cluster, address: &str, token: &str) -> bool {
    let kubeconfig = kubeconfig(cluster, address, token);
    let mut kubectl = tool("kubectl");
    kubectl.args(["get", "--raw=/readyz", "--request-timeout=10s"]).env("KUBECONFIG", kubeconfig).run().code == 0
}

fn kubeconfig(cluster: &Cluster, address: &str, token: &str) -> std::path::PathBuf {
    let server = json!({ "server": format!("https://{address}"), "certificate-authority": cluster.ca() });
    cluster.write_kubeconfig(&server, &json!({ "token": token }))
}

fn wait_for(exporter: &Exporter, what: &str, holds: impl Fn(&Scrape) -> bool) -> Scrape {
    eventually_within(LONG_PATIENCE, what, || {
        let scrape = exporter.scrape();
        if holds(&scrape) { Ok(scrape) } else { Err(exporter.stderr()) }
    })
}

fn refuse_readyz(api: &Api) {
    for binding in ["system:public-info-viewer", "system:discovery"] {
        api.patch("clusterrolebindings", binding, &json!({ "subjects": Value::Null }));
    }
}

#[test]
fn a_server_without_etcd_is_blindness_unless_a_load_balancer_has_another() {
    let cluster = Cluster::dedicated(&["--controllers="]);
    let (healthy, admin) = (cluster.server().trim_start_matches("https://"), cluster.token("admin"));
    let [cut, frozen] = [(); 2].map(|()| Replica::start(&cluster));
    let home = cluster.namespace("etcd");
    cluster.apply_yaml(&kubegap(&["generate", "rbac", "-n", &home.name]).run().exits(0).stdout);
    let token = cluster.service_account_token(&home.name, "kubegap");
    until("both replicas", || [&cut, &frozen].iter().all(|replica| is_ready(&cluster, &replica.address, admin)));
    refuse_readyz(&cluster);
    until("/readyz to be refused", || !is_ready(&cluster, healthy, &token));

    let balancer = Relay::to(&frozen.address);
    let [on_cut, on_frozen, balanced, on_healthy] = [&cut.address, &frozen.address, &balancer.address, healthy]
        .map(|address| Exporter::with_config(&kubeconfig(&cluster, address, &token), ""));
    for exporter in [&on_cut, &on_frozen, &balanced, &on_healthy] {
        wait_for(exporter, "every kind to be live", is_all_live);
    }

    cut.etcd.set(Link::Cut);
    frozen.etcd.set(Link::Frozen);
    balancer.point_at(healthy);
    let began = Instant::now();
    add_idle_budget(&home, "unseen");
    let has_seen_it = |scrape: &Scrape| is_all_live(scrape) && !scrape.findings(&[("name", "unseen")]).is_empty();

    for exporter in [&on_cut, &on_frozen] {
        let scrape = wait_for(exporter, "no kind to be live", |scrape| {
            !scrape.has("kubegap_resource_state", &[("state", "live")])
        });
        println!("blind after {:?}", began.elapsed());
        assert_eq!(state_of(&scrape, BUDGET), Some("stale"));
        assert!(scrape.select("kubegap_check_evaluated", &[]).iter().all(|series| series.value == 0.0));
        assert!(exporter.stderr().contains("no read that needs etcd"), "{}", exporter.stderr());
    }
    wait_for(&balanced, "the watches to move to the healthy server", has_seen_it);
    assert!(has_seen_it(&on_healthy.scrape()) && !on_healthy.stderr().contains("WARN"), "{}", on_healthy.stderr());

    cut.etcd.set(Link::Open);
    frozen.etcd.set(Link::Open);
    for exporter in [&on_cut, &on_frozen] {
        wait_for(exporter, "the write that it missed", has_seen_it);
    }
}
