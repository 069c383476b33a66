//! The report for a terminal: a row for each problem, then their details, and last what could not be checked.

use itertools::Itertools;
use textwrap::core::display_width;

use super::layout::Layout;
use super::style::{BAD, BOLD, DIM, GOOD, PLAIN, WARN, of_severity, paint, safe};
use super::summary::{Report, ReportedProblem, statement, tally, title};
use super::unchecked;
use crate::advice::counted;
use crate::finding::Finding;
use crate::model::{Place, brief};
use crate::problems::Muting;

/// On a terminal, more details than these would push the rows and the gravest problem far out of sight.
const MOST_DETAILED: usize = 10;
/// Of the lines on a problem's other findings.
const MOST_RELATED: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Usual,
    /// More columns, every finding, and what is muted.
    Wide,
}

type Listed<'a> = (&'a Report, &'a ReportedProblem);

/// Of one cluster or of a fleet. `width` is `None` for a pipe.
pub fn render(reports: &[Report], width: Option<usize>, detail: Detail) -> String {
    let problems = reports.iter().flat_map(|report| report.problems.iter().map(move |problem| (report, problem)));
    let problems = problems.sorted_by_key(|(_, problem)| (problem.rank(), problem.since)).collect_vec();
    let (layout, is_fleet) = (Layout { width, context: None }, reports.len() > 1);
    let detailed = if width.is_some() && detail == Detail::Usual { MOST_DETAILED } else { usize::MAX };

    let mut blocks = vec![rows(&problems, layout, detail, is_fleet)];
    blocks.extend(problems.iter().take(detailed).map(|&row| details(row, width, detail)));
    if problems.len() > detailed {
        let rest = format!("-o wide has the details of the other {}.", counted(problems.len() - detailed, "problem"));
        blocks.push(vec![layout.paragraph("", DIM, &rest)]);
    }
    blocks.push(verdict(reports, &problems, layout, detail));
    for report in reports {
        let layout = Layout { width, context: report.context.as_deref() };
        let place = report.context.as_ref().filter(|_| is_fleet).map(|name| format!(" in {name}")).unwrap_or_default();
        let titled = |heading: &str, lines: Vec<String>| match lines[..] {
            [] => lines,
            _ => [vec![paint(BOLD, format!("{heading}{place}"))], lines].concat(),
        };
        if detail == Detail::Wide {
            blocks.push(titled("Muted", muted(report, layout)));
        }
        blocks.push(titled("Warnings", report.warnings.iter().map(|warning| layout.item(warning)).collect()));
        blocks.push(titled("Not evaluated", not_evaluated(report, layout)));
    }
    blocks.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n") + "\n").join("\n")
}

/// The object and its problem are two columns where they fit, and otherwise one sentence, which folds after the object.
fn rows(problems: &[Listed<'_>], layout: Layout<'_>, detail: Detail, is_fleet: bool) -> Vec<String> {
    if problems.is_empty() {
        return Vec::new();
    }
    let column = |title: &str, cell: &dyn Fn(Listed<'_>) -> String| -> Vec<String> {
        let cells = [paint(DIM, title)].into_iter().chain(problems.iter().map(|&row| cell(row))).collect_vec();
        let widest = cells.iter().map(|cell| display_width(cell)).max().unwrap_or(0);
        cells.iter().map(|cell| format!("{cell}{}", " ".repeat(widest + 2 - display_width(cell)))).collect()
    };
    let mut columns = vec![column("SEVERITY", &|(_, p)| paint(of_severity(p.severity), p.severity))];
    if is_fleet {
        columns.push(column("CLUSTER", &|(report, _)| safe(report.context.as_deref().unwrap_or_default())));
    }
    if problems.iter().any(|(_, problem)| problem.since.is_some()) {
        columns.push(column("AGE", &age));
    }
    if detail == Detail::Wide {
        columns.push(column("CHECK", &|(_, problem)| problem.lead().check.to_string()));
        columns.push(column("REASON", &|(_, problem)| problem.lead().reason.to_string()));
        columns.push(column("FINDINGS", &|(_, problem)| problem.findings.len().to_string()));
    }
    let before = |line: usize| columns.iter().map(|cells| &cells[line]).join("");

    let objects = column("OBJECT", &|(_, problem)| paint(BOLD, problem.title()));
    let headlines = [paint(DIM, "PROBLEM")].into_iter().chain(problems.iter().map(|(_, p)| safe(p.headline())));
    let aligned = headlines.enumerate().map(|(line, headline)| before(line) + &objects[line] + &headline).collect_vec();
    // As with kubectl, a wide table is never folded.
    let fits = |line: &String| layout.width.is_none_or(|width| display_width(line) <= width);
    if detail == Detail::Wide || aligned.iter().all(fits) {
        return aligned;
    }
    let folded = problems.iter().zip(1..).map(|((_, problem), line)| {
        let object = before(line) + &paint(BOLD, problem.title()) + problem.joint();
        let whole = format!("{object} {}", safe(problem.headline()));
        let margin = " ".repeat(display_width(&before(line)));
        if fits(&whole) {
            whole
        } else {
            format!("{object}\n{}", layout.paragraph(&margin, PLAIN, &problem.headline()))
        }
    });
    [before(0) + &paint(DIM, "PROBLEM")].into_iter().chain(folded).collect()
}

fn age((report, problem): Listed<'_>) -> String {
    let age = problem.since.map_or_else(|| "-".to_owned(), |since| brief(report.now.since(since)));
    if problem.recent { format!("{age} {}", paint(DIM, "recent")) } else { age }
}

fn details((report, problem): Listed<'_>, width: Option<usize>, detail: Detail) -> Vec<String> {
    let (lead, layout) = (problem.lead(), Layout { width, context: report.context.as_deref() });
    let severity = paint(of_severity(problem.severity), format!("{:7}", problem.severity)) + "  ";
    let place = report.context.as_ref().map(|name| format!(" in {name}")).unwrap_or_default();
    let mut lines = vec![layout.paragraph(&severity, BOLD, &(problem.title() + &place))];

    let since = problem.since.map(|since| format!(", since {since}")).unwrap_or_default();
    lines.push(layout.field("Check", &format!("{} ({}){since}", lead.check, lead.reason)));
    // The title is the root's, and the sentences are about the lead's object.
    if !lead.is_own_root() {
        lines.push(layout.field("On", &title(&lead.object, &lead.component)));
    }
    lines.extend(layout.diagnosis(lead, problem.symptom()));
    let mut related = match detail {
        Detail::Usual => problem.related(),
        Detail::Wide => problem.findings[1..].iter().map(|f| format!("{} ({})", statement(f), f.check)).collect(),
    };
    if detail == Detail::Usual && related.len() > MOST_RELATED {
        related.truncate(MOST_RELATED);
        related.push(format!("more: -o wide lists all {}", counted(problem.findings.len(), "finding")));
    }
    lines.extend(related.iter().zip(0..).map(|(line, n)| layout.field(if n == 0 { "Also" } else { "" }, line)));
    lines.extend(layout.steps(&lead.advice.steps));
    lines.extend(lead.place.as_ref().map(|place| Layout::default().field("File", &position(place))));
    lines
}

fn position(Place { file, line }: &Place) -> String {
    if *line == 0 { file.to_string() } else { format!("{file}:{line}") }
}

fn verdict(reports: &[Report], problems: &[Listed<'_>], layout: Layout<'_>, detail: Detail) -> Vec<String> {
    let of_cluster = |first: &str, report: &Report| {
        let (style, found) = match (&report.failure, report.problems.len()) {
            (Some(cause), _) => return layout.paragraph(first, BAD, &format!("No verdict: {cause}")),
            (_, 0) if report.is_blind() => (BAD, "No verdict: some kinds could not be read.".into()),
            (_, 0) if report.evaluated.is_empty() => {
                let why = report.not_evaluated.iter().map(|(_, why)| why).all_equal_value();
                (
                    WARN,
                    format!("No verdict: no check could run{}.", why.map(|why| format!(": {why}")).unwrap_or_default()),
                )
            }
            (_, 0) => (GOOD, "No problems found.".into()),
            _ if report.is_blind() => (BAD, tally(report.problems.iter()) + " Some kinds could not be read."),
            _ => (BOLD, tally(report.problems.iter())),
        };
        layout.paragraph(first, style, &format!("{found} {}", report.extent()))
    };
    let mut lines = match reports {
        [only] => vec![of_cluster("", only)],
        _ => {
            let name = |report: &Report| safe(report.context.as_deref().unwrap_or_default());
            let widest = reports.iter().map(|report| display_width(&name(report))).max().unwrap_or(0);
            reports.iter().map(|report| of_cluster(&format!("{:widest$}  ", name(report)), report)).collect()
        }
    };
    let hints = [
        problems.iter().any(|(_, problem)| problem.recent).then(|| {
            "A recent problem is younger than its check's wait. It may pass by itself, and does not fail this command."
                .to_owned()
        }),
        (detail == Detail::Usual && reports.iter().any(|report| !report.muted.is_empty()))
            .then(|| "-o wide lists what is muted, and why.".into()),
        problems
            .first()
            .map(|(_, problem)| format!("Each check has a runbook: kubegap explain {}", problem.lead().check)),
    ];
    lines.extend(hints.iter().flatten().map(|hint| layout.paragraph("", DIM, hint)));
    lines
}

fn muted(report: &Report, layout: Layout<'_>) -> Vec<String> {
    let line = |(finding, muting): &(Finding, Option<Muting>)| {
        let terms = muting.as_ref().map(|Muting { by, reason, until }| {
            let until = until.map_or_else(|| "with no end".into(), |until| format!("until {until}"));
            format!(". Muted by {by}, {until}{}", reason.as_ref().map(|why| format!(": {why}")).unwrap_or_default())
        });
        layout.item(&format!("{} ({}){}", statement(finding), finding.check, terms.unwrap_or_default()))
    };
    report.muted.iter().map(line).collect()
}

fn not_evaluated(report: &Report, layout: Layout<'_>) -> Vec<String> {
    let mut lines = unchecked::lines(report).iter().map(|line| layout.item(line)).collect_vec();
    if let Some(sentence) = unchecked::installed_kinds(report) {
        lines.push(layout.item(&sentence));
        lines.extend(layout.command("      ", unchecked::DISCOVER));
    }
    lines
}
