//! Decides which ReplicaSets are packed: those of which no check can have anything to say.
//!
//! A packed one is counted, and found by its name or as a pod's owner. No iterator over rows yields it.

use super::Tables;
use crate::kinds::{Builtin, Object};
use crate::model::{ObjectRef, Uid};

/// A Deployment that exists and is staying. The garbage collector has no work among its ReplicaSets.
#[derive(Clone, Copy, PartialEq)]
struct Staying {
    uid: Uid,
    revision: u32,
}

impl Staying {
    fn of(deployment: &Object) -> Option<Self> {
        let revision = deployment.revision().filter(|_| deployment.deletion().is_none())?;
        Some(Self { uid: deployment.uid, revision })
    }

    /// The newest ReplicaSet stays a row even at 0 replicas, since a rollout is judged by it.
    fn has_replaced(self, set: &Object) -> bool {
        set.controller().is_some_and(|owner| owner.kind.is(Builtin::Deployment) && owner.uid.may_be(self.uid))
            && set.revision().is_some_and(|revision| revision < self.revision)
    }
}

impl Tables {
    /// The packed ReplicaSet that still owns `child`, as it does while a pod of an old revision terminates.
    pub fn packed_owner(&self, child: &Object) -> Option<&Object> {
        let owner = child.controller().filter(|owner| owner.kind.is(Builtin::ReplicaSet))?;
        let table = self.by_kind.get(&owner.kind).filter(|table| table.is_live(&child.namespace))?;
        Some(self.unpacked.keep(table.old_revisions.get(&child.namespace, &owner.name)?))
    }

    /// To be called once a change to `object` is in the tables. `old` is its row from before.
    pub(super) fn repack(&mut self, object: &ObjectRef, old: Option<&Object>) {
        let (deployments, sets) = (Builtin::Deployment.kind(), Builtin::ReplicaSet.kind());
        let ObjectRef { namespace, kind, name } = object;
        let staying = |name: &str| Staying::of(self.held(deployments, namespace, name)?);
        if kind == sets {
            let Some(deployment) = name.rsplit_once('-').and_then(|(deployment, _)| staying(deployment)) else {
                return;
            };
            self.table(sets).pack_if(namespace, name, |set| deployment.has_replaced(set));
        } else if kind == deployments && self.by_kind.contains_key(sets) {
            let deployment = staying(name);
            if deployment != old.and_then(Staying::of) {
                let is_replaced = |set: &Object| deployment.is_some_and(|deployment| deployment.has_replaced(set));
                self.table(sets).repack_all_of(namespace, name, is_replaced);
            }
        }
    }
}

#[cfg(test)]
mod tests;
