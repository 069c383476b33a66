//! What the configuration changes in a finding: its severity and its wait.

use crate::checks::{Context, declaration};
use crate::finding::Finding;

pub fn apply(finding: &mut Finding, context: &Context<'_>) {
    let check = declaration(finding.check);
    if finding.severity == check.severity {
        finding.severity = check.configured_severity(context.config);
    }
    let configured = context.config.checks.get(&finding.check).and_then(|settings| settings.wait);
    finding.wait = configured.unwrap_or(finding.wait);
    finding.recent = finding.transient && finding.since.is_some_and(|since| context.now.since(since) < finding.wait);
}
