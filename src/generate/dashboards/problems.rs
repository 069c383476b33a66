//! The panels that every dashboard has: its problems now, through the night, and what to do about them.

use itertools::Itertools;
use serde_json::{Map, Value, json};
use strum::VariantArray;

use super::coverage::{self, EXPECTED, SYNCED, blind};
use super::panels::{self, BLIND_COLOR, FULL_WIDTH, Panel, Series, fixed_color, named_values, runbook_id};
use super::table::{Column, Field, Order, Table, top_rows};
use crate::checks::Family;

/// The labels that tell problems apart. Replicas of kubegap are merged by leaving theirs out.
const PROBLEM: &str = "<cluster>, <namespace>, group, kind, name, component, check, reason, detail";
/// Each with its title and colour, the gravest first.
const SEVERITIES: [(&str, &str, &str); 3] =
    [("critical", "Critical", "red"), ("warning", "Warning", "yellow"), ("info", "Info", "blue")];
/// How far back a blind cluster's last problems are looked for, and how closely.
const MEMORY: &str = "[12h:1m]";
/// What a link keeps of the dashboard that it leaves.
const KEPT: &str = "${datasource:queryparam}&${job:queryparam}&${__url_time_range}";
const ITS_CLUSTER: &str = "var-cluster=${__data.fields.<cluster>:percentencode}";

pub struct Problems {
    /// A matcher for their checks, after a comma.
    checks: String,
}

impl Problems {
    pub fn all() -> Self {
        Self { checks: String::new() }
    }

    pub fn of(family: Family) -> Self {
        Self { checks: format!(r#", check=~"{}""#, family.checks().iter().map(|check| check.id).join("|")) }
    }

    /// The series that a waiting drain adds to another problem are left out, so that a problem counts once.
    fn series(&self, metric: &str, more: &str) -> String {
        format!(r#"kubegap_problem_{metric}{{<chosen>, part_of=""{}{more}}}"#, self.checks)
    }

    fn due(&self, more: &str) -> String {
        self.series("due_timestamp_seconds", more)
    }

    fn alerting_with(&self, severity: &str) -> String {
        format!("min by ({PROBLEM}) ({}) <= time()", self.due(&format!(r#", severity="{severity}""#)))
    }

    /// Each problem's words, from one replica.
    fn words(&self) -> String {
        format!("topk by ({PROBLEM}) (1, {})", self.series("info", ""))
    }

    pub fn counts(&self) -> Vec<Panel> {
        let count = |words, problems: &str, color: &str| {
            let tile = |while_blind: &str, color_of_none: &str| {
                let steps = json!([{ "value": null, "color": color_of_none }, { "value": 1, "color": color }]);
                Series::new("problems", format!("(count({problems}) or vector(0)) {while_blind} on () {}", blind()))
                    .with("color", json!({ "mode": "thresholds" }))
                    .with("thresholds", json!({ "mode": "absolute", "steps": steps }))
            };
            let unsure = tile("and", BLIND_COLOR).with("unit", "suffix:or more");
            panels::tiles(words, 4, "value", &[tile("unless", "green"), unsure])
        };
        let about =
            "Problems that have outlasted their wait, and so alert. While a cluster is blind there may be more.";
        let alerting = SEVERITIES.map(|(name, title, color)| count([title, about], &self.alerting_with(name), color));
        let young = format!("min by ({PROBLEM}) ({}) > time()", self.due(""));
        let about = "Problems that are younger than their wait. Most are rollouts, and pass.";
        [&[coverage::banner(8)], &alerting[..], &[count(["Waiting", about], &young, "blue")]].concat()
    }

    pub fn alerting(&self, height: u32) -> Panel {
        let is_due = format!("and on ({PROBLEM}) {} <= time()", everywhere("due"));
        let since = format!("on ({PROBLEM}) group_left () min by ({PROBLEM}) ({})", everywhere("since"));
        let now = format!("1000 * {} * {since} {is_due}", self.words());
        // A problem is last known if it was there at the last moment at which its cluster was synced.
        let last_seen = |series: &str| format!("max_over_time((time() * {series}){MEMORY})");
        let last_known = format!(
            r#"label_replace(topk by ({PROBLEM}) (1, {}) >= on (<cluster>) group_left () ({} unless {SYNCED}), "coverage", "blind", "", "")"#,
            last_seen(&format!("{} {is_due}", self.series("info", ""))),
            last_seen(SYNCED),
        );
        let coverage =
            Column::label("coverage", "Now", 95).colored(&[named_values(&[("blind", "unknown", BLIND_COLOR)])]);
        let description = "The problems that alert: gravest first, then oldest. A blind cluster's are those that it \
                           had just before it went blind. A problem links to its details, and a check to its runbook.";
        let words = ["Needs somebody now", description];
        list(words, height, &[now, last_known], [coverage], Column::time(0, "Since"))
    }

    pub fn waiting(&self) -> Panel {
        let due = format!("on ({PROBLEM}) group_left () (min by ({PROBLEM}) ({}) > time())", everywhere("due"));
        let words =
            ["Waiting to alert", "Problems that are younger than their wait, and when each will alert if it lasts."];
        list(words, 6, &[format!("1000 * {} * {due}", self.words())], [], Column::time(0, "Alerts"))
    }

    pub fn advice(&self) -> Panel {
        Table {
            words: [
                "What to do",
                "Each problem's cause and first step. `kubegap why` has the evidence and every step.",
            ],
            size: [FULL_WIDTH, 9],
            queries: vec![format!(
                "max by (<cluster>, <namespace>, name, what, step, command, risk) ({})",
                self.words()
            )],
            columns: vec![
                Column::cluster(),
                Column::label("name", "Name", 150),
                Column::text("what", "What is wrong"),
                Column::text("step", "First step"),
                Column::label("command", "Command", 350).with("custom.inspect", true),
                Column::label("risk", "Risk", 180),
            ],
            order: &[Order::Rising(Field::Label("<cluster>")), Order::Rising(Field::Label("name"))],
        }
        .panel()
    }

    pub fn findings(&self) -> Panel {
        let of = |matchers: &str| format!("kubegap_finding_since_timestamp_seconds{{{matchers}{}}}", self.checks);
        let elsewhere = format!("{} and on (<cluster>, check) {}", of("<scope>"), self.due(""));
        let findings = format!("1000 * ({} or on (<cluster>, check) {elsewhere})", of("<namespaced>"));
        let description = "Every object with a finding, newest first. Where a chosen problem has none in its own \
                           namespace, its check's findings in the others are shown.";
        Table {
            words: ["Affected objects", description],
            size: [FULL_WIDTH, 8],
            queries: top_rows("<cluster>, <namespace>, group, kind, name, check, reason", &findings, &[]),
            columns: vec![
                Column::cluster(),
                Column::namespace(),
                Column::label("kind", "Kind", 235),
                Column::text("name", "Name"),
                Column::label("check", "Check", 190),
                Column::label("reason", "Reason", 190),
                Column::time(0, "Since"),
            ],
            order: &[Order::Falling(Field::Value(0))],
        }
        .panel()
    }

    pub fn timeline(&self, width: u32) -> Panel {
        // The value 1 is a blind cluster's.
        let levels = ["4", "3", "2"].into_iter().zip(SEVERITIES);
        let level = |(level, (severity, ..)): (&str, (&str, &str, &str))| {
            format!(r#"label_replace(vector({level}), "severity", "{severity}", "", "")"#)
        };
        let alerted = format!(
            "max by (<cluster>, <namespace>, kind, name, check) (0 * ({} <= time()) + on (severity) group_left () \
             ({}))",
            self.due(""),
            levels.clone().map(level).join(" or ")
        );
        let states = levels.map(|(level, (name, _, color))| (level, name, color)).chain([("1", "blind", BLIND_COLOR)]);
        panels::timeline(
            ["What was wrong", "When each problem alerted, and when a cluster was blind."],
            width,
            &named_values(&states.collect_vec()),
            &[coverage::blind_series(), Series::new("{{<cluster>}} {{<namespace>}}/{{name}} {{check}}", alerted)],
        )
    }

    pub fn by_cluster(&self) -> Panel {
        let coverage = format!("1 - max by (<cluster>) (kubegap_synced{{<scope>}}) or 2 * {EXPECTED}");
        let count = |(severity, ..): (&str, &str, &str)| {
            format!("(count by (<cluster>) ({}) or 0 * {SYNCED}) and {SYNCED}", self.alerting_with(severity))
        };
        let unknown = json!({ "type": "special", "options": { "match": "null", "result": { "text": "?", "color": BLIND_COLOR } } });
        let column = |query: usize| {
            let (_, title, color) = SEVERITIES[query - 1];
            let others = [unknown.clone(), named_values(&[("0", "0", "text")])];
            Column::number(query, title, 80).colored(&others).with("color", fixed_color(color))
        };
        let states = [("0", "synced", "green"), ("1", "blind", BLIND_COLOR), ("2", "absent", BLIND_COLOR)];
        let description = "Blind clusters come first. In an absent one, Prometheus scrapes no kubegap at all.";
        Table {
            words: ["Clusters", description],
            size: [7, 9],
            queries: [coverage].into_iter().chain(SEVERITIES[..2].iter().copied().map(count)).collect(),
            columns: vec![
                Column::text("<cluster>", "Cluster")
                    .linked("Only this cluster", &format!("/d/kubegap-overview?{KEPT}&{ITS_CLUSTER}")),
                Column::number(0, "State", 80).colored(&[named_values(&states)]),
                column(1),
                column(2),
            ],
            order: &[0, 1, 2].map(|query| Order::Falling(Field::Value(query))),
        }
        .panel()
    }
}

/// The dates of all problems, to be joined with the chosen ones.
fn everywhere(date: &str) -> String {
    format!("kubegap_problem_{date}_timestamp_seconds{{<scope>}}")
}

/// A table with a row for each problem of the queries, which link to its family's dashboard and to its runbook.
fn list<const N: usize>(words: [&str; 2], height: u32, queries: &[String], flags: [Column; N], date: Column) -> Panel {
    // A link reads what a column shows, so copies of the check show its family and its runbook. A cluster-scoped
    // object affects all namespaces. And by the alphabet, info would come before warning.
    let labelled = |query: &String| {
        let copies = format!(r#"label_join(label_join({query}, "family", "", "check"), "runbook", "", "check")"#);
        let scoped = format!(r#"label_replace({copies}, "<namespace>", "All", "<namespace>", "")"#);
        format!(r#"label_replace({scoped}, "severity", "zinfo", "severity", "info")"#)
    };
    let page = format!("/d/kubegap-${{__data.fields.family}}?{KEPT}");
    let details = format!(
        "{page}&{ITS_CLUSTER}&var-namespace=${{__data.fields.<namespace>:percentencode}}&var-name=${{__data.fields.\
         name:percentencode}}"
    );
    let severities = SEVERITIES.map(|(name, _, color)| (if name == "info" { "zinfo" } else { name }, name, color));
    let severity = Column::label("severity", "Severity", 90).colored(&[named_values(&severities)]);
    let rest = [
        Column::cluster(),
        Column::text("summary", "Problem").linked("Details and first step", &details),
        Column::label("kind", "Kind", 235),
        Column::label("check", "Check", 185).linked("Runbook", &format!("{page}&viewPanel=${{__data.fields.runbook}}")),
        date,
        Column::hidden("<namespace>"),
        Column::hidden("name"),
        Column::hidden("family").with("mappings", of_each_check(|family, _| family.to_string())),
        Column::hidden("runbook").with("mappings", of_each_check(|_, place| runbook_id(place).to_string())),
    ];
    Table {
        words,
        size: [FULL_WIDTH, height],
        queries: queries.iter().map(labelled).collect(),
        columns: [severity].into_iter().chain(flags).chain(rest).collect(),
        order: &[Order::Rising(Field::Label("severity")), Order::Rising(Field::Value(0))],
    }
    .panel()
}

/// A mapping from each check to a text, which is made from its family and its place in it.
fn of_each_check(text: fn(Family, usize) -> String) -> Value {
    let entries = Family::VARIANTS.iter().flat_map(|&family| {
        let checks = family.checks().iter().enumerate();
        checks.map(move |(place, check)| (check.id.to_string(), json!({ "text": text(family, place) })))
    });
    json!([{ "type": "value", "options": entries.collect::<Map<_, _>>() }])
}
