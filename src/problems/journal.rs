//! What `serve` has seen come and go: one line in the log for each change, and the problems that were lately resolved.

use std::collections::VecDeque;
use std::time::Duration;

use foldhash::HashMap;

use super::Evaluation;
use super::warnings::{every_warning, shortened};
use crate::checks::{Context, declaration};
use crate::finding::Root;
use crate::model::{CheckId, Reason, Severity, Time};

const MOST_RESOLVED: usize = 200;
const RESOLVED_FOR: Duration = Duration::from_hours(24);
/// Finding what matches nothing takes a pass over every object, which not every scrape should pay for.
const WARN_EVERY: Duration = Duration::from_mins(1);

#[derive(Default)]
pub struct Journal {
    open: HashMap<(Root, CheckId), Open>,
    /// Newest first.
    resolved: VecDeque<Resolved>,
    /// The version and the time of the latest state that it has seen.
    latest: Option<(u64, Time)>,
    /// The configuration and the time of the latest search for warnings.
    warned: Option<(u64, Time)>,
    warnings: Vec<String>,
    pub warning_count: usize,
}

struct Open {
    severity: Severity,
    reason: Reason,
    summary: String,
    since: Option<Time>,
}

#[derive(Clone, Debug)]
pub struct Resolved {
    pub root: Root,
    pub check: CheckId,
    pub severity: Severity,
    pub summary: String,
    pub since: Option<Time>,
    pub ended: Time,
}

impl Journal {
    /// Whether scrapes have left it behind.
    pub fn is_behind(&self, config_digest: u64, now: Time) -> bool {
        self.warned.is_some_and(|(digest, _)| digest != config_digest)
            || self.latest.is_none_or(|(_, at)| now.since(at) > WARN_EVERY)
    }

    pub fn resolved(&self, now: Time) -> Vec<Resolved> {
        self.resolved.iter().take_while(|problem| now.since(problem.ended) < RESOLVED_FOR).cloned().collect()
    }

    pub fn record(&mut self, context: &Context<'_>, evaluation: &Evaluation) {
        // Of two evaluations side by side, the one that began first may end last.
        if self.latest.is_some_and(|(version, _)| version > context.state.version) {
            return;
        }
        self.latest = Some((context.state.version, context.now));
        self.record_warnings(context, evaluation);

        let mut earlier = std::mem::take(&mut self.open);
        for problem in &evaluation.problems {
            let (key, lead) = ((problem.root.clone(), problem.check), evaluation.lead(problem));
            let before = earlier.remove(&key);
            if before.is_none() && problem.recent {
                continue;
            }
            let summary = problem.summary(&evaluation.findings).or_else(|| Some(before.as_ref()?.summary.clone()));
            let now = Open {
                severity: problem.severity,
                reason: lead.reason,
                summary: summary.unwrap_or_else(|| declaration(problem.check).summary.to_owned()),
                since: before.as_ref().map_or(problem.since, |before| before.since),
            };
            match before {
                None => log("opened", &key, &now),
                Some(before) if before.gist() != now.gist() => log("changed", &key, &now),
                Some(_) => {}
            }
            self.open.insert(key, now);
        }
        for (key, open) in earlier {
            if evaluation.outcomes.iter().any(|outcome| outcome.check.id == key.1 && outcome.lack.is_some()) {
                self.open.insert(key, open);
            } else {
                log("closed", &key, &open);
                let ((root, check), Open { severity, summary, since, .. }) = (key, open);
                self.resolved.push_front(Resolved { root, check, severity, summary, since, ended: context.now });
                self.resolved.truncate(MOST_RESOLVED);
            }
        }
    }

    fn record_warnings(&mut self, context: &Context<'_>, evaluation: &Evaluation) {
        let digest = context.config.digest;
        if self.warned.is_some_and(|(warned, at)| warned == digest && context.now.since(at) < WARN_EVERY) {
            return;
        }
        if !context.state.is_ready() {
            return;
        }
        self.warned = Some((digest, context.now));
        let all = every_warning(context, evaluation);
        let earlier = std::mem::replace(&mut self.warnings, shortened(&all));
        self.warning_count = all.len();
        self.warnings
            .iter()
            .filter(|warning| !earlier.contains(warning))
            .for_each(|warning| tracing::warn!("{warning}"));
    }
}

impl Open {
    fn gist(&self) -> (Severity, Reason, &str) {
        (self.severity, self.reason, &self.summary)
    }
}

fn log(change: &str, (Root { object, component }, check): &(Root, CheckId), problem: &Open) {
    fn given(text: &str) -> Option<&str> {
        (!text.is_empty()).then_some(text)
    }
    tracing::info!(
        %check,
        severity = %problem.severity,
        reason = %problem.reason,
        namespace = given(&object.namespace),
        kind = %object.kind,
        name = object.name.as_str(),
        component = given(component),
        since = problem.since.map(tracing::field::display),
        summary = problem.summary,
        "problem {change}"
    );
}
