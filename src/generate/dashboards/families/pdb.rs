//! The budgets with the least headroom, and the nodes that they would hold.

use super::own::OwnPanels;
use crate::checks::Family;
use crate::generate::dashboards::coverage;
use crate::generate::dashboards::panels::{Panel, Series, named_values};
use crate::generate::dashboards::table::{Column, Field, Order, Table, top_rows};

pub const PANELS: OwnPanels = OwnPanels { family: Family::Pdb, title: "Disruption budgets", panels, annotation: None };

const BUDGET: &str = "<cluster>, <namespace>, name";

fn panels() -> Vec<Panel> {
    let [now, healthy, at_minimum, blocked] =
        ["headroom", "headroom_when_healthy", "headroom_at_min_scale", "blocked_pods"]
            .map(|name| format!("kubegap_pdb_{name}{{<namespaced>}}"));
    let headroom =
        |query, title, width| Column::number(query, title, width).colored(&[named_values(&[("0", "0", "red")])]);
    let budgets = Table {
        words: [
            "Headroom",
            "Ready pods that could be evicted, least first. The minimum is the autoscaler's, if there is one.",
        ],
        size: [17, 8],
        queries: top_rows(BUDGET, &format!("-{now}"), &[&now, &healthy, &at_minimum, &blocked]),
        columns: vec![
            Column::cluster(),
            Column::namespace(),
            Column::text("name", "Budget"),
            headroom(1, "Now", 60),
            headroom(2, "All ready", 90),
            headroom(3, "At minimum", 110),
            Column::number(4, "Blocked pods", 120),
        ],
        order: &[Order::Rising(Field::Value(1)), Order::Rising(Field::Value(2))],
    };
    let nodes = Table {
        words: [
            "Nodes that would not drain",
            "Pods of any namespace whose eviction would be refused now. `kubegap can-drain NODE` names them.",
        ],
        size: [7, 8],
        queries: top_rows("<cluster>, node", "kubegap_node_blocked_pods{<scope>}", &[]),
        columns: vec![Column::cluster(), Column::text("node", "Node"), Column::number(0, "Pods", 65)],
        order: &[Order::Falling(Field::Value(0))],
    };
    let spent = Series::new("{{<cluster>}} budgets", format!("count by (<cluster>) (max by ({BUDGET}) ({now}) == 0)"));
    let words = ["Budgets without headroom", "How many budgets allow no eviction, in each cluster that has any."];
    vec![budgets.panel(), nodes.panel(), coverage::graph(words, vec![spent])]
}
