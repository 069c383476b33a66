//! The status page, and its findings as JSON. It loads nothing else, and `maud` escapes every value.
//!
//! Every address is one level deep and every link relative, so the page also works behind a proxy's path.

mod card;
mod coverage;
mod doubts;
mod filter;
mod frame;
mod lists;
mod markup;
mod paging;
mod problems;
mod runbooks;
#[cfg(test)]
mod tests;

use maud::html;

use super::summary::Report;
use crate::checks::Depth;
use crate::engine::Engine;
use crate::model::Time;
use doubts::Doubts;
use filter::PageFilter;
pub use frame::{POLICY, Watched};
use lists::{Extent, Lists};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Screen {
    Problems,
    Problem,
    Resolved,
    Muted,
    Overrides,
    Unjudged,
    Runbooks,
}

impl Screen {
    pub fn at(path: &str) -> Option<Self> {
        Some(match path {
            "/" => Self::Problems,
            "/problem" => Self::Problem,
            "/resolved" => Self::Resolved,
            "/muted" => Self::Muted,
            "/overrides" => Self::Overrides,
            "/unjudged" => Self::Unjudged,
            "/runbooks" => Self::Runbooks,
            _ => return None,
        })
    }
}

/// `query` is the request's query string. The error is a page too, which says what is wrong with it.
pub fn html(engine: &Engine, watched: &Watched, now: Time, screen: Screen, query: &str) -> Result<String, String> {
    let filter = PageFilter::parse(query).map_err(|fault| {
        let main = html! {
            h2 { "This address has a mistake" }
            p { (markup::words(&fault)) "." }
            p { a href="./" { "Show all problems" } }
        };
        frame::still(watched, "bad address", &main)
    })?;
    if screen == Screen::Runbooks {
        return Ok(frame::still(watched, "runbooks", &engine.read(|state| runbooks::all(state.config()))));
    }
    let (report, lists, doubts, filter) = engine.evaluate(now, Depth::Explained, |context, evaluation| {
        // So that a problem which leaves the cards is among the resolved at once.
        engine.record(context, &evaluation);
        let lists = Lists::new(context, engine.resolved());
        let report = Report::new(context, evaluation);
        let doubts = Doubts::new(context, &report, &filter);
        (report, lists, doubts, filter.with_owners(context.state))
    });
    let section = lists::Sections { lists: &lists, report: &report, doubts: &doubts, filter: &filter, watched };
    let (title, main) = match screen {
        Screen::Problem => problems::one(&report, &doubts, &filter, watched),
        Screen::Resolved => ("resolved".into(), section.resolved(Extent::Paged)),
        Screen::Muted => ("muted".into(), section.muted(Extent::Paged)),
        Screen::Overrides => ("overrides".into(), section.overrides(Extent::Paged)),
        Screen::Unjudged => ("no verdict".into(), section.unjudged(Extent::Paged)),
        Screen::Problems | Screen::Runbooks => {
            let (title, problems) = problems::all(&report, &doubts, &filter, watched);
            let main = html! {
                (problems)
                (section.resolved(Extent::Preview))
                (section.muted(Extent::Preview))
                (section.overrides(Extent::Preview))
                @if !report.unjudged.is_empty() { (section.unjudged(Extent::Preview)) }
                (coverage::section(&report, watched.context()))
            };
            (title, main)
        }
    };
    let warnings =
        doubts::warnings(engine.reload_error(), if screen == Screen::Problems { &report.warnings } else { &[] });
    let title = if doubts.is_blind() { "blind".into() } else { title };
    Ok(frame::live(watched, &title, now, &filter, &html! { (doubts.banners(now)) (warnings) (main) }))
}

pub fn json(engine: &Engine, now: Time, query: &str) -> Result<String, String> {
    let filter = PageFilter::parse(query)?;
    let (mut report, filter) = engine.evaluate(now, Depth::Explained, |context, evaluation| {
        (Report::new(context, evaluation), filter.with_owners(context.state))
    });
    report.problems.retain(|problem| filter.finds(&problem.findings));
    report.retain(|finding| filter.takes_finding(finding));
    super::json::pretty(&super::json::document(&[report])).map_err(|error| error.to_string())
}
