//! What one evaluation sees: the state, the time, and joins that are worked out once and only if asked for.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::index::Index;
use super::{Family, deletion, hpa, pdb, replicas};
use crate::config::Config;
use crate::kinds::node::Node;
use crate::kinds::{Builtin, Object};
use crate::model::{Owner, Text, Time};
use crate::state::{State, Table};

pub struct Context<'s> {
    pub state: &'s State,
    pub config: &'s Config,
    pub now: Time,
    /// By the parent's namespace. On most days, few namespaces have a workload that needs a look at its pods.
    children: OnceCell<HashMap<&'s Text, OnceCell<Index<'s>>>>,
    autoscalers: OnceCell<Index<'s>>,
    lost_nodes: OnceCell<HashMap<&'s Text, &'s Node>>,
    replicas: OnceCell<replicas::Survey<'s>>,
    pdb: OnceCell<pdb::Survey<'s>>,
    hpa: OnceCell<hpa::Survey<'s>>,
    deletion: OnceCell<deletion::Survey<'s>>,
}

impl<'s> Context<'s> {
    pub fn new(state: &'s State, now: Time) -> Self {
        Self {
            state,
            config: state.config(),
            now,
            children: OnceCell::new(),
            autoscalers: OnceCell::new(),
            lost_nodes: OnceCell::new(),
            replicas: OnceCell::new(),
            pdb: OnceCell::new(),
            hpa: OnceCell::new(),
            deletion: OnceCell::new(),
        }
    }

    /// Whatever is asked for again is worked out again. Only the budgets' survey can have been made before its turn.
    pub(super) fn free_joins_before(&mut self, next: Option<Family>) {
        let pdb = if next == Some(Family::Pdb) { std::mem::take(&mut self.pdb) } else { OnceCell::new() };
        *self = Self { pdb, ..Self::new(self.state, self.now) };
    }

    pub fn replicas(&self) -> &replicas::Survey<'s> {
        self.replicas.get_or_init(|| replicas::Survey::new(self))
    }

    pub fn pdb(&self) -> &pdb::Survey<'s> {
        self.pdb.get_or_init(|| pdb::Survey::new(self))
    }

    pub fn hpa(&self) -> &hpa::Survey<'s> {
        self.hpa.get_or_init(|| hpa::Survey::new(self))
    }

    pub fn deletion(&self) -> &deletion::Survey<'s> {
        self.deletion.get_or_init(|| deletion::Survey::new(self))
    }

    /// The objects of any live kind that have an ownerReference to `parent`.
    pub fn children(&self, parent: &'s Object) -> impl Iterator<Item = &'s Object> + use<'_, 's> {
        let namespaces = || self.state.tables().flat_map(Table::namespaces).map(|name| (name, OnceCell::new()));
        let index = self.children.get_or_init(|| namespaces().collect()).get(&parent.namespace);
        let index = index.map(|index| index.get_or_init(|| self.owned_in(&parent.namespace)));
        index.map(|index| index.at(parent)).into_iter().flatten().filter(move |child| {
            child.owners.iter().any(|owner| owner.name == parent.name && owner.uid.may_be(parent.uid))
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
        }
        let owners = |child: &'s Object| child.owners.iter().map(|owner| (&owner.kind, namespace, &owner.name));
        Index::of(owned, |a, b| a.owners == b.owners, owners)
    }

    /// The node of that name, if it is known to be down.
    pub fn lost_node(&self, name: &Text) -> Option<&'s Node> {
        let lost = |object: &'s Object| Some((&object.name, object.node().filter(|node| node.down)?));
        self.lost_nodes
            .get_or_init(|| self.state.all(Builtin::Node.kind()).filter_map(lost).collect())
            .get(name)
            .copied()
    }

    /// The HPAs whose scale target this is.
    pub fn autoscalers(&self, target: &Object) -> impl Iterator<Item = &'s Object> + use<'_, 's> {
        let targets = |object: &'s Object| {
            object.hpa().map(|hpa| (&hpa.target_kind, &object.namespace, &hpa.target_name)).into_iter()
        };
        let index = || Index::of(self.state.all(Builtin::Hpa.kind()).collect(), |_, _| false, targets);
        self.autoscalers.get_or_init(index).at(target)
    }
}
