//! What every output of `check` and the page show, copied out of the state.

use std::collections::HashSet;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::advice::{counted, some_of};
use crate::checks::Context;
use crate::finding::{Finding, Root};
use crate::kinds::{Builtin, Object};
use crate::model::{CheckId, Coverage, ObjectRef, Resource, Severity, Text, Time};
use crate::problems::{self, Evaluation, Muting};
use crate::state::Table;

/// Of one cluster.
pub struct Report {
    /// The kubeconfig's context, if the user named it.
    pub context: Option<String>,
    /// Why this cluster of a fleet could not be read at all.
    pub failure: Option<String>,
    pub now: Time,
    /// By [`ReportedProblem::rank`], then oldest first.
    pub problems: Vec<ReportedProblem>,
    pub muted: Vec<(Finding, Option<Muting>)>,
    /// About the configuration, as whole sentences.
    pub warnings: Vec<String>,
    /// The checks that ran on everything.
    pub evaluated: Vec<CheckId>,
    /// The others, each with why.
    pub not_evaluated: Vec<(CheckId, String)>,
    pub kinds: Vec<KindCoverage>,
    /// Objects that are known to exist but got no verdict, each with why.
    pub unjudged: Vec<(ObjectRef, String)>,
    pub objects: usize,
}

/// A problem that owns its findings.
pub struct ReportedProblem {
    pub root: Root,
    pub severity: Severity,
    pub since: Option<Time>,
    pub recent: bool,
    /// One of its workloads has no ready pod.
    pub is_down: bool,
    /// Never empty. The problem is named after the first.
    pub findings: Vec<Finding>,
}

pub struct KindCoverage {
    pub resource: Resource,
    /// A namespace, or empty for the whole cluster.
    pub scope: Text,
    pub coverage: Coverage,
    pub cause: Text,
    /// When it became live, or ceased to be.
    pub since: Time,
}

impl Report {
    pub fn new(context: &Context<'_>, evaluation: Evaluation) -> Self {
        let warnings = problems::warnings(context, &evaluation);
        let Evaluation { findings, muted, problems, outcomes, .. } = evaluation;
        let mut findings = findings.into_iter().map(Some).collect_vec();
        let problems = problems.into_iter().map(|problem| {
            let findings = problem.findings.iter().filter_map(|&index| findings[index].take()).collect_vec();
            ReportedProblem {
                root: problem.root,
                severity: problem.severity,
                since: problem.since,
                recent: problem.recent,
                is_down: findings.iter().any(|finding| has_nothing_ready(finding, context)),
                findings,
            }
        });
        let muted = muted.into_iter().map(|finding| {
            let muting = problems::mute_of(&finding, context);
            (finding, muting)
        });
        let kinds = context.state.watches().map(|watch| KindCoverage {
            resource: watch.resource.clone(),
            scope: watch.scope.clone(),
            coverage: watch.coverage,
            cause: watch.cause.clone(),
            since: watch.since.unwrap_or(context.now),
        });
        Self {
            problems: problems.sorted_by_key(|problem| (problem.rank(), problem.since)).collect(),
            muted: muted.collect(),
            warnings,
            evaluated: outcomes.iter().filter(|outcome| outcome.lack.is_none()).map(|o| o.check.id).collect(),
            not_evaluated: outcomes.into_iter().filter_map(|o| Some((o.check.id, o.lack?))).collect(),
            kinds: kinds.collect(),
            unjudged: context.state.tables().flat_map(Table::unjudged).map(unjudged).collect(),
            objects: context.state.tables().filter_map(|table| table.count()).sum(),
            ..Self::empty(context.now)
        }
    }

    pub fn failed(cause: String, now: Time) -> Self {
        Self { failure: Some(cause), ..Self::empty(now) }
    }

    fn empty(now: Time) -> Self {
        let (problems, muted, warnings, evaluated, not_evaluated, kinds, unjudged) = Default::default();
        let (context, failure, objects) = (None, None, 0);
        Self { context, failure, now, problems, muted, warnings, evaluated, not_evaluated, kinds, unjudged, objects }
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.problems.iter().flat_map(|problem| &problem.findings)
    }

    /// Keeps the findings that `wanted` takes, and the problems that still have one.
    pub fn retain(&mut self, wanted: impl Fn(&Finding) -> bool) {
        self.muted.retain(|(finding, _)| wanted(finding));
        self.problems.retain_mut(|problem| {
            problem.findings.retain(&wanted);
            let Some(lead) = problem.findings.first() else { return false };
            let deciding = problem.findings.iter().filter(|finding| finding.recent == lead.recent);
            problem.severity = deciding.map(|finding| finding.severity).max().unwrap_or(lead.severity);
            problem.recent = lead.recent;
            true
        });
        self.problems.sort_by_key(|problem| (problem.rank(), problem.since));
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
        self.failure.is_some() || self.unread().any(|kind| kind.coverage.is_awaited())
    }

    /// `Ran 16 of 16 checks on 240 objects. 2 findings muted.`
    pub fn extent(&self) -> String {
        let checks = counted(self.evaluated.len() + self.not_evaluated.len(), "check");
        let ran = format!("Ran {} of {checks} on {}.", self.evaluated.len(), counted(self.objects, "object"));
        if self.muted.is_empty() { ran } else { format!("{ran} {} muted.", counted(self.muted.len(), "finding")) }
    }
}

impl ReportedProblem {
    pub fn lead(&self) -> &Finding {
        &self.findings[0]
    }

    /// The finding that is furthest from the root, whose chain tells the most.
    pub fn symptom(&self) -> &Finding {
        self.findings.iter().rev().max_by_key(|finding| finding.chain.len()).unwrap_or(self.lead())
    }

    /// Lower is graver. Recent problems come last, except an outage: nobody wants to scroll for that.
    pub fn rank(&self) -> u8 {
        match (self.severity, self.recent) {
            (Severity::Critical, false) => 0,
            (Severity::Critical, true) => 1,
            _ if self.is_down => 2,
            (Severity::Warning, false) => 3,
            (Severity::Info, false) => 4,
            (Severity::Warning, true) => 5,
            (Severity::Info, true) => 6,
        }
    }

    pub fn title(&self) -> String {
        title(&self.root.object, &self.root.component)
    }

    /// What stands between the title and the headline, where they are read as one sentence.
    pub fn joint(&self) -> &'static str {
        if self.lead().is_own_root() { "" } else { ":" }
    }

    /// What follows the title: the lead's headline, after its object if that is not the root.
    pub fn headline(&self) -> String {
        let lead = self.lead();
        if lead.is_own_root() { lead.advice.headline.clone() } else { statement(lead) }
    }

    /// A line for each set of like findings, apart from the one that the problem is named after.
    pub fn related(&self) -> Vec<String> {
        let lead = self.lead();
        // Two reasons of one check may hold on one object.
        let others = self.findings.iter().unique_by(|f| (&f.object, &f.component, f.check)).skip(1);
        let alike = grouped(others.map(|finding| ((finding.check, &finding.object.kind), finding)));
        let mut named = HashSet::from([&lead.object]);
        let mut lines = Vec::new();
        for ((check, kind), findings) in alike {
            let new = findings.iter().filter(|finding| named.insert(&finding.object)).count();
            let (count, kinds) = (findings.len(), plural(kind.name()));
            let names = some_of(findings.iter().map(|finding| short_name(finding, &self.root.object.namespace)));
            lines.push(match findings[..] {
                [only] => format!("{} ({check})", statement(only)),
                _ if check == lead.check && *kind == lead.object.kind => format!("{count} more {kinds}: {names}"),
                _ if new == 0 && findings.iter().all(|finding| finding.component.is_empty()) => {
                    format!("{check} on {count} of these {kinds}")
                }
                _ => format!("{check} on {count} {kinds}: {names}"),
            });
        }
        lines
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

/// `6 problems: 1 critical, 5 warning. Of these, 2 are recent.`
pub fn tally<'a>(problems: impl Iterator<Item = &'a ReportedProblem> + Clone) -> String {
    let severities = problems.clone().map(|problem| problem.severity).sorted().rev().dedup_with_count();
    let severities = severities.map(|(count, severity)| format!("{count} {severity}")).join(", ");
    let recent = match problems.clone().filter(|problem| problem.recent).count() {
        0 => String::new(),
        count => format!(" Of these, {count} {} recent.", if count == 1 { "is" } else { "are" }),
    };
    format!("{}: {severities}.{recent}", counted(problems.count(), "problem"))
}

/// `Deployment shop/web`, with the component in brackets if there is one.
pub fn title(object: &ObjectRef, component: &str) -> String {
    if component.is_empty() { object.to_string() } else { format!("{object} [{component}]") }
}

/// `Deployment shop/web has 0 of 3 ready: out of memory`.
pub fn statement(finding: &Finding) -> String {
    format!("{} {}", title(&finding.object, &finding.component), finding.advice.headline)
}

/// What objects say of the findings, each quotation once.
pub fn quotations<'a>(findings: &[&'a Finding]) -> IndexMap<&'a ObjectRef, Vec<&'a Text>> {
    let advised = findings.iter().copied().flat_map(|finding| &finding.advice.evidence);
    let advised = advised.map(|evidence| (&evidence.object, &evidence.text));
    let links = findings.iter().copied().flat_map(|finding| finding.chain.iter());
    let chained = links.flat_map(|link| link.evidence.iter().map(move |text| (&link.object, text)));
    // A link also repeats what the objects behind it say, and the advice knows whose words they are.
    grouped(advised.chain(chained).unique_by(|(_, text)| *text))
}

/// Whether the finding is on the namespace, on something in it, or is to be fixed there.
pub fn concerns(finding: &Finding, namespace: &str) -> bool {
    namespaces(finding).any(|own| own == namespace)
}

pub fn namespaces(finding: &Finding) -> impl Iterator<Item = &str> {
    [&finding.object, &finding.root.object].into_iter().map(namespace_of).filter(|name| !name.is_empty()).dedup()
}

pub fn namespace_of(object: &ObjectRef) -> &str {
    if object.kind.is(Builtin::Namespace) { &object.name } else { &object.namespace }
}

/// In the order in which each key first comes.
pub fn grouped<K: Eq + std::hash::Hash, V>(pairs: impl IntoIterator<Item = (K, V)>) -> IndexMap<K, Vec<V>> {
    let mut groups = IndexMap::<K, Vec<V>>::new();
    for (key, value) in pairs {
        groups.entry(key).or_default().push(value);
    }
    groups
}

/// Without the kind, and without the namespace where that is the one at hand.
fn short_name(finding: &Finding, namespace_at_hand: &str) -> String {
    let ObjectRef { namespace, name, .. } = &finding.object;
    let is_elsewhere = !namespace.is_empty() && *namespace != namespace_at_hand;
    let name = if is_elsewhere { format!("{namespace}/{name}") } else { name.to_string() };
    if finding.component.is_empty() { name } else { format!("{name} [{}]", finding.component) }
}

fn plural(kind: &str) -> String {
    if kind.ends_with(['s', 'x', 'y', 'h']) { format!("{kind} objects") } else { format!("{kind}s") }
}

fn has_nothing_ready(finding: &Finding, context: &Context<'_>) -> bool {
    let is_down = |object: &Object| {
        let workload = object.workload().filter(|workload| workload.replicas != Some(0));
        workload.and_then(|workload| workload.status.as_ref()).is_some_and(|status| status.ready == 0)
    };
    finding.check == CheckId::ReplicasShort
        && finding.severity > Severity::Info
        && context.state.get(&finding.object).is_some_and(is_down)
}

fn unjudged(object: &Object) -> (ObjectRef, String) {
    let why = match &object.facts().failure {
        Some((profile, cause)) => format!("the profile {profile} failed on it: {cause}"),
        None => "it could not be decoded".into(),
    };
    (object.reference(), why)
}
