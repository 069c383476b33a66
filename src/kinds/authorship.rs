//! Who owns a replicas field, from `managedFields`, and what kubectl last applied to it.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::value::RawValue;

use super::meta::{ManagedFields, Meta};
use crate::model::Text;

/// What an object's metadata says of its replicas field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Authorship {
    /// Empty if nobody owns the field.
    pub manager: Text,
    pub ownership: Ownership,
    pub last_applied: LastApplied,
    /// The tool that deploys the object, whoever owns this field.
    pub deployer: Option<Tool>,
}

/// How the field's owner came by it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ownership {
    /// The object has no `managedFields`, as in a manifest or in most dumps.
    #[default]
    Untracked,
    /// A write to the scale subresource never claims a field that nobody owns, so this lasts.
    Unowned,
    /// The scale subresource, which `kubectl scale` uses as well as the autoscaler.
    Scale,
    /// Server-side apply of a whole manifest, whose applier alone owns the field.
    Apply,
    /// Any other write. A client-side create owns the field even if the server defaulted it.
    Update,
}

/// What the manifest of the last client-side apply held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LastApplied {
    #[default]
    Unknown,
    Omits,
    Sets(i32),
}

/// The deploy tools that each need their own fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Tool {
    #[strum(serialize = "argocd")]
    ArgoCd,
    Flux,
    Helm,
    Kubectl,
}

impl Tool {
    pub fn of_manager(manager: &str) -> Option<Self> {
        match manager {
            "helm" => Some(Self::Helm),
            "kustomize-controller" | "helm-controller" => Some(Self::Flux),
            _ if manager.starts_with("argocd") => Some(Self::ArgoCd),
            _ if manager.starts_with("kubectl") => Some(Self::Kubectl),
            _ => None,
        }
    }
}

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// `path` is that of the replicas field.
pub fn authorship(meta: &Meta, path: &[&str]) -> Authorship {
    let writers = meta.writers().collect_vec();
    let entries = writers.iter().filter(|entry| entry.subresource != "status");
    let owners = entries.filter(|entry| entry.fields_v1.contains(path)).collect_vec();
    // Only an applier joins an owner, by applying the value that is there already. So it was not the writer.
    let writer = owners.iter().min_by_key(|entry| entry.operation == "Apply");
    let ownership = match writer {
        None if writers.is_empty() => Ownership::Untracked,
        None => Ownership::Unowned,
        Some(entry) if entry.subresource == "scale" => Ownership::Scale,
        Some(entry) if owners.len() == 1 && applies_a_manifest(entry, path) => Ownership::Apply,
        Some(_) => Ownership::Update,
    };
    Authorship {
        manager: writer.map(|entry| Text::identifier(&entry.manager)).unwrap_or_default(),
        ownership,
        last_applied: meta.annotation(LAST_APPLIED).and_then(|json| last_applied(json, path)).unwrap_or_default(),
        deployer: deployer(meta, &writers),
    }
}

/// Applying the replicas and nothing else is how Kubernetes' documentation hands the field over to an HPA.
fn applies_a_manifest(entry: &ManagedFields, path: &[&str]) -> bool {
    let siblings = || entry.fields_v1.members(path.get(..1)?);
    entry.operation == "Apply" && siblings().is_some_and(|members| members.iter().filter(|m| *m != ".").count() > 1)
}

fn last_applied(json: &str, path: &[&str]) -> Option<LastApplied> {
    let mut value = json;
    for field in path {
        let fields: BTreeMap<String, &RawValue> = serde_json::from_str(value).ok()?;
        let Some(inner) = fields.get(*field) else { return Some(LastApplied::Omits) };
        value = inner.get();
    }
    Some(serde_json::from_str::<Option<i32>>(value).ok()?.map_or(LastApplied::Omits, LastApplied::Sets))
}

/// The outermost tool comes first: Argo CD and Flux render charts, and kubectl may apply what Helm rendered.
fn deployer(meta: &Meta, writers: &[ManagedFields]) -> Option<Tool> {
    let manages = |tool| writers.iter().any(|entry| Tool::of_manager(&entry.manager) == Some(tool));
    let has = |key: &str| meta.labels.contains_key(key) || meta.annotations.contains_key(key);
    let says_helm = |key: &str| meta.labels.get(key).is_some_and(|value| value == "Helm");
    if manages(Tool::ArgoCd) || has("argocd.argoproj.io/tracking-id") || has("argocd.argoproj.io/instance") {
        Some(Tool::ArgoCd)
    } else if manages(Tool::Flux) || has("kustomize.toolkit.fluxcd.io/name") || has("helm.toolkit.fluxcd.io/name") {
        Some(Tool::Flux)
    } else if has("meta.helm.sh/release-name") {
        Some(Tool::Helm)
    } else if has(LAST_APPLIED) {
        Some(Tool::Kubectl)
    } else {
        (has("helm.sh/chart") || says_helm("app.kubernetes.io/managed-by") || says_helm("heritage"))
            .then_some(Tool::Helm)
    }
}
