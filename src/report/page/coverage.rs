//! What kubegap can see, and the RBAC rules that it lacks.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use maud::{Markup, html};

use crate::advice::counted;
use crate::model::Coverage;
use crate::report::style::safe;
use crate::report::summary::KindCoverage;
use crate::report::{Report, json};

const MOST_UNJUDGED: usize = 50;

pub fn section(report: &Report) -> Markup {
    let having = |wanted: &[Coverage]| report.kinds.iter().filter(|kind| wanted.contains(&kind.coverage)).collect_vec();
    let troubled = having(&[Coverage::Forbidden, Coverage::Stale, Coverage::Syncing]);
    let (not_granted, live) = (having(&[Coverage::NotGranted]), having(&[Coverage::Live]));
    html! {
        section #coverage {
            h2 { "Coverage" }
            @if !troubled.is_empty() { (table(&troubled)) (missing_rules(&having(&[Coverage::Forbidden]))) }
            @if !report.not_evaluated.is_empty() || !report.unjudged.is_empty() {
                h3 { "Not evaluated" }
                ul {
                    @for (check, why) in &report.not_evaluated { li { (check) ": " (safe(why)) } }
                    @for (object, why) in report.unjudged.iter().take(MOST_UNJUDGED) { li { (safe(object)) ": " (safe(why)) } }
                    @if report.unjudged.len() > MOST_UNJUDGED { li { (report.unjudged.len() - MOST_UNJUDGED) " more objects" } }
                }
            }
            @if !not_granted.is_empty() {
                details {
                    summary { (counted(not_granted.len(), "optional kind")) " not granted, which is normal" }
                    (table(&not_granted))
                    (missing_rules(&not_granted))
                }
            }
            details {
                summary { (counted(live.len(), "kind")) " live" }
                p { (safe(live.iter().map(|kind| kind.name()).join(", "))) }
            }
        }
    }
}

fn table(kinds: &[&KindCoverage]) -> Markup {
    html! {
        table {
            thead { tr { th { "Kind" } th { "State" } th { "Cause" } } }
            tbody {
                @for kind in kinds {
                    tr.critical[kind.coverage.is_blind()] {
                        td { (safe(kind.name())) }
                        td.state { (kind.coverage) }
                        td { (safe(&kind.cause)) }
                    }
                }
            }
        }
    }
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
                @if scope.is_empty() { "ClusterRole:" } @else { "Role in " (safe(scope)) ":" }
            }
            pre { (groups.iter().map(rule).join("")) }
        }
    }
}
