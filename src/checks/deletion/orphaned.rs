//! `orphaned`: what an object belongs to is gone.

use std::time::Duration;

use super::{Loss, Orphan, holder, words};
use crate::advice::{Advice, Step, arguments, kubectl};
use crate::checks::{AlertTraits, Check, Context, Findings, OnFiles, Runbook};
use crate::finding::Topic;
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
    consults: super::SURVEYED,
    on_files: OnFiles::Complete,
    alert: AlertTraits::USUAL,
    runbook: Runbook {
        meaning: "The object's owner or parent is proven to be gone, and the object is still there. The orphans of \
                  one parent are one problem. Its clock starts again whenever one of them goes, so a teardown that is \
                  moving does not alert.",
        impact: "Nothing manages these objects. They hold quota, and what they stand for, such as a disk or a whole \
                 cluster, goes on costing money.",
        diagnosis: "Run `kubegap why KIND/NAME -n NAMESPACE` on the parent, which works though it is gone. It lists \
                    what is left, and what holds each one. `kubegap_deletion_dependents_remaining` shows whether \
                    their number is falling.",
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
            .detail(detail(orphan, context));
        // A volume may have been released long before its policy became Delete.
        let date = since(orphan, context);
        finding = if orphan.loss == Loss::Claim { finding.not_before(date) } else { finding.since(date) };
        if orphan.loss.awaits_deletion() {
            finding = finding.about(Topic::Deletion);
        } else if orphan.loss == Loss::Detached {
            finding = finding.severity(Severity::Info);
        }
        findings.add(finding, || describe(orphan, context).then(steps(orphan, context)));
    }
}

fn detail<'a>(orphan: &'a Orphan<'_>, context: &'a Context<'_>) -> &'a str {
    match (orphan.loss, context.deletion().pending_of(orphan.object), orphan.object.volume()) {
        (Loss::UnservedOwner | Loss::NamespacedOwner, ..) => orphan.parent.kind.name(),
        (_, Some(held), _) => holder::detail(held),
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

fn describe(orphan: &Orphan<'_>, context: &Context<'_>) -> Advice {
    let (survey, object) = (context.deletion(), orphan.object);
    let what = format!("It {}.", words::loss(orphan, context.state));
    let mut advice =
        Advice::new(format!("has outlived its {}", orphan.parent.kind.name()), what).and(words::status(object));
    if let Some(teardown) = survey.teardowns.get(&orphan.parent).filter(|teardown| teardown.children.len() > 1) {
        advice = advice.and(format!("It is one of {} left.", teardown.children.len()));
    }
    if let Some(held) = survey.pending_of(object) {
        advice = advice.and(format!("It is terminating, and {}.", holder::subject_and(held)));
    }
    advice.quote(object, object.volume().map_or("", |volume| &volume.message))
}

fn steps(orphan: &Orphan<'_>, context: &Context<'_>) -> Vec<Step> {
    let (object, parent) = (orphan.object.reference(), &orphan.parent);
    if let Some(held) = context.deletion().pending_of(orphan.object) {
        return holder::steps(held);
    }
    let kept = orphan.object.facts().deletion.known().map_or("", |facts| &facts.kept);
    let delete = |lead: &str| {
        Step::new(format!("{lead} make sure that nothing uses it, then delete it."))
            .run(kubectl("delete", &object))
            .risk("That destroys what it holds.")
    };
    match orphan.loss {
        Loss::Owner => vec![
            Step::new(
                "The garbage collector deletes such an object within seconds, so see that kube-controller-manager is \
                 running, and read its log for a webhook that refuses the deletion.",
            ),
            Step::new("To keep the object, remove its ownerReference before the collector recovers.")
                .run(kubectl("edit", &object)),
            delete("Otherwise,"),
        ],
        Loss::Parent if !kept.is_empty() => vec![
            Step::new(format!(
                "It is {kept}, so it may be in use: ask its user first. With {parent} gone, nothing will delete it \
                 when they have finished. Create that again to take it back."
            )),
            delete("Or"),
        ],
        Loss::Parent => vec![
            Step::new(format!("List all that is left. Create {parent} again to take them back."))
                .run(format!("kubegap why {}", arguments(parent))),
            delete("Or, for each one,"),
        ],
        Loss::Claim => vec![
            Step::new("See that the volume's provisioner is running, and read the volume's events.")
                .run(kubectl("describe", &object))
                .risk(
                    "Once it works it destroys the data, so set the reclaim policy to Retain first if that is still \
                     wanted. Deleting only the PersistentVolume may leak a billed resource: the disk.",
                ),
        ],
        Loss::Detached => vec![
            Step::new(format!(
                "No rollout reaches it and nothing replaces it. Create {parent} again with the same selector, and it \
                 is adopted."
            )),
            Step::new("Or make sure that it serves no traffic, then delete it.")
                .run(kubectl("delete", &object))
                .risk("That stops what it runs."),
        ],
        Loss::UnservedOwner => vec![
            Step::new("To keep it, remove the ownerReference.").run(kubectl("edit", &object)).risk(format!(
                "Do so before {} is installed again, because the garbage collector then deletes it.",
                parent.kind
            )),
            delete("Otherwise,"),
        ],
        Loss::NamespacedOwner => vec![
            Step::new(
                "Have the controller that made it drop this ownerReference and clean up with a finalizer. Until then \
                 it outlives its owner.",
            ),
            delete("Once that has gone,"),
        ],
    }
}
