//! An HPA cannot scale its target.

use std::time::Duration;

use super::requests::{self, MissingRequest};
use super::{began, in_window, scale_up};
use crate::advice::{Advice, Step, kubectl, quoted, some_of};
use crate::causes;
use crate::checks::{AlertTraits, Check, Context, Findings, OnFiles, Runbook};
use crate::finding::Topic;
use crate::kinds::hpa::Hpa;
use crate::kinds::{Builtin, Object, ScaleTarget};
use crate::model::{CheckId, Condition, Kind, ObjectRef, Reason, Severity};
use crate::state::Lookup;

pub const CHECK: Check = Check {
    id: CheckId::HpaInactive,
    summary: "An autoscaler cannot scale its target.",
    reasons: &[
        (Reason::TargetMissing, "The target does not exist, or the controller cannot read or write its scale."),
        (Reason::ScaledToZero, "The target is at 0, which switches the HPA off. This is only info."),
        (Reason::Ambiguous, "Several autoscalers share the target or its pods, so all of them stop."),
        (Reason::NoMetrics, "The controller cannot get a metric. The detail is its own reason."),
        (
            Reason::NoRequests,
            "It scales on the utilization of a resource that a container does not request. This is only info while a \
             LimitRange may supply the request.",
        ),
    ],
    severity: Severity::Warning,
    wait: Duration::from_mins(15),
    transient: true,
    needs: &[Builtin::Hpa],
    uses: &[Builtin::Deployment, Builtin::StatefulSet],
    consults: super::SURVEYED,
    on_files: OnFiles::Spec,
    alert: AlertTraits::USUAL,
    runbook: Runbook {
        meaning: "The HPA exists and does nothing. A target that KEDA, Flagger or Argo Rollouts parks at 0 is not \
                  reported.",
        impact: "The workload stays at its present size whatever the load, and looks autoscaled to anyone who checks.",
        diagnosis: "`kubectl describe hpa` shows the controller's conditions and events. For a missing metric, check \
                    that every container, sidecars too, requests the resource, and that `kubectl get apiservices` \
                    shows the metrics API as available.",
        mitigation: "- `target-missing`: correct `scaleTargetRef`, or delete an HPA that has outlived its \
                     workload.\n- `scaled-to-zero`: scale the target to 1 or more, unless it is off on purpose.\n- \
                     `ambiguous`: keep one autoscaler, with the metrics of all.\n- `no-metrics`: repair the metrics \
                     API or the query.\n- `no-requests`: add the missing request, or scale on one container with a \
                     `ContainerResource` metric.\n\nCheck the bounds first: the HPA acts on them as soon as it works \
                     again.",
    },
    evaluate,
};

fn evaluate(context: &Context<'_>, findings: &mut Findings) {
    for (reference, autoscalers) in &context.hpa().autoscalers {
        let target = context.state.lookup(&reference.kind, &reference.namespace, &reference.name);
        let planned = planned_rivals(reference, autoscalers, context);
        for &(object, hpa) in autoscalers {
            let subject = Autoscaler { object, hpa, reference, target, context };
            let inactive = hpa.conditions.when("ScalingActive", false);
            let stopped_by = |reason: &str| inactive.filter(|condition| condition.reason == reason);
            let no_scale = hpa.conditions.when("AbleToScale", false).filter(|c| c.reason.starts_with("Failed"));
            let replicas = target.found().and_then(ScaleTarget::of).and_then(|field| field.replicas);
            let is_disabled = stopped_by("ScalingDisabled").is_some();
            // One whose minimum is 0 comes back from there if it went there itself, and only its controller knows.
            let is_off = replicas.map_or(is_disabled, |count| count == 0 && (hpa.min_replicas > 0 || is_disabled));
            let unrequested = inactive.filter(|condition| condition.message.contains("missing request"));

            if no_scale.is_some() || matches!(target, Lookup::Absent) {
                subject.target_missing(no_scale, findings);
            } else if autoscalers.len() + planned.len() > 1 || stopped_by("AmbiguousSelector").is_some() {
                subject.ambiguous(autoscalers, &planned, stopped_by("AmbiguousSelector"), findings);
            } else if is_off {
                subject.scaled_to_zero(stopped_by("ScalingDisabled"), findings);
            } else if unrequested.is_some() || hpa.conditions.get("ScalingActive").is_none() {
                subject.no_requests(unrequested, findings);
            } else if let Some(inactive) = inactive.filter(|condition| condition.reason != "ScalingDisabled") {
                subject.no_metrics(inactive, findings);
            }
        }
    }
}

/// The delegates in manifests whose operator will add an HPA of another name.
fn planned_rivals<'s>(target: &ObjectRef, autoscalers: &[(&Object, &Hpa)], context: &Context<'s>) -> Vec<&'s Object> {
    let is_new = |name| autoscalers.iter().all(|(object, _)| object.name != name);
    (context.state.history.hpa.scalers.delegates(target, context.state))
        .filter(|(delegate, _)| !delegate.is_stored())
        .filter(|(_, facts)| facts.autoscaler.as_ref().is_some_and(|generated| is_new(generated.name.as_str())))
        .map(|(delegate, _)| delegate)
        .collect()
}

/// One HPA and its target.
struct Autoscaler<'a, 's> {
    object: &'s Object,
    hpa: &'s Hpa,
    reference: &'a ObjectRef,
    target: Lookup<'s>,
    context: &'a Context<'s>,
}

impl Autoscaler<'_, '_> {
    fn target_missing(&self, condition: Option<&Condition>, findings: &mut Findings) {
        let is_unvisited = self.hpa.conditions.get("AbleToScale").is_none();
        let since = condition.and_then(|condition| condition.changed).or(self.object.created.filter(|_| is_unvisited));
        let finding = CHECK.finding(Reason::TargetMissing, self.object).since(since);
        let trouble = if matches!(self.target, Lookup::Absent) { "does not exist" } else { "cannot be scaled" };
        let is_refused = self.target.found().is_some() && condition.is_some_and(|c| c.reason == "FailedUpdateScale");
        findings.add(finding, || {
            let (own, Hpa { min_replicas, max_replicas, .. }) = (self.object.reference(), self.hpa);
            let steps = if is_refused {
                vec![
                    Step::new("Have the admission webhook or policy that refuses the write allow the HPA controller.")
                        .run(kubectl("describe", &own))
                        .risk("The workload is rescaled as soon as it does."),
                ]
            } else {
                vec![
                    Step::new("Correct the apiVersion, kind and name in scaleTargetRef.")
                        .run(kubectl("edit", &own))
                        .risk(format!(
                            "The HPA will then move the workload into its range of {min_replicas} to {max_replicas}."
                        )),
                    Step::new("If the workload is gone for good, delete the HPA.").run(kubectl("delete", &own)),
                ]
            };
            Advice::new(
                format!("cannot scale: its target {trouble}"),
                format!("Its target, {}, {trouble}.", self.reference),
            )
            .quote_condition(self.object, condition)
            .then(steps)
            .then(Step::edit_the_owner(self.context.state, self.object).filter(|_| !is_refused))
        });
    }

    fn ambiguous(
        &self,
        autoscalers: &[(&Object, &Hpa)],
        planned: &[&Object],
        condition: Option<&Condition>,
        findings: &mut Findings,
    ) {
        let rivals = || {
            let all = autoscalers.iter().map(|(object, _)| *object).chain(planned.iter().copied());
            all.filter(|rival| !std::ptr::eq(*rival, self.object))
        };
        let reported = condition.and_then(|condition| began(self.object, "ScalingActive", condition, self.context));
        let paired = rivals().next().and_then(|rival| rival.created.max(self.object.created));
        let mut finding = CHECK.finding(Reason::Ambiguous, self.object).since(reported.max(paired));
        if rivals().next().is_some() {
            finding = finding.rooted_at(self.reference.clone());
        }
        findings.add(finding, || {
            let named = |rival: &Object| match rival.controller() {
                Some(owner) => format!("HPA {} (of {} {})", rival.name, owner.kind.name(), owner.name),
                None if rival.hpa().is_some() => format!("HPA {}", rival.name),
                None => format!("{} {}", rival.kind.name(), rival.name),
            };
            let list = format!("kubectl get hpa -n {}", quoted(&self.object.namespace));
            let (what, step) = match some_of(rivals().take(16).map(named)).as_str() {
                "" => (
                    format!("The pods of {} are also selected by the target of another HPA.", self.reference),
                    Step::new("Give each workload a selector that matches only its own pods.")
                        .risk("A selector cannot be edited, so this means replacing a workload."),
                ),
                rivals => (
                    format!(
                        "{} shares {} with {rivals}, so none of them scales it.",
                        named(self.object),
                        self.reference
                    ),
                    Step::new(
                        "Keep one autoscaler and move the others' metrics into it. An HPA that has an owner comes \
                         back unless that goes.",
                    )
                    .risk("Check its bounds before you delete the rest, since it starts to scale at once."),
                ),
            };
            Advice::new("cannot scale: another autoscaler has the same pods", what)
                .quote_condition(self.object, condition)
                .then(step.run(list))
        });
    }

    fn scaled_to_zero(&self, condition: Option<&Condition>, findings: &mut Findings) {
        if !self.object.is_stored() || self.may_be_parked() {
            return;
        }
        let since = condition.and_then(|condition| began(self.object, "ScalingActive", condition, self.context));
        let mut finding = CHECK.finding(Reason::ScaledToZero, self.object).severity(Severity::Info).since(since);
        let tally = self.target.found().and_then(|target| self.context.hpa().tally(target));
        if tally.and_then(|tally| in_window(tally, self.context).next()).is_some_and(|write| write.to == 0) {
            finding = finding.rooted_at(self.reference.clone()).about(Topic::Autoscaler);
        }
        findings.add(finding, || {
            let what =
                format!("{} is at 0 replicas, which switches its HPA off until somebody scales it up.", self.reference);
            let owner = self.target.found().and_then(|target| Step::edit_the_owner(self.context.state, target));
            Advice::new("is switched off: its target is at 0 replicas", what)
                .quote_condition(self.object, condition)
                .then(scale_up(self.reference, self.hpa))
                .then(owner)
        });
    }

    /// Whether an operator keeps the target at 0 on purpose, or there are signs of one that cannot be seen.
    fn may_be_parked(&self) -> bool {
        let state = self.context.state;
        let scalers = &state.history.hpa.scalers;
        let writer = self.target.found().and_then(ScaleTarget::of).map(|field| field.authorship.manager.as_str());
        let is_owned_by = |kind: &Kind| self.object.controller().is_some_and(|owner| owner.kind == *kind);
        scalers.delegates(self.reference, state).any(|(_, facts)| facts.may_park_at(0))
            || scalers.hidden_kinds(self.reference, state).any(|hidden| {
                state.coverage(&hidden.kind, &self.object.namespace).is_some()
                    || is_owned_by(&hidden.kind)
                    || hidden.managers.iter().any(|manager| Some(manager.as_str()) == writer)
            })
    }

    /// By the controller's `condition`, or else, before it has given a verdict, by the target's template.
    fn no_requests(&self, condition: Option<&Condition>, findings: &mut Findings) {
        let missing = MissingRequest::all(self.hpa, self.target.found());
        if self.hpa.min_replicas == self.hpa.max_replicas || (condition.is_none() && missing.is_empty()) {
            return;
        }
        let since =
            condition.map_or(self.object.created, |said| began(self.object, "ScalingActive", said, self.context));
        let mut finding = CHECK.finding(Reason::NoRequests, self.object).since(since);
        let is_unsure = condition.is_none() && requests::may_be_supplied(self.object, self.context.state);
        if is_unsure {
            finding = finding.severity(Severity::Info);
        }
        findings.add(finding, || {
            let owner = self.target.found().and_then(|target| Step::edit_the_owner(self.context.state, target));
            requests::advice(self.hpa, self.reference, &missing)
                .and(if is_unsure {
                    "That holds unless a LimitRange in its namespace supplies the request."
                } else {
                    ""
                })
                .quote_condition(self.object, condition)
                .then(owner)
        });
    }

    fn no_metrics(&self, condition: &Condition, findings: &mut Findings) {
        if self.hpa.min_replicas == self.hpa.max_replicas {
            return;
        }
        let since = began(self.object, "ScalingActive", condition, self.context);
        let mut finding = CHECK.finding(Reason::NoMetrics, self.object).detail(&condition.reason).since(since);
        let status = self.target.found().and_then(Object::workload).and_then(|workload| workload.status.as_ref());
        let found_no_pods = ["no metrics returned", "did not receive metrics", "no pods returned"]
            .iter()
            .any(|words| condition.message.contains(words));
        let lacks_pods = found_no_pods && status.is_some_and(|status| status.ready == 0);
        let shared = causes::of(self.object, self.context).filter(|_| !lacks_pods);
        if let Some(obstacle) = &shared {
            finding = obstacle.explain(finding);
        } else if lacks_pods {
            finding = finding.rooted_at(self.reference.clone()).about(Topic::Pods);
        }
        finding.only_waits = lacks_pods;
        findings.add(finding, || {
            let advice = Advice::new("cannot scale", format!("It has no metric by which to scale {}.", self.reference))
                .quote_condition(self.object, condition);
            if let Some(obstacle) = shared {
                return advice.because(obstacle.advice(self.context));
            }
            let step = if lacks_pods {
                Step::new(format!(
                    "No pod of {} is ready, so there is nothing to measure. Repair that first.",
                    self.reference
                ))
                .run(kubectl("describe", self.reference))
            } else {
                Step::new("See which metric fails, and check the adapter that serves it.")
                    .run(kubectl("describe", &self.object.reference()))
                    .risk("The HPA scales as soon as the metric is back.")
            };
            advice.because(Advice::new("it has no metric", "").then(step))
        });
    }
}
