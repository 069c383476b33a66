//! A volume will not attach to a pod's node, or will not detach from the node that had it.

use super::{Cause, Obstacle, claims};
use crate::advice::{Advice, Step, kubectl};
use crate::finding::Topic;
use crate::kinds::event::WarningReason;
use crate::kinds::volume_attachment::Attachment;
use crate::kinds::{Builtin, Object};
use crate::model::Reason;
use crate::snapshot::{Reference, Snapshot};

/// For the pod that waits.
pub const AWAITED: Cause = Cause { reads: &[Builtin::Pvc, Builtin::VolumeAttachment], recognise: awaited };
/// For the VolumeAttachment.
pub const FAILING: Cause = Cause { reads: &[], recognise: failing };

static OF_VOLUME: Reference = Reference {
    kind: Builtin::VolumeAttachment,
    targets: |object| object.attachment().map(|row| Builtin::Pv.named("", &row.volume)).into_iter().collect(),
};

fn awaited<'s>(pod: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let node = Some(&pod.pod()?.node).filter(|node| !node.is_empty() && !claims::awaited(pod).is_empty())?;
    let pending = claims::of(pod, snapshot).find_map(|(claim, row)| {
        let all = snapshot.referrers(&OF_VOLUME, &Builtin::Pv.named("", &row.volume));
        let here = all.iter().copied().find(|it| it.attachment().is_some_and(|it| it.node == *node));
        let leaving = || all.iter().copied().find(|it| it.deletion().is_some());
        let stuck = here
            .or_else(leaving)
            .filter(|it| it.deletion().is_some() || it.attachment().is_some_and(|it| !it.is_attached))?;
        Some((claim, stuck))
    });
    let Some((claim, attachment)) = pending else { return by_event(pod, snapshot) };
    let obstacle = Obstacle::new(Reason::Volume, pod, move |_| {
        let what = format!("Pod {} waits on node {node} for the volume of its claim {}.", pod.name, claim.name);
        Advice { through: vec![claim.reference()], ..Advice::new("", what) }
    });
    Some(Obstacle { next: Some(attachment), ..obstacle }.detail(&claim.name))
}

/// Where no VolumeAttachment tells, as for a mount that fails or a driver that does not attach.
fn by_event<'s>(pod: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let warnings = [WarningReason::FailedAttachVolume, WarningReason::FailedMount];
    let warning = warnings
        .into_iter()
        .filter_map(|reason| snapshot.state.warnings.latest(pod, reason))
        .max_by_key(|it| it.last_seen)?;
    Some(Obstacle::new(Reason::Volume, pod, move |_| {
        let step = Step::new("Clear what the volume's driver reports, and see that its pods are running on that node.");
        Advice::new("a volume will not attach or mount", format!("Pod {} waits for a volume.", pod.name))
            .quote(pod, &warning.message)
            .then(step.run(kubectl("describe", &pod.reference())))
    }))
}

fn failing<'s>(object: &'s Object, _: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let Attachment { volume, node, driver, error, .. } = object.attachment()?;
    let is_detaching = object.deletion().is_some();
    let obstacle = Obstacle::new(Reason::Volume, object, move |_| {
        let verb = if is_detaching { "detach from" } else { "attach to" };
        let text = if error.is_empty() {
            format!("See that the controller of the CSI driver {driver} is running, and read its attacher's log.")
        } else {
            format!("Clear what {driver} reports, in the cloud or the storage system, and the rest follows by itself.")
        };
        let risk = "Force a detach only once nothing on that node writes to the volume, or its data may be corrupted.";
        let step =
            Step::new(text).run(kubectl("describe", &object.reference())).risk(if is_detaching { risk } else { "" });
        let what = format!("The volume {volume} does not {verb} node {node}.");
        Advice::new(format!("a volume does not {verb} node {node}"), what).quote(object, error).then(step)
    });
    // A healthy attachment takes seconds and has no error, and must not take a workload's problem with it meanwhile.
    let topic = if is_detaching { Topic::Deletion } else { Topic::Pods };
    Some(if is_detaching || !error.is_empty() { obstacle.rooted_at(object.reference(), topic) } else { obstacle })
}
