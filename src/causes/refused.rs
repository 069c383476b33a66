//! The API server refuses to create a workload's pods.

use super::{Cause, Obstacle};
use crate::advice::{Advice, Step, kubectl, quoted};
use crate::kinds::Object;
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: &[], recognise };

/// Only Deployments and ReplicaSets record a refusal in their status.
fn recognise<'s>(object: &'s Object, _: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let failure = object.workload()?.status.as_ref()?.conditions.when("ReplicaFailure", true)?;
    if failure.reason == "FailedDelete" {
        return None;
    }
    let (reason, detail) = classify(&failure.message);
    let obstacle = Obstacle::new(reason, object, move |_| {
        Advice::new("new pods are refused", "The API server refuses new pods.")
            .quote(object, &failure.message)
            .then(step(reason, object, &failure.message))
    });
    Some(obstacle.detail(detail).dated(failure.changed))
}

fn step(reason: Reason, object: &Object, message: &str) -> Step {
    match reason {
        Reason::Quota => Step::new("Free some of the quota, fit the pods' requests to it, or have it raised. A rollout needs room for its surge pods too.")
            .run(format!("kubectl describe resourcequota -n {}", quoted(&object.namespace)))
            .risk("A higher quota lets the namespace take more of the cluster."),
        Reason::Admission if message.contains("failed calling webhook") => Step::new("Restore the service behind the webhook.")
            .run("kubectl get validatingwebhookconfigurations,mutatingwebhookconfigurations".to_owned())
            .risk("Removing it, or setting failurePolicy: Ignore, admits pods without its checks and its changes."),
        Reason::Admission => Step::new("Change the pod template, or create what it refers to, so that it is admitted.")
            .run(kubectl("describe", &object.reference()))
            .risk("An exemption from the policy lets through what the policy is there to stop."),
        _ => Step::new("Read the events, and the log of its controller.").run(kubectl("describe", &object.reference())),
    }
}

/// The reason for a refusal, and the quota, webhook or policy that its message names.
fn classify(message: &str) -> (Reason, &str) {
    let named = |marks: &[&str]| {
        let rest = marks.iter().find_map(|mark| message.split_once(mark))?.1;
        rest.split([',', ':', '"', '\'', ' ']).next()
    };
    if let Some(gate) = named(&["webhook \"", "ValidatingAdmissionPolicy '"]) {
        (Reason::Admission, gate)
    } else if let Some(quota) = named(&["exceeded quota: ", "failed quota: ", "status unknown for quota: "]) {
        (Reason::Quota, quota)
    } else if message.contains("insufficient quota") {
        (Reason::Quota, "")
    } else if message.contains("is forbidden") || message.contains("is invalid") {
        (Reason::Admission, "")
    } else {
        (Reason::NotCreated, "")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_is_named_after_what_refused() {
        for (message, reason, detail) in [
            (r#"pods "a" is forbidden: exceeded quota: team, requested: pods=1"#, Reason::Quota, "team"),
            (r#"pods "a" is forbidden: failed quota: team: must specify limits.cpu"#, Reason::Quota, "team"),
            (r#"admission webhook "a.test" denied the request: exceeded quota: x"#, Reason::Admission, "a.test"),
            (r#"pods "a" is forbidden: ValidatingAdmissionPolicy 'tags' with binding"#, Reason::Admission, "tags"),
            (r#"pods "quota-api-" is forbidden: violates PodSecurity "restricted:latest""#, Reason::Admission, ""),
            ("etcdserver: request timed out", Reason::NotCreated, ""),
        ] {
            assert_eq!(classify(message), (reason, detail), "{message}");
        }
    }
}
