//! More watches than the limit on open files allows.

use std::path::Path;

use itertools::Itertools;

use super::stage::is_all_live;
use crate::harness::{Cluster, Exporter, isolated, kubegap};

const NAMESPACES: usize = 110;

fn serve_under(ulimit: &str, cluster: &Cluster) -> Exporter {
    let mut shell = isolated(Path::new("/bin/sh"));
    shell.args(["-c", &format!(r#"ulimit {ulimit} && exec "$0" "$@""#)]).arg(kubegap(&[]).get_program());
    let namespaces = (0..NAMESPACES).map(|number| format!("team-{number}")).join(", ");
    Exporter::spawn(
        shell.args(["serve", "--kubeconfig"]).arg(cluster.kubeconfig()),
        &format!("namespaces: [{namespaces}]"),
    )
}

#[test]
fn a_soft_limit_is_raised_and_a_hard_one_costs_watches_but_never_the_port() {
    let cluster = Cluster::dedicated(&["--controllers="]);
    let raised = serve_under("-Sn 1024", &cluster).ready();
    let scrape = raised.eventually("every kind to be live", is_all_live);
    let watches = scrape.select("kubegap_resource_state", &[]).len();
    assert!(watches > 1024, "only {watches} watches");
    drop(raised);

    // Any request to its port that fails, also while it gets ready, fails the test.
    let capped = serve_under("-n 1024", &cluster).ready();
    let scrape = capped.eventually("its watches to open", |scrape| {
        scrape.value("process_open_fds", &[]).is_some_and(|open| open > 800.0)
    });
    let count = |state| scrape.select("kubegap_resource_state", &[("state", state)]).len();
    assert!(count("live") > 700 && count("stale") > 0, "{} live, {} stale", count("live"), count("stale"));
    assert_eq!(capped.get("/healthz").status, 200);
    let log = capped.stderr();
    assert!(log.contains("the limit of 1024 open files") && !log.contains("Too many open files"), "{log}");
}
