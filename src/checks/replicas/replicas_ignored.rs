//! `replicas-ignored`: a custom resource asks for one size, and its operator applies another.

use std::time::Duration;

use super::subject::Subject;
use crate::checks::advice::{counted, edit_the_owner, kubectl};
use crate::checks::{Check, Context, Findings, OnFiles, Runbook};
use crate::finding::{Advice, Cause};
use crate::kinds::Builtin;
use crate::model::facts::{OperatorError, UnsafeSize};
use crate::model::{CheckId, Reason, Severity};

pub const CHECK: Check = Check {
    id: CheckId::ReplicasIgnored,
    summary: "An operator applies another size than its resource asks for.",
    reasons: &[
        (Reason::UnsafeSize, "The operator refuses this size as unsafe. The detail is the flag that allows it."),
        (Reason::OperatorError, "The operator reports an error, and has left the size as it was."),
        (Reason::Unexplained, "The sizes differ, and nothing says why."),
    ],
    severity: Severity::Warning,
    wait: Duration::from_mins(15),
    transient: true,
    needs: &Builtin::WORKLOADS,
    uses: &[],
    on_files: OnFiles::Status(&[]),
    runbook: Runbook {
        meaning: "The API server accepted a size, and the operator runs another. The resource may well report that it \
            is ready. The desired size is the one in the stored spec; the applied one is that of the workload that \
            the operator made, or else the one in its status.",
        impact: "The manifest no longer says what runs: you pay for replicas that you removed, or lack ones that you \
            count on. An operator that stops at an error applies no later change either. If the limit is ever lifted, \
            the forgotten size takes effect at once.",
        diagnosis: "`kubegap check -n NAMESPACE --only replicas-ignored` gives both sizes, and the operator's limit or \
            its error. For `unexplained`, read the resource's conditions and events, and the operator's log.",
        mitigation: "Set the spec to a size that the operator accepts. Set the flag that the finding names only if you \
            accept its risk: such limits protect quorum and data. Do not resize the operator's workload by hand, which \
            skips the steps that it takes to remove a member safely.",
    },
    evaluate,
};

enum Why<'s> {
    Unsafe(&'s UnsafeSize),
    Error(&'s OperatorError),
    Unexplained,
}

fn verdict<'s>(subject: &Subject<'s>) -> Option<(i32, Why<'s>)> {
    let applied = subject.applied_instead()?;
    let limit = subject.component.and_then(|component| component.unsafe_size.as_ref());
    let why = limit.map(Why::Unsafe).or_else(|| subject.error().map(Why::Error));
    // An operator that has not seen the spec is not ignoring it.
    Some((applied, why.or_else(|| (!subject.object.is_unobserved()).then_some(Why::Unexplained))?))
}

pub(super) fn holds(subject: &Subject<'_>) -> bool {
    verdict(subject).is_some()
}

fn evaluate(context: &Context<'_>, findings: &mut Findings) {
    for parts in context.replicas().judged() {
        let ignored: Vec<_> = parts.iter().filter_map(|part| Some((part, verdict(part)?))).collect();
        // One error stops every component, and an unsafe size is the likeliest cause of it.
        let blamed = ignored.iter().find(|(_, (_, why))| matches!(why, Why::Unsafe(_))).or(ignored.first());
        for (subject, (applied, why)) in &ignored {
            let (reason, detail) = match why {
                Why::Unsafe(limit) => (Reason::UnsafeSize, limit.flag.trim_start_matches("spec.")),
                Why::Error(error) => (Reason::OperatorError, error.reason.as_str()),
                Why::Unexplained => (Reason::Unexplained, ""),
            };
            let root =
                blamed.filter(|_| reason == Reason::OperatorError).map_or(*subject, |(blamed, _)| *blamed).root();
            let since = subject.moved(context).max(subject.error().and_then(|error| error.since));
            let finding = subject.finding(&CHECK, reason).detail(detail).since(subject.dated(since, context));
            findings
                .add(finding.caused_by(Cause::Controller).rooted_at(root), || advice(subject, *applied, why, context));
        }
    }
}

fn advice<'s>(subject: &Subject<'s>, applied: i32, why: &Why<'s>, context: &Context<'s>) -> Advice {
    let desired = subject.counts.desired.unwrap_or(0);
    let sizes = format!("The spec asks for {}, and the operator applies {applied}", counted(desired, "replica"));
    let describe = kubectl("describe", &subject.object.reference());
    let put_back = format!("set the size back to {applied}, so that the spec says what runs");
    let (message, fix) = match why {
        Why::Unsafe(UnsafeSize { safe, flag, risk }) if flag.is_empty() => {
            (format!("{sizes}: it refuses that size as unsafe."), format!("Set the size to {safe}. {risk}"))
        }
        Why::Unsafe(UnsafeSize { safe, flag, risk }) => (
            format!("{sizes}: it refuses that size as unsafe."),
            format!("Set the size to {safe}. Or, to run {desired} anyway, set `{flag}: true`. {risk}"),
        ),
        Why::Error(error) => {
            let said = if error.message.is_empty() { &error.reason } else { &error.message };
            let fix = if error.fix.is_empty() {
                format!("Resolve the operator's error (`{describe}`), or {put_back}.")
            } else {
                error.fix.to_string()
            };
            (format!("{sizes}. It reports: {said}"), fix)
        }
        Why::Unexplained => (
            format!("{sizes}, with no reason given."),
            format!("Look for a limit or an error in `{describe}` and in the operator's log, or {put_back}."),
        ),
    };
    Advice { message, fix: fix + &edit_the_owner(context.state, subject.object) }
}
