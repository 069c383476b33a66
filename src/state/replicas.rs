//! What the replicas family remembers between events: no timestamp says when a count last moved.

use std::time::Duration;

use foldhash::HashMap;
use foldhash::fast::RandomState;

use super::{Change, CopyOnWrite, Tables};
use crate::kinds::pod::Pod;
use crate::kinds::workload::Strategy;
use crate::kinds::{Body, Builtin, Object};
use crate::model::facts::{Component, Counts, Fact};
use crate::model::{ObjectRef, Text, Time};

/// Whatever is wrong with an object younger than this is taken to date from its creation.
const NEW: Duration = Duration::from_mins(15);

#[derive(Clone, Default)]
pub struct ReplicaHistory {
    /// Of custom resources, and of the workloads that have changed while they were watched.
    objects: CopyOnWrite<hashbrown::HashMap<ObjectRef, CopyOnWrite<ObjectHistory>, RandomState>>,
    /// The last good row of each object whose counts cannot be read for now. The next good one is compared with it.
    last_counted: HashMap<ObjectRef, Object>,
}

#[derive(Clone, Default)]
struct ObjectHistory {
    /// When its controller fell behind the spec, or last caught up a little.
    lagging_since: Option<Time>,
    /// When it last stopped being paused.
    resumed: Option<Time>,
    components: Vec<(Text, ComponentHistory)>,
}

/// Of one component.
#[derive(Clone, Copy, Debug, Default)]
pub struct ComponentHistory {
    /// When it was last resized, left its desired size, or came closer to it than before.
    pub moved: Option<Time>,
    /// When it last went from enough ready replicas to too few.
    pub fell_short: Option<Time>,
    pub first_seen: Option<Time>,
    pub was_ready: bool,
    least_distance: i64,
    counts_current: bool,
    counts_ready: bool,
}

impl ReplicaHistory {
    pub fn of(&self, object: &Object, component: &str) -> ComponentHistory {
        let mut held = self.objects.get(&object.key()).into_iter().flat_map(|history| &history.components);
        held.find(|(name, _)| name == component).map(|(_, memory)| *memory).unwrap_or_default()
    }

    pub fn lagging_since(&self, object: &Object) -> Option<Time> {
        self.objects.get(&object.key())?.lagging_since
    }

    pub fn resumed(&self, object: &Object) -> Option<Time> {
        self.objects.get(&object.key())?.resumed
    }

    pub(super) fn observe(&mut self, change: &Change<'_>, _tables: &Tables) {
        match (change.old, change.new) {
            (old, Some(new)) if is_uncounted(new) => {
                let good = old.filter(|old| is_followed(old) && !is_uncounted(old));
                self.last_counted.extend(good.map(|old| (old.reference(), old.clone())));
            }
            (Some(old), _) if is_uncounted(old) => {
                let good = self.last_counted.remove(&old.reference());
                self.follow(&Change { old: good.as_ref().or(change.old), ..*change });
            }
            _ => self.follow(change),
        }
    }

    fn follow(&mut self, change: &Change<'_>) {
        let Some(new) = change.new.filter(|new| is_followed(new)) else {
            if let Some(old) = change.old.filter(|old| is_followed(old)) {
                self.objects.remove(&old.reference());
            }
            return;
        };
        let old = change.old.filter(|old| new.counts_as(old));
        if old.is_none() {
            self.objects.remove(&new.reference());
        }
        let change = &Change { old, ..*change };
        let created = new.created.filter(|created| change.at.since(*created) < NEW);
        let is_news = match change.old {
            Some(old) => !old.replica_counts().eq(new.replica_counts()) || standing(old) != standing(new),
            None => new.replica_counts().next().is_some() && (created.is_some() || new.workload().is_none()),
        };
        if !is_news {
            return;
        }
        let history = &mut **self.objects.entry(new.reference()).or_default();
        history.lagging_since = match change.old {
            _ if !new.is_unobserved() => None,
            Some(old) if old.is_unobserved() && old.observed_generation() == new.observed_generation() => {
                history.lagging_since
            }
            Some(_) => Some(change.at),
            None => created,
        };
        let earlier: HashMap<Text, ComponentHistory> = history.components.drain(..).collect();
        let before: HashMap<Text, Part> = change.old.into_iter().flat_map(Object::replica_counts).map(named).collect();
        let resumed = change.old.is_some_and(|old| is_paused(old) && !is_paused(new));
        // A lower partition, or the end of OnDelete, sets a rollout a new goal that no count shows.
        let replanned = change.old.is_some_and(|old| strategy(old) != strategy(new));
        history.resumed = resumed.then_some(change.at).or(history.resumed);
        history.components.reserve_exact(new.replica_counts().count());
        for (name, part) in new.replica_counts().map(named) {
            let before = before.get(&name).copied();
            let first = || ComponentHistory::new(before.unwrap_or(part).counts, change.at);
            let mut memory = earlier.get(&name).copied().unwrap_or_else(first);
            match before {
                Some(before) if !resumed => memory.follow(before, part, change),
                _ => memory.moved = change.old.map_or(created, |_| Some(change.at)),
            }
            memory.moved = replanned.then_some(change.at).or(memory.moved);
            history.components.push((name, memory));
        }
    }
}

impl ComponentHistory {
    fn new(counts: Counts, at: Time) -> Self {
        let mut memory = Self { first_seen: Some(at), least_distance: distance(counts), ..Self::default() };
        memory.note(counts);
        memory
    }

    /// Go leaves a zero out. So a count that a status once had, and has no longer, is zero.
    pub fn with_zeroes(&self, object: &Object, counts: Counts) -> Counts {
        if object.facts().replicas.known().is_some() || !object.scale().is_some_and(|scale| scale.has_status) {
            return counts;
        }
        let current = counts.current.or(self.counts_current.then_some(0));
        Counts { current, ready: counts.ready.or(self.counts_ready.then_some(0)), ..counts }
    }

    fn note(&mut self, counts: Counts) {
        self.was_ready |= counts.ready.is_some_and(|ready| ready > 0);
        self.counts_current |= counts.current.is_some();
        self.counts_ready |= counts.ready.is_some();
    }

    /// A count that swings back and forth makes no progress: only a new best does.
    fn follow(&mut self, before: Part, after: Part, change: &Change<'_>) {
        // Slow replicas do not swing. A busy pool gives them away as they come, and a restore ends with none ready yet.
        if before.is_slow && (!after.is_slow || after.counts.ready > before.counts.ready) {
            self.moved = Some(change.at);
        }
        let before = before.counts;
        let after = change.new.map_or(after.counts, |new| self.with_zeroes(new, after.counts));
        let distance = distance(after);
        let is_new_goal = before.desired != after.desired
            || (before.outdated() == 0 && after.outdated() > 0)
            || (self.least_distance == 0 && distance > 0);
        if is_new_goal || distance < self.least_distance {
            (self.moved, self.least_distance) = (Some(change.at), distance);
        }
        if before.gap() <= Some(0) && after.gap() > Some(0) {
            self.fell_short = Some(change.at);
        }
        self.note(after);
    }
}

/// A pod's new row knows only its last run. The row before it knows when the loop began.
pub(super) fn continue_crash_loop(object: &mut Object, tables: &Tables) {
    if let Body::Pod(Pod { extra: Some(extra), .. }) = &mut object.body
        && let Some(crashes) = &mut extra.crashes
        && let Some(old) =
            tables.held(&object.kind, &object.namespace, &object.name).filter(|old| old.uid == object.uid)
        && let Some(earlier) = old.pod().and_then(|pod| pod.crashes.as_deref())
    {
        crashes.continue_from(earlier);
    }
}

/// How far the counts are from where they should end up.
fn distance(counts: Counts) -> i64 {
    let from_desired = |count: Option<i32>| Some((i64::from(counts.desired?) - i64::from(count?)).abs());
    let sizes = [counts.applied, counts.current, counts.ready].into_iter().filter_map(from_desired);
    sizes.sum::<i64>() + i64::from(counts.outdated())
}

fn is_followed(object: &Object) -> bool {
    let is_revision = || object.controller().is_some_and(|owner| owner.kind.is(Builtin::Deployment));
    object.kind.builtin().is_none_or(|kind| Builtin::WORKLOADS.contains(&kind) && !is_revision())
}

fn is_uncounted(object: &Object) -> bool {
    object.body == Body::Unreadable || object.facts().replicas == Fact::Failed
}

fn is_paused(object: &Object) -> bool {
    object.facts().replicas.known().is_some_and(|facts| facts.paused) || object.workload().is_some_and(|w| w.paused)
}

fn strategy(object: &Object) -> Option<Strategy> {
    object.workload().map(|workload| workload.strategy)
}

fn standing(object: &Object) -> impl PartialEq + use<> {
    (object.is_unobserved(), object.observed_generation(), is_paused(object), strategy(object))
}

#[derive(Clone, Copy)]
struct Part {
    counts: Counts,
    /// A profile gives its replicas time to start.
    is_slow: bool,
}

fn named((component, counts): (Option<&Component>, Counts)) -> (Text, Part) {
    let is_slow = component.is_some_and(|component| !component.startup.is_zero());
    (component.map(|component| component.name.clone()).unwrap_or_default(), Part { counts, is_slow })
}
