//! The old ReplicaSets of Deployments, packed. They outnumber the pods two to one, and differ in a few bytes each.

use std::collections::BTreeMap;
use std::sync::Arc;

use elsa::FrozenMap;
use foldhash::HashMap;

use super::CopyOnWrite;
use crate::kinds::replica_set::ScaledDown;
use crate::kinds::{Body, Builtin, Object};
use crate::model::{Key, Labels, ObjectRef, Owner, Shared, Text, Time, Uid};

/// A change copies its Deployment's list, so one with a far higher `revisionHistoryLimit` keeps the rest as rows.
const MOST_OF_ONE_DEPLOYMENT: usize = 128;
/// Of a `pod-template-hash`, which is a 32-bit number in decimal: `ComputeHash` in pkg/controller/controller_utils.go.
const LONGEST_HASH: usize = 10;

/// By namespace.
#[derive(Clone, Default)]
pub(super) struct OldRevisions(HashMap<Key, CopyOnWrite<InNamespace>>);

#[derive(Clone, Default)]
struct InNamespace {
    by_deployment: BTreeMap<Key, Siblings>,
    count: usize,
}

#[derive(Clone)]
struct Siblings {
    owners: Shared<Owner>,
    labels: Labels,
    revisions: Arc<[Revision]>,
}

#[derive(Clone, Copy)]
struct Revision {
    /// What its name adds to the Deployment's, padded with zeroes.
    hash: [u8; LONGEST_HASH],
    uid: Uid,
    created: Option<Time>,
    number: u32,
    /// The list that last brought it.
    mark: u32,
}

impl OldRevisions {
    /// Takes a ReplicaSet only if it can give back an equal one.
    pub(super) fn insert(&mut self, set: &Object, mark: u32) -> bool {
        let (Some((deployment, hash)), Some(number)) = (split(&set.name), set.revision()) else { return false };
        let held = self.siblings(&set.namespace, deployment);
        let earlier = held.map_or(&[][..], |siblings| &siblings.revisions);
        let (owners, labels) = held.map_or((&set.owners, &set.labels), |held| (&held.owners, &held.labels));
        let fits = (owners, labels) == (&set.owners, &set.labels)
            && matches!(&**owners, [owner] if owner.name == deployment)
            && set.row::<ScaledDown>().is_some()
            && (set.generation, &set.extra) == (0, &None);
        if !fits || earlier.len() == MOST_OF_ONE_DEPLOYMENT {
            return false;
        }
        let revision = Revision { hash, uid: set.uid, created: set.created, number, mark };
        let revisions = earlier.iter().copied().chain([revision]).collect();
        let siblings = Siblings { owners: owners.clone(), labels: labels.clone(), revisions };
        let namespace = &mut **self.0.entry(Key(set.namespace.clone())).or_default();
        namespace.by_deployment.insert(Key(set.owners[0].name.clone()), siblings);
        namespace.count += 1;
        true
    }

    pub(super) fn get(&self, namespace: &str, name: &str) -> Option<Object> {
        let by_deployment = &self.0.get(namespace)?.by_deployment;
        let (deployment, hash) = split(name)?;
        let siblings = by_deployment.get(deployment)?;
        Some(siblings.unpack(namespace, siblings.revisions.iter().find(|revision| revision.hash == hash)?))
    }

    pub(super) fn count_in(&self, namespace: &str) -> usize {
        self.0.get(namespace).map_or(0, |held| held.count)
    }

    pub(super) fn namespaces(&self) -> impl Iterator<Item = &Text> {
        self.0.keys().map(|key| &key.0)
    }

    pub(super) fn remove(&mut self, namespace: &str, name: &str) -> Option<Object> {
        let (deployment, hash) = split(name).filter(|_| !self.0.is_empty())?;
        self.extract(namespace, deployment, |revision| revision.hash == hash).pop().map(|(set, _)| set)
    }

    /// Each with its mark.
    pub(super) fn remove_all_of(&mut self, namespace: &str, deployment: &str) -> Vec<(Object, u32)> {
        self.extract(namespace, deployment, |_| true)
    }

    /// Removes and returns those with an earlier mark.
    pub(super) fn sweep(&mut self, first_kept: u32, is_swept: impl Fn(&Text) -> bool) -> Vec<Object> {
        let is_gone = |revision: &Revision| revision.mark < first_kept;
        let mut changed = Vec::new();
        for (namespace, held) in self.0.iter().filter(|(namespace, _)| is_swept(&namespace.0)) {
            let with_gone = held.by_deployment.iter().filter(|(_, siblings)| siblings.revisions.iter().any(is_gone));
            changed.extend(with_gone.map(|(deployment, _)| (namespace.0.clone(), deployment.0.clone())));
        }
        let gone = changed.iter().flat_map(|(namespace, deployment)| self.extract(namespace, deployment, is_gone));
        gone.map(|(set, _)| set).collect()
    }

    fn siblings(&self, namespace: &str, deployment: &str) -> Option<&Siblings> {
        self.0.get(namespace)?.by_deployment.get(deployment)
    }

    fn extract(&mut self, namespace: &str, deployment: &str, goes: impl Fn(&Revision) -> bool) -> Vec<(Object, u32)> {
        let siblings = self.siblings(namespace, deployment).filter(|held| held.revisions.iter().any(&goes)).cloned();
        let (Some(siblings), Some(held)) = (siblings, self.0.get_mut(namespace)) else { return Vec::new() };
        let (gone, kept): (Vec<Revision>, Vec<Revision>) = siblings.revisions.iter().partition(|&one| goes(one));
        held.count -= gone.len();
        if held.count == 0 {
            self.0.remove(namespace);
        } else if kept.is_empty() {
            held.by_deployment.remove(deployment);
        } else if let Some(left) = held.by_deployment.get_mut(deployment) {
            left.revisions = kept.into();
        }
        gone.iter().map(|revision| (siblings.unpack(namespace, revision), revision.mark)).collect()
    }
}

impl Siblings {
    fn unpack(&self, namespace: &str, revision: &Revision) -> Object {
        let hash = String::from_utf8_lossy(&revision.hash);
        Object {
            kind: Builtin::ReplicaSet.kind().clone(),
            namespace: namespace.into(),
            name: format!("{}-{}", self.owners[0].name, hash.trim_end_matches('\0')).into(),
            uid: revision.uid,
            created: revision.created,
            generation: 0,
            labels: self.labels.clone(),
            owners: self.owners.clone(),
            body: Body::Row(Box::new(ScaledDown { revision: Some(revision.number) })),
            extra: None,
        }
    }
}

/// The packed rows that a reader has asked for. They last as long as its snapshot, and keep their addresses.
#[derive(Default)]
pub(super) struct Unpacked(FrozenMap<ObjectRef, Box<Object>>);

impl Clone for Unpacked {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Unpacked {
    pub(super) fn keep(&self, set: Object) -> &Object {
        self.0.insert(set.reference(), Box::new(set))
    }

    pub(super) fn clear(&mut self) {
        self.0.as_mut().clear();
    }
}

/// A ReplicaSet's name as its Deployment's and its hash.
fn split(name: &str) -> Option<(&str, [u8; LONGEST_HASH])> {
    let (deployment, hash) = name.rsplit_once('-').filter(|(_, hash)| !hash.contains('\0'))?;
    let mut padded = [0; LONGEST_HASH];
    padded.get_mut(..hash.len())?.copy_from_slice(hash.as_bytes());
    Some((deployment, padded))
}
