//! Groups findings into problems: what one person fixes with one action, and so what alerts once.

use std::cmp::Reverse;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashMapExt};
use indexmap::IndexMap;
use itertools::Itertools;

use super::labels;
use crate::checks::{Context, declaration};
use crate::finding::{Finding, Root, Topic};
use crate::model::{CheckId, Severity, Text, Time};

#[derive(Clone, Debug)]
pub struct Problem {
    pub root: Root,
    /// That of its first finding, which also gives the reason and the detail.
    pub check: CheckId,
    /// Indexes into the evaluation's findings, nearest the cause first.
    pub findings: Vec<usize>,
    /// The gravest of its findings. Recent ones count only while all are.
    pub severity: Severity,
    /// The oldest of its findings of `check`, or of a later check that has lent it to that one. `None` if one of those has no date.
    pub since: Option<Time>,
    /// When the first of those has lasted its wait. One that has no date counts from now.
    pub due: Time,
    /// All of its findings are.
    pub recent: bool,
    /// How many objects its findings are on.
    pub objects: usize,
    /// The value of each label that the configuration copies, or empty.
    pub labels: Vec<Text>,
}

/// The least of these names a problem. Users upgrade the image before the rules, so a check that all rules know goes
/// first, and then one that is due.
fn precedence(finding: &Finding) -> (bool, bool, CheckId) {
    (!finding.check.is_in_first_rules(), finding.recent, finding.check)
}

pub fn group(findings: &[Finding], context: &Context<'_>) -> Vec<Problem> {
    let mut names = HashMap::<(&Root, Topic), (bool, bool, CheckId)>::with_capacity(findings.len());
    for finding in findings {
        let own = precedence(finding);
        names.entry((&finding.root, finding.root_topic)).and_modify(|name| *name = own.min(*name)).or_insert(own);
    }
    // An alert is known by its check and its root, so two topics that would share both are one problem.
    let mut by_alert = IndexMap::<(&Root, CheckId), Vec<usize>, RandomState>::with_capacity_and_hasher(
        names.len(),
        RandomState::default(),
    );
    for (index, finding) in findings.iter().enumerate() {
        let (.., check) = names[&(&finding.root, finding.root_topic)];
        by_alert.entry((&finding.root, check)).or_insert_with(|| Vec::with_capacity(2)).push(index);
    }
    drop(names);
    let mut problems = by_alert.into_values().map(|members| problem(members, findings, context)).collect_vec();
    problems.sort_unstable_by_key(|problem| {
        (problem.recent, Reverse(problem.severity), problem.since, problem.findings[0])
    });
    problems
}

fn problem(mut members: Vec<usize>, findings: &[Finding], context: &Context<'_>) -> Problem {
    // They come in the order of their objects.
    let objects = members.iter().map(|&index| &findings[index].object).dedup().count();
    members.sort_by_key(|&index| {
        let finding = &findings[index];
        (precedence(finding), !finding.is_own_root(), finding.only_waits, Reverse(finding.severity), finding.since)
    });
    let lead = &findings[members[0]];
    let all = || members.iter().map(|&index| &findings[index]);
    let recent = all().all(|finding| finding.recent);
    // A transient state beside an old fault must neither rename its alert nor turn it into a page.
    let deciding = || all().filter(|finding| finding.recent == recent);
    let dating = || deciding().filter(|finding| finding.check == lead.check || !finding.check.is_in_first_rules());
    let due = |finding: &Finding| finding.since.unwrap_or(context.now).plus(finding.wait);
    Problem {
        root: lead.root.clone(),
        check: lead.check,
        severity: deciding().map(|finding| finding.severity).max().unwrap_or(lead.severity),
        since: dating().map(|finding| finding.since).min().flatten(),
        due: dating().map(due).min().unwrap_or_else(|| due(lead)),
        recent,
        objects,
        labels: labels::copied(lead, context),
        findings: members,
    }
}

/// The second alerts: where findings of a check that is news are part of another check's problem, those findings as a
/// problem of their own. Each comes with that other check.
pub fn news(problems: &[Problem], findings: &[Finding], context: &Context<'_>) -> Vec<(Problem, CheckId)> {
    let mut parts = IndexMap::<(&Root, CheckId), (Vec<usize>, CheckId), RandomState>::default();
    for whole in problems {
        for &index in whole.findings.iter().filter(|&&index| declaration(findings[index].check).alert.is_news) {
            parts.entry((&whole.root, findings[index].check)).or_insert((Vec::new(), whole.check)).0.push(index);
        }
    }
    for whole in problems {
        parts.swap_remove(&(&whole.root, whole.check));
    }
    let alone = |members: Vec<usize>| problem(members.into_iter().sorted().collect(), findings, context);
    parts.into_values().map(|(members, whole)| (alone(members), whole)).collect()
}

impl Problem {
    /// The object and the impact: `shop/web has 0 of 3 ready: out of memory`. `None` past the cap on advice.
    pub fn summary(&self, findings: &[Finding]) -> Option<String> {
        let Finding { object, component, advice, .. } = self.first_advised(findings)?;
        let slash = if object.namespace.is_empty() { "" } else { "/" };
        let part =
            if component.is_empty() || *object != self.root.object { String::new() } else { format!(" ({component})") };
        let others = if self.objects > 1 { format!(" ({} objects affected)", self.objects) } else { String::new() };
        Some(format!("{}{slash}{}{part} {}{others}", object.namespace, object.name, advice.headline))
    }

    /// The first of its findings that has advice.
    pub fn first_advised<'f>(&self, findings: &'f [Finding]) -> Option<&'f Finding> {
        self.findings.iter().map(|&index| &findings[index]).find(|finding| !finding.advice.headline.is_empty())
    }
}
