//! The one resolver. It dates the checks' findings, follows each to its root, and groups them into problems: what one
//! person ends with one action, and so what alerts once. Every output shows its result.

mod dates;
mod evaluator;
mod grouping;
mod journal;
mod labels;
mod mutes;
mod roots;
mod settings;
mod warnings;

use std::collections::BTreeSet;

use parking_lot::Mutex;

use crate::checks::{Check, Context, Depth};
use crate::finding::Finding;
use crate::model::CheckId;
pub use dates::FirstSeen;
pub use evaluator::Evaluator;
pub use grouping::{Problem, news};
pub use journal::{Journal, Resolved};
pub use mutes::{Muting, mute_of};
pub use warnings::warnings;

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
    fn of(
        mut findings: Vec<Finding>,
        outcomes: Vec<Outcome>,
        depth: Depth,
        context: &Context<'_>,
        first_seen: Option<&Mutex<FirstSeen>>,
    ) -> Self {
        findings.sort_by(|a, b| identity(a).cmp(&identity(b)));
        findings.dedup_by(|a, b| identity(a) == identity(b));
        let withdrawn: BTreeSet<CheckId> = outcomes.iter().filter(|o| o.lack.is_some()).map(|o| o.check.id).collect();
        dates::date(&mut findings, &withdrawn, context, first_seen);
        findings.iter_mut().for_each(|finding| settings::apply_wait(finding, context));
        let edges = roots::resolve(&mut findings);
        dates::restart_after_cluster_faults(&mut findings, context, first_seen);
        findings.iter_mut().for_each(|finding| settings::apply_policies(finding, context));
        edges.pass_steps_up(&mut findings);
        if depth == Depth::Explained {
            edges.draw_chains(&mut findings);
        }
        let muted = findings.extract_if(.., |finding| mutes::is_muted(finding, context)).collect();
        Self { problems: grouping::group(&findings, context), findings, muted, outcomes }
    }

    /// The finding that a problem is named after.
    pub fn lead(&self, problem: &Problem) -> &Finding {
        &self.findings[problem.findings[0]]
    }
}

/// Whether a finding that stands alone is still within its wait. A drain asks this even if the check is off or muted.
pub fn is_recent(mut finding: Finding, context: &Context<'_>) -> bool {
    dates::date(std::slice::from_mut(&mut finding), &BTreeSet::new(), context, None);
    settings::apply_wait(&mut finding, context);
    settings::apply_policies(&mut finding, context);
    finding.recent
}

fn identity(finding: &Finding) -> impl Ord {
    (&finding.object, &finding.component, finding.check, finding.reason)
}
