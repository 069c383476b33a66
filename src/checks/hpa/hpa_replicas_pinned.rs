//! A manifest sets the replicas of an autoscaled workload, so each deploy overrides the autoscaler.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::time::Duration;

use foldhash::HashSet;
use itertools::Itertools;

use super::{in_window, unpinning};
use crate::advice::Advice;
use crate::checks::{AlertTraits, Check, Context, Findings, OnFiles, Runbook};
use crate::finding::Topic;
use crate::kinds::authorship::{LastApplied, Ownership, Tool};
use crate::kinds::{Builtin, Object, ScaleTarget};
use crate::model::{CheckId, Kind, ObjectRef, Reason, Severity, Text};
use crate::state::Table;
use crate::state::hpa::ValueSource;

pub const CHECK: Check = Check {
    id: CheckId::HpaReplicasPinned,
    summary: "A manifest sets the replicas of an autoscaled workload, so the next deploy will write them.",
    reasons: &[(Reason::Manifest, "The manifest has a `replicas` field, and an autoscaler targets the workload.")],
    severity: Severity::Warning,
    wait: Duration::from_mins(15),
    transient: false,
    needs: &[Builtin::Hpa, Builtin::Deployment, Builtin::StatefulSet],
    uses: &[],
    consults: super::SURVEYED,
    on_files: OnFiles::Spec,
    alert: AlertTraits::USUAL,
    runbook: Runbook {
        meaning: "Both a manifest and an autoscaler set this workload's replicas. In files, kubegap sees the field. \
                  In a cluster it needs firm evidence: kubectl's last-applied annotation has the field, a server-side \
                  applier alone owns it, or a deploy has just written it.",
        impact: "Each deploy resets the workload to the manifest's number, however many replicas the load needs. A \
                 server-side apply that is not forced fails with a conflict instead.",
        diagnosis: "Render the manifests and run `kubegap check -f` on them. In the cluster, `kubectl apply \
                    view-last-applied` and `kubectl get --show-managed-fields -o yaml` show who sets the field.",
        mitigation: "Simply removing the field drops the workload to 1 once. To avoid that:\n\n- kubectl, \
                     client-side: delete it with `kubectl apply edit-last-applied` first, then from the manifest.\n- \
                     Server-side apply and Flux: remove it after the HPA has scaled, and so owns the field.\n- Argo \
                     CD: add `/spec/replicas` to `ignoreDifferences`, with the sync option \
                     `RespectIgnoreDifferences=true`.\n- Helm: render it only when autoscaling is off and release \
                     that at a quiet time, or render the live count with `lookup`.",
    },
    evaluate,
};

/// A manifest that sets the replicas, and how that is known.
struct Pin {
    replicas: i32,
    /// Empty in a manifest, which nobody has applied yet.
    manager: Text,
    tool: Option<Tool>,
    evidence: &'static str,
}

fn evaluate(context: &Context<'_>, findings: &mut Findings) {
    let survey = context.hpa();
    let by_hpas = survey.autoscalers.iter().map(|(target, autoscalers)| {
        let (object, hpa) = autoscalers[0];
        (Cow::Borrowed(target), object, Some(hpa.min_replicas), Some(hpa.max_replicas))
    });
    // In manifests, the HPA that an operator will make does not exist yet.
    let by_delegates =
        survey.delegates.iter().filter(|(object, _)| !object.is_stored()).filter_map(|(object, facts)| {
            let (target, generated) = (facts.target(&object.namespace)?, facts.autoscaler.as_ref()?);
            Some((Cow::<ObjectRef>::Owned(target), *object, generated.min_replicas, generated.max_replicas))
        });
    let by_delegates = by_delegates.filter(|(target, ..)| !survey.autoscalers.contains_key(&**target));
    let left_alone = LazyCell::new(|| replicas_left_alone(context));
    for (reference, autoscaler, min, max) in by_hpas.chain(by_delegates.unique_by(|(target, ..)| target.clone())) {
        let Some(target) = context.state.get(&reference).filter(|target| target.deletion().is_none()) else { continue };
        let Some(pin) = (if target.is_stored() { live_pin(target, context) } else { written_pin(target) }) else {
            continue;
        };
        if (min, max) == (Some(pin.replicas), Some(pin.replicas)) || is_taken_over(&reference, context) {
            continue;
        }
        let [any, namespace, name] = [&Text::EMPTY, &reference.namespace, &reference.name];
        let mut spellings = [namespace, any].into_iter().cartesian_product([name, any]);
        if (!target.is_stored() || pin.tool == Some(Tool::ArgoCd))
            && spellings.any(|(namespace, name)| left_alone.contains(&(namespace, &reference.kind, name)))
        {
            continue;
        }
        let tool = pin.tool.map(|tool| tool.to_string()).unwrap_or_default();
        let mut finding = CHECK.finding(Reason::Manifest, target);
        finding = finding.detail(if pin.manager.is_empty() { &tool } else { &pin.manager });
        let is_its_doing = |tally| in_window(tally, context).any(|write| write.source != ValueSource::Direct);
        if survey.tally(target).is_some_and(is_its_doing) {
            finding = finding.about(Topic::Autoscaler);
        }
        findings.add(finding, || {
            let range = min.zip(max).map(|(min, max)| format!(" between {min} and {max}")).unwrap_or_default();
            let what = format!(
                "Its manifest sets replicas: {0}{1}, though {2} {3} scales it{range}. Each deploy will try to reset \
                 it to {0}.",
                pin.replicas,
                pin.evidence,
                autoscaler.kind.name(),
                autoscaler.name
            );
            Advice::new(format!("is autoscaled, and each deploy resets it to {}", pin.replicas), what)
                .then(unpinning::steps(pin.tool, target, context.state))
        });
    }
}

/// The workloads whose deploy tool has been told to leave their replicas as it finds them. An empty text stands for any.
fn replicas_left_alone<'s>(context: &Context<'s>) -> HashSet<(&'s Text, &'s Kind, &'s Text)> {
    let custom = context.state.tables().filter(|table| table.resource.kind.is_custom()).flat_map(Table::objects);
    let named = custom.filter_map(|object| object.facts().manages.known()).flat_map(|it| &it.except_replicas_of);
    named.map(|workload| (&workload.namespace, &workload.kind, &workload.name)).collect()
}

fn written_pin(manifest: &Object) -> Option<Pin> {
    let field = ScaleTarget::of(manifest);
    let replicas = field.map_or_else(|| manifest.facts().scaling.known()?.replicas, |field| field.replicas)?;
    Some(Pin { replicas, manager: Text::EMPTY, tool: field.and_then(|field| field.authorship.deployer), evidence: "" })
}

/// A stored object always has the field, and a client-side owner may only have let it default. Neither is evidence.
fn live_pin(target: &Object, context: &Context<'_>) -> Option<Pin> {
    let ScaleTarget { replicas, authorship } = ScaleTarget::of(target)?;
    let pin = |replicas, manager: &Text, evidence| {
        Some(Pin { replicas, manager: manager.clone(), tool: Tool::of_manager(manager), evidence })
    };
    // Told to respect ignored differences, Argo CD applies the live count, which looks like a pin and is not.
    let is_argo = authorship.deployer == Some(Tool::ArgoCd);
    match authorship.last_applied {
        _ if authorship.ownership == Ownership::Apply && !is_argo => {
            pin(replicas?, &authorship.manager, " (its applier alone owns the field)")
        }
        LastApplied::Sets(replicas) if authorship.deployer == Some(Tool::Kubectl) => {
            pin(replicas, &"kubectl-client-side-apply".into(), " (kubectl's last-applied annotation has it)")
        }
        LastApplied::Omits => None,
        _ => {
            let deploy =
                in_window(context.hpa().tally(target)?, context).find(|write| write.source != ValueSource::Direct)?;
            pin(deploy.to, &deploy.manager, " (a recent deploy wrote it)")
                .filter(|_| deploy.source == ValueSource::Manifest)
        }
    }
}

/// Whether an operator, and not the HPA, decides the count for now.
fn is_taken_over(target: &ObjectRef, context: &Context<'_>) -> bool {
    context.state.history.hpa.scalers.delegates(target, context.state).any(|(_, facts)| facts.in_charge)
}
