//! `replicas-short`: fewer replicas are ready than desired.

use std::time::Duration;

use super::revisions::{abandoned_advice, abandoned_pod};
use super::shortage::Shortage;
use super::subject::Subject;
use super::{WORKLOADS_AND_PODS, obstacle};
use crate::checks::advice::{counted, edit_the_owner};
use crate::checks::{Check, Context, Findings, OnFiles, Runbook};
use crate::finding::{Advice, Cause};
use crate::kinds::Builtin;
use crate::model::{CheckId, Reason, Severity};

pub const CHECK: Check = Check {
    id: CheckId::ReplicasShort,
    summary: "Fewer replicas are ready than desired.",
    reasons: &obstacle::REASONS,
    severity: Severity::Warning,
    wait: Duration::from_mins(15),
    transient: true,
    needs: WORKLOADS_AND_PODS,
    uses: &[Builtin::Node],
    on_files: OnFiles::Status(&[]),
    runbook: Runbook {
        meaning: "A workload, a custom resource or one of its components has fewer ready replicas than it asks for, \
            and is not getting closer. The wait starts again with progress, so a slow rollout does not alert. It is \
            critical if it has run before and now none is ready. Workloads that are short because nodes are down are \
            one problem, on the cluster.",
        impact: "Less capacity and less redundancy than planned, and a disruption budget that may now refuse drains. \
            With none ready, the service is down.",
        diagnosis: "The reason is the root cause, read from the ReplicaSets, the pods and their nodes. \
            `kubegap check -n NAMESPACE --only replicas-short` quotes the message and names the pod. A StatefulSet or \
            a DaemonSet records a refused pod only as an event, so there a quota or a webhook shows as `not-created`: \
            read `kubectl describe` on the workload.",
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
            .detail(shortage.obstacle.detail)
            .severity(if shortage.is_outage { Severity::Critical } else { CHECK.severity })
            .since(shortage.since(context.now))
            .caused_by(Cause::Pods)
            .rooted_at(shortage.root.clone());
        findings.add(finding, || advice(subject, shortage, context));
    }
}

fn advice<'s>(subject: &Subject<'s>, shortage: &Shortage<'s>, context: &Context<'s>) -> Advice {
    let (counts, obstacle) = (subject.counts, &shortage.obstacle);
    let (serving, desired) = (counts.serving().unwrap_or(0), counted(counts.desired.unwrap_or(0), "replica"));
    let state = if counts.ready.is_some() { "ready" } else { "present" };
    let error = subject.error().map(|error| format!(" Its operator reports: {}", error.message));
    let mut fix = obstacle.fix(subject.object);
    let mut cause = obstacle.describe();
    // Mending the template again would not help: the pod's is no longer wanted.
    if let Some(pod) = abandoned_pod(subject.object, context) {
        Advice { message: cause, fix } = abandoned_advice(pod);
    } else if matches!(
        obstacle.reason,
        Reason::Unschedulable | Reason::ImagePull | Reason::CrashLoop | Reason::NotReady
    ) {
        fix += &edit_the_owner(context.state, subject.object);
    }
    Advice { message: format!("{serving} of {desired} {state}. {cause}{}", error.unwrap_or_default()), fix }
}
