//! Groups the troubled custom resources by their owners, since one failure shows all the way up.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;

use crate::kinds::Object;
use crate::model::{Time, Verdict, VerdictKind};
use crate::snapshot::Snapshot;
use crate::state::{State, Table};

/// Failed runs pile up by the thousand, and must not take the series or the page from the rest.
const MOST_RUNS: usize = 100;
/// Owners can form a cycle, or a tree of any size.
const MOST_ANCESTORS: usize = 16;
const MOST_DESCENDANTS: usize = 256;
/// Controllers take this long to pass a failure up or down.
const LAG: Duration = Duration::from_mins(5);

#[derive(Clone, Copy)]
pub struct Troubled<'s> {
    pub object: &'s Object,
    pub verdict: &'s Verdict,
    /// How many owners are above it.
    depth: usize,
}

/// The troubled objects under one troubled owner, with that owner.
pub struct Chain<'s> {
    top: &'s Object,
    pub members: Vec<Troubled<'s>>,
    /// The deepest member that gives a cause.
    pub root: Troubled<'s>,
}

impl Troubled<'_> {
    pub fn is_run(&self) -> bool {
        self.verdict.kind == VerdictKind::RunFailed
    }

    pub fn began(&self) -> Option<Time> {
        self.verdict.since.or(self.object.created)
    }
}

/// A member that is younger than `wait` is not the root of an older trouble, which one failed poll would otherwise move.
pub fn all<'s>(snapshot: &Snapshot<'s>, wait: Duration) -> Vec<Chain<'s>> {
    let state = snapshot.state;
    let objects = state.tables().filter(|table| table.resource.kind.is_custom()).flat_map(Table::objects);
    let troubled = objects.filter_map(|object| Some(Troubled { object, verdict: object.verdict()?, depth: 0 }));
    let (runs, others): (Vec<_>, Vec<_>) = troubled.filter(|it| it.object.is_stored()).partition(Troubled::is_run);
    let latest_runs = runs.into_iter().k_largest_by_key(MOST_RUNS, |run| (run.began(), &run.object.name));

    let mut by_top = BTreeMap::<_, (&Object, Vec<Troubled<'_>>)>::new();
    for member in others.into_iter().chain(latest_runs) {
        let line = with_ancestors(state, member.object);
        if !line.iter().tuple_windows().any(|(child, owner)| is_superseded(child, owner, snapshot)) {
            let top = line.iter().copied().rfind(|object| object.verdict().is_some()).unwrap_or(member.object);
            let (_, members) = by_top.entry((&top.namespace, &top.kind, &top.name)).or_insert((top, Vec::new()));
            members.push(Troubled { depth: line.len(), ..member });
        }
    }
    let chain = |(top, members): (_, Vec<Troubled<'s>>)| {
        let first = members.iter().filter(|member| !member.is_run()).filter_map(Troubled::began).min();
        let settled = first.map(|first| first.plus(LAG).max(snapshot.now.minus(wait)));
        let rank = |member: &&Troubled<'s>| {
            let Troubled { object, verdict, depth } = **member;
            let says_something = !verdict.reason.is_empty() || !verdict.message.is_empty();
            let worth = (!member.is_run(), member.began() <= settled, verdict.gives_a_cause(), says_something, depth);
            (worth, Reverse((member.began(), &object.name)))
        };
        Some(Chain { top, root: *members.iter().max_by_key(rank)?, members })
    };
    by_top.into_values().filter_map(chain).collect()
}

fn with_ancestors<'s>(state: &'s State, object: &'s Object) -> Vec<&'s Object> {
    let above = |child: &&'s Object| {
        let owner = child.controller().or(child.owners.first()).filter(|owner| owner.kind.is_custom())?;
        state.owner(child, owner).found()
    };
    let line = std::iter::successors(Some(object), above).take(MOST_ANCESTORS);
    line.unique_by(|object| std::ptr::from_ref(*object)).collect()
}

fn is_superseded<'s>(object: &Object, owner: &'s Object, snapshot: &Snapshot<'s>) -> bool {
    object.kind.name().ends_with("Revision")
        && snapshot.children(owner).any(|sibling| sibling.kind == object.kind && sibling.created > object.created)
}

impl<'s> Chain<'s> {
    /// Its top, and the custom resources, workloads and autoscalers below that.
    pub fn tree(&self, snapshot: &Snapshot<'s>) -> Vec<&'s Object> {
        let (mut tree, mut next) = (vec![self.top], 0);
        while let Some(&parent) = tree.get(next) {
            let children = parent.kind.is_custom().then(|| snapshot.children(parent)).into_iter().flatten();
            let room = MOST_DESCENDANTS.saturating_sub(tree.len());
            tree.extend(children.take(room));
            next += 1;
        }
        tree
    }
}
