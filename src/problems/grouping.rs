//! Groups findings into problems: what one person fixes with one action, and so what alerts once.

use std::cmp::Reverse;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashMapExt};
use indexmap::IndexMap;
use itertools::Itertools;

use crate::checks::Context;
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
    let dating = deciding().filter(|finding| finding.check == lead.check || !finding.check.is_in_first_rules());
    Problem {
        root: lead.root.clone(),
        check: lead.check,
        severity: deciding().map(|finding| finding.severity).max().unwrap_or(lead.severity),
        since: dating.map(|finding| finding.since).min().flatten(),
        recent,
        objects,
        labels: copied_labels(lead, context),
        findings: members,
    }
}

/// From the root's namespace, else from the root. A root that is gone or not known leaves it to what it affects.
fn copied_labels(lead: &Finding, context: &Context<'_>) -> Vec<Text> {
    let state = context.state;
    let namespace = |name: &str| state.last_known_namespace(name);
    let value = |key: &String| {
        let root = &lead.root.object;
        // The cluster is nobody's: its alert must not go to whichever team was hit first.
        let affected = Some(&lead.object).filter(|_| !root.namespace.is_empty() && state.get(root).is_none());
        let holders = [namespace(&root.namespace), state.get(root), affected.and_then(|object| state.get(object))];
        holders.into_iter().flatten().find_map(|holder| holder.labels.get(key)).cloned().unwrap_or_default()
    };
    context.config.labels.iter().map(value).collect()
}
