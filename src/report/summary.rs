//! What every output of `check` and the page show, copied out of the state so that no lock is held to render it.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::advice::counted;
use crate::checks::Context;
use crate::finding::{Finding, Root};
use crate::kinds::{Builtin, Object};
use crate::model::{CheckId, Coverage, ObjectRef, Resource, Severity, Text, Time, brief};
use crate::problems::Evaluation;
use crate::state::Table;

pub struct Report {
    pub now: Time,
    /// Gravest first, then oldest. Recent ones come last.
    pub problems: Vec<Problem>,
    pub muted: Vec<Finding>,
    /// The checks that ran on everything.
    pub evaluated: Vec<CheckId>,
    /// The others, each with why.
    pub not_evaluated: Vec<(CheckId, String)>,
    pub kinds: Vec<KindCoverage>,
    /// Objects that are known to exist but got no verdict, each with why.
    pub unjudged: Vec<(ObjectRef, String)>,
    pub objects: usize,
}

pub struct Problem {
    pub root: Root,
    pub severity: Severity,
    pub since: Option<Time>,
    pub recent: bool,
    /// Never empty. The problem is named after the first.
    pub findings: Vec<Finding>,
}

pub struct KindCoverage {
    pub resource: Resource,
    /// A namespace, or empty for the whole cluster.
    pub scope: Text,
    pub coverage: Coverage,
    pub cause: Text,
}

impl Report {
    pub fn new(context: &Context<'_>, evaluation: Evaluation) -> Self {
        let Evaluation { findings, muted, problems, outcomes, .. } = evaluation;
        let mut findings = findings.into_iter().map(Some).collect_vec();
        let problems = problems.into_iter().map(|problem| Problem {
            findings: problem.findings.iter().filter_map(|&index| findings[index].take()).collect(),
            root: problem.root,
            severity: problem.severity,
            since: problem.since,
            recent: problem.recent,
        });
        let kinds = context.state.watches().map(|watch| KindCoverage {
            resource: watch.resource.clone(),
            scope: watch.scope.clone(),
            coverage: watch.coverage,
            cause: watch.cause.clone(),
        });
        Self {
            now: context.now,
            problems: problems.collect(),
            muted,
            evaluated: outcomes.iter().filter(|outcome| outcome.lack.is_none()).map(|o| o.check.id).collect(),
            not_evaluated: outcomes.into_iter().filter_map(|o| Some((o.check.id, o.lack?))).collect(),
            kinds: kinds.collect(),
            unjudged: context.state.tables().flat_map(Table::unjudged).map(unjudged).collect(),
            objects: context.state.tables().filter_map(|table| table.count()).sum(),
        }
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.problems.iter().flat_map(|problem| &problem.findings)
    }

    /// Keeps the findings that `wanted` takes, and the problems that still have one.
    pub fn retain(&mut self, wanted: impl Fn(&Finding) -> bool) {
        self.muted.retain(&wanted);
        self.problems.retain_mut(|problem| {
            problem.findings.retain(&wanted);
            let Some(lead) = problem.findings.first() else { return false };
            let deciding = problem.findings.iter().filter(|finding| finding.recent == lead.recent);
            problem.severity = deciding.map(|finding| finding.severity).max().unwrap_or(lead.severity);
            problem.recent = lead.recent;
            true
        });
        self.problems.sort_by_key(|problem| (problem.recent, Reverse(problem.severity)));
    }

    /// For a check that has its inputs and yet could find nothing.
    pub fn withdraw(&mut self, check: CheckId, why: &str) {
        let withdrawn = self.evaluated.extract_if(.., |evaluated| *evaluated == check);
        self.not_evaluated.extend(withdrawn.map(|check| (check, why.to_owned())));
    }

    pub fn fails(&self, threshold: Severity) -> bool {
        self.findings().any(|finding| !finding.recent && finding.severity >= threshold)
    }

    /// The kinds that are not live.
    pub fn unread(&self) -> impl Iterator<Item = &KindCoverage> {
        self.kinds.iter().filter(|kind| kind.coverage != Coverage::Live)
    }

    /// Whether a kind that should be readable was not read.
    pub fn is_blind(&self) -> bool {
        self.unread().any(|kind| kind.coverage.is_awaited())
    }

    /// `for 2h5m`, where that is known.
    pub fn age(&self, since: Option<Time>) -> Option<String> {
        since.map(|since| format!("for {}", brief(self.now.since(since))))
    }

    /// `Ran 16 of 16 checks on 240 objects. 2 findings muted.`
    pub fn extent(&self) -> String {
        let checks = counted(self.evaluated.len() + self.not_evaluated.len(), "check");
        let ran = format!("Ran {} of {checks} on {}.", self.evaluated.len(), counted(self.objects, "object"));
        if self.muted.is_empty() { ran } else { format!("{ran} {} muted.", counted(self.muted.len(), "finding")) }
    }

    /// `2 critical, 1 warning, 3 recent`, without the zeroes.
    pub fn tally(&self) -> String {
        let counts = self.problems.iter().map(Problem::grade).dedup_with_count();
        counts.map(|(count, grade)| format!("{count} {grade}")).join(", ")
    }
}

impl Problem {
    pub fn lead(&self) -> &Finding {
        &self.findings[0]
    }

    /// Its severity, or `recent`.
    pub fn grade(&self) -> &'static str {
        if self.recent { "recent" } else { self.severity.into() }
    }

    /// The other findings that add something. Two reasons of one check may share their words.
    pub fn related(&self) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .unique_by(|finding| (&finding.object, &finding.component, finding.advice.message()))
            .skip(1)
    }

    /// The lead's message, after its object if that is not the root.
    pub fn message(&self) -> String {
        let lead = self.lead();
        if lead.is_own_root() { lead.advice.message() } else { self.about(lead) }
    }

    /// A finding's message, after whatever tells it from the problem as a whole.
    pub fn about(&self, finding: &Finding) -> String {
        let check = (finding.check != self.lead().check).then(|| finding.check.to_string());
        let object = (!finding.is_own_root()).then(|| title(&finding.object, &finding.component));
        let subject = check.into_iter().chain(object).join(" on ");
        [subject.as_str(), &finding.advice.message()].into_iter().filter(|part| !part.is_empty()).join(": ")
    }

    pub fn title(&self) -> String {
        title(&self.root.object, &self.root.component)
    }
}

impl KindCoverage {
    /// `deployments.apps in shop`.
    pub fn name(&self) -> String {
        let Resource { kind, plural, .. } = &self.resource;
        let resource = if plural.is_empty() { kind.name() } else { plural };
        let name = [resource, kind.group()].into_iter().filter(|part| !part.is_empty()).join(".");
        if self.scope.is_empty() { name } else { format!("{name} in {}", self.scope) }
    }
}

/// `Deployment shop/web`, with the component in brackets if there is one.
pub fn title(object: &ObjectRef, component: &str) -> String {
    if component.is_empty() { object.to_string() } else { format!("{object} [{component}]") }
}

/// Whether the finding is on the namespace, on something in it, or is to be fixed there.
pub fn concerns(finding: &Finding, namespace: &str) -> bool {
    let is_in = |object: &ObjectRef| {
        object.namespace == namespace || (object.kind.is(Builtin::Namespace) && object.name == namespace)
    };
    is_in(&finding.object) || is_in(&finding.root.object)
}

fn unjudged(object: &Object) -> (ObjectRef, String) {
    let why = match &object.facts().failure {
        Some((profile, cause)) => format!("the profile {profile} failed on it: {cause}"),
        None => "it could not be decoded".into(),
    };
    (object.reference(), why)
}
