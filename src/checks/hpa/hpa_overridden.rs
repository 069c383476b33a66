//! Something other than its autoscaler has written a target's replicas.

use std::time::Duration;

use itertools::Itertools;

use super::{hpa_out_of_sync, in_window, scale_up, unpinning};
use crate::advice::{Advice, Step, kubectl, some_of};
use crate::checks::{AfterRestart, AlertTraits, Check, Context, Findings, OnFiles, Runbook};
use crate::finding::Topic;
use crate::kinds::authorship::Tool;
use crate::kinds::hpa::Hpa;
use crate::kinds::{Builtin, Object, ScaleTarget};
use crate::model::{CheckId, Reason, Severity, brief};
use crate::state::hpa::{Override, Tally, ValueSource};

pub const CHECK: Check = Check {
    id: CheckId::HpaOverridden,
    summary: "Something other than its autoscaler wrote a workload's replicas.",
    reasons: &[
        (
            Reason::Single,
            "It happened once within the override window, by default an hour. One that added replicas is only info.",
        ),
        (Reason::Repeated, "It happened more than once within that window, as when GitOps and the HPA fight."),
    ],
    severity: Severity::Warning,
    wait: Duration::ZERO,
    transient: false,
    needs: &[Builtin::Hpa, Builtin::Deployment, Builtin::StatefulSet],
    uses: &[],
    consults: super::SURVEYED,
    on_files: OnFiles::Changes,
    alert: AlertTraits { after_restart: AfterRestart::OverrideForgotten, ..AlertTraits::USUAL },
    runbook: Runbook {
        meaning: "A deploy, a command or a controller changed the replicas of an autoscaled object. The detail is the \
                  writer's field manager, or `unknown` if nobody owned the field afterwards. Only `kubegap serve` \
                  sees this, because the HPA's next write erases the evidence.",
        impact: "After a cut, the pods that are left take all the load until the HPA has scaled up again and the new \
                 pods are ready. After a cut to 0, the HPA stops for good.",
        diagnosis: "`kubegap_hpa_overrides_total` counts the overrides by manager, and the \
                    `kubegap_hpa_override_last_*` series give the time and both numbers. Compare the time with your \
                    deploys. A fall to exactly 1 often means that `replicas` was just removed from the manifest, \
                    which happens only once.",
        mitigation: "If a manifest sets `replicas`, follow `kubegap explain hpa-replicas-pinned`: simply removing the \
                     field drops the workload to 1 once. To scale by hand or on a schedule, change the HPA's \
                     `minReplicas` or `maxReplicas` instead. The finding clears when the last override leaves the \
                     window.",
    },
    evaluate,
};

fn evaluate(context: &Context<'_>, findings: &mut Findings) {
    let survey = context.hpa();
    for (target, tally) in &survey.overridden {
        let reference = target.reference();
        let recent = in_window(tally, context).collect_vec();
        // Once the HPA is gone there is nothing left to fix.
        let (Some(latest), Some(autoscalers)) = (recent.first(), survey.autoscalers.get(&reference)) else { continue };
        let reason = if recent.len() == 1 { Reason::Single } else { Reason::Repeated };
        let mut finding = (CHECK.finding(reason, target))
            .detail(&latest.manager)
            .since(recent.last().map(|oldest| oldest.at))
            .about(Topic::Autoscaler);
        if reason == Reason::Single && !latest.is_downward() {
            finding = finding.severity(Severity::Info);
        }
        let mut delegates = context.state.history.hpa.scalers.delegates(&reference, context.state);
        let puller = delegates.find(|(delegate, facts)| {
            let may_be_its_operator = facts.managers.contains(&latest.manager)
                || (latest.is_anonymous() && latest.source == ValueSource::Direct);
            may_be_its_operator && hpa_out_of_sync::has_other_bounds(delegate, facts, context)
        });
        if let Some((delegate, _)) = puller {
            finding = finding.rooted_at(delegate.reference());
        }
        findings.add(finding, || {
            let (_, hpa) = autoscalers[0];
            // At 0 the HPA has stopped, so nothing brings the replicas back by itself.
            let is_stopped = ScaleTarget::of(target).is_some_and(|field| field.replicas == Some(0));
            let advice = describe(&recent, autoscalers[0], context).then(is_stopped.then(|| scale_up(&reference, hpa)));
            match puller {
                Some((delegate, _)) => advice.then(
                    Step::new(format!(
                        "The operator of {} pulls against an HPA that has other bounds. Bring the two back in line.",
                        delegate.reference()
                    ))
                    .run("kubegap explain hpa-out-of-sync".to_owned()),
                ),
                None => advice.then(steps(latest, target, autoscalers[0].0, context)),
            }
        });
    }
}

fn describe(recent: &[&Override], (autoscaler, hpa): (&Object, &Hpa), context: &Context<'_>) -> Advice {
    let latest = recent[0];
    let writer = if latest.is_anonymous() { "An unknown writer" } else { &latest.manager };
    let change = match latest.from {
        Some(from) if latest.is_downward() => format!("cut the replicas from {from} to {}", latest.to),
        Some(from) => format!("raised the replicas from {from} to {}", latest.to),
        None => format!("set the replicas to {}", latest.to),
    };
    let mut message = format!(
        "{writer} {change} at {}, though HPA {} scales them between {} and {}.",
        latest.at, autoscaler.name, hpa.min_replicas, hpa.max_replicas
    );
    message += match (latest.source, latest.is_anonymous()) {
        (ValueSource::Default, true) => {
            " Nobody owns the field now: it was dropped from a manifest, and probably defaulted."
        }
        (ValueSource::Default, false) => " The manifest no longer has the field, so it was probably defaulted.",
        (ValueSource::ManifestOrDefault, _) => {
            " Either the manifest sets replicas: 1, or the field was just removed and probably defaulted."
        }
        (_, true) => " Nobody owned the field afterwards, so only the audit log can name the writer.",
        (_, false) => "",
    };
    if recent.len() > 1 {
        let at_least = if Tally::is_cut_at(recent.len()) { "at least " } else { "" };
        let writers = some_of(recent.iter().map(|write| &write.manager).unique());
        let (count, window) = (recent.len(), brief(context.config.override_window));
        message += &format!(" That makes {at_least}{count} overrides in {window}, by {writers}.");
    }
    Advice::new(
        format!(
            "had its autoscaler overridden: {} {change}",
            if latest.is_anonymous() { "an unknown writer" } else { writer }
        ),
        message,
    )
}

fn steps(latest: &Override, target: &Object, autoscaler: &Object, context: &Context<'_>) -> Vec<Step> {
    let unpin = || unpinning::steps(Tool::of_manager(&latest.manager), target, context.state);
    let edit_bounds = |text: &str| Step::new(text).run(kubectl("edit", &autoscaler.reference()));
    match latest.source {
        ValueSource::Manifest => unpin(),
        ValueSource::ManifestOrDefault => {
            [unpin(), vec![Step::new("If the field is gone already, this will not happen again.")]].concat()
        }
        ValueSource::Default => vec![edit_bounds(
            "This happens once, so keep the field out of the manifest. If the workload is still short, raise the \
             HPA's minReplicas for a while.",
        )],
        ValueSource::Direct => [
            edit_bounds("To scale it by hand, change the HPA's minReplicas or maxReplicas instead of the replicas."),
            Step::new(
                "If the writer is a controller, have it leave the field alone, or describe its rightful writes in a \
                 profile.",
            ),
        ]
        .into_iter()
        .chain(Step::edit_the_owner(context.state, target))
        .collect(),
    }
}
