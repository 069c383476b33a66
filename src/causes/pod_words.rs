//! Commands and phrases that the causes of a failing pod share.

use crate::advice::{kubectl, quoted};
use crate::kinds::pod::Crashes;
use crate::kinds::{Builtin, Object};
use crate::snapshot::Snapshot;

/// What [`edit`] reads, and Events.
pub const OWNERS_AND_EVENTS: &[Builtin] =
    &[Builtin::Event, Builtin::Deployment, Builtin::ReplicaSet, Builtin::StatefulSet, Builtin::DaemonSet, Builtin::Job];

/// Opens the object whose template the pod is made from.
pub fn edit(object: &Object, snapshot: &Snapshot<'_>) -> String {
    kubectl("edit", &snapshot.state.top_controller(object).unwrap_or_else(|| object.reference()))
}

pub fn describe(pod: &Object) -> String {
    kubectl("describe", &pod.reference())
}

pub fn logs(pod: &Object, container: &str) -> String {
    format!("{} -c {}", kubectl("logs", &pod.reference()), quoted(container))
}

pub fn logs_of_last_run(pod: &Object, crashes: &Crashes) -> String {
    format!("{} -c {}", kubectl("logs --previous", &pod.reference()), quoted(&crashes.container))
}

/// `Container app of pod web-0`, to begin a sentence.
pub fn crashed_container(pod: &Object, crashes: &Crashes) -> String {
    let role = if crashes.is_init { "Init container" } else { "Container" };
    format!("{role} {} of pod {}", crashes.container, pod.name)
}
