//! `replicas-ignored`: a custom resource asks for one size, and its operator applies another.

use std::time::Duration;

use serde_json::{Value, json};

use super::subject::Replicated;
use crate::advice::{Advice, Step, counted, kubectl, patch};
use crate::checks::{AlertTraits, Check, Context, Findings, OnFiles, Runbook};
use crate::finding::Topic;
use crate::kinds::Builtin;
use crate::model::facts::{OperatorError, UnsafeSize};
use crate::model::{CheckId, ObjectRef, Reason, Severity};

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
    consults: super::SURVEYED,
    on_files: OnFiles::Status(&[]),
    alert: AlertTraits::USUAL,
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

fn verdict<'s>(subject: &Replicated<'s>) -> Option<(i32, Why<'s>)> {
    let applied = subject.applied_instead()?;
    let limit = subject.component.and_then(|component| component.unsafe_size.as_ref());
    let why = limit.map(Why::Unsafe).or_else(|| subject.error().map(Why::Error));
    // An operator that has not seen the spec is not ignoring it.
    Some((applied, why.or_else(|| (!subject.object.is_unobserved()).then_some(Why::Unexplained))?))
}

pub(super) fn holds(subject: &Replicated<'_>) -> bool {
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
            findings.add(finding.about(Topic::Controller).rooted_at(root), || advice(subject, *applied, why, context));
        }
    }
}

fn advice<'s>(subject: &Replicated<'s>, applied: i32, why: &Why<'s>, context: &Context<'s>) -> Advice {
    let (object, desired) = (subject.object, subject.counts.desired.unwrap_or(0));
    let reference = object.reference();
    let field = subject.component.map(|component| component.field.as_str()).filter(|field| !field.is_empty());
    let size = field.map_or_else(|| "the size".to_owned(), str::to_owned);
    let put_back = || {
        let command = field.and_then(|field| set(&reference, field, applied.into()));
        Step::new(format!("Or set {size} back to {applied}, so that the spec says what runs."))
            .run(command.unwrap_or_else(|| kubectl("edit", &reference)))
    };
    let look = |text: &str| Step::new(text).run(kubectl("describe", &reference));
    let cause = match why {
        Why::Unsafe(UnsafeSize { safe, flag, risk }) => {
            let command = field.and_then(|field| set(&reference, field, applied.into()));
            let accept =
                Step::new(format!("Set {size} to {safe}.")).run(command.unwrap_or_else(|| kubectl("edit", &reference)));
            let steps = if flag.is_empty() {
                vec![accept.risk(risk.as_str())]
            } else {
                let lift = Step::new(format!("Or, to run {desired} anyway, set {flag}: true."));
                vec![accept, lift.run(set(&reference, flag, true.into())).risk(risk.as_str())]
            };
            Advice::new("the operator refuses that size", "It refuses that size as unsafe.").then(steps)
        }
        Why::Error(error) => {
            let resolve = look(if error.fix.is_empty() { "Resolve the operator's error." } else { &error.fix });
            Advice::new("the operator reports an error", "")
                .quote(object, if error.message.is_empty() { &error.reason } else { &error.message })
                .then(resolve)
                .then(error.fix.is_empty().then(put_back))
        }
        Why::Unexplained => Advice::new("", "It gives no reason.")
            .then([look("Look for a limit or an error in its status, its events and the operator's log."), put_back()]),
    };
    let what = format!("The spec asks for {}, and the operator applies {applied}.", counted(desired, "replica"));
    Advice::new(format!("asks for {desired} and gets {applied}"), what)
        .because(cause)
        .then(Step::edit_the_owner(context.state, object))
}

/// The command that sets a field of the spec, given as `spec.proxy.size`. A merge patch cannot reach into a list.
fn set(object: &ObjectRef, field: &str, value: Value) -> Option<String> {
    let path = field.strip_prefix("spec.").filter(|path| !path.contains('['))?;
    Some(patch(object, &path.rsplit('.').fold(value, |inner, key| json!({ key: inner }))))
}
