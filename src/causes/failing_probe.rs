//! A container runs, and does not pass its startup or its readiness probe.

use super::pod_words::{OWNERS_AND_EVENTS, edit, logs};
use super::{Cause, Obstacle};
use crate::advice::{Advice, Step};
use crate::kinds::Object;
use crate::kinds::event::WarningReason;
use crate::kinds::pod::Trouble;
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: OWNERS_AND_EVENTS, recognise };

fn recognise<'s>(object: &'s Object, _: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let (name, reason, container, probe) = match object.pod()?.trouble.as_deref()? {
        Trouble::Starting { container, probe } => ("startup", WarningReason::StartupProbe, container, probe),
        Trouble::Unready { container, probe } => ("readiness", WarningReason::ReadinessProbe, container, probe),
        _ => return None,
    };
    let obstacle = Obstacle::new(Reason::Probe, object, move |snapshot| {
        let what = format!(
            "Container {container} of pod {} runs, and does not pass its {name} probe: {}.",
            object.name, probe.action
        );
        let failure = snapshot.state.warnings.of_container(object, container, reason);
        let correct = Step::new("If it is well, make the probe ask what it answers.")
            .run(edit(object, snapshot))
            .risk("Without a probe, it gets traffic whether or not it can serve.");
        Advice::new(format!("container {container} does not pass its {name} probe"), what)
            .quote(object, failure.map_or("", |failure| &failure.message))
            .then(Step::new("See why it does not answer, or what it depends on.").run(logs(object, container)))
            .then(correct)
    });
    Some(obstacle.detail(name))
}
