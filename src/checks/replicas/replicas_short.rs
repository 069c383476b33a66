//! `replicas-short`: fewer replicas are ready than desired.

use std::time::Duration;

use super::WORKLOADS_AND_PODS;
use super::pods::where_to_edit;
use super::revisions::{abandoned_advice, abandoned_pod};
use super::shortage::Shortage;
use super::subject::Replicated;
use crate::advice::{Advice, counted};
use crate::causes;
use crate::checks::{AlertTraits, Check, Context, Findings, MixinOverlap, OnFiles, Runbook};
use crate::finding::Topic;
use crate::kinds::Builtin;
use crate::model::facts::Counts;
use crate::model::{CheckId, Severity};

pub const CHECK: Check = Check {
    id: CheckId::ReplicasShort,
    summary: "Fewer replicas are ready than desired.",
    reasons: causes::REASONS,
    severity: Severity::Warning,
    wait: Duration::from_mins(15),
    transient: true,
    needs: WORKLOADS_AND_PODS,
    uses: &[Builtin::Node],
    consults: super::SURVEYED,
    on_files: OnFiles::Status(&[]),
    alert: AlertTraits {
        mixin_overlap: MixinOverlap::Kinds(&[Builtin::Deployment, Builtin::StatefulSet, Builtin::DaemonSet]),
        ..AlertTraits::USUAL
    },
    runbook: Runbook {
        meaning: "A workload, a custom resource or one of its components has fewer ready replicas than it asks for, \
            and is not getting closer. A pod that crashes or is evicted again and again does not count as ready, even \
            while it runs. The wait starts again with progress, so a slow rollout does not alert. It is \
            critical if it has run before and now none is ready. Workloads that are short because nodes are down are \
            one problem, on the cluster.",
        impact: "Less capacity and less redundancy than planned, and a disruption budget that may now refuse drains. \
            With none ready, the service is down.",
        diagnosis: "The reason is the root cause, read from the ReplicaSets, the pods and their nodes. \
            `kubegap check -n NAMESPACE --only replicas-short` quotes the message and names the pod. A StatefulSet or \
            a DaemonSet records a refused pod only as an event, so a quota or a webhook may show as `not-created` if \
            kubegap cannot read Events: read `kubectl describe` on the workload.",
        mitigation: "Remove the cause, and the controller fills the gap. Do not delete the pods that still run: their \
            replacements meet the same obstacle. Force-delete a pod on a lost node only once the machine is known to \
            be off, or two copies may write to the same data.",
    },
    evaluate,
};

fn evaluate(context: &Context<'_>, findings: &mut Findings) {
    let survey = context.replicas();
    findings.reserve(survey.shortages.all.len());
    for shortage in &survey.shortages.all {
        let subject = &survey.subjects[shortage.subject];
        let finding = (subject.finding(&CHECK, shortage.obstacle.reason))
            .detail(&shortage.obstacle.detail)
            .severity(severity(shortage, subject.counts))
            .since(shortage.since(context.now))
            .about(Topic::Pods)
            .waits_for(shortage.root.0.clone(), shortage.root.1);
        findings.add(finding, || advice(subject, shortage, context));
    }
}

/// A wait that somebody intends is no fault, unless it leaves nothing ready.
fn severity(shortage: &Shortage<'_>, counts: Counts) -> Severity {
    match (shortage.is_outage, shortage.obstacle.is_deliberate) {
        (true, _) => Severity::Critical,
        (false, true) if counts.serving() > Some(0) => Severity::Info,
        (false, _) => CHECK.severity,
    }
}

fn advice<'s>(subject: &Replicated<'s>, shortage: &Shortage<'s>, context: &Context<'s>) -> Advice {
    let (counts, obstacle) = (subject.counts, &shortage.obstacle);
    let (serving, desired) = (shortage.serving, counts.desired.unwrap_or(0));
    let state = if counts.ready.is_some() { "ready" } else { "present" };
    // Mending the template again would not help a pod whose template is no longer wanted.
    let cause = match abandoned_pod(subject.object, context) {
        Some(pod) => abandoned_advice(pod),
        None => obstacle.advice(context).then(where_to_edit(obstacle, subject.object, context)),
    };
    let apart = if shortage.is_unsteady { ", apart from pods that keep failing" } else { "" };
    let what = format!("{serving} of {} {state}{apart}.", counted(desired, "replica"));
    Advice::new(format!("has {serving} of {desired} {state}"), what)
        .because(cause)
        .quote(subject.object, subject.error().map_or("", |error| &error.message))
}
