//! The least role that kubegap needs: read only, and named resources unless whole groups are asked for.

mod credentials;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::bail;
use itertools::Itertools;
use serde_json::{Value, json};

use super::yaml;
use crate::config::Config;
use crate::kinds::Builtin;
use crate::model::{Kind, Resource};
use crate::profiles::{Outline, Profiles};

/// Who gets the role, and what is left out of it.
#[derive(clap::Args)]
pub struct Grant {
    /// The name of the service account, the role and the binding
    #[arg(long, default_value = "kubegap")]
    pub name: String,
    /// The service account's namespace
    #[arg(short, long, default_value = "kubegap")]
    pub namespace: String,
    /// Leave out the custom resources of these profiles
    #[arg(long, value_name = "PROFILE,...", value_delimiter = ',')]
    pub without_profiles: Vec<String>,
    /// Also grant every resource of these API groups, such as ec2.aws.upbound.io
    #[arg(long, value_name = "GROUP,...", value_delimiter = ',', value_parser = custom_group)]
    pub api_groups: Vec<String>,
}

/// The core group has the Secrets, so a whole group must be an operator's.
fn custom_group(group: &str) -> Result<String, &'static str> {
    let is_name = group.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || matches!(c, '.' | '-'));
    let is_custom = is_name && Kind::new(group, "").is_custom();
    is_custom.then(|| group.to_owned()).ok_or("it is not the API group of a CRD; RBAC has no patterns")
}

/// Plurals by API group.
pub(super) type Resources = BTreeMap<String, BTreeSet<String>>;

pub(super) const VERBS: [&str; 3] = ["get", "list", "watch"];
const API: &str = "rbac.authorization.k8s.io";

/// A ClusterRole, or a Role in each namespace if the configuration names some, with the bindings.
/// `installed` are further kinds to grant.
pub fn render(config: &Config, grant: &Grant, installed: &[Resource]) -> anyhow::Result<String> {
    let mut rules = rules(config, &grant.without_profiles, installed)?;
    if !grant.api_groups.is_empty() {
        rules.push(json!({ "apiGroups": grant.api_groups, "resources": ["*"], "verbs": VERBS }));
    }
    let documents = if config.namespaces.is_empty() {
        grant.documents(None, &rules).to_vec()
    } else {
        let watched = config.namespaces.iter().filter(|namespace| config.covers(namespace));
        watched.flat_map(|namespace| grant.documents(Some(namespace), &rules)).collect()
    };
    let documents: Vec<String> = documents.iter().map(yaml).try_collect()?;
    Ok(format!("# Written by `kubegap generate rbac`.\n{}", documents.join("---\n")))
}

/// What to tell whoever grants these kinds, if the specs of some tend to hold credentials.
pub fn warning(installed: &[Resource]) -> Option<String> {
    let risky = installed.iter().filter(|resource| credentials::tend_to_be_in(&resource.kind));
    let names = risky.map(|resource| format!("  {}.{}\n", resource.plural, resource.kind.group())).join("");
    (!names.is_empty()).then(|| {
        format!(
            "The specs of these kinds tend to hold credentials:\n{names}kubegap keeps no spec, but whoever has its \
             token can read them. To leave one out, put its group in excludeGroups in the \
             configuration, and any shipped profile of it in --without-profiles."
        )
    })
}

fn rules(config: &Config, without: &[String], installed: &[Resource]) -> anyhow::Result<Vec<Value>> {
    let profiles = Profiles::new(&config.profiles);
    let names = profiles.outlines().map(|profile| &profile.name).sorted().collect_vec();
    if let Some(unknown) = without.iter().find(|name| !names.contains(name)) {
        bail!("there is no profile {unknown:?}; there are {}", names.iter().join(", "));
    }
    let builtin = builtin(|namespaced| namespaced || config.namespaces.is_empty());
    let extra = gather(config.resources.iter().map(|name| name.split_once('.').unwrap_or((name, ""))));
    let custom = profiles.outlines().filter(|profile| !without.contains(&profile.name)).map(of_profile);
    let installed = gather(installed.iter().map(|resource| (resource.plural.as_str(), resource.kind.group())));
    let mut all = Resources::new();
    for (group, plurals) in [builtin, extra, installed].into_iter().chain(custom).flatten() {
        all.entry(group).or_default().extend(plurals);
    }
    Ok(as_rules(all))
}

pub(super) fn as_rules(resources: Resources) -> Vec<Value> {
    let rule = |(group, plurals)| json!({ "apiGroups": [group], "resources": plurals, "verbs": VERBS });
    resources.into_iter().map(rule).collect()
}

/// The built-in kinds, chosen by whether they are namespaced.
pub(super) fn builtin(wanted: impl Fn(bool) -> bool) -> Resources {
    let resources = Builtin::ALL.iter().map(|kind| kind.resource()).filter(|resource| wanted(resource.namespaced));
    gather(resources.map(|resource| (resource.plural.as_str(), resource.kind.group())))
}

pub(super) fn of_profile(profile: &Outline) -> Resources {
    gather(profile.resources.iter().map(|subject| (subject.plural.as_str(), subject.group.as_str())))
}

fn gather<'a>(plurals_and_groups: impl Iterator<Item = (&'a str, &'a str)>) -> Resources {
    let mut resources = Resources::new();
    for (plural, group) in plurals_and_groups {
        resources.entry(group.to_owned()).or_default().insert(plural.to_owned());
    }
    resources
}

impl Grant {
    fn documents(&self, namespace: Option<&str>, rules: &[Value]) -> [Value; 2] {
        let kind = if namespace.is_some() { "Role" } else { "ClusterRole" };
        let mut metadata = json!({ "name": self.name, "labels": { "app.kubernetes.io/name": "kubegap" } });
        if let Some(namespace) = namespace {
            metadata["namespace"] = namespace.into();
        }
        let version = format!("{API}/v1");
        let binding = json!({
            "apiVersion": version,
            "kind": format!("{kind}Binding"),
            "metadata": metadata,
            "roleRef": { "apiGroup": API, "kind": kind, "name": self.name },
            "subjects": [{ "kind": "ServiceAccount", "name": self.name, "namespace": self.namespace }],
        });
        [json!({ "apiVersion": version, "kind": kind, "metadata": metadata, "rules": rules }), binding]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn granted(config: &str, without: &[&str]) -> Vec<String> {
        let without = without.iter().map(ToString::to_string).collect_vec();
        let rules = rules(&Config::parse(config).unwrap(), &without, &[]).unwrap();
        let named = |rule: &Value| {
            assert_eq!(rule["verbs"], json!(["get", "list", "watch"]));
            let name =
                |plural: &Value| format!("{}.{}", plural.as_str().unwrap(), rule["apiGroups"][0].as_str().unwrap());
            rule["resources"].as_array().unwrap().iter().map(name).collect_vec()
        };
        rules.iter().flat_map(named).collect()
    }

    #[test]
    fn the_shipped_role_has_no_wildcard_secret_or_config_map() {
        let granted = granted("", &[]);
        assert!(granted.contains(&"pods.".into()) && granted.contains(&"nodes.".into()));
        assert!(!granted.iter().any(|name| name.contains('*') || name == "secrets." || name == "configmaps."));
    }

    #[test]
    fn a_whole_group_is_never_one_of_kubernetes_own() {
        assert!(custom_group("gateway.networking.k8s.io").is_ok());
        for group in ["", "*", "*.upbound.io", "apps", "rbac.authorization.k8s.io"] {
            assert!(custom_group(group).is_err(), "{group}");
        }
    }

    #[test]
    fn the_role_follows_the_configuration() {
        let pools = "clusterpools.hive.openshift.io".to_owned();
        assert!(granted("", &[]).contains(&pools) && !granted("", &["hive"]).contains(&pools));
        assert!(granted("resources: [cronjobs.batch]", &[]).contains(&"cronjobs.batch".into()));
        assert!(!granted("namespaces: [shop]", &[]).contains(&"nodes.".into()));
        assert!(rules(&Config::default(), &["hyve".into()], &[]).unwrap_err().to_string().contains("hive"));
    }
}
