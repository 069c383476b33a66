//! The checks: pure functions of the state and the time, each declared beside its runbook.
//!
//! Rules, runbooks and `kubegap explain` are generated from these declarations.

pub mod advice;
mod context;
pub mod deletion;
mod evaluation;
mod evaluator;
mod first_seen;
pub mod hpa;
mod index;
mod inputs;
mod mutes;
pub mod pdb;
mod problems;
pub mod replicas;

use std::sync::LazyLock;
use std::time::Duration;

use itertools::Itertools;
use strum::{Display, VariantArray};

use crate::config::Config;
use crate::finding::{Advice, Finding};
use crate::kinds::{Builtin, Object};
use crate::model::{CheckId, Reason, Severity};
pub use context::Context;
pub use evaluation::{Depth, Evaluation};
pub use evaluator::Evaluator;
pub use first_seen::FirstSeen;
pub use problems::Problem;

pub struct Check {
    pub id: CheckId,
    /// One sentence, which is the alert's summary.
    pub summary: &'static str,
    /// Each reason that it gives, and what that means here.
    pub reasons: &'static [(Reason, &'static str)],
    /// The usual one. A finding may be graver or lesser.
    pub severity: Severity,
    /// How long a problem lasts before it alerts.
    pub wait: Duration,
    /// Whether healthy systems pass through this state, so that a young finding is only `recent`.
    pub transient: bool,
    /// The kinds without which it gives no verdict.
    pub needs: &'static [Builtin],
    /// Kinds that it does without where they were never granted, but waits for where they are lost.
    pub uses: &'static [Builtin],
    pub on_files: OnFiles,
    pub runbook: Runbook,
    pub evaluate: fn(&Context<'_>, &mut Findings),
}

/// What files must hold for a check to run, unless they are said to be the whole cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnFiles {
    /// Manifests decide it.
    Spec,
    /// A dump of a running cluster that holds each of these kinds.
    Status(&'static [Builtin]),
    /// It must prove an absence, which files cannot.
    Complete,
}

/// Markdown that reads well as plain text too.
pub struct Runbook {
    pub meaning: &'static str,
    pub impact: &'static str,
    pub diagnosis: &'static str,
    pub mitigation: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Family {
    Replicas,
    Pdb,
    Hpa,
    Deletion,
}

impl Family {
    pub fn checks(self) -> &'static [&'static Check] {
        match self {
            Self::Replicas => replicas::CHECKS,
            Self::Pdb => pdb::CHECKS,
            Self::Hpa => hpa::CHECKS,
            Self::Deletion => deletion::CHECKS,
        }
    }
}

pub fn all() -> impl Iterator<Item = &'static Check> {
    Family::VARIANTS.iter().flat_map(|family| family.checks()).copied()
}

pub fn declaration(id: CheckId) -> &'static Check {
    static BY_ID: LazyLock<Vec<&Check>> = LazyLock::new(|| all().sorted_by_key(|check| check.id).collect());
    BY_ID[id as usize]
}

impl Check {
    pub fn finding(&self, reason: Reason, object: &Object) -> Finding {
        debug_assert!(self.reasons.iter().any(|(declared, _)| *declared == reason), "{} gave {reason}", self.id);
        Finding { severity: self.severity, transient: self.transient, ..Finding::new(self.id, reason, object) }
    }

    pub fn is_enabled(&self, config: &Config) -> bool {
        config.checks.get(&self.id).and_then(|settings| settings.enabled).unwrap_or(true)
    }

    pub fn configured_wait(&self, config: &Config) -> Duration {
        config.checks.get(&self.id).and_then(|settings| settings.wait).unwrap_or(self.wait)
    }

    pub fn configured_severity(&self, config: &Config) -> Severity {
        config.checks.get(&self.id).and_then(|settings| settings.severity).unwrap_or(self.severity)
    }
}

/// Where a check puts what it finds.
pub struct Findings {
    depth: Depth,
    found: Vec<Finding>,
}

impl Findings {
    pub fn reserve(&mut self, more: usize) {
        self.found.reserve(more);
    }

    /// `advice` is called only if somebody will read it, which a scrape does not.
    pub fn add(&mut self, mut finding: Finding, advice: impl FnOnce() -> Advice) {
        if self.depth == Depth::Explained {
            finding.advice = advice().into();
        }
        self.found.push(finding);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_check_is_in_one_family() {
        assert_eq!(all().map(|check| check.id).sorted().collect_vec(), CheckId::VARIANTS);
        assert!(CheckId::VARIANTS.iter().all(|&id| declaration(id).id == id));
    }
}
