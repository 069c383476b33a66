//! What keeps a replica from being ready, read from the object that shows it, and what to do about it.

use crate::checks::Context;
use crate::checks::advice::{arguments, kubectl, quoted};
use crate::kinds::Object;
use crate::kinds::pod::{CRASH_LOOP, Trouble};
use crate::model::{Reason, Time};

pub const REASONS: [(Reason, &str); 8] = [
    (Reason::Quota, "A ResourceQuota refuses new pods."),
    (Reason::Admission, "A webhook or a policy refuses new pods, or the webhook cannot be reached."),
    (Reason::ImagePull, "A container's image cannot be pulled."),
    (Reason::CrashLoop, "A container keeps exiting."),
    (Reason::Unschedulable, "No node will take a pod."),
    (Reason::NodeUnavailable, "Pods are on nodes that are down."),
    (Reason::NotReady, "Replicas exist and are not ready, for none of the other reasons."),
    (Reason::NotCreated, "Replicas do not exist, and no object says why."),
];

#[derive(Clone, Copy)]
pub struct Obstacle<'s> {
    pub reason: Reason,
    /// The quota, the webhook, or the kubelet's word.
    pub detail: &'s str,
    pub since: Option<Time>,
    /// The pod, or the workload whose pods are refused. `None` where only the counts are known.
    witness: Option<&'s Object>,
    message: &'s str,
}

impl<'s> Obstacle<'s> {
    pub fn unexplained(reason: Reason) -> Self {
        Self { reason, detail: "", since: None, witness: None, message: "" }
    }

    /// The API server's refusal to create the workload's pods. Only Deployments and ReplicaSets record one.
    pub fn refusing(object: &'s Object) -> Option<Self> {
        let failure = object.workload()?.status.as_ref()?.conditions.when("ReplicaFailure", true)?;
        if failure.reason == "FailedDelete" {
            return None;
        }
        let (reason, detail) = classify(&failure.message);
        Some(Self { reason, detail, since: failure.changed, witness: Some(object), message: &failure.message })
    }

    pub fn of_pod(object: &'s Object, context: &Context<'s>) -> Option<Self> {
        let pod = object.pod().filter(|pod| !pod.ready)?;
        let word = pod.trouble.as_ref().map_or("", |trouble| &trouble.reason);
        let exit = pod.trouble.as_ref().and_then(|trouble| trouble.exit.as_ref());
        let (reason, detail) = match word {
            "Unschedulable" | "SchedulingGated" | "SchedulerError" => (Reason::Unschedulable, ""),
            "ImagePullBackOff" | "ErrImagePull" | "ErrImageNeverPull" | "InvalidImageName" => (Reason::ImagePull, ""),
            "RunContainerError" => (Reason::CrashLoop, ""),
            CRASH_LOOP => (Reason::CrashLoop, exit.map_or("", |(how, _)| how)),
            other => (Reason::NotReady, other),
        };
        let message = pod.trouble.as_ref().map_or("", |trouble| &trouble.message);
        let own = Self { reason, detail, since: object.unready_since(), witness: Some(object), message };
        Some(Self::on_lost_node(object, context).unwrap_or(own))
    }

    pub fn on_lost_node(object: &'s Object, context: &Context<'s>) -> Option<Self> {
        let node = context.lost_node(&object.pod()?.node)?;
        let since = node.ready_changed.max(object.created).or_else(|| object.unready_since());
        Some(Self { since, witness: Some(object), ..Self::unexplained(Reason::NodeUnavailable) })
    }

    pub fn dated(self, since: Option<Time>) -> Self {
        Self { since, ..self }
    }

    /// Lower says more.
    pub fn rank(&self) -> Option<usize> {
        REASONS.iter().position(|(reason, _)| *reason == self.reason)
    }

    /// Whether it stays however well the other pods do.
    pub fn is_lasting(&self) -> bool {
        matches!(self.reason, Reason::ImagePull | Reason::CrashLoop)
    }

    pub fn is_explained(&self) -> bool {
        self.witness.is_some()
    }

    /// A sentence.
    pub fn describe(&self) -> String {
        let Some(witness) = self.witness else {
            let state = if self.reason == Reason::NotCreated { "have not been created" } else { "are not ready" };
            return format!("The rest {state}.");
        };
        let (name, container) = (&witness.name, self.trouble().map_or("", |trouble| &trouble.container));
        let what = match self.reason {
            _ if witness.pod().is_none() => "The API server refuses new pods".to_owned(),
            Reason::Unschedulable => format!("Pod {name} cannot be scheduled"),
            Reason::ImagePull => format!("Pod {name} cannot pull the image of container {container}"),
            Reason::CrashLoop => match self.trouble().and_then(|trouble| trouble.exit.as_ref()) {
                Some((how, code)) => format!("Container {container} of pod {name} keeps exiting ({how}, code {code})"),
                None => format!("Container {container} of pod {name} keeps exiting"),
            },
            Reason::NodeUnavailable => format!("Pod {name} is on node {}, which is down", self.node()),
            _ => format!("Pod {name} is not ready"),
        };
        match self.message.trim_end_matches('.') {
            "" => format!("{what}."),
            message => format!("{what}: {message}."),
        }
    }

    pub fn fix(&self, subject: &Object) -> String {
        let witness = self.witness.unwrap_or(subject).reference();
        let describe = kubectl("describe", &witness);
        match self.reason {
            Reason::Quota => format!(
                "See what uses the quota: `kubectl describe resourcequota -n {}`. Free some of it, fit the pods' \
                 requests to it, or have it raised, which lets the namespace take more of the cluster. A rollout needs \
                 room for its surge pods too.",
                quoted(&witness.namespace)
            ),
            Reason::Admission if self.message.contains("failed calling webhook") => "Restore the service behind the \
                webhook; `kubectl get validatingwebhookconfigurations,mutatingwebhookconfigurations` lists them. \
                Removing it, or setting `failurePolicy: Ignore`, admits pods without its checks and its changes."
                .to_owned(),
            Reason::Admission => "Change the pod template, or create what it refers to, so that it is admitted. An \
                exemption from the policy lets through what the policy is there to stop."
                .to_owned(),
            Reason::Unschedulable => format!(
                "Read the scheduler's reasons: `{describe}`. Add capacity, or relax the requests, affinity or volume \
                 that it names. Lower requests risk eviction, and looser spreading risks losing replicas together."
            ),
            Reason::ImagePull => format!(
                "Check the image's name and tag, the pull secret and the registry: `{describe}`. Leave the running \
                 pods alone, since their replacements may not get the image either."
            ),
            Reason::CrashLoop => {
                let container = quoted(self.trouble().map_or("", |trouble| &trouble.container));
                let then = if self.detail == "OOMKilled" {
                    "It ran out of memory: raise its limit, if the nodes have room, or find what grew."
                } else {
                    "If a change began it, roll that back, unless the new version has migrated data."
                };
                format!("Read its last run: `kubectl logs --previous {} -c {container}`. {then}", arguments(&witness))
            }
            Reason::NodeUnavailable => format!(
                "Bring the node back or replace it: `kubectl describe node {}`. Force-delete its pods only once the \
                 machine is known to be off, or two copies may write to the same data.",
                quoted(self.node())
            ),
            Reason::NotReady => format!("Read the events and the failing probe or condition: `{describe}`."),
            _ => format!(
                "Read the events, where a quota or a webhook that refuses pods shows: `{describe}`. If there are none, \
                 check that its controller is running."
            ),
        }
    }

    fn trouble(&self) -> Option<&'s Trouble> {
        self.witness?.pod()?.trouble.as_ref()
    }

    fn node(&self) -> &'s str {
        self.witness.and_then(Object::pod).map_or("", |pod| &pod.node)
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
