//! Who overwrote an autoscaler, and what that did to the replicas.

use serde_json::json;

use super::own::OwnPanels;
use super::replicas::{self, WORKLOAD};
use crate::checks::Family;
use crate::generate::dashboards::coverage;
use crate::generate::dashboards::panels::{FULL_WIDTH, Panel, Series};
use crate::generate::dashboards::table::{Column, Field, Order, Table};

pub const PANELS: OwnPanels =
    OwnPanels { family: Family::Hpa, title: "Autoscalers", panels, annotation: Some(replicas::override_markers) };

fn panels() -> Vec<Panel> {
    let last = |what: &str, at: &str| {
        format!("last_over_time(kubegap_hpa_override_last_{what}{{<namespaced>}}[$__range]{at})")
    };
    let (labels, when) = (format!("{WORKLOAD}, manager"), last("timestamp_seconds", ""));
    // A replica that has been replaced remembers an earlier override, so all numbers come from the one with the latest.
    let latest = |what: &str| format!("max by ({labels}) ({} and topk by ({labels}) (1, {when}))", last(what, ""));
    let overrides = Table {
        words: ["Overrides", "The latest change to each workload's replicas by each writer other than its autoscaler."],
        size: [FULL_WIDTH, 6],
        queries: vec![format!("1000 * max by ({labels}) ({when})"), latest("from_replicas"), latest("to_replicas")],
        columns: vec![
            Column::cluster(),
            Column::namespace(),
            Column::label("kind", "Kind", 200),
            Column::text("name", "Name"),
            Column::label("manager", "Writer", 220),
            Column::number(1, "From", 80),
            Column::number(2, "To", 80),
            Column::time(0, "When"),
        ],
        order: &[Order::Falling(Field::Value(0))],
    };
    let latest_five = format!("topk(5, max by ({WORKLOAD}) ({}))", last("timestamp_seconds", " @ end()"));
    let line = |count: &str| {
        Series::new(
            format!("{{{{<cluster>}}}} {{{{<namespace>}}}}/{{{{name}}}} {count}"),
            format!("max by ({WORKLOAD}) (kubegap_replicas_{count}{{<namespaced>}}) and {latest_five}"),
        )
    };
    let desired = line("desired").with("custom.lineStyle", json!({ "fill": "dash", "dash": [6, 6] }));
    let words = ["Desired and ready", "Of the five workloads that were overridden last. A marker is an override."];
    vec![overrides.panel(), coverage::graph(words, vec![line("ready"), desired])]
}
