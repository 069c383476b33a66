//! The kubelet cannot get a container's image.

use super::{Cause, Obstacle};
use crate::advice::{Advice, Step, kubectl};
use crate::kinds::Object;
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: &[], recognise };

/// From `pkg/kubelet/images/types.go`.
const REASONS: [&str; 4] = ["ImagePullBackOff", "ErrImagePull", "ErrImageNeverPull", "InvalidImageName"];

fn recognise<'s>(object: &'s Object, _: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let trouble = object.pod()?.trouble.as_ref().filter(|trouble| REASONS.contains(&trouble.reason.as_str()))?;
    let obstacle = Obstacle::new(Reason::ImagePull, object, move |_| {
        let what = format!("Pod {} cannot pull the image of container {}.", object.name, trouble.container);
        let step = Step::new("Check the image's name and tag, the pull secret and the registry.")
            .run(kubectl("describe", &object.reference()))
            .risk("Leave the running pods alone, since their replacements may not get the image either.");
        Advice::new("its image cannot be pulled", what).quote(object, &trouble.message).then(step)
    });
    Some(obstacle.lasting())
}
