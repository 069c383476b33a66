//! The lists beside the problems. Each shows its first few entries on the front page, and all on a screen of its own.

use std::time::Duration;

use itertools::Itertools;
use maud::{Markup, html};

use super::doubts::{Doubts, check_doubt};
use super::filter::PageFilter;
use super::frame::Watched;
use super::markup::{exact, past, table, words};
use super::paging::{self, Start};
use crate::checks::{Context, hpa};
use crate::kinds::Builtin;
use crate::model::{CheckId, Kind, ObjectRef, Time, brief};
use crate::problems::{Muting, Resolved};
use crate::report::summary::{Report, statement, title};
use crate::state::hpa::Override;

const PREVIEWED: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Preview,
    Paged,
}

/// What only a watch sees, and so is in no [`Report`].
pub struct Lists {
    overrides: Vec<(ObjectRef, Override)>,
    override_window: Duration,
    resolved: Vec<Resolved>,
}

impl Lists {
    pub fn new(context: &Context<'_>, resolved: Vec<Resolved>) -> Self {
        Self { overrides: hpa::recent_overrides(context), override_window: context.config.override_window, resolved }
    }
}

pub struct Sections<'a> {
    pub lists: &'a Lists,
    pub report: &'a Report,
    pub doubts: &'a Doubts,
    pub filter: &'a PageFilter,
    pub watched: &'a Watched,
}

impl Sections<'_> {
    pub fn resolved(&self, extent: Extent) -> Markup {
        let filter = self.filter;
        let shown = self.lists.resolved.iter().filter(|problem| {
            filter.takes_entry(&problem.root.object, format_args!("{} {}", problem.check, problem.summary))
                && filter.check.is_none_or(|check| check == problem.check)
                && filter.severity.is_none_or(|severity| severity == problem.severity)
        });
        let rows = shown.map(|Resolved { root, check, severity, summary, since, ended }| {
            let root = title(&root.object, &root.component);
            let problem = html! { (words(&root)) br; span.faint { (words(summary)) } };
            let lasted = since.map_or_else(|| "unknown".into(), |since| brief(ended.since(since)));
            let cells = [past(*ended, self.report.now), problem, words(format!("{check} ({severity})")), words(lasted)];
            (format!("{} {root} {check}", newest_first(*ended)), cells)
        });
        let none = html! { "No problem was seen to end in the last day." };
        self.section(("resolved", "Lately resolved"), ["Ended", "Problem", "Check", "Lasted"], rows, none, extent)
    }

    pub fn muted(&self, extent: Extent) -> Markup {
        let muted = self.report.muted.iter();
        let muted = muted.filter(|(f, _)| self.filter.takes_finding(f) && self.filter.finds(std::slice::from_ref(f)));
        let rows = muted.map(|(finding, muting)| {
            let key = format!("{} {} {} {}", finding.object, finding.component, finding.check, finding.reason);
            let check = format!("{} ({})", finding.check, finding.reason);
            let what = html! { (words(statement(finding))) " " span.faint { (words(check)) } };
            let [why, until] = muting.as_ref().map_or_else(Default::default, |Muting { by, reason, until }| {
                let why =
                    html! { (words(reason.as_deref().unwrap_or("No reason given"))) " " span.faint { "by " (words(by)) } };
                [why, until.map_or_else(|| words("No end"), exact)]
            });
            (key, [what, why, until])
        });
        self.section(("muted", "Muted"), ["Finding", "Why", "Until"], rows, html! { "No finding is muted." }, extent)
    }

    pub fn overrides(&self, extent: Extent) -> Markup {
        let now = self.report.now;
        let shown = self.lists.overrides.iter().filter(|(target, seen)| self.filter.takes_entry(target, &seen.manager));
        let rows = shown.map(|(target, seen)| {
            let replicas = html! { @if let Some(from) = seen.from { (from) } @else { "unset" } " → " (seen.to) };
            let key = format!("{} {target} {}", newest_first(seen.at), seen.generation);
            (key, [past(seen.at, now), words(target), words(&seen.manager), replicas])
        });
        // Overrides are events, so one that came while a kind was not watched may have left no trace.
        let is_needed = |kind: &Kind| kind.is(Builtin::Hpa) || kind.is(Builtin::Deployment);
        let watched = self.report.kinds.iter().filter(|kind| is_needed(&kind.resource.kind));
        let window = self.lists.override_window;
        let none = html! {
            @if let Some(doubt) = check_doubt(self.report, CheckId::HpaOverridden) {
                "Unknown: " (words(doubt)) "."
            } @else if matches!(self.watched, Watched::Files(_)) {
                "Unknown: only a watch sees an override."
            } @else if let Some(since) = watched.map(|kind| kind.since).max().filter(|since| now.since(*since) < window) {
                "None was seen since this watch began, at " (exact(since)) "."
            } @else {
                "None was seen in the last " (brief(window)) "."
            }
        };
        let columns = ["When", "Target", "Written by", "Replicas"];
        self.section(("overrides", "Autoscaler overrides"), columns, rows, none, extent)
    }

    pub fn unjudged(&self, extent: Extent) -> Markup {
        let shown = self.report.unjudged.iter().filter(|(object, why)| self.filter.takes_entry(object, why));
        let rows = shown.map(|(object, why)| (object.to_string(), [words(object), words(why)]));
        let none = html! { "Every object that was read has a verdict." };
        self.section(("unjudged", "Objects without a verdict"), ["Object", "Why"], rows, none, extent)
    }

    /// Each row comes with the key that orders it. `none` is said of an empty list, if kubegap can know that.
    fn section<const N: usize>(
        &self,
        (path, heading): (&str, &str),
        columns: [&str; N],
        rows: impl Iterator<Item = (String, [Markup; N])>,
        none: Markup,
        extent: Extent,
    ) -> Markup {
        let rows = rows.collect_vec();
        let (count, address) = (rows.len(), format!("{path}{}", self.filter.query()));
        let (start, most) =
            if extent == Extent::Preview { (&Start::Top, PREVIEWED) } else { (&self.filter.start, usize::MAX) };
        let page = paging::page(rows, |(key, _)| key.clone(), start, &address);
        html! {
            section id=(path) {
                h2 { (heading) }
                @if extent == Extent::Paged && self.filter.is_set() {
                    p.faint { "Only what the filter takes. " a href=(path) { "Clear" } }
                }
                @if count > 0 {
                    (table(columns, page.entries.into_iter().take(most).map(|(_, cells)| cells)))
                    @if extent == Extent::Paged { (page.pager) } @else if count > PREVIEWED { p { a href=(address) { "All " (count) } } }
                } @else if let Some(doubt) = self.doubts.first() {
                    p.faint { "Unknown: " (words(doubt)) "." }
                } @else {
                    p.faint { @if self.filter.is_set() { "Under this filter: " } (none) }
                }
            }
        }
    }
}

fn newest_first(at: Time) -> String {
    format!("{:010}", i64::from(u32::MAX) - at.unix())
}
