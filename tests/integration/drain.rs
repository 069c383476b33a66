//! `can-drain` and `plan-drain`, held to what the real scheduler and the real eviction API then do.
//!
//! Many small clusters stand side by side on one control plane. Each has a namespace, and a label on its nodes that its
//! pods select.

mod dumps;
mod fit;
mod plans;
mod pool;
mod trials;

use std::env;
use std::sync::Mutex;
use std::thread;

use serde_json::{Value, json};

use crate::harness::{Cluster, deployment, merged, node};

fn cluster_with_scheduler() -> Cluster {
    Cluster::dedicated(&["--scheduler", "--controllers=replicaset,disruption"])
}

/// `KUBEGAP_DRAIN_TRIALS=full` chooses the larger number.
fn trials(short: u64, full: u64) -> u64 {
    if env::var("KUBEGAP_DRAIN_TRIALS").is_ok_and(|trials| trials == "full") { full } else { short }
}

/// Runs `work` on each item, some at a time, and keeps their order.
fn in_parallel<T: Send, R: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let queue = Mutex::new(items.into_iter().enumerate().collect::<Vec<_>>());
    let next = || queue.lock().unwrap().pop();
    let mut results: Vec<(usize, R)> = thread::scope(|scope| {
        let worker = || std::iter::from_fn(next).map(|(place, item)| (place, work(item))).collect::<Vec<_>>();
        let workers: Vec<_> = (0..8).map(|_| scope.spawn(worker)).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    results.sort_by_key(|(place, _)| *place);
    results.into_iter().map(|(_, result)| result).collect()
}

/// A ready node with that many CPUs.
fn sized_node(name: &str, cpus: u32) -> Value {
    let allocatable = json!({ "cpu": cpus.to_string(), "memory": "8Gi", "pods": "30" });
    let conditions = json!([{ "type": "Ready", "status": "True" }]);
    merged(
        node(name),
        json!({ "status": { "capacity": allocatable, "allocatable": allocatable, "conditions": conditions } }),
    )
}

/// What `kubectl cordon` and the node lifecycle controller write between them.
fn cordon(mut taints: Vec<Value>) -> Value {
    taints.push(json!({ "key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule" }));
    json!({ "spec": { "unschedulable": true, "taints": taints } })
}

fn requesting(requests: Value) -> Value {
    json!({ "containers": [{ "name": "app", "image": "app:1", "resources": { "requests": requests } }] })
}

/// Its pods are labelled `app=NAME`, and go at once when they are evicted.
fn replica_set(name: &str, replicas: usize, spec: Value) -> Value {
    let template = json!({ "spec": merged(json!({ "terminationGracePeriodSeconds": 0 }), spec) });
    merged(deployment(name, replicas as u32), json!({ "kind": "ReplicaSet", "spec": { "template": template } }))
}

fn apart_by(topology_key: &str, app: &str) -> Value {
    let term = json!({ "topologyKey": topology_key, "labelSelector": { "matchLabels": { "app": app } } });
    json!({ "affinity": { "podAntiAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": [term] } } })
}

/// A claim, after the volume that it is bound to. `volume` is merged into that one's spec.
fn bound_claim(namespace: &str, name: &str, volume: Value) -> [Value; 2] {
    let (volume_name, size) = (format!("{namespace}-{name}"), json!({ "storage": "1Gi" }));
    let spec = json!({
        "capacity": size, "accessModes": ["ReadWriteMany"], "claimRef": { "namespace": namespace, "name": name },
        "csi": { "driver": "disk.example.test", "volumeHandle": volume_name },
    });
    [
        json!({ "apiVersion": "v1", "kind": "PersistentVolume", "metadata": { "name": volume_name }, "spec": merged(spec, volume) }),
        json!({
            "apiVersion": "v1", "kind": "PersistentVolumeClaim",
            "metadata": { "namespace": namespace, "name": name, "annotations": { "pv.kubernetes.io/bind-completed": "yes" } },
            "spec": { "accessModes": ["ReadWriteMany"], "resources": { "requests": size }, "volumeName": volume_name },
        }),
    ]
}

fn reachable_from(key: &str, value: &str) -> Value {
    let term = json!({ "matchExpressions": [{ "key": key, "operator": "In", "values": [value] }] });
    json!({ "nodeAffinity": { "required": { "nodeSelectorTerms": [term] } } })
}

fn mounting(claim: &str) -> Value {
    json!({ "volumes": [{ "name": "data", "persistentVolumeClaim": { "claimName": claim } }] })
}

fn is_unschedulable(pod: &Value) -> bool {
    let mut conditions = pod["status"]["conditions"].as_array().into_iter().flatten();
    pod["spec"]["nodeName"].is_null() && conditions.any(|condition| condition["reason"] == "Unschedulable")
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("{list} is no list"))
}
