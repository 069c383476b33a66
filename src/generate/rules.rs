//! The alert rules: one for each check, on its problems, and kubegap's own.

use std::time::Duration;

use serde::Serialize;
use strum::VariantArray;
use textwrap::indent;

use super::blanks::Blanks;
use super::own_alerts::OwnAlert;
use super::rule::{Rule, Switches};
use super::{literal, problem_alerts, yaml};
use crate::checks::{Check, Family};
use crate::config::Config;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Format {
    /// A rule file, for Prometheus, Thanos or Mimir
    Prometheus,
    /// A PrometheusRule, for the Prometheus operator
    Operator,
}

#[derive(Serialize)]
struct RuleFile {
    groups: Vec<Group>,
}

#[derive(Serialize)]
struct Group {
    name: String,
    rules: Vec<Rule>,
}

/// The declaration that a rule is generated from.
#[derive(Clone, Copy)]
pub(super) enum AlertSource {
    Own(OwnAlert),
    Check(&'static Check),
}

/// One group of rules, before the configuration has had its say.
pub(super) struct Outline {
    pub name: String,
    /// The UID of the dashboard that its alerts link to.
    pub dashboard: String,
    pub sources: Vec<AlertSource>,
}

pub(super) fn outlines() -> impl Iterator<Item = Outline> {
    let of_family = |family: &Family| Outline {
        name: format!("kubegap.{family}"),
        dashboard: format!("kubegap-{family}"),
        sources: family.checks().iter().copied().map(AlertSource::Check).collect(),
    };
    let sources = OwnAlert::VARIANTS.iter().copied().map(AlertSource::Own).collect();
    let own = Outline { name: "kubegap".into(), dashboard: "kubegap-overview".into(), sources };
    [own].into_iter().chain(Family::VARIANTS.iter().map(of_family))
}

impl AlertSource {
    /// With its blanks still in it.
    pub fn rule(self, switches: Switches) -> Option<Rule> {
        match self {
            Self::Own(alert) => Some(alert.rule(switches)),
            Self::Check(check) => problem_alerts::rule(check, switches),
        }
    }

    /// `None` if the configuration disables it.
    fn wait(self, config: &Config) -> Option<Duration> {
        match self {
            Self::Own(alert) => Some(alert.wait(config)),
            Self::Check(check) => check.is_enabled(config).then(|| check.configured_wait(config)),
        }
    }
}

const OPERATOR_HEAD: &str = "\
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: kubegap
  labels:
    app.kubernetes.io/name: kubegap
spec:
";

pub fn render(config: &Config, format: Format) -> anyhow::Result<String> {
    let rules = yaml(&RuleFile { groups: groups(config) })?;
    let body = match format {
        Format::Prometheus => rules,
        Format::Operator => format!("{OPERATOR_HEAD}{}", indent(&rules, "  ")),
    };
    Ok(format!("# Written by `kubegap generate rules`. Change the configuration, not this file.\n{body}"))
}

fn groups(config: &Config) -> Vec<Group> {
    let mut blanks = Blanks::of(config);
    let group = |Outline { name, dashboard, sources }| {
        blanks.set_dashboard(&dashboard, config);
        Group { name, rules: sources.into_iter().filter_map(|source| finished(source, &mut blanks, config)).collect() }
    };
    outlines().map(group).filter(|group| !group.rules.is_empty()).collect()
}

fn finished(source: AlertSource, blanks: &mut Blanks, config: &Config) -> Option<Rule> {
    let mut rule = source.rule(Switches::of(&config.rules))?;
    blanks.set_rule(&rule.alert, source.wait(config)?, config);
    let texts = [&mut rule.expr].into_iter().chain(&mut rule.pending);
    for text in texts.chain(rule.annotations.values_mut()) {
        *text = blanks.fill(text);
    }
    rule.labels.extend(config.rules.labels.iter().map(|(name, value)| (name.clone(), verbatim(value))));
    Some(rule)
}

/// Template source that prints exactly this text: Prometheus reads a label's value as a template.
fn verbatim(text: &str) -> String {
    if text.contains("{{") { format!("{{{{ {} }}}}", literal(text)) } else { text.to_owned() }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use serde_json::Value;

    use super::*;
    use crate::model::CheckId;

    fn rules(config: &str) -> Vec<Value> {
        let file = render(&Config::parse(config).unwrap(), Format::Prometheus).unwrap();
        let file: Value = serde_yaml::from_str(&file).unwrap();
        file["groups"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|group| group["rules"].as_array().unwrap())
            .cloned()
            .collect()
    }

    const ODD: &str = r#"{labels: [team], rules: {selector: '{job=~"a\"}}|b", env=''%s'',}', clusters: ["a\"$1"],
        skipMixinOverlap: true, keepLabels: [region], namespaceLabel: exported_namespace, labels: {note: "{{ .X }}\n\"on\"", flag: "on"}}}"#;

    #[test]
    fn every_expression_is_promql_of_prometheus_3() {
        for rule in ["", ODD, "rules: {selector: ''}"].into_iter().flat_map(rules) {
            let expr = rule["expr"].as_str().unwrap();
            promql_parser::parser::parse(expr).unwrap_or_else(|error| panic!("{error}\n{expr}"));
        }
    }

    #[test]
    fn no_annotation_runs_a_query() {
        for rule in rules("rules: {dashboardUrl: 'https://grafana.test'}") {
            let text = rule["annotations"].to_string();
            assert!(!text.split(|letter: char| !letter.is_alphabetic()).any(|word| word == "query"), "{text}");
        }
    }

    #[test]
    fn a_dashboard_url_may_be_grafanas_or_a_dashboards() {
        for (written, start) in [
            ("https://grafana.test/", "https://grafana.test/d/kubegap-overview?{{"),
            ("https://grafana.test/d/ours?orgId=2", "https://grafana.test/d/ours?orgId=2&{{"),
        ] {
            let url = rules(&format!("rules: {{dashboardUrl: '{written}'}}"))[0]["annotations"]["dashboard_url"].take();
            assert!(url.as_str().unwrap().starts_with(start), "{url}");
        }
    }

    #[test]
    fn both_formats_hold_the_same_rules() {
        let config = Config::parse(ODD).unwrap();
        let read = |format| serde_yaml::from_str::<Value>(&render(&config, format).unwrap()).unwrap();
        let expected = serde_json::json!({ "groups": groups(&config) });
        assert_eq!(read(Format::Prometheus), expected);
        assert_eq!(read(Format::Operator)["spec"], expected);
    }

    #[test]
    fn a_disabled_check_has_no_rule() {
        let names = |config| rules(config).iter().map(|rule| rule["alert"].as_str().unwrap().to_owned()).collect_vec();
        let mut expected = names("");
        assert_eq!(expected.len(), CheckId::VARIANTS.len() + OwnAlert::VARIANTS.len());
        expected.retain(|name| name != "KubegapPdbNeverAllows");
        assert_eq!(names("checks: {pdb-never-allows: {enabled: false}}"), expected);
    }

    #[test]
    fn a_runbook_url_leads_to_the_alerts_own_section_or_page() {
        let url = |config| rules(config)[0]["annotations"]["runbook_url"].clone();
        assert_eq!(url(""), Value::Null);
        assert_eq!(url("rules: {runbookUrl: 'https://wiki.test/a'}"), "https://wiki.test/a#kubegapabsent");
        assert_eq!(url("rules: {runbookUrl: 'https://wiki.test/%s.md'}"), "https://wiki.test/kubegapabsent.md");
    }
}
