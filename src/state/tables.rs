//! Reading the rows. Rows that are not live are hidden, and absence is told apart from not knowing.

use std::cell::Cell;
use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::CopyOnWrite;
use super::old_revisions::Unpacked;
use super::table::{Rows, Table};
use crate::config::Config;
use crate::kinds::{Builtin, Need, Object};
use crate::model::{Coverage, Kind, ObjectRef, Owner, Resource, Text, Time};

/// Every iterator here is in the order of kind, namespace and name.
#[derive(Clone)]
pub struct Tables {
    pub(super) config: Arc<Config>,
    pub(super) by_kind: CopyOnWrite<IndexMap<Kind, CopyOnWrite<Table>, RandomState>>,
    /// The built-in kinds that the check or cause which is running has not declared.
    hidden: Cell<u64>,
    pub(super) partial: bool,
    pub(super) unpacked: Unpacked,
}

#[derive(Clone, Copy, Debug)]
pub enum Lookup<'a> {
    Found(&'a Object),
    /// Proven not to exist.
    Absent,
    Unknown,
}

impl<'a> Lookup<'a> {
    pub fn found(self) -> Option<&'a Object> {
        if let Self::Found(object) = self { Some(object) } else { None }
    }
}

/// The coverage of one kind in one scope.
pub struct Watch<'a> {
    pub resource: &'a Resource,
    /// A namespace, or empty for the whole cluster.
    pub scope: &'a Text,
    pub coverage: Coverage,
    pub cause: &'a Text,
    /// When it became live, or ceased to be. `None` until its first answer.
    pub since: Option<Time>,
}

/// Released rules take `syncing`, `stale` and `forbidden` for blindness, which a lack of evidence is not.
fn published(resource: &Resource, coverage: Coverage) -> Coverage {
    let is_evidence = || matches!(resource.kind.need(), Some(Need::Evidence(_)));
    if coverage.is_awaited() && is_evidence() { Coverage::Unavailable } else { coverage }
}

impl Tables {
    pub(super) fn new(config: Arc<Config>) -> Self {
        let (by_kind, hidden, unpacked) = Default::default();
        Self { config, by_kind, hidden, partial: false, unpacked }
    }

    pub(super) fn table(&mut self, kind: &Kind) -> &mut Table {
        let index = self.by_kind.get_index_of(kind).unwrap_or_else(|| {
            let unannounced = || Resource::named_by_object(&format!("{}/", kind.group()), kind.name(), true);
            let resource = kind.builtin().map_or_else(unannounced, |builtin| builtin.resource().clone());
            self.by_kind.insert_sorted(kind.clone(), CopyOnWrite::new(Table::new(resource))).0
        });
        &mut self.by_kind[index]
    }

    pub(super) fn serve(&mut self, resource: Resource) {
        let table = self.table(&resource.kind);
        table.resource = resource;
    }

    pub(super) fn unserve(&mut self, kind: &Kind) -> Vec<Object> {
        self.by_kind.shift_remove(kind).map(|table| table.all_held().cloned().collect()).unwrap_or_default()
    }

    pub(super) fn wants(&self, kind: &Kind, namespace: &str, name: &str) -> bool {
        self.config.covers(if kind.is(Builtin::Namespace) { name } else { namespace })
    }

    /// A row whether it is live or not. For history, which goes on through a relist.
    pub(super) fn held(&self, kind: &Kind, namespace: &str, name: &str) -> Option<&Object> {
        self.row(self.by_kind.get(kind)?, namespace, name)
    }

    fn row<'a>(&'a self, table: &'a Table, namespace: &str, name: &str) -> Option<&'a Object> {
        table.held(namespace, name).or_else(|| Some(self.unpacked.keep(table.old_revisions.get(namespace, name)?)))
    }

    pub(super) fn all_held(&self) -> impl Iterator<Item = &Object> {
        self.tables().flat_map(Table::all_held)
    }

    /// A namespace as it was last seen. Its labels route alerts and its annotation mutes them, so forgetting it while
    /// its kind is lost would raise new ones.
    pub fn last_known_namespace(&self, name: &str) -> Option<&Object> {
        self.held(Builtin::Namespace.kind(), "", name)
    }

    /// The object and its namespace, where an annotation on them may mute something.
    pub fn mute_holders(&self, object: &ObjectRef) -> impl Iterator<Item = &Object> + use<'_> {
        let may_have = |kind| self.by_kind.get(kind).is_some_and(|table| table.has_had_mutes);
        let own = may_have(&object.kind).then(|| self.get(object));
        let around = may_have(Builtin::Namespace.kind()).then(|| self.last_known_namespace(&object.namespace));
        [own, around].into_iter().flatten().flatten()
    }

    pub fn objects_with_mutes(&self) -> impl Iterator<Item = &Object> {
        let may_have = self.tables().filter(|table| table.has_had_mutes);
        may_have.flat_map(Table::objects).filter(|object| !object.mutes().is_empty())
    }

    /// Those of the configured namespaces that are proven not to exist, as a mistyped one does not.
    pub fn absent_namespaces(&self) -> impl Iterator<Item = &String> {
        self.config.namespaces.iter().filter(|name| {
            matches!(self.lookup(Builtin::Namespace.kind(), "", name), Lookup::Absent)
                && self.tables().all(|table| table.held_in(name).next().is_none())
        })
    }

    pub fn has_listed(&self, kind: &Kind) -> bool {
        self.by_kind.get(kind).is_some_and(|table| table.counters.lists > 0)
    }

    /// Runs `read` with the rows of all other built-in kinds hidden, so that what it declares is all that it can use.
    /// Custom kinds stay, since profiles and owners name them.
    pub fn reading<'k, T>(&self, kinds: impl IntoIterator<Item = &'k Builtin>, read: impl FnOnce() -> T) -> T {
        let declared = kinds.into_iter().fold(0, |set, &builtin| set | 1 << builtin as u8);
        let before = self.hidden.replace(!declared);
        let result = read();
        self.hidden.set(before);
        result
    }

    pub fn may_read(&self, kind: &Kind) -> bool {
        kind.builtin().is_none_or(|builtin| self.hidden.get() & 1 << builtin as u8 == 0)
    }

    /// To ask for a hidden kind by name is a mistake in a declaration, which any test of it then shows.
    pub fn assert_declared(&self, kind: &Kind) {
        debug_assert!(self.may_read(kind), "{kind} is read and not declared");
    }

    fn declared(&self, kind: &Kind) -> Option<&Table> {
        self.assert_declared(kind);
        self.by_kind.get(kind).map(|table| &**table).filter(|table| self.is_shown(table))
    }

    fn is_shown(&self, table: &Table) -> bool {
        table.bit & self.hidden.get() == 0
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Whether the source is files that may be only part of a cluster.
    pub fn is_partial(&self) -> bool {
        self.partial
    }

    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.by_kind.values().map(|table| &**table).filter(|table| self.is_shown(table))
    }

    pub fn resource(&self, kind: &Kind) -> Option<&Resource> {
        self.by_kind.get(kind).map(|table| &table.resource)
    }

    pub fn watches(&self) -> impl Iterator<Item = Watch<'_>> {
        self.tables().flat_map(|table| {
            let resource = &table.resource;
            (table.scopes.iter()).map(move |(scope, held)| Watch {
                resource,
                scope: &scope.0,
                coverage: published(resource, held.coverage),
                cause: &held.cause,
                since: held.since,
            })
        })
    }

    /// The kinds that have had neither their first list nor their first failure, with those that only give evidence.
    pub fn syncing(&self) -> impl Iterator<Item = &Kind> {
        self.tables().filter(|table| table.is_syncing()).map(|table| &table.resource.kind)
    }

    /// No kind is syncing, and at least one is live.
    pub fn is_ready(&self) -> bool {
        self.watches().any(|watch| watch.coverage == Coverage::Live) && self.syncing().next().is_none()
    }

    /// Some kind is live, and none that checks need is on its way there or lost.
    pub fn is_synced(&self) -> bool {
        self.watches().any(|watch| watch.coverage == Coverage::Live)
            && !self.watches().any(|watch| watch.coverage.is_awaited())
    }

    /// `None` if nothing reads the kind in that namespace.
    pub fn coverage(&self, kind: &Kind, namespace: &str) -> Option<Coverage> {
        let table = self.by_kind.get(kind)?;
        (!table.resource.namespaced || self.config.covers(namespace)).then(|| table.coverage(namespace)).flatten()
    }

    /// Whether the kind is live there. Partial files see the kinds of which they hold an object.
    pub fn sees(&self, kind: &Kind, namespace: &str) -> bool {
        self.coverage(kind, namespace) == Some(Coverage::Live)
    }

    /// Whether the kind should be live there, and for now is not.
    pub fn awaits(&self, kind: &Kind, namespace: &str) -> bool {
        self.coverage(kind, namespace).is_some_and(Coverage::is_awaited)
    }

    /// Whether no object of the kind can be missing from the rows, in any namespace.
    pub fn holds_every(&self, kind: &Kind) -> bool {
        let is_filtered = |resource: &Resource| resource.namespaced && !self.config.covers_every_namespace();
        !self.partial && self.sees(kind, "") && !self.resource(kind).is_some_and(is_filtered)
    }

    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.tables().flat_map(Table::objects)
    }

    pub fn all(&self, kind: &Kind) -> impl Iterator<Item = &Object> + use<'_> {
        self.declared(kind).into_iter().flat_map(Table::objects)
    }

    pub fn all_in(&self, kind: &Kind, namespace: &str) -> Rows<'_> {
        self.declared(kind).map(|table| table.objects_in(namespace)).unwrap_or_default()
    }

    /// Of its live objects.
    pub fn count(&self, kind: &Kind) -> usize {
        self.declared(kind).and_then(Table::count).unwrap_or(0)
    }

    /// The objects of that name, of any kind and in any namespace.
    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Object> {
        self.tables().flat_map(move |table| table.namespaces().filter_map(move |within| self.row(table, within, name)))
    }

    /// The namespaces that hold a live object of the kind.
    pub fn namespaces_of(&self, kind: &Kind) -> impl Iterator<Item = &Text> + use<'_> {
        self.declared(kind).into_iter().flat_map(Table::namespaces)
    }

    pub fn get(&self, object: &ObjectRef) -> Option<&Object> {
        self.lookup(&object.kind, &object.namespace, &object.name).found()
    }

    /// `namespace` is ignored for a cluster-scoped kind, as it is in an ownerReference.
    pub fn lookup(&self, kind: &Kind, namespace: &str, name: &str) -> Lookup<'_> {
        let Some(table) = self.by_kind.get(kind) else {
            return if self.is_unserved(kind) { Lookup::Absent } else { Lookup::Unknown };
        };
        let namespace = if table.resource.namespaced { namespace } else { "" };
        if !table.is_live(namespace) || !self.is_shown(table) {
            return Lookup::Unknown;
        }
        match self.row(table, namespace, name) {
            Some(object) => Lookup::Found(object),
            None if self.partial || !self.wants(kind, namespace, name) => Lookup::Unknown,
            None => Lookup::Absent,
        }
    }

    /// The object that an ownerReference of `child` names. One that has only its name is not it.
    pub fn owner(&self, child: &Object, owner: &Owner) -> Lookup<'_> {
        match self.lookup(&owner.kind, &child.namespace, &owner.name) {
            Lookup::Found(named) if !named.uid.may_be(owner.uid) => {
                if self.partial {
                    Lookup::Unknown
                } else {
                    Lookup::Absent
                }
            }
            lookup => lookup,
        }
    }

    pub fn owner_reference(&self, child: &Object, owner: &Owner) -> ObjectRef {
        let is_cluster_scoped = self.resource(&owner.kind).is_some_and(|resource| !resource.namespaced);
        let namespace = if is_cluster_scoped { Text::EMPTY } else { child.namespace.clone() };
        ObjectRef { namespace, kind: owner.kind.clone(), name: owner.name.clone() }
    }

    /// The controller at the top of the object's chain, which is where an edit lasts. `None` if it has no controller.
    pub fn top_controller(&self, object: &Object) -> Option<ObjectRef> {
        let above = |child: &&Object| self.owner(child, child.controller()?).found();
        // Owners can form a cycle.
        let highest_owned =
            std::iter::successors(Some(object), above).take(64).filter(|o| o.controller().is_some()).last()?;
        Some(self.owner_reference(highest_owned, highest_owned.controller()?))
    }

    /// Whether the CRDs and APIServices prove that nothing serves the kind.
    pub fn is_unserved(&self, kind: &Kind) -> bool {
        self.reading(&[Builtin::Crd, Builtin::ApiService], || self.is_undefined(kind))
    }

    fn is_undefined(&self, kind: &Kind) -> bool {
        let (crd, api_service) = (Builtin::Crd.kind(), Builtin::ApiService.kind());
        if kind.builtin().is_some() || !self.holds_every(crd) || !self.holds_every(api_service) {
            return false;
        }
        let group = kind.group();
        let services = || self.all(api_service).map(Object::api_service);
        let in_group = || services().flatten().filter(|service| service.group == group);
        if !group.contains('.') || group.ends_with(".k8s.io") {
            // Kubernetes' own groups list their kinds only in discovery, so only a whole group is known to be gone.
            return services().next().is_some() && services().all(|service| service.is_some_and(|s| s.group != group));
        }
        let may_define = |crd: &Object| {
            crd.crd().is_none_or(|crd| crd.resource.kind == *kind || kind.is_lower_case_of(&crd.resource.kind))
        };
        !self.all(crd).any(may_define) && in_group().all(|service| service.service.is_none())
    }
}
