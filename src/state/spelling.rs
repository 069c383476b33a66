//! References that give a kind all in lower case. Kubernetes' controllers resolve those too, and no other spelling:
//! see `restmapper/discovery.go` in client-go. A row is respelt as it arrives, so that nothing else need know.

use std::collections::BTreeSet;

use super::{CopyOnWrite, Tables};
use crate::kinds::{Body, Object};
use crate::model::{Kind, ObjectRef, Owner};

#[derive(Clone, Default)]
pub struct Spelling {
    /// The objects that name a kind in lower case which is not served, and may yet be.
    unresolved: CopyOnWrite<BTreeSet<ObjectRef>>,
}

impl Spelling {
    pub(super) fn correct(&mut self, object: &mut Object, tables: &Tables) {
        if in_lower_case(object).next().is_none() {
            return self.forget(object);
        }
        let served = |kind: &Kind| {
            let mut kinds = tables.tables().map(|table| &table.resource.kind);
            let exact = tables.resource(kind).map(|resource| &resource.kind);
            exact.or_else(|| kinds.find(|served| kind.is_lower_case_of(served))).unwrap_or(kind).clone()
        };
        object.owners =
            object.owners.iter().map(|owner| Owner { kind: served(&owner.kind), ..owner.clone() }).collect();
        if let Some(mut hpa) = object.hpa().cloned() {
            hpa.target_kind = served(&hpa.target_kind);
            object.body = Body::Row(Box::new(hpa));
        }
        if in_lower_case(object).all(|kind| tables.resource(kind).is_some()) {
            self.forget(object);
        } else {
            self.unresolved.insert(object.reference());
        }
    }

    pub(super) fn forget_unless_replaced(&mut self, gone: &Object, tables: &Tables) {
        if !self.unresolved.is_empty() && tables.held(&gone.kind, &gone.namespace, &gone.name).is_none() {
            self.forget(gone);
        }
    }

    fn forget(&mut self, object: &Object) {
        if !self.unresolved.is_empty() && self.unresolved.contains(&object.reference()) {
            self.unresolved.remove(&object.reference());
        }
    }

    /// Copies of the rows that came before this kind was served, and name it.
    pub(super) fn waiting_for(&self, served: &Kind, tables: &Tables) -> Vec<Object> {
        let held =
            self.unresolved.iter().filter_map(|object| tables.held(&object.kind, &object.namespace, &object.name));
        held.filter(|object| in_lower_case(object).any(|kind| kind.is_lower_case_of(served))).cloned().collect()
    }
}

fn in_lower_case(object: &Object) -> impl Iterator<Item = &Kind> {
    let named = object.owners.iter().map(|owner| &owner.kind).chain(object.hpa().map(|hpa| &hpa.target_kind));
    named.filter(|kind| kind.name().starts_with(|first: char| first.is_ascii_lowercase()))
}
