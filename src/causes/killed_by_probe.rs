//! The kubelet keeps killing a container that fails its liveness or startup probe. Its status shows only an exit.

use std::time::Duration;

use super::pod_words::{OWNERS_AND_EVENTS, edit, logs_of_last_run};
use super::{Cause, Obstacle};
use crate::advice::{Advice, Step};
use crate::kinds::Object;
use crate::kinds::event::{Warning, WarningReason};
use crate::kinds::pod::{Crashes, Probe, Run};
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: OWNERS_AND_EVENTS, recognise };

/// For the probe's last period, and for the container to stop.
const SHUTDOWN: Duration = Duration::from_mins(2);

fn recognise<'s>(object: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let crashes = object.pod()?.crashing(snapshot.now)?;
    let run = crashes.last_run.as_ref()?;
    let failed = |name: &'static str, probe: &'s Option<Probe>, reason: WarningReason| {
        let (probe, warning) =
            (probe.as_ref()?, snapshot.state.warnings.of_container(object, &crashes.container, reason)?);
        has_killed(probe, warning, crashes, run).then_some((name, probe, warning))
    };
    // A startup probe fails at every start, and has no say once it has passed.
    let startup = failed("startup", &crashes.startup_probe, WarningReason::StartupProbe)
        .filter(|(_, probe, _)| run.length() <= probe.patience + SHUTDOWN);
    let (name, probe, warning) =
        failed("liveness", &crashes.liveness_probe, WarningReason::LivenessProbe).or(startup)?;
    let obstacle = Obstacle::new(Reason::Probe, object, move |snapshot| {
        let what = format!(
            "The kubelet keeps killing container {} of pod {}, because it fails its {name} probe: {}.",
            crashes.container, object.name, probe.action
        );
        let remedy = if name == "startup" || crashes.startup_probe.is_some() {
            "If it only needs longer, raise the probe's failureThreshold or timeoutSeconds."
        } else {
            "If it is only slow to start, give it a startup probe."
        };
        let step = Step::new(format!("Make the probe ask what the container answers. {remedy}"))
            .run(edit(object, snapshot))
            .risk("A more patient probe leaves a container that really hangs running for longer.");
        Advice::new(format!("its {name} probe kills container {}", crashes.container), what)
            .quote(object, &warning.message)
            .then(step)
            .then(Step::new("See what it was doing when it was killed.").run(logs_of_last_run(object, crashes)))
    });
    Some(obstacle.detail(name).dated(object.failing_since(snapshot.now)).lasting())
}

/// The Event that says so is `Normal`, and is not read. A container that exits by itself may fail a probe now and then.
fn has_killed(probe: &Probe, failures: &Warning, crashes: &Crashes, run: &Run) -> bool {
    // The count stops growing after the first two dozen.
    let kills = if run.looks_stopped() { 1 } else { crashes.restarts.clamp(1, 5) };
    let are_enough = failures.count.unsigned_abs() >= probe.failure_threshold.saturating_mul(kills).min(20);
    are_enough && run.length() >= probe.patience && crashes.may_explain(failures.last_seen)
}
