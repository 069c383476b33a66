//! What a report leaves out and why, in the words that the terminal and the page share.

use itertools::Itertools;

use super::summary::{KindCoverage, Report, grouped};
use crate::advice::{counted, some_of};
use crate::kinds::Need;
use crate::model::Coverage;

pub const DISCOVER: &str = "kubegap generate rbac --discover";

/// The checks, kinds and objects that got no verdict, a line for each reason.
pub fn lines(report: &Report) -> Vec<String> {
    let kinds = report.unread().filter(|kind| !is_installed(kind)).map(|kind| (why_unread(kind), kind.name()));
    let objects = report.unjudged.iter().map(|(object, why)| (why.clone(), object.to_string()));
    let others = grouped(kinds).into_iter().chain(grouped(objects));
    checks(report).into_iter().chain(others.map(|(why, names)| format!("{}: {why}", some_of(names)))).collect()
}

pub fn checks(report: &Report) -> Vec<String> {
    let checks = grouped(report.not_evaluated.iter().map(|(check, why)| (why, check)));
    checks.iter().map(|(why, checks)| format!("{}: {why}", checks.iter().join(", "))).collect()
}

pub fn why_unread(kind: &KindCoverage) -> String {
    let adds = match kind.resource.kind.need() {
        Some(Need::Optional(adds) | Need::Evidence(adds)) => format!(". A grant would add {adds}."),
        Some(Need::Required) | None => String::new(),
    };
    match kind.coverage {
        Coverage::NotGranted => format!("not granted{adds}"),
        coverage if kind.cause.is_empty() => coverage.to_string(),
        coverage => format!("{coverage}: {}", kind.cause),
    }
}

/// A sentence that leads up to [`DISCOVER`], if the cluster has custom kinds that may not be read.
pub fn installed_kinds(report: &Report) -> Option<String> {
    let unread = installed(report);
    let (count, names) = (counted(unread.len(), "installed kind"), some_of(unread.iter().map(|kind| kind.name())));
    let verb = if unread.len() == 1 { "goes" } else { "go" };
    (!unread.is_empty()).then(|| {
        format!(
            "{count} {verb} unread for want of a grant: {names}. This prints a role that covers the cluster's CRDs:"
        )
    })
}

/// Each once, in however many namespaces it is refused.
pub fn installed(report: &Report) -> Vec<&KindCoverage> {
    report.unread().filter(|kind| is_installed(kind)).unique_by(|kind| &kind.resource.kind).collect()
}

pub fn is_installed(kind: &KindCoverage) -> bool {
    kind.coverage == Coverage::NotGranted && kind.resource.kind.is_custom()
}
