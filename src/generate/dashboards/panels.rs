//! Grafana's JSON for the few kinds of panel that are used, and their layout.

use serde_json::{Map, Value, json};

pub const FULL_WIDTH: u32 = 24;
/// Means "kubegap could not see", and nothing else.
pub const BLIND_COLOR: &str = "purple";
/// What an empty panel says.
pub const NOTHING: &str = "None reported. A blind cluster may have some.";

/// A title and a description.
pub type Words<'a> = [&'a str; 2];

#[derive(Clone)]
pub struct Panel {
    size: [u32; 2],
    json: Value,
}

impl Panel {
    pub fn new(kind: &str, [title, description]: Words<'_>, size: [u32; 2], mut json: Value) -> Self {
        json["type"] = kind.into();
        json["title"] = title.into();
        json["description"] = description.into();
        json["datasource"] = datasource();
        Self { size, json }
    }
}

/// Left to right, then top to bottom.
pub fn arrange(panels: Vec<Panel>) -> Vec<Value> {
    let (mut x, mut y, mut next_y) = (0, 0, 0);
    let place = |(id, Panel { size: [width, height], mut json }): (u32, Panel)| {
        if x + width > FULL_WIDTH {
            (x, y) = (0, next_y);
        }
        json["gridPos"] = json!({ "x": x, "y": y, "w": width, "h": height });
        if json["id"].is_null() {
            json["id"] = id.into();
        }
        (x, next_y) = (x + width, next_y.max(y + height));
        json
    };
    (1..).zip(panels).map(place).collect()
}

pub fn datasource() -> Value {
    json!({ "type": "prometheus", "uid": "${datasource}" })
}

/// Grafana's name for a panel's query.
pub fn reference(index: usize) -> String {
    ('A'..='Z').nth(index).into_iter().collect()
}

pub fn target(index: usize, expr: &str, mut more: Value) -> Value {
    more["refId"] = reference(index).into();
    more["expr"] = expr.into();
    more["datasource"] = datasource();
    more
}

/// Sets properties of the fields that a matcher finds. A null takes a default away.
pub fn field_override(matcher: &str, of: &str, properties: &[(&str, Value)]) -> Value {
    let property = |(id, value): &(&str, Value)| {
        if value.is_null() { json!({ "id": id }) } else { json!({ "id": id, "value": value }) }
    };
    json!({ "matcher": { "id": matcher, "options": of }, "properties": properties.iter().map(property).collect::<Value>() })
}

pub fn fixed_color(color: &str) -> Value {
    json!({ "mode": "fixed", "fixedColor": color })
}

/// Shows each value as a text in a colour.
pub fn named_values(names: &[(&str, &str, &str)]) -> Value {
    let entry =
        |(value, text, color): &(&str, &str, &str)| ((*value).to_owned(), json!({ "text": text, "color": color }));
    json!({ "type": "value", "options": names.iter().map(entry).collect::<Map<_, _>>() })
}

/// One query of a panel that is not a table.
pub struct Series {
    legend: String,
    expr: String,
    style: Vec<(&'static str, Value)>,
}

impl Series {
    pub fn new(legend: impl Into<String>, expr: impl Into<String>) -> Self {
        Self { legend: legend.into(), expr: expr.into(), style: Vec::new() }
    }

    pub fn with(mut self, property: &'static str, value: impl Into<Value>) -> Self {
        self.style.push((property, value.into()));
        self
    }
}

fn of_series(series: &[Series], instant: bool, defaults: &Value, options: &Value) -> Value {
    let query = |(index, one): (usize, &Series)| {
        target(index, &one.expr, json!({ "legendFormat": one.legend, "instant": instant, "range": !instant }))
    };
    let styled = series.iter().enumerate().filter(|(_, one)| !one.style.is_empty());
    let overrides: Value =
        styled.map(|(index, one)| field_override("byFrameRefID", &reference(index), &one.style)).collect();
    json!({
        "targets": series.iter().enumerate().map(query).collect::<Value>(),
        "options": options,
        "fieldConfig": { "defaults": defaults, "overrides": overrides },
    })
}

/// A coloured tile for each series, which shows its `name` or its `value`.
pub fn tiles(words: Words<'_>, width: u32, shown: &str, series: &[Series]) -> Panel {
    let defaults = json!({ "unit": "none", "noValue": "Unknown", "color": fixed_color(BLIND_COLOR) });
    let options = json!({
        "colorMode": "background_solid", "graphMode": "none", "textMode": shown, "justifyMode": "center",
        "text": { "valueSize": if shown == "name" { 18 } else { 32 } }, "reduceOptions": { "calcs": ["last"] },
    });
    Panel::new("stat", words, [width, 3], of_series(series, true, &defaults, &options))
}

fn legend() -> Value {
    json!({ "showLegend": true, "displayMode": "list", "placement": "bottom", "calcs": [] })
}

pub fn graph(words: Words<'_>, width: u32, unit: &str, series: &[Series]) -> Panel {
    let style = json!({ "lineInterpolation": "stepAfter", "lineWidth": 2, "showPoints": "never", "axisSoftMin": 0 });
    let mut defaults =
        json!({ "unit": unit, "noValue": NOTHING, "color": { "mode": "palette-classic" }, "custom": style });
    if unit == "none" {
        defaults["decimals"] = 0.into();
    }
    let options = json!({ "legend": legend(), "tooltip": { "mode": "multi", "sort": "desc" } });
    Panel::new("timeseries", words, [width, 8], of_series(series, false, &defaults, &options))
}

/// A row for each series, in the colours that `states` gives its values.
pub fn timeline(words: Words<'_>, width: u32, states: &Value, series: &[Series]) -> Panel {
    let defaults = json!({
        "unit": "none", "noValue": NOTHING, "mappings": [states], "color": fixed_color(BLIND_COLOR),
        "custom": { "fillOpacity": 90, "lineWidth": 0, "axisWidth": 480 },
    });
    let options = json!({
        "showValue": "never", "rowHeight": 0.8, "mergeValues": true, "perPage": 12, "legend": legend(),
        "tooltip": { "mode": "single", "sort": "none" },
    });
    Panel::new("state-timeline", words, [width, 9], of_series(series, false, &defaults, &options))
}

/// The id by which a link opens the runbook at this place among a dashboard's runbooks.
pub fn runbook_id(place: usize) -> usize {
    100 + place
}

pub fn runbook(place: usize, alert: &str, markdown: &str) -> Panel {
    let json = json!({ "id": runbook_id(place), "options": { "mode": "markdown", "content": markdown } });
    Panel::new("text", [alert, "The same runbook as `kubegap explain` prints."], [FULL_WIDTH, 13], json)
}
