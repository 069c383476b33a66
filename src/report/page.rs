//! The status page, and its findings as JSON. It has no script and loads nothing; `maud` escapes every value.

mod coverage;
mod filter;
mod problems;
#[cfg(test)]
mod tests;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Report;
use super::style::safe;
use crate::advice::counted;
use crate::checks::{Depth, hpa};
use crate::engine::Engine;
use crate::model::{Coverage, ObjectRef, Time, brief};
use crate::state::hpa::Override;
use filter::Filter;

const MOST_OVERRIDES: usize = 50;

/// `query` is the request's query string. The error says what is wrong with it.
pub fn html(engine: &Engine, now: Time, query: &str) -> Result<String, String> {
    let filter = Filter::parse(query)?;
    let (report, overrides) = engine.evaluate(now, Depth::Explained, |context, evaluation| {
        (Report::new(context, evaluation), hpa::recent_overrides(context))
    });
    Ok(page(report, overrides, &filter).into_string())
}

pub fn json(engine: &Engine, now: Time, query: &str) -> Result<String, String> {
    let filter = Filter::parse(query)?;
    let mut report = engine.evaluate(now, Depth::Explained, Report::new);
    report.retain(|finding| filter.takes(finding));
    super::json::render(&report).map_err(|error| error.to_string())
}

fn page(mut report: Report, mut overrides: Vec<(ObjectRef, Override)>, filter: &Filter) -> Markup {
    let (headline, form) = (headline(&report), filter.form(&report));
    let title = format!(
        "kubegap: {}",
        if report.is_blind() { "blind".into() } else { counted(report.problems.len(), "problem") }
    );
    report.retain(|finding| filter.takes(finding));
    overrides.retain(|(target, _)| filter.takes_namespace(&target.namespace));
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("page/style.css"))) }
            }
            body {
                header {
                    h1 { "kubegap" }
                    nav {
                        a href="#overrides" { "Overrides" }
                        a href="#coverage" { "Coverage" }
                        a href={ "findings" (filter.query(1)) } { "JSON" }
                    }
                    span.faint { "as of " time { (report.now) } }
                }
                main {
                    (headline)
                    (form)
                    (problems::section(&report, filter))
                    (overrides_section(&overrides, report.now))
                    (coverage::section(&report))
                }
                footer.faint { "kubegap " (env!("CARGO_PKG_VERSION")) }
            }
        }
    }
}

/// Of the whole cluster, whatever the filter. It is green only if every kind that should be read is.
fn headline(report: &Report) -> Markup {
    let is_blind = report.unread().any(|kind| kind.coverage.is_blind());
    let is_starting = report.kinds.is_empty() || report.unread().any(|kind| kind.coverage == Coverage::Syncing);
    let is_partly_judged = !report.not_evaluated.is_empty() || !report.unjudged.is_empty();
    html! {
        @if is_blind {
            p.banner.critical role="alert" {
                "kubegap cannot read everything, so problems may be missing here. See " a href="#coverage" { "coverage" } "."
            }
        } @else if is_starting {
            p.banner.warning { "kubegap is still reading the cluster, so problems may be missing here." }
        }
        p #summary {
            @if !report.problems.is_empty() {
                strong { (counted(report.problems.len(), "problem")) } ": " (report.tally()) ". "
            } @else if !is_blind && !is_starting {
                strong.good[!is_partly_judged] { "No problems found. " }
            }
            span.faint { (report.extent()) }
        }
    }
}

fn overrides_section(overrides: &[(ObjectRef, Override)], now: Time) -> Markup {
    html! {
        section #overrides {
            h2 { "Autoscaler overrides" }
            @if overrides.is_empty() {
                p.faint { "None was seen." }
            } @else {
                table {
                    thead { tr { th { "When" } th { "Target" } th { "Written by" } th { "Replicas" } } }
                    tbody {
                        @for (target, seen) in overrides.iter().take(MOST_OVERRIDES) {
                            tr {
                                td { time datetime=(seen.at) title=(seen.at) { (brief(now.since(seen.at))) " ago" } }
                                td { (safe(target)) }
                                td { (seen.manager) }
                                td { @if let Some(from) = seen.from { (from) } @else { "unset" } " → " (seen.to) }
                            }
                        }
                    }
                }
                @if overrides.len() > MOST_OVERRIDES {
                    p.faint { "The latest " (MOST_OVERRIDES) " of " (overrides.len()) "." }
                }
            }
        }
    }
}
