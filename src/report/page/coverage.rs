//! What kubegap can see, and the RBAC rules that it lacks.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use maud::{Markup, html};

use super::markup::{command, past, table, words};
use crate::advice::counted;
use crate::model::Coverage;
use crate::report::summary::{KindCoverage, Report, grouped};
use crate::report::{json, unchecked};

pub fn section(report: &Report, context: Option<&str>) -> Markup {
    let having = |wanted: &[Coverage]| report.kinds.iter().filter(|kind| wanted.contains(&kind.coverage)).collect_vec();
    let troubled = having(&[Coverage::Forbidden, Coverage::Stale, Coverage::Syncing, Coverage::Unavailable]);
    let (installed, optional): (Vec<_>, Vec<_>) =
        having(&[Coverage::NotGranted]).into_iter().partition(|kind| unchecked::is_installed(kind));
    let (live, checks) = (having(&[Coverage::Live]), unchecked::checks(report));
    // In an outage every kind has the same story.
    let rows =
        grouped(troubled.iter().map(|kind| ((in_words(kind.coverage), kind.coverage.is_blind(), &kind.cause), *kind)))
            .into_iter();
    let rows = rows.map(|((state, is_blind, cause), kinds)| {
        let state = html! {
            span.state.critical[is_blind] { (state) }
            @if let Some(since) = kinds.iter().map(|kind| kind.since).min() { " since about " (past(since, report.now)) }
        };
        [names(&kinds), state, words(cause)]
    });
    html! {
        section #coverage {
            h2 { "Coverage" }
            @if !troubled.is_empty() {
                (table(["Kinds", "State", "Cause"], rows))
                (missing_rules(&having(&[Coverage::Forbidden])))
            }
            @if !checks.is_empty() {
                h3 { "Not evaluated" }
                ul { @for line in checks { li { (words(line)) } } }
            }
            @if let Some(sentence) = unchecked::installed_kinds(report) {
                p { (words(sentence)) }
                (command(unchecked::DISCOVER, context))
                details #installed { summary { "The installed kinds that go unread" } p { (names(&installed)) } }
            }
            @if !optional.is_empty() {
                details #optional {
                    summary { (counted(optional.len(), "optional kind")) " not granted" }
                    ul { @for kind in &optional { li { (words(kind.name())) ": " (words(unchecked::why_unread(kind))) } } }
                    (missing_rules(&optional))
                }
            }
            @if !live.is_empty() { details #live { summary { (counted(live.len(), "kind")) " live" } p { (names(&live)) } } }
        }
    }
}

fn in_words(coverage: Coverage) -> &'static str {
    match coverage {
        Coverage::Syncing => "Being read for the first time",
        Coverage::Live => "Live",
        Coverage::Stale | Coverage::Unavailable => "Cannot be read",
        Coverage::Forbidden => "Forbidden",
        Coverage::NotGranted => "Not granted",
    }
}

fn names(kinds: &[&KindCoverage]) -> Markup {
    words(kinds.iter().map(|kind| kind.name()).join(", "))
}

fn missing_rules(kinds: &[&KindCoverage]) -> Markup {
    let mut scopes = BTreeMap::<&str, BTreeMap<&str, BTreeSet<&str>>>::new();
    for KindCoverage { resource, scope, .. } in kinds {
        scopes.entry(scope).or_default().entry(resource.kind.group()).or_default().insert(&resource.plural);
    }
    let rule = |(group, plurals): (&&str, &BTreeSet<&str>)| {
        let (group, plurals) = (json::quoted(group), plurals.iter().map(|plural| json::quoted(plural)).join(", "));
        format!("- apiGroups: [{group}]\n  resources: [{plurals}]\n  verbs: [get, list, watch]\n")
    };
    html! {
        @for (scope, groups) in &scopes {
            p {
                "To read them, add to the rules of kubegap's "
                @if scope.is_empty() { "ClusterRole:" } @else { "Role in " (words(scope)) ":" }
            }
            (command(&groups.iter().map(rule).join(""), None))
        }
    }
}
