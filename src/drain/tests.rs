//! Seeded random pools, drained by schedulers that make any choice which the filter allows. The real one prefers
//! empty nodes, and so seldom tries a plan hard.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;
use serde_json::{Value, json};

use super::evacuation::Evacuation;
use super::guards::Guards;
use super::sampler::{Sampler, TASTES, Taste};
use super::{Batch, Plan, Upgrade};
use crate::checks::Context;
use crate::engine::Engine;
use crate::kinds::{Builtin, Decoder};
use crate::model::Time;
use crate::scheduling::{Filter, HostId, Placement};
use crate::source::script::{Changes, Player};
use crate::state::State;
use crate::update::Origin;

const ZONE: &str = "topology.kubernetes.io/zone";
const HOST: &str = "kubernetes.io/hostname";

struct App {
    spec: Value,
    /// The host of each replica, once it has one.
    hosts: Vec<Option<HostId>>,
    /// `maxUnavailable`.
    allowed: Option<usize>,
}

fn random_nodes(random: &mut Rng) -> Vec<Value> {
    let (zones, is_mixed) = (random.usize(1..=3), random.u32(..4) == 0);
    let node = |number: usize| {
        let (name, cpu) = (format!("n{number}"), if is_mixed { 2 * random.u32(1..=3) } else { 4 });
        json!({
            "apiVersion": "v1", "kind": "Node",
            "metadata": { "name": name, "labels": { HOST: name, ZONE: (number % zones).to_string() } },
            "status": { "allocatable": { "cpu": cpu, "memory": "8Gi", "pods": 12 } },
        })
    };
    (0..3 + zones + usize::from(is_mixed)).map(node).collect()
}

fn random_app(random: &mut Rng, number: usize) -> App {
    let requests = json!({ "cpu": random.choice([0.25, 0.5, 1.0, 1.0, 1.5, 2.0]), "memory": random.choice(["256Mi", "1Gi", "3Gi"]) });
    let mut spec = json!({ "containers": [{ "name": "app", "resources": { "requests": requests } }] });
    for _ in 0..2 {
        let key = random.choice([HOST, ZONE]);
        let app = if random.u32(..4) == 0 { random.usize(..=number) } else { number };
        let term = json!({ "topologyKey": key, "labelSelector": { "matchLabels": { "app": app.to_string() } } });
        let required = json!({ "requiredDuringSchedulingIgnoredDuringExecution": [term] });
        match random.u32(..30) {
            0..3 => spec["affinity"]["podAntiAffinity"] = required,
            3 => spec["affinity"]["podAffinity"] = required,
            4 | 5 => {
                spec["topologySpreadConstraints"] = json!([term]);
                let constraint = &mut spec["topologySpreadConstraints"][0];
                constraint["whenUnsatisfiable"] = json!("DoNotSchedule");
                constraint["maxSkew"] = json!(random.choice([1, 1, 2]));
                constraint["nodeTaintsPolicy"] = json!(random.choice(["Ignore", "Ignore", "Honor"]));
            }
            6 => spec["nodeSelector"] = json!({ ZONE: "0" }),
            7 => spec["containers"][0]["ports"] = json!([{ "hostPort": 80 }]),
            _ => {}
        }
    }
    App {
        spec,
        hosts: vec![None; random.usize(1..=5)],
        allowed: random.choice([None, Some(1), Some(1), Some(1), Some(2)]).flatten(),
    }
}

fn loaded(decoder: &Decoder, nodes: &[Value], apps: &[App]) -> Engine {
    let mut put = nodes.to_vec();
    for (number, App { spec, hosts, allowed }) in apps.iter().enumerate() {
        let (name, labels) = (format!("app-{number}"), json!({ "app": number.to_string() }));
        let (metadata, selector) = (json!({ "namespace": "a", "name": name }), json!({ "matchLabels": labels }));
        let template = json!({ "metadata": { "labels": labels }, "spec": spec });
        put.push(json!({ "apiVersion": "apps/v1", "kind": "ReplicaSet", "metadata": metadata, "spec": { "replicas": hosts.len(), "template": template } }));
        put.extend(allowed.map(|allowed| {
            let status = json!({ "observedGeneration": 1, "disruptionsAllowed": allowed, "currentHealthy": hosts.len() });
            let spec = json!({ "selector": selector, "maxUnavailable": allowed });
            json!({ "apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": metadata, "spec": spec, "status": status })
        }));
        for (replica, host) in hosts.iter().enumerate() {
            let owner = json!({ "apiVersion": "apps/v1", "kind": "ReplicaSet", "name": name, "controller": true });
            let metadata = json!({ "namespace": "a", "name": format!("{name}-{replica}"), "labels": labels, "ownerReferences": [owner] });
            let status = json!({ "phase": "Running", "conditions": [{ "type": "Ready", "status": "True" }] });
            let mut pod =
                json!({ "apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec, "status": status });
            pod["spec"]["nodeName"] = json!(host.map(|host| format!("n{host}")));
            put.push(pod);
        }
    }
    let engine = Engine::for_one_shot(Arc::default());
    let mut player = Player::new(decoder, &engine, Time::from_unix(1_800_000_000));
    player.serve_builtins();
    player.play(&Changes { put, ..Changes::default() }, Origin::List).unwrap();
    engine
}

/// Gives each replica that fits the emptiest node, and drops the others.
fn schedule(state: &State, apps: &mut [App]) {
    let mut placement = Placement::new(state);
    apps.iter_mut().for_each(|app| app.hosts.clear());
    for pod in state.all(Builtin::Pod.kind()) {
        let (id, app) = (placement.cohort_of(pod).unwrap(), pod.labels.get("app").unwrap().parse::<usize>().unwrap());
        let host = Filter::new(&placement, id).into_hosts().max_by_key(|&host| placement.hosts[host].free[0]);
        apps[app].hosts.extend(host.inspect(|&host| placement.place(id, host)).map(Some));
    }
}

#[test]
fn batches_that_have_a_proof_hold_wherever_the_scheduler_puts_the_pods() {
    let is_full = std::env::var("KUBEGAP_DRAIN_TRIALS").is_ok_and(|trials| trials == "full");
    let (decoder, mut outcomes) = (Decoder::new(Arc::default()), BTreeMap::<_, Vec<u64>>::new());
    for seed in 0..if is_full { 500 } else { 60 } {
        let mut random = Rng::with_seed(seed);
        let nodes = random_nodes(&mut random);
        let mut apps = (0..random.usize(2..=8)).map(|number| random_app(&mut random, number)).collect_vec();
        loaded(&decoder, &nodes, &apps).read(|state| schedule(state, &mut apps));
        let outcome = loaded(&decoder, &nodes, &apps).read(|state| {
            let (context, removes) = (Context::new(state, Time::from_unix(1_800_000_000)), random.u32(..5) == 0);
            let chosen = state.all(Builtin::Node.kind()).take(if removes { 2 } else { usize::MAX }).collect_vec();
            let plan = Plan::new(&context, &chosen, Upgrade { surge: 0, max_unavailable: usize::MAX, removes });
            let mut evacuation = Evacuation::new(state, &chosen);
            let hosts = |batch: &Batch<'_>| {
                batch.nodes.iter().filter_map(|node| evacuation.placement.host(&node.name)).collect_vec()
            };
            let (batches, guards) = (plan.batches.iter().map(hosts).collect_vec(), Guards::new(&context, &evacuation));
            assert_eq!(batches.concat().len() + plan.blocked.len(), chosen.len());

            let mut sampler = Sampler::new(&mut evacuation, &guards, !removes, seed + 1);
            let holds = TASTES.into_iter().cycle().take(30).all(|taste| sampler.run(&batches, taste).is_some());
            let has_proof = plan.batches.iter().all(|batch| batch.undecided.is_empty());
            assert!(holds || !has_proof, "the plan of seed {seed} failed");
            let in_turn = (0..chosen.len()).map(|host| vec![host]).collect_vec();
            match (plan.blocked.is_empty(), has_proof) {
                (true, true) => "proven",
                (true, false) if holds => "sampled",
                (true, false) => "sampled, and failed in other runs",
                _ if sampler.run(&in_turn, Taste::Emptiest).is_some() => "refused, and drained",
                _ => "refused",
            }
        });
        outcomes.entry(outcome).or_default().push(seed);
    }
    let counts = outcomes.iter().map(|(outcome, seeds)| (outcome, seeds.len())).collect_vec();
    println!("{counts:?}");
    assert!(["proven", "refused"].iter().all(|outcome| outcomes[outcome].len() >= 10), "{counts:?}");
}
