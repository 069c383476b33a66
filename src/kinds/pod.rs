//! A pod, in as few bytes as the checks allow.

pub mod containers;
pub mod peers;
pub mod protection;
pub mod spec;
mod volumes;

use std::ops::Deref;
use std::time::Duration;

use super::meta::Meta;
use super::wire::{WireCondition, WireTime, wire};
use super::{Body, Declaration, Encoding, Error, Need, Object, Payload};
use crate::model::{Resource, Shared, Text, Time};
use protection::Protection;
use spec::{SharedSpec, WireSpec};
use volumes::PodVolume;

pub const KIND: Declaration = Declaration {
    api_version: "v1",
    kind: "Pod",
    plural: "pods",
    short_names: &["po"],
    namespaced: true,
    need: Need::Required,
    encoding: Encoding::Protobuf,
    decode,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Pod {
    /// Empty until it is scheduled.
    pub node: Text,
    pub phase: Phase,
    pub ready: bool,
    /// When `ready` last changed.
    pub ready_changed: Option<Time>,
    /// It is ready now, or its timestamps show that it has been.
    pub was_ready: bool,
    pub has_empty_dir: bool,
    pub spec: SharedSpec,
    /// `None` stands for the defaults. Read its fields as the pod's own.
    pub extra: Option<Box<PodExtra>>,
}

/// What most pods lack, behind one pointer.
#[derive(Clone, Debug, PartialEq)]
pub struct PodExtra {
    /// About when a container began to crash again and again. It stays set if the container's latest run goes well.
    pub looping_since: Option<Time>,
    /// What the pod's status gives as the cause of its not being ready.
    pub trouble: Option<Trouble>,
    /// The PersistentVolumeClaims that it mounts.
    pub claims: Shared<Text>,
    /// The kubelet's copy of a static pod.
    pub mirror: bool,
    /// Annotated so that Karpenter will not evict it.
    pub do_not_disrupt: Option<Protection>,
    /// The cluster autoscaler's `safe-to-evict` annotation.
    pub safe_to_evict: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Pending,
    Running,
    Succeeded,
    Failed,
    /// Also a pod with no status.
    Unknown,
}

static NO_EXTRA: PodExtra = PodExtra {
    looping_since: None,
    trouble: None,
    claims: Shared::EMPTY,
    mirror: false,
    do_not_disrupt: None,
    safe_to_evict: None,
};

impl PodExtra {
    pub fn if_any(self) -> Option<Box<Self>> {
        (self != NO_EXTRA).then(|| Box::new(self))
    }
}

impl Deref for Pod {
    type Target = PodExtra;

    fn deref(&self) -> &PodExtra {
        self.extra.as_deref().unwrap_or(&NO_EXTRA)
    }
}

impl Pod {
    pub fn is_finished(&self) -> bool {
        matches!(self.phase, Phase::Succeeded | Phase::Failed)
    }
}

impl Object {
    pub fn pod(&self) -> Option<&Pod> {
        if let Body::Pod(pod) = &self.body { Some(pod) } else { None }
    }

    /// Neither finished nor terminating.
    pub fn is_active(&self) -> bool {
        self.deletion().is_none() && self.pod().is_none_or(|pod| !pod.is_finished())
    }

    /// When a pod that is not ready stopped being so. The moments for which a crash loop is ready do not count.
    pub fn unready_since(&self) -> Option<Time> {
        let pod = self.pod()?;
        let is_looping = pod.trouble.as_ref().is_some_and(|trouble| trouble.reason == CRASH_LOOP);
        let changed = pod.ready_changed.filter(|_| pod.was_ready).or(self.created).or(pod.ready_changed);
        changed.into_iter().chain(pod.looping_since.filter(|_| is_looping)).min()
    }
}

/// The kubelet's reason while it waits to restart a container. It stands here for the runs in between too.
pub const CRASH_LOOP: &str = "CrashLoopBackOff";

#[derive(Clone, Debug, PartialEq)]
pub struct Trouble {
    /// The scheduler's or the kubelet's word, such as `Unschedulable` or `ImagePullBackOff`.
    pub reason: Text,
    /// Empty if it concerns the whole pod.
    pub container: Text,
    pub message: Text,
    /// How a crashing container last ended, such as `OOMKilled`, and its exit code.
    pub exit: Option<(Text, i32)>,
}

const FIRST_BACK_OFF: Duration = Duration::from_secs(10);
const LONGEST_BACK_OFF: Duration = Duration::from_mins(5);
/// The kubelet forgets the crashes of a container that has run for this long.
const BACK_OFF_RESET: Duration = Duration::from_mins(10);
/// A pod's first status, which says that it is not ready, is written within this time of its start.
const FIRST_STATUS: Duration = Duration::from_secs(10);

wire! {
    struct WirePod {
        metadata: Meta = (message, required, tag = 1),
        spec: WireSpec = (message, required, tag = 2),
        status: Status = (message, required, tag = 3),
    }

    struct Status {
        phase: String = (string, tag = 1),
        conditions: Vec<WireCondition> = (message, repeated, tag = 2),
        start_time: WireTime = (message, required, tag = 7),
        container_statuses: Vec<Container> = (message, repeated, tag = 8),
        init_container_statuses: Vec<Container> = (message, repeated, tag = 10),
    }

    struct Container {
        name: String = (string, tag = 1),
        state: ContainerState = (message, required, tag = 2),
        last_state: ContainerState = (message, required, tag = 3),
        ready: bool = (bool, tag = 4),
        restart_count: i32 = (int32, tag = 5),
    }

    struct ContainerState {
        waiting: Option<Waiting> = (message, optional, tag = 1),
        running: Option<Running> = (message, optional, tag = 2),
        terminated: Option<Terminated> = (message, optional, tag = 3),
    }

    struct Waiting {
        reason: String = (string, tag = 1),
        message: String = (string, tag = 2),
    }

    struct Running {
        started_at: WireTime = (message, required, tag = 1),
    }

    struct Terminated {
        exit_code: i32 = (int32, tag = 1),
        reason: String = (string, tag = 3),
        started_at: WireTime = (message, required, tag = 5),
        finished_at: WireTime = (message, required, tag = 6),
    }
}

fn decode(payload: Payload<'_>, _: &Resource) -> Result<(Meta, Body), Error> {
    let WirePod { metadata, mut spec, status } = payload.parse()?;
    let ready = status.condition("Ready");
    let is_ready = ready.and_then(WireCondition::holds) == Some(true);
    let ready_changed = ready.and_then(|ready| ready.last_transition_time.row());
    let created = metadata.creation_timestamp.row();
    let started = status.start_time.row().or(created);
    let has_empty_dir = spec.volumes.iter().any(PodVolume::is_empty_dir);
    let extra = PodExtra {
        looping_since: status
            .containers()
            .filter(|container| !container.has_recovered(ready_changed))
            .filter_map(|container| container.looping_since(ready_changed.filter(|_| !is_ready)))
            .min()
            .and_then(|t| created.max(Some(t))),
        trouble: if is_ready { None } else { status.trouble(ready_changed) },
        claims: spec.volumes.iter().filter_map(PodVolume::claim).collect(),
        mirror: metadata.annotation("kubernetes.io/config.mirror").is_some(),
        do_not_disrupt: Protection::of(&metadata, status.start_time.row()),
        safe_to_evict: metadata
            .annotation("cluster-autoscaler.kubernetes.io/safe-to-evict")
            .and_then(|v| v.parse().ok()),
    };
    let pod = Pod {
        spec: spec.of_pod(),
        node: spec.node_name.into(),
        phase: match status.phase.as_str() {
            "Pending" => Phase::Pending,
            "Running" => Phase::Running,
            "Succeeded" => Phase::Succeeded,
            "Failed" => Phase::Failed,
            _ => Phase::Unknown,
        },
        ready: is_ready,
        ready_changed,
        was_ready: is_ready || ready_changed.zip(started).is_some_and(|(changed, at)| changed.since(at) > FIRST_STATUS),
        has_empty_dir,
        extra: extra.if_any(),
    };
    Ok((metadata, Body::Pod(pod)))
}

impl Status {
    fn condition(&self, name: &str) -> Option<&WireCondition> {
        self.conditions.iter().find(|condition| condition.r#type == name)
    }

    fn containers(&self) -> impl Iterator<Item = &Container> {
        self.init_container_statuses.iter().chain(&self.container_statuses)
    }

    fn trouble(&self, unready_since: Option<Time>) -> Option<Trouble> {
        match self.condition("PodScheduled").filter(|scheduled| scheduled.holds() == Some(false)) {
            Some(scheduled) => Some(trouble(&scheduled.reason, "", &scheduled.message)),
            None => self.containers().find_map(|container| container.trouble(unready_since)),
        }
    }
}

fn trouble(reason: &str, container: &str, message: &str) -> Trouble {
    let (reason, container) = (Text::identifier(reason), Text::identifier(container));
    Trouble { reason, container, message: Text::sentence(message), exit: None }
}

impl Container {
    fn trouble(&self, unready_since: Option<Time>) -> Option<Trouble> {
        let is_starting = |reason: &str| matches!(reason, "" | "ContainerCreating" | "PodInitializing");
        match self.state.waiting.as_ref().filter(|waiting| !is_starting(&waiting.reason)) {
            Some(waiting) if waiting.reason != CRASH_LOOP => {
                Some(trouble(&waiting.reason, &self.name, &waiting.message))
            }
            None if self.ready || self.has_recovered(unready_since) || self.looping_since(None).is_none() => None,
            _ => {
                let last = self.last_state.terminated.as_ref();
                let exit = last.map(|last| (Text::identifier(&last.reason), last.exit_code));
                Some(Trouble { exit, ..trouble(CRASH_LOOP, &self.name, "") })
            }
        }
    }

    /// Its latest run went on for longer than those of a crash loop do.
    fn has_recovered(&self, unready_since: Option<Time>) -> bool {
        let started = self.started().filter(|_| self.state.running.is_some());
        started.zip(unready_since).is_some_and(|(started, unready)| unready.since(started) > BACK_OFF_RESET)
    }

    /// No field says when a crash loop began, but the kubelet's delay doubles with each crash and so tells its age.
    fn looping_since(&self, unready_since: Option<Time>) -> Option<Time> {
        let last = self.last_state.terminated.as_ref()?;
        let crashed = last.finished_at.row()?;
        if last.was_long() || self.state.terminated.as_ref().is_some_and(Terminated::was_long) {
            return None;
        }
        let delay = match (&self.state.waiting, self.started()) {
            (Some(waiting), _) if waiting.reason == CRASH_LOOP => waiting.back_off().unwrap_or(LONGEST_BACK_OFF),
            (_, started) => started?.since(crashed),
        };
        // Such a pause is no back-off. A reboot runs an init container again, weeks after it completed.
        if delay > 2 * LONGEST_BACK_OFF {
            return None;
        }
        // If it was not ready in its last run, the pod's own date is exact. Restarts are counted over its whole life.
        if let Some(unready) = unready_since.filter(|&unready| Some(unready) < last.started_at.row()) {
            return Some(unready);
        }
        let age = if delay < LONGEST_BACK_OFF {
            delay.checked_sub(FIRST_BACK_OFF)?
        } else {
            // The five delays before the longest add up to about one more of it.
            LONGEST_BACK_OFF * self.restart_count.saturating_sub(4).max(0).unsigned_abs()
        };
        Some(crashed.minus(age))
    }

    fn started(&self) -> Option<Time> {
        let running = self.state.running.as_ref().map(|running| running.started_at);
        running.or(self.state.terminated.as_ref().map(|ended| ended.started_at))?.row()
    }
}

impl Terminated {
    fn was_long(&self) -> bool {
        self.finished_at.row().zip(self.started_at.row()).is_some_and(|(end, start)| end.since(start) > BACK_OFF_RESET)
    }
}

impl Waiting {
    /// From `back-off 2m40s restarting failed container=...`.
    fn back_off(&self) -> Option<Duration> {
        humantime::parse_duration(self.message.strip_prefix("back-off ")?.split(' ').next()?).ok()
    }
}
