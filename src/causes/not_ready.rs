//! A pod is not ready, and no other cause says why.

use super::{Cause, Obstacle};
use crate::advice::{Advice, Step, kubectl};
use crate::kinds::Object;
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: &[], recognise };

fn recognise<'s>(object: &'s Object, _: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let trouble = object.pod().filter(|pod| !pod.ready)?.trouble.as_ref();
    let obstacle = Obstacle::new(Reason::NotReady, object, move |_| {
        let step = Step::new("Read the events and the failing probe or condition.");
        Advice::new("a pod is not ready", format!("Pod {} is not ready.", object.name))
            .quote(object, trouble.map_or("", |trouble| &trouble.message))
            .then(step.run(kubectl("describe", &object.reference())))
    });
    Some(obstacle.detail(trouble.map_or("", |trouble| &trouble.reason)))
}
