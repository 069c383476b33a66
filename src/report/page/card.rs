//! One problem, or one finding, as the page shows it.

use maud::{Markup, html};

use super::filter::address;
use super::markup::{command, exact, words};
use super::runbooks;
use crate::advice::Step;
use crate::finding::Finding;
use crate::model::{Text, Time, brief};
use crate::report::summary::{ReportedProblem, quotations};

/// Of the lines on a problem's other findings. Its own screen has them all.
const MOST_RELATED: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    Closed,
    Open,
    /// On the problem's own screen.
    None,
}

pub fn card(problem: &ReportedProblem, now: Time, context: Option<&str>, fold: Fold) -> Markup {
    let lead = problem.lead();
    let address = address(&problem.root, lead.check);
    html! {
        article id=(address) .(problem.severity) .recent[problem.recent] {
            div.head {
                span.badge { (problem.severity) @if problem.recent { ", recent" } }
                h3 {
                    a href=(address) { (words(problem.title())) }
                    (problem.joint())
                    " " (words(problem.headline()))
                }
            }
            div.facts {
                @if let Some(since) = problem.since { span { "For " (brief(now.since(since))) ", since " (exact(since)) } }
                span { (words(format!("{} ({})", lead.check, lead.reason))) }
                a.runbook href=(runbooks::address(lead.check)) { "Runbook" }
            }
            p { (words(&lead.advice.what)) }
            @if fold == Fold::None {
                (advice(lead, problem.symptom(), context))
            } @else {
                @let related = problem.related();
                @if !related.is_empty() {
                    p.faint {
                        "Also: " (words(related[..related.len().min(MOST_RELATED)].join("; "))) ". "
                        a href={ (address) "#affected" } { "All " (problem.findings.len()) " findings" }
                    }
                }
                details id={ "advice-" (address) } open[fold == Fold::Open] {
                    summary { "Why, and what to do" }
                    (advice(lead, problem.symptom(), context))
                }
            }
        }
    }
}

/// The chain from the symptom to the root, what each object on it says, and the steps.
pub fn advice(finding: &Finding, symptom: &Finding, context: Option<&str>) -> Markup {
    let mut quotations = quotations(&[finding, symptom]);
    html! {
        @if symptom.chain.len() > 1 {
            h4 { "From symptom to root" }
            ol.chain {
                @for link in &symptom.chain {
                    li {
                        b { (words(&link.object)) }
                        @if link.object != finding.object { " " (words(&link.headline)) }
                        (quoted(quotations.shift_remove(&link.object).unwrap_or_default()))
                    }
                }
            }
        }
        @for (object, texts) in quotations {
            p.faint { "Seen on " (words(object)) ":" }
            (quoted(texts))
        }
        @if !finding.advice.steps.is_empty() {
            h4 { "What to do" }
            ol.steps { @for step in &finding.advice.steps { li { (self::step(step, context)) } } }
        }
    }
}

fn quoted(texts: Vec<&Text>) -> Markup {
    html! { @for text in texts { blockquote { (words(text)) } } }
}

fn step(step: &Step, context: Option<&str>) -> Markup {
    html! {
        p { (words(&step.text)) }
        @if let Some(risk) = &step.risk { p.risk { b { "Risk:" } " " (words(risk)) } }
        @if let Some(text) = &step.command { (command(text, context)) }
    }
}
