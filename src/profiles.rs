//! Knowledge of operators, as data: one YAML file each in this folder, in the form that users write too.
//!
//! A profile's expressions run at decode, on one object, and only their results are kept.

pub mod deletion;
mod expression;
pub mod hpa;
pub mod pdb;
mod reconcile;
pub mod replicas;
mod values;
mod workloads;

use std::cell::LazyCell;
use std::sync::OnceLock;

use foldhash::HashMap;
use indexmap::IndexMap;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::facts::{Fact, Facts};
use crate::model::{Kind, Text};
use expression::{Expression, Failure, Scope};

const SHIPPED: &[&str] = &[
    include_str!("profiles/argo-cd.yaml"),
    include_str!("profiles/argo-rollouts.yaml"),
    include_str!("profiles/cert-manager.yaml"),
    include_str!("profiles/cloudnative-pg.yaml"),
    include_str!("profiles/cluster-api.yaml"),
    include_str!("profiles/crossplane.yaml"),
    include_str!("profiles/eck.yaml"),
    include_str!("profiles/external-secrets.yaml"),
    include_str!("profiles/flagger.yaml"),
    include_str!("profiles/flux.yaml"),
    include_str!("profiles/gateway-api.yaml"),
    include_str!("profiles/gloo.yaml"),
    include_str!("profiles/hive.yaml"),
    include_str!("profiles/karpenter.yaml"),
    include_str!("profiles/keda.yaml"),
    include_str!("profiles/knative.yaml"),
    include_str!("profiles/kubevirt.yaml"),
    include_str!("profiles/longhorn.yaml"),
    include_str!("profiles/percona-mongodb.yaml"),
    include_str!("profiles/percona-mysql.yaml"),
    include_str!("profiles/percona-xtradb.yaml"),
    include_str!("profiles/prometheus-operator.yaml"),
    include_str!("profiles/rabbitmq.yaml"),
    include_str!("profiles/rook.yaml"),
    include_str!("profiles/strimzi.yaml"),
    include_str!("profiles/velero.yaml"),
    include_str!("profiles/vertical-pod-autoscaler.yaml"),
    include_str!("profiles/zalando-postgres.yaml"),
];

/// What kubegap knows of one operator.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// A profile with the name of a shipped one replaces it.
    pub name: String,
    pub resources: Vec<Rule>,
}

/// What the profile says of one kind. Of the rules that apply to an object, the first that has a section gives it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// The API group, without a version.
    #[serde(default)]
    group: String,
    kind: String,
    /// The resource's name in RBAC rules.
    plural: String,
    /// Whether the rule applies to the object. By default it does.
    when: Option<Expression>,
    /// Named values, each in reach of the later ones and of every section.
    #[serde(default, rename = "let")]
    #[schemars(with = "std::collections::BTreeMap<String, Expression>")]
    bindings: IndexMap<String, Expression>,
    replicas: Option<replicas::Section>,
    budget: Option<pdb::Section>,
    scaling: Option<hpa::Section>,
    deletion: Option<deletion::Section>,
    reconcile: Option<reconcile::Section>,
    pods: Option<workloads::PodsSection>,
    manages: Option<workloads::ManagesSection>,
}

/// A profile's name and the kinds that it reads, which can be had without compiling it.
#[derive(Debug, Deserialize)]
pub struct Outline {
    pub name: String,
    pub resources: Vec<Subject>,
}

#[derive(Debug, Deserialize)]
pub struct Subject {
    #[serde(default)]
    pub group: String,
    pub kind: String,
    pub plural: String,
}

/// The user's profiles, then the shipped ones.
pub struct Profiles {
    entries: Vec<Entry>,
    by_kind: HashMap<Kind, Vec<usize>>,
}

/// A shipped profile is compiled when its first object arrives: most clusters run few of these operators.
struct Entry {
    outline: Outline,
    source: &'static str,
    compiled: OnceLock<Profile>,
}

impl Profiles {
    pub fn new(configured: &[Profile]) -> Self {
        let own =
            configured.iter().map(|own| Entry { outline: own.outline(), source: "", compiled: own.clone().into() });
        let shipped =
            SHIPPED.iter().map(|source| Entry { outline: shipped(source), source, compiled: OnceLock::new() });
        let entries: Vec<Entry> = own.chain(shipped).unique_by(|entry| entry.outline.name.clone()).collect();
        let mut by_kind = HashMap::<Kind, Vec<usize>>::default();
        for (index, entry) in entries.iter().enumerate() {
            for kind in entry.outline.resources.iter().map(|subject| Kind::new(&subject.group, &subject.kind)).unique()
            {
                by_kind.entry(kind).or_default().push(index);
            }
        }
        Self { entries, by_kind }
    }

    pub fn outlines(&self) -> impl Iterator<Item = &Outline> {
        self.entries.iter().map(|entry| &entry.outline)
    }

    pub fn covers(&self, kind: &Kind) -> bool {
        self.by_kind.contains_key(kind)
    }

    pub fn facts(&self, kind: &Kind, json: &[u8], is_manifest: bool) -> Facts {
        // Many rules only put a kind in the role, and need not pay for reading the object.
        let object = LazyCell::new(|| Scope::of(json));
        let mut facts = Facts::default();
        for entry in self.by_kind.get(kind).into_iter().flatten().map(|&index| &self.entries[index]) {
            let profile = entry.compiled.get_or_init(|| shipped(entry.source));
            let rules = profile.resources.iter().filter(|rule| rule.kind == kind.name() && rule.group == kind.group());
            for rule in rules.filter(|rule| rule.has_sections()) {
                rule.add_facts(&profile.name, &object, is_manifest, &mut facts);
            }
        }
        facts
    }
}

fn shipped<T: serde::de::DeserializeOwned>(source: &str) -> T {
    serde_yaml::from_str(source).expect("a test compiles every shipped profile")
}

impl Profile {
    pub fn outline(&self) -> Outline {
        let subject =
            |rule: &Rule| Subject { group: rule.group.clone(), kind: rule.kind.clone(), plural: rule.plural.clone() };
        Outline { name: self.name.clone(), resources: self.resources.iter().map(subject).collect() }
    }
}

/// One family's part of a rule.
trait Section {
    type Facts;

    fn facts(&self, profile: &str, scope: &Scope<'_>) -> Result<Self::Facts, Failure>;
}

impl Rule {
    fn has_sections(&self) -> bool {
        let Self { replicas, budget, scaling, deletion, reconcile, pods, manages, .. } = self;
        !matches!(
            (replicas, budget, scaling, deletion, reconcile, pods, manages),
            (None, None, None, None, None, None, None)
        )
    }

    fn add_facts(&self, profile: &str, object: &Scope<'_>, is_manifest: bool, facts: &mut Facts) {
        let Some(scope) = self.scope(object).transpose() else { return };
        let failures = [
            fill(&mut facts.replicas, self.replicas.as_ref(), profile, &scope),
            fill(&mut facts.budget, self.budget.as_ref(), profile, &scope),
            fill(&mut facts.scaling, self.scaling.as_ref(), profile, &scope),
            fill(&mut facts.deletion, self.deletion.as_ref(), profile, &scope),
            fill(&mut facts.reconcile, self.reconcile.as_ref(), profile, &scope),
            fill(&mut facts.pods, self.pods.as_ref().filter(|_| is_manifest), profile, &scope),
            fill(&mut facts.manages, self.manages.as_ref(), profile, &scope),
        ];
        if let Some(failure) = failures.into_iter().flatten().next() {
            facts.failure.get_or_insert((Text::identifier(profile), Text::sentence(&failure.to_string())));
        }
    }

    /// The object with this rule's named values, or `None` if the rule does not apply to it.
    fn scope<'a>(&self, object: &'a Scope<'_>) -> Result<Option<Scope<'a>>, Failure> {
        if !object.holds(self.when.as_ref(), true)? {
            return Ok(None);
        }
        object.with_all(&self.bindings).map(Some)
    }
}

fn fill<S: Section>(
    fact: &mut Fact<S::Facts>,
    section: Option<&S>,
    profile: &str,
    scope: &Result<Scope<'_>, Failure>,
) -> Option<Failure> {
    let section = section.filter(|_| matches!(fact, Fact::None))?;
    match scope.as_ref().map_err(Failure::clone).and_then(|scope| section.facts(profile, scope)) {
        Ok(known) => {
            *fact = Fact::Known(known);
            None
        }
        Err(failure) => {
            *fact = Fact::Failed;
            Some(failure)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_in_the_folder_is_shipped_and_compiles() {
        let compiled = |source: &&str| match serde_yaml::from_str::<Profile>(source) {
            Ok(profile) => format!("{}.yaml", profile.name),
            Err(error) => panic!("{}: {error}", shipped::<Outline>(source).name),
        };
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/profiles")).unwrap();
        let files = folder.map(|file| file.unwrap().file_name().into_string().unwrap());
        let files: Vec<_> = files.filter(|name| name.ends_with(".yaml")).sorted().collect();
        assert_eq!(SHIPPED.iter().map(compiled).collect::<Vec<_>>(), files);
    }

    #[test]
    fn a_configured_profile_replaces_the_shipped_one_of_its_name() {
        let own = serde_yaml::from_str("{name: hive, resources: [{group: a.test, kind: A, plural: as}]}").unwrap();
        let profiles = Profiles::new(&[own]);
        assert!(profiles.covers(&Kind::new("a.test", "A")));
        assert!(!profiles.covers(&Kind::new("hive.openshift.io", "ClusterPool")));
    }
}
