//! Tests on real kubelets and containerd. `tests/run` leaves this module out where a machine cannot run them.

mod culprits;
mod failures;
mod healthy;
mod image;
mod lost;
mod reload;
mod upgrade;
mod walls;

use serde_json::{Value, json};
use std::env;
use std::time::Duration;

use crate::harness::{Api, deployment, eventually_within, merged};

/// The length that proves a claim if `KUBEGAP_NODES_FULL` is set, and otherwise the one that CI has time for.
fn length<T>(short: T, full: T) -> T {
    if env::var_os("KUBEGAP_NODES_FULL").is_some_and(|value| !value.is_empty()) { full } else { short }
}

/// For what takes a kubelet several runs of a container, or the node controller its grace period.
const LONG_PATIENCE: Duration = Duration::from_mins(10);

/// A container that runs this script, which ends at once on SIGTERM if it ends with [`IDLE`].
pub fn busybox(script: &str) -> Value {
    json!({ "name": "app", "image": "busybox:1", "command": ["sh", "-c", script] })
}

pub const IDLE: &str = "trap 'exit 0' TERM; sleep 99999 & wait";

/// A Deployment of one container, whose pods are labelled `app=NAME`.
pub fn running(name: &str, replicas: u32, container: Value) -> Value {
    merged(deployment(name, replicas), json!({ "spec": { "template": { "spec": { "containers": [container] } } } }))
}

/// Waits until a Deployment or StatefulSet has as many pods as it wants, all of them new and ready.
#[track_caller]
fn wait_for_rollout(namespace: &Api, kind: &str, name: &str) {
    eventually_within(LONG_PATIENCE, &format!("the rollout of {name}"), || {
        let workload = namespace.get(kind, name);
        let (status, wanted) = (&workload["status"], &workload["spec"]["replicas"]);
        let done = status["observedGeneration"] == workload["metadata"]["generation"]
            && ["replicas", "updatedReplicas", "readyReplicas"].iter().all(|count| status[count] == *wanted);
        done.then_some(()).ok_or_else(|| status.to_string())
    });
}
