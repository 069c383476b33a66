//! The list of problems, and one problem's own screen. Each comes with its title.

use itertools::Itertools;
use maud::{Markup, html};

use super::card::{Fold, advice, card};
use super::doubts::Doubts;
use super::filter::{PageFilter, address};
use super::frame::Watched;
use super::markup::{query, words};
use super::paging::{self, PER_PAGE};
use super::runbooks;
use crate::advice::counted;
use crate::finding::Finding;
use crate::model::Time;
use crate::report::summary::{Report, ReportedProblem, statement, tally};
use crate::report::unchecked;

/// So few problems are all shown unfolded. Of more, only the first is.
const MOST_UNFOLDED: usize = 3;

pub fn all(report: &Report, doubts: &Doubts, filter: &PageFilter, watched: &Watched) -> (String, Markup) {
    let shown = report.problems.iter().filter(|problem| filter.takes(problem)).collect_vec();
    let page = paging::page(shown.iter().copied(), |p| place(p), &filter.start, &format!("./{}", filter.query()));
    let fold = |index| if index == 0 || shown.len() <= MOST_UNFOLDED { Fold::Open } else { Fold::Closed };
    let main = html! {
        p #summary {
            @if shown.is_empty() { (doubts.verdict_on_nothing(filter)) } @else { strong { (tally(shown.iter().copied())) } }
            " "
            span.faint {
                @if shown.len() < report.problems.len() {
                    "The filter hides " (counted(report.problems.len() - shown.len(), "problem")) ". "
                }
                (report.extent())
                @if let count @ 1.. = unchecked::installed(report).len() {
                    " " a href="#coverage" { (counted(count, "installed kind")) " unread" } "."
                }
            }
        }
        @if shown.iter().any(|problem| problem.recent) { (recent()) }
        (filter.form(&report.problems))
        section #problems aria-label="Problems" {
            (page.pager)
            @for (index, problem) in page.entries.iter().enumerate() {
                (card(problem, report.now, watched.context(), fold(index)))
            }
            (page.pager)
        }
    };
    (counted(shown.len(), "problem"), main)
}

pub fn one(report: &Report, doubts: &Doubts, filter: &PageFilter, watched: &Watched) -> (String, Markup) {
    let at_root = report.problems.iter().filter(|p| filter.addresses(&p.root.object, &p.root.component));
    let at_root = at_root.filter(|problem| filter.check.is_none_or(|check| check == problem.lead().check));
    let nearest = at_root.min_by_key(|problem| problem.root.component != filter.component.as_str());
    let Some(problem) = nearest else { return ("not open".into(), not_open(report, doubts, filter, watched)) };

    let own = address(&problem.root, problem.lead().check);
    let key = |f: &&Finding| format!("{}/{}/{}/{}", f.object, f.component, f.check, f.reason);
    let page = paging::page(&problem.findings, key, &filter.start, &own);
    let main = html! {
        section #problem {
            (card(problem, report.now, watched.context(), Fold::None))
            @if problem.recent { (recent()) }
        }
        @if problem.findings.len() > 1 {
            section #affected {
                h2 { "Its " (counted(problem.findings.len(), "finding")) }
                (page.pager)
                @for finding in &page.entries {
                    details id=(key(finding)) {
                        summary { (words(statement(finding))) " " span.faint { (words(format!("{} ({})", finding.check, finding.reason))) } }
                        article .(finding.severity) {
                            p { (words(&finding.advice.what)) " " a href=(runbooks::address(finding.check)) { "Runbook" } }
                            (advice(finding, finding, watched.context()))
                        }
                    }
                }
                (page.pager)
            }
        }
    };
    (problem.title(), main)
}

/// A link from an alert may outlive its problem, or the problem may since have found another root or check.
fn not_open(report: &Report, doubts: &Doubts, filter: &PageFilter, watched: &Watched) -> Markup {
    let is_addressed = |finding: &Finding| {
        filter.addresses(&finding.object, &finding.component)
            || filter.addresses(&finding.root.object, &finding.root.component)
    };
    let others = report.problems.iter().filter(|problem| problem.findings.iter().any(is_addressed));
    let others = others.take(PER_PAGE).collect_vec();
    let search = query([("q", filter.name.as_str()), ("namespace", &filter.namespace)]);
    html! {
        p #summary {
            @if let Some(doubt) = doubts.first() {
                strong { "kubegap cannot tell whether this problem is open: " (words(doubt)) "." }
            } @else if report.muted.iter().any(|(finding, _)| is_addressed(finding)) {
                strong { "This problem is not open, but the object has a finding that is muted." }
                " " a href={ "muted" (search) } { "See why" }
            } @else {
                strong { "This problem is not open." } " " a href={ "resolved" (search) } { "See what was lately resolved" }
            }
        }
        section #problems {
            @if !others.is_empty() { h2 { "The object is part of " (counted(others.len(), "other problem")) } }
            @for problem in others { (card(problem, report.now, watched.context(), Fold::Open)) }
        }
        p { a href="./" { "Show all problems" } }
    }
}

fn recent() -> Markup {
    html! {
        p #recent .faint { "A recent problem is younger than its check's wait. It may pass by itself, and does not alert yet." }
    }
}

/// Sorts as the report does: gravest first, then oldest.
fn place(problem: &ReportedProblem) -> String {
    let (root, since) = (&problem.root, problem.since.map_or(0, Time::unix));
    let object = &root.object;
    let root = format!("{} {} {} {}", object.namespace, object.kind, object.name, root.component);
    format!("{} {since:010} {root} {}", problem.rank(), problem.lead().check)
}
