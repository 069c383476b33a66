//! The pieces of a rule that the configuration decides.
//!
//! Rules are written with a blank, `@@name@@`, for each. Helm cannot run kubegap, so the chart ships them like that and
//! fills in the same values itself.

use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;

use super::{literal, span};
use crate::config::Config;

/// So that kubegap's own alert has long been delivered when the others resolve.
pub const HOLD_BEYOND_BLIND: Duration = Duration::from_mins(15);

pub struct Blanks(BTreeMap<&'static str, String>);

impl Blanks {
    pub fn of(config: &Config) -> Self {
        let rules = &config.rules;
        let cluster = &rules.cluster_label;
        // `label_replace` reads `$` as the start of a group's name.
        let named = |name: &String| {
            format!(r#"label_replace(vector(1), "{cluster}", {}, "", "")"#, literal(&name.replace('$', "$$")))
        };
        let namespace = &rules.namespace_label;
        let if_renamed = |text: String| if namespace == "namespace" { String::new() } else { text };
        let hold = blind_wait(config) + HOLD_BEYOND_BLIND;
        Self(BTreeMap::from([
            // Label matchers, which may be none or end in a comma, and so always come last.
            ("selector", rules.matchers().to_owned()),
            ("cluster", cluster.clone()),
            // The labels that tell one kubegap from another.
            ("scope", [cluster].into_iter().chain(&rules.keep_labels).join(", ")),
            ("namespace", namespace.clone()),
            // Alerts have `namespace` whatever the scrape calls it. As a label of the rule, its template would show in
            // ALERTS wherever the namespace is empty.
            ("copyNamespace", if_renamed("label_replace".into())),
            ("copyNamespaceArguments", if_renamed(format!(r#", "namespace", "$1", "{namespace}", "(.*)""#))),
            ("copied", config.label_names().iter().map(|name| format!(", {name}")).join("")),
            // Matchers for the labels that every alert gets. They tell two installations' alerts apart.
            ("added", rules.labels.iter().map(|(name, value)| format!(", {name}={}", literal(value))).join("")),
            ("clusters", rules.clusters.iter().map(named).join(" or ")),
            ("absentWait", span(rules.absent_wait)),
            ("blindWait", span(blind_wait(config))),
            // How long an alert goes on firing while nothing can say whether it should.
            ("hold", span(hold)),
            ("overrideSeconds", config.override_window.as_secs().to_string()),
            ("overrideAndHold", span(config.override_window + hold)),
        ]))
    }

    /// Sets the address of a group's dashboard, up to where its variables go.
    pub fn set_dashboard(&mut self, uid: &str, config: &Config) {
        let url = config.rules.dashboard_url.as_deref().unwrap_or_default();
        let url = if url.contains("/d/") { url.into() } else { format!("{}/d/{uid}", url.trim_end_matches('/')) };
        self.0.insert("dashboardUrl", format!("{url}{}", if url.contains('?') { '&' } else { '?' }));
    }

    /// Sets the blanks that differ from rule to rule.
    pub fn set_rule(&mut self, alert: &str, wait: Duration, config: &Config) {
        let url = config.rules.runbook_url.as_deref().unwrap_or_default();
        let fragment = if url.contains("%s") || url.contains('#') { "" } else { "#%s" };
        self.0.insert("runbookUrl", format!("{url}{fragment}").replace("%s", &alert.to_lowercase()));
        self.0.insert("waitSeconds", wait.as_secs().to_string());
    }

    /// In one pass, so that what is filled in stays text.
    pub fn fill(&self, text: &str) -> String {
        let pieces = text.split("@@").enumerate();
        pieces.map(|(index, piece)| if index % 2 == 1 { self.0[piece].as_str() } else { piece }).collect()
    }
}

pub fn blind_wait(config: &Config) -> Duration {
    Duration::from_secs(config.rules.absent_wait.as_secs() * 3 / 2)
}
