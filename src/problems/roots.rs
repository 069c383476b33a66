//! The graph of findings: follows each one's edges to its root, across families, and cuts cycles.

use std::cmp::Reverse;

use foldhash::HashMap;
use itertools::Itertools;

use crate::finding::{Finding, Link, Root, Topic};
use crate::model::{ObjectRef, Severity};

/// Owners can form a chain of any length. Its two ends say the most.
const MOST_LINKS: usize = 16;

/// For each finding, the index of the one that it waits for.
pub struct Edges(Vec<Option<usize>>);

/// Moves each finding's root to the end of its chain. The findings are in the order of their objects.
pub fn resolve(findings: &mut [Finding]) -> Edges {
    let joined = findings.iter().map(|finding| suspect(finding, findings)).collect_vec();
    let points = |index: usize| joined[index].is_some() || !findings[index].is_own_root();
    let mut standing_at = HashMap::default();
    for index in (0..findings.len()).sorted_by_key(|&index| !points(index)) {
        let Finding { object, component, topic, .. } = &findings[index];
        standing_at.entry((object, component, *topic)).or_insert(index);
    }
    let edge = |(index, finding): (usize, &Finding)| {
        let Root { object, component } = &finding.root;
        let named = || standing_at.get(&(object, component, finding.root_topic)).copied();
        joined[index].or_else(|| named().filter(|_| points(index)))
    };
    let mut next = findings.iter().enumerate().map(edge).collect_vec();

    let mut ends: Vec<Option<usize>> = vec![None; findings.len()];
    let mut walked_from = vec![usize::MAX; findings.len()];
    for start in 0..findings.len() {
        let (mut path, mut at) = (Vec::<usize>::new(), start);
        let end = loop {
            match (ends[at], next[at]) {
                (Some(end), _) => break end,
                (None, None) => break at,
                // A suspicion gives way before a certain edge: a webhook that refuses its own pods is the root.
                _ if walked_from[at] == start => {
                    let cycle = path.iter().copied().skip_while(|&member| member != at);
                    let cut = cycle.min_by_key(|&member| (joined[member].is_none(), member)).unwrap_or(at);
                    next[cut] = None;
                    break cut;
                }
                (None, Some(following)) => {
                    walked_from[at] = start;
                    path.push(std::mem::replace(&mut at, following));
                }
            }
        };
        path.into_iter().for_each(|member| ends[member] = Some(end));
    }
    for (index, end) in ends.into_iter().enumerate().filter_map(|(index, end)| Some((index, end?))) {
        (findings[index].root, findings[index].root_topic) = (findings[end].root.clone(), findings[end].root_topic);
    }
    Edges(next)
}

/// A transient or harmless state must not draw an older or graver problem away from its root.
fn suspect(finding: &Finding, findings: &[Finding]) -> Option<usize> {
    finding.suspects.iter().find_map(|(object, topic)| {
        let first = findings.partition_point(|other| other.object < *object);
        let on_object = (first..findings.len()).take_while(|&index| findings[index].object == *object);
        let explains = |other: &Finding| {
            !std::ptr::eq(other, finding)
                && topic.is_none_or(|topic: Topic| topic == other.topic)
                && (finding.recent || !other.recent)
                && other.severity >= finding.severity.min(Severity::Warning)
        };
        let weight =
            |&index: &usize| (findings[index].recent, Reverse(findings[index].severity), findings[index].check);
        on_object.filter(|&index| explains(&findings[index])).min_by_key(weight)
    })
}

impl Edges {
    fn path(&self, start: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(start), |&at| self.0[at]).take(MOST_LINKS)
    }

    /// Gives each finding that only waits the steps of the first behind it that does not, or of the last.
    pub fn pass_steps_up(&self, findings: &mut [Finding]) {
        for index in 0..findings.len() {
            let culprit = self.path(index).find_or_last(|&at| !findings[at].only_waits).filter(|&at| at != index);
            let steps = culprit.map(|at| findings[at].advice.steps.clone()).filter(|steps| !steps.is_empty());
            // A finding that has joined a suspect wrote its own steps for the case that there is none.
            let is_certain = findings[index].suspects.is_empty();
            if let Some((steps, advice)) = steps.zip(findings[index].advice.0.as_mut()) {
                advice.steps = steps.into_iter().chain(advice.steps.drain(..).skip(1).filter(|_| is_certain)).collect();
            }
        }
    }

    pub fn draw_chains(&self, findings: &mut [Finding]) {
        for index in 0..findings.len() {
            findings[index].chain = chain(self.path(index).map(|at| &findings[at]), &findings[index].root.object);
        }
    }
}

fn chain<'f>(path: impl Iterator<Item = &'f Finding>, root: &ObjectRef) -> Box<[Link]> {
    fn place(links: &mut Vec<Link>, object: &ObjectRef) -> usize {
        links.iter().position(|link| link.object == *object).unwrap_or_else(|| {
            links.push(Link { object: object.clone(), headline: String::new(), evidence: Vec::new() });
            links.len() - 1
        })
    }
    let mut links = Vec::new();
    for finding in path {
        let own = place(&mut links, &finding.object);
        if links[own].headline.is_empty() {
            links[own].headline.clone_from(&finding.advice.headline);
        }
        // What lies beyond the root, such as the pod that shows a workload's own fault, is that root's evidence.
        for object in &finding.advice.through {
            if links.iter().all(|link| link.object != *root) {
                place(&mut links, object);
            }
        }
        for evidence in &finding.advice.evidence {
            let at = links.iter().position(|link| link.object == evidence.object).unwrap_or(own);
            if !links[at].evidence.contains(&evidence.text) {
                links[at].evidence.push(evidence.text.clone());
            }
        }
    }
    let last = place(&mut links, root);
    links[last..].rotate_left(1);
    links.into()
}
