//! One alerting rule, and the parts that kubegap's own rules share with those of its checks.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::config::RuleSettings;

#[derive(Clone, Serialize)]
pub struct Rule {
    pub alert: String,
    pub expr: String,
    #[serde(rename = "for", skip_serializing_if = "Option::is_none")]
    pub pending: Option<String>,
    pub labels: BTreeMap<String, String>,
    pub annotations: BTreeMap<&'static str, String>,
}

/// The settings that change a rule by being set at all. No two of them change the same field.
#[derive(Clone, Copy, Default)]
pub struct Switches {
    pub clusters: bool,
    pub skip_mixin_overlap: bool,
    pub runbook_url: bool,
    pub dashboard_url: bool,
}

impl Switches {
    pub fn of(settings: &RuleSettings) -> Self {
        Self {
            clusters: !settings.clusters.is_empty(),
            skip_mixin_overlap: settings.skip_mixin_overlap,
            runbook_url: settings.runbook_url.is_some(),
            dashboard_url: settings.dashboard_url.is_some(),
        }
    }
}

/// Sets `$cluster`, which may be only an external label, and `$context`, a flag for it that is safe to paste. To
/// vmalert a missing label is no string, and it drops an alert whose template fails.
const CLUSTER: &str = r#"{{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
{{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
"#;

const DASHBOARD: &str = "@@dashboardUrl@@\
    {{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}\
    {{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}\
    {{ with $labels.name }}var-name={{ urlquery . }}{{ end }}";

impl Rule {
    /// `text` are the labels that bring text to the annotations. The rule empties them, which takes them off the alert,
    /// so that a change of text is no new alert.
    pub fn new(alert: String, expr: String, text: &[&str]) -> Self {
        let labels = text.iter().map(|name| ((*name).to_owned(), String::new())).collect();
        Self { alert, expr, pending: None, labels, annotations: BTreeMap::new() }
    }

    /// `topic` is what `kubegap explain` knows the alert as.
    pub fn describe(mut self, summary: String, description: &str, topic: &str, switches: Switches) -> Self {
        let mut description = format!("{CLUSTER}{description}\nRunbook: `kubegap explain {topic}`.");
        if switches.dashboard_url {
            description += &format!("\nDashboard: {DASHBOARD}");
            self.annotations.insert("dashboard_url", DASHBOARD.to_owned());
        }
        if switches.runbook_url {
            self.annotations.insert("runbook_url", "@@runbookUrl@@".to_owned());
        }
        self.annotations.extend([("summary", summary), ("description", description)]);
        self
    }
}

/// What the alert was at the evaluation before.
pub fn firing(alert: &str) -> String {
    format!(r#"ALERTS{{alertname="{alert}", alertstate="firing"@@added@@}}"#)
}
