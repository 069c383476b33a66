//! What the checks found, dated, muted and grouped into problems.

use std::collections::BTreeSet;

use super::{Check, Context, FirstSeen, Problem, declaration, mutes, problems};
use crate::finding::Finding;
use crate::model::CheckId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Findings have no message and no fix.
    Counted,
    Explained,
}

pub struct Evaluation {
    /// Not muted. In the order of object, component and check.
    pub findings: Vec<Finding>,
    pub muted: Vec<Finding>,
    /// Gravest first, then oldest.
    pub problems: Vec<Problem>,
    /// One for each enabled check.
    pub outcomes: Vec<Outcome>,
}

pub struct Outcome {
    pub check: &'static Check,
    /// Why the check gave no verdict, on some namespace or on all.
    pub lack: Option<String>,
}

impl Evaluation {
    pub(super) fn of(
        mut findings: Vec<Finding>,
        outcomes: Vec<Outcome>,
        context: &Context<'_>,
        first_seen: Option<&parking_lot::Mutex<FirstSeen>>,
    ) -> Self {
        findings.sort_by(|a, b| identity(a).cmp(&identity(b)));
        findings.dedup_by(|a, b| identity(a) == identity(b));

        if let Some(first_seen) = first_seen {
            let withdrawn: BTreeSet<CheckId> =
                outcomes.iter().filter(|o| o.lack.is_some()).map(|o| o.check.id).collect();
            first_seen.lock().date(&mut findings, &withdrawn, context);
        }
        findings.iter_mut().for_each(|finding| apply_settings(finding, context));
        problems::follow_roots(&mut findings);

        let muted = findings.extract_if(.., |finding| mutes::is_muted(finding, context)).collect();
        Self { problems: problems::group(&findings, context), findings, muted, outcomes }
    }

    /// The finding that a problem is named after.
    pub fn lead(&self, problem: &Problem) -> &Finding {
        &self.findings[problem.findings[0]]
    }
}

fn identity(finding: &Finding) -> impl Ord {
    (&finding.object, &finding.component, finding.check, finding.reason)
}

fn apply_settings(finding: &mut Finding, context: &Context<'_>) {
    let check = declaration(finding.check);
    if finding.severity == check.severity {
        finding.severity = check.configured_severity(context.config);
    }
    finding.since = finding.since.map(|since| since.min(context.now));
    let is_young = finding.since.is_some_and(|since| context.now.since(since) < check.configured_wait(context.config));
    finding.recent = finding.transient && is_young;
}
