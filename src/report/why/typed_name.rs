//! Finds the object that `KIND/NAME` means, in any of kubectl's spellings, though it may be gone.

use anyhow::{anyhow, bail, ensure};
use itertools::Itertools;

use crate::advice::{arguments, some_of};
use crate::checks::Context;
use crate::kinds::{Builtin, Object};
use crate::model::{Coverage, Kind, ObjectRef, Resource, Text};
use crate::state::{Lookup, State};

/// Kubernetes' own kinds that are read only on request: API version, kind and short name.
const ON_REQUEST: &[(&str, &str, &str)] = &[
    ("v1", "ConfigMap", "cm"),
    ("v1", "ReplicationController", "rc"),
    ("v1", "Secret", ""),
    ("v1", "ServiceAccount", "sa"),
    ("apps/v1", "ControllerRevision", ""),
    ("batch/v1", "CronJob", "cj"),
    ("networking.k8s.io/v1", "Ingress", "ing"),
    ("networking.k8s.io/v1", "NetworkPolicy", "netpol"),
    ("rbac.authorization.k8s.io/v1", "ClusterRole", ""),
    ("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", ""),
    ("rbac.authorization.k8s.io/v1", "Role", ""),
    ("rbac.authorization.k8s.io/v1", "RoleBinding", ""),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypedName {
    /// As typed, in lower case: `deploy`, `deployments.apps` or `deployments.v1.apps`.
    kind: String,
    /// Set only if it was typed as part of the name, as reports print it.
    pub namespace: Option<String>,
    name: String,
}

impl TypedName {
    /// Takes `KIND/NAME`, `KIND NAME` and `KIND NAMESPACE/NAME`.
    pub fn parse(words: &[String]) -> anyhow::Result<Self> {
        let typed = words.join("/");
        let (kind, namespace, name) = match typed.split('/').collect_vec()[..] {
            [kind, name] => (kind, None, name),
            [kind, namespace, name] if !namespace.is_empty() && (words.len() == 1 || !words[0].contains('/')) => {
                (kind, Some(namespace.to_owned()), name)
            }
            _ => ("", None, ""),
        };
        ensure!(
            !kind.is_empty() && !name.is_empty(),
            "expected one KIND/NAME, such as ns/old-team, not {:?}",
            words.join(" ")
        );
        Ok(Self { kind: kind.to_lowercase(), namespace, name: name.to_owned() })
    }

    /// `namespace` is ignored for a cluster-scoped kind.
    pub fn resolve(&self, namespace: &str, context: &Context<'_>) -> anyhow::Result<ObjectRef> {
        let resources = known_resources(context);
        let matching = resources.iter().filter(|resource| self.spells(resource));
        let named = matching.map(|resource| self.reference(resource, namespace)).collect_vec();
        let is_traceable = |object: &&ObjectRef| {
            context.state.get(object).is_some() || context.deletion().teardowns.contains_key(object)
        };
        // As for kubectl, a word without a group means Kubernetes' own kind where there is one.
        let traceable = named.iter().filter(is_traceable).min_set_by_key(|object| object.kind.builtin().is_none());
        match (&traceable[..], named.iter().min_by_key(|object| object.kind.builtin().is_none())) {
            ([one], _) => Ok((*one).clone()),
            ([], Some(missing)) => Err(absence(missing, context)),
            ([], None) => Err(self.unknown_kind(&resources)),
            (several, _) => {
                bail!("{} is ambiguous: write one of {}", self.kind, some_of(several.iter().map(|it| &it.kind)))
            }
        }
    }

    /// The resources that the trace needs and that the state has not read: the subject's own kind, or the kinds that a
    /// namespace's conditions say are left in it.
    pub fn unread_resources(&self, state: &State) -> Vec<String> {
        let is_read = |name: &str| state.tables().any(|table| qualified(&table.resource) == name);
        if self.spells(Builtin::Namespace.resource()) {
            let namespace =
                state.lookup(Builtin::Namespace.kind(), "", &self.name).found().and_then(Object::as_namespace);
            let remaining =
                namespace.and_then(|namespace| namespace.conditions.when("NamespaceContentRemaining", true));
            // `Some resources are remaining: configmaps. has 1 resource instances, ingresses.networking.k8s.io has 2 ...`
            let words = remaining.into_iter().flat_map(|said| said.message.split(' ').tuple_windows());
            let names = words.filter(|(_, next)| *next == "has").map(|(name, _)| name.trim_end_matches('.'));
            return names.filter(|name| !is_read(name)).map(str::to_owned).collect();
        }
        if state.tables().any(|table| self.spells(&table.resource)) {
            return Vec::new();
        }
        let listed = on_request().find(|resource| self.spells(resource)).map(|resource| qualified(&resource));
        let is_resource = self.kind.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-'));
        listed.or(is_resource.then(|| self.kind.clone())).into_iter().collect()
    }

    fn spells(&self, resource: &Resource) -> bool {
        let (word, qualifier) = self.kind.split_once('.').unwrap_or((&self.kind, ""));
        let unversioned = qualifier.strip_prefix(resource.version.as_str()).filter(|_| !resource.version.is_empty());
        let groups =
            [Some(qualifier), unversioned.and_then(|rest| rest.strip_prefix('.').or(rest.is_empty().then_some("")))];
        groups.into_iter().flatten().any(|start| resource.kind.group().starts_with(start))
            && spellings(resource).contains(word)
    }

    fn reference(&self, resource: &Resource, namespace: &str) -> ObjectRef {
        let namespace = if resource.namespaced { namespace.into() } else { Text::EMPTY };
        ObjectRef { namespace, kind: resource.kind.clone(), name: self.name.as_str().into() }
    }

    fn unknown_kind(&self, resources: &[Resource]) -> anyhow::Error {
        let word = self.kind.split('.').next().unwrap_or_default();
        let distances = resources.iter().map(|resource| {
            (spellings(resource).map(|spelling| strsim::damerau_levenshtein(word, &spelling)).min(), &resource.kind)
        });
        match distances.filter(|(distance, _)| *distance <= Some(word.len() / 4)).min() {
            Some((_, kind)) => {
                anyhow!("no kind is called {}; did you mean {}?", self.kind, kind.to_string().to_lowercase())
            }
            None => anyhow!("no kind is called {}; try its full name, PLURAL.GROUP", self.kind),
        }
    }
}

/// Those that are served, and those that only an orphan still names.
fn known_resources(context: &Context<'_>) -> Vec<Resource> {
    let served = context.state.tables().map(|table| table.resource.clone());
    let always = Builtin::ALL.iter().map(|builtin| builtin.resource().clone());
    let remembered = context.deletion().teardowns.keys().map(|parent| {
        Resource::named_by_object(
            &format!("{}/", parent.kind.group()),
            parent.kind.name(),
            !parent.namespace.is_empty(),
        )
    });
    served.chain(always).chain(remembered).unique_by(|resource| resource.kind.clone()).collect()
}

fn on_request() -> impl Iterator<Item = Resource> {
    ON_REQUEST.iter().map(|(api_version, kind, _)| Resource::named_by_object(api_version, kind, true))
}

fn spellings(resource: &Resource) -> impl Iterator<Item = String> {
    let is_this =
        |(api_version, kind, _): &&(&str, &str, &str)| Kind::from_api_version(api_version, kind) == resource.kind;
    let built_in = ON_REQUEST.iter().filter(is_this).map(|(.., short)| *short);
    let short = resource.short_names.iter().map(Text::as_str).chain(built_in);
    let short = short.filter(|name| !name.is_empty());
    [resource.kind.name().to_lowercase(), plural(resource)].into_iter().chain(short.map(str::to_owned))
}

/// Where no CRD says, the plural is guessed as Kubernetes guesses it.
fn plural(resource: &Resource) -> String {
    let singular = resource.kind.name().to_lowercase();
    match singular.strip_suffix('y') {
        _ if !resource.plural.is_empty() => resource.plural.to_string(),
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if singular.ends_with(['s', 'x']) => format!("{singular}es"),
        _ => format!("{singular}s"),
    }
}

fn qualified(resource: &Resource) -> String {
    format!("{}.{}", plural(resource), resource.kind.group()).trim_end_matches('.').to_owned()
}

fn absence(missing: &ObjectRef, context: &Context<'_>) -> anyhow::Error {
    let state = context.state;
    let elsewhere =
        (state.named(&missing.name).map(Object::reference).chain(context.deletion().teardowns.keys().cloned()))
            .find(|other| other.kind == missing.kind && other.name == missing.name);
    let hint = elsewhere.map(|other| format!("; did you mean {}?", arguments(&other))).unwrap_or_default();
    let lookup = state.lookup(&missing.kind, &missing.namespace, &missing.name);
    match (lookup, state.coverage(&missing.kind, &missing.namespace)) {
        (Lookup::Absent, _) => anyhow!("{missing} does not exist, and nothing that kubegap reads is left of it{hint}"),
        _ if state.is_partial() => {
            anyhow!("{missing} is not in the files; if it is gone, say so with --complete{hint}")
        }
        (_, None | Some(Coverage::Live)) => {
            anyhow!("{missing} is outside the namespaces that the configuration covers")
        }
        (_, Some(coverage)) => anyhow!("cannot tell whether {missing} exists: its kind is {coverage}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(typed: &str) -> anyhow::Result<TypedName> {
        TypedName::parse(&typed.split(' ').map(str::to_owned).collect_vec())
    }

    #[test]
    fn a_deployment_has_all_of_kubectls_spellings() {
        let spells = |kind: &&str| parse(&format!("{kind}/web")).unwrap().spells(Builtin::Deployment.resource());
        let right = ["deploy", "Deployment", "deployments", "deploy.apps", "deployments.v1.apps", "DEPLOYMENT.app"];
        assert!(right.iter().all(spells));
        assert!(!["dep", "deploy.batch", "deployments.v2.apps", "deploys", ".apps"].iter().any(spells));
    }

    #[test]
    fn a_name_is_taken_as_kubectl_or_a_report_writes_it() {
        assert_eq!(parse("deploy web").unwrap(), parse("deploy/web").unwrap());
        assert_eq!(parse("Deployment shop/web").unwrap().namespace.as_deref(), Some("shop"));
        for wrong in ["web", "deploy/", "/web", "deploy//web", "deploy/a deploy/b", "deploy/a b"] {
            assert!(parse(wrong).unwrap_err().to_string().contains("KIND/NAME"), "{wrong}");
        }
    }

    #[test]
    fn plurals_that_no_crd_gives_are_guessed() {
        let guessed = on_request().map(|resource| qualified(&resource)).collect_vec();
        for name in ["configmaps", "ingresses.networking.k8s.io", "networkpolicies.networking.k8s.io"] {
            assert!(guessed.iter().any(|guess| guess == name), "{name}");
        }
    }
}
