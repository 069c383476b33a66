//! The kubelet evicts or rejects a controller's pods again and again. The controller replaces each, and looks well.

use super::pod_words::edit;
use super::{Cause, Obstacle};
use crate::advice::{Advice, Evidence, Step, kubectl, quoted};
use crate::kinds::{Builtin, Object};
use crate::model::Reason;
use crate::snapshot::Snapshot;
use crate::state::evictions::{EndedPod, Evictions, LONGEST_PAUSE};

pub const CAUSE: Cause = Cause {
    reads: &[
        Builtin::Pod,
        Builtin::Node,
        Builtin::Event,
        Builtin::Deployment,
        Builtin::ReplicaSet,
        Builtin::StatefulSet,
        Builtin::DaemonSet,
    ],
    recognise,
};

/// They are over once a replacement has clearly outlived them, or the template has been given up.
pub fn going_on<'s>(controller: &'s Object, snapshot: &Snapshot<'s>) -> Option<Evictions> {
    let (_, counts) = controller.replica_counts().next().filter(|(_, counts)| counts.desired != Some(0))?;
    let evictions = Evictions::repeated(controller, snapshot.children(controller), snapshot.state)?;
    let awaits_replacement = controller.kind.is(Builtin::DaemonSet) && counts.current < counts.desired;
    let over =
        if awaits_replacement { evictions.ended.plus(LONGEST_PAUSE) } else { evictions.outlived(evictions.ended) };
    (snapshot.now < over).then_some(evictions)
}

fn recognise<'s>(object: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let Evictions { example, began, .. } = going_on(object, snapshot)?;
    let detail = example.reason.clone();
    let obstacle = Obstacle::new(Reason::Evicted, object, move |snapshot| {
        let mut advice = advice(&example, edit(object, snapshot));
        let evidence = Evidence { object: example.pod.clone(), text: example.message.clone() };
        advice.evidence.extend(Some(evidence).filter(|evidence| !evidence.text.is_empty()));
        advice.through.push(example.pod.clone());
        advice
    });
    Some(obstacle.detail(&detail).dated(Some(began)).lasting())
}

/// The messages are from Kubernetes' pkg/kubelet/eviction/helpers.go and pkg/kubelet/lifecycle/predicate.go.
fn advice(EndedPod { pod, node, reason, message }: &EndedPod, edit: String) -> Advice {
    let after = |mark: &str, end: char| Some(message.split_once(mark)?.1.split_once(end)?.0);
    let describe_node = kubectl("describe", &Builtin::Node.named("", node));
    let evicts = |why: &str, step: Step| {
        Advice::new("its pods keep being evicted", format!("The kubelet keeps evicting its pods, {why}.")).then(step)
    };
    let disk_risk = "A higher limit lets each pod fill more of its node's disk or memory.";
    if let Some((volume, limit)) = after("EmptyDir volume \"", '"').zip(after("the limit \"", '"')) {
        let step = Step::new(format!("Make it write less to {volume}, or raise that volume's sizeLimit."));
        evicts(
            &format!("as their emptyDir volume {volume} outgrows its limit of {limit}"),
            step.run(edit).risk(disk_risk),
        )
    } else if message.contains("ephemeral local storage usage") || message.contains("ephemeral storage limit") {
        let step = Step::new("Make it write or log less, or raise its ephemeral-storage limit.");
        evicts("as they outgrow their ephemeral-storage limit", step.run(edit).risk(disk_risk))
    } else if let Some(resource) = after("low on resource: ", '.') {
        let step = Step::new(format!("Request the {resource} that they use, or free some on the node."))
            .run(describe_node)
            .risk("With higher requests, other pods are evicted first, or these find no node.");
        evicts(&format!("as node {node} is low on {resource}"), step)
    } else if let Some(condition) = after("had condition: [", ']') {
        let step = Step::new("Free what the node lacks, or replace the node.").run(describe_node);
        Advice::new(
            format!("node {node} rejects its pods"),
            format!("Node {node} keeps rejecting its pods, for {condition}."),
        )
        .then(step)
    } else if message.starts_with("Pod was rejected") || !matches!(reason.as_str(), "" | "Evicted" | "Preempting") {
        let why = reason.strip_prefix("OutOf").map(|resource| format!(", since it has too little {resource}"));
        let what = format!("Node {node} keeps rejecting its pods{}.", why.unwrap_or_default());
        let step =
            Step::new("Leave the choice of the node to the scheduler, by removing nodeName, or make the pods fit.")
                .run(edit)
                .risk("Every rejected pod stays as an object, so there may soon be thousands.");
        Advice::new(format!("node {node} rejects its pods"), what)
            .then([step, Step::new("See what the node has left, and its conditions.").run(describe_node)])
    } else {
        let events = format!("kubectl events -n {} --types=Warning", quoted(&pod.namespace));
        let step =
            Step::new("Read the kubelet's reason, which is often a limit on an emptyDir or on ephemeral storage.");
        evicts("and each is replaced", step.run(events))
    }
}
