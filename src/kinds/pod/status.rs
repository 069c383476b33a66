//! What is read of a pod's status.

use std::time::Duration;

use crate::kinds::wire::{Str, WireCondition, WireTime, wire};
use crate::model::Time;

wire! {
    pub struct PodStatus<'a> {
        phase: Str<'a> = 1,
        conditions: Vec<WireCondition<'a>> = 2,
        message: Str<'a> = 3,
        reason: Str<'a> = 4,
        start_time: WireTime = 7,
        container_statuses: Vec<ContainerStatus<'a>> = 8,
        init_container_statuses: Vec<ContainerStatus<'a>> = 10,
    }

    pub struct ContainerStatus<'a> {
        name: Str<'a> = 1,
        state: ContainerState<'a> = 2,
        last_state: ContainerState<'a> = 3,
        ready: bool = 4,
        restart_count: i32 = 5,
        started: Option<bool> = 9,
    }

    pub struct ContainerState<'a> {
        waiting: Option<Waiting<'a>> = 1,
        running: Option<Running> = 2,
        terminated: Option<Terminated<'a>> = 3,
    }

    pub struct Waiting<'a> {
        reason: Str<'a> = 1,
        message: Str<'a> = 2,
    }

    pub struct Running {
        started_at: WireTime = 1,
    }

    pub struct Terminated<'a> {
        exit_code: i32 = 1,
        reason: Str<'a> = 3,
        message: Str<'a> = 4,
        started_at: WireTime = 5,
        finished_at: WireTime = 6,
    }
}

impl PodStatus<'_> {
    pub fn condition(&self, name: &str) -> Option<&WireCondition<'_>> {
        self.conditions.iter().find(|condition| condition.r#type == name)
    }

    pub fn holds(&self, condition: &str) -> Option<bool> {
        self.condition(condition)?.holds()
    }

    pub fn ready_changed(&self) -> Option<Time> {
        self.condition("Ready")?.last_transition_time.row()
    }

    /// Init containers first.
    pub fn containers(&self) -> impl Iterator<Item = &ContainerStatus<'_>> {
        self.init_container_statuses.iter().chain(&self.container_statuses)
    }
}

impl ContainerStatus<'_> {
    pub fn waits_for(&self) -> &str {
        self.state.waiting.as_ref().map_or("", |waiting| &waiting.reason)
    }

    /// The kubelet has tried to run it, and will again after a pause.
    pub fn is_between_runs(&self) -> bool {
        matches!(self.waits_for(), "CrashLoopBackOff" | "RunContainerError" | "PostStartHookError")
    }

    /// The latest that has ended. It stays in `state` for up to a minute before it moves to `lastState`.
    pub fn last_run(&self) -> Option<&Terminated<'_>> {
        self.state.terminated.as_ref().or(self.last_state.terminated.as_ref())
    }

    pub fn running_since(&self) -> Option<Time> {
        self.state.running.as_ref()?.started_at.row()
    }
}

impl Terminated<'_> {
    /// Zero for a container that could not be started.
    pub fn length(&self) -> Duration {
        self.finished_at.row().zip(self.started_at.row()).map_or(Duration::ZERO, |(end, start)| end.since(start))
    }
}
