//! `rollout-stalled`: a change to a workload's pod template is not reaching its pods.

use std::time::Duration;

use super::WORKLOADS_AND_PODS;
use super::pods::{Pods, unexplained, where_to_edit};
use super::revisions::{abandoned_advice, abandoned_pod, overdue_pods};
use super::shortage::rolling_since;
use super::subject::Replicated;
use crate::advice::{Advice, Step, counted, kubectl};
use crate::causes::{self, Obstacle};
use crate::checks::{AlertTraits, Check, Context, Findings, MixinOverlap, OnFiles, Runbook};
use crate::finding::{Finding, Root, Topic};
use crate::kinds::Builtin;
use crate::kinds::workload::{Strategy, Workload, WorkloadStatus};
use crate::model::{CheckId, ObjectRef, Reason, Severity, Time};

/// Its own two, after all that the causes give.
const REASONS: [(Reason, &str); causes::REASONS.len() + 2] = {
    let mut all = [(Reason::Paused, "The Deployment is paused with a change pending. This is `info`."); _];
    all.split_at_mut(causes::REASONS.len()).0.copy_from_slice(causes::REASONS);
    all[causes::REASONS.len() + 1] =
        (Reason::AbandonedRevision, "A StatefulSet waits for a broken pod whose revision it no longer wants.");
    all
};

pub const CHECK: Check = Check {
    id: CheckId::RolloutStalled,
    summary: "A change to a workload is not reaching its pods.",
    reasons: &REASONS,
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
        meaning: "Pods of a Deployment, StatefulSet or DaemonSet still have an old template, and no new pod has become \
            ready for a while. The old pods may all be ready, so nothing else looks wrong. Pods that `OnDelete` or a \
            `partition` holds back are left out: that is a choice.",
        impact: "The release, or the fix, that everyone takes for deployed is not. An old pod that is lost may be \
            replaced by a new one that does not work.",
        diagnosis: "The reason is what holds up the new pods. `kubegap check -n NAMESPACE --only rollout-stalled` \
            quotes the message and names the pod. `kubectl rollout history` lists the revisions.",
        mitigation: "Remove the cause, or go back to the last template that worked, unless the new version has \
            migrated data. A StatefulSet does not replace a pod that is not ready, even after you go back: delete that \
            one pod, once you have checked that the other members hold its data.",
    },
    evaluate,
};

fn evaluate(context: &Context<'_>, findings: &mut Findings) {
    for subject in context.replicas().judged().flatten() {
        let Some(workload) = subject.object.workload() else { continue };
        // Its counts are still those of the revision before. A first deploy has none, and is short instead.
        let is_refused = workload.refused_revision().is_some() && subject.counts.current > Some(0);
        if subject.counts.outdated() == 0 && !is_refused {
            continue;
        }
        let Some(status) = workload.status.as_ref().filter(|_| workload.strategy != Strategy::OnDelete) else {
            continue;
        };
        let rollout = Rollout { subject, workload, status, context };
        match subject.object.kind.builtin() {
            Some(Builtin::Deployment) if workload.paused => rollout.report_pause(findings),
            Some(Builtin::Deployment) if is_refused => rollout.report(&Pods::under([], context), findings),
            Some(Builtin::Deployment) => rollout.report(&rollout.newest_pods(), findings),
            Some(Builtin::StatefulSet) => rollout.judge_stateful_set(findings),
            _ => rollout.report(&Pods::under([subject.object], context), findings),
        }
    }
}

struct Rollout<'a, 's> {
    subject: &'a Replicated<'s>,
    workload: &'s Workload,
    status: &'s WorkloadStatus,
    context: &'a Context<'s>,
}

impl<'s> Rollout<'_, 's> {
    /// Those of a Deployment's latest ReplicaSet. Its old pods do not hold it up, whatever their state.
    fn newest_pods(&self) -> Pods<'s> {
        let revisions = self.context.children(self.subject.object).filter(|child| child.kind.is(Builtin::ReplicaSet));
        let newest = revisions.max_by_key(|set| (set.revision(), set.created));
        Pods::under(newest, self.context)
    }

    fn judge_stateful_set(&self, findings: &mut Findings) {
        let object = self.subject.object;
        if let Some(pod) = abandoned_pod(object, self.context) {
            let finding = self.finding(Reason::AbandonedRevision, None).since(pod.failing_since(self.context.now));
            findings.add(finding, || self.extent().because(abandoned_advice(pod)));
        } else if overdue_pods(object, self.context).next().is_some() {
            self.report(&Pods::under([object], self.context), findings);
        }
    }

    fn report(&self, pods: &Pods<'s>, findings: &mut Findings) {
        let (object, context) = (self.subject.object, self.context);
        let obstacle = pods.main_obstacle(CHECK.configured_wait(context.config), context);
        let obstacle = obstacle.or_else(|| causes::of(object, context)).unwrap_or_else(|| {
            let is_starting = self.status.updated > 0 && self.status.ready < self.status.current;
            unexplained(if is_starting { Reason::NotReady } else { Reason::NotCreated }, object)
        });
        let (since, shortage) = (self.date(&obstacle, pods), context.replicas().shortages.of(object));
        let since = shortage.map_or(since, |shortage| shortage.after_startup(since, context.now));
        let finding = self.finding(obstacle.reason, obstacle.root.clone()).detail(&obstacle.detail).since(since);
        let finding = if obstacle.is_deliberate { finding.severity(Severity::Info) } else { finding };
        findings.add(finding, || {
            self.extent().because(obstacle.advice(context)).then(where_to_edit(&obstacle, object, context))
        });
    }

    /// When it last advanced. A pod counts once it has been ready for `minReadySeconds`, and is advancing until then.
    fn date(&self, obstacle: &Obstacle<'_>, pods: &Pods<'_>) -> Option<Time> {
        let (object, now) = (self.subject.object, self.context.now);
        let min_ready = Duration::from_secs(self.workload.min_ready_seconds.max(0).unsigned_abs().into());
        let readied = pods.last_readied(now, |_| obstacle.reason != Reason::Evicted);
        let available = readied.map(|readied| readied.plus(min_ready).min(now));
        let began = obstacle.since.or_else(|| {
            let given_up = self.status.conditions.when("Progressing", false).and_then(|condition| condition.updated);
            rolling_since(object).or(given_up).max(self.subject.moved(self.context))
        });
        // A pod on a lost node never finishes leaving, and may have been there before the rollout.
        let is_lost = obstacle.reason == Reason::NodeUnavailable;
        began.max(available).max(if is_lost { self.subject.moved(self.context) } else { pods.last_leaving(now) })
    }

    fn report_pause(&self, findings: &mut Findings) {
        let object = self.subject.object;
        let paused = self.status.conditions.get("Progressing").and_then(|progressing| progressing.updated);
        let finding = CHECK.finding(Reason::Paused, object).since(paused.max(self.subject.moved(self.context)));
        findings.add(finding.severity(Severity::Info), || {
            let resume = Step::new("Find out why it was paused, then resume it.")
                .run(kubectl("rollout resume", &object.reference()))
                .risk("That rolls out every change made since, all at once.");
            self.extent()
                .because(Advice::new("it is paused", "The rollout is paused.").then(resume))
                .then(Step::edit_the_owner(self.context.state, object))
        });
    }

    /// It shares the root of the workload's shortage, so that the two are one problem. Lost nodes explain a rollout only
    /// if they hold up its new pods.
    fn finding(&self, reason: Reason, shared: Option<(Root, Topic)>) -> Finding {
        let (root, topic) = match self.context.replicas().shortages.of(self.subject.object).map(|short| &short.root) {
            Some(root) if reason == Reason::NodeUnavailable || root.0.object != ObjectRef::cluster() => root.clone(),
            _ => shared.unwrap_or_else(|| (self.subject.root(), Topic::Pods)),
        };
        self.subject.finding(&CHECK, reason).about(Topic::Pods).waits_for(root, topic)
    }

    fn extent(&self) -> Advice {
        let updated = if self.workload.refused_revision().is_some() { 0 } else { self.status.updated };
        let desired = self.subject.counts.desired.unwrap_or(0);
        let what = format!("The latest template has reached {updated} of {}.", counted(desired, "replica"));
        // A pod counts as updated as soon as it exists, and "1 of 1" would read as finished.
        let headline = if updated < desired {
            format!("has rolled out to {updated} of {desired}")
        } else {
            "cannot finish its rollout".into()
        };
        Advice::new(headline, what)
    }
}
