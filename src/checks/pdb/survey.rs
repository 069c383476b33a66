//! Every budget with its pods, worked out once in an evaluation and one namespace at a time.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashSet;
use itertools::Itertools;

use super::budget::{Budget, Eviction};
use super::pods::{is_drained, is_guarded};
use super::selection::NamespaceBudgets;
use crate::checks::Context;
use crate::kinds::node::Drainer;
use crate::kinds::{Builtin, Object};
use crate::model::Text;
use crate::state::Table;

pub struct BudgetSurvey<'s> {
    /// In the order of namespace and name. Only where pods are live too.
    pub budgets: Vec<Budget<'s>>,
    only_cordoned: OnceCell<HashSet<&'s Text>>,
}

impl<'s> BudgetSurvey<'s> {
    pub(in crate::checks) fn new(context: &Context<'s>) -> Self {
        let state = context.state;
        let has_pods = |name: &&Text| state.is_partial() || state.sees(Builtin::Pod.kind(), name);
        let mut budgets = Vec::with_capacity(state.count(Builtin::Pdb.kind()));
        let custom = state.tables().filter(|table| table.resource.kind.is_custom()).flat_map(Table::objects);
        let makers = custom.filter(|object| object.facts().pods.known().is_some());
        let makers = makers.into_group_map_by(|object| &object.namespace);
        for name in state.namespaces_of(Builtin::Pdb.kind()).filter(has_pods) {
            let namespace = Rc::new(NamespaceBudgets::new(context, name, makers.get(name).map_or(&[], Vec::as_slice)));
            budgets.extend((0..namespace.budgets.len()).map(|index| Budget::new(state, namespace.clone(), index)));
        }
        Self { budgets, only_cordoned: OnceCell::new() }
    }

    pub(super) fn is_only_cordoned(&self, context: &Context<'s>, node: &Object) -> bool {
        self.only_cordoned.get_or_init(|| only_cordoned(context)).contains(&node.name)
    }

    pub(super) fn find(&self, object: &Object) -> Option<&Budget<'s>> {
        let wanted = (&object.namespace, &object.name);
        let found = self.budgets.binary_search_by_key(&wanted, |held| (&held.object.namespace, &held.object.name));
        found.ok().map(|index| &self.budgets[index])
    }

    /// The pods that the API asks a budget about, each once. Of several budgets, it names the one at fault.
    pub fn guarded_pods(&self) -> impl Iterator<Item = Guarded<'_, 's>> {
        self.budgets.iter().flat_map(Budget::led_pods)
    }

    /// Those of them that could not be evicted now, each tried alone.
    pub(super) fn refused_pods(&self) -> impl Iterator<Item = Guarded<'_, 's>> {
        let overlaps = |budget: &Budget<'s>| budget.selections().any(|selection| selection.budgets.len() > 1);
        let suspects = self.budgets.iter().filter(move |budget| budget.is_spent() || overlaps(budget));
        suspects.flat_map(Budget::led_pods).filter(Guarded::is_refused)
    }

    /// How many pods on each node could not be evicted now, each tried alone.
    pub fn blocked_pods_by_node(&self) -> BTreeMap<&'s Text, u32> {
        let mut nodes = foldhash::HashMap::default();
        for node in self.refused_pods().filter_map(|guarded| guarded.node()) {
            *nodes.entry(node).or_default() += 1;
        }
        nodes.into_iter().collect()
    }
}

impl<'s> Budget<'s> {
    fn led_pods(&self) -> impl Iterator<Item = Guarded<'_, 's>> {
        self.selections().filter(|selection| selection.budgets[0] == self.index).flat_map(move |selection| {
            let pods = selection.group.pods.iter().filter(|pod| is_guarded(pod));
            pods.map(move |&pod| Guarded { pod, budget: self, is_shared: selection.budgets.len() > 1 })
        })
    }
}

#[derive(Clone, Copy)]
pub struct Guarded<'a, 's> {
    pub pod: &'s Object,
    pub budget: &'a Budget<'s>,
    pub is_shared: bool,
}

impl<'s> Guarded<'_, 's> {
    pub fn is_refused(&self) -> bool {
        self.is_shared || self.budget.eviction(self.pod) == Some(Eviction::Refused)
    }

    pub fn node(&self) -> Option<&'s Text> {
        self.pod.pod().map(|pod| &pod.node).filter(|node| !node.is_empty())
    }
}

/// The cordoned nodes that still run a pod from before the cordon which a drain would evict, at once or in its turn.
fn only_cordoned<'s>(context: &Context<'s>) -> HashSet<&'s Text> {
    let state = context.state;
    let is_cordoned = |node: &&Object| node.node().and_then(|node| node.drain).is_some_and(|d| d.by == Drainer::Cordon);
    let cordoned: HashSet<&Text> = state.all(Builtin::Node.kind()).filter(is_cordoned).map(|node| &node.name).collect();
    let on_cordoned = |pod: &'s Object| cordoned.get(&pod.pod()?.node).copied();
    let stays = |guarded: &Guarded<'_, 's>| guarded.budget.flaw.is_some() || !guarded.budget.design.is_judged();
    let refused = context.pdb().refused_pods().filter(stays).map(|guarded| guarded.pod);
    let refused = refused.filter(|pod| on_cordoned(pod).is_some());
    let refused: HashSet<*const Object> = refused.map(std::ptr::from_ref).collect();
    let is_free = |pod: &Object| pod.is_active() && is_drained(pod) && !refused.contains(&std::ptr::from_ref(pod));
    let shows = |pod: &'s Object| on_cordoned(pod).filter(|_| is_free(pod) && state.history.pdb.predates_drain(pod));
    state.all(Builtin::Pod.kind()).filter_map(shows).collect()
}
