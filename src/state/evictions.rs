//! Pods of one controller that the kubelet has ended one after another. Each is replaced at once, so no count shows it.

use std::time::Duration;

use foldhash::fast::RandomState;

use super::{Change, CopyOnWrite, Lookup, State, Tables, Warnings};
use crate::kinds::event::WarningReason;
use crate::kinds::pod::{BACK_OFF_RESET, SEVERAL, outlasted};
use crate::kinds::{Builtin, Object};
use crate::model::{ObjectRef, Text, Time};
use crate::update::Origin;

/// The clocks of a kubelet and of the API server differ.
const SKEW: Duration = Duration::from_secs(5);
/// A controller replaces an ended pod within this time.
const REPLACEMENT: Duration = Duration::from_secs(30);
/// A DaemonSet backs off for up to 15 minutes on each node: Kubernetes' pkg/controller/daemon/daemon_controller.go.
pub const LONGEST_PAUSE: Duration = Duration::from_mins(16);

/// A StatefulSet or a DaemonSet deletes its ended pods, and so may a cleaner. Only a watch sees those.
#[derive(Clone, Default)]
pub struct EvictionHistory(CopyOnWrite<hashbrown::HashMap<ObjectRef, Evictions, RandomState>>);

#[derive(Clone, Debug)]
pub struct Evictions {
    /// The last pod of which the kubelet said why, or else the last.
    pub example: EndedPod,
    /// When the first of the short-lived pods was created.
    pub began: Time,
    pub ended: Time,
    /// Pods that end side by side count once: a replacement has to fail too.
    rounds: u32,
    round_ended: Time,
    longest_life: Duration,
    are_of_daemon_set: bool,
}

#[derive(Clone, Debug)]
pub struct EndedPod {
    pub pod: ObjectRef,
    pub node: Text,
    /// From its status, or else from an Event. Either may be empty.
    pub reason: Text,
    pub message: Text,
}

impl Evictions {
    /// What those of the controller's pods show that still exist, or what was watched if that says more.
    pub fn repeated<'a>(controller: &Object, pods: impl Iterator<Item = &'a Object>, state: &State) -> Option<Self> {
        let mut ended: Vec<Self> = pods.filter_map(|pod| Self::of(pod, state, &state.warnings)).collect();
        ended.sort_by_key(|one| (one.ended, one.began));
        let left = ended.into_iter().reduce(Self::followed_by);
        let watched = state.history.evictions.0.get(&controller.key()).cloned();
        let repeated = watched.into_iter().chain(left).filter(|evictions| evictions.rounds >= SEVERAL);
        // The last of equals wins, and an Event may have come since the watch saw the pod end.
        repeated.max_by_key(|evictions| (evictions.ended, std::cmp::Reverse(evictions.began)))
    }

    /// When a pod that was created then has clearly outlived those that were ended.
    pub fn outlived(&self, created: Time) -> Time {
        outlasted(created, self.longest_life)
    }

    /// `None` for a pod that had long been running, and for what a node leaves when it goes down, away or through a restart.
    fn of(object: &Object, tables: &Tables, warnings: &Warnings) -> Option<Self> {
        let (pod, created) = (object.pod()?, object.created?);
        let ending = pod.ending()?;
        let ended = ending.at.map_or(created, |at| at.max(created));
        let was_up = match tables.lookup(Builtin::Node.kind(), "", &pod.node) {
            Lookup::Found(node) => node.node().is_some_and(|node| !node.down && node.ready_changed <= Some(ended)),
            Lookup::Absent => false,
            Lookup::Unknown => true,
        };
        let (reason, message) = match warnings.latest(object, WarningReason::Evicted) {
            Some(event) if ending.message.is_empty() => ("Evicted".into(), event.message.clone()),
            _ => (ending.reason.clone(), ending.message.clone()),
        };
        let life = ended.since(created);
        (was_up && life < BACK_OFF_RESET).then(|| Self {
            example: EndedPod { pod: object.reference(), node: pod.node.clone(), reason, message },
            began: created,
            ended,
            rounds: 1,
            round_ended: ended,
            longest_life: life,
            are_of_daemon_set: object.controller().is_some_and(|owner| owner.kind.is(Builtin::DaemonSet)),
        })
    }

    fn followed_by(self, next: Self) -> Self {
        // Nodes that are starting or filling up reject a pod now and then. Its replacement runs.
        let may_back_off = self.are_of_daemon_set && self.example.node == next.example.node;
        if next.began.since(self.ended) > if may_back_off { LONGEST_PAUSE } else { REPLACEMENT } {
            return next;
        }
        let is_replacement = next.began.plus(SKEW) >= self.round_ended;
        let says_less = next.example.message.is_empty() && !self.example.message.is_empty();
        Self {
            example: if says_less { self.example } else { next.example },
            began: self.began,
            ended: next.ended.max(self.ended),
            rounds: self.rounds.saturating_add(is_replacement.into()),
            round_ended: if is_replacement { next.ended } else { self.round_ended },
            longest_life: self.longest_life.max(next.longest_life),
            ..next
        }
    }
}

impl EvictionHistory {
    /// The controllers that have lost a pod since then.
    pub fn since(&self, time: Time) -> impl Iterator<Item = &ObjectRef> {
        self.0.iter().filter(move |(_, evictions)| evictions.ended >= time).map(|(controller, _)| controller)
    }

    pub(super) fn observe(&mut self, change: &Change<'_>, tables: &Tables, warnings: &Warnings) {
        let was_active = change.origin == Origin::Watch && change.old.is_some_and(Object::is_active);
        let Some(pod) = change.new.filter(|_| was_active) else { return };
        let Some(next) = Evictions::of(pod, tables, warnings) else { return };
        let Some(controller) = pod.controller().and_then(|owner| tables.owner(pod, owner).found()) else { return };
        let all = match self.0.remove(&controller.key()) {
            Some(so_far) => so_far.followed_by(next),
            None => next,
        };
        self.0.insert(controller.reference(), all);
    }

    pub(super) fn forget(&mut self, gone: &Object) {
        if self.0.contains_key(&gone.key()) {
            self.0.remove(&gone.key());
        }
    }
}
