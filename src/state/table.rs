//! The rows of one kind, by namespace and name.

use std::collections::btree_map::{Entry, Values};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use foldhash::HashMap;

use super::CopyOnWrite;
use super::old_revisions::OldRevisions;
use crate::kinds::{Builtin, Object};
use crate::model::{Coverage, Fault, Key, Resource, Text, Time};

#[derive(Clone)]
pub struct Table {
    pub resource: Resource,
    pub counters: Counters,
    /// Its kind's bit in a set of built-in kinds, or 0.
    pub(super) bit: u64,
    /// By the namespace that is listed and watched, or under the empty one for the whole cluster.
    pub(super) scopes: BTreeMap<Key, Scope>,
    namespaces: HashMap<Key, CopyOnWrite<BTreeMap<Key, CopyOnWrite<MarkedRow>>>>,
    /// The keys of `namespaces`.
    order: CopyOnWrite<BTreeSet<Key>>,
    /// Only the table of ReplicaSets has any.
    pub(super) old_revisions: OldRevisions,
    lists_begun: u32,
    /// Rows with an earlier mark came from a source that has stopped.
    first_mark: u32,
    /// Until then, no finding need look its object up for a mute.
    pub(super) has_had_mutes: bool,
    /// Nor need a scrape look for such objects.
    has_had_unjudged: bool,
}

#[derive(Clone, Default)]
pub struct Counters {
    pub events: u64,
    pub lists: u64,
    pub faults: BTreeMap<Fault, u64>,
}

impl Counters {
    pub(super) fn count(&mut self, fault: Fault) {
        *self.faults.entry(fault).or_default() += 1;
    }
}

#[derive(Clone)]
pub(super) struct Scope {
    pub coverage: Coverage,
    pub cause: Text,
    pub since: Option<Time>,
    latest_list: u32,
}

/// A relist replaces rows in place and then sweeps the unmarked, so it neither doubles memory nor opens a hole.
#[derive(Clone)]
struct MarkedRow {
    object: Object,
    mark: u32,
}

/// The rows of one kind in one namespace. A scrape steps through each several times, so no adapter is stacked on it.
#[derive(Default)]
pub struct Rows<'a>(Values<'a, Key, CopyOnWrite<MarkedRow>>);

impl<'a> Iterator for Rows<'a> {
    type Item = &'a Object;

    fn next(&mut self) -> Option<&'a Object> {
        self.0.next().map(|row| &row.object)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Rows<'_> {}

impl Table {
    pub(super) fn new(resource: Resource) -> Self {
        let (scopes, namespaces, order) = Default::default();
        Self {
            bit: resource.kind.builtin().map_or(0, |builtin| 1 << builtin as u8),
            resource,
            counters: Counters::default(),
            scopes,
            namespaces,
            order,
            old_revisions: OldRevisions::default(),
            lists_begun: 0,
            first_mark: 0,
            has_had_mutes: false,
            has_had_unjudged: false,
        }
    }

    fn scope(&mut self, scope: Text) -> &mut Scope {
        self.scopes.entry(Key(scope)).or_insert(Scope {
            coverage: Coverage::Syncing,
            cause: Text::EMPTY,
            since: None,
            latest_list: 0,
        })
    }

    pub(super) fn cover(&mut self, scope: Text, coverage: Coverage, cause: Text, at: Time) {
        let scope = self.scope(scope);
        if scope.since.is_none() || (scope.coverage == Coverage::Live) != (coverage == Coverage::Live) {
            scope.since = Some(at);
        }
        (scope.coverage, scope.cause) = (coverage, cause);
    }

    /// `None` if nothing reads the kind there.
    pub(super) fn coverage(&self, namespace: &str) -> Option<Coverage> {
        self.scopes.get("").or_else(|| self.scopes.get(namespace)).map(|scope| scope.coverage)
    }

    pub(super) fn is_live(&self, namespace: &str) -> bool {
        self.coverage(namespace) == Some(Coverage::Live)
    }

    pub(super) fn begin_list(&mut self, scope: Text) {
        self.lists_begun += 1;
        let begun = self.lists_begun;
        self.scope(scope).latest_list = begun;
    }

    /// Removes and returns the rows that the list did not bring.
    pub(super) fn end_list(&mut self, scope: &Text) -> Vec<Object> {
        self.counters.lists += 1;
        let list = self.scope(scope.clone()).latest_list;
        self.sweep(list, |namespace| scope.is_empty() || namespace == scope)
    }

    pub(super) fn forget_source(&mut self) {
        self.scopes.clear();
        self.lists_begun += 1;
        self.first_mark = self.lists_begun;
    }

    pub(super) fn is_syncing(&self) -> bool {
        self.scopes.values().any(|scope| scope.coverage == Coverage::Syncing)
    }

    /// Removes and returns the rows that the present source did not bring, but for those that it has yet to list.
    pub(super) fn sweep_earlier_source(&mut self) -> Vec<Object> {
        let awaited = self.scopes.iter().filter(|(_, scope)| scope.coverage.is_awaited());
        let awaited: BTreeSet<Key> = awaited.map(|(namespace, _)| namespace.clone()).collect();
        self.sweep(self.first_mark, |namespace| !awaited.contains("") && !awaited.contains(namespace.as_str()))
    }

    fn sweep(&mut self, first_kept: u32, is_swept: impl Fn(&Text) -> bool) -> Vec<Object> {
        let mut gone = self.old_revisions.sweep(first_kept, &is_swept);
        self.order.retain(|namespace| {
            let Some(rows) = self.namespaces.get_mut(namespace).filter(|_| is_swept(&namespace.0)) else { return true };
            gone.extend(rows.extract_if(.., |_, row| row.mark < first_kept).map(|(_, row)| row.into_inner().object));
            // Names that arrive in order leave the tree's nodes half empty, and collecting fills them.
            **rows = std::mem::take(&mut **rows).into_iter().collect();
            !rows.is_empty()
        });
        self.namespaces.retain(|_, rows| !rows.is_empty());
        gone
    }

    pub(super) fn put(&mut self, object: Object) -> Option<Object> {
        self.has_had_mutes |= !object.mutes().is_empty();
        self.has_had_unjudged |= object.is_unjudged();
        let packed = self.old_revisions.remove(&object.namespace, &object.name);
        self.insert(MarkedRow { object, mark: self.lists_begun }).or(packed)
    }

    fn insert(&mut self, row: MarkedRow) -> Option<Object> {
        let rows = self.namespaces.entry(Key(row.object.namespace.clone())).or_insert_with_key(|namespace| {
            self.order.insert(namespace.clone());
            CopyOnWrite::default()
        });
        match rows.entry(Key(row.object.name.clone())) {
            Entry::Occupied(held) => Some(std::mem::replace(&mut **held.into_mut(), row).object),
            Entry::Vacant(free) => {
                free.insert(CopyOnWrite::new(row));
                None
            }
        }
    }

    pub(super) fn pack_if(&mut self, namespace: &str, name: &str, is_replaced: impl Fn(&Object) -> bool) {
        let row = self.namespaces.get(namespace).and_then(|rows| rows.get(name));
        if row.is_some_and(|row| is_replaced(&row.object) && self.old_revisions.insert(&row.object, row.mark)) {
            self.remove_row(namespace, name);
        }
    }

    /// Decides afresh for each ReplicaSet that is named after the Deployment.
    pub(super) fn repack_all_of(&mut self, namespace: &str, deployment: &str, is_replaced: impl Fn(&Object) -> bool) {
        for (object, mark) in self.old_revisions.remove_all_of(namespace, deployment) {
            self.insert(MarkedRow { object, mark });
        }
        let (Some(rows), prefix) = (self.namespaces.get(namespace), format!("{deployment}-")) else { return };
        let from_prefix = rows.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        let names = from_prefix.map_while(|(name, _)| Some((name, name.0.strip_prefix(&prefix)?)));
        let own: Vec<Key> = names.filter(|(_, hash)| !hash.contains('-')).map(|(name, _)| name.clone()).collect();
        own.iter().for_each(|name| self.pack_if(namespace, &name.0, &is_replaced));
    }

    pub(super) fn remove(&mut self, namespace: &str, name: &str) -> Option<Object> {
        self.old_revisions.remove(namespace, name).or_else(|| self.remove_row(namespace, name))
    }

    fn remove_row(&mut self, namespace: &str, name: &str) -> Option<Object> {
        let rows = self.namespaces.get_mut(namespace)?;
        let row = rows.remove(name)?;
        if rows.is_empty() {
            self.namespaces.remove(namespace);
            self.order.remove(namespace);
        }
        Some(row.into_inner().object)
    }

    pub(super) fn held(&self, namespace: &str, name: &str) -> Option<&Object> {
        self.namespaces.get(namespace)?.get(name).map(|row| &row.object)
    }

    /// In no order.
    pub(super) fn all_held(&self) -> impl Iterator<Item = &Object> {
        self.namespaces.values().flat_map(|rows| rows.values()).map(|row| &row.object)
    }

    pub(super) fn held_in(&self, namespace: &str) -> Rows<'_> {
        Rows(self.namespaces.get(namespace).map(|rows| rows.values()).unwrap_or_default())
    }

    /// The namespaces in which the kind is live and has rows.
    pub fn namespaces(&self) -> impl Iterator<Item = &Text> {
        self.order.iter().map(|key| &key.0).filter(|namespace| self.is_live(namespace))
    }

    /// The live rows.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.namespaces().flat_map(|namespace| self.held_in(namespace))
    }

    pub fn objects_in(&self, namespace: &str) -> Rows<'_> {
        if self.is_live(namespace) { self.held_in(namespace) } else { Rows::default() }
    }

    pub fn unjudged(&self) -> impl Iterator<Item = &Object> {
        self.has_had_unjudged.then(|| self.objects()).into_iter().flatten().filter(|object| object.is_unjudged())
    }

    /// `None` if the kind is live nowhere.
    pub fn count(&self) -> Option<usize> {
        let is_live = self.scopes.values().any(|scope| scope.coverage == Coverage::Live);
        // Events have no rows, which is not to say that there are none.
        let has_rows = !self.resource.kind.is(Builtin::Event);
        let only_packed = self.old_revisions.namespaces().filter(|name| !self.namespaces.contains_key(name.as_str()));
        (is_live && has_rows).then(|| self.namespaces().chain(only_packed).map(|name| self.count_in(name)).sum())
    }

    pub fn count_in(&self, namespace: &str) -> usize {
        if self.is_live(namespace) { self.held_in(namespace).len() + self.old_revisions.count_in(namespace) } else { 0 }
    }
}
