//! The one pass over every object: which are terminating, which have lost their parent, and which parents are going.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::kinds::{Builtin, Object};
use crate::model::{Kind, ObjectRef, Owner, Reason, Text, Time};
use crate::state::deletion::{linked_parents, predates_teardown};
use crate::state::{Lookup, State};

pub struct Orphan<'s> {
    pub object: &'s Object,
    pub loss: Loss,
    /// What it belonged to.
    pub parent: ObjectRef,
    pub root: ObjectRef,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Loss {
    /// Every owner that it names is gone.
    Owner,
    /// The parent that a profile links it to is gone.
    Parent,
    /// A volume has outlived its claim, against its reclaim policy.
    Claim,
    /// A controller made it, and its ownerReference has been removed.
    Detached,
    /// The garbage collector cannot look its owner up, because nothing serves that kind.
    UnservedOwner,
    /// Nor can it for a cluster-scoped object whose owner's kind is namespaced.
    NamespacedOwner,
}

impl Loss {
    pub fn reason(self) -> Reason {
        match self {
            Self::Owner => Reason::OwnerGone,
            Self::Parent | Self::Claim => Reason::ParentGone,
            Self::Detached => Reason::Detached,
            Self::UnservedOwner | Self::NamespacedOwner => Reason::InvalidOwner,
        }
    }

    /// Whether the trouble is a deletion that has not happened, and so one with that deletion's being stuck.
    pub fn awaits_deletion(self) -> bool {
        matches!(self, Self::Owner | Self::Parent | Self::Claim)
    }
}

/// What is left of a parent that is terminating or gone.
#[derive(Default)]
pub struct Teardown<'s> {
    pub children: Vec<&'s Object>,
    /// When a child last went, or was last asked to.
    pub progress: Option<Time>,
}

#[derive(Default)]
pub struct Lineage<'s> {
    pub terminating: Vec<&'s Object>,
    pub orphans: Vec<Orphan<'s>>,
    pub teardowns: BTreeMap<ObjectRef, Teardown<'s>>,
}

impl<'s> Lineage<'s> {
    pub fn of(state: &'s State, now: Time) -> Self {
        let mut pass = Pass { state, now, unwatched: HashMap::default(), lineage: Self::default() };
        // Siblings stand together and share one interned list of owners, so most of them need no lookup at all.
        let mut well_owned: Option<&Object> = None;
        state.objects().for_each(|object| {
            if object.deletion().is_some() {
                pass.lineage.terminating.push(object);
            }
            if object.owners.is_empty() {
                pass.note_detached(object);
            } else if !well_owned.is_some_and(|last| last.owners == object.owners && last.namespace == object.namespace)
            {
                well_owned = pass.follow_owners(object).then_some(object);
            }
            if object.facts().deletion.known().is_some() {
                pass.follow_links(object);
            }
            pass.note_released(object);
        });
        pass.lineage
    }
}

struct Pass<'s> {
    state: &'s State,
    now: Time,
    /// For each owner's kind that has no rows, whether it is known not to be served. Proving that reads every CRD.
    unwatched: HashMap<&'s Kind, bool>,
    lineage: Lineage<'s>,
}

enum Standing<'s> {
    /// It is there and staying, or nothing can be said of it.
    Sound,
    Terminating(&'s Object),
    Lost(Loss),
}

impl<'s> Pass<'s> {
    /// Returns whether there was nothing to note.
    fn follow_owners(&mut self, child: &'s Object) -> bool {
        let (mut lost, mut is_quiet) = (Vec::new(), true);
        for owner in child.owners.iter() {
            match self.standing(child, owner) {
                Standing::Sound => continue,
                Standing::Terminating(parent) => self.note_child(parent.reference(), Some(parent), child),
                Standing::Lost(loss) => lost.push((loss, owner)),
            }
            is_quiet = false;
        }
        // The collector keeps a child while any owner lives, and gives up on one as soon as it cannot look an owner up.
        let all_are_lost = lost.len() == child.owners.len();
        let decisive = (lost.iter().filter(|(loss, _)| all_are_lost || *loss == Loss::NamespacedOwner))
            .min_by_key(|(loss, owner)| (*loss == Loss::Owner, !owner.controller));
        if let Some(&(loss, owner)) = decisive {
            self.note_orphan(child, loss, self.state.owner_reference(child, owner));
        }
        for (_, owner) in lost.iter().filter(|(loss, _)| all_are_lost && *loss != Loss::NamespacedOwner) {
            self.note_child(self.state.owner_reference(child, owner), None, child);
        }
        is_quiet
    }

    fn standing(&mut self, child: &Object, owner: &'s Owner) -> Standing<'s> {
        let state = self.state;
        let Some(resource) = state.resource(&owner.kind) else {
            let is_unserved = *self.unwatched.entry(&owner.kind).or_insert_with(|| state.is_unserved(&owner.kind));
            return if is_unserved { Standing::Lost(Loss::UnservedOwner) } else { Standing::Sound };
        };
        if resource.namespaced && child.namespace.is_empty() {
            return Standing::Lost(Loss::NamespacedOwner);
        }
        match state.owner(child, owner) {
            Lookup::Found(parent) if parent.deletion().is_some() => Standing::Terminating(parent),
            Lookup::Found(_) | Lookup::Unknown => Standing::Sound,
            Lookup::Absent => Standing::Lost(Loss::Owner),
        }
    }

    fn follow_links(&mut self, child: &'s Object) {
        let mut is_orphan = self.lineage.orphans.last().is_some_and(|last| std::ptr::eq(last.object, child));
        for link in linked_parents(child, self.state) {
            let lacks_namespace =
                link.namespace.is_empty() && self.state.resource(&link.kind).is_some_and(|r| r.namespaced);
            match self.state.lookup(&link.kind, &link.namespace, &link.name) {
                Lookup::Found(parent) if parent.deletion().is_some() => self.note_child(link, Some(parent), child),
                Lookup::Absent if !lacks_namespace => {
                    if !std::mem::replace(&mut is_orphan, true) {
                        self.note_orphan(child, Loss::Parent, link.clone());
                    }
                    self.note_child(link, None, child);
                }
                _ => {}
            }
        }
    }

    fn note_released(&mut self, object: &'s Object) {
        let Some(volume) = object.volume().filter(|volume| volume.deletes_on_release) else { return };
        if let ("Released" | "Failed", Some(claim)) = (volume.phase.as_str(), &volume.claim)
            && self.state.config().covers(&claim.namespace)
        {
            self.note_former_child(object, Loss::Claim, claim.clone());
        }
    }

    fn note_detached(&mut self, object: &'s Object) {
        if let Some(maker) = maker(object).filter(|_| object.deletion().is_none()) {
            self.note_former_child(object, Loss::Detached, maker);
        }
    }

    /// For a child that shows by itself that it was let go. Its parent's name may be in use again.
    fn note_former_child(&mut self, child: &'s Object, loss: Loss, parent: ObjectRef) {
        if matches!(self.state.lookup(&parent.kind, &parent.namespace, &parent.name), Lookup::Absent) {
            self.note_child(parent.clone(), None, child);
        }
        self.note_orphan(child, loss, parent);
    }

    fn note_orphan(&mut self, object: &'s Object, loss: Loss, parent: ObjectRef) {
        // A pod inside its grace period is leaving as it should.
        if object.deletion().is_none_or(|deletion| deletion.due <= self.now) {
            self.lineage.orphans.push(Orphan { object, loss, root: parent.clone(), parent });
        }
    }

    /// `parent` is `None` if it is gone.
    fn note_child(&mut self, reference: ObjectRef, parent: Option<&Object>, child: &'s Object) {
        let history = &self.state.history.deletion;
        let begin = |parent: &ObjectRef| Teardown { children: Vec::new(), progress: history.progress_of(parent) };
        let teardown = self.lineage.teardowns.entry(reference).or_insert_with_key(begin);
        if !teardown.children.last().is_some_and(|last| std::ptr::eq(*last, child)) {
            teardown.children.push(child);
        }
        let counts = parent.is_none_or(|parent| predates_teardown(child, parent));
        let asked = [parent, counts.then_some(child)].into_iter().flatten().filter_map(Object::deletion);
        teardown.progress =
            teardown.progress.max(asked.map(|deletion| deletion.due).filter(|due| *due <= self.now).max());
    }
}

/// The controller that made an object, by the marks that controllers leave. Its name is the object's, less a suffix.
fn maker(object: &Object) -> Option<ObjectRef> {
    let stem = || object.name.rsplit_once('-').map(|(stem, _)| Text::from(stem));
    let label = |key| object.labels.get(key);
    let (kind, name) = match object.kind.builtin()? {
        Builtin::ReplicaSet => object.workload()?.revision.map(|_| (Builtin::Deployment, stem()))?,
        Builtin::Pod if label("statefulset.kubernetes.io/pod-name") == Some(&object.name) => {
            (Builtin::StatefulSet, stem())
        }
        Builtin::Pod if label("pod-template-generation").is_some() => (Builtin::DaemonSet, stem()),
        Builtin::Pod => match (label("batch.kubernetes.io/job-name"), label("pod-template-hash")) {
            (Some(job), _) => (Builtin::Job, Some(job.clone())),
            (None, Some(hash)) => (Builtin::ReplicaSet, stem().filter(|stem| stem.ends_with(hash.as_str()))),
            (None, None) => return None,
        },
        _ => return None,
    };
    let name = name.filter(|_| object.is_stored())?;
    Some(ObjectRef { namespace: object.namespace.clone(), kind: kind.kind().clone(), name })
}
