//! Dates the findings: by their timestamps, and where those do not say, by when this process first saw them.

use std::collections::BTreeSet;
use std::time::Duration;

use foldhash::{HashMap, HashMapExt};
use parking_lot::Mutex;

use crate::checks::{Context, declaration};
use crate::finding::{Date, Finding};
use crate::model::{CheckId, Coverage, ObjectRef, Text, Time};

/// A finding may rightly show this long after its timestamp: controllers lag, and clocks differ.
const LAG: Duration = Duration::from_mins(1);

#[derive(Clone, Default)]
pub struct FirstSeen {
    /// The reason is not part of the key, so that a change of reason does not start the wait again.
    dates: HashMap<(ObjectRef, Text, CheckId), Time>,
    /// The findings that have had the cluster as their root, and when that ended.
    recovering: HashMap<(ObjectRef, Text, CheckId), Option<Time>>,
    /// When the evaluation before was, and how many watches were live for it.
    last_evaluation: Option<(Time, usize)>,
    /// Of the state that it saw.
    version: u64,
}

/// A command that reads once has no `first_seen`, and leaves undated what no timestamp dates.
pub fn date(
    findings: &mut [Finding],
    withdrawn: &BTreeSet<CheckId>,
    context: &Context<'_>,
    first_seen: Option<&Mutex<FirstSeen>>,
) {
    for finding in findings.iter_mut() {
        finding.since = match finding.date {
            Date::Exact(time) | Date::NotBefore(time) => Some(time),
            Date::Unknown => None,
        };
    }
    match first_seen.map(Mutex::lock) {
        // The page and a scrape evaluate at once, and the older snapshot must not undo what the newer has seen.
        Some(seen) if context.state.version < seen.version => seen.clone().date(findings, withdrawn, context),
        Some(mut seen) => seen.date(findings, withdrawn, context),
        None => {}
    }
    findings.iter_mut().for_each(|finding| finding.since = finding.since.map(|since| since.min(context.now)));
}

/// A node is ready again some moments before its pods are. Their workloads are then short on their own account, with
/// timestamps as old as the outage, so their wait starts again.
pub fn restart_after_cluster_faults(
    findings: &mut [Finding],
    context: &Context<'_>,
    first_seen: Option<&Mutex<FirstSeen>>,
) {
    let Some(mut seen) = first_seen.map(Mutex::lock) else { return };
    let (cluster, mut recovering) = (ObjectRef::cluster(), HashMap::new());
    for finding in findings {
        let key = || (finding.object.clone(), finding.component.clone(), finding.check);
        if finding.root.object == cluster {
            recovering.insert(key(), None);
        } else if let Some(ended) = (!seen.recovering.is_empty()).then(|| seen.recovering.get(&key())).flatten() {
            let ended = ended.or(Some(context.now));
            recovering.insert(key(), ended);
            finding.since = finding.since.max(ended);
        }
    }
    if context.state.version >= seen.version {
        seen.recovering = recovering;
    }
}

impl FirstSeen {
    /// Findings that have cleared are forgotten. Those that got no verdict may not have, and keep their dates.
    fn date(&mut self, findings: &mut [Finding], withdrawn: &BTreeSet<CheckId>, context: &Context<'_>) {
        let (now, live) = (context.now, context.state.watches().filter(|w| w.coverage == Coverage::Live).count());
        // An evaluation that saw less proves no absence.
        let last_absent = self.last_evaluation.replace((now, live)).filter(|(_, was)| *was == live).map(|(at, _)| at);
        self.version = context.state.version;
        let room = self.dates.len();
        let mut earlier = std::mem::replace(&mut self.dates, HashMap::with_capacity(room));
        for finding in findings.iter_mut() {
            // A timestamp in the future would put the alert off for as long as its writer liked.
            let stamped = finding.since.filter(|since| *since <= now);
            if stamped.is_some() && matches!(finding.date, Date::Exact(_)) {
                continue;
            }
            let key = (finding.object.clone(), finding.component.clone(), finding.check);
            let unless_long_before = |seen: Option<Time>| stamped.filter(|since| Some(since.plus(LAG)) >= seen);
            let first = earlier.get(&key).copied().or_else(|| unless_long_before(last_absent)).unwrap_or(now);
            finding.since = unless_long_before(Some(first)).or(Some(first));
            self.dates.insert(key, first);
        }
        let judged: BTreeSet<(CheckId, &Text)> = (findings.iter())
            .filter(|finding| withdrawn.contains(&finding.check))
            .map(|finding| (finding.check, &finding.object.namespace))
            .collect();
        earlier.retain(|key @ (object, _, check), _| {
            let is_withdrawn = withdrawn.contains(check) && !judged.contains(&(*check, &object.namespace));
            !self.dates.contains_key(key) && (is_withdrawn || declaration(*check).is_blind_to(context.state, object))
        });
        self.dates.extend(earlier);
    }
}
