//! What is read of a pod's status.

use std::time::Duration;

use crate::kinds::wire::{WireCondition, WireTime, wire};
use crate::model::Time;

wire! {
    pub struct PodStatus {
        phase: String = (string, tag = 1),
        conditions: Vec<WireCondition> = (message, repeated, tag = 2),
        message: String = (string, tag = 3),
        reason: String = (string, tag = 4),
        start_time: WireTime = (message, required, tag = 7),
        container_statuses: Vec<ContainerStatus> = (message, repeated, tag = 8),
        init_container_statuses: Vec<ContainerStatus> = (message, repeated, tag = 10),
    }

    pub struct ContainerStatus {
        name: String = (string, tag = 1),
        state: ContainerState = (message, required, tag = 2),
        last_state: ContainerState = (message, required, tag = 3),
        ready: bool = (bool, tag = 4),
        restart_count: i32 = (int32, tag = 5),
        started: Option<bool> = (bool, optional, tag = 9),
    }

    pub struct ContainerState {
        waiting: Option<Waiting> = (message, optional, tag = 1),
        running: Option<Running> = (message, optional, tag = 2),
        terminated: Option<Terminated> = (message, optional, tag = 3),
    }

    pub struct Waiting {
        reason: String = (string, tag = 1),
        message: String = (string, tag = 2),
    }

    pub struct Running {
        started_at: WireTime = (message, required, tag = 1),
    }

    pub struct Terminated {
        exit_code: i32 = (int32, tag = 1),
        reason: String = (string, tag = 3),
        message: String = (string, tag = 4),
        started_at: WireTime = (message, required, tag = 5),
        finished_at: WireTime = (message, required, tag = 6),
    }
}

impl PodStatus {
    pub fn condition(&self, name: &str) -> Option<&WireCondition> {
        self.conditions.iter().find(|condition| condition.r#type == name)
    }

    pub fn holds(&self, condition: &str) -> Option<bool> {
        self.condition(condition)?.holds()
    }

    pub fn ready_changed(&self) -> Option<Time> {
        self.condition("Ready")?.last_transition_time.row()
    }

    /// Init containers first.
    pub fn containers(&self) -> impl Iterator<Item = &ContainerStatus> {
        self.init_container_statuses.iter().chain(&self.container_statuses)
    }
}

impl ContainerStatus {
    pub fn waits_for(&self) -> &str {
        self.state.waiting.as_ref().map_or("", |waiting| &waiting.reason)
    }

    /// The kubelet has tried to run it, and will again after a pause.
    pub fn is_between_runs(&self) -> bool {
        matches!(self.waits_for(), "CrashLoopBackOff" | "RunContainerError" | "PostStartHookError")
    }

    /// The latest that has ended. It stays in `state` for up to a minute before it moves to `lastState`.
    pub fn last_run(&self) -> Option<&Terminated> {
        self.state.terminated.as_ref().or(self.last_state.terminated.as_ref())
    }

    pub fn running_since(&self) -> Option<Time> {
        self.state.running.as_ref()?.started_at.row()
    }
}

impl Terminated {
    /// Zero for a container that could not be started.
    pub fn length(&self) -> Duration {
        self.finished_at.row().zip(self.started_at.row()).map_or(Duration::ZERO, |(end, start)| end.since(start))
    }
}
