//! A container keeps exiting, or cannot be started. It does so also for the moments in which it runs.

use super::pod_words::{OWNERS_AND_EVENTS, crashed_container, describe, edit, logs_of_last_run};
use super::{Cause, Obstacle};
use crate::advice::{Advice, Step};
use crate::kinds::Object;
use crate::kinds::pod::{Crashes, Run};
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: OWNERS_AND_EVENTS, recognise };

fn recognise<'s>(object: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let crashes = object.pod()?.crashing(snapshot.now)?;
    let last_run = crashes.last_run.as_ref();
    let obstacle = Obstacle::new(Reason::CrashLoop, object, move |snapshot| {
        let advice = match last_run {
            Some(run) if matches!(run.reason.as_str(), "StartError" | "ContainerCannotRun") => {
                cannot_start(object, crashes, snapshot)
            }
            _ => exits(object, crashes, snapshot),
        };
        advice.quote(object, last_run.map_or("", |run| &run.message))
    });
    Some(obstacle.detail(last_run.map_or("", |run| &run.reason)).dated(object.failing_since(snapshot.now)).lasting())
}

fn cannot_start(pod: &Object, crashes: &Crashes, snapshot: &Snapshot<'_>) -> Advice {
    let what = format!("{} cannot be started, so it has no log.", crashed_container(pod, crashes));
    let step = Step::new("Correct the command, image or mount that the runtime names.").run(edit(pod, snapshot));
    Advice::new(format!("container {} cannot start", crashes.container), what).then(step)
}

fn exits(pod: &Object, crashes: &Crashes, snapshot: &Snapshot<'_>) -> Advice {
    let last_run = crashes.last_run.as_ref();
    let exit = last_run.map(|run| format!(" ({}, code {})", run.reason, run.exit_code)).unwrap_or_default();
    let what = format!("{} keeps exiting{exit}.", crashed_container(pod, crashes));
    let advice = Advice::new(format!("container {} keeps exiting", crashes.container), what)
        .then(Step::new("Read its last run.").run(logs_of_last_run(pod, crashes)));
    if let Some(suspect) = last_run.and_then(|run| possible_killer(crashes, run)) {
        let step = Step::new("See whether the kubelet stops it. Only the pod's events say so.").run(describe(pod));
        return advice.and(format!("The kubelet may be stopping it, for {suspect}.")).then(step);
    }
    if last_run.is_some_and(|run| run.exit_code == 0) {
        let step = Step::new("Keep its process in the foreground. Work that is meant to end belongs in a Job.");
        return advice.and("It is restarted even though it succeeds.").then(step.run(edit(pod, snapshot)));
    }
    advice.then(
        Step::new("If a change began it, roll that back.")
            .risk("An older version may not read data that the new one has migrated."),
    )
}

/// What the pod alone suggests, where no Event proves it.
fn possible_killer(crashes: &Crashes, run: &Run) -> Option<String> {
    let probes = [("liveness", &crashes.liveness_probe), ("startup", &crashes.startup_probe)];
    let mut probes = probes.into_iter().filter_map(|(name, probe)| Some((name, probe.as_ref()?)));
    let probe = probes.find(|(_, probe)| run.length() >= probe.patience);
    let probe = probe.map(|(name, probe)| format!("failing its {name} probe ({})", probe.action));
    let hook = || crashes.has_post_start_hook.then(|| "failing its postStart hook".to_owned());
    probe.or_else(hook).filter(|_| run.looks_stopped())
}
