//! An HPA wants more replicas than its maximum allows.

use std::time::Duration;

use super::began;
use crate::advice::{Advice, Step, kubectl, patch};
use crate::checks::{AlertTraits, Check, Context, Findings, MixinOverlap, OnFiles, Runbook};
use crate::kinds::Builtin;
use crate::model::{CheckId, Reason, Severity};

pub const CHECK: Check = Check {
    id: CheckId::HpaCapped,
    summary: "An autoscaler wants more replicas than its maximum allows.",
    reasons: &[(Reason::MaxReplicas, "It is at `maxReplicas`, and its metrics ask for more.")],
    severity: Severity::Warning,
    wait: Duration::from_mins(15),
    transient: true,
    needs: &[Builtin::Hpa],
    uses: &[],
    consults: super::SURVEYED,
    on_files: OnFiles::Status(&[Builtin::Hpa]),
    alert: AlertTraits { mixin_overlap: MixinOverlap::Whole, ..AlertTraits::USUAL },
    runbook: Runbook {
        meaning: "The HPA has reached its maximum, and its controller reports that the metrics ask for more. An HPA \
            that is content at its maximum is not reported, nor is one whose minimum equals its maximum.",
        impact: "Each pod carries more than its target load, and any further load has nowhere to go.",
        diagnosis: "`kubectl describe hpa` shows each metric beside its target. Find out whether the load is real, or \
            whether a leak, a retry storm or too small a resource request inflates the metric.",
        mitigation: "If the load is real, raise `maxReplicas`, after checking that the quota, the nodes and what the \
            workload depends on can take more pods. If the cap is deliberate, mute the check for this HPA.",
    },
    evaluate,
};

fn evaluate(context: &Context<'_>, findings: &mut Findings) {
    for &(object, hpa) in context.hpa().autoscalers.values().flatten() {
        let Some(limited) = hpa.conditions.when("ScalingLimited", true) else { continue };
        // The controller leaves this condition as it was when it fails before working it out.
        let is_stale = hpa.reason("ScalingActive", false).or(hpa.reason("AbleToScale", false)).is_some();
        let has_room = hpa.desired_replicas < hpa.max_replicas;
        if limited.reason != "TooManyReplicas" || is_stale || has_room || hpa.min_replicas >= hpa.max_replicas {
            continue;
        }
        let since = began(object, "ScalingLimited", limited, context).max(hpa.last_scaled);
        findings.add(CHECK.finding(Reason::MaxReplicas, object).since(since), || {
            let (reference, most) = (object.reference(), hpa.max_replicas);
            let what = format!(
                "It holds {} {} at its maximum of {most} replicas, and wants more.",
                hpa.target_kind.name(),
                hpa.target_name
            );
            let look = Step::new("See which metric is over its target, and whether the load is real.")
                .run(kubectl("describe", &reference));
            let raise = Step::new("If it is, raise the maximum.")
                .run(patch(&reference, &serde_json::json!({ "maxReplicas": most.saturating_add(most / 2 + 1) })))
                .risk("The quota, the nodes and what the workload depends on must be able to take more pods.");
            Advice::new(format!("wants more than its maximum of {most} replicas"), what)
                .quote_condition(object, limited)
                .then([look, Step::edit_the_owner(context.state, object).unwrap_or(raise)])
        });
    }
}
