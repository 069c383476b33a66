//! How much kubegap can see of what the filter asks for, so that the page never claims what it cannot know.

use itertools::Itertools;
use maud::{Markup, html};

use super::filter::PageFilter;
use super::markup::{past, words};
use crate::advice::some_of;
use crate::checks::Context;
use crate::kinds::Builtin;
use crate::model::{CheckId, Coverage, Text, Time};
use crate::report::summary::{KindCoverage, Report};
use crate::state::Lookup;

const MOST_UNFOLDED: usize = 2;

pub struct Doubts {
    outage: Option<Outage>,
    is_starting: bool,
    /// Why nothing can be said of the filter's namespace.
    namespace_doubt: Option<String>,
    /// Why the filter's check gave no verdict.
    check_doubt: Option<String>,
    /// Every check ran, and judged every object.
    is_whole: bool,
}

struct Outage {
    /// The kinds that are lost, or "the cluster".
    what: String,
    is_refusal: bool,
    since: Time,
    cause: Text,
}

impl Doubts {
    pub fn new(context: &Context<'_>, report: &Report, filter: &PageFilter) -> Self {
        Self {
            outage: Outage::of(report),
            is_starting: report.kinds.is_empty() || report.unread().any(|kind| kind.coverage == Coverage::Syncing),
            namespace_doubt: namespace_doubt(context, &filter.namespace),
            check_doubt: filter.check.and_then(|check| check_doubt(report, check)),
            is_whole: report.not_evaluated.is_empty() && report.unjudged.is_empty(),
        }
    }

    pub fn is_blind(&self) -> bool {
        self.outage.is_some()
    }

    /// Why an empty list proves nothing.
    pub fn first(&self) -> Option<&str> {
        match (&self.outage, self.is_starting) {
            (Some(_), _) => Some("kubegap cannot read all that it needs"),
            (None, true) => Some("kubegap is still reading the cluster"),
            (None, false) => self.namespace_doubt.as_deref().or(self.check_doubt.as_deref()),
        }
    }

    pub fn banners(&self, now: Time) -> Markup {
        html! {
            @if let Some(Outage { what, is_refusal, since, cause }) = &self.outage {
                div #outage .banner.critical role="alert" {
                    p {
                        strong {
                            @if *is_refusal { "kubegap has not been allowed to read " } @else { "kubegap has not been able to read " }
                            (words(what)) " since about " (past(*since, now)) ", so problems may be missing here."
                        }
                        " A problem that left this page since then may not be fixed. See " a href="./#coverage" { "coverage" } "."
                    }
                    @if !cause.is_empty() { blockquote { (words(cause)) } }
                }
            } @else if self.is_starting {
                p.banner.warning { "kubegap is still reading the cluster, so problems may be missing here." }
            }
        }
    }

    /// Green only where every check has looked at everything that was asked for.
    pub fn verdict_on_nothing(&self, filter: &PageFilter) -> Markup {
        let is_narrowed = !filter.search.is_empty() || filter.check.is_some() || filter.severity.is_some();
        html! {
            @if let Some(doubt) = self.first() {
                strong.state.warning { "No verdict: " (words(doubt)) "." }
            } @else if is_narrowed {
                strong { "No problem matches." }
            } @else {
                strong.good[self.is_whole] {
                    "No problems found"
                    @if !filter.namespace.is_empty() { " in " (words(&filter.namespace)) }
                    @if !self.is_whole { ", in what could be checked" }
                    "."
                }
            }
        }
    }
}

/// What is wrong with the configuration. A file that was refused is graver than the rest, which are folded.
pub fn warnings(reload_error: Option<String>, warnings: &[String]) -> Markup {
    html! {
        @if let Some(cause) = reload_error {
            div #refused .banner.warning {
                p { strong { "The configuration file has changed and was refused, so the earlier one still applies." } }
                blockquote { (words(cause)) }
            }
        }
        @if !warnings.is_empty() {
            details #warnings .banner.warning open[warnings.len() <= MOST_UNFOLDED] {
                summary { strong { "The configuration may not do what was meant" } }
                ul { @for warning in warnings { li { (words(warning)) } } }
            }
        }
    }
}

impl Outage {
    fn of(report: &Report) -> Option<Self> {
        let lost = report.unread().filter(|kind| kind.coverage.is_blind()).collect_vec();
        let first = lost.iter().min_by_key(|kind| kind.since)?;
        let is_total = report.kinds.iter().all(|kind| kind.coverage != Coverage::Live);
        Some(Self {
            what: if is_total { "the cluster".into() } else { some_of(lost.iter().copied().map(KindCoverage::name)) },
            is_refusal: lost.iter().all(|kind| kind.coverage == Coverage::Forbidden),
            since: first.since,
            cause: first.cause.clone(),
        })
    }
}

fn namespace_doubt(context: &Context<'_>, namespace: &str) -> Option<String> {
    let state = context.state;
    let holds_something = || state.tables().any(|table| table.objects_in(namespace).next().is_some());
    if namespace.is_empty() {
        return state.absent_namespaces().next().map(|name| format!("the configured namespace {name} does not exist"));
    } else if !context.config.covers(namespace) {
        return Some(format!("the configuration leaves the namespace {namespace} out"));
    }
    match state.lookup(Builtin::Namespace.kind(), "", namespace) {
        Lookup::Found(_) => None,
        _ if holds_something() => None,
        Lookup::Absent => Some(format!("there is no namespace {namespace}")),
        Lookup::Unknown => Some(format!("kubegap has seen nothing of a namespace {namespace}")),
    }
}

pub fn check_doubt(report: &Report, check: CheckId) -> Option<String> {
    match report.not_evaluated.iter().find(|(unevaluated, _)| *unevaluated == check) {
        Some((_, why)) => Some(format!("{check} was not evaluated ({why})")),
        None => (!report.evaluated.contains(&check)).then(|| format!("the configuration disables {check}")),
    }
}
