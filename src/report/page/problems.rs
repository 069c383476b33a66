//! The page's list of problems.

use itertools::Itertools;
use maud::{Markup, html};

use super::filter::Filter;
use crate::advice::counted;
use crate::report::Report;
use crate::report::style::safe;
use crate::report::summary::Problem;

/// With these two, a page stays small however bad the day is.
pub const PER_PAGE: usize = 100;
const MOST_RELATED: usize = 30;

pub fn section(report: &Report, filter: &Filter) -> Markup {
    let pages = report.problems.len().div_ceil(PER_PAGE).max(1);
    // Problems get fixed while somebody reads, so a page past the end is the last one.
    let page = filter.page.clamp(1, pages);
    let link = |page: usize| Some(filter.query(page)).filter(|query| !query.is_empty()).unwrap_or("?".into());
    let pager = html! {
        @if pages > 1 {
            nav.pager aria-label="Pages" {
                span { "Page " (page) " of " (pages) }
                @if page > 1 { a rel="prev" href=(link(page - 1)) { "Previous" } }
                @if page < pages { a rel="next" href=(link(page + 1)) { "Next" } }
            }
        }
    };
    html! {
        section #problems aria-label="Problems" {
            @if filter.is_set() { p.faint { "The filter leaves " (counted(report.problems.len(), "problem")) "." } }
            (pager)
            @for problem in report.problems.iter().skip((page - 1) * PER_PAGE).take(PER_PAGE) { (card(problem, report)) }
            (pager)
        }
    }
}

fn card(problem: &Problem, report: &Report) -> Markup {
    let (lead, related) = (problem.lead(), problem.related().collect_vec());
    html! {
        article class=(problem.grade()) {
            div.head {
                span.badge { (problem.grade()) }
                h3 { (safe(problem.title())) }
                span.faint title={ "Its runbook: kubegap explain " (lead.check) } { (lead.check) " (" (lead.reason) ")" }
                @if let Some((since, age)) = problem.since.zip(report.age(problem.since)) {
                    time.faint datetime=(since) title=(since) { (age) }
                }
            }
            p { (prose(&problem.message())) }
            p.fix { b { "Fix " } (prose(&lead.advice.fix())) }
            @if !related.is_empty() {
                details {
                    summary { (counted(related.len(), "related finding")) }
                    ul {
                        @for finding in related.iter().take(MOST_RELATED) {
                            li {
                                (prose(&problem.about(finding)))
                                @if finding.check != lead.check { p.fix { b { "Fix " } (prose(&finding.advice.fix())) } }
                            }
                        }
                        @if related.len() > MOST_RELATED {
                            li.faint { (related.len() - MOST_RELATED) " more are in " a href="findings" { "the JSON" } "." }
                        }
                    }
                }
            }
        }
    }
}

/// Sets what is between backticks as code.
fn prose(text: &str) -> Markup {
    html! {
        @for (index, part) in safe(text).split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}
