//! Today's backlog as mutes that expire, for the configuration file.

use itertools::Itertools;

use super::json::quoted;
use super::summary::Report;
use crate::finding::Finding;
use crate::model::Time;

/// One mute for each check and object, so that nothing new is silenced. A transient state needs none.
pub fn render(report: &Report, until: Time) -> String {
    let backlog = report.findings().filter(|finding| !finding.recent);
    let backlog =
        backlog.sorted_by_key(|f| (&f.object, f.check)).dedup_by(|a, b| a.object == b.object && a.check == b.check);
    let entries: String = backlog.map(|finding| entry(finding, report.now, until)).collect();
    if entries.is_empty() { "mutes: []\n".into() } else { format!("mutes:\n{entries}") }
}

fn entry(finding: &Finding, now: Time, until: Time) -> String {
    let object = &finding.object;
    format!(
        "  - {{check: {}, namespace: {}, kind: {}, name: {}, reason: {}, until: \"{until}\"}}\n",
        finding.check,
        quoted(&object.namespace),
        quoted(&object.kind.to_string()),
        quoted(&object.name),
        quoted(&format!("backlog of {}: {}", &now.to_string()[..10], finding.reason)),
    )
}
