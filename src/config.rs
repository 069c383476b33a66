//! The configuration file. Every key is optional.

mod forms;
mod load;
mod rules;

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::model::{CheckId, Severity, Time};
use crate::profiles::Profile;
pub use rules::RuleSettings;

/// kubegap's configuration.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Config {
    /// Watch only these namespaces, one by one, so that Roles suffice.
    #[schemars(inner(pattern(forms::NAMESPACE.pattern)))]
    pub namespaces: Vec<String>,
    /// Leave these namespaces out.
    #[schemars(inner(pattern(forms::NAMESPACE.pattern)))]
    pub exclude_namespaces: Vec<String>,
    /// Leave out the custom resources of these API groups. A `*` at the start stands for any text.
    #[schemars(inner(pattern(forms::GROUP.pattern)))]
    pub exclude_groups: Vec<String>,
    /// More built-in resources to follow for deletions, such as `configmaps` or `cronjobs.batch`.
    #[schemars(inner(pattern(forms::RESOURCE.pattern)))]
    pub resources: Vec<String>,
    /// Labels to copy to problems as `label_*`: from the namespace, else from the object.
    #[schemars(inner(pattern(forms::LABEL_KEY.pattern)))]
    pub labels: Vec<String>,
    /// Changes to single checks, by name.
    pub checks: BTreeMap<CheckId, CheckSettings>,
    pub mutes: Vec<Mute>,
    pub annotation_mutes: AnnotationMutes,
    /// The most findings, and the most problems, of one check that get a series.
    #[schemars(range(min = 1))]
    pub max_series_per_check: usize,
    /// How long an override of an autoscaler stays a finding, such as `1h`.
    #[serde(deserialize_with = "forms::duration")]
    #[schemars(with = "String", pattern(forms::DURATION.pattern), extend("default" = "1h"))]
    pub override_window: Duration,
    pub rules: RuleSettings,
    /// What kubegap should know of your own operators.
    pub profiles: Vec<Profile>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            namespaces: Vec::new(),
            exclude_namespaces: Vec::new(),
            exclude_groups: Vec::new(),
            resources: Vec::new(),
            labels: Vec::new(),
            checks: BTreeMap::new(),
            mutes: Vec::new(),
            annotation_mutes: AnnotationMutes::Every(AllOrNone::All),
            max_series_per_check: 1000,
            override_window: Duration::from_hours(1),
            rules: RuleSettings::default(),
            profiles: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CheckSettings {
    /// How long a problem lasts before it alerts, such as `15m`.
    #[serde(deserialize_with = "forms::optional_duration")]
    #[schemars(with = "Option<String>", pattern(forms::DURATION.pattern))]
    pub wait: Option<Duration>,
    /// Replaces the check's usual severity. Its graver and lesser cases keep theirs.
    pub severity: Option<Severity>,
    pub enabled: Option<bool>,
}

/// Silences the findings whose object or root matches every key given.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(extend("anyOf" = (["check", "namespace", "kind", "name"].map(|key| json!({ "required": [key] })))))]
pub struct Mute {
    pub check: Option<CheckId>,
    /// A `*` stands for any text.
    pub namespace: Option<String>,
    /// Such as `Deployment`, or with its group `Cluster.postgresql.cnpg.io`.
    pub kind: Option<String>,
    /// A `*` stands for any text.
    pub name: Option<String>,
    /// Why, for whoever reads this file.
    pub reason: Option<String>,
    /// The time at which it ends, or the date at whose start in UTC it does.
    #[serde(deserialize_with = "forms::optional_time")]
    #[schemars(with = "Option<String>", pattern("^[0-9]{4}-[0-9]{2}-[0-9]{2}"))]
    pub until: Option<Time>,
}

/// Which checks the `kubegap/mute` annotation may mute.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected all, none or a list of checks")]
pub enum AnnotationMutes {
    Every(AllOrNone),
    Only(Vec<CheckId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum AllOrNone {
    All,
    None,
}

impl Config {
    /// Whether objects of this namespace are wanted. Those of none, the cluster-scoped ones, always are.
    pub fn covers(&self, namespace: &str) -> bool {
        let among = |names: &[String]| names.iter().any(|name| name == namespace);
        namespace.is_empty()
            || (!among(&self.exclude_namespaces) && (self.namespaces.is_empty() || among(&self.namespaces)))
    }

    /// Whether the custom resources of this API group are wanted.
    pub fn covers_group(&self, group: &str) -> bool {
        let fits = |name: &String| name.strip_prefix('*').map_or(name == group, |ending| group.ends_with(ending));
        !self.exclude_groups.iter().any(fits)
    }

    pub fn covers_every_namespace(&self) -> bool {
        self.namespaces.is_empty() && self.exclude_namespaces.is_empty()
    }

    /// The metric label for each of `labels`: `label_team`, `label_app_kubernetes_io_name`.
    pub fn label_names(&self) -> Vec<String> {
        let name = |key: &String| format!("label_{}", key.replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
        self.labels.iter().map(name).collect()
    }
}
