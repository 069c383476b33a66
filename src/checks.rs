//! The checks. Each finds a symptom on one object, and is declared beside its runbook in its family's folder.
//!
//! Rules, runbooks and `kubegap explain` are generated from these declarations.

mod alert;
pub mod deletion;
pub mod hpa;
mod inputs;
pub mod pdb;
pub mod reconcile;
pub mod replicas;
mod webhook;

use std::cell::OnceCell;
use std::ops::Deref;
use std::sync::LazyLock;
use std::time::Duration;

use foldhash::HashMap;
use itertools::Itertools;
use strum::{Display, VariantArray};

use crate::advice::Advice;
use crate::config::Config;
use crate::finding::{Explanation, Finding};
use crate::kinds::{Builtin, Object};
use crate::model::{CheckId, Reason, Severity, Text, Time};
use crate::snapshot::Snapshot;
use crate::state::State;
pub use alert::{AfterRestart, AlertTraits, MixinOverlap};

macro_rules! families {
    ($($family:ident = $module:ident $(with $survey:ident)?,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Display, VariantArray)]
        #[strum(serialize_all = "lowercase")]
        pub enum Family { $($family,)* }

        impl Family {
            pub fn checks(self) -> &'static [&'static Check] {
                match self { $(Self::$family => $module::CHECKS,)* }
            }
        }

        /// A snapshot, and the joins that a family's checks and metrics share. Each is made when it is first asked for.
        pub struct Context<'s> {
            snapshot: Snapshot<'s>,
            $($($module: OnceCell<$module::$survey<'s>>,)?)*
        }

        impl<'s> Context<'s> {
            pub fn new(state: &'s State, now: Time) -> Self {
                Self { snapshot: Snapshot::new(state, now), $($($module: OnceCell::<$module::$survey<'s>>::new(),)?)* }
            }

            $($(pub fn $module(&self) -> &$module::$survey<'s> {
                debug_assert!($module::SURVEYED.iter().all(|kind| self.state.may_read(kind.kind())), "undeclared kinds");
                self.$module.get_or_init(|| self.state.reading($module::SURVEYED, || $module::$survey::new(self)))
            })?)*
        }
    };
}

families! {
    Replicas = replicas with ReplicaSurvey,
    Pdb = pdb with BudgetSurvey,
    Hpa = hpa with AutoscalerSurvey,
    Deletion = deletion with DeletionSurvey,
    Reconcile = reconcile,
    Webhook = webhook,
}

impl<'s> Deref for Context<'s> {
    type Target = Snapshot<'s>;

    fn deref(&self) -> &Snapshot<'s> {
        &self.snapshot
    }
}

pub struct Check {
    pub id: CheckId,
    /// One sentence, for the runbook, and for an alert whose problem has no words of its own.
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
    /// Kinds that only add to what it says. It can read no built-in kind beyond these three lists.
    pub consults: &'static [Builtin],
    pub on_files: OnFiles,
    pub alert: AlertTraits,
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
    /// It judges changes, which only a watch shows.
    Changes,
}

/// Markdown that reads well as plain text too.
pub struct Runbook {
    pub meaning: &'static str,
    pub impact: &'static str,
    pub diagnosis: &'static str,
    pub mitigation: &'static str,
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
        Finding {
            severity: self.severity,
            transient: self.transient,
            wait: self.wait,
            ..Finding::new(self.id, reason, object)
        }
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// For a scrape: only findings that may get a series have advice, and none has a chain.
    Counted,
    Explained,
}

/// Past the cap, a namespace's first findings still get advice, since namespaces take turns at the series.
const EXPLAINED_IN_EACH_NAMESPACE: usize = 4;

/// Where a check puts what it finds.
pub struct Findings {
    pub found: Vec<Finding>,
    /// How many findings of one check and severity get advice.
    most_explained: usize,
    /// By check, severity and namespace, and under no namespace for all of them.
    explained: HashMap<(CheckId, Severity, Option<Text>), usize>,
}

impl Findings {
    pub fn new(depth: Depth, config: &Config) -> Self {
        let most_explained = if depth == Depth::Counted { config.max_series_per_check } else { usize::MAX };
        Self { found: Vec::new(), most_explained, explained: HashMap::default() }
    }

    pub fn reserve(&mut self, more: usize) {
        self.found.reserve(more);
    }

    /// `advice` is called only if somebody may read it.
    pub fn add(&mut self, mut finding: Finding, advice: impl FnOnce() -> Advice) {
        let [in_all, in_namespace] = [None, Some(finding.object.namespace.clone())].map(|scope| {
            *self.explained.entry((finding.check, finding.severity, scope)).and_modify(|count| *count += 1).or_insert(1)
        });
        if in_all <= self.most_explained || in_namespace <= EXPLAINED_IN_EACH_NAMESPACE {
            finding.advice = Explanation(Some(Box::new(advice())));
        }
        self.found.push(finding);
    }
}
