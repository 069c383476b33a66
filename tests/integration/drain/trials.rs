//! Five pools whose drains stick although every budget allows an eviction.

use serde_json::{Value, json};

use super::pool::{Failure, Pool};
use super::{apart_by, bound_claim, cluster_with_scheduler, in_parallel, items, mounting, reachable_from, requesting};
use crate::harness::Cluster;

fn pool_of<'c>(cluster: &'c Cluster, prefix: &str, nodes: usize) -> Pool<'c> {
    let mut pool = Pool::new(cluster, prefix);
    (0..nodes).for_each(|_| drop(pool.add_node(4, json!({}))));
    pool
}

fn run_guarded(pool: &mut Pool<'_>, name: &str, replicas: usize, spec: Value) {
    assert_eq!(pool.run(name, replicas, spec), replicas);
    pool.guard(name, json!({ "maxUnavailable": 1 }));
}

/// The first node has two pods of one budget, and neither has anywhere to go.
#[track_caller]
fn assert_never_drains(pool: &Pool<'_>, reason: &str, words: &str) {
    let forecast = pool.ask("can-drain", &pool.nodes[..1], &[]).exits(1).json()["nodes"][0].take();
    assert_eq!([&forecast["verdict"], &forecast["strands"][0]["reason"]], ["never", reason], "{forecast:#}");
    assert!(forecast["strands"][0]["message"].as_str().unwrap().contains(words), "{forecast:#}");
}

fn a_sole_gpu_node(cluster: &Cluster) {
    let mut pool = Pool::new(cluster, "gpu");
    let gpus = json!({ "example.test/gpu": "2" });
    pool.add_node(4, json!({ "status": { "capacity": gpus, "allocatable": gpus } }));
    pool.add_node(4, json!({}));
    let container = json!({ "name": "app", "image": "app:1", "resources": { "limits": { "example.test/gpu": "1" } } });
    run_guarded(&mut pool, "model", 2, json!({ "containers": [container] }));
    assert_never_drains(&pool, "resources", "needs 1 of example.test/gpu");
    let plan = pool.ask("plan-drain", &pool.nodes, &[]).exits(1).json();
    assert_eq!((&plan["blocked"][0]["name"], &plan["surgeNeeded"]), (&json!(pool.nodes[0]), &json!(1)), "{plan:#}");
    assert_eq!(pool.drain(&pool.nodes[..1], true), Err(Failure::Stuck));
}

fn no_spare_cpu(cluster: &Cluster) {
    for adds_surge in [false, true] {
        let mut pool = pool_of(cluster, "full", 3);
        run_guarded(&mut pool, "web", 6, requesting(json!({ "cpu": "1500m" })));
        assert_never_drains(&pool, "resources", "needs 1.5 CPU, and the most that is free is 1.0, on");
        let plan = pool.ask("plan-drain", &pool.nodes, &[]).exits(1).json();
        assert_eq!((items(&plan["blocked"]).len(), &plan["surgeNeeded"]), (3, &json!(1)), "{plan:#}");
        if adds_surge {
            let plan = pool.ask("plan-drain", &pool.nodes, &["--surge", "1"]).exits(0).json();
            pool.add_node(4, json!({}));
            assert_eq!(pool.follow(&plan, true), Ok(()));
        } else {
            assert_eq!(pool.drain(&pool.nodes[..1], true), Err(Failure::Stuck));
        }
    }
}

fn local_volumes(cluster: &Cluster) {
    let mut pool = pool_of(cluster, "local", 2);
    for object in bound_claim(&pool.namespace.name, "data", reachable_from("kubernetes.io/hostname", &pool.nodes[0])) {
        cluster.create(&object);
    }
    run_guarded(&mut pool, "store", 2, mounting("data"));
    assert_never_drains(&pool, "volume", "mounts the claim data");
    let plan = pool.ask("plan-drain", &pool.nodes, &[]).exits(1).json();
    assert_eq!((&plan["blocked"][0]["reason"], &plan["surgeNeeded"]), (&json!("volume"), &Value::Null), "{plan:#}");
    assert_eq!(pool.drain(&pool.nodes[..1], true), Err(Failure::Stuck));
}

/// One node drains, and its pod waits for it. A second sticks unless the first has come back.
fn required_anti_affinity(cluster: &Cluster) {
    let mut pool = pool_of(cluster, "apart", 3);
    run_guarded(&mut pool, "quorum", 3, apart_by("kubernetes.io/hostname", "quorum"));
    let forecast =
        pool.ask("can-drain", &pool.nodes[..1], &["--fail-on", "stranded"]).exits(1).json()["nodes"][0].take();
    assert_eq!([&forecast["verdict"], &forecast["strands"][0]["reason"]], ["drains", "anti-affinity"], "{forecast:#}");
    let plan = pool.ask("plan-drain", &pool.nodes, &[]).exits(0).json();
    assert!(
        items(&plan["batches"]).iter().map(|batch| &batch["waiting"][0]["reason"]).eq(["pending"; 3].iter()),
        "{plan:#}"
    );
    assert_eq!(pool.follow(&plan, true), Ok(()));

    assert_eq!(pool.ask("plan-drain", &pool.nodes, &["--remove"]).exits(1).json()["batches"], json!([]));
    assert_eq!(pool.drain(&pool.nodes[..1], false), Err(Failure::LeftPending));
    assert_eq!(pool.drain(&pool.nodes[1..2], false), Err(Failure::Stuck));
}

/// Each of nine nodes can be drained alone, and only three of them can go.
fn a_whole_pool(cluster: &Cluster) {
    let mut pool = pool_of(cluster, "whole", 9);
    for name in ["a", "b", "c", "d", "e", "f"] {
        run_guarded(&mut pool, name, 4, requesting(json!({ "cpu": "1" })));
    }
    pool.ask("can-drain", &pool.nodes, &["--fail-on", "stranded,undecided"]).exits(0);
    let plan = pool.ask("plan-drain", &pool.nodes, &["--remove"]).exits(1).json();
    assert_eq!((items(&plan["blocked"]).len(), &plan["surgeNeeded"]), (6, &json!(6)), "{plan:#}");
    assert_eq!(pool.follow(&plan, false), Ok(()));
    assert!(pool.drain(&[plan["blocked"][0]["name"].as_str().unwrap().to_owned()], false).is_err());
}

#[test]
fn drains_that_would_stick_are_refused_and_their_ways_out_work() {
    let cluster = cluster_with_scheduler();
    let trials: [fn(&Cluster); 5] =
        [a_sole_gpu_node, no_spare_cpu, local_volumes, required_anti_affinity, a_whole_pool];
    in_parallel(trials, |trial| trial(&cluster));
}
