//! `spec-unobserved`: a controller has not acted on the latest spec.

use std::time::Duration;

use super::replicas_ignored;
use super::subject::Replicated;
use crate::advice::{Advice, Step, kubectl};
use crate::checks::{AlertTraits, Check, Context, Findings, MixinOverlap, OnFiles, Runbook};
use crate::finding::Topic;
use crate::kinds::Builtin;
use crate::kinds::workload::Workload;
use crate::model::{CheckId, Reason, Severity};

pub const CHECK: Check = Check {
    id: CheckId::SpecUnobserved,
    summary: "A controller has not acted on the latest spec.",
    reasons: &[(Reason::GenerationLag, "The observed generation in the status is behind `metadata.generation`.")],
    severity: Severity::Warning,
    wait: Duration::from_mins(15),
    transient: true,
    needs: &Builtin::WORKLOADS,
    uses: &[],
    consults: super::SURVEYED,
    on_files: OnFiles::Status(&[]),
    alert: AlertTraits {
        mixin_overlap: MixinOverlap::Kinds(&[Builtin::Deployment, Builtin::StatefulSet]),
        ..AlertTraits::USUAL
    },
    runbook: Runbook {
        meaning: "The spec of a workload or a custom resource has changed, and its controller has not recorded that it \
            saw the change. A custom resource whose status never names a generation is not judged.",
        impact: "The change is not applied, and the status describes an older spec, so it may say that all is well.",
        diagnosis: "If many objects lag, their controller is down, has lost its lease or its permissions, or is far \
            behind: kube-controller-manager for a workload, and the operator for a custom resource. If one lags, the \
            controller is failing on that object: read its events and the controller's log.",
        mitigation: "Restore the controller, or correct what it fails on. It then applies every pending change at \
            once, so review them first.",
    },
    evaluate,
};

fn evaluate(context: &Context<'_>, findings: &mut Findings) {
    for parts in context.replicas().judged().filter(|parts| parts[0].object.is_unobserved()) {
        // An operator that refuses a size stops short of recording the generation, and so does a Deployment's controller
        // when its ReplicaSet is refused. The refusal says more.
        let object = parts[0].object;
        if parts.iter().any(replicas_ignored::holds) || object.workload().and_then(Workload::refused_revision).is_some()
        {
            continue;
        }
        let never_seen = object.created.filter(|_| object.observed_generation() == Some(0));
        let since = parts[0].dated(never_seen.or(context.state.history.replicas.lagging_since(object)), context);
        let finding = CHECK.finding(Reason::GenerationLag, object).since(since).about(Topic::Controller);
        findings.add(finding, || advice(&parts[0]));
    }
}

fn advice(subject: &Replicated<'_>) -> Advice {
    let object = subject.object;
    let controller = if object.workload().is_some() { "kube-controller-manager" } else { "its operator" };
    let seen = match object.observed_generation() {
        Some(observed @ 1..) => format!("last acted on generation {observed}"),
        _ => "has never acted on it".to_owned(),
    };
    let step = Step::new(format!("Check that {controller} is running, and read its log and the object's events."))
        .run(kubectl("describe", &object.reference()))
        .risk("Once it recovers it applies every pending change at once.");
    let what = format!("The spec is at generation {}, and {controller} {seen}.", object.generation);
    Advice::new(format!("has a change that {controller} has not acted on"), what)
        .quote(object, subject.error().map_or("", |error| &error.message))
        .then(step)
}
