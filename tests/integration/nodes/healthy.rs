//! A busy cluster where nothing is wrong.

use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use itertools::Itertools;
use serde_json::{Value, json};

use super::{IDLE, busybox, length, running, wait_for_rollout};
use crate::alerts::on_call::OnCall;
use crate::harness::{Cluster, Namespace, Run, merged, pdb};

/// Every wait that healthy changes could outlast, cut from 15 minutes or more.
const WAIT: &str = "{wait: 90s}";
const CHECKS: [&str; 7] = [
    "replicas-short",
    "rollout-stalled",
    "spec-unobserved",
    "pdb-exhausted",
    "drain-blocked",
    "deletion-stuck",
    "orphaned",
];

#[test]
fn rolling_scaling_cron_jobs_and_drains_raise_nothing() {
    let (duration, runs) = length((Duration::from_mins(3), 60), (Duration::from_mins(20), 500));
    let cluster = Cluster::with_real_nodes(&[]);
    let shop = cluster.namespace("shop");
    deploy(&shop);
    let waits = CHECKS.iter().map(|check| format!("{check}: {WAIT}")).join(", ");
    let on_call = OnCall::start(&cluster, &format!("checks: {{{waits}}}"));

    let start = Instant::now();
    let (rounds, failed) = thread::scope(|scope| {
        let checking = scope.spawn(|| {
            let outputs = (1..=runs).map(|run| {
                sleep((duration * run / runs).saturating_sub(start.elapsed()));
                cluster.kubegap(&["check"]).run()
            });
            outputs.filter(|output| output.code != 0).map(|output| output.stdout + &output.stderr).collect_vec()
        });
        let rounds = (0..).take_while(|_| !checking.is_finished()).map(|round| change(&cluster, &shop, round)).count();
        (rounds, checking.join().unwrap())
    });
    println!("{rounds} rounds and {runs} runs of check in {:?}", start.elapsed());

    // The silence means something only if kubegap saw the changes.
    on_call.prometheus.wait_for(r#"max_over_time(kubegap_findings{check="replicas-short"}[1h]) > 0"#);
    assert!(shop.get("CronJob", "report-0")["status"]["lastSuccessfulTime"].is_string());
    on_call.settle();
    let (pages, count) = (on_call.pages(), failed.len());
    assert!(pages.is_empty() && count == 0, "alerts: {pages:?}; {count} runs of check failed:\n{}", failed.join("\n"));
}

fn deploy(shop: &Namespace) {
    let probe = json!({ "readinessProbe": { "tcpSocket": { "port": 80 }, "periodSeconds": 2 } });
    let server = merged(busybox(&format!("sleep 2; httpd; {IDLE}")), probe);
    let of_kind = |kind, name| merged(running(name, 2, server.clone()), json!({ "kind": kind }));
    shop.create(&running("web", 3, server.clone()));
    shop.create(&running("single", 1, server.clone()));
    shop.create(&of_kind("StatefulSet", "store"));
    shop.create(&merged(of_kind("DaemonSet", "agent"), json!({ "spec": { "replicas": null } })));
    for name in ["web", "store"] {
        shop.create(&pdb(name, json!({ "maxUnavailable": 1 })));
    }
    // Each prunes a Job every minute, which leaves its pod without an owner for a moment.
    for index in 0..4 {
        shop.create(&json!({
            "apiVersion": "batch/v1", "kind": "CronJob", "metadata": { "name": format!("report-{index}") },
            "spec": { "schedule": "* * * * *", "successfulJobsHistoryLimit": 1, "jobTemplate": { "spec": job(index * 7) } },
        }));
    }
    wait_for_all(shop);
}

fn job(seconds: u32) -> Value {
    json!({ "template": { "spec": { "restartPolicy": "Never", "containers": [busybox(&format!("sleep {seconds}"))] } } })
}

fn change(cluster: &Cluster, shop: &Namespace, round: usize) {
    cluster.kubectl(&["rollout", "restart", "--namespace", &shop.name, "deployment,statefulset,daemonset"]);
    wait_for_all(shop);
    for replicas in [6, 3] {
        shop.patch("Deployment", "web/scale", &json!({ "spec": { "replicas": replicas } }));
        wait_for_all(shop);
    }
    let node = ["node-1", "node-2"][round % 2];
    cluster.kubectl(&["drain", node, "--ignore-daemonsets"]);
    cluster.kubectl(&["uncordon", node]);
    wait_for_all(shop);
}

fn wait_for_all(shop: &Namespace) {
    for (kind, name) in [("Deployment", "web"), ("Deployment", "single"), ("StatefulSet", "store")] {
        wait_for_rollout(shop, kind, name);
    }
}
