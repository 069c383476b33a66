//! The scheduler has found no node for a pod.

use super::{Cause, Obstacle};
use crate::advice::{Advice, Step, kubectl};
use crate::kinds::Object;
use crate::kinds::pod::Trouble;
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: &[], recognise };

fn recognise<'s>(object: &'s Object, _: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let Trouble::Unscheduled { reason, message, .. } = object.pod()?.trouble.as_deref()? else { return None };
    matches!(reason.as_str(), "Unschedulable" | "SchedulingGated" | "SchedulerError").then(|| {
        Obstacle::new(Reason::Unschedulable, object, move |_| {
            let step = Step::new("Add capacity, or relax the requests, affinity or volume that the scheduler names.")
                .run(kubectl("describe", &object.reference()))
                .risk("Lower requests risk eviction, and looser spreading risks losing replicas together.");
            Advice::new("no node fits", format!("Pod {} cannot be scheduled.", object.name))
                .quote(object, message)
                .then(step)
        })
    })
}
