//! Who may scale each target: its HPAs, and the delegates that a profile describes, such as a ScaledObject.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::write::Override;
use crate::kinds::authorship::Tool;
use crate::kinds::hpa::Hpa;
use crate::kinds::{Builtin, Object};
use crate::model::ObjectRef;
use crate::model::facts::{Fact, ScalingFacts};
use crate::profiles::hpa::{DelegateKind, delegate_kinds};
use crate::state::{Change, CopyOnWrite, Tables};

/// The HPA controller's field manager, where the distribution has not renamed it.
const CONTROLLER_MANAGER: &str = "kube-controller-manager";

/// More than one is a fault already. The bound keeps an event cheap however many name one target.
const MOST_CONSULTED: usize = 8;

/// The lists are sorted, and nearly all have one entry.
type ByTarget = CopyOnWrite<HashMap<ObjectRef, Vec<ObjectRef>>>;

#[derive(Clone, Default)]
pub struct Scalers {
    autoscalers: ByTarget,
    delegates: ByTarget,
    kinds: Arc<OnceLock<Vec<DelegateKind>>>,
}

impl Scalers {
    /// Returns the target of the changed object, if that is an HPA or a delegate.
    pub(super) fn follow(&mut self, change: &Change<'_>) -> Option<ObjectRef> {
        let object = change.new.or(change.old)?;
        let index = if object.kind.is(Builtin::Hpa) { &mut self.autoscalers } else { &mut self.delegates };
        let (before, after) = (change.old.and_then(target_of), change.new.and_then(target_of));
        if before != after {
            if let Some(target) = &before
                && let Some(scalers) = index.get_mut(target)
                && let Ok(place) = scalers.binary_search(&object.reference())
            {
                scalers.remove(place);
                if scalers.is_empty() {
                    index.remove(target);
                }
            }
            if let Some(target) = &after {
                let scalers = index.entry(target.clone()).or_insert_with(|| Vec::with_capacity(1));
                if let Err(place) = scalers.binary_search(&object.reference()) {
                    scalers.insert(place, object.reference());
                }
            }
        }
        after.or(before)
    }

    pub(super) fn autoscalers<'t>(
        &self,
        target: &ObjectRef,
        tables: &'t Tables,
    ) -> impl Iterator<Item = (&'t Object, &'t Hpa)> {
        held(&self.autoscalers, target, tables).filter_map(|object| Some((object, object.hpa()?)))
    }

    /// As they were last seen, even if their kind is no longer live.
    pub fn delegates<'t>(
        &self,
        target: &ObjectRef,
        tables: &'t Tables,
    ) -> impl Iterator<Item = (&'t Object, &'t ScalingFacts)> {
        held(&self.delegates, target, tables).filter_map(|object| Some((object, object.facts().scaling.known()?)))
    }

    pub fn forget_profiles(&mut self) {
        self.kinds = Arc::default();
    }

    pub fn kinds(&self, tables: &Tables) -> &[DelegateKind] {
        self.kinds.get_or_init(|| delegate_kinds(&tables.config().profiles))
    }

    /// Whether the manager is the HPA controller, or an operator that a profile describes.
    pub(super) fn is_operator(&self, manager: &str, tables: &Tables) -> bool {
        manager == CONTROLLER_MANAGER || self.kinds(tables).iter().any(|kind| writes_as(kind, manager))
    }

    pub(super) fn is_autoscaler(&self, target: &ObjectRef, manager: &str, tables: &Tables) -> bool {
        let writes_status = |(_, hpa): (_, &Hpa)| hpa.controllers.iter().any(|controller| controller == manager);
        manager == CONTROLLER_MANAGER
            || (Tool::of_manager(manager).is_none() && self.autoscalers(target, tables).any(writes_status))
    }

    /// Whether the write is rightful, or may be for all that can be seen.
    pub(super) fn permits(&self, target: &ObjectRef, write: &Override, tables: &Tables) -> bool {
        let autoscalers = || self.autoscalers(target, tables);
        let only_clamps = autoscalers().any(|(_, hpa)| hpa.would_clamp(write));
        let allows = |(delegate, facts): (&Object, &ScalingFacts)| {
            let parks_or_wakes = write.from.into_iter().chain([write.to]).any(|count| facts.may_park_at(count));
            (write.is_anonymous() || facts.managers.contains(&write.manager))
                && (parks_or_wakes || only_clamps || delegate.deletion().is_some())
        };
        let may_be_by = |hidden: &DelegateKind| {
            let owns = |(hpa, _): (&Object, _)| hpa.controller().is_some_and(|owner| owner.kind == hidden.kind);
            writes_as(hidden, &write.manager) || (write.is_anonymous() && autoscalers().any(owns))
        };
        // The controller loses its report of a rescale if the HPA is edited meanwhile, as it is for new bounds.
        let may_go_unreported = only_clamps || !tables.sees(Builtin::Hpa.kind(), &target.namespace);
        autoscalers().next().is_none()
            || (write.is_anonymous() && may_go_unreported)
            || self.is_autoscaler(target, &write.manager, tables)
            || self.delegates(target, tables).any(allows)
            || self.hidden_kinds(target, tables).any(may_be_by)
    }

    /// The kinds of which a delegate for this target could exist unseen.
    pub fn hidden_kinds(&self, target: &ObjectRef, tables: &Tables) -> impl Iterator<Item = &DelegateKind> {
        self.kinds(tables).iter().filter(move |DelegateKind { kind, .. }| {
            let is_unread = |(hpa, _): (&Object, _)| {
                let owner = hpa.controller().filter(|owner| owner.kind == *kind);
                let owner = owner.and_then(|owner| tables.held(kind, &hpa.namespace, &owner.name));
                owner.is_some_and(|owner| owner.facts().scaling == Fact::Failed)
            };
            if tables.sees(kind, &target.namespace) {
                self.autoscalers(target, tables).any(is_unread)
            } else {
                tables.resource(kind).is_some() || !tables.is_unserved(kind)
            }
        })
    }
}

fn writes_as(kind: &DelegateKind, manager: &str) -> bool {
    kind.managers.iter().any(|own| own == manager)
}

fn target_of(object: &Object) -> Option<ObjectRef> {
    match object.hpa() {
        Some(hpa) => Some(hpa.target(&object.namespace)),
        None => object.facts().scaling.known()?.target(&object.namespace),
    }
}

fn held<'t>(index: &ByTarget, target: &ObjectRef, tables: &'t Tables) -> impl Iterator<Item = &'t Object> {
    let scalers = index.get(target).into_iter().flatten().take(MOST_CONSULTED);
    scalers.filter_map(|scaler| tables.held(&scaler.kind, &scaler.namespace, &scaler.name))
}
