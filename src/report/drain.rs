//! Drain forecasts, for a terminal and as JSON.

use anstyle::Style;
use itertools::Itertools;
use serde_json::{Value, json};

use super::json::pretty;
use super::style::{BAD, BOLD, DIM, GOOD, NOTE, WARN, paint};
use super::table::field;
use crate::advice::{counted, some_of};
use crate::checks::pdb::forecast::{Flag, Forecast, Hold, Outlook};
use crate::kinds::Object;

/// `is_partial` says that the source was files, which may leave out pods and budgets.
pub fn table(forecasts: &[Forecast<'_>], is_partial: bool, width: Option<usize>) -> String {
    let blocks = forecasts.iter().map(|forecast| lines_of(forecast, width));
    let mut ending = vec![paint(BOLD, tally(forecasts))];
    if is_partial {
        ending.push(paint(DIM, "Only the pods and budgets in the files were considered."));
    }
    blocks.chain([ending]).map(|lines| lines.join("\n") + "\n").join("\n")
}

fn lines_of(forecast: &Forecast<'_>, width: Option<usize>) -> Vec<String> {
    let (style, verdict) = verdict(forecast.outlook());
    let evicts = paint(DIM, format!("{} to evict", counted(forecast.evicts, "pod")));
    let mut lines = vec![format!("{}  {}  {evicts}", paint(BOLD, &forecast.node.name), paint(style, verdict))];
    for hold in &forecast.holds {
        lines.extend(lines_of_hold(hold, width));
    }
    let flags = forecast.flags.iter().map(|(flag, pods)| {
        field("Flag", &format!("kubectl drain needs {flag}, which {}: {}.", effect(*flag), some_of(names(pods))), width)
    });
    let annotations = forecast.annotations.iter().map(|(annotation, pods)| {
        let pods = some_of(names(pods));
        field("Note", &format!("A node autoscaler will not move {pods}, annotated {annotation}."), width)
    });
    lines.into_iter().chain(flags).chain(annotations).collect()
}

fn lines_of_hold(hold: &Hold<'_>, width: Option<usize>) -> [String; 4] {
    let (style, verdict) = verdict(hold.outlook);
    let cause = hold.budget.map_or_else(|| "Pods that cannot end".into(), |budget| budget.reference().to_string());
    [
        format!("  {}  {}", paint(BOLD, cause), paint(style, verdict)),
        field("Pods", &names(&hold.pods).join(", "), width),
        field("Why", &hold.advice.message(), width),
        field("Fix", &hold.advice.fix(), width),
    ]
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

fn effect(flag: Flag) -> &'static str {
    match flag {
        Flag::Force => "deletes pods that nothing recreates",
        Flag::DeleteEmptyDirData => "loses what pods keep in emptyDir volumes",
        Flag::IgnoreDaemonSets => "leaves DaemonSet pods running",
    }
}

fn tally(forecasts: &[Forecast<'_>]) -> String {
    let can = forecasts.iter().filter(|forecast| forecast.outlook() <= Outlook::Waits).count();
    let alone = if forecasts.len() > 1 { ", each taken alone" } else { "" };
    format!("{can} of {} can be drained{alone}.", counted(forecasts.len(), "node"))
}

fn names(pods: &[&Object]) -> impl Iterator<Item = String> {
    pods.iter().map(|pod| format!("{}/{}", pod.namespace, pod.name))
}

pub fn json(forecasts: &[Forecast<'_>], is_partial: bool) -> serde_json::Result<String> {
    let named = |object: &Object| json!({ "namespace": object.namespace, "name": object.name });
    let all_named = |pods: &[&Object]| pods.iter().map(|pod| named(pod)).collect::<Value>();
    let hold = |hold: &Hold<'_>| {
        json!({
            "verdict": hold.outlook,
            "budget": hold.budget.map(named),
            "pods": all_named(&hold.pods),
            "message": hold.advice.message(),
            "fix": hold.advice.fix(),
        })
    };
    let node = |forecast: &Forecast<'_>| {
        let flags =
            forecast.flags.iter().map(|(flag, pods)| json!({ "flag": flag.to_string(), "pods": all_named(pods) }));
        let annotations = forecast
            .annotations
            .iter()
            .map(|(annotation, pods)| json!({ "annotation": annotation, "pods": all_named(pods) }));
        json!({
            "name": forecast.node.name,
            "verdict": forecast.outlook(),
            "evicts": forecast.evicts,
            "holds": forecast.holds.iter().map(hold).collect::<Value>(),
            "needsFlags": flags.collect::<Value>(),
            "autoscalerWillNotMove": annotations.collect::<Value>(),
        })
    };
    pretty(&json!({ "nodes": forecasts.iter().map(node).collect::<Value>(), "partial": is_partial }))
}
