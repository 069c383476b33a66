//! The configuration file. Every key is optional.

mod forms;
mod load;
mod matcher;
mod policies;
mod rules;

use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::{CheckId, Severity};
use crate::profiles::Profile;
pub use matcher::{Candidate, Match, MatchList, fits};
use policies::{AllOrNone, AnnotationMutes, Mute, Policy};
pub use rules::RuleSettings;

/// kubegap's configuration.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Config {
    /// Watch only these namespaces, one by one, so that Roles suffice.
    #[schemars(inner(pattern(forms::NAMESPACE.pattern)))]
    pub namespaces: Vec<String>,
    /// Leave these namespaces out. A `*` stands for any text.
    #[schemars(inner(pattern(forms::NAMESPACE_PATTERN.pattern)))]
    pub exclude_namespaces: Vec<String>,
    /// Leave out the custom resources of these API groups. A `*` at the start stands for any text.
    #[schemars(inner(pattern(forms::GROUP.pattern)))]
    pub exclude_groups: Vec<String>,
    /// More built-in resources to follow for deletions, such as `configmaps` or `cronjobs.batch`.
    #[schemars(inner(pattern(forms::RESOURCE.pattern)))]
    pub resources: Vec<String>,
    /// Labels to copy to problems as `label_*`: from the namespace, else from the object or its workload.
    #[schemars(inner(pattern(forms::LABEL_KEY.pattern)))]
    pub labels: Vec<String>,
    /// Changes to single checks, by name.
    pub checks: BTreeMap<CheckId, CheckSettings>,
    /// Waits and severities for parts of the cluster. Every entry that matches applies, and a later one wins.
    pub policies: MatchList<Policy>,
    pub mutes: MatchList<Mute>,
    pub annotation_mutes: AnnotationMutes,
    /// Which objects get gauges of their own.
    pub series: Series,
    /// What the text of an alert may hold.
    pub alert_text: AlertText,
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
    /// `profiles` as they were written, since compiled expressions cannot be compared.
    #[serde(skip)]
    pub written_profiles: serde_yaml::Value,
    /// Of the text that it was parsed from.
    #[serde(skip)]
    pub digest: u64,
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
            policies: MatchList::default(),
            mutes: MatchList::default(),
            annotation_mutes: AnnotationMutes::Every(AllOrNone::All),
            series: Series::All,
            alert_text: AlertText::Own,
            max_series_per_check: 1000,
            override_window: Duration::from_hours(1),
            rules: RuleSettings::default(),
            profiles: Vec::new(),
            written_profiles: serde_yaml::Value::Null,
            digest: 0,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Series {
    All,
    /// No gauges for healthy objects.
    Problems,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum AlertText {
    /// kubegap's own words, with names and numbers.
    Own,
    /// Also the messages that objects and Events hold.
    Full,
}

impl Config {
    /// Whether objects of this namespace are wanted. Those of none, the cluster-scoped ones, always are.
    pub fn covers(&self, namespace: &str) -> bool {
        let among = |names: &[String]| names.iter().any(|name| fits(name, namespace));
        namespace.is_empty()
            || (!among(&self.exclude_namespaces) && (self.namespaces.is_empty() || among(&self.namespaces)))
    }

    /// Whether the custom resources of this API group are wanted.
    pub fn covers_group(&self, group: &str) -> bool {
        !self.exclude_groups.iter().any(|pattern| fits(pattern, group))
    }

    pub fn covers_every_namespace(&self) -> bool {
        self.namespaces.is_empty() && self.exclude_namespaces.is_empty()
    }

    /// The keys of the labels that rows must keep: those that are copied, and those that are matched.
    pub fn kept_labels(&self) -> Vec<String> {
        let matches = self.policies.iter().map(AsRef::as_ref).chain(self.mutes.iter().map(AsRef::as_ref));
        let matched = matches.flat_map(|entry: &Match| entry.labels.keys());
        self.labels.iter().chain(matched).sorted().dedup().cloned().collect()
    }

    /// Whether the rows that were read under one configuration serve the other too.
    pub fn reads_as(&self, other: &Self) -> bool {
        (self.namespaces == other.namespaces && self.exclude_namespaces == other.exclude_namespaces)
            && (self.resources == other.resources && self.exclude_groups == other.exclude_groups)
            && self.written_profiles == other.written_profiles
            && self.kept_labels() == other.kept_labels()
    }

    /// The metric label for each of `labels`: `label_team`, `label_app_kubernetes_io_name`.
    pub fn label_names(&self) -> Vec<String> {
        let name = |key: &String| format!("label_{}", key.replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
        self.labels.iter().map(name).collect()
    }
}
