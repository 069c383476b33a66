//! `deletion-stuck`: an object's deletion is overdue.

use super::holder;
use super::holds::Hold;
use crate::causes;
use crate::checks::{AlertTraits, Check, Context, Findings, OnFiles, Runbook};
use crate::finding::Topic;
use crate::kinds::{Builtin, Object};
use crate::model::{CheckId, ObjectRef, Reason, Severity};
use crate::state::deletion::WAIT;

pub const CHECK: Check = Check {
    id: CheckId::DeletionStuck,
    summary: "A deletion is overdue and is making no progress.",
    reasons: &[
        (Reason::Finalizer, "A controller has not removed its finalizer."),
        (
            Reason::Dependents,
            "It waits for other objects: its children, the pods that mount a claim, or the claim of a volume.",
        ),
        (Reason::Content, "A namespace still holds objects, or a CRD still has instances."),
        (Reason::ApiUnavailable, "A namespace cannot be emptied while an APIService does not answer."),
        (
            Reason::Node,
            "A pod is past its grace period, and its node is down or has not confirmed that it stopped. On a node \
             that the cloud has stopped, this is `info`.",
        ),
    ],
    severity: Severity::Warning,
    wait: WAIT,
    transient: true,
    needs: &[Builtin::Pod],
    uses: &[Builtin::Namespace, Builtin::Node],
    consults: super::SURVEYED,
    on_files: OnFiles::Status(&[]),
    alert: AlertTraits::USUAL,
    runbook: Runbook {
        meaning: "The object has a deletionTimestamp that has passed, and it is still there. A pod's is the end of \
                  its grace period. The problem is named after the end of the chain, and counts all that wait on it. \
                  Its clock starts again whenever the teardown makes progress.",
        impact: "The name cannot be used again, and whatever waits for the deletion hangs: a Helm uninstall, a GitOps \
                 sync, a StatefulSet's next pod. What the object stands for may go on costing money.",
        diagnosis: "Run `kubegap why KIND/NAME -n NAMESPACE`. It follows the chain to the object that holds the rest \
                    up, and names its finalizer and who added it. Then read that controller's log.",
        mitigation: "Act on the root, and the rest follows. Safest first: repair or reinstall the controller and let \
                     it finish; clear what it complains of; clean up by hand and only then remove that one finalizer, \
                     which leaks whatever was missed. Clearing a namespace's own finalizers leaves its objects in \
                     etcd. Force-delete a pod only once its machine is known to be off, or two copies may run.",
    },
    evaluate,
};

fn evaluate(context: &Context<'_>, findings: &mut Findings) {
    let cluster = ObjectRef::cluster();
    for held in context.deletion().pending.iter().filter(|held| held.since <= context.now) {
        let topic = if held.next == cluster || held.hold == Hold::Api { Topic::Pods } else { Topic::Deletion };
        // A node autoscaler keeps its finalizer on a node, or on its machine, until it has drained it.
        let nodes =
            [held.object].into_iter().chain(held.waits_for.first().copied().filter(|next| next.deletion().is_none()));
        let mut finding = (CHECK.finding(held.hold.reason(), held.object))
            .detail(holder::detail(held))
            .since(held.since)
            .about(Topic::Deletion)
            .waits_for(held.next.clone(), topic)
            .or_joins(nodes.filter(|it| it.node().is_some()).map(Object::reference), Some(Topic::Budget));
        let node = held.object.pod().and_then(|pod| context.lost_node(&pod.node));
        if held.hold == Hold::LostNode && node.is_some_and(|node| node.is_shut_down()) {
            finding = finding.severity(Severity::Info);
        }
        let waits_for_others = held.waits_for.iter().any(|other| other.deletion().is_some()) && !held.in_cycle;
        finding.only_waits = waits_for_others || !finding.suspects.is_empty();
        let obstacle = (!waits_for_others).then(|| causes::of_deletion(held.object, context)).flatten();
        if let Some(obstacle) = obstacle.as_ref().filter(|obstacle| obstacle.root.is_some()) {
            finding = obstacle.explain(finding);
        }
        findings.add(finding, || holder::advice(held, obstacle.map(|obstacle| obstacle.advice(context))));
    }
}
