//! The kubelet keeps killing a container whose postStart hook fails.

use super::pod_words::{OWNERS_AND_EVENTS, edit};
use super::{Cause, Obstacle};
use crate::advice::{Advice, Step};
use crate::kinds::Object;
use crate::kinds::event::WarningReason;
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: OWNERS_AND_EVENTS, recognise };

fn recognise<'s>(object: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let crashes = object.pod()?.crashing(snapshot.now)?;
    let warning = snapshot.state.warnings.of_container(object, &crashes.container, WarningReason::FailedPostStartHook);
    // A hook also fails when the container exits under it.
    let was_stopped = crashes.last_run.as_ref().is_none_or(|run| run.looks_stopped());
    let warning = warning.filter(|warning| crashes.may_explain(warning.last_seen));
    if !was_stopped || (warning.is_none() && !crashes.hook_failed) {
        return None;
    }
    let obstacle = Obstacle::new(Reason::CrashLoop, object, move |snapshot| {
        let what = format!(
            "The kubelet keeps killing container {} of pod {}, because its postStart hook fails.",
            crashes.container, object.name
        );
        let step =
            Step::new("Correct the hook. It starts together with the container, and must wait for what it needs.")
                .run(edit(object, snapshot))
                .risk("If its failure is ignored, the container runs without what the hook sets up.");
        Advice::new(format!("the postStart hook of container {} fails", crashes.container), what)
            .quote(object, warning.map_or("", |warning| &warning.message))
            .then(step)
    });
    Some(obstacle.detail("PostStartHookError").dated(object.failing_since(snapshot.now)).lasting())
}
