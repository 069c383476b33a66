//! Tables: which columns they show, how wide, and in what order their rows come.

use serde_json::{Map, Value, json};

use super::panels::{NOTHING, Panel, Words, field_override, reference, target};

const MOST_ROWS: usize = 200;
/// In pixels, of a column that is not declared: a copied label's.
const COPIED_WIDTH: u32 = 105;

pub struct Table<'a> {
    pub words: Words<'a>,
    pub size: [u32; 2],
    /// Series of different queries that agree in their labels share a row.
    pub queries: Vec<String>,
    pub columns: Vec<Column>,
    /// Which fields order the rows, the one that counts most first.
    pub order: &'a [Order],
}

#[derive(Clone, Copy)]
pub enum Field {
    Label(&'static str),
    /// The value of the query with this index.
    Value(usize),
}

pub enum Order {
    Rising(Field),
    Falling(Field),
}

pub struct Column {
    field: Field,
    properties: Vec<(&'static str, Value)>,
}

impl Column {
    /// Shares the width that the other columns leave. Like all text, it wraps and is never cut.
    pub fn text(label: &'static str, title: &str) -> Self {
        Self { field: Field::Label(label), properties: Vec::new() }
            .with("displayName", title)
            .with("custom.width", Value::Null)
            // Grafana 11 reads the first of these, and later versions the second.
            .with("custom.cellOptions", json!({ "type": "auto", "wrapText": true }))
            .with("custom.wrapText", true)
    }

    pub fn label(label: &'static str, title: &str, width: u32) -> Self {
        Self::text(label, title).with("custom.width", width)
    }

    pub fn cluster() -> Self {
        Self::label("<cluster>", "Cluster", 140)
    }

    pub fn namespace() -> Self {
        Self::label("<namespace>", "Namespace", 170)
    }

    pub fn number(query: usize, title: &str, width: u32) -> Self {
        Self { field: Field::Value(query), properties: Vec::new() }
            .with("displayName", title)
            .with("custom.width", width)
    }

    /// Of a query that gives milliseconds since 1970. It reads "3 hours ago" or "in 5 minutes".
    pub fn time(query: usize, title: &str) -> Self {
        Self::number(query, title, 125).with("unit", "dateTimeFromNow")
    }

    /// Only for links to read.
    pub fn hidden(label: &'static str) -> Self {
        Self { field: Field::Label(label), properties: Vec::new() }
            .with("custom.hidden", true)
            .with("custom.hideFrom.viz", true)
    }

    pub fn with(mut self, property: &'static str, value: impl Into<Value>) -> Self {
        self.properties.retain(|(other, _)| *other != property);
        self.properties.push((property, value.into()));
        self
    }

    pub fn linked(self, title: &str, url: &str) -> Self {
        self.with("links", json!([{ "title": title, "url": url }]))
    }

    /// Colours the values that a mapping names, and no others.
    pub fn colored(self, mappings: &[Value]) -> Self {
        self.with("mappings", mappings)
            .with("color", json!({ "mode": "fixed", "fixedColor": "text" }))
            .with("custom.cellOptions", json!({ "type": "color-text" }))
    }
}

/// Queries for the series with the greatest values of `rank`, and then for the values of `others` in the same rows.
/// Replicas of kubegap are merged, since `labels` leaves theirs out.
pub fn top_rows(labels: &str, rank: &str, others: &[&str]) -> Vec<String> {
    let rows = format!("topk({MOST_ROWS}, max by ({labels}) ({rank}))");
    let beside = others.iter().map(|series| format!("max by ({labels}) ({series}) and {rows}"));
    [rows.clone()].into_iter().chain(beside).collect()
}

impl Table<'_> {
    pub fn panel(self) -> Panel {
        let instant = json!({ "instant": true, "range": false, "format": "table" });
        let targets = self.queries.iter().enumerate().map(|(index, expr)| target(index, expr, instant.clone()));
        // Grafana shows `noValue` in every empty cell too, and a link would take it for the label's value.
        let blank = ["string", "number"].map(|kind| field_override("byType", kind, &[("noValue", "".into())]));
        let columns = self.columns.iter().map(|it| field_override("byName", &self.name(it.field), &it.properties));
        let json = json!({
            "targets": targets.collect::<Value>(),
            "transformations": self.transformations(),
            "options": { "showHeader": true, "cellHeight": "sm" },
            "fieldConfig": {
                "defaults": { "unit": "none", "noValue": NOTHING, "custom": { "width": COPIED_WIDTH, "minWidth": 60 } },
                "overrides": blank.into_iter().chain(columns).collect::<Value>(),
            },
        });
        Panel::new("table", self.words, self.size, json)
    }

    fn transformations(&self) -> Value {
        let step = |id: &str, options: Value| json!({ "id": id, "options": options });
        // Grafana sorts by one field at a time, and keeps the order of equal rows.
        let sorts = self.order.iter().rev().map(|order| {
            let (Order::Rising(field) | Order::Falling(field)) = order;
            step(
                "sortBy",
                json!({ "sort": [{ "field": self.name(*field), "desc": matches!(order, Order::Falling(_)) }] }),
            )
        });
        let names: Vec<String> = self.columns.iter().map(|column| self.name(column.field)).collect();
        let places: Map<String, Value> = names.iter().cloned().zip((0..).map(Value::from)).collect();
        let columns = [
            step("filterFieldsByName", json!({ "include": { "names": names, "pattern": "label_.+" } })),
            step("organize", json!({ "indexByName": places })),
            step("renameByRegex", json!({ "regex": "label_(.+)", "renamePattern": "$1" })),
        ];
        [step("merge", json!({}))].into_iter().chain(sorts).chain(columns).collect()
    }

    /// As the Prometheus data source names it.
    fn name(&self, field: Field) -> String {
        match field {
            Field::Label(label) => label.to_owned(),
            Field::Value(_) if self.queries.len() == 1 => "Value".to_owned(),
            Field::Value(query) => format!("Value #{}", reference(query)),
        }
    }
}
