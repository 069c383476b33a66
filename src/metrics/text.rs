//! A problem's text, as the labels of `kubegap_problem_info`.

use itertools::Itertools;

use crate::advice::{Evidence, Step, arguments, kubectl};
use crate::checks::{OnFiles, declaration};
use crate::config::{AlertText, Config};
use crate::finding::Finding;
use crate::model::printable;
use crate::problems::Problem;

/// Hosted Prometheus services refuse a value of 1,024 bytes, and some then drop the whole scrape.
const MOST_BYTES: usize = 999;
const MOST_OTHERS_NAMED: usize = 10;

/// In the order of `metric::PROBLEM_TEXT`.
pub fn of(problem: &Problem, findings: &[Finding], config: &Config) -> [String; 6] {
    let finding = problem.first_advised(findings).unwrap_or(&findings[problem.findings[0]]);
    let (check, advice) = (declaration(finding.check), &finding.advice);
    let summary = problem.summary(findings).unwrap_or_else(|| format!("{}: {}", finding.object, check.summary));
    // "It" in the advice is the finding's object, and the alert is named after the root.
    let subject = if finding.object == problem.root.object { String::new() } else { format!("{}: ", finding.object) };
    let what = if advice.what.is_empty() { check.summary } else { &advice.what };
    let others = prose(&others(problem, findings, finding), MOST_BYTES / 3);
    let what = prose(&format!("{subject}{what}"), MOST_BYTES - others.len()) + &others;

    let Step { text, command, risk } = advice.steps.first().cloned().unwrap_or_default();
    let (text, command) = match command.map(|command| command.lines().map(printable).join("\n")) {
        Some(command) if command.len() <= MOST_BYTES => (text, command),
        // Part of a command may do something else, so one that is too long gives way too.
        _ if check.on_files == OnFiles::Changes => {
            (format!("{text} Its events show the rest."), kubectl("describe", &finding.object))
        }
        _ => (
            format!("{text} This shows the evidence and every step."),
            format!("kubegap why {}", arguments(&finding.object)),
        ),
    };
    let command = if command.len() <= MOST_BYTES { command } else { String::new() };

    let quoted =
        |Evidence { object, text }: &Evidence| format!("{} {} reports: \"{text}\"", object.kind.name(), object.name);
    let evidence = advice.evidence.iter().filter(|_| config.alert_text == AlertText::Full).map(quoted).join(" ");
    let [summary, text, risk, evidence] =
        [summary, text, risk.unwrap_or_default(), evidence].map(|text| prose(text.trim(), MOST_BYTES));
    [summary, what, text, command, risk, evidence]
}

fn others(problem: &Problem, findings: &[Finding], named: &Finding) -> String {
    let objects = problem.findings.iter().map(|&index| &findings[index].object);
    let shown = objects.filter(|object| **object != named.object).unique().take(MOST_OTHERS_NAMED).join(", ");
    match (problem.objects - 1).checked_sub(MOST_OTHERS_NAMED) {
        _ if shown.is_empty() => shown,
        Some(more @ 1..) => format!(" Also affected: {shown} and {more} more."),
        _ => format!(" Also affected: {shown}."),
    }
}

/// On one line, and without backticks, which mark kubegap's own commands in an alert.
fn prose(text: &str, most_bytes: usize) -> String {
    let text = printable(text).replace('`', "'");
    if text.len() <= most_bytes { text } else { format!("{}...", &text[..text.floor_char_boundary(most_bytes - 3)]) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_is_cut_between_characters_and_cannot_pass_for_a_command() {
        let cut = prose(&format!("run `x`\n{}", "é".repeat(600)), MOST_BYTES);
        assert!(cut.starts_with("run 'x' é") && cut.ends_with("é...") && cut.len() < 1000, "{cut}");
    }
}
