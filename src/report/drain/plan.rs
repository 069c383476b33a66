//! The plan of `plan-drain`.

use itertools::Itertools;
use serde_json::{Value, json};

use super::parts::{self, all_named, named, remarks, remarks_json};
use crate::advice::counted;
use crate::drain::{Batch, Blocked, Plan};
use crate::report::json::pretty;
use crate::report::layout::Layout;
use crate::report::style::{BAD, BOLD, PLAIN, paint};

/// Blocked nodes come first. `is_partial` says that the source was files, which may leave objects out.
pub fn table(plan: &Plan<'_>, is_partial: bool, layout: Layout<'_>) -> String {
    let alike = plan.blocked.iter().into_group_map_by(|blocked| (blocked.advice.message(), blocked.advice.fix()));
    let blocked = alike.into_values().sorted_by_key(|alike| &alike[0].node.name).map(|alike| {
        let nodes = alike.iter().map(|blocked| &blocked.node.name).join(", ");
        let budget = alike[0].budget.filter(|_| alike[0].reason == "budget").map(|budget| budget.reference());
        let verdict = budget.map_or("blocked".into(), |budget| format!("blocked by {budget}"));
        let heading = format!("{}  {}", paint(BOLD, nodes), paint(BAD, verdict));
        [heading].into_iter().chain(parts::advice(&alike[0].advice, layout)).collect_vec()
    });
    let common = parts::common_flags(&plan.batches.iter().map(|batch| &batch.evictions).collect_vec());
    let batches = plan.batches.iter().zip(1..).map(|(batch, number)| {
        let mut lines = vec![
            format!("{}  {}", paint(BOLD, format!("Batch {number}")), parts::to_evict(&batch.evictions)),
            layout.field("Nodes", &batch.nodes.iter().map(|node| &node.name).join(" ")),
        ];
        lines.extend(remarks("Waits", &batch.waiting, layout));
        lines.extend(remarks("Maybe", &batch.undecided, layout));
        lines.extend(remarks("Down", &batch.downtime, layout));
        lines.extend(parts::evictions(&batch.evictions, &common, layout));
        lines
    });
    let flags = common.iter().map(|(flag, pods)| parts::flag(*flag, pods, layout));
    let every = (!common.is_empty()).then(|| [paint(BOLD, "Every batch")].into_iter().chain(flags).collect());
    parts::page(blocked.chain(batches).chain(every).collect(), tally(plan, layout), is_partial)
}

fn tally(plan: &Plan<'_>, layout: Layout<'_>) -> Vec<String> {
    let drained: usize = plan.batches.iter().map(|batch| batch.nodes.len()).sum();
    let nodes = counted(drained + plan.blocked.len(), "node");
    let batches = match plan.batches.len() {
        0 => String::new(),
        1 => ", in 1 batch".into(),
        batches => format!(", in {batches} batches"),
    };
    let verb = if plan.upgrade.removes { "removed" } else { "drained" };
    let surge = plan.better_surge.map(|(surge, freed)| match plan.blocked.len() - freed {
        0 => format!("With --surge {surge}, all of them can."),
        _ => format!("With --surge {surge}, {freed} more can."),
    });
    let undecided: usize = plan.batches.iter().map(|batch| batch.undecided.len()).sum();
    let undecided = (undecided > 0).then(|| format!("The plan cannot vouch for {}.", counted(undecided, "pod")));
    let returns = (!plan.upgrade.removes && plan.batches.len() > 1)
        .then(|| "Begin a batch once the last one's nodes are back and all pods are ready.".to_owned());
    let notes = [surge, undecided, returns].into_iter().flatten().map(|note| layout.paragraph("", PLAIN, &note));
    [paint(BOLD, format!("{drained} of {nodes} can be {verb}{batches}."))].into_iter().chain(notes).collect()
}

pub fn json(plan: &Plan<'_>, is_partial: bool) -> serde_json::Result<String> {
    let batch = |batch: &Batch<'_>| {
        let fields = json!({
            "nodes": batch.nodes.iter().map(|node| &node.name).collect_vec(),
            "waiting": remarks_json(&batch.waiting),
            "undecided": remarks_json(&batch.undecided),
            "downtime": remarks_json(&batch.downtime),
        });
        parts::with_evictions(fields, &batch.evictions)
    };
    let blocked = |blocked: &Blocked<'_>| {
        json!({
            "name": blocked.node.name,
            "reason": blocked.reason,
            "budget": blocked.budget.map(named),
            "pods": all_named(&blocked.pods),
            "message": blocked.advice.message(),
            "fix": blocked.advice.fix(),
        })
    };
    pretty(&json!({
        "batches": plan.batches.iter().map(batch).collect::<Value>(),
        "blocked": plan.blocked.iter().map(blocked).collect::<Value>(),
        "surgeNeeded": plan.better_surge.map(|(surge, _)| surge),
        "partial": is_partial,
    }))
}
