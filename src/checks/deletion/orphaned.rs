//! `orphaned`: what an object belongs to is gone.

use std::time::Duration;

use super::{Loss, Orphan, words};
use crate::checks::advice::{arguments, kubectl};
use crate::checks::{Check, Context, Findings, OnFiles, Runbook};
use crate::finding::{Advice, Cause};
use crate::kinds::Builtin;
use crate::model::{CheckId, Reason, Severity, Time};
use crate::state::deletion::WAIT;

pub const CHECK: Check = Check {
    id: CheckId::Orphaned,
    summary: "Objects have outlived what they belong to.",
    reasons: &[
        (Reason::OwnerGone, "No owner that its ownerReferences name exists, by UID."),
        (
            Reason::ParentGone,
            "The parent that a profile links it to is gone, or it is a released volume whose reclaim policy is Delete.",
        ),
        (Reason::Detached, "A controller made it, and it no longer has an owner, as after `--cascade=orphan`. Info."),
        (
            Reason::InvalidOwner,
            "It can never be collected: its owner's kind is not served, or is namespaced while it is cluster-scoped.",
        ),
    ],
    severity: Severity::Warning,
    wait: WAIT,
    transient: true,
    needs: &[Builtin::Pod, Builtin::ReplicaSet, Builtin::Deployment],
    uses: &[],
    on_files: OnFiles::Complete,
    runbook: Runbook {
        meaning: "The object's owner or parent is proven to be gone, and the object is still there. The orphans of one \
                  parent are one problem. Its clock starts again whenever one of them goes, so a teardown that is \
                  moving does not alert.",
        impact: "Nothing manages these objects. They hold quota, and what they stand for, such as a disk or a whole \
                 cluster, goes on costing money.",
        diagnosis: "Run `kubegap why KIND/NAME -n NAMESPACE` on the parent, which works though it is gone. It lists \
                    what is left, and what holds each one. `kubegap_deletion_dependents_remaining` shows whether their \
                    number is falling.",
        mitigation: "If the orphans are terminating, repair the controller behind their finalizer. If they are not, \
                     make sure that nobody uses them, then delete them, which destroys whatever they hold. To keep \
                     one, create its parent again or remove the link to it. Removing a finalizer is the last resort, \
                     and leaks what the controller would have cleaned up.",
    },
    evaluate,
};

/// A child this young may have been read before its parent was.
const NEWBORN: Duration = Duration::from_secs(10);

fn evaluate(context: &Context<'_>, findings: &mut Findings) {
    let survey = context.deletion();
    for orphan in &survey.orphans {
        let mut finding = (CHECK.finding(orphan.loss.reason(), orphan.object))
            .rooted_at(orphan.root.clone())
            .detail(detail(orphan, context))
            .since(since(orphan, context));
        // A volume may have been released long before its policy became Delete.
        finding.since_is_bound = orphan.loss == Loss::Claim;
        if orphan.loss.awaits_deletion() {
            finding = finding.caused_by(Cause::Deletion);
        } else if orphan.loss == Loss::Detached {
            finding = finding.severity(Severity::Info);
        }
        findings.add(finding, || Advice { message: message(orphan, context), fix: fix(orphan, context) });
    }
}

fn detail<'a>(orphan: &'a Orphan<'_>, context: &'a Context<'_>) -> &'a str {
    match (orphan.loss, context.deletion().pending_of(orphan.object), orphan.object.volume()) {
        (Loss::UnservedOwner | Loss::NamespacedOwner, ..) => orphan.parent.kind.name(),
        (_, Some(held), _) => super::deletion_stuck::detail(held),
        (Loss::Claim, _, Some(volume)) => &volume.storage_class,
        _ => "",
    }
}

fn since(orphan: &Orphan<'_>, context: &Context<'_>) -> Option<Time> {
    let (survey, object) = (context.deletion(), orphan.object);
    if let Some(held) = survey.pending_of(object) {
        return Some(held.since.min(context.now));
    }
    let began = match orphan.loss {
        Loss::Owner | Loss::Parent => survey.teardowns.get(&orphan.parent).and_then(|teardown| teardown.progress),
        Loss::Claim => return object.volume()?.phase_changed,
        Loss::Detached | Loss::UnservedOwner | Loss::NamespacedOwner => None,
    };
    let may_be_early = matches!(orphan.loss, Loss::Owner | Loss::Parent | Loss::UnservedOwner);
    let created =
        object.created.filter(|&created| began.is_some() || (may_be_early && context.now.since(created) < NEWBORN));
    began.max(created)
}

fn message(orphan: &Orphan<'_>, context: &Context<'_>) -> String {
    let survey = context.deletion();
    let mut message = format!("It {}.{}", words::loss(orphan, context.state), words::status(orphan.object));
    if let Some(teardown) = survey.teardowns.get(&orphan.parent).filter(|teardown| teardown.children.len() > 1) {
        message += &format!(" It is one of {} left.", teardown.children.len());
    }
    if let Some(held) = survey.pending_of(orphan.object) {
        message += &format!(" It is terminating, and {}.", super::deletion_stuck::clause(held));
    }
    if let Some(volume) = orphan.object.volume().filter(|volume| !volume.message.is_empty()) {
        message += &format!(" Its status says: {}", volume.message);
    }
    message
}

fn fix(orphan: &Orphan<'_>, context: &Context<'_>) -> String {
    let (object, parent) = (orphan.object.reference(), &orphan.parent);
    if let Some(held) = context.deletion().pending_of(orphan.object) {
        return super::deletion_stuck::fix(held);
    }
    let (describe, delete) = (kubectl("describe", &object), kubectl("delete", &object));
    let kept = orphan.object.facts().deletion.known().map_or("", |facts| &facts.kept);
    let unused = format!("make sure that nothing uses it, then delete it, which destroys what it holds: `{delete}`");
    match orphan.loss {
        Loss::Owner => format!(
            "The garbage collector deletes such an object within seconds, so see that kube-controller-manager is \
             running, and read its log for a webhook that refuses the deletion. To keep the object, remove its \
             ownerReference before the collector recovers. Otherwise, {unused}"
        ),
        Loss::Parent if !kept.is_empty() => format!(
            "It is {kept}, so it may be in use: ask its user first. With {parent} gone, nothing will delete it when \
             they have finished. Create that again to take it back, or {unused}"
        ),
        Loss::Parent => format!(
            "`kubegap why {}` lists all that is left. Create {parent} again to take them back, or for each one, {unused}",
            arguments(parent)
        ),
        Loss::Claim => format!(
            "See that the volume's provisioner is running, and read the volume's events: `{describe}`. Once it works \
             it destroys the data, so set the reclaim policy to Retain first if that is still wanted. Deleting only \
             the PersistentVolume may leak a billed resource: the disk."
        ),
        Loss::Detached => format!(
            "No rollout reaches it and nothing replaces it. Create {parent} again with the same selector, and it is \
             adopted. Or make sure that it serves no traffic, then delete it, which stops what it runs: `{delete}`"
        ),
        Loss::UnservedOwner => format!(
            "To keep it, remove the ownerReference: `{}`. Do so before {} is installed again, because the garbage \
             collector then deletes it. Otherwise, {unused}",
            kubectl("edit", &object),
            parent.kind
        ),
        Loss::NamespacedOwner => format!(
            "Have the controller that made it drop this ownerReference and clean up with a finalizer. Until then it \
             outlives its owner: once that has gone, {unused}"
        ),
    }
}
