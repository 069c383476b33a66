//! Seeded random pools with budgets. Each plan is carried out, and each refused pool is tried one node at a time.

use fastrand::Rng;
use itertools::Itertools;
use serde_json::json;

use super::pool::Pool;
use super::{apart_by, cluster_with_scheduler, in_parallel, items, requesting, trials};
use crate::harness::{Cluster, merged};

const ZONE: &str = "topology.kubernetes.io/zone";

/// From nearly empty to full, with the rules that stall real upgrades.
fn random_pool<'c>(cluster: &'c Cluster, random: &mut Rng) -> Pool<'c> {
    let mut pool = Pool::new(cluster, "pool");
    let (zones, is_mixed) = (random.usize(1..=3), random.u32(..4) == 0);
    let mut room = 0;
    for number in 0..random.usize(3..=6) {
        let cpus = if is_mixed { random.choice([2, 4, 6]).unwrap() } else { 4 };
        pool.add_node(
            cpus,
            json!({ "metadata": { "labels": { ZONE: format!("{}-{}", pool.namespace.name, number % zones) } } }),
        );
        room += 1000 * cpus as usize;
    }
    let mut left = room * random.usize(35..=105) / 100;
    for name in (0..10).map(|number| format!("app-{number}")) {
        let cpu = random.choice([250, 500, 1000, 1000, 1500, 2000]).unwrap();
        let replicas = random.usize(1..=5).min(left / cpu);
        let selector = json!({ "matchLabels": { "app": name } });
        let spread = json!({ "topologyKey": ZONE, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule", "labelSelector": selector });
        let rule = match random.u32(..12) {
            0 | 1 => apart_by("kubernetes.io/hostname", &name),
            2 => json!({ "topologySpreadConstraints": [spread] }),
            3 => json!({ "nodeSelector": { ZONE: format!("{}-0", pool.namespace.name) } }),
            _ => json!({}),
        };
        let budget = match random.u32(..40) {
            0 => Some(json!({ "maxUnavailable": 0 })),
            1..6 => Some(json!({ "maxUnavailable": "50%" })),
            6..30 => Some(json!({ "maxUnavailable": 1 })),
            _ => None,
        };
        if replicas == 0 {
            continue;
        }
        let running =
            pool.run(&name, replicas, merged(requesting(json!({ "cpu": format!("{cpu}m"), "memory": "256Mi" })), rule));
        left -= running * cpu;
        budget.filter(|_| running > 0).into_iter().for_each(|rule| pool.guard(&name, rule));
    }
    pool
}

#[test]
fn a_safe_plan_runs_to_its_end_and_a_refused_pool_is_seldom_one_that_drains() {
    let cluster = cluster_with_scheduler();
    let outcomes = in_parallel(0..trials(8, 300), |seed| {
        let mut random = Rng::with_seed(seed);
        let pool = random_pool(&cluster, &mut random);
        let returns = random.u32(..5) > 0;
        let (nodes, flags) = if returns { (&pool.nodes[..], &[][..]) } else { (&pool.nodes[..2], &["--remove"][..]) };
        let answer = pool.ask("plan-drain", nodes, flags);
        let plan = answer.json();
        assert_eq!(answer.code, i32::from(!items(&plan["blocked"]).is_empty()), "{answer:?}");
        if answer.code == 0 {
            let planned = items(&plan["batches"]).iter().flat_map(|batch| items(&batch["nodes"]));
            assert_eq!(planned.map(|node| node.as_str().unwrap()).sorted().collect_vec(), nodes);
            assert_eq!(pool.follow(&plan, returns), Ok(()), "seed {seed}: {plan:#}");
            println!("seed {seed} ran, with {} undecided", plan.to_string().matches("competition").count());
            return (true, true);
        }
        let drains = nodes.chunks(1).try_for_each(|node| pool.drain(node, returns)).is_ok();
        if drains {
            println!("seed {seed} was refused, and drained: {}", plan["blocked"][0]["message"]);
        }
        (false, drains)
    });
    let [safe, stuck, drained] =
        [(true, true), (false, false), (false, true)].map(|outcome| outcomes.iter().filter(|&&o| o == outcome).count());
    println!("{} pools: {safe} plans ran; of those refused, {stuck} failed and {drained} drained", outcomes.len());
    assert!(safe > 0, "no pool had a plan");
    // The scheduler breaks ties at random, so a share can be asked only of many.
    assert!(outcomes.len() < 50 || drained * 10 <= stuck + drained);
}
