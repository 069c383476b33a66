//! What is terminating or orphaned, and whether it makes progress.

use super::own::OwnPanels;
use crate::checks::Family;
use crate::generate::dashboards::coverage;
use crate::generate::dashboards::panels::{FULL_WIDTH, Panel, Series};
use crate::generate::dashboards::table::{Column, Field, Order, Table, top_rows};

pub const PANELS: OwnPanels = OwnPanels { family: Family::Deletion, title: "Deletions", panels, annotation: None };

const REMAINING: &str = "kubegap_deletion_dependents_remaining{<namespaced>}";

fn panels() -> Vec<Panel> {
    let progress = Series::new(
        "{{<cluster>}} {{kind}} {{<namespace>}}/{{name}}",
        format!("topk(10, max by (<cluster>, <namespace>, group, kind, name) ({REMAINING}))"),
    );
    let words = ["Children left", "Of each parent that is terminating or gone. A flat line is a deletion that hangs."];
    vec![
        objects(
            "Terminating",
            "Objects whose deletion is pending, once for each finalizer.",
            ["finalizer", "Finalizer"],
        ),
        objects("Orphaned", "Objects whose owner or parent is gone.", ["reason", "Reason"]),
        coverage::graph(words, vec![progress]),
    ]
}

fn objects(state: &str, meaning: &str, [label, title]: [&'static str; 2]) -> Panel {
    let metric = format!("kubegap_{}_objects", state.to_lowercase());
    let chosen = format!("{metric}{{<namespaced>}} or {metric}{{<scope>}} and on (<cluster>) {REMAINING}");
    let description =
        format!("{meaning} While a parent in the chosen namespaces has children left, all namespaces are shown.");
    Table {
        words: [state, &description],
        size: [FULL_WIDTH, 6],
        queries: top_rows(&format!("<cluster>, <namespace>, group, kind, {label}"), &chosen, &[]),
        columns: vec![
            Column::cluster(),
            Column::text("<namespace>", "Namespace"),
            Column::text("kind", "Kind"),
            Column::text(label, title),
            Column::number(0, "Objects", 90),
        ],
        order: &[Order::Falling(Field::Value(0))],
    }
    .panel()
}
