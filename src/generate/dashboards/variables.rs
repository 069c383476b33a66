//! The filters at the top of every dashboard.

use serde_json::{Value, json};

use super::panels::datasource;

/// The copied labels come last, where the chart looks for them.
pub fn all(copied: &[String]) -> Vec<Value> {
    let namespaced =
        r#"{__name__=~"kubegap_(replicas_desired|finding_since_timestamp_seconds|problem_objects)", <scope>}"#;
    // A single cluster has no cluster label and a cluster-scoped object no namespace, so there "all" includes none.
    let fixed = [
        json!({ "type": "datasource", "name": "datasource", "label": "Data source", "query": "prometheus" }),
        values("cluster", "Cluster", "kubegap_build_info, <cluster>", ".*"),
        values("job", "Job", r#"kubegap_build_info{<cluster>=~"$cluster"}, job"#, ".+"),
        values("instance", "Instance", r#"kubegap_build_info{job=~"$job", <cluster>=~"$cluster"}, instance"#, ".+"),
        values("namespace", "Namespace", &format!("{namespaced}, <namespace>"), ".*"),
        json!({
            "type": "textbox", "name": "name", "label": "Name", "query": ".*",
            "description": "A regular expression for the name of a problem's object",
        }),
    ];
    let of_label = |label: &String| {
        let title = label.strip_prefix("label_").unwrap_or(label);
        values(label, title, &format!("kubegap_problem_objects{{<scope>}}, {label}"), ".*")
    };
    fixed.into_iter().chain(copied.iter().map(of_label)).collect()
}

fn values(name: &str, title: &str, series_and_label: &str, all: &str) -> Value {
    json!({
        "type": "query", "name": name, "label": title, "datasource": datasource(),
        "query": format!("label_values({series_and_label})"),
        "multi": true, "includeAll": true, "allValue": all, "refresh": 2, "sort": 1,
        "current": { "text": "All", "value": "$__all" },
    })
}
