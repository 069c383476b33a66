//! The least role that kubegap needs: named resources, read only.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::bail;
use itertools::Itertools;
use serde_json::{Value, json};

use super::yaml;
use crate::config::Config;
use crate::kinds::Builtin;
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
}

/// Plurals by API group.
pub(super) type Resources = BTreeMap<String, BTreeSet<String>>;

const API: &str = "rbac.authorization.k8s.io";

/// A ClusterRole, or a Role in each namespace if the configuration names some, with the bindings.
pub fn render(config: &Config, grant: &Grant) -> anyhow::Result<String> {
    let rules = rules(config, &grant.without_profiles)?;
    let documents = if config.namespaces.is_empty() {
        grant.documents(None, &rules).to_vec()
    } else {
        let watched = config.namespaces.iter().filter(|namespace| config.covers(namespace));
        watched.flat_map(|namespace| grant.documents(Some(namespace), &rules)).collect()
    };
    let documents: Vec<String> = documents.iter().map(yaml).try_collect()?;
    Ok(format!("# Written by `kubegap generate rbac`.\n{}", documents.join("---\n")))
}

fn rules(config: &Config, without: &[String]) -> anyhow::Result<Vec<Value>> {
    let profiles = Profiles::new(&config.profiles);
    let names = profiles.outlines().map(|profile| &profile.name).sorted().collect_vec();
    if let Some(unknown) = without.iter().find(|name| !names.contains(name)) {
        bail!("there is no profile {unknown:?}; there are {}", names.iter().join(", "));
    }
    let builtin = builtin(|namespaced| namespaced || config.namespaces.is_empty());
    let extra = gather(config.resources.iter().map(|name| name.split_once('.').unwrap_or((name, ""))));
    let custom = profiles.outlines().filter(|profile| !without.contains(&profile.name)).map(of_profile);
    let mut all = Resources::new();
    for (group, plurals) in [builtin, extra].into_iter().chain(custom).flatten() {
        all.entry(group).or_default().extend(plurals);
    }
    let rule =
        |(group, plurals)| json!({ "apiGroups": [group], "resources": plurals, "verbs": ["get", "list", "watch"] });
    Ok(all.into_iter().map(rule).collect())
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
        let rules = rules(&Config::parse(config).unwrap(), &without).unwrap();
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
    fn the_role_follows_the_configuration() {
        let pools = "clusterpools.hive.openshift.io".to_owned();
        assert!(granted("", &[]).contains(&pools) && !granted("", &["hive"]).contains(&pools));
        assert!(granted("resources: [cronjobs.batch]", &[]).contains(&"cronjobs.batch".into()));
        assert!(!granted("namespaces: [shop]", &[]).contains(&"nodes.".into()));
        assert!(rules(&Config::default(), &["hyve".into()]).unwrap_err().to_string().contains("hive"));
    }
}
