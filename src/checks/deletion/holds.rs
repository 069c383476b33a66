//! What each pending deletion is waiting for, one step down.

use std::collections::BTreeMap;

use foldhash::HashMap;
use itertools::Itertools;

use super::Teardown;
use crate::kinds::namespace::Namespace;
use crate::kinds::pod::Pod;
use crate::kinds::{Builtin, Deletion, Finalizer, Object};
use crate::model::{ObjectRef, Reason, Text, Time};
use crate::state::deletion::linked_parents;
use crate::state::{Lookup, State};

pub const FOREGROUND: &str = "foregroundDeletion";
pub const CLAIM_PROTECTION: &str = "kubernetes.io/pvc-protection";
pub const VOLUME_PROTECTION: &str = "kubernetes.io/pv-protection";
pub const CRD_CLEANUP: &str = "customresourcecleanup.apiextensions.k8s.io";
/// The finalizer in a namespace's spec that stands for its content.
pub const CONTENT: &str = "kubernetes";
pub const DISCOVERY_FAILURE: &str = "NamespaceDeletionDiscoveryFailure";

pub struct Pending<'s> {
    pub object: &'s Object,
    pub deletion: &'s Deletion,
    pub hold: Hold<'s>,
    /// Empty where the hold is no other object, or is one of a kind that cannot be read.
    pub waits_for: Vec<&'s Object>,
    /// The end of the chain.
    pub root: ObjectRef,
    /// The next step towards it, or the object itself.
    pub next: ObjectRef,
    /// It is a Job's pod, and that Job no longer exists.
    pub has_lost_its_job: bool,
    /// When it became overdue or last made progress. It lies ahead while a pod in the chain is in its grace period.
    pub since: Time,
    /// What it waits for is waiting for it.
    pub in_cycle: bool,
}

impl Pending<'_> {
    pub(super) fn point_at(&mut self, root: ObjectRef) {
        (self.next, self.root) = (root.clone(), root);
    }

    /// The node that it waits for, if it does.
    pub fn node(&self) -> Option<ObjectRef> {
        let pod = self.object.pod().filter(|_| matches!(self.hold, Hold::LostNode | Hold::Kubelet))?;
        Some(ObjectRef { namespace: Text::EMPTY, kind: Builtin::Node.kind().clone(), name: pod.node.clone() })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hold<'s> {
    /// A controller has yet to remove this.
    Finalizer(&'s Finalizer),
    /// A namespace's `spec.finalizers` has this, which is not the namespace controller's.
    SpecFinalizer(&'s Text),
    /// It has no finalizer, and yet it is there.
    Nothing,
    /// Its children: in a foreground deletion, or by a profile's link.
    Children,
    /// Objects that its controller removes first: a machine's node or infrastructure, or the pods that a node evicted.
    Predecessors,
    /// A claim waits for the pods that mount it.
    Mounts,
    /// A volume waits for its claim.
    Claim,
    /// A namespace waits for what is in it.
    Content,
    /// A CRD waits for the objects of its kind.
    Instances,
    /// A namespace waits for APIServices to say what is in it.
    Api,
    /// A pod's node is down or gone.
    LostNode,
    /// A pod's node has not confirmed that it stopped, though it is not known to be down.
    Kubelet,
}

impl Hold<'_> {
    pub fn reason(self) -> Reason {
        match self {
            Self::Finalizer(_) | Self::SpecFinalizer(_) | Self::Nothing => Reason::Finalizer,
            Self::Children | Self::Predecessors | Self::Mounts | Self::Claim => Reason::Dependents,
            Self::Content | Self::Instances => Reason::Content,
            Self::Api => Reason::ApiUnavailable,
            Self::LostNode | Self::Kubelet => Reason::Node,
        }
    }
}

type Held<'s> = (Hold<'s>, Vec<&'s Object>);

pub fn of<'s>(
    terminating: Vec<&'s Object>,
    teardowns: &BTreeMap<ObjectRef, Teardown<'s>>,
    state: &'s State,
) -> Vec<Pending<'s>> {
    let joins = Joins {
        state,
        teardowns,
        mounts: mounts(&terminating, state),
        evicted: terminating.iter().filter_map(|&pod| Some((&pod.pod()?.node, pod))).into_group_map(),
    };
    let pending = |object: &'s Object| {
        let deletion = object.deletion()?;
        let (hold, waits_for) = joins.hold(object, deletion);
        Some(Pending {
            object,
            deletion,
            hold,
            waits_for,
            root: object.reference(),
            next: object.reference(),
            has_lost_its_job: object.controller().is_some_and(|owner| {
                owner.kind.is(Builtin::Job) && matches!(state.owner(object, owner), Lookup::Absent)
            }),
            since: deletion.due,
            in_cycle: false,
        })
    };
    terminating.into_iter().filter_map(pending).collect()
}

struct Joins<'j, 's> {
    state: &'s State,
    teardowns: &'j BTreeMap<ObjectRef, Teardown<'s>>,
    mounts: Mounts<'s>,
    /// The pods that are terminating, by their node.
    evicted: std::collections::HashMap<&'s Text, Vec<&'s Object>>,
}

/// Pods by the namespace and name of a claim that they mount.
type Mounts<'s> = HashMap<(&'s str, &'s str), Vec<&'s Object>>;

/// Only in namespaces with a terminating claim. As for the protection controller, a pod counts once it is scheduled.
fn mounts<'s>(terminating: &[&'s Object], state: &'s State) -> Mounts<'s> {
    let mut mounts = Mounts::default();
    let namespaces = terminating.iter().filter(|object| object.kind.is(Builtin::Pvc)).map(|claim| &claim.namespace);
    for object in namespaces.dedup().flat_map(|namespace| state.all_in(Builtin::Pod.kind(), namespace)) {
        let claims = object.pod().filter(|pod| !pod.node.is_empty()).map_or(&[][..], |pod| &pod.claims);
        for claim in claims.iter().unique() {
            mounts.entry((&object.namespace, claim)).or_default().push(object);
        }
    }
    mounts
}

impl<'s> Joins<'_, 's> {
    fn hold(&self, object: &'s Object, deletion: &'s Deletion) -> Held<'s> {
        let by_kind = match (object.pod(), object.as_namespace()) {
            (Some(pod), _) => self.node_hold(pod, deletion),
            (_, Some(namespace)) => self.namespace_hold(object, namespace),
            _ => None,
        };
        let by_finalizer = || deletion.finalizers.iter().filter_map(|held| self.stands_for(held, object));
        let waiting = || {
            by_finalizer()
                .chain([self.linked_children(object), self.predecessors(object)])
                .find(|(_, objects)| !objects.is_empty())
        };
        by_kind.or_else(waiting).unwrap_or_else(|| {
            // With nothing known to wait for, a controller's own finalizer is the likelier cause.
            let finalizer = deletion.finalizers.iter().min_by_key(|held| self.stands_for(held, object).is_some());
            match finalizer.map(|held| (held, self.stands_for(held, object))) {
                Some((_, Some(unseen @ (Hold::Children | Hold::Instances, _)))) => unseen,
                Some((held, _)) => (Hold::Finalizer(held), Vec::new()),
                None => (Hold::Nothing, Vec::new()),
            }
        })
    }

    /// Some of Kubernetes' own finalizers only wait for other objects to go.
    fn stands_for(&self, finalizer: &Finalizer, object: &'s Object) -> Option<Held<'s>> {
        Some(match finalizer.name.as_str() {
            FOREGROUND => {
                let blocks = |child: &&Object| {
                    let mut owners = child.owners.iter().filter(|owner| owner.blocks_deletion);
                    owners.any(|owner| owner.name == object.name && owner.uid.may_be(object.uid))
                };
                (Hold::Children, self.children(object).filter(blocks).collect())
            }
            CLAIM_PROTECTION if object.kind.is(Builtin::Pvc) => {
                let named = self.mounts.get(&(&object.namespace, &object.name)).into_iter().flatten().copied();
                (Hold::Mounts, named.chain(self.ephemeral_user(object)).unique_by(|pod| &pod.name).collect())
            }
            VOLUME_PROTECTION => {
                let volume = object.volume()?;
                let claim = volume.claim.as_ref().filter(|_| volume.phase == "Bound");
                (Hold::Claim, claim.and_then(|claim| self.state.get(claim)).into_iter().collect())
            }
            CRD_CLEANUP => (Hold::Instances, leaving_first(self.state.all(&object.crd()?.resource.kind))),
            _ => return None,
        })
    }

    /// The claim of an ephemeral volume is `POD-VOLUME`, and is owned by that pod (`pvc_protection_controller.go`).
    fn ephemeral_user(&self, claim: &Object) -> Option<&'s Object> {
        let owner = claim.controller().filter(|owner| claim.name.starts_with(&format!("{}-", owner.name)))?;
        let is_running = |pod: &&Object| {
            pod.pod().is_some_and(|pod| !pod.node.is_empty())
                && !pod.deletion().is_some_and(|deletion| deletion.immediate)
        };
        self.state.owner(claim, owner).found().filter(is_running)
    }

    fn children(&self, parent: &Object) -> impl Iterator<Item = &'s Object> {
        self.teardowns.get(&parent.reference()).into_iter().flat_map(|teardown| teardown.children.iter().copied())
    }

    fn linked_children(&self, parent: &Object) -> Held<'s> {
        let reference = parent.reference();
        let is_linked = |child: &&Object| linked_parents(child, self.state).contains(&reference);
        (Hold::Children, self.children(parent).filter(is_linked).collect())
    }

    /// What the controller behind its finalizer has to see gone first.
    fn predecessors(&self, object: &'s Object) -> Held<'s> {
        if object.deletion().is_none_or(|deletion| deletion.finalizers.is_empty()) {
            return (Hold::Predecessors, Vec::new());
        }
        let is_leaving = |other: &&Object| other.deletion().is_some();
        let is_drained = |other: &&Object| other.node().is_some_and(|node| node.drain.is_some());
        let evicted = object.node().and_then(|_| self.evicted.get(&object.name)).cloned();
        let named =
            || object.waits_for().filter_map(|next| self.state.get(&next)).find(|it| is_leaving(it) || is_drained(it));
        // An operator that keeps a finalizer on an owner deletes what that owns, and waits for it to go.
        let is_owned = |child: &&Object| {
            let has_own_finalizer = child.deletion().is_some_and(|deletion| !deletion.finalizers.is_empty());
            has_own_finalizer && child.controller().is_some_and(|owner| owner.name == object.name)
        };
        let has_own_error = object.teardown().is_some_and(|verdict| verdict.is_failure());
        let owned = || {
            self.children(object).filter(|child| !has_own_error && object.kind.is_custom() && is_owned(child)).collect()
        };
        (Hold::Predecessors, evicted.or_else(|| named().map(|next| vec![next])).unwrap_or_else(owned))
    }

    fn node_hold(&self, pod: &Pod, deletion: &Deletion) -> Option<Held<'s>> {
        let has_finalizers = !deletion.finalizers.is_empty();
        if pod.node.is_empty() || (has_finalizers && (deletion.immediate || pod.is_finished())) {
            return None;
        }
        let node = self.state.lookup(Builtin::Node.kind(), "", &pod.node);
        let is_down = node.found().and_then(Object::node).is_some_and(|node| node.down);
        if is_down || matches!(node, Lookup::Absent) {
            return Some((Hold::LostNode, Vec::new()));
        }
        (!has_finalizers).then_some((Hold::Kubelet, Vec::new()))
    }

    fn namespace_hold(&self, object: &'s Object, namespace: &'s Namespace) -> Option<Held<'s>> {
        if !namespace.finalizers.iter().any(|name| name == CONTENT) {
            return namespace.finalizers.first().map(|name| (Hold::SpecFinalizer(name), Vec::new()));
        }
        if let Some(failure) = namespace.conditions.when(DISCOVERY_FAILURE, true) {
            return Some((Hold::Api, self.dead_apis(&failure.message)));
        }
        let kinds = self.state.tables().map(|table| &table.resource.kind);
        Some((Hold::Content, leaving_first(kinds.flat_map(|kind| self.state.all_in(kind, &object.name)))))
    }

    /// The unavailable APIServices that the namespace controller names. Its message may be cut, so failing that, all.
    fn dead_apis(&self, message: &str) -> Vec<&'s Object> {
        let is_dead =
            |api: &&Object| api.api_service().is_some_and(|api| api.conditions.when("Available", false).is_some());
        let is_named = |api: &&Object| {
            api.name.split_once('.').is_some_and(|(version, group)| message.contains(&format!(" {group}/{version}:")))
        };
        let (named, others): (Vec<_>, _) =
            self.state.all(Builtin::ApiService.kind()).filter(is_dead).partition(is_named);
        if named.is_empty() { others } else { named }
    }
}

/// Those that are terminating, if any are: the rest may only be waiting their turn, as all wait for a namespace's pods.
fn leaving_first<'s>(objects: impl Iterator<Item = &'s Object>) -> Vec<&'s Object> {
    let (leaving, staying): (Vec<_>, _) = objects.partition(|object| object.deletion().is_some());
    if leaving.is_empty() { staying } else { leaving }
}
