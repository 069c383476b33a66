//! One budget with its pods, and the eviction API's answer for each of them.

use std::cell::OnceCell;
use std::rc::Rc;

use itertools::Itertools;

use super::controllers::{Controller, Scale};
use super::design::Design;
use super::pods::{count, is_guarded, is_healthy, is_serving};
use super::selection::{NamespaceBudgets, Selection};
use super::size::{At, Share, Size};
use crate::advice::Step;
use crate::kinds::Object;
use crate::kinds::pdb::{BudgetStatus, Pdb, PodCounts, Rule};
use crate::model::Time;
use crate::state::State;

pub struct Budget<'s> {
    pub object: &'s Object,
    pub pdb: &'s Pdb,
    pub(super) design: Design<'s>,
    pub(super) flaw: Option<Flaw>,
    /// What the API reads. `None` for a manifest whose status cannot be foreseen.
    pub(super) counts: Option<PodCounts>,
    /// At full health.
    pub(super) size: Option<Size>,
    pub(super) namespace: Rc<NamespaceBudgets<'s>>,
    /// Its place among the namespace's budgets.
    pub(super) index: usize,
    /// Empty if other budgets select all its pods too, since nothing then depends on them.
    shares: Vec<Share>,
    /// How to end its overlaps. Every budget that it overlaps gives the same advice.
    pub(super) separation: OnceCell<Step>,
}

/// Why evictions are refused even at full health.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Overlap,
    /// An owner cannot be asked for its replicas.
    SyncFails,
    /// The controller expects no pods, for want of a rule or of owners.
    ExpectsNone,
    TooStrict,
}

/// The API's answer to evicting one pod alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Eviction {
    /// It goes without using the budget.
    Free,
    Budgeted,
    Refused,
}

impl<'s> Budget<'s> {
    pub(super) fn new(state: &'s State, namespace: Rc<NamespaceBudgets<'s>>, index: usize) -> Self {
        let (object, pdb) = namespace.budgets[index];
        let design = Design::of(state, object);
        let mut budget = Self {
            object,
            pdb,
            design,
            flaw: None,
            counts: None,
            size: None,
            namespace,
            index,
            shares: Vec::new(),
            separation: OnceCell::new(),
        };
        if budget.selections().any(|selection| !selection.is_shared()) {
            let shares = budget.selections().flat_map(|selection| &selection.shares).copied();
            budget.shares = Share::merged(shares);
        }
        budget.size = budget.size_at(At::PresentScale);
        budget.counts = match &pdb.status {
            Some(status) if budget.is_behind() => Some(PodCounts { allowed: 0, ..status.counts }),
            Some(status) => Some(status.counts),
            None if object.is_stored() => Some(PodCounts::default()),
            None => budget.foreseen_counts(),
        };
        let overlaps = budget.shared_selections().next().is_some();
        budget.flaw = if overlaps { Some(Flaw::Overlap) } else { budget.own_flaw(state) };
        budget
    }

    /// `disruptionsAllowed`, as the API reads it. `None` for a manifest whose status cannot be foreseen.
    pub fn allowed(&self) -> Option<u32> {
        self.counts.map(|counts| counts.allowed)
    }

    pub fn allowed_when_healthy(&self) -> Option<u32> {
        self.size.map(|size| size.allowed(self.pdb.rule))
    }

    /// Whether it would allow an eviction at full health, other budgets aside.
    pub fn is_sound(&self, state: &State) -> bool {
        self.own_flaw(state).is_none()
    }

    /// Ready pods that the API would evict now, one after another. `None` if it selects no pod.
    pub fn headroom(&self) -> Option<u32> {
        let allowed = self.counts.filter(|_| self.has_pods())?.allowed;
        let granted = self.pdb.status.as_ref().map_or(&[][..], |status| &status.disrupted_pods);
        let serving = if granted.is_empty() {
            self.own_selections().map(|selection| selection.serving).sum()
        } else {
            count(self.own_pods().filter(|pod| is_serving(pod) && granted.binary_search(&pod.name).is_err()))
        };
        Some(serving.min(allowed))
    }

    pub fn headroom_when_healthy(&self) -> Option<u32> {
        self.headroom_of(self.size)
    }

    /// `None` if none of its workloads has an autoscaler.
    pub fn headroom_at_min_scale(&self) -> Option<u32> {
        self.autoscalers().next().and_then(|_| self.headroom_of(self.size_at(At::AutoscalerMinimum)))
    }

    /// Its pods whose eviction would be refused now, each tried alone.
    pub fn blocked_pods(&self) -> Option<u32> {
        let shared: u32 = self.shared_selections().map(|selection| selection.guarded).sum();
        self.counts.filter(|_| self.has_pods() && !self.is_cut()).map(|_| shared + count(self.own_refused_pods()))
    }

    /// The eviction handler's rules, for a pod that no other budget selects. `None` if the status is unknown.
    pub fn eviction(&self, pod: &Object) -> Option<Eviction> {
        let is_ready = pod.pod()?.ready;
        if !is_guarded(pod) || (!is_ready && self.pdb.always_allows_unhealthy) {
            return Some(Eviction::Free);
        }
        let counts = self.counts?;
        Some(if !is_ready && counts.desired > 0 && counts.healthy >= counts.desired {
            Eviction::Free
        } else if counts.allowed > 0 {
            Eviction::Budgeted
        } else {
            Eviction::Refused
        })
    }

    /// The controller has not yet written a status for this spec, so the API refuses.
    pub(super) fn is_behind(&self) -> bool {
        let behind = |status: &BudgetStatus| status.observed_generation < self.object.generation.into();
        self.pdb.status.as_ref().map_or(self.object.is_stored(), behind)
    }

    /// When it last began to refuse. The time for which it did so by design does not count.
    pub(super) fn refusing_since(&self) -> Option<Time> {
        let withdrawn = if let Design::Withdrawn { since, .. } = self.design { since } else { None };
        self.pdb.status.as_ref()?.refusal()?.changed.max(withdrawn)
    }

    /// That, or when one of its pods last became ready.
    pub(super) fn last_progress(&self) -> Option<Time> {
        let recoveries = self.own_pods().filter(|pod| is_healthy(pod)).map(|pod| pod.pod()?.ready_changed);
        // A budget refuses for as long as its workload is parked at zero, and holds nothing until that wakes.
        let woken = self.selections().flat_map(|selection| &selection.group.pods).filter(|pod| pod.is_active());
        let woken = woken.filter_map(|pod| pod.created).min();
        self.refusing_since().map(|since| recoveries.flatten().chain(woken).fold(since, Time::max))
    }

    pub(super) fn selections(&self) -> impl Iterator<Item = &Selection<'s>> {
        self.namespace.selected_by(self.index)
    }

    /// Those that another budget selects too, and that hold or will hold a pod to evict.
    pub(super) fn shared_selections(&self) -> impl Iterator<Item = &Selection<'s>> {
        self.selections().filter(|selection| selection.is_shared())
    }

    /// Those that no other budget selects.
    pub(super) fn own_selections(&self) -> impl Iterator<Item = &Selection<'s>> {
        self.selections().filter(|selection| selection.budgets.len() == 1)
    }

    pub(super) fn own_pods(&self) -> impl Iterator<Item = &'s Object> {
        self.own_selections().flat_map(|selection| &selection.group.pods).copied()
    }

    /// Until it is, it refuses none of its own pods.
    pub(super) fn is_spent(&self) -> bool {
        self.counts.is_some_and(|counts| counts.allowed == 0)
    }

    pub(super) fn own_refused_pods(&self) -> impl Iterator<Item = &'s Object> {
        let pods = self.is_spent().then(|| self.own_pods()).into_iter().flatten();
        pods.filter(|pod| self.eviction(pod) == Some(Eviction::Refused))
    }

    pub(super) fn controllers(&self) -> impl Iterator<Item = &Controller<'s>> {
        self.shares.iter().map(|share| &self.namespace.controllers[share.controller])
    }

    /// The HPAs of its workloads, each with its minimum.
    pub(super) fn autoscalers(&self) -> impl Iterator<Item = (&'s Object, u32)> {
        self.controllers().filter_map(|controller| controller.autoscaler).dedup_by(|a, b| std::ptr::eq(a.0, b.0))
    }

    pub(super) fn size_at(&self, at: At) -> Option<Size> {
        let status = self.pdb.status.as_ref().filter(|status| !self.is_behind() && status.failure().is_none());
        let shares = self.shares.first().map(|_| self.shares.iter().copied().zip(self.controllers()))?;
        Size::of(shares, self.pdb.rule, status.map(|status| status.counts), at)
    }

    /// It selects more pods than those of [`Self::selections`], all of which it shares with many other budgets.
    pub(super) fn is_cut(&self) -> bool {
        self.namespace.selected[self.index].is_cut
    }

    fn has_pods(&self) -> bool {
        self.selections().any(|selection| !selection.group.pods.is_empty())
    }

    fn headroom_of(&self, size: Option<Size>) -> Option<u32> {
        if self.sync_fails() || (self.shares.is_empty() && self.flaw == Some(Flaw::Overlap)) {
            return Some(0);
        }
        let size = size.filter(|size| size.healthy > 0)?;
        let shared: u32 = self.shared_selections().map(|selection| selection.wanted).fold(0, u32::saturating_add);
        Some(size.allowed(self.pdb.rule).min(size.healthy.saturating_sub(shared)))
    }

    /// The status says so where there is one, since the controller sees owners that may be not known here.
    fn sync_fails(&self) -> bool {
        let foreseen = || !self.object.is_stored() && self.controllers().any(|owner| owner.scale == Scale::Fails);
        self.pdb.rule.needs_scale() && self.pdb.status.as_ref().map_or_else(foreseen, |s| s.failure().is_some())
    }

    /// The status that a manifest would get, were it applied over these pods.
    fn foreseen_counts(&self) -> Option<PodCounts> {
        if self.sync_fails() || self.shares.is_empty() {
            return Some(PodCounts::default());
        }
        let healthy = self.selections().map(|selection| selection.healthy).sum();
        Some(self.pdb.rule.counts(healthy, self.size?.scale))
    }

    /// What is wrong with it, other budgets aside.
    pub(super) fn own_flaw(&self, state: &State) -> Option<Flaw> {
        let rule = self.pdb.rule;
        // Its workload may be in other files, or a custom resource. Some rules refuse at any size.
        let is_elsewhere = state.is_partial()
            && self.pdb.selector.is_some()
            && self.selections().next().is_none()
            && self.pdb.status.as_ref().is_none_or(|status| status.counts.healthy > 0);
        let has_pods_to_guard = self.size.map_or_else(
            || self.controllers().any(|controller| controller.active > 0 || !controller.has_pods),
            |size| size.healthy > 0,
        );
        if !is_elsewhere && !has_pods_to_guard {
            None
        } else if self.sync_fails() {
            Some(Flaw::SyncFails)
        } else if rule == Rule::Neither || (rule.needs_scale() && self.size.is_some_and(|size| size.scale == 0)) {
            Some(Flaw::ExpectsNone)
        } else {
            let refuses = self.size.map_or(rule.smallest_drainable().is_none(), |size| size.allowed(rule) == 0);
            refuses.then_some(Flaw::TooStrict)
        }
    }
}
