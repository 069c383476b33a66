//! Tests on real kubelets and containerd. `tests/run` leaves this module out where a machine cannot run them.

mod walls;

use serde_json::{Value, json};

use crate::harness::{deployment, merged};

/// A container that runs this script, which ends at once on SIGTERM if it ends with [`IDLE`].
pub fn busybox(script: &str) -> Value {
    json!({ "name": "app", "image": "busybox:1", "command": ["sh", "-c", script] })
}

pub const IDLE: &str = "trap 'exit 0' TERM; sleep 99999 & wait";

/// A Deployment of one container, whose pods are labelled `app=NAME`.
pub fn running(name: &str, replicas: u32, container: Value) -> Value {
    merged(deployment(name, replicas), json!({ "spec": { "template": { "spec": { "containers": [container] } } } }))
}
