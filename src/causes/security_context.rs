//! A container must not run as root, and the kubelet cannot see that it would not.

use super::pod_words::{OWNERS_AND_EVENTS, edit};
use super::{Cause, Obstacle};
use crate::advice::{Advice, Step};
use crate::kinds::Object;
use crate::kinds::pod::Trouble;
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: OWNERS_AND_EVENTS, recognise };

/// The messages are from Kubernetes' pkg/kubelet/kuberuntime/security_context_others.go.
fn recognise<'s>(object: &'s Object, _: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let Trouble::Waiting { container, message, .. } = object.pod()?.trouble.as_deref()? else { return None };
    let conflict = [
        ("image will run as root", "its image runs as root"),
        ("image has non-numeric user", "its image names its user, and the kubelet can check only a number"),
        ("runAsUser breaks non-root policy", "its runAsUser is 0"),
    ];
    let (_, conflict) = conflict.into_iter().find(|(mark, _)| message.contains(mark))?;
    let obstacle = Obstacle::new(Reason::Config, object, move |snapshot| {
        let what = format!("Container {container} of pod {} has runAsNonRoot, and {conflict}.", object.name);
        let step = Step::new("Set runAsUser in its securityContext to a number other than 0.")
            .run(edit(object, snapshot))
            .risk(
                "That user must be able to use the image's files and the volumes. Without runAsNonRoot it may run as \
                 root.",
            );
        Advice::new(format!("container {container} may not run as root"), what).quote(object, message).then(step)
    });
    Some(obstacle.detail("runAsNonRoot").lasting())
}
