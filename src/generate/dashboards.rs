//! Five Grafana dashboards: an overview, and one for each family of checks.
//!
//! Queries are written with three abbreviations, which [`expand`] spells out: `<scope>` for the matchers of the
//! variables, `<namespaced>` for those and the namespace, and `<cluster>` for the cluster label.

mod families;
mod panels;
mod problems;

use itertools::Itertools;
use serde_json::{Value, json};
use strum::VariantArray;

use super::own_alerts::OwnAlert;
use super::runbooks::{self, Page};
use crate::checks::Family;
use crate::config::Config;
use panels::{Panel, datasource};

/// Each dashboard with its file's name, which is its UID.
pub fn all(cluster_label: &str) -> Vec<(String, Value)> {
    let families = Family::VARIANTS.iter().map(|&family| of_family(family));
    let named = |mut dashboard: Value| {
        expand(&mut dashboard, cluster_label);
        (format!("{}.json", dashboard["uid"].as_str().unwrap_or_default()), dashboard)
    };
    [overview()].into_iter().chain(families).map(named).collect()
}

fn overview() -> Value {
    let is_own = |page: &Page| OwnAlert::VARIANTS.iter().any(|alert| alert.name() == page.alert);
    let pages = runbooks::pages(&Config::default()).into_iter().filter(is_own);
    let panels = [problems::panels(None), families::health(), vec![panels::runbooks(&text(pages))]].concat();
    dashboard("overview", "Overview", "What needs somebody now, and whether kubegap sees everything.", panels)
}

fn of_family(family: Family) -> Value {
    let (title, description, own) = match family {
        Family::Replicas => ("Replicas", "Replicas that were asked for and are not there.", families::replicas()),
        Family::Pdb => ("Disruption budgets", "What would stop a drain.", families::budgets()),
        Family::Hpa => {
            ("Autoscalers", "Who overwrote an autoscaler, and which are not working.", families::autoscalers())
        }
        Family::Deletion => ("Deletions", "Deletions that hang, and what they left behind.", families::deletions()),
        Family::Reconcile => ("Operators", "Custom resources whose operator cannot deliver them.", Vec::new()),
        _ => ("Webhooks", "Admission webhooks that have nothing behind them.", Vec::new()),
    };
    let pages = family.checks().iter().map(|check| Page::of(check, &Config::default()));
    let panels = [problems::panels(Some(family)), own, vec![panels::runbooks(&text(pages))]].concat();
    let mut dashboard = dashboard(&family.to_string(), title, description, panels);
    if matches!(family, Family::Replicas | Family::Hpa) {
        dashboard["annotations"]["list"] = json!([families::override_annotations()]);
        let name = json!({
            "type": "textbox", "name": "name", "label": "Workload", "query": ".*",
            "description": "A regular expression for the names in the replica graph",
        });
        dashboard["templating"]["list"].as_array_mut().into_iter().for_each(|list| list.push(name.clone()));
    }
    dashboard
}

fn text(pages: impl Iterator<Item = Page>) -> String {
    pages.map(|page| format!("## {}\n\n{}\n\n{}", page.alert, page.summary, page.sections())).join("\n")
}

fn dashboard(name: &str, title: &str, description: &str, panels: Vec<Panel>) -> Value {
    let others = json!({
        "type": "dashboards", "title": "kubegap", "tags": ["kubegap"], "includeVars": true, "keepTime": true,
        "asDropdown": false, "targetBlank": false, "icon": "external link", "tooltip": "",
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
        "time": { "from": "now-6h", "to": "now" },
        "links": [others],
        "annotations": { "list": [] },
        "templating": { "list": variables() },
        "panels": panels::arrange(panels),
    })
}

fn variables() -> Value {
    let variable = |name: &str, label: &str, query: &str, all: &str| {
        json!({
            "type": "query", "name": name, "label": label, "datasource": datasource(), "query": query,
            "multi": true, "includeAll": true, "allValue": all, "refresh": 2, "sort": 1,
            "current": { "text": "All", "value": "$__all" },
        })
    };
    let namespaces = "label_values({__name__=~\"kubegap_(replicas_desired|finding_since_timestamp_seconds|\
        problem_objects)\", <scope>}, namespace)";
    let instances = r#"label_values(kubegap_build_info{job=~"$job", <cluster>=~"$cluster"}, instance)"#;
    // A single cluster has no cluster label and a cluster-scoped object no namespace, so there "all" includes none.
    json!([
        { "type": "datasource", "name": "datasource", "label": "Data source", "query": "prometheus" },
        variable("cluster", "Cluster", "label_values(kubegap_build_info, <cluster>)", ".*"),
        variable("job", "Job", r#"label_values(kubegap_build_info{<cluster>=~"$cluster"}, job)"#, ".+"),
        variable("instance", "Instance", instances, ".+"),
        variable("namespace", "Namespace", namespaces, ".*"),
    ])
}

fn expand(value: &mut Value, cluster_label: &str) {
    let spelt = |text: &str| {
        text.replace("<namespaced>", r#"<scope>, namespace=~"$namespace""#)
            .replace("<scope>", r#"job=~"$job", instance=~"$instance", <cluster>=~"$cluster""#)
            .replace("<cluster>", cluster_label)
    };
    match value {
        Value::String(text) => *text = spelt(text),
        Value::Array(items) => items.iter_mut().for_each(|item| expand(item, cluster_label)),
        Value::Object(fields) => {
            *fields = std::mem::take(fields).into_iter().map(|(key, field)| (spelt(&key), field)).collect();
            fields.values_mut().for_each(|field| expand(field, cluster_label));
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use regex::Regex;

    use super::*;
    use crate::model::metric;

    fn panels() -> Vec<Value> {
        all("region").into_iter().flat_map(|(_, board)| board["panels"].as_array().unwrap().clone()).collect()
    }

    #[test]
    fn every_query_is_promql_on_real_metrics_within_the_variables() {
        let series = Regex::new(r"\b((?:kubegap|process)_\w+)(\{[^}]*\})?").unwrap();
        for target in panels().iter().filter_map(|panel| panel["targets"].as_array()).flatten() {
            let expr = target["expr"].as_str().unwrap().replace("$__range", "6h").replace("$__rate_interval", "1m");
            promql_parser::parser::parse(&expr).unwrap_or_else(|error| panic!("{error}\n{expr}"));
            for found in series.captures_iter(&expr) {
                assert!(metric::ALL.iter().any(|metric| metric.name == &found[1]), "{expr}");
                assert!(found[2].contains(r#"job=~"$job", instance=~"$instance", region=~"$cluster""#), "{expr}");
            }
        }
    }

    #[test]
    fn every_panel_says_what_it_shows() {
        for panel in panels() {
            assert!(panel["title"] != "" && panel["description"] != "", "{panel}");
            assert!(panel["type"] == "text" || panel["fieldConfig"]["defaults"]["noValue"].is_string(), "{panel}");
        }
    }
}
