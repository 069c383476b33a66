//! When teardowns last made progress. An object that has gone leaves no timestamp, so only the watch can tell.

use std::time::Duration;

use foldhash::HashMap;

use super::{Change, Tables};
use crate::kinds::{Builtin, Object};
use crate::model::{ObjectRef, Text, Time};

/// How long a deletion may stand still before it alerts, unless the configuration says otherwise.
pub const WAIT: Duration = Duration::from_hours(1);
/// A finalizer that cleared sooner than this had no queue, so it says nothing of the objects that still wait.
const QUEUED: Duration = Duration::from_mins(1);
/// Deletions asked for within this of each other are one batch, which a controller may take in any order.
const BATCH: Duration = Duration::from_mins(5);
/// Below this many entries, nothing is pruned.
const ROOM: usize = 1024;

#[derive(Clone, Default)]
pub struct DeletionHistory {
    /// When a parent that is terminating or gone last lost a child. Namespaces, CRDs and claims are parents too.
    parents: HashMap<ObjectRef, Time>,
    /// By namespace and finalizer.
    queues: HashMap<(Text, Text), Release>,
    prune_at: usize,
}

/// The latest object to get past a finalizer.
#[derive(Clone)]
struct Release {
    due: Time,
    at: Time,
}

impl DeletionHistory {
    pub fn progress_of(&self, parent: &ObjectRef) -> Option<Time> {
        self.parents.get(parent).copied()
    }

    /// When the finalizer last released an object that was not behind this one in its queue.
    pub fn progress_past(&self, finalizer: &Text, object: &Object) -> Option<Time> {
        let release = self.queues.get(&(object.namespace.clone(), finalizer.clone()))?;
        (release.due <= object.deletion()?.due.plus(BATCH)).then_some(release.at)
    }

    pub(super) fn observe(&mut self, change: &Change<'_>, tables: &Tables) {
        match (change.old, change.new) {
            (Some(gone), None) => self.note_departure(gone, change.at, tables),
            (None, Some(arrived)) if !self.parents.is_empty() => drop(self.parents.remove(&arrived.reference())),
            _ => {}
        }
    }

    fn note_departure(&mut self, gone: &Object, at: Time, tables: &Tables) {
        self.parents.entry(gone.reference()).and_modify(|progress| *progress = at);
        self.parents.extend(parents_in_teardown(gone, tables).map(|parent| (parent, at)));
        if let Some(deletion) = gone.deletion().filter(|deletion| at.since(deletion.due) >= QUEUED) {
            for finalizer in &deletion.finalizers {
                self.queues.insert((gone.namespace.clone(), finalizer.name.clone()), Release { due: deletion.due, at });
            }
        }
        if self.len() > ROOM.max(self.prune_at) {
            self.prune(at, tables);
        }
    }

    /// Progress that is older than the wait holds no alert back, and nor does that of a parent of which nothing is left.
    fn prune(&mut self, now: Time, tables: &Tables) {
        let config = tables.config();
        let waits = config.checks.values().filter_map(|settings| settings.wait);
        let waits = waits.chain(config.policies.iter().filter_map(|policy| policy.wait));
        let oldest = now.minus(waits.fold(WAIT, Duration::max));
        let (mut remembered, mut objects) = (std::mem::take(&mut self.parents), 0);
        for object in tables.all_held().inspect(|_| objects += 1) {
            let owners = object.owners.iter().map(|owner| tables.owner_reference(object, owner));
            let own = object.deletion().map(|_| object.reference());
            let named = owners.chain(linked_parents(object, tables)).chain(own);
            self.parents
                .extend(named.filter_map(|parent| remembered.remove_entry(&parent)).filter(|(_, at)| *at >= oldest));
        }
        self.queues.retain(|_, release| release.at >= oldest);
        // Waiting for this many more keeps the cost of an event constant on average.
        self.prune_at = 2 * self.len() + objects / 8;
    }

    fn len(&self) -> usize {
        self.parents.len() + self.queues.len()
    }
}

/// The parents that a profile links the object to, each in the namespace in which it would be stored.
pub fn linked_parents<'a>(child: &'a Object, tables: &'a Tables) -> impl Iterator<Item = ObjectRef> {
    child.facts().deletion.known().into_iter().flat_map(|facts| &facts.parents).map(|parent| {
        let namespace = match tables.resource(&parent.kind) {
            Some(resource) if !resource.namespaced => &Text::EMPTY,
            _ if parent.namespace.is_empty() => &child.namespace,
            _ => &parent.namespace,
        };
        ObjectRef { namespace: namespace.clone(), ..parent.clone() }
    })
}

/// Whether the child was there when its parent's deletion began. One made since is churn, and its going no progress.
pub fn predates_teardown(child: &Object, parent: &Object) -> bool {
    parent.deletion().is_some_and(|deletion| child.created <= Some(deletion.due))
}

fn parents_in_teardown<'a>(child: &'a Object, tables: &'a Tables) -> impl Iterator<Item = ObjectRef> {
    let held = |parent: &ObjectRef| tables.held(&parent.kind, &parent.namespace, &parent.name);
    let owners = child.owners.iter().filter(|owner| tables.resource(&owner.kind).is_some()).filter_map(move |owner| {
        let reference = tables.owner_reference(child, owner);
        let parent = held(&reference).filter(|parent| parent.uid.may_be(owner.uid));
        parent.is_none_or(|parent| predates_teardown(child, parent)).then_some(reference)
    });
    let linked = linked_parents(child, tables)
        .filter(move |reference| held(reference).is_none_or(|parent| predates_teardown(child, parent)));
    let crd =
        (tables.resource(&child.kind).filter(|resource| resource.kind.builtin().is_none())).and_then(|resource| {
            tables.held(Builtin::Crd.kind(), "", &format!("{}.{}", resource.plural, child.kind.group()))
        });
    let containers = [tables.held(Builtin::Namespace.kind(), "", &child.namespace), crd].into_iter().flatten();
    let claims = child.pod().into_iter().flat_map(|pod| pod.claims.iter());
    let claims = claims.filter_map(|claim| tables.held(Builtin::Pvc.kind(), &child.namespace, claim));
    let waiting = containers.chain(claims).filter(|parent| predates_teardown(child, parent));
    owners.chain(linked).chain(waiting.map(Object::reference))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kinds::Body;
    use crate::model::{Owner, Uid};
    use crate::state::State;
    use crate::update::{Origin, Update};

    fn pod_of_a_gone_job(job: &str) -> Object {
        let kind = Builtin::Job.kind().clone();
        let owner = Owner { kind, name: job.into(), uid: Uid::new(job), controller: true, blocks_deletion: true };
        Object {
            kind: Builtin::Pod.kind().clone(),
            namespace: "batch".into(),
            name: job.into(),
            uid: Uid::default(),
            created: None,
            generation: 0,
            labels: Default::default(),
            owners: [owner].into_iter().collect(),
            body: Body::Metadata,
            extra: None,
        }
    }

    #[test]
    fn churn_keeps_only_the_parents_that_have_children_left() {
        let (mut state, start) = (State::new(Default::default()), 1_800_000_000);
        state.apply(Update::Served(Builtin::Job.resource().clone()), Time::from_unix(start));
        state.apply(
            Update::Put(Object { name: "left".into(), ..pod_of_a_gone_job("7") }, Origin::Watch),
            Time::from_unix(start),
        );
        for second in 0..3000 {
            let (pod, at) = (pod_of_a_gone_job(&second.to_string()), Time::from_unix(start + second));
            let reference = pod.reference();
            state.apply(Update::Put(pod, Origin::Watch), at);
            state.apply(Update::Remove(reference), at);
        }
        let history = &state.history.deletion;
        assert!(history.len() <= ROOM, "{} entries", history.len());
        let job = ObjectRef { namespace: "batch".into(), kind: Builtin::Job.kind().clone(), name: "7".into() };
        assert_eq!(history.progress_of(&job), Some(Time::from_unix(start + 7)));
    }
}
