//! The scheduler has found no node for a pod. Its message lists every node's first objection, of which one matters.

mod room;

use super::{Cause, Obstacle, claims};
use crate::advice::{Advice, Step, kubectl};
use crate::kinds::pod::Trouble;
use crate::kinds::{Builtin, Object};
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause {
    reads: &[
        Builtin::Node,
        Builtin::Pod,
        Builtin::Deployment,
        Builtin::ReplicaSet,
        Builtin::StatefulSet,
        Builtin::DaemonSet,
        Builtin::Pvc,
        Builtin::Pv,
    ],
    recognise,
};

struct Objection {
    /// Any of these, in the message of a plugin in `pkg/scheduler/framework/plugins`.
    words: &'static [&'static str],
    detail: &'static str,
    headline: &'static str,
    step: &'static str,
    command: &'static str,
    risk: &'static str,
}

const ROOM: &str = "resources";

/// The reverse of the order in which the scheduler filters. A node reports only the first filter that it fails, so
/// the latest filter that any node names is all that is known to stand between the pod and that node.
const OBJECTIONS: &[Objection] = &[
    Objection {
        words: &["anti-affinity"],
        detail: "pod-anti-affinity",
        headline: "anti-affinity rules out every node that is left",
        step: "Add a node, or a zone if that is the topology key. Or make the anti-affinity preferred, or for a \
               rollout set maxSurge: 0.",
        command: "kubectl get nodes -L topology.kubernetes.io/zone",
        risk: "Replicas that share a node or a zone can be lost together.",
    },
    Objection {
        words: &["pod affinity"],
        detail: "pod-affinity",
        headline: "no node has the pods that its affinity asks for",
        step: "Start the pods that it must be beside, or correct the selector of its pod affinity.",
        command: "",
        risk: "",
    },
    Objection {
        words: &["topology spread"],
        detail: "topology-spread",
        headline: "its topology spread rules out every node that is left",
        step: "Add a node with the topology key where the fewest of its pods are, or set whenUnsatisfiable: \
               ScheduleAnyway.",
        command: "kubectl get nodes -L topology.kubernetes.io/zone",
        risk: "Uneven replicas can be lost together.",
    },
    Objection {
        words: &["volume node affinity", "PersistentVolume's node affinity", "volume zone"],
        detail: "volume-affinity",
        headline: "no node that is left can reach its volume",
        step: "Add a node, or make room on one, in the zone of its volume.",
        command: "kubectl get nodes -L topology.kubernetes.io/zone",
        risk: "",
    },
    Objection {
        words: &["max volume count"],
        detail: "volume-limit",
        headline: "no node can attach another volume",
        step: "Add a node, or move a pod that has volumes off one.",
        command: "kubectl get volumeattachments",
        risk: "",
    },
    Objection {
        words: &["Insufficient ", "Too many pods"],
        detail: ROOM,
        headline: "no node has room",
        step: "Add a node, or lower the pod's requests.",
        command: "kubectl describe nodes",
        risk: "A request below what the pod uses risks eviction or throttling.",
    },
    Objection {
        words: &["free ports"],
        detail: "host-port",
        headline: "its host port is taken on every node that is left",
        step: "Add a node, or drop the hostPort. For a rollout, set maxSurge: 0, so that the old pod frees the port \
               first.",
        command: "",
        risk: "With maxSurge: 0, a rollout runs one pod short.",
    },
    Objection {
        words: &["node affinity/selector", "[NodeAffinity]"],
        detail: "node-affinity",
        headline: "no schedulable node matches its node selector",
        step: "Correct its nodeSelector or node affinity, or add a node that has those labels.",
        command: "kubectl get nodes --show-labels",
        risk: "",
    },
    Objection {
        words: &["taint"],
        detail: "taint",
        headline: "every node has a taint that it does not tolerate",
        step: "Add a node without the taint, or clear what a node is tainted for. Or give the pod a toleration.",
        command: "kubectl get nodes -o 'custom-columns=NAME:.metadata.name,TAINTS:.spec.taints[*].key'",
        risk: "A toleration lets it onto nodes that are kept for something else, or that are failing.",
    },
    Objection {
        words: &["were unschedulable", "no nodes available"],
        detail: "no-nodes",
        headline: "no node is schedulable",
        step: "Uncordon a node, or add one.",
        command: "kubectl get nodes",
        risk: "A node may be cordoned for maintenance that is not finished.",
    },
];

/// The scheduler's message, without what it goes on to say of preemption and of resource claims.
pub(super) fn objections(pod: &Object) -> Option<&str> {
    let Trouble::Unscheduled { message, .. } = pod.pod()?.trouble.as_deref()? else { return None };
    let ends = [" no new claims", " preemption:"].iter().filter_map(|noise| message.find(noise));
    Some(&message[..ends.min().unwrap_or(message.len())])
}

fn recognise<'s>(object: &'s Object, _: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let message = objections(object)?;
    let objection = OBJECTIONS.iter().find(|objection| objection.words.iter().any(|words| message.contains(words)));
    let obstacle = Obstacle::new(Reason::Unschedulable, object, move |snapshot| {
        let advice = Advice::new("", format!("Pod {} cannot be scheduled.", object.name)).quote(object, message);
        let describe = kubectl("describe", &object.reference());
        let Some(Objection { detail, headline, step, command, risk, .. }) = objection else {
            let step = Step::new("Change what the scheduler names.").run(describe);
            return advice.because(Advice::new("no node will take a pod", "").then(step));
        };
        let measured = (*detail == ROOM).then(|| room::advice(object, message, snapshot)).flatten();
        let step = Step::new(*step).run(if command.is_empty() { describe } else { (*command).to_owned() }).risk(*risk);
        advice.because(measured.unwrap_or_else(|| Advice::new(*headline, demands(object, detail, snapshot)).then(step)))
    });
    Some(obstacle.detail(objection.map_or("", |objection| objection.detail)))
}

/// What the pod asks of a node, where the message leaves that out.
fn demands<'s>(object: &'s Object, detail: &str, snapshot: &Snapshot<'s>) -> String {
    let (asks, all) = match (detail, object.pod()) {
        ("node-affinity", Some(pod)) => {
            let labels = pod.spec.node_selector.iter().map(|(key, value)| format!("{key}={value}"));
            let affinity = pod.spec.node_affinity.iter().map(ToString::to_string);
            ("It asks for", itertools::join(labels.chain(affinity), " and "))
        }
        ("volume-affinity", _) => {
            let volumes = claims::of(object, snapshot)
                .filter_map(|(_, claim)| snapshot.state.lookup(Builtin::Pv.kind(), "", &claim.volume).found());
            let affinities = volumes.filter_map(|volume| volume.volume()?.node_affinity.as_ref());
            ("Its volumes need", itertools::join(affinities, " and "))
        }
        _ => return String::new(),
    };
    if all.is_empty() { all } else { format!("{asks} a node with {all}.") }
}
