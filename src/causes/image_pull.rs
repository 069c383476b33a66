//! The kubelet cannot get a container's image.

use super::pod_words::{OWNERS_AND_EVENTS, describe, edit};
use super::{Cause, Obstacle};
use crate::advice::{Advice, Step};
use crate::kinds::Object;
use crate::kinds::pod::Trouble;
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: OWNERS_AND_EVENTS, recognise };

/// From Kubernetes' pkg/kubelet/images/types.go.
const REASONS: [&str; 7] = [
    "ImagePullBackOff",
    "ErrImagePull",
    "ErrImageNeverPull",
    "InvalidImageName",
    "ImageInspectError",
    "RegistryUnavailable",
    "SignatureValidationFailed",
];

fn recognise<'s>(object: &'s Object, _: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let Trouble::Waiting { container, image, reason, message } = object.pod()?.trouble.as_deref()? else { return None };
    REASONS.contains(&reason.as_str()).then(|| {
        let words = move |snapshot: &Snapshot<'s>| {
            let named = if image.is_empty() { String::new() } else { format!(", {image}") };
            let what = format!("Pod {} cannot pull the image of container {container}{named}.", object.name);
            let step = match reason.as_str() {
                "InvalidImageName" => {
                    Step::new("Correct the image's name, which is not a valid one.").run(edit(object, snapshot))
                }
                "ErrImageNeverPull" => {
                    Step::new("Load the image onto the nodes, or change its imagePullPolicy from Never.")
                        .run(edit(object, snapshot))
                }
                _ => {
                    Step::new("Check the image's name and tag, the pull secret and the registry.").run(describe(object))
                }
            };
            let step = step.risk("If you delete the running pods, their replacements may not get the image either.");
            Advice::new("its image cannot be pulled", what).quote(object, message).then(step)
        };
        Obstacle::new(Reason::ImagePull, object, words).lasting()
    })
}
