//! What one evaluation sees: the state, the time, and joins that are worked out once and only if asked for.

mod backend;
mod candidates;
mod index;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;
use itertools::Itertools;

use crate::config::Config;
use crate::kinds::node::Node;
use crate::kinds::pod::spec::PodSpec;
use crate::kinds::{Builtin, Object};
use crate::model::{ObjectRef, Owner, Text, Time};
use crate::state::{State, Table};
pub use backend::Outage;
use candidates::Candidates;
use index::Index;

pub struct Snapshot<'s> {
    pub state: &'s State,
    pub config: &'s Config,
    pub now: Time,
    /// By the parent's namespace. On most days, few namespaces have a workload whose pods must be read.
    children: OnceCell<HashMap<&'s Text, OnceCell<Index<'s>>>>,
    autoscalers: OnceCell<Index<'s>>,
    lost_nodes: OnceCell<HashMap<&'s Text, &'s Node>>,
    referrers: RefCell<HashMap<*const Reference, Referrers<'s>>>,
    outages: RefCell<HashMap<ObjectRef, Option<Outage<'s>>>>,
    /// Specs are interned, so the pods of one template share an entry.
    candidates: RefCell<HashMap<*const PodSpec, Rc<Candidates<'s>>>>,
}

type Referrers<'s> = HashMap<ObjectRef, Rc<[&'s Object]>>;

/// A field by which objects of one kind name others. Declare it as a `static`, whose address stands for its index.
pub struct Reference {
    pub kind: Builtin,
    pub targets: fn(&Object) -> Vec<ObjectRef>,
}

impl<'s> Snapshot<'s> {
    pub fn new(state: &'s State, now: Time) -> Self {
        let (children, autoscalers, lost_nodes, referrers, outages, candidates) = Default::default();
        Self { state, config: state.config(), now, children, autoscalers, lost_nodes, referrers, outages, candidates }
    }

    /// The objects of any kind that may be read which have an ownerReference to `parent`.
    pub fn children(&self, parent: &'s Object) -> impl Iterator<Item = &'s Object> + use<'_, 's> {
        let state = self.state;
        let namespaces = || state.tables().flat_map(Table::namespaces).map(|name| (name, OnceCell::new())).collect();
        let index = self.children.get_or_init(|| state.reading(Builtin::ALL, namespaces)).get(&parent.namespace);
        let owned = || state.reading(Builtin::ALL, || self.owned_in(&parent.namespace));
        index.map(|index| index.get_or_init(owned).at(parent)).into_iter().flatten().filter(move |child| {
            child.owners.iter().any(|owner| owner.name == parent.name && owner.uid.may_be(parent.uid))
                && state.may_read(&child.kind)
        })
    }

    /// Objects by their owners in one namespace. Under the empty one, by their cluster-scoped owners.
    fn owned_in(&self, namespace: &'s Text) -> Index<'s> {
        let (state, mut owned) = (self.state, Vec::new());
        if namespace.is_empty() {
            let is_cluster_scoped = |owner: &Owner| state.resource(&owner.kind).is_some_and(|kind| !kind.namespaced);
            owned.extend(state.objects().filter(|child| child.owners.iter().any(is_cluster_scoped)));
        } else {
            state.tables().for_each(|table| owned.extend(table.objects_in(namespace)));
            let siblings = owned.chunk_by(|a, b| a.owners == b.owners);
            let packed = siblings.filter_map(|pods| state.packed_owner(pods[0])).unique_by(|set| &set.name);
            owned.extend(packed.collect_vec());
        }
        let owners = |child: &'s Object| child.owners.iter().map(|owner| (&owner.kind, namespace, &owner.name));
        Index::of(owned, |a, b| a.owners == b.owners, owners)
    }

    /// The node of that name, if it is known to be down.
    pub fn lost_node(&self, name: &Text) -> Option<&'s Node> {
        self.lost_by_name().get(name).copied()
    }

    pub fn lost_nodes(&self) -> impl Iterator<Item = (&'s Text, &'s Node)> {
        self.lost_by_name().iter().map(|(&name, &node)| (name, node))
    }

    fn lost_by_name(&self) -> &HashMap<&'s Text, &'s Node> {
        let lost = |object: &'s Object| Some((&object.name, object.node().filter(|node| node.down)?));
        let all = || self.state.all(Builtin::Node.kind()).filter_map(lost).collect();
        self.state.assert_declared(Builtin::Node.kind());
        self.lost_nodes.get_or_init(all)
    }

    /// The HPAs whose scale target this is.
    pub fn autoscalers(&self, target: &Object) -> impl Iterator<Item = &'s Object> + use<'_, 's> {
        let targets = |object: &'s Object| {
            object.hpa().map(|hpa| (&hpa.target_kind, &object.namespace, &hpa.target_name)).into_iter()
        };
        let index = || Index::of(self.state.all(Builtin::Hpa.kind()).collect(), |_, _| false, targets);
        self.state.assert_declared(Builtin::Hpa.kind());
        self.autoscalers.get_or_init(index).at(target)
    }

    /// How the Service has nothing behind it, if that is certain.
    pub fn outage(&self, service: &ObjectRef) -> Option<Outage<'s>> {
        let judge = || self.state.reading(backend::READS, || backend::outage(service, self.state));
        self.state.assert_declared(&service.kind);
        *self.outages.borrow_mut().entry(service.clone()).or_insert_with(judge)
    }

    /// The nodes on which a pod may run, if they have room.
    pub fn candidates(&self, spec: &'s PodSpec) -> Rc<Candidates<'s>> {
        self.candidates.borrow_mut().entry(spec).or_insert_with(|| Rc::new(Candidates::of(spec, self.state))).clone()
    }

    /// The objects that name `target` in that way, in the order of their names.
    pub fn referrers(&self, reference: &'static Reference, target: &ObjectRef) -> Rc<[&'s Object]> {
        let index = || {
            let mut lists = HashMap::<ObjectRef, Vec<&Object>>::default();
            for object in self.state.all(reference.kind.kind()) {
                (reference.targets)(object).into_iter().for_each(|named| lists.entry(named).or_default().push(object));
            }
            lists.into_iter().map(|(named, objects)| (named, objects.into())).collect()
        };
        self.state.assert_declared(reference.kind.kind());
        self.referrers.borrow_mut().entry(reference).or_insert_with(index).get(target).cloned().unwrap_or_default()
    }
}
