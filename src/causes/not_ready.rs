//! A pod is not ready, and no other cause says why.

use super::pod_words::describe;
use super::{Cause, Obstacle};
use crate::advice::{Advice, Step};
use crate::kinds::Object;
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: &[], recognise };

fn recognise<'s>(object: &'s Object, _: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    object.pod().filter(|pod| !pod.ready)?;
    Some(Obstacle::new(Reason::NotReady, object, move |_| {
        let step = Step::new("Read the events and the failing probe or condition.").run(describe(object));
        Advice::new("a pod is not ready", format!("Pod {} is not ready.", object.name)).then(step)
    }))
}
