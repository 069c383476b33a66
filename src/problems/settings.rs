//! What the configuration changes in a finding: its severity and its wait.

use itertools::Itertools;

use super::labels::as_candidate;
use crate::checks::{Context, declaration};
use crate::finding::Finding;

pub fn apply_wait(finding: &mut Finding, context: &Context<'_>) {
    let configured = context.config.checks.get(&finding.check).and_then(|settings| settings.wait);
    finding.wait = configured.unwrap_or(finding.wait);
    finding.recent = is_recent(finding, context);
}

/// A policy on a finding's root covers the finding too. So policies and severities come after roots, and move none.
pub fn apply_policies(finding: &mut Finding, context: &Context<'_>) {
    let check = declaration(finding.check);
    if finding.severity == check.severity {
        finding.severity = check.configured_severity(context.config);
    }
    let mut matching = Vec::new();
    for (object, reaches) in finding.object_and_root() {
        as_candidate(object, context, |object| {
            let fitting = context.config.policies.fitting(object);
            matching.extend(fitting.filter(|(_, policy)| reaches || policy.matches.name.is_some()));
        });
    }
    matching.retain(|(_, policy)| policy.matches.is_about(finding.check));
    for (_, policy) in matching.into_iter().sorted_by_key(|(place, _)| *place) {
        finding.severity = policy.severity.unwrap_or(finding.severity);
        finding.wait = policy.wait.unwrap_or(finding.wait);
    }
    finding.recent = is_recent(finding, context);
}

fn is_recent(finding: &Finding, context: &Context<'_>) -> bool {
    finding.transient && finding.since.is_some_and(|since| context.now.since(since) < finding.wait)
}
