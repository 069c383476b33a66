//! The report for a terminal: problems, gravest first, and then what could not be checked.

use indexmap::IndexMap;
use itertools::Itertools;

use super::Report;
use super::style::{BAD, BOLD, DIM, GOOD, WARN, of_severity, paint, safe};
use super::summary::Problem;
use crate::advice::{counted, some_of};
use crate::model::{Coverage, Place};

const INDENT: &str = "  ";
/// The findings shown of one problem, beside the one that it is named after.
const MOST_RELATED: usize = 5;

/// Sentences are wrapped to `width`. Without one, each is a single line, as `grep` likes it.
pub fn render(report: &Report, width: Option<usize>) -> String {
    let problems = report.problems.iter().map(|problem| lines_of(problem, report, width));
    let blocks = problems.chain([verdict(report), unchecked(report, width)]).filter(|lines| !lines.is_empty());
    blocks.map(|lines| lines.join("\n") + "\n").join("\n")
}

fn lines_of(problem: &Problem, report: &Report, width: Option<usize>) -> Vec<String> {
    let lead = problem.lead();
    let grade = paint(if problem.recent { DIM } else { of_severity(problem.severity) }, problem.grade());
    let cause = safe(format!("{} ({})", lead.check, lead.reason));
    let age = report.age(problem.since).map(|age| paint(DIM, age));
    let mut lines = vec![[grade, paint(BOLD, problem.title()), cause].into_iter().chain(age).join("  ")];

    lines.push(field("What", &problem.message(), width));
    let related = problem.related().collect_vec();
    lines.extend(related.iter().take(MOST_RELATED).map(|finding| field("Also", &problem.about(finding), width)));
    if related.len() > MOST_RELATED {
        lines.push(field("Also", &format!("{} more; -o json lists them all", related.len() - MOST_RELATED), width));
    }
    lines.push(field("Fix", &lead.advice.fix(), width));
    lines.extend(lead.place.as_ref().map(|place| field("File", &position(place), None)));
    lines
}

fn position(Place { file, line }: &Place) -> String {
    if *line == 0 { file.to_string() } else { format!("{file}:{line}") }
}

pub fn field(label: &str, text: &str, width: Option<usize>) -> String {
    let margin = format!("{INDENT}      ");
    format!("{INDENT}{}  {}", paint(DIM, format!("{label:4}")), wrapped(text, &margin, width))
}

/// Lines after the first begin with `margin`. A command in backticks stays on one, so that it can be pasted.
fn wrapped(text: &str, margin: &str, width: Option<usize>) -> String {
    let text = safe(text);
    let Some(width) = width else { return text };
    // `safe` has left no NUL, so it can stand for a space at which no line may break.
    let glue = |(index, part): (usize, &str)| if index % 2 == 1 { part.replace(' ', "\0") } else { part.to_owned() };
    let glued = text.split('`').enumerate().map(glue).join("`");
    let options = textwrap::Options::new(width.saturating_sub(margin.len()))
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&glued, options).join(&format!("\n{margin}")).replace('\0', " ")
}

fn verdict(report: &Report) -> Vec<String> {
    let found = match report.problems.len() {
        0 if report.is_blind() => paint(BAD, "No verdict: some kinds could not be read."),
        0 if report.evaluated.is_empty() => paint(WARN, "No verdict: no check could run."),
        0 => paint(GOOD, "No problems found."),
        count => paint(BOLD, format!("{}: {}.", counted(count, "problem"), report.tally())),
    };
    let hint = report
        .problems
        .first()
        .map(|problem| paint(DIM, format!("Each check has a runbook: kubegap explain {}", problem.lead().check)));
    [format!("{found} {}", report.extent())].into_iter().chain(hint).collect()
}

fn unchecked(report: &Report, width: Option<usize>) -> Vec<String> {
    let checks = grouped(report.not_evaluated.iter().map(|(check, why)| (why.clone(), check.to_string())));
    let kinds = grouped(report.unread().map(|kind| {
        let why = match kind.coverage {
            Coverage::NotGranted => "not granted to this user".into(),
            coverage if kind.cause.is_empty() => coverage.to_string(),
            coverage => format!("{coverage}: {}", kind.cause),
        };
        (why, kind.name())
    }));
    let objects = grouped(report.unjudged.iter().map(|(object, why)| (why.clone(), object.to_string())));

    let entry = |names: String, why: &str| format!("{INDENT}{}", wrapped(&format!("{names}: {why}"), "    ", width));
    let checks = checks.iter().map(|(why, checks)| entry(checks.join(", "), why));
    let entries =
        checks.chain(kinds.iter().chain(&objects).map(|(why, names)| entry(some_of(names), why))).collect_vec();
    if entries.is_empty() { entries } else { [paint(BOLD, "Not evaluated")].into_iter().chain(entries).collect() }
}

fn grouped(pairs: impl Iterator<Item = (String, String)>) -> IndexMap<String, Vec<String>> {
    let mut groups = IndexMap::<String, Vec<String>>::new();
    for (why, name) in pairs {
        groups.entry(why).or_default().push(name);
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_not_broken_across_lines() {
        let text = "Look first with `kubectl get pdb/web -n shop`, then edit pdb-web.";
        let expected = "Look first with\n  `kubectl get pdb/web -n shop`,\n  then edit\n  pdb-web.";
        assert_eq!(wrapped(text, "  ", Some(18)), expected);
        assert_eq!(wrapped(text, "  ", None), text);
    }
}
