//! A pool of played nodes whose pods the real scheduler places, and its drain through the real eviction API.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{cordon, is_unschedulable, items, replica_set, sized_node};
use crate::harness::{Cluster, Namespace, Output, PodState, Run, eventually, merged, name_of, pdb};

/// How often Pending pods are made afresh before their verdict is believed. The first may predate a node's change.
const RETRIES: u32 = 3;

pub struct Pool<'c> {
    cluster: &'c Cluster,
    pub namespace: Namespace,
    pub nodes: Vec<String>,
    replicas: usize,
}

#[derive(Debug, PartialEq)]
pub enum Failure {
    /// A budget waits for pods that no node takes.
    Stuck,
    LeftPending,
}

impl<'c> Pool<'c> {
    pub fn new(cluster: &'c Cluster, prefix: &str) -> Self {
        Self { cluster, namespace: cluster.namespace(prefix), nodes: Vec::new(), replicas: 0 }
    }

    pub fn add_node(&mut self, cpus: u32, changes: Value) -> String {
        let name = format!("{}-{}", self.namespace.name, self.nodes.len());
        let labels = json!({ "metadata": { "labels": { "pool": self.namespace.name } } });
        self.cluster.create(&merged(merged(sized_node(&name, cpus), labels), changes));
        self.nodes.push(name.clone());
        name
    }

    /// Starts as many of the replicas as the scheduler finds room for, and returns how many those are.
    pub fn run(&mut self, name: &str, replicas: usize, spec: Value) -> usize {
        let spec = merged(spec, json!({ "nodeSelector": { "pool": self.namespace.name } }));
        self.namespace.create(&replica_set(name, replicas, spec));
        self.replicas += replicas;
        let pending = self.pending().len();
        if pending > 0 {
            self.namespace.patch("replicasets", name, &json!({ "spec": { "replicas": replicas - pending } }));
            self.replicas -= pending;
            self.settle();
        }
        replicas - pending
    }

    pub fn guard(&self, name: &str, rule: Value) {
        self.namespace.create(&pdb(name, rule));
        self.wait_for_budgets(&self.settle());
    }

    /// Runs a drain command on these nodes, for JSON.
    pub fn ask(&self, command: &str, nodes: &[String], flags: &[&str]) -> Output {
        self.cluster.kubegap(&[command, "-o", "json"]).args(nodes).args(flags).run()
    }

    /// Drains the nodes at once. If they `return`, they then take pods again.
    pub fn drain(&self, nodes: &[String], returns: bool) -> Result<(), Failure> {
        nodes.iter().for_each(|node| drop(self.cluster.patch("nodes", node, &cordon(Vec::new()))));
        let mut refusals = 0;
        loop {
            let pods = self.settle();
            let left =
                pods.iter().filter(|pod| nodes.iter().any(|node| pod["spec"]["nodeName"] == **node)).collect_vec();
            if left.is_empty() {
                break;
            }
            self.wait_for_budgets(&pods);
            match left.iter().filter(|pod| self.namespace.evict(&name_of(pod)).is_ok()).count() {
                0 if refusals == RETRIES => return Err(Failure::Stuck),
                0 => refusals += 1,
                _ => refusals = 0,
            }
            if refusals > 0 {
                self.renew(&pods);
            }
        }
        let open = json!({ "spec": { "unschedulable": null, "taints": null } });
        nodes.iter().filter(|_| returns).for_each(|node| drop(self.cluster.patch("nodes", node, &open)));
        if self.pending().is_empty() { Ok(()) } else { Err(Failure::LeftPending) }
    }

    /// Drains each batch of a plan in turn.
    pub fn follow(&self, plan: &Value, returns: bool) -> Result<(), Failure> {
        let nodes = |batch: &Value| serde_json::from_value::<Vec<String>>(batch["nodes"].clone()).unwrap();
        items(&plan["batches"]).iter().try_for_each(|batch| self.drain(&nodes(batch), returns))
    }

    /// The pods that the scheduler refuses again and again.
    fn pending(&self) -> Vec<Value> {
        let refused = || self.settle().into_iter().filter(is_unschedulable).collect_vec();
        (0..RETRIES).fold(refused(), |pods, _| {
            if pods.is_empty() {
                pods
            } else {
                self.renew(&pods);
                refused()
            }
        })
    }

    /// A new pod is tried at once, while an old one may be backing off.
    fn renew(&self, pods: &[Value]) {
        for pod in pods.iter().filter(|pod| is_unschedulable(pod)) {
            // It is kept if it has been bound meanwhile.
            let unchanged = json!({ "preconditions": { "resourceVersion": pod["metadata"]["resourceVersion"] } });
            self.namespace.request("DELETE", &self.namespace.path("pods", &name_of(pod)), &unchanged).ok();
        }
    }

    /// Plays the kubelets until every replica is ready or has been refused, and returns the pods.
    fn settle(&self) -> Vec<Value> {
        eventually("each pod to be ready or refused", || {
            let pods = self.namespace.list("pods", "");
            let is_running = |pod: &Value| pod["status"]["phase"] == "Running";
            for pod in pods.iter().filter(|pod| pod["spec"]["nodeName"].is_string() && !is_running(pod)) {
                self.namespace.report(pod, PodState::Ready).ok();
            }
            let settled = pods.iter().filter(|pod| is_running(pod) || is_unschedulable(pod)).count();
            let is_done = (settled, pods.len()) == (self.replicas, self.replicas);
            if is_done { Ok(pods) } else { Err(format!("{settled} of {}, for {}", pods.len(), self.replicas)) }
        })
    }

    /// Until they count at least the running ones of these pods.
    fn wait_for_budgets(&self, pods: &[Value]) {
        eventually("the budgets to catch up", || {
            let is_behind = |budget: &Value| {
                let own = pods.iter().filter(|pod| pod["metadata"]["labels"]["app"] == budget["metadata"]["name"]);
                let (status, running) =
                    (&budget["status"], own.filter(|pod| pod["status"]["phase"] == "Running").count());
                status["observedGeneration"] != 1
                    || status["currentHealthy"].as_u64() < Some(running as u64)
                    || status["disruptedPods"].is_object()
            };
            let behind = self.namespace.list("poddisruptionbudgets", "").into_iter().find(is_behind);
            behind.map_or(Ok(()), |budget| Err(budget["status"].to_string()))
        });
    }
}
