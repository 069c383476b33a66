//! Groups findings into problems: what one person fixes with one action, and so what alerts once.

use std::cmp::Reverse;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashMapExt};
use indexmap::IndexMap;
use itertools::Itertools;

use super::Context;
use crate::finding::{Cause, Finding, Root};
use crate::model::{CheckId, ObjectRef, Reason, Severity, Text, Time};

#[derive(Clone, Debug)]
pub struct Problem {
    pub root: Root,
    /// That of its first finding, which also gives the reason and the detail.
    pub check: CheckId,
    /// Indexes into the evaluation's findings, nearest the cause first.
    pub findings: Vec<usize>,
    /// The gravest of its findings. Recent ones count only while all are.
    pub severity: Severity,
    /// The oldest of its findings of `check`. `None` if one of those has no date.
    pub since: Option<Time>,
    /// All of its findings are.
    pub recent: bool,
    /// How many objects its findings are on.
    pub objects: usize,
    /// The value of each label that the configuration copies, or empty.
    pub labels: Vec<Text>,
}

/// Moves each finding's root along its cause, to the last object that points no further.
pub fn follow_roots(findings: &mut [Finding]) {
    let pointing = || findings.iter().enumerate().filter(|(_, finding)| !finding.is_own_root());
    let mut next = HashMap::<(&ObjectRef, &Text, Cause), &Root>::with_capacity(pointing().count());
    for (_, finding) in pointing() {
        next.entry((&finding.object, &finding.component, finding.cause)).or_insert(&finding.root);
    }
    let moves = pointing().filter_map(|(index, finding)| {
        let step = |root: &&Root| next.get(&(&root.object, &root.component, finding.cause)).copied();
        // Chains that checks make are a few steps long. The bound is for a cycle.
        Some((index, std::iter::successors(step(&&finding.root), step).take(8).last()?.clone()))
    });
    for (index, end) in moves.collect_vec() {
        findings[index].root = end;
    }
}

pub fn group(findings: &[Finding], context: &Context<'_>) -> Vec<Problem> {
    let mut names = HashMap::<(&Root, Cause), (bool, CheckId)>::with_capacity(findings.len());
    for finding in findings {
        let own = (finding.recent, finding.check);
        names.entry((&finding.root, finding.cause)).and_modify(|name| *name = own.min(*name)).or_insert(own);
    }
    // An alert is known by its check and its root, so two causes that would share both are one problem.
    let mut by_alert = IndexMap::<(&Root, CheckId), Vec<usize>, RandomState>::with_capacity_and_hasher(
        names.len(),
        RandomState::default(),
    );
    for (index, finding) in findings.iter().enumerate() {
        let (_, check) = names[&(&finding.root, finding.cause)];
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
        let only_waits = matches!(finding.reason, Reason::Content | Reason::Dependents);
        (finding.recent, finding.check, !finding.is_own_root(), only_waits, Reverse(finding.severity), finding.since)
    });
    let lead = &findings[members[0]];
    let all = || members.iter().map(|&index| &findings[index]);
    // A passing state beside an old fault must neither rename its alert nor turn it into a page.
    let deciding = || all().filter(|finding| finding.recent == lead.recent);
    Problem {
        root: lead.root.clone(),
        check: lead.check,
        severity: deciding().map(|finding| finding.severity).max().unwrap_or(lead.severity),
        since: deciding().filter(|finding| finding.check == lead.check).map(|finding| finding.since).min().flatten(),
        recent: lead.recent,
        objects,
        labels: copied_labels(lead, context),
        findings: members,
    }
}

/// From the root's namespace, else from the root. A root that is gone or out of sight leaves it to what it affects.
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
