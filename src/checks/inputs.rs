//! Whether a check has what it needs. Without that it gives no verdict, and says why.

use itertools::Itertools;

use super::{Check, Family, OnFiles};
use crate::kinds::{Body, Builtin, Object};
use crate::model::facts::Fact;
use crate::model::{Coverage, ObjectRef};
use crate::state::State;

impl Check {
    /// Whether its verdicts on this namespace can be trusted. Those on cluster-scoped objects rest on every namespace.
    pub fn runs_in(&self, state: &State, namespace: &str) -> bool {
        if namespace.is_empty() {
            self.lack(state).is_none()
        } else if state.is_partial() {
            self.lack_in_files(state).is_none()
        } else {
            self.missing_kinds(state, namespace).next().is_none()
        }
    }

    /// Why it cannot run, in some namespace or in all.
    pub fn lack(&self, state: &State) -> Option<String> {
        if state.is_partial() {
            return self.lack_in_files(state);
        }
        let missing = scopes(state).flat_map(|scope| {
            self.missing_kinds(state, scope).map(move |(kind, coverage)| {
                let resource = kind.resource();
                let place =
                    if resource.namespaced && !scope.is_empty() { format!(" in {scope}") } else { String::new() };
                format!("{}{place} ({coverage})", resource.plural)
            })
        });
        let missing = missing.unique().join(", ");
        (!missing.is_empty()).then(|| format!("needs {missing}"))
    }

    /// Whether it runs in at least one of the watched namespaces.
    pub fn runs_anywhere(&self, state: &State) -> bool {
        scopes(state).any(|scope| self.runs_in(state, scope))
    }

    /// Whether it can give no verdict on this one object, even where it runs.
    pub fn is_blind_to(&self, state: &State, object: &ObjectRef) -> bool {
        let Some(object) = state.get(object) else { return state.awaits(&object.kind, &object.namespace) };
        let facts = object.facts();
        let failures = [
            (Family::Replicas, facts.replicas == Fact::Failed),
            (Family::Pdb, facts.budget == Fact::Failed),
            (Family::Hpa, facts.scaling == Fact::Failed),
            (Family::Deletion, facts.deletion == Fact::Failed),
            (Family::Reconcile, facts.reconcile == Fact::Failed),
        ];
        let is_own = |family: Family| family.checks().iter().any(|check| check.id == self.id);
        object.body == Body::Unreadable || failures.into_iter().any(|(family, has_failed)| has_failed && is_own(family))
    }

    fn missing_kinds<'a>(&'a self, state: &'a State, namespace: &'a str) -> impl Iterator<Item = (Builtin, Coverage)> {
        let coverage = |&kind: &Builtin| (kind, state.coverage(kind.kind(), namespace).unwrap_or(Coverage::Syncing));
        let used = self.uses.iter().map(coverage).filter(|(_, coverage)| *coverage != Coverage::NotGranted);
        // Namespaces carry mutes and team labels, so every check waits for their first list unless it is refused.
        let awaited = Some(coverage(&Builtin::Namespace)).filter(|(kind, coverage)| {
            matches!(coverage, Coverage::Syncing | Coverage::Stale) && !state.has_listed(kind.kind())
        });
        self.needs.iter().map(coverage).chain(used).chain(awaited).filter(|(_, coverage)| *coverage != Coverage::Live)
    }

    fn lack_in_files(&self, state: &State) -> Option<String> {
        match self.on_files {
            OnFiles::Spec => None,
            OnFiles::Complete | OnFiles::Changes => {
                Some("files cannot prove that an object is absent, unless --complete says so".into())
            }
            OnFiles::Status(_) if !state.objects().any(Object::is_stored) => Some("manifests have no status".into()),
            OnFiles::Status(kinds) => {
                let missing = kinds.iter().filter(|kind| !state.all(kind.kind()).any(Object::is_stored));
                let missing = missing.map(|kind| &kind.resource().plural).join(", ");
                (!missing.is_empty()).then(|| format!("the files hold no {missing}"))
            }
        }
    }
}

/// The namespaces that are watched one by one, or else the empty one.
fn scopes(state: &State) -> impl Iterator<Item = &str> {
    let config = state.config();
    let named = config.namespaces.iter().map(String::as_str).filter(|namespace| config.covers(namespace));
    named.chain(config.namespaces.is_empty().then_some(""))
}
