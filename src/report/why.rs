//! `kubegap why`: the chain from one object to the root of its trouble, as a tree, and then what to do there.

mod trace;
mod typed_name;

use itertools::Itertools;
use serde_json::json;

use super::json;
use super::layout::Layout;
use super::style::{BOLD, DIM, GOOD, WARN, paint, safe};
use super::summary::grouped;
use crate::advice::{Advice, Step, arguments, counted, some_of};
use crate::causes;
use crate::checks::Context;
use crate::checks::deletion::Hold;
use crate::finding::Finding;
use crate::model::{Coverage, ObjectRef};
use crate::problems::Evaluation;
use trace::{Branch, Trace};
pub use typed_name::TypedName;

const MOST_ROOTS: usize = 5;
/// Of one root. Findings of one kind get one between them.
const MOST_FIXES: usize = 3;

pub fn render(subject: &ObjectRef, context: &Context<'_>, evaluation: &Evaluation, layout: Layout<'_>) -> String {
    let trace = Trace::of(subject, context, evaluation);
    let mut tree = Vec::new();
    draw(&trace.tree, "", "", &mut tree);
    let gaps = gaps(context, evaluation);
    let mut blocks = vec![tree];
    blocks.extend(roots(&trace, context, layout));
    if let Some(cause) = own_cause(subject, &trace, context) {
        blocks.push([paint(BOLD, subject)].into_iter().chain(lay_out(&cause.what, &cause, &trace, layout)).collect());
    } else if trace.findings.is_empty() {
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

/// The findings on the objects of the tree, as `check` writes them.
pub fn document(subject: &ObjectRef, context: &Context<'_>, evaluation: &Evaluation) -> serde_json::Value {
    let trace = Trace::of(subject, context, evaluation);
    let ObjectRef { namespace, kind, name } = subject;
    let cause =
        own_cause(subject, &trace, context).map(|cause| json!({ "message": cause.message(), "fix": cause.fix() }));
    let lacks =
        evaluation.outcomes.iter().filter_map(|it| Some(json!({ "check": it.check.id, "reason": it.lack.as_ref()? })));
    json!({
        "object": { "namespace": namespace, "group": kind.group(), "kind": kind.name(), "name": name },
        "findings": trace.findings.iter().map(|finding| json::finding(finding)).collect_vec(),
        "cause": cause,
        "notEvaluated": lacks.collect_vec(),
    })
}

/// What holds up an object of which no finding speaks, such as a Job's pod, or one of several that fail differently.
fn own_cause(subject: &ObjectRef, trace: &Trace<'_>, context: &Context<'_>) -> Option<Advice> {
    let is_told = |finding: &&Finding| finding.object == *subject || finding.advice.through.contains(subject);
    let object = context.state.get(subject).filter(|object| object.is_stored() && object.is_active())?;
    let obstacle = causes::of(object, context).filter(|_| !trace.findings.iter().any(is_told))?;
    Some(obstacle.advice(context))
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
fn roots(trace: &Trace<'_>, context: &Context<'_>, layout: Layout<'_>) -> Vec<Vec<String>> {
    let hold = |object: &ObjectRef| Some(context.deletion().pending_of(context.state.get(object)?)?.hold);
    let is_held = |object: &ObjectRef| matches!(hold(object), Some(Hold::Finalizer(_)));
    let roots = grouped(trace.findings.iter().map(|&finding| (&finding.root.object, finding)));
    let block = |(&root, findings): (&&ObjectRef, &Vec<&Finding>)| {
        let ends = findings.iter().min_set_by_key(|finding| finding.only_waits);
        // The oldest object under a finalizer only lends the problem its name, and is no cause of the others.
        let sibling = ends.first().map(|first| &first.object).filter(|own| is_held(own) && is_held(root));
        let root = sibling.filter(|_| !trace.seen.contains(root)).unwrap_or(root);
        let nearest_first = ends.into_iter().sorted_by_key(|finding| (finding.object != *root, finding.check));
        // A terminating orphan has two findings and one fix.
        let distinct = nearest_first.unique_by(|finding| finding.advice.steps.first().map(|step| &step.text));
        let commands = |steps: &[Step]| steps.iter().map(|step| step.command.clone()).collect_vec();
        let distinct = distinct.unique_by(|finding| (&finding.object, commands(&finding.advice.steps)));
        let shown = distinct.unique_by(|finding| (finding.check, finding.reason)).take(MOST_FIXES);
        let what = |finding: &Finding| format!("{}: {}", finding.object, finding.advice.what);
        let lines = shown.flat_map(|finding| lay_out(&what(finding), &finding.advice, trace, layout));
        [paint(BOLD, format!("Root: {root}"))].into_iter().chain(lines).collect()
    };
    let more = (roots.len() > MOST_ROOTS).then(|| {
        vec![paint(DIM, format!("And {}: see kubegap check.", counted(roots.len() - MOST_ROOTS, "more root")))]
    });
    roots.iter().take(MOST_ROOTS).map(block).chain(more).collect()
}

/// No step advises tracing an object that is in the tree already.
fn lay_out(what: &str, advice: &Advice, trace: &Trace<'_>, layout: Layout<'_>) -> Vec<String> {
    let is_done =
        |command: &String| trace.seen.iter().any(|seen| *command == format!("kubegap why {}", arguments(seen)));
    let steps = advice
        .steps
        .iter()
        .map(|step| Step { command: step.command.clone().filter(|it| !is_done(it)), ..step.clone() });
    let quoted = grouped(advice.evidence.iter().map(|evidence| (&evidence.object, &evidence.text)));
    let quoted = quoted.into_iter().flat_map(|(object, texts)| layout.evidence(object, texts));
    [layout.field("What", what)].into_iter().chain(quoted).chain(layout.steps(&steps.collect_vec())).collect()
}

/// What could not be read or checked, and so may be missing from the tree.
fn gaps(context: &Context<'_>, evaluation: &Evaluation) -> Vec<String> {
    let checks = evaluation.outcomes.iter().filter_map(|it| Some((it.lack.clone()?, it.check.id.to_string())));
    let unread = context.state.watches().filter(|watch| watch.coverage != Coverage::Live);
    let gaps = grouped(checks.chain(unread.map(|watch| (watch.coverage.to_string(), watch.resource.kind.to_string()))));
    let lines = gaps.iter().map(|(why, names)| safe(format!("  {}: {why}", some_of(names.iter().unique()))));
    (!gaps.is_empty()).then(|| paint(BOLD, "Not evaluated")).into_iter().chain(lines).collect()
}
