//! What is known of the cluster: rows by kind and namespace, how far each kind can be trusted, and the history that
//! events leave. An update costs the same whatever the size of the cluster.

mod copy_on_write;
mod dangling;
pub mod deletion;
pub mod evictions;
pub mod hpa;
mod old_revisions;
mod packing;
pub mod pdb;
mod reload;
pub mod replicas;
mod spelling;
mod table;
mod tables;
mod warnings;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
use std::sync::Arc;

use crate::config::{Config, fits};
use crate::kinds::{Body, Builtin, Object};
use crate::model::{Fault, Text, Time};
use crate::update::{Origin, Update};
use copy_on_write::CopyOnWrite;
use spelling::Spelling;
pub use table::Table;
pub use tables::{Lookup, Tables};
pub use warnings::Warnings;

/// A clone is a snapshot: it shares every part with the original, which copies a part before it changes it.
#[derive(Clone)]
pub struct State {
    /// How many updates it has taken.
    pub version: u64,
    tables: Tables,
    pub history: CopyOnWrite<History>,
    pub warnings: Warnings,
    spelling: Spelling,
    /// Objects on which an expression has failed, by profile.
    pub profile_errors: BTreeMap<Text, u64>,
    /// The entries of `excludeNamespaces` that have matched a namespace.
    pub exclusions: BTreeSet<String>,
}

/// What cannot be read from the objects as they are now. Each part forgets an object when it goes.
#[derive(Clone, Default)]
pub struct History {
    pub replicas: replicas::ReplicaHistory,
    pub evictions: evictions::EvictionHistory,
    pub pdb: pdb::DrainHistory,
    pub hpa: hpa::OverrideHistory,
    pub deletion: deletion::DeletionHistory,
}

/// One object's change. A reused name comes as two: the old object going, and the new one arriving.
pub struct Change<'a> {
    pub old: Option<&'a Object>,
    pub new: Option<&'a Object>,
    pub origin: Origin,
    pub at: Time,
}

impl History {
    /// The tables hold `change.new`, and no longer `change.old`.
    fn observe(&mut self, change: &Change<'_>, tables: &Tables) {
        self.replicas.observe(change, tables);
        self.pdb.observe(change, tables);
        self.hpa.observe(change, tables);
        self.deletion.observe(change, tables);
    }
}

impl State {
    pub fn new(config: Arc<Config>) -> Self {
        Self {
            version: 0,
            tables: Tables::new(config),
            spelling: Spelling::default(),
            history: CopyOnWrite::default(),
            warnings: Warnings::default(),
            profile_errors: BTreeMap::new(),
            exclusions: BTreeSet::new(),
        }
    }

    pub fn apply(&mut self, update: Update, at: Time) {
        self.version += 1;
        self.tables.unpacked.clear();
        match update {
            Update::Served(resource) => {
                let waiting = self.spelling.waiting_for(&resource.kind, &self.tables);
                self.tables.serve(resource);
                waiting.into_iter().for_each(|object| self.put(object, Origin::List, at));
            }
            Update::Unserved(kind) => {
                let gone = self.tables.unserve(&kind);
                self.forget(gone, Origin::List, at);
            }
            Update::Coverage { kind, scope, coverage, cause } => {
                self.tables.table(&kind).cover(scope, coverage, cause, at)
            }
            Update::ListBegan { kind, scope } => self.tables.table(&kind).begin_list(scope),
            Update::ListEnded { kind, scope } => {
                let gone = self.tables.table(&kind).end_list(&scope);
                self.forget(gone, Origin::List, at);
            }
            Update::Put(object, origin) => self.put(object, origin, at),
            Update::Remove(object) => {
                let table = self.tables.table(&object.kind);
                table.counters.events += 1;
                let gone = table.remove(&object.namespace, &object.name);
                self.forget(gone, Origin::Watch, at);
            }
            Update::Fault(kind, fault) => self.tables.table(&kind).counters.count(fault),
            Update::Partial => self.tables.partial = true,
        }
    }

    fn put(&mut self, mut object: Object, origin: Origin, at: Time) {
        if !self.tables.wants(&object.kind, &object.namespace, &object.name) {
            if object.kind.is(Builtin::Namespace) {
                let patterns = self.tables.config().exclude_namespaces.iter();
                self.exclusions.extend(patterns.filter(|pattern| fits(pattern, &object.name)).cloned());
            }
            return;
        }
        self.spelling.correct(&mut object, &self.tables);
        if let Some((profile, _)) = &object.facts().failure {
            *self.profile_errors.entry(profile.clone()).or_default() += 1;
        }
        replicas::continue_crash_loop(&mut object, &self.tables);
        if object.verdict().is_some()
            && let Some(earlier) = self.tables.held(&object.kind, &object.namespace, &object.name)
        {
            object.follow_verdict_of(earlier, at);
        }
        let table = self.tables.table(&object.kind);
        table.counters.events += u64::from(origin == Origin::Watch);
        if matches!(object.body, Body::Unreadable) {
            table.counters.count(Fault::Decode);
        }
        if object.kind.is(Builtin::Event) {
            return self.warnings.record(&object, &self.tables);
        }
        let (reference, uid) = (object.reference(), object.uid);
        let mut old = table.put(object);
        self.forget(old.take_if(|old| !old.uid.may_be(uid)), origin, at);
        let new = self.tables.held(&reference.kind, &reference.namespace, &reference.name);
        let change = Change { old: old.as_ref(), new, origin, at };
        self.history.observe(&change, &self.tables);
        self.history.evictions.observe(&change, &self.tables, &self.warnings);
        self.tables.repack(&reference, old.as_ref());
    }

    fn forget(&mut self, gone: impl IntoIterator<Item = Object>, origin: Origin, at: Time) {
        for old in gone {
            self.warnings.forget(&old);
            self.history.evictions.forget(&old);
            self.spelling.forget_unless_replaced(&old, &self.tables);
            self.history.observe(&Change { old: Some(&old), new: None, origin, at }, &self.tables);
            self.tables.repack(&old.reference(), Some(&old));
        }
    }
}

impl Deref for State {
    type Target = Tables;

    fn deref(&self) -> &Tables {
        &self.tables
    }
}
