//! `kubegap why`: the chain from one object to the root of its trouble, as a tree, and then what to do there.

mod subject;
mod trace;

use indexmap::IndexMap;
use itertools::Itertools;

use super::style::{BOLD, DIM, GOOD, WARN, paint, safe};
use super::table::field;
use crate::advice::{counted, some_of};
use crate::checks::Context;
use crate::checks::deletion::Hold;
use crate::finding::Finding;
use crate::model::{CheckId, Coverage, ObjectRef};
use crate::problems::Evaluation;
pub use subject::Subject;
use trace::{Branch, Trace};

const MOST_ROOTS: usize = 5;
/// Of one root. Findings of one kind get one between them.
const MOST_FIXES: usize = 3;

/// Sentences are wrapped to `width`, if there is one.
pub fn render(subject: &ObjectRef, context: &Context<'_>, evaluation: &Evaluation, width: Option<usize>) -> String {
    let trace = Trace::of(subject, context, evaluation);
    let mut tree = Vec::new();
    draw(&trace.tree, "", "", &mut tree);
    let gaps = gaps(context, evaluation);
    let mut blocks = vec![tree];
    blocks.extend(advice(&trace, context, width));
    if trace.findings.is_empty() {
        let is_leaving = context.state.get(subject).is_some_and(|object| object.deletion().is_some());
        blocks.push(vec![match (gaps.is_empty(), is_leaving) {
            (false, _) => paint(WARN, "No finding from the checks that could run."),
            (true, true) => paint(GOOD, "Nothing is overdue."),
            (true, false) => paint(GOOD, "No finding."),
        }]);
    }
    blocks.push(gaps);
    blocks.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n") + "\n").join("\n")
}

/// `first` goes before the branch's own line, and `margin` before all that hangs from it.
fn draw(branch: &Branch, first: &str, margin: &str, lines: &mut Vec<String>) {
    lines.push(format!("{first}{}", branch.line));
    let rail = if branch.below.is_empty() { "  " } else { "│ " };
    lines.extend(branch.notes.iter().map(|note| format!("{margin}{rail}{note}")));
    for (index, below) in branch.below.iter().enumerate() {
        let (fork, rail) = if index + 1 == branch.below.len() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
        draw(below, &format!("{margin}{fork}"), &format!("{margin}{rail}"), lines);
    }
}

/// One block a root, from the findings at the ends of the chains.
fn advice(trace: &Trace<'_>, context: &Context<'_>, width: Option<usize>) -> Vec<Vec<String>> {
    let survey = context.deletion();
    let pending = |object: &ObjectRef| survey.pending_of(context.state.get(object)?);
    let only_waits = |finding: &Finding| {
        let held = pending(&finding.object).filter(|held| finding.check == CheckId::DeletionStuck && !held.in_cycle);
        held.is_some_and(|held| {
            let (leaving, staying): (Vec<&&_>, Vec<_>) = held.waits_for.iter().partition(|it| it.deletion().is_some());
            staying.is_empty() && leaving.iter().any(|it| trace.findings.iter().any(|f| f.object == it.reference()))
        })
    };
    let mut roots = IndexMap::<&ObjectRef, Vec<&Finding>>::new();
    for &finding in trace.findings.iter().filter(|finding| !only_waits(finding)) {
        // The oldest object under a finalizer only lends the problem its name, and is no cause of the others.
        let is_sibling = !trace.seen.contains(&finding.root.object)
            && pending(&finding.root.object).is_some_and(|root| matches!(root.hold, Hold::Finalizer(_)))
            && pending(&finding.object).is_some_and(|held| matches!(held.hold, Hold::Finalizer(_)));
        let first_sibling = || trace.findings.iter().find(|other| other.root == finding.root && !only_waits(other));
        let root = if is_sibling { &first_sibling().unwrap_or(&finding).object } else { &finding.root.object };
        roots.entry(root).or_default().push(finding);
    }
    let block = |(root, findings): (&&ObjectRef, &Vec<&Finding>)| {
        let nearest_first = findings.iter().sorted_by_key(|finding| (finding.object != **root, finding.check));
        // A terminating orphan has two findings and one fix.
        let distinct = nearest_first.unique_by(|finding| finding.advice.fix());
        let kinds = distinct.unique_by(|finding| match pending(&finding.object) {
            Some(held) if is_of_deletion(finding) => (None, held.hold.reason()),
            _ => (Some(finding.check), finding.reason),
        });
        let lines = kinds.take(MOST_FIXES).flat_map(|finding| {
            let what = format!("{}: {}", finding.object, finding.advice.message());
            [field("What", &what, width), field("Fix", &finding.advice.fix(), width)]
        });
        [paint(BOLD, format!("Root: {root}"))].into_iter().chain(lines).collect()
    };
    let more = (roots.len() > MOST_ROOTS).then(|| {
        vec![paint(DIM, format!("And {}: see kubegap check.", counted(roots.len() - MOST_ROOTS, "more root")))]
    });
    roots.iter().take(MOST_ROOTS).map(block).chain(more).collect()
}

/// The tree itself tells the story of these.
fn is_of_deletion(finding: &Finding) -> bool {
    matches!(finding.check, CheckId::DeletionStuck | CheckId::Orphaned)
}

/// What could not be looked at, and so may be missing from the tree.
fn gaps(context: &Context<'_>, evaluation: &Evaluation) -> Vec<String> {
    let mut gaps = IndexMap::<String, Vec<String>>::new();
    for outcome in &evaluation.outcomes {
        outcome.lack.iter().for_each(|lack| gaps.entry(lack.clone()).or_default().push(outcome.check.id.to_string()));
    }
    for watch in context.state.watches().filter(|watch| watch.coverage != Coverage::Live) {
        gaps.entry(watch.coverage.to_string()).or_default().push(watch.resource.kind.to_string());
    }
    let lines = gaps.iter().map(|(why, names)| safe(format!("  {}: {why}", some_of(names.iter().unique()))));
    (!gaps.is_empty()).then(|| paint(BOLD, "Not evaluated")).into_iter().chain(lines).collect()
}
