//! The Grafana dashboards: an overview, and one for each family of checks.

mod coverage;
mod families;
mod panels;
mod problems;
mod table;
mod variables;
mod vocabulary;

use itertools::Itertools;
use serde_json::{Value, json};
use strum::VariantArray;

use super::own_alerts::OwnAlert;
use super::runbooks::{self, Page};
use crate::checks::Family;
use crate::config::Config;
use panels::Panel;
pub use vocabulary::Vocabulary;

/// Each dashboard with its file's name, which is its UID.
pub fn all(vocabulary: &Vocabulary) -> Vec<(String, Value)> {
    let finish = |mut dashboard: Value| {
        dashboard["templating"] = json!({ "list": variables::all(&vocabulary.copied) });
        vocabulary.spell_out(&mut dashboard);
        (format!("{}.json", dashboard["uid"].as_str().unwrap_or_default()), dashboard)
    };
    [overview()].into_iter().chain(Family::VARIANTS.iter().copied().map(of_family)).map(finish).collect()
}

fn overview() -> Value {
    let problems = problems::Problems::all();
    let is_own = |page: &Page| OwnAlert::VARIANTS.iter().any(|alert| alert.name() == page.alert);
    let panels = [
        problems.counts(),
        vec![problems.alerting(13), problems.by_cluster(), problems.timeline(17), problems.waiting()],
        coverage::details(),
        runbook_panels(runbooks::pages(&Config::default()).into_iter().filter(is_own)),
    ];
    dashboard("overview", "Overview", "What needs somebody, where and why.", panels.concat())
}

fn of_family(family: Family) -> Value {
    let (name, problems, own) = (family.to_string(), problems::Problems::of(family), families::own(family));
    let panels = [
        problems.counts(),
        vec![problems.alerting(7), problems.advice()],
        own.map(|own| (own.panels)()).unwrap_or_default(),
        vec![problems.timeline(24), problems.waiting(), problems.findings()],
        runbook_panels(family.checks().iter().map(|check| Page::of(check, &Config::default()))),
    ];
    let capitalized = name[..1].to_uppercase() + &name[1..];
    let description = family.checks().iter().map(|check| check.summary).join(" ");
    let mut dashboard = dashboard(&name, own.map_or(&capitalized, |own| own.title), &description, panels.concat());
    dashboard["annotations"]["list"] = own.and_then(|own| own.annotation).map(|make| make()).into_iter().collect();
    dashboard
}

fn runbook_panels(pages: impl Iterator<Item = Page>) -> Vec<Panel> {
    let panel = |(place, page): (usize, Page)| {
        panels::runbook(place, &page.alert, &format!("{}\n\n{}", page.summary, page.sections()))
    };
    pages.enumerate().map(panel).collect()
}

fn dashboard(name: &str, title: &str, description: &str, panels: Vec<Panel>) -> Value {
    let others = json!({
        "type": "dashboards", "title": "kubegap", "tags": ["kubegap"], "includeVars": true, "keepTime": true,
        "asDropdown": true, "targetBlank": false, "icon": "external link", "tooltip": "",
    });
    json!({
        "uid": format!("kubegap-{name}"),
        "title": format!("kubegap / {title}"),
        "description": description,
        "tags": ["kubegap"],
        "editable": false,
        "graphTooltip": 1,
        "schemaVersion": 39,
        "refresh": "1m",
        "time": { "from": "now-12h", "to": "now" },
        "links": [others],
        "annotations": { "list": [] },
        "panels": panels::arrange(panels),
    })
}

#[cfg(test)]
mod tests {
    use regex::Regex;

    use super::*;
    use crate::model::metric;

    fn panels(config: &str) -> Vec<Value> {
        let dashboards = all(&Vocabulary::of(&Config::parse(config).unwrap())).into_iter();
        dashboards.flat_map(|(_, dashboard)| dashboard["panels"].as_array().unwrap().clone()).collect()
    }

    fn queries(config: &str) -> Vec<String> {
        let targets = panels(config).into_iter().filter_map(|panel| panel["targets"].as_array().cloned()).flatten();
        targets.map(|target| target["expr"].as_str().unwrap().to_owned()).collect()
    }

    #[test]
    fn every_query_is_promql_on_real_metrics_within_the_variables() {
        let series = Regex::new(r"\b((?:kubegap|process)_\w+)(\{[^}]*\})?").unwrap();
        for query in queries(r#"{labels: [team], rules: {clusterLabel: region, clusters: [eu, "a\"} <scope>"]}}"#) {
            let query = query.replace("$__range", "6h").replace("$__rate_interval", "1m");
            promql_parser::parser::parse(&query).unwrap_or_else(|error| panic!("{error}\n{query}"));
            for found in series.captures_iter(&query) {
                assert!(metric::ALL.iter().any(|metric| metric.name == &found[1]), "{query}");
                assert!(found[2].contains(r#"job=~"$job", instance=~"$instance", region=~"$cluster""#), "{query}");
            }
        }
    }

    #[test]
    fn every_panel_says_what_it_shows() {
        for panel in panels("{}") {
            assert!(panel["title"] != "" && panel["description"] != "", "{panel}");
            assert!(panel["type"] == "text" || panel["fieldConfig"]["defaults"]["noValue"].is_string(), "{panel}");
        }
    }
}
