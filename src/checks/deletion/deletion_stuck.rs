//! `deletion-stuck`: an object's deletion is overdue.

use std::cell::LazyCell;

use itertools::Itertools;

use super::finalizers::{self, CLAIM_PROTECTION, CRD_CLEANUP, FOREGROUND, VOLUME_PROTECTION};
use super::{Hold, Pending, words};
use crate::checks::advice::{arguments, kubectl, quoted, some_of};
use crate::checks::{Check, Context, Findings, OnFiles, Runbook};
use crate::finding::{Advice, Cause};
use crate::kinds::{Builtin, Object};
use crate::model::{CheckId, ObjectRef, Reason, Severity, brief};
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
        (Reason::Node, "A pod is past its grace period, and its node is down or has not confirmed that it stopped."),
    ],
    severity: Severity::Warning,
    wait: WAIT,
    transient: true,
    needs: &[Builtin::Pod],
    uses: &[Builtin::Namespace, Builtin::Node],
    on_files: OnFiles::Status(&[]),
    runbook: Runbook {
        meaning: "The object has a deletionTimestamp that has passed, and it is still there. A pod's is the end of its \
                  grace period. The problem is named after the end of the chain, and counts all that wait on it. Its \
                  clock starts again whenever the teardown makes progress.",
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
    let holders = LazyCell::new(|| context.pdb().holder_by_node());
    for held in context.deletion().pending.iter().filter(|held| held.since <= context.now) {
        let finding = (CHECK.finding(held.hold.reason(), held.object))
            .detail(detail(held))
            .since(held.since)
            .rooted_at(held.root.clone())
            .caused_by(if held.root == cluster { Cause::Pods } else { Cause::Deletion });
        // A node autoscaler keeps its finalizer on a node until it has drained it.
        let node = Some(held.object).filter(|object| object.kind.is(Builtin::Node));
        let Some(budget) = node.and_then(|node| holders.get(&node.name)).map(|budget| budget.reference()) else {
            findings.add(finding, || Advice { message: message(held, context), fix: fix(held) });
            continue;
        };
        findings.add(finding.rooted_at(budget.clone()).caused_by(Cause::Budget), || Advice {
            message: format!("{} {budget} refuses to let it be drained.", message(held, context)),
            fix: format!(
                "Start with that budget: `kubegap can-drain {}`. Removing the finalizer instead may leak the machine, \
                 with its pods undrained.",
                quoted(&held.object.name)
            ),
        });
    }
}

pub fn detail<'s>(held: &Pending<'s>) -> &'s str {
    match held.hold {
        Hold::Finalizer(finalizer) => &finalizer.name,
        Hold::SpecFinalizer(name) => name,
        Hold::Api => held.waits_for.first().map_or("", |api| &api.name),
        Hold::LostNode | Hold::Kubelet => node(held),
        Hold::Content if held.waits_for.is_empty() => unseen_finalizer(held.object).unwrap_or_default(),
        _ => "",
    }
}

fn node<'s>(held: &Pending<'s>) -> &'s str {
    held.object.pod().map_or("", |pod| &pod.node)
}

/// From `Some content in the namespace has finalizers remaining: example.com/hold in 2 resource instances`.
fn unseen_finalizer(object: &Object) -> Option<&str> {
    let remaining = object.as_namespace()?.conditions.when("NamespaceFinalizersRemaining", true)?;
    Some(remaining.message.split_once(": ")?.1.split_once(" in ")?.0)
}

fn message(held: &Pending<'_>, context: &Context<'_>) -> String {
    let overdue = brief(context.now.since(held.deletion.due));
    let mut message =
        format!("It is {overdue} overdue for deletion, and {}.{}", clause(held), words::status(held.object));
    if held.waits_for.is_empty() {
        for complaint in words::complaints(held.object) {
            message += &format!(" {}.", complaint.message.trim_end_matches('.'));
        }
    }
    message
}

/// What holds it, as a clause with the object as its subject.
pub fn clause(held: &Pending<'_>) -> String {
    let objects = || {
        // A claimed child among many is the one that will not go by itself.
        let staying_first = held.waits_for.iter().sorted_by_key(|object| object.deletion().is_some()).take(3);
        let shown = staying_first.map(|object| words::remarked(object)).join(", ");
        let more = held.waits_for.len().checked_sub(3).filter(|more| *more > 0);
        shown + &more.map(|more| format!(" and {more} more")).unwrap_or_default()
    };
    let count = words::how_many(&held.waits_for);
    match (held.hold, held.waits_for.is_empty()) {
        (Hold::Finalizer(finalizer), _) => {
            let others =
                held.deletion.finalizers.iter().map(|other| &other.name).filter(|name| **name != finalizer.name);
            let others = Some(some_of(others)).filter(|others| !others.is_empty());
            let also = others.map(|others| format!(", and also by {others}")).unwrap_or_default();
            format!("is held by {}{also}", finalizers::named(finalizer))
        }
        (Hold::SpecFinalizer(name), _) => format!("is held by {name} in its spec.finalizers"),
        (Hold::Nothing, _) => "has no finalizer left".into(),
        (Hold::LostNode, _) => format!("its node {} is down or gone, so nothing confirms that it stopped", node(held)),
        (Hold::Kubelet, _) => format!("the kubelet of {} has not confirmed that it stopped", node(held)),
        (Hold::Api, true) => "cannot be emptied while an API does not answer".into(),
        (Hold::Api, false) => {
            let dead =
                |api: &&Object| format!("{} is {}", api.reference(), words::unavailability(api).unwrap_or_default());
            format!("cannot be emptied while {}", some_of(held.waits_for.iter().map(dead)))
        }
        (Hold::Children, true) => "waits for dependents, of which kubegap sees none in the kinds that it reads".into(),
        (_, true) => "waits for its content, of which kubegap sees none in the kinds that it reads".into(),
        (Hold::Children, false) if held.in_cycle => format!("waits for {count} in a cycle of owners: {}", objects()),
        (Hold::Children | Hold::Instances, false) => format!("waits for {count}: {}", objects()),
        (Hold::Mounts, false) => format!("is still mounted by {count}: {}", objects()),
        (Hold::Claim, false) => format!("is still bound to {}", objects()),
        (Hold::Content, false) => format!("still holds {count}: {}", objects()),
    }
}

pub fn fix(held: &Pending<'_>) -> String {
    let object = held.object.reference();
    let risk = |finalizer| finalizers::risk(held, finalizer);
    let first = held.waits_for.first().map_or_else(|| object.clone(), |first| first.reference());
    let trace = format!("`kubegap why {}` shows the whole chain.", arguments(&object));
    let keep_finalizers = "Clearing the namespace's own finalizers leaks what is in it into etcd, with whatever that \
                           stands for, and it comes back if the name is used again.";
    match held.hold {
        Hold::Finalizer(finalizer) => finalizers::fix(held, finalizer),
        Hold::SpecFinalizer(name) => format!(
            "First restore the controller behind {name}, and let it finish. Removing it, through the namespace's \
             finalize subresource, {}.",
            risk(name)
        ),
        Hold::Nothing => format!(
            "The last step of its deletion was interrupted or refused. Ask again, which risks nothing new and shows \
             any refusal: `{}`",
            kubectl("delete", &object)
        ),
        Hold::Children if held.in_cycle => format!(
            "Break the cycle by removing one of its ownerReferences: `{}`. Every object in it is then deleted.",
            kubectl("edit", &object)
        ),
        Hold::Children if held.waits_for.is_empty() => format!(
            "Look for an object whose ownerReference blocks it, among the kinds that kubegap does not read, and see \
             that kube-controller-manager is running. Removing {FOREGROUND} {}.",
            risk(FOREGROUND)
        ),
        Hold::Children => {
            let is_kept = |child: &&Object| child.facts().deletion.known().is_some_and(|facts| !facts.kept.is_empty());
            let kept = held.waits_for.iter().copied().find(|child| child.deletion().is_none() && is_kept(child));
            let kept = kept.map(|child| {
                format!(" {} may be in use, and stays until its user releases it.", words::remarked(child))
            });
            format!(
                "It goes once they have, so start with them.{} {trace} Removing its own finalizer {}.",
                kept.unwrap_or_default(),
                risk(held.deletion.finalizers.first().map_or("", |finalizer| &finalizer.name))
            )
        }
        Hold::Mounts => {
            let all_finished = held.waits_for.iter().all(|pod| pod.pod().is_some_and(|pod| pod.is_finished()));
            let cost = if all_finished {
                "have finished, so that loses only their logs"
            } else {
                "may be at work, and that stops them"
            };
            format!(
                "Copy out any data that is still wanted: the claim goes with its last pod. Then delete the pods, \
                 which {cost}: `{}`. Removing {CLAIM_PROTECTION} {}.",
                kubectl("delete", &first),
                risk(CLAIM_PROTECTION)
            )
        }
        Hold::Claim => format!(
            "The volume goes with its claim. If the data is still wanted, copy it or set the reclaim policy to Retain. \
             Then delete the claim: `{}`. Removing {VOLUME_PROTECTION} {}.",
            kubectl("delete", &first),
            risk(VOLUME_PROTECTION)
        ),
        Hold::Content if held.waits_for.iter().any(|left| left.deletion().is_some()) => {
            format!("Start with {}: the namespace goes once it is empty. {trace} {keep_finalizers}", held.root)
        }
        Hold::Content => format!(
            "Its conditions name what is left, and what refused to go: `{}`. If they are empty, see that \
             kube-controller-manager is running. To find the objects: `kubectl api-resources --verbs=list \
             --namespaced -o name | xargs -n 1 kubectl get --show-kind --ignore-not-found -n {}`. {keep_finalizers}",
            kubectl("describe", &object),
            quoted(&object.name)
        ),
        Hold::Instances => format!(
            "The CRD goes with its last instance, so start with those: `kubectl get {} --all-namespaces`. Their \
             operator must be running to release them. Removing {CRD_CLEANUP} {}.",
            quoted(&object.name),
            risk(CRD_CLEANUP)
        ),
        Hold::Api if held.waits_for.is_empty() => format!(
            "Find the API that is not available, with `kubectl get apiservices`, and repair what serves it. If all \
             are, the namespace controller has yet to try again. {keep_finalizers}"
        ),
        Hold::Api => format!(
            "First repair what serves the API: `{}`. Only if that was uninstalled for good, delete the APIService, \
             which may leak the objects that it stored: `{}`. {keep_finalizers}",
            kubectl("describe", &first),
            kubectl("delete", &first)
        ),
        Hold::LostNode | Hold::Kubelet => format!(
            "{} Force the deletion only once the pod's containers are known to have stopped, or two copies may run \
             and corrupt a shared volume: `{} --grace-period=0 --force`",
            if held.hold == Hold::LostNode {
                "First bring the node back. If its machine is off for good, delete the Node, and its pods are collected."
            } else {
                "First read the kubelet's log on that node, for a volume that will not unmount or a container that will not die."
            },
            kubectl("delete", &object)
        ),
    }
}
