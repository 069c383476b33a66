//! The forecast of `can-drain`.

use std::cmp::Reverse;

use anstyle::Style;
use foldhash::HashMap;
use itertools::Itertools;
use serde_json::{Value, json};

use super::parts::{self, all_named, named, names, remarks, remarks_json};
use crate::advice::counted;
use crate::drain::{Forecast, HeldPods, Outlook};
use crate::model::Text;
use crate::report::json::pretty;
use crate::report::layout::Layout;
use crate::report::style::{BAD, BOLD, GOOD, NOTE, WARN, paint};

/// The worst nodes come first. `is_partial` says that the source was files, which may leave objects out.
pub fn table(forecasts: &[Forecast<'_>], is_partial: bool, layout: Layout<'_>) -> String {
    let common = parts::common_flags(&forecasts.iter().map(|forecast| &forecast.evictions).collect_vec());
    let gravity = |forecast: &&Forecast<'_>| {
        let is_harmed = [&forecast.strands, &forecast.undecided, &forecast.downtime].map(|remarks| !remarks.is_empty());
        Reverse((forecast.outlook().max(Outlook::Waits), is_harmed, forecast.outlook()))
    };
    let mut said = HashMap::default();
    let blocks = forecasts.iter().sorted_by_key(gravity).map(|forecast| {
        let mut lines = vec![heading(forecast)];
        for hold in &forecast.holds {
            let first = said.entry((hold.budget.map(std::ptr::from_ref), hold.advice.message(), hold.advice.fix()));
            let first = *first.or_insert(&forecast.node.name);
            lines.extend(lines_of_hold(hold, Some(first).filter(|first| **first != forecast.node.name), layout));
        }
        lines.extend(remarks("Stuck", &forecast.strands, layout));
        lines.extend(remarks("Maybe", &forecast.undecided, layout));
        lines.extend(remarks("Down", &forecast.downtime, layout));
        lines.extend(parts::evictions(&forecast.evictions, &common, layout));
        lines
    });
    let mut blocks = blocks.collect_vec();
    if !common.is_empty() {
        let flags = common.iter().map(|(flag, pods)| parts::flag(*flag, pods, layout));
        blocks.push([paint(BOLD, "Every node")].into_iter().chain(flags).collect());
    }
    parts::page(blocks, tally(forecasts), is_partial)
}

fn heading(forecast: &Forecast<'_>) -> String {
    let (style, verdict) = match (verdict(forecast.outlook()), forecast.strands.len()) {
        ((_, verdict), pods @ 1..) if forecast.outlook() <= Outlook::Waits => {
            (WARN, format!("{verdict}, but strands {}", counted(pods, "pod")))
        }
        ((style, verdict), _) => (style, verdict.into()),
    };
    format!("{}  {}  {}", paint(BOLD, &forecast.node.name), paint(style, verdict), parts::to_evict(&forecast.evictions))
}

/// `said_of` is an earlier node that has the same advice.
fn lines_of_hold(hold: &HeldPods<'_>, said_of: Option<&Text>, layout: Layout<'_>) -> Vec<String> {
    let (style, verdict) = verdict(hold.outlook);
    let cause = hold.budget.map_or_else(|| "Pods that cannot end".into(), |budget| budget.reference().to_string());
    let heading = format!("  {}  {}", paint(BOLD, cause), paint(style, verdict));
    let advice = match said_of {
        Some(node) => vec![layout.field("Why", &format!("As on {node}."))],
        None => parts::advice(&hold.advice, layout),
    };
    [heading, layout.field("Pods", &names(&hold.pods).join(", "))].into_iter().chain(advice).collect()
}

fn verdict(outlook: Outlook) -> (Style, &'static str) {
    match outlook {
        Outlook::Drains => (GOOD, "will drain"),
        Outlook::Waits => (NOTE, "will wait, then drain"),
        Outlook::Unknown => (WARN, "cannot be foreseen"),
        Outlook::Blocked => (WARN, "blocked for now"),
        Outlook::Never => (BAD, "will never finish"),
    }
}

fn tally(forecasts: &[Forecast<'_>]) -> Vec<String> {
    let can = forecasts.iter().filter(|forecast| forecast.outlook() <= Outlook::Waits).collect_vec();
    let alone = if forecasts.len() > 1 { ", each taken alone" } else { "" };
    let mut sum = format!("{} of {} can be drained{alone}.", can.len(), counted(forecasts.len(), "node"));
    match can.iter().map(|forecast| forecast.strands.len()).sum::<usize>() {
        0 => {}
        pods => sum += &format!(" That strands {}.", counted(pods, "pod")),
    }
    let together = (forecasts.len() > 1).then(|| "kubegap plan-drain takes them together.".to_owned());
    [paint(BOLD, sum)].into_iter().chain(together).collect()
}

pub fn json(forecasts: &[Forecast<'_>], is_partial: bool) -> serde_json::Result<String> {
    let hold = |hold: &HeldPods<'_>| {
        json!({
            "verdict": hold.outlook,
            "budget": hold.budget.map(named),
            "pods": all_named(&hold.pods),
            "message": hold.advice.message(),
            "fix": hold.advice.fix(),
        })
    };
    let node = |forecast: &Forecast<'_>| {
        let fields = json!({
            "name": forecast.node.name,
            "verdict": forecast.outlook(),
            "holds": forecast.holds.iter().map(hold).collect::<Value>(),
            "strands": remarks_json(&forecast.strands),
            "undecided": remarks_json(&forecast.undecided),
            "downtime": remarks_json(&forecast.downtime),
        });
        parts::with_evictions(fields, &forecast.evictions)
    };
    pretty(&json!({ "nodes": forecasts.iter().map(node).collect::<Value>(), "partial": is_partial }))
}
