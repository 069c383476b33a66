//! Which clusters kubegap sees, so that blindness never looks like health.

use super::panels::{self, BLIND_COLOR, FULL_WIDTH, Panel, Series, Words, fixed_color, named_values};
use super::table::{Column, Field, Order, Table, top_rows};

const LOST: &str = r#"kubegap_resource_state{<scope>, state=~"syncing|stale|forbidden"}"#;

/// 1 for each cluster that should run kubegap: as for `KubegapAbsent`, it is listed or had it within the last day.
pub const EXPECTED: &str =
    "max by (<cluster>) (<listed>last_over_time(kubegap_build_info{<scope>}[1d]) or on () vector(1))";

/// 1 for each cluster where some replica sees everything.
pub const SYNCED: &str = "max by (<cluster>) (kubegap_synced{<scope>} == 1)";

/// 1 for each other cluster.
pub fn blind() -> String {
    format!("({EXPECTED} unless {SYNCED})")
}

/// A series for each cluster of `expr`, whose legend ends in the cluster's name.
fn in_clusters(what: &str, expr: &str) -> Series {
    let named = format!(r#"label_replace({expr}, "<cluster>", "this cluster", "<cluster>", "")"#);
    Series::new(format!("{what} in {{{{<cluster>}}}}"), named)
}

pub fn blind_series() -> Series {
    in_clusters("Blind", &blind()).with("color", fixed_color(BLIND_COLOR))
}

/// A graph that is shaded while a cluster is blind, so that a line that ends there is not taken for a recovery.
pub fn graph(words: Words<'_>, mut series: Vec<Series>) -> Panel {
    let shade = blind_series().with("custom.fillOpacity", 20).with("custom.lineWidth", 0);
    series.push(shade.with("unit", "bool").with("min", 0).with("max", 1).with("custom.axisPlacement", "hidden"));
    panels::graph(words, FULL_WIDTH, "none", &series)
}

pub fn banner(width: u32) -> Panel {
    let partial = "(kubegap_unjudged_objects{<scope>} or kubegap_problems_truncated{<scope>} > 0)";
    let whole = format!("vector(1) unless on () {} unless on () {partial}", blind());
    let description = "A cluster is blind while no replica of kubegap is scraped there, or none can read every kind \
                       that it needs. Its problems are incomplete if some objects get no verdict, or some problems \
                       are beyond the cap.";
    let series = [
        blind_series(),
        in_clusters("Incomplete", &format!("count by (<cluster>) {partial}")).with("color", fixed_color("orange")),
        Series::new("No cluster is blind", whole).with("color", fixed_color("green")),
    ];
    panels::tiles(["Coverage", description], width, "name", &series)
}

/// What is missing from the overview, and how kubegap itself is doing.
pub fn details() -> Vec<Panel> {
    let unjudged = r#"label_replace(kubegap_unjudged_objects{<scope>}, "state", "some unjudged", "", "")"#;
    let states = ["syncing", "stale", "forbidden"].map(|state| (state, state, BLIND_COLOR));
    let kinds = Table {
        words: [
            "Kinds that are not read",
            "Kinds that a replica cannot read, or cannot judge in full. Its log names the cause.",
        ],
        size: [14, 7],
        queries: top_rows("<cluster>, instance, kind, group, state", &format!("{LOST} or {unjudged}"), &[]),
        columns: vec![
            Column::cluster(),
            Column::label("instance", "Replica", 170),
            Column::text("kind", "Kind"),
            Column::label("state", "State", 140).colored(&[named_values(&states)]),
        ],
        order: &[Order::Rising(Field::Label("<cluster>")), Order::Rising(Field::Label("kind"))],
    };
    let (muted, truncated) = ("kubegap_findings_muted{<scope>}", "kubegap_problems_truncated{<scope>}");
    let left_out = Table {
        words: [
            "Left out",
            "Findings that are muted, and problems beyond maxSeriesPerCheck. Neither has a row or an alert.",
        ],
        size: [10, 7],
        queries: top_rows("<cluster>, check", &format!("{truncated} > 0 or {muted} > 0"), &[muted, truncated]),
        columns: vec![
            Column::cluster(),
            Column::text("check", "Check"),
            Column::number(1, "Muted", 80),
            Column::number(2, "Beyond the cap", 135),
        ],
        order: &[Order::Falling(Field::Value(2)), Order::Falling(Field::Value(1))],
    };
    let replica = |expr: &str| [Series::new("{{<cluster>}} {{instance}}", expr)];
    let errors = "sum by (<cluster>, instance) (rate(kubegap_errors_total{<scope>}[$__rate_interval])) > 0";
    let memory = "process_resident_memory_bytes{<scope>} and on (<cluster>, job, instance) kubegap_build_info{<scope>}";
    vec![
        kinds.panel(),
        left_out.panel(),
        panels::graph(
            ["Errors", "Each replica's failed requests and undecodable objects."],
            12,
            "ops",
            &replica(errors),
        ),
        panels::graph(["Memory", "Each replica's resident memory."], 12, "bytes", &replica(memory)),
    ]
}
