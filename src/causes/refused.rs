//! The API server refuses to create a workload's pods: for a quota, a webhook or a policy.

use super::{Cause, Obstacle, dead_webhook};
use crate::advice::{Advice, Step, kubectl, quoted};
use crate::finding::Topic;
use crate::kinds::event::WarningReason;
use crate::kinds::{Builtin, Object};
use crate::model::{Reason, Time};
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause {
    reads: &[
        Builtin::Pod,
        Builtin::Service,
        Builtin::ResourceQuota,
        Builtin::ValidatingWebhooks,
        Builtin::MutatingWebhooks,
    ],
    recognise,
};

const REFUSES: &str = "The API server refuses new pods.";

fn recognise<'s>(object: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let Some((message, since)) = refusal(object, snapshot) else {
        let pods = Builtin::Pod.resource();
        let dead = || dead_webhook::intercepting("CREATE", pods, &object.namespace, snapshot);
        let (configuration, webhook) = lacks_pods_in_silence(object).then(dead)??;
        return Some(dead_webhook::refusal(object, (&webhook.name, Some(configuration)), REFUSES, ""));
    };
    if let Some(name) = dead_webhook::name_in(message) {
        let webhook = (name, dead_webhook::configuration_of(name, snapshot));
        return Some(dead_webhook::refusal(object, webhook, REFUSES, message).dated(since));
    }
    let (reason, name) = classify(message);
    let obstacle = Obstacle::new(reason, object, move |_| advice(reason, name, object, message).quote(object, message));
    // A pod that lacks the requests which a quota demands is its own workload's fault.
    let full = message.contains("exceeded quota: ").then(|| Builtin::ResourceQuota.named(&object.namespace, name));
    let root = full.filter(|quota| snapshot.state.get(quota).is_some()).map(|quota| (quota.into(), Topic::Pods));
    Some(Obstacle { root, ..obstacle }.detail(name).dated(since))
}

/// The API server's words. An Event gives no date, since it expires.
fn refusal<'s>(object: &'s Object, snapshot: &Snapshot<'s>) -> Option<(&'s str, Option<Time>)> {
    let conditions = &object.workload()?.status.as_ref()?.conditions;
    let of_pods = conditions.when("ReplicaFailure", true).filter(|failure| failure.reason != "FailedDelete");
    let of_replica_set = || conditions.when("Progressing", false).filter(|c| c.reason == "ReplicaSetCreateError");
    if let Some(failure) = of_pods.or_else(of_replica_set) {
        return Some((&failure.message, failure.changed));
    }
    let warning = snapshot.state.warnings.latest(object, WarningReason::FailedCreate)?;
    let is_current = || snapshot.children(object).all(|pod| pod.created <= warning.last_seen);
    (lacks_pods_in_silence(object) && is_current()).then_some((&warning.message, None))
}

/// StatefulSets and DaemonSets have no condition for a refusal. A StatefulSet also waits for a pod that is not ready.
fn lacks_pods_in_silence(object: &Object) -> bool {
    let Some(status) = object.workload().and_then(|workload| workload.status.as_ref()) else { return false };
    let may_create =
        object.kind.is(Builtin::DaemonSet) || (object.kind.is(Builtin::StatefulSet) && status.ready >= status.current);
    may_create && Some(status.current) < object.desired_replicas()
}

fn advice(reason: Reason, name: &str, object: &Object, message: &str) -> Advice {
    let own = object.reference();
    match reason {
        Reason::Quota => {
            let quota = format!("ResourceQuota {name}");
            let (quota, list) =
                (quota.trim_end(), format!("kubectl describe resourcequota -n {}", quoted(&own.namespace)));
            if message.contains("must specify") {
                let step = Step::new("Give every container the requests and limits that the quota demands.");
                let what = format!("{quota} refuses new pods that lack a request or a limit.");
                return Advice::new(format!("{quota} refuses its pods"), what).then(step.run(kubectl("edit", &own)));
            }
            let step = Step::new(
                "Free some of the quota, fit the pods' requests to it, or have it raised. A rollout needs room for \
                 its surge pods too.",
            );
            Advice::new(format!("{quota} is used up"), format!("{quota} has no room for what it needs to create."))
                .then(step.run(list).risk("A higher quota lets the namespace take more of the cluster."))
        }
        Reason::Admission => {
            let by = if name.is_empty() { "admission" } else { name };
            let step = Step::new("Change the pod template, or create what it refers to, so that it is admitted.")
                .run(kubectl("describe", &own))
                .risk("An exemption from the policy lets through what the policy is there to stop.");
            Advice::new(format!("{by} refuses its pods"), REFUSES).then(step)
        }
        _ => Advice::new("its pods are refused", REFUSES)
            .then(Step::new("Read the events, and the log of its controller.").run(kubectl("describe", &own))),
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
