//! `webhook-failing`: a webhook that fails closed has nothing behind it.

use std::cell::LazyCell;
use std::time::Duration;

use foldhash::HashSet;

use crate::advice::Advice;
use crate::causes;
use crate::checks::{AlertTraits, Check, Context, Findings, OnFiles, Runbook};
use crate::finding::Topic;
use crate::kinds::Builtin;
use crate::model::{CheckId, ObjectRef, Reason, Severity};

pub const CHECK: Check = Check {
    id: CheckId::WebhookFailing,
    summary: "A webhook that fails closed has nothing behind it.",
    reasons: &[
        (Reason::ServiceMissing, "The Service that it names does not exist."),
        (Reason::NoEndpoints, "The Service that it names has no ready endpoint."),
    ],
    severity: Severity::Warning,
    wait: Duration::from_mins(15),
    transient: true,
    needs: &[Builtin::ValidatingWebhooks, Builtin::MutatingWebhooks, Builtin::Service, Builtin::Pod],
    uses: &[],
    consults: &Builtin::WORKLOADS,
    on_files: OnFiles::Status(&[Builtin::Service]),
    alert: AlertTraits::USUAL,
    runbook: Runbook {
        meaning: "An admission webhook has `failurePolicy: Fail`, and the API server has nowhere to send its requests. \
                  It is critical while it refuses a workload's pods. The workloads and the deletions that it holds up \
                  are one problem with it, and if its own workload is failing, that is the root. A webhook behind a \
                  URL, an ExternalName or a Service with no selector is not judged.",
        impact: "Every request that its rules match is refused. If they match pods, nothing that is lost is replaced, \
                 and the next drain or rollout is an outage.",
        diagnosis: "`kubegap why` on the configuration names the webhook, its Service and what it holds up. \
                    `kubectl describe` on it shows the rules.",
        mitigation: "Repair what serves the webhook. If that was uninstalled for good, delete the configuration that \
                     it left behind. If its own pods are refused, set `failurePolicy: Ignore` until they run. Either \
                     of those admits requests without the webhook's checks and changes.",
    },
    evaluate,
};

fn evaluate(context: &Context<'_>, findings: &mut Findings) {
    let all = |kind: &Builtin| context.state.all(kind.kind()).filter(|object| object.is_stored());
    let refusing_pods: LazyCell<HashSet<ObjectRef>, _> = LazyCell::new(|| {
        let obstacles = Builtin::WORKLOADS.iter().flat_map(all).filter_map(|workload| causes::of(workload, context));
        obstacles.filter_map(|obstacle| Some(obstacle.root?.0.object)).collect()
    });
    for configuration in [Builtin::ValidatingWebhooks, Builtin::MutatingWebhooks].iter().flat_map(all) {
        let Some(obstacle) = causes::of(configuration, context) else { continue };
        let is_refusing = refusing_pods.contains(&configuration.reference());
        let mut finding = (CHECK.finding(obstacle.reason, configuration).about(Topic::Pods))
            .severity(if is_refusing { Severity::Critical } else { CHECK.severity })
            .not_before(obstacle.since);
        finding = obstacle.explain(finding);
        findings.add(finding, || Advice::new("refuses every request", "").because(obstacle.advice(context)));
    }
}
