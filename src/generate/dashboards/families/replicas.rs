//! The workloads that have a gap, now and over time.

use serde_json::{Value, json};

use super::own::OwnPanels;
use crate::checks::Family;
use crate::generate::dashboards::coverage;
use crate::generate::dashboards::panels::{FULL_WIDTH, Panel, Series, datasource};
use crate::generate::dashboards::table::{Column, Field, Order, Table, top_rows};

pub const PANELS: OwnPanels =
    OwnPanels { family: Family::Replicas, title: "Replicas", panels, annotation: Some(override_markers) };

pub const WORKLOAD: &str = "<cluster>, <namespace>, group, kind, name";

fn panels() -> Vec<Panel> {
    let [gap, desired, current, ready] =
        ["gap", "desired", "current", "ready"].map(|count| format!("kubegap_replicas_{count}{{<namespaced>}}"));
    let gaps = Table {
        words: ["Gaps", "Desired minus ready, widest first. A negative gap is a surplus."],
        size: [FULL_WIDTH, 7],
        queries: top_rows(
            &format!("{WORKLOAD}, component"),
            &format!("abs({gap} != 0)"),
            &[&gap, &desired, &current, &ready],
        ),
        columns: vec![
            Column::cluster(),
            Column::namespace(),
            Column::label("kind", "Kind", 200),
            Column::text("name", "Name"),
            Column::label("component", "Component", 140),
            Column::number(1, "Gap", 90),
            Column::number(2, "Desired", 90),
            Column::number(3, "Current", 90),
            Column::number(4, "Ready", 90),
        ],
        order: &[Order::Falling(Field::Value(0))],
    };
    let extreme = |which: &str| format!("abs({which}_over_time({gap}[$__range] @ end()))");
    // The choice is fixed over the range, so that lines do not come and go.
    let widest = format!("topk(10, max by ({WORKLOAD}, component) ({} + {} > 0))", extreme("max"), extreme("min"));
    let line = Series::new(
        "{{<cluster>}} {{<namespace>}}/{{name}} {{component}}",
        format!("max by ({WORKLOAD}, component) ({gap}) and {widest}"),
    );
    let words =
        ["Missing replicas", "Of the ten workloads whose gaps were widest. A marker is an override of an autoscaler."];
    vec![gaps.panel(), coverage::graph(words, vec![line.with("custom.fillOpacity", 10)])]
}

pub fn override_markers() -> Value {
    json!({
        "name": "Overrides",
        "datasource": datasource(),
        "enable": true,
        "iconColor": "red",
        "expr": format!("1000 * min by ({WORKLOAD}, manager) (kubegap_hpa_override_last_timestamp_seconds{{<namespaced>}})"),
        "useValueForTime": true,
        "titleFormat": "{{manager}} overwrote the autoscaler",
        "textFormat": "{{kind}} {{<namespace>}}/{{name}}",
        "tagKeys": "manager",
    })
}
