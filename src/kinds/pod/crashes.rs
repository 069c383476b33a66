//! A container that keeps ending, and since when. No field says so, but the kubelet's back-off leaves its marks.
//!
//! The kubelet restarts a container at once, then after 10 s, 20 s and so on up to 5 minutes, and starts afresh after a
//! run of 10 minutes: Kubernetes' pkg/kubelet/kuberuntime/kuberuntime_manager.go, `doBackOff`.

use std::time::Duration;

use super::settings::{ContainerSettings, Probe, Settings, WireProbe};
use super::status::{ContainerStatus, PodStatus};
use crate::model::{Text, Time};

const FIRST_BACK_OFF: Duration = Duration::from_secs(10);
const LONGEST_BACK_OFF: Duration = Duration::from_mins(5);
/// A run of this length ends a crash loop.
pub const BACK_OFF_RESET: Duration = Duration::from_mins(10);
/// This many short runs in a row are a loop.
pub const SEVERAL: u32 = 3;
/// What a restart takes beyond its back-off: the kubelet looks at a pod only now and then.
const RESTART: Duration = Duration::from_secs(20);
/// Allowed for mounting volumes and pulling an image, and the least that a container must stay up to have recovered.
const SETTLING: Duration = Duration::from_mins(2);

/// Of a container whose last run was short.
#[derive(Clone, Debug, PartialEq)]
pub struct Crashes {
    pub container: Text,
    /// Also a sidecar.
    pub is_init: bool,
    pub restarts: u32,
    /// `None` if the status has lost it, as it may when the dead container is collected.
    pub last_run: Option<Run>,
    /// `None` between runs.
    pub running_since: Option<Time>,
    /// About when the first of several short runs in a row began. It stays set however well the latest run goes.
    pub loop_began: Option<Time>,
    /// At least two runs in a row were short.
    is_repeated: bool,
    /// The longest of the runs that were seen, in seconds.
    longest_run: u32,
    pub memory_limit: Text,
    pub liveness_probe: Option<Probe>,
    pub startup_probe: Option<Probe>,
    pub has_post_start_hook: bool,
    /// The status says that the hook failed, as it does for a moment after each run.
    pub hook_failed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// Such as `Error`, `OOMKilled` or `StartError`.
    pub reason: Text,
    pub exit_code: i32,
    /// The end of its termination message.
    pub message: Text,
    pub started: Time,
    pub finished: Time,
}

impl Run {
    pub fn length(&self) -> Duration {
        self.finished.since(self.started)
    }

    /// It ended as a process does that is told to stop: cleanly, by SIGKILL or by SIGTERM.
    pub fn looks_stopped(&self) -> bool {
        matches!(self.exit_code, 0 | 137 | 143)
    }
}

/// When something that used to last for `longest` has clearly outlasted that.
pub fn outlasted(started: Time, longest: Duration) -> Time {
    started.plus((3 * longest).clamp(SETTLING, BACK_OFF_RESET))
}

impl Crashes {
    /// Whether a ready pod may have any, told without its settings.
    pub(super) fn may_be_in(status: &PodStatus) -> bool {
        status.containers().any(|container| ends(container) >= SEVERAL && has_short_run(container))
    }

    /// Of a container that was still failing when any last ended. Of several, that which will recover last.
    pub(super) fn of(status: &PodStatus, settings: &Settings, created: Option<Time>) -> Option<Self> {
        let init = status.init_container_statuses.iter().map(|container| (container, true));
        let all = init.chain(status.container_statuses.iter().map(|container| (container, false)));
        let crashed = all.filter(|&(container, is_init)| {
            let is_meant_to_end =
                if is_init { !settings.is_sidecar(&container.name) } else { !settings.runs_for_good() };
            let has_completed =
                !container.is_between_runs() && container.last_run().is_some_and(|run| run.exit_code == 0);
            has_short_run(container) && !(is_meant_to_end && has_completed)
        });
        let crashes = crashed.map(|(container, is_init)| Self {
            is_init,
            ..Self::of_container(container, settings.container(&container.name), status, created)
        });
        let latest = status.containers().filter_map(|container| container.last_run()?.finished_at.row()).max();
        crashes.max_by_key(|crashes| {
            let went_on = latest.is_none_or(|latest| crashes.go_on(false, latest));
            (went_on, crashes.recovers_at().is_none(), crashes.recovers_at())
        })
    }

    /// Whether it is still the pod's trouble. A loop is so while the container runs, too.
    pub fn go_on(&self, is_ready: bool, now: Time) -> bool {
        let is_enough = self.loop_began.is_some() || (self.is_repeated && !is_ready);
        is_enough && self.recovers_at().is_none_or(|recovered| now < recovered)
    }

    /// A status gives only an estimate, and a kubelet that restarts forgets its back-off. The first sight is the best.
    pub fn continue_from(&mut self, earlier: &Self) {
        let ended = |crashes: &Self| crashes.last_run.as_ref().map(|run| run.finished);
        let is_unbroken = ended(self)
            .zip(ended(earlier))
            .is_some_and(|(latest, before)| latest.since(before) <= BACK_OFF_RESET + LONGEST_BACK_OFF + RESTART);
        let is_same_loop = self.container == earlier.container || self.loop_began.is_some();
        if is_unbroken && is_same_loop && earlier.loop_began.is_some() {
            self.loop_began = earlier.loop_began;
            self.longest_run = self.longest_run.max(earlier.longest_run);
        }
    }

    /// Whether something that was last seen then is from these crashes, and not from an earlier trouble.
    pub fn may_explain(&self, seen: Option<Time>) -> bool {
        let began = self.loop_began.into_iter().chain(self.last_run.as_ref().map(|run| run.started)).min();
        seen.map(|seen| seen.plus(BACK_OFF_RESET + LONGEST_BACK_OFF)) >= began
    }

    fn recovers_at(&self) -> Option<Time> {
        Some(outlasted(self.running_since?, Duration::from_secs(self.longest_run.into())))
    }

    fn of_container(
        container: &ContainerStatus,
        spec: Option<&ContainerSettings>,
        pod: &PodStatus,
        created: Option<Time>,
    ) -> Self {
        let last_run = container.last_run().and_then(|run| {
            let finished = run.finished_at.row()?;
            let (reason, message) = (Text::identifier(&run.reason), last_words(&run.message));
            Some(Run { reason, exit_code: run.exit_code, message, started: finished.minus(run.length()), finished })
        });
        let liveness_probe = spec.and_then(|spec| spec.liveness_probe.as_ref()).map(WireProbe::row);
        let startup_probe = spec.and_then(|spec| spec.startup_probe.as_ref()).map(WireProbe::row);
        let born = pod.start_time.row().or(created);
        let loop_began = last_run.as_ref().and_then(|run| {
            let may_be_killed = liveness_probe.iter().chain(&startup_probe).any(|probe| run.length() >= probe.patience);
            loop_began(container, run, pod, born, may_be_killed)
        });
        Self {
            container: Text::identifier(&container.name),
            is_init: false,
            restarts: container.restart_count.max(0).unsigned_abs(),
            running_since: container.running_since(),
            loop_began: loop_began.map(|began| born.map_or(began, |born| began.max(born))),
            is_repeated: container.is_between_runs() || back_off(container) >= FIRST_BACK_OFF,
            longest_run: last_run.as_ref().map_or(0, |run| run.length().as_secs().try_into().unwrap_or(u32::MAX)),
            last_run,
            memory_limit: spec.map(ContainerSettings::memory_limit).unwrap_or_default(),
            liveness_probe,
            startup_probe,
            has_post_start_hook: spec.is_some_and(|spec| spec.lifecycle.post_start.is_some()),
            hook_failed: container.waits_for() == "PostStartHookError",
        }
    }
}

fn has_short_run(container: &ContainerStatus) -> bool {
    container.last_run().map_or(container.is_between_runs(), |run| run.length() < BACK_OFF_RESET)
}

/// How often it has ended, in the pod's whole life.
fn ends(container: &ContainerStatus) -> u32 {
    container.restart_count.max(0).unsigned_abs() + u32::from(container.state.running.is_none())
}

/// The pause that follows its last run. Zero where nothing shows one.
fn back_off(container: &ContainerStatus) -> Duration {
    if let Some(waiting) = container.state.waiting.as_ref().filter(|waiting| waiting.reason == "CrashLoopBackOff") {
        // As in `back-off 2m40s restarting failed container=...`.
        let stated = waiting.message.strip_prefix("back-off ").and_then(|rest| rest.split(' ').next());
        return stated.and_then(|stated| humantime::parse_duration(stated).ok()).unwrap_or(LONGEST_BACK_OFF);
    }
    let before = container.last_state.terminated.as_ref().filter(|run| run.length() < BACK_OFF_RESET);
    let latest = container.state.terminated.as_ref();
    let started = container.running_since().or_else(|| latest?.started_at.row());
    let pause = started.zip(before.and_then(|run| run.finished_at.row())).map(|(started, ended)| started.since(ended));
    // A longer pause is no back-off, but a node that was down.
    let pause = pause.filter(|pause| *pause <= 2 * LONGEST_BACK_OFF).unwrap_or_default();
    if latest.is_some() && before.is_some() { (2 * pause).max(FIRST_BACK_OFF) } else { pause }.min(LONGEST_BACK_OFF)
}

/// From the start of the first of `runs` runs to the end of the last.
fn length_of_loop(runs: u32, each: Duration) -> Duration {
    let pauses = runs.saturating_sub(2);
    let growing = pauses.min(5);
    each * runs + FIRST_BACK_OFF * ((1 << growing) - 1) + LONGEST_BACK_OFF * (pauses - growing)
}

fn loop_began(
    container: &ContainerStatus,
    run: &Run,
    pod: &PodStatus,
    born: Option<Time>,
    may_be_killed: bool,
) -> Option<Time> {
    let (ends, back_off) = (ends(container), back_off(container));
    if ends < SEVERAL {
        return None;
    }
    // Runs differ in length, so this allows twice the last.
    let from_birth = SETTLING + length_of_loop(ends, (2 * run.length()).min(BACK_OFF_RESET) + RESTART);
    if born.is_some_and(|born| run.finished.since(born) <= from_birth) {
        return born;
    }
    let unready = pod.ready_changed().filter(|_| pod.holds("Ready") == Some(false));
    let in_a_row = match back_off.as_secs() / FIRST_BACK_OFF.as_secs() {
        // A container that a probe has killed is often started again in the same breath, whatever the back-off.
        0 | 1 if may_be_killed || (container.is_between_runs() && back_off.is_zero()) => 1,
        0 | 1 => return None,
        _ if back_off < LONGEST_BACK_OFF => ends.min(2 + (back_off.as_secs() / FIRST_BACK_OFF.as_secs()).ilog2()),
        // Restarts are counted over its whole life, so this is the most that it can be.
        _ => ends,
    };
    // If it was not ready even in its last run, the pod's own date is exact. The first run may have been a long one.
    let estimate = || run.finished.minus(length_of_loop(in_a_row, run.length()).saturating_sub(run.length()));
    Some(unready.filter(|unready| *unready < run.started).unwrap_or_else(estimate))
}

/// A log's last lines say why it ends.
fn last_words(message: &str) -> Text {
    let message = message.trim();
    match message.char_indices().nth_back(300) {
        Some((start, _)) => Text::sentence(&format!("...{}", &message[start..])),
        None => Text::sentence(message),
    }
}
