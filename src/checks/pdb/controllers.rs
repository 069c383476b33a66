//! The owners of one namespace's pods, found as the disruption controller finds them.

use std::ops::Index;

use foldhash::{HashMap, HashMapExt};

use super::pods::is_healthy;
use crate::checks::Context;
use crate::kinds::{Builtin, Object};
use crate::model::{Kind, ObjectRef, Owner, Shared, Text};
use crate::state::{Lookup, State};

/// What keeps some pods running. All the pods that have no owner share one of these.
pub struct Controller<'s> {
    /// `None` for pods without an owner.
    pub name: Option<(&'s Kind, &'s Text)>,
    pub object: Option<&'s Object>,
    pub scale: Scale,
    /// How many pods it wants, which a DaemonSet says too.
    pub wants: Option<u32>,
    /// Its HPA, and that one's minimum.
    pub autoscaler: Option<(&'s Object, u32)>,
    /// Its pods that have not finished and are not terminating, under any budget or none.
    pub active: u32,
    pub ready: u32,
    pub has_pods: bool,
}

/// What the disruption controller finds when it asks an owner for its replicas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Known(u32),
    /// It leaves pods without an owner out of the sum.
    Ownerless,
    /// The owner has no scale subresource, or is gone, which fails the whole budget.
    Fails,
    /// The owner is not known.
    Unknown,
}

#[derive(Default)]
pub struct Controllers<'s> {
    all: Vec<Controller<'s>>,
    by_name: HashMap<Option<(&'s Kind, &'s Text)>, usize>,
    by_owners: HashMap<&'s Shared<Owner>, usize>,
}

impl<'s> Controllers<'s> {
    pub fn with_room(room: usize) -> Self {
        let (by_name, by_owners) = (HashMap::with_capacity(room), HashMap::with_capacity(room));
        Self { all: Vec::with_capacity(room), by_name, by_owners }
    }

    /// Counts pods that all have the same owners.
    pub fn count(&mut self, context: &Context<'s>, siblings: &[&'s Object]) {
        let Some(pod) = siblings.first() else { return };
        let index = self.by_owners.get(&pod.owners).copied().unwrap_or_else(|| {
            let (name, lookup) = scaled_owner(context.state, pod);
            let index = self.add(context, name, lookup);
            self.by_owners.insert(&pod.owners, index);
            index
        });
        let controller = &mut self.all[index];
        controller.has_pods = true;
        for pod in siblings {
            controller.active += u32::from(pod.is_active());
            controller.ready += u32::from(is_healthy(pod));
        }
    }

    pub fn of_workload(&mut self, context: &Context<'s>, workload: &'s Object) -> usize {
        self.add(context, Some((&workload.kind, &workload.name)), Lookup::Found(workload))
    }

    /// The index of a counted pod's controller.
    pub fn of_pod(&self, pod: &'s Object) -> usize {
        self.by_owners[&pod.owners]
    }

    /// Frees what only counting needs. Every namespace's controllers are held until the family's checks have run.
    pub fn finished(mut self) -> Self {
        self.all.shrink_to_fit();
        Self { all: self.all, ..Self::default() }
    }

    fn add(&mut self, context: &Context<'s>, name: Option<(&'s Kind, &'s Text)>, lookup: Lookup<'s>) -> usize {
        *self.by_name.entry(name).or_insert_with(|| {
            self.all.push(Controller::new(context, name, lookup));
            self.all.len() - 1
        })
    }
}

impl<'s> Index<usize> for Controllers<'s> {
    type Output = Controller<'s>;

    fn index(&self, index: usize) -> &Controller<'s> {
        &self.all[index]
    }
}

impl<'s> Controller<'s> {
    fn new(context: &Context<'s>, name: Option<(&'s Kind, &'s Text)>, lookup: Lookup<'s>) -> Self {
        let object = lookup.found();
        let autoscaler = object.and_then(|object| autoscaler(context, object));
        // Below its minimum, an HPA is about to raise it. At 0, an HPA is switched off.
        let floor = autoscaler.map_or(0, |(_, minimum)| minimum);
        let wants = object.and_then(replicas).map(|wants| if wants == 0 { 0 } else { wants.max(floor) });
        let scale = match (name, lookup) {
            (None, _) => Scale::Ownerless,
            (_, Lookup::Absent) => Scale::Fails,
            (Some((kind, _)), _) if kind.builtin().is_some_and(|builtin| !has_scale(builtin)) => Scale::Fails,
            _ => wants.map_or(Scale::Unknown, Scale::Known),
        };
        Self { name, object, scale, wants, autoscaler, active: 0, ready: 0, has_pods: false }
    }

    pub fn reference(&self, namespace: &Text) -> Option<ObjectRef> {
        let named = |(kind, name): (&Kind, &Text)| ObjectRef {
            namespace: namespace.clone(),
            kind: kind.clone(),
            name: name.clone(),
        };
        self.object.map(Object::reference).or(self.name.map(named))
    }

    pub fn is(&self, builtin: Builtin) -> bool {
        self.name.is_some_and(|(kind, _)| kind.is(builtin))
    }
}

fn has_scale(kind: Builtin) -> bool {
    matches!(kind, Builtin::Deployment | Builtin::ReplicaSet | Builtin::StatefulSet)
}

/// The pod's controller, or that one's Deployment.
pub fn scaled_owner<'s>(state: &'s State, pod: &'s Object) -> (Option<(&'s Kind, &'s Text)>, Lookup<'s>) {
    let Some(owner) = pod.controller() else { return (None, Lookup::Absent) };
    let lookup = state.owner(pod, owner);
    if owner.kind.is(Builtin::ReplicaSet) {
        if let Some(set) = lookup.found()
            && let Some(parent) = set.controller().filter(|parent| parent.kind.is(Builtin::Deployment))
        {
            return (Some((&parent.kind, &parent.name)), state.owner(set, parent));
        }
        // A dump often leaves ReplicaSets out. Theirs is their Deployment's name and a hash.
        if let (Lookup::Unknown, Some((name, _))) = (lookup, owner.name.rsplit_once('-'))
            && let Some(deployment) = state.lookup(Builtin::Deployment.kind(), &pod.namespace, name).found()
        {
            return (Some((&deployment.kind, &deployment.name)), Lookup::Found(deployment));
        }
    }
    (Some((&owner.kind, &owner.name)), lookup)
}

fn replicas(object: &Object) -> Option<u32> {
    object.facts().pods.known().map_or_else(|| object.desired_replicas()?.try_into().ok(), |pods| pods.count)
}

/// Its own HPA, or that of a custom resource which passes its replicas straight down, as a Rollout does.
fn autoscaler<'s>(context: &Context<'s>, object: &'s Object) -> Option<(&'s Object, u32)> {
    let of_parent = || {
        let parent = context.state.owner(object, object.controller()?).found()?;
        context.autoscalers(parent).next().filter(|_| replicas(parent) == replicas(object))
    };
    let Some(autoscaler) = context.autoscalers(object).next().or_else(of_parent) else {
        return autoscaler_to_be_made(context, object);
    };
    // An HPA that may go to 0 passes through 1.
    Some((autoscaler, autoscaler.hpa()?.min_replicas.max(1).unsigned_abs()))
}

/// In manifests, the object for which an operator will make the HPA, as KEDA does.
fn autoscaler_to_be_made<'s>(context: &Context<'s>, object: &Object) -> Option<(&'s Object, u32)> {
    let target = (!object.is_stored()).then(|| object.reference())?;
    let mut delegates = context.state.history.hpa.scalers.delegates(&target, context.state);
    delegates.find_map(|(delegate, facts)| Some((delegate, facts.autoscaler.as_ref()?.min_replicas?.unsigned_abs())))
}
