//! An init container runs and does not finish.

use super::pod_words::logs;
use super::{Cause, Obstacle};
use crate::advice::{Advice, Step};
use crate::kinds::Object;
use crate::kinds::pod::Trouble;
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: &[], recognise };

fn recognise<'s>(object: &'s Object, _: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let Trouble::Initializing { container } = object.pod()?.trouble.as_deref()? else { return None };
    let obstacle = Obstacle::new(Reason::Init, object, move |_| {
        let what =
            format!("Init container {container} of pod {} has not finished, so the rest cannot start.", object.name);
        let step = Step::new("See what it waits for, and provide that.")
            .run(logs(object, container))
            .risk("Deleting the pod cuts short a migration or a restore that it may be running.");
        Advice::new(format!("init container {container} has not finished"), what).then(step)
    });
    Some(obstacle.detail(container))
}
