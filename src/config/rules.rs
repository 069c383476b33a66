//! The settings that shape the generated rules. Their text ends up in PromQL, so it is checked here.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use itertools::Itertools;
use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::forms;
use crate::model::metric::PROBLEM_TEXT;

/// One label matcher: its name, its operator, and its value in any of PromQL's three kinds of quotes.
macro_rules! matcher {
    () => {
        concat!(
            r"([A-Za-z][A-Za-z0-9_]*) *(=~|!~|!=|=) *",
            r#"("(?:[^"\\\x00-\x1f]|\\["\\nt])*"|'(?:[^'\\\x00-\x1f]|\\['\\nt])*'|`[^`\x00-\x1f]*`)"#
        )
    };
}

const SELECTOR: &str = concat!(r"^\s*\{? *(", matcher!(), " *(, *", matcher!(), r" *)*,?)? *\}?\s*$");

/// The labels that kubegap's series or Prometheus's alerts have of their own.
const TAKEN: &[&str] = &[
    "alertname",
    "alertstate",
    "check",
    "component",
    "detail",
    "group",
    "kind",
    "name",
    "namespace",
    "reason",
    "severity",
    "state",
];

/// For the schema, so that Helm refuses such a selector too.
fn selects_a_taken_label() -> String {
    format!(r"^\s*\{{? *({} *, *)*({}) *[=!]", matcher!(), TAKEN.join("|"))
}

/// How `kubegap generate` writes the alert rules.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct RuleSettings {
    /// The label matchers that find kubegap's series, such as `job="kubegap"`.
    #[schemars(pattern(SELECTOR), extend("not" = { "pattern": selects_a_taken_label() }))]
    selector: String,
    /// The label that tells clusters apart.
    #[schemars(pattern(forms::LABEL_NAME.pattern), extend("not" = { "enum": TAKEN }))]
    pub cluster_label: String,
    /// More labels of kubegap's scrape target that alerts keep, such as `env` or `region`.
    #[schemars(extend("uniqueItems" = true, "items" = {
        "type": "string", "pattern": forms::LABEL_NAME.pattern, "not": { "enum": ([TAKEN, &PROBLEM_TEXT].concat()) }
    }))]
    pub keep_labels: Vec<String>,
    /// The label that holds an object's namespace: `exported_namespace` where a scrape has put its own in `namespace`.
    #[schemars(pattern(forms::LABEL_NAME.pattern))]
    pub namespace_label: String,
    /// The clusters that must run kubegap. By default, those that did within the last day.
    pub clusters: Vec<String>,
    /// Added to every alert.
    #[schemars(extend("propertyNames" = { "pattern": forms::LABEL_NAME.pattern, "not": { "enum": TAKEN } }))]
    pub labels: BTreeMap<String, String>,
    /// Where the runbooks are. The alert's name in lower case replaces `%s`, or else is added as the fragment.
    #[schemars(pattern(forms::URL.pattern))]
    pub runbook_url: Option<String>,
    /// Grafana's address, or that of a dashboard in it. Each alert then links there.
    #[schemars(pattern(forms::URL.pattern))]
    pub dashboard_url: Option<String>,
    /// Leave out what kubernetes-mixin already alerts on.
    pub skip_mixin_overlap: bool,
    /// How long kubegap may be gone before KubegapAbsent fires. Its other alerts on itself wait half as long again.
    #[serde(deserialize_with = "forms::duration")]
    #[schemars(with = "String", pattern(forms::DURATION.pattern), extend("default" = "10m"))]
    pub absent_wait: Duration,
}

impl Default for RuleSettings {
    fn default() -> Self {
        Self {
            selector: r#"job="kubegap""#.into(),
            cluster_label: "cluster".into(),
            keep_labels: Vec::new(),
            namespace_label: "namespace".into(),
            clusters: Vec::new(),
            labels: BTreeMap::new(),
            runbook_url: None,
            dashboard_url: None,
            skip_mixin_overlap: false,
            absent_wait: Duration::from_mins(10),
        }
    }
}

impl RuleSettings {
    /// The selector without the braces that it may have been written with. It may be empty, or end in a comma.
    pub fn matchers(&self) -> &str {
        self.selector.trim().trim_start_matches('{').trim_end_matches('}').trim()
    }

    /// `copied` are the names of the labels that are copied to problems.
    pub(super) fn validate(&self, copied: &[String]) -> anyhow::Result<()> {
        let is_taken = |name: &str| TAKEN.contains(&name) || copied.iter().any(|label| label == name);
        self.validate_selector(is_taken).context("rules.selector")?;
        forms::LABEL_NAME.check_all("rules.clusterLabel", [&self.cluster_label])?;
        forms::LABEL_NAME.check_all("rules.labels", self.labels.keys())?;
        forms::URL.check_all("rules.runbookUrl", &self.runbook_url)?;
        forms::URL.check_all("rules.dashboardUrl", &self.dashboard_url)?;
        forms::LABEL_NAME.check_all("rules.keepLabels", &self.keep_labels)?;
        forms::LABEL_NAME.check_all("rules.namespaceLabel", [&self.namespace_label])?;
        let (cluster, namespace) = (&self.cluster_label, &self.namespace_label);
        let is_used =
            |name: &String| is_taken(name) || PROBLEM_TEXT.contains(&&**name) || self.labels.contains_key(name);
        let is_free = namespace == "namespace" || !(is_used(namespace) || namespace == cluster);
        ensure!(is_free, "rules.namespaceLabel: alerts already have the label {namespace}");
        let twice = self.keep_labels.iter().chain([namespace]).duplicates();
        if let Some(name) = self.keep_labels.iter().filter(|name| is_used(name)).chain(twice).next() {
            bail!("rules.keepLabels: alerts already have the label {name}");
        }
        ensure!(!is_taken(cluster), "rules.clusterLabel: alerts already have the label {cluster}");
        if let Some(name) = self.labels.keys().find(|name| is_taken(name) || *name == cluster) {
            bail!("rules.labels: alerts already have the label {name}");
        }
        ensure!(self.absent_wait >= Duration::from_secs(2), "rules.absentWait: it must be at least 2s");
        Ok(())
    }

    fn validate_selector(&self, is_taken: impl Fn(&str) -> bool) -> anyhow::Result<()> {
        let selector = &self.selector;
        ensure!(
            Regex::new(SELECTOR)?.is_match(selector),
            r#"{selector:?} is not a list of label matchers on one line, such as job="kubegap", env=~"prod.*""#
        );
        for (_, [name, operator, quoted]) in Regex::new(matcher!())?.captures_iter(selector).map(|m| m.extract()) {
            // Mixins select their exporter by namespace. Here that would hide the findings of every other one.
            ensure!(!is_taken(name), "{name} describes the object of a finding, not the exporter; select by job");
            let value = &quoted[1..quoted.len() - 1];
            let pattern = if quoted.starts_with('`') { value.to_owned() } else { value.replace(r"\\", r"\") };
            let is_valid = !operator.ends_with('~') || Regex::new(&pattern).is_ok();
            ensure!(is_valid, "{quoted} is not a regular expression");
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::config::Config;

    fn with_selector(selector: &str) -> anyhow::Result<Config> {
        Config::parse(&serde_json::json!({ "rules": { "selector": selector } }).to_string())
    }

    #[test]
    fn a_selector_may_be_written_as_in_a_query() {
        for (written, matchers) in [
            ("{ job = 'a' }\n", "job = 'a'"),
            (r#"job=~"a\\.b|c",env!="}","#, r#"job=~"a\\.b|c",env!="}","#),
            ("job=`a\"b`", "job=`a\"b`"),
            ("", ""),
        ] {
            assert_eq!(with_selector(written).unwrap().rules.matchers(), matchers);
        }
    }

    #[test]
    fn a_selector_that_is_more_than_matchers_is_refused() {
        for selector in
            ["job=kubegap", "job=\"a\"} or vector(1) #", "job=\"a\nb\"", r#"job=~"a\.b""#, "job=~\"(\"", "job=“a”", ","]
        {
            assert!(
                format!("{:#}", with_selector(selector).unwrap_err()).starts_with("rules.selector: "),
                "{selector}"
            );
        }
    }

    #[test]
    fn a_setting_that_would_hide_or_merge_alerts_is_refused() {
        for (text, expected) in [
            ("rules: {selector: 'namespace=\"monitoring\"'}", "rules.selector: namespace describes the object"),
            ("rules: {labels: {severity: page}}", "rules.labels: alerts already have the label severity"),
            ("rules: {labels: {cluster: a}}", "rules.labels: alerts already have the label cluster"),
            ("{labels: [team], rules: {labels: {label_team: a}}}", "rules.labels: alerts already have"),
            ("rules: {labels: {'a b': c}}", "rules.labels: \"a b\" is not the name of a Prometheus label"),
            ("rules: {keepLabels: [env, reason]}", "rules.keepLabels: alerts already have the label reason"),
            ("rules: {keepLabels: [summary]}", "rules.keepLabels: alerts already have the label summary"),
            ("rules: {namespaceLabel: name}", "rules.namespaceLabel: alerts already have the label name"),
            ("rules: {dashboardUrl: 'grafana.test'}", "rules.dashboardUrl: "),
            ("rules: {clusterLabel: 'a) or (b'}", "rules.clusterLabel: \"a) or (b\" is not"),
            ("rules: {runbookUrl: 'https://wiki.test/{{ .X }}'}", "rules.runbookUrl: "),
        ] {
            let error = format!("{:#}", Config::parse(text).unwrap_err());
            assert!(error.starts_with(expected), "{error}");
        }
    }
}
