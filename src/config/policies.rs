//! What changes or silences a finding's alert: policies, and mutes.

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::forms;
use super::matcher::Match;
use crate::model::{CheckId, Severity, Time};

/// Sets the wait and the severity of the findings whose object or root it matches.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Policy {
    /// Without it, the policy is for every finding.
    #[serde(default, rename = "match")]
    pub matches: Match,
    /// How long a problem lasts before it alerts, such as `2h`.
    #[serde(default, deserialize_with = "forms::optional_duration")]
    #[schemars(with = "Option<String>", pattern(forms::DURATION.pattern))]
    pub wait: Option<Duration>,
    /// Replaces the severity, also of a check's graver and lesser cases.
    pub severity: Option<Severity>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(from = "WrittenMute")]
#[schemars(with = "WrittenMute")]
pub struct Mute {
    pub matches: Match,
    pub reason: Option<String>,
    pub until: Option<Time>,
}

/// Silences the findings whose object or root matches every key given.
// serde cannot both flatten a `Match` into it and refuse unknown keys.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a mute, such as {check: orphaned, namespace: ci}")]
#[schemars(inline, extend("anyOf" = (["check", "namespace", "kind", "name", "labels"].map(|key| json!({ "required": [key] })))))]
struct WrittenMute {
    check: Option<CheckId>,
    /// A `*` stands for any text.
    namespace: Option<String>,
    /// Such as `Deployment`, or with its group `Cluster.postgresql.cnpg.io`.
    kind: Option<String>,
    /// A `*` stands for any text.
    name: Option<String>,
    /// Labels of the object or of its namespace. In a value, a `*` stands for any text.
    #[schemars(extend("propertyNames" = { "pattern": forms::LABEL_KEY.pattern }))]
    labels: BTreeMap<String, String>,
    /// Why. It is shown beside the muted findings.
    reason: Option<String>,
    /// The time at which it ends, or the date at whose start in UTC it does.
    #[serde(deserialize_with = "forms::optional_time")]
    #[schemars(with = "Option<String>", pattern("^[0-9]{4}-[0-9]{2}-[0-9]{2}"))]
    until: Option<Time>,
}

impl From<WrittenMute> for Mute {
    fn from(WrittenMute { check, namespace, kind, name, labels, reason, until }: WrittenMute) -> Self {
        Self { matches: Match { check, namespace, kind, name, labels }, reason, until }
    }
}

impl AsRef<Match> for Mute {
    fn as_ref(&self) -> &Match {
        &self.matches
    }
}

impl AsRef<Match> for Policy {
    fn as_ref(&self) -> &Match {
        &self.matches
    }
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

impl AnnotationMutes {
    pub fn allow(&self, check: CheckId) -> bool {
        match self {
            Self::Every(which) => *which == AllOrNone::All,
            Self::Only(checks) => checks.contains(&check),
        }
    }
}
