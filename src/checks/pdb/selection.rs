//! Joins one namespace's budgets to its pods and their owners.

use std::cmp::Reverse;

use itertools::Itertools;

use super::controllers::Controllers;
use super::design::Design;
use super::groups::{Group, Groups, Matched};
use super::pods::{count, is_guarded, is_healthy, is_serving};
use super::size::Share;
use crate::checks::Context;
use crate::kinds::pdb::Pdb;
use crate::kinds::{Builtin, Object};
use crate::model::{Labels, Time};

pub struct NamespaceBudgets<'s> {
    pub budgets: Vec<(&'s Object, &'s Pdb)>,
    pub controllers: Controllers<'s>,
    pub selections: Vec<Selection<'s>>,
    /// For each budget, indexes into `selections`.
    pub selected: Vec<Matched>,
}

/// A group of pods with the budgets that select it. Its sums spare each of them a pass over the pods.
pub struct Selection<'s> {
    pub group: Group<'s>,
    /// Indexes into the namespace's budgets. The first is the likeliest to be at fault for an overlap.
    pub budgets: Vec<usize>,
    pub shares: Vec<Share>,
    pub healthy: u32,
    pub guarded: u32,
    /// Those that are both.
    pub serving: u32,
    /// Its active pods, and the replicas of its workloads that have no pod yet.
    pub wanted: u32,
    /// When the oldest of its active pods and workloads was made.
    pub oldest: Option<Time>,
}

impl<'s> NamespaceBudgets<'s> {
    /// `makers` are the manifests of custom resources whose profile says which pods they will make.
    pub fn new(context: &Context<'s>, name: &str, makers: &[&'s Object]) -> Self {
        let all = |kind: Builtin| context.state.all_in(kind.kind(), name);
        let budgets: Vec<_> = all(Builtin::Pdb).filter_map(|object| Some((object, object.pdb()?))).collect();
        let workloads = all(Builtin::Deployment).len() + all(Builtin::StatefulSet).len();
        let selectors = budgets.iter().filter_map(|(_, pdb)| pdb.selector.as_ref());
        let (mut groups, mut controllers) =
            (Groups::for_selectors(selectors, workloads), Controllers::with_room(workloads));
        // The pods of one template stand together, by their names.
        for siblings in all(Builtin::Pod).collect_vec().chunk_by(|a, b| a.owners == b.owners && a.labels == b.labels) {
            controllers.count(context, siblings);
            groups.of(&siblings[0].labels).pods.extend(siblings);
        }
        Builtin::WORKLOADS.into_iter().chain([Builtin::Job]).flat_map(all).chain(makers.iter().copied()).for_each(
            |object| {
                if let Some(labels) = template(object) {
                    groups.of(labels).templates.push(object);
                }
            },
        );
        let mut matching = |pdb: &'s Pdb| pdb.selector.as_ref().map(|selector| groups.matching(selector));
        let selected: Vec<Matched> = budgets.iter().map(|(_, pdb)| matching(pdb).unwrap_or_default()).collect();

        let mut selecting = vec![Vec::new(); groups.all.len()];
        for index in by_blame(context, &budgets, &selected) {
            selected[index].groups.iter().for_each(|&group| selecting[group].push(index));
        }
        let selections = groups.all.into_iter().zip(selecting);
        let selections = selections.map(|(group, budgets)| Selection::new(context, group, budgets, &mut controllers));
        Self { selections: selections.collect(), budgets, controllers: controllers.finished(), selected }
    }

    pub fn selected_by(&self, budget: usize) -> impl Iterator<Item = &Selection<'s>> {
        self.selected[budget].groups.iter().map(|&index| &self.selections[index])
    }
}

/// Of budgets that overlap, the one to change is a user's before an operator's, then the widest, then the newest.
fn by_blame(context: &Context<'_>, budgets: &[(&Object, &Pdb)], selected: &[Matched]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..budgets.len()).collect();
    order.sort_by_cached_key(|&index| {
        let object = budgets[index].0;
        let is_ordinary = matches!(Design::of(context.state, object), Design::Ordinary);
        Reverse((is_ordinary, object.controller().is_none(), selected[index].groups.len(), object.created, index))
    });
    order
}

/// The labels of the pods that it makes. A Deployment speaks for its ReplicaSets, whose old ones will make none.
fn template(object: &Object) -> Option<&Labels> {
    let is_revision = object.controller().is_some_and(|owner| owner.kind.is(Builtin::Deployment));
    let workload = object.workload().filter(|_| !is_revision);
    let of_profile = || Some(&object.facts().pods.known()?.labels);
    workload.map(|workload| &workload.template).or_else(|| Some(&object.job()?.template)).or_else(of_profile)
}

impl<'s> Selection<'s> {
    fn new(context: &Context<'s>, group: Group<'s>, budgets: Vec<usize>, controllers: &mut Controllers<'s>) -> Self {
        let mut selection =
            Self { group, budgets, shares: Vec::new(), healthy: 0, guarded: 0, serving: 0, wanted: 0, oldest: None };
        if selection.budgets.is_empty() {
            selection.group.pods = Vec::new();
            return selection;
        }
        let Group { pods, templates, .. } = &selection.group;
        // A workload that has pods is known by them, since they may have gained labels. A Job may never run again.
        let workloads = templates.iter().filter(|object| !object.kind.is(Builtin::Job) && object.deletion().is_none());
        let mut podless: Vec<usize> = workloads.map(|workload| controllers.of_workload(context, workload)).collect();
        podless.retain(|&index| !controllers[index].has_pods && controllers[index].wants != Some(0));

        let of_pods = pods.chunk_by(|a, b| a.owners == b.owners).map(|siblings| Share {
            controller: controllers.of_pod(siblings[0]),
            active: count(siblings.iter().filter(|pod| pod.is_active())),
            terminating: count(siblings.iter().filter(|pod| pod.deletion().is_some())),
        });
        let of_templates = podless.iter().map(|&controller| Share { controller, active: 0, terminating: 0 });
        selection.shares = Share::merged(of_pods.chain(of_templates));
        selection.healthy = count(pods.iter().filter(|pod| is_healthy(pod)));
        selection.guarded = count(pods.iter().filter(|pod| is_guarded(pod)));
        selection.serving = count(pods.iter().filter(|pod| is_serving(pod)));
        let promised = podless.iter().map(|&index| controllers[index].wants.unwrap_or(1));
        selection.wanted = promised.fold(count(pods.iter().filter(|pod| pod.is_active())), u32::saturating_add);
        selection.oldest = pods.iter().filter(|pod| pod.is_active()).chain(templates).filter_map(|o| o.created).min();
        selection
    }

    /// Whether two budgets claim a pod that runs or is to run.
    pub fn is_shared(&self) -> bool {
        self.budgets.len() > 1 && self.wanted > 0
    }
}
