//! Where on its way to being ready a pod has stopped, as its status shows it.

use super::settings::{Mounted, Probe, Settings};
use super::status::{ContainerStatus, PodStatus};
use crate::model::{Shared, Text, Time};

/// In the order in which a pod meets them. A container that keeps ending is in [`super::Crashes`].
#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    /// No scheduler has said anything of it, and it does not ask for the default one.
    AwaitsScheduler { scheduler: Text },
    /// The condition `PodScheduled` is false.
    Unscheduled { reason: Text, message: Text, gates: Shared<Text> },
    /// It has a node, and no container yet. The kubelet mounts volumes, makes a sandbox and pulls images.
    Creating { has_sandbox: Option<bool>, mounted: Shared<Mounted> },
    /// The kubelet cannot create a container, for a reason such as `ImagePullBackOff`.
    Waiting { container: Text, image: Text, reason: Text, message: Text },
    /// An init container runs, and has not finished.
    Initializing { container: Text },
    /// A container runs, and has not passed its startup probe.
    Starting { container: Text, probe: Probe },
    /// A container runs, and does not pass its readiness probe.
    Unready { container: Text, probe: Probe },
    /// Its containers are ready, and a readiness gate is not. The message is that of the gate's condition.
    AwaitsGate { gate: Text, is_set: bool, message: Text },
    /// The kubelet evicted or rejected it.
    Ended(Ending),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    pub at: Option<Time>,
    /// Such as `Evicted` or `OutOfcpu`. Empty, as is the message, if an evicted pod's containers exited with 0.
    pub reason: Text,
    pub message: Text,
}

impl Trouble {
    /// Of a pod that is neither ready nor finished.
    pub(super) fn of(status: &PodStatus, settings: &Settings, has_node: bool) -> Option<Self> {
        match status.condition("PodScheduled") {
            Some(scheduled) if scheduled.holds() == Some(false) => Some(Self::Unscheduled {
                reason: Text::identifier(&scheduled.reason),
                message: Text::sentence(&scheduled.message),
                gates: settings.scheduling_gates.iter().map(|gate| Text::identifier(&gate.name)).collect(),
            }),
            None if !has_node && !matches!(settings.scheduler_name.as_str(), "" | "default-scheduler") => {
                Some(Self::AwaitsScheduler { scheduler: Text::identifier(&settings.scheduler_name) })
            }
            _ => (status.containers().find_map(|container| Self::waiting(container, settings)))
                .or_else(|| Self::initializing(status, settings))
                .or_else(|| status.containers().find_map(|container| Self::probed(container, settings)))
                .or_else(|| Self::creating(status, settings))
                .or_else(|| Self::gated(status, settings)),
        }
    }

    /// Of a finished pod. A node that shuts down ends its pods too, and that is no fault of theirs.
    pub(super) fn of_finished(status: &PodStatus, settings: &Settings) -> Option<Self> {
        let disruption = status.condition("DisruptionTarget").filter(|target| target.holds() == Some(true));
        let told = disruption.map_or("", |target| &target.message);
        let message = if status.message.is_empty() { told } else { &status.message };
        let is_by_another = disruption.is_some_and(|target| target.reason != "TerminationByKubelet");
        let is_shutdown = message.contains("node shutdown")
            || matches!(status.reason.as_str(), "Terminated" | "Shutdown" | "NodeShutdown" | "NodeLost");
        if is_by_another || is_shutdown || !settings.runs_for_good() {
            return None;
        }
        let finished = status.containers().filter_map(|container| container.state.terminated.as_ref());
        let finished = finished.filter_map(|run| run.finished_at.row()).max();
        let at = finished.max(status.ready_changed()).or(status.start_time.row());
        Some(Self::Ended(Ending {
            at,
            reason: Text::identifier(&status.reason),
            message: Text::sentence(message.trim()),
        }))
    }

    fn waiting(container: &ContainerStatus, settings: &Settings) -> Option<Self> {
        let waiting =
            container.state.waiting.as_ref().filter(|_| !is_due(container) && !container.is_between_runs())?;
        Some(Self::Waiting {
            container: Text::identifier(&container.name),
            image: settings.container(&container.name).map(|spec| Text::sentence(&spec.image)).unwrap_or_default(),
            reason: Text::identifier(&waiting.reason),
            message: Text::sentence(&waiting.message),
        })
    }

    fn initializing(status: &PodStatus, settings: &Settings) -> Option<Self> {
        let mut running = status.init_container_statuses.iter().filter(|container| container.state.running.is_some());
        let unfinished = running.find(|container| !container.ready && !settings.is_sidecar(&container.name))?;
        Some(Self::Initializing { container: Text::identifier(&unfinished.name) })
    }

    fn probed(status: &ContainerStatus, settings: &Settings) -> Option<Self> {
        let spec = settings.container(&status.name).filter(|_| status.state.running.is_some() && !status.ready)?;
        let container = Text::identifier(&status.name);
        match spec.startup_probe.as_ref().filter(|_| status.started != Some(true)) {
            Some(probe) => Some(Self::Starting { container, probe: probe.row() }),
            None => Some(Self::Unready { container, probe: spec.readiness_probe.as_ref()?.row() }),
        }
    }

    fn creating(status: &PodStatus, settings: &Settings) -> Option<Self> {
        let has_none = status.containers().next().is_some() && status.containers().all(is_due);
        has_none.then(|| Self::Creating {
            has_sandbox: status.holds("PodReadyToStartContainers"),
            mounted: settings.mounted(),
        })
    }

    fn gated(status: &PodStatus, settings: &Settings) -> Option<Self> {
        let mut gates = settings.readiness_gates.iter().map(|gate| &gate.condition_type);
        let gate = gates.find(|gate| status.holds(gate) != Some(true))?;
        let condition = status.condition(gate);
        (status.holds("ContainersReady") == Some(true)).then(|| Self::AwaitsGate {
            gate: Text::identifier(gate),
            is_set: condition.is_some(),
            message: condition.map(|condition| Text::sentence(&condition.message)).unwrap_or_default(),
        })
    }
}

/// It waits only for its turn.
fn is_due(container: &ContainerStatus) -> bool {
    container.state.waiting.is_some() && matches!(container.waits_for(), "" | "ContainerCreating" | "PodInitializing")
}
