//! How to take `replicas` out of a manifest with each tool. Done naively, that drops the workload to 1.

use serde_json::Value;

use crate::advice::{Step, kubectl};
use crate::kinds::authorship::{LastApplied, Tool};
use crate::kinds::{Object, ScaleTarget};
use crate::state::State;

const DROPS_TO_ONE: &str = "Simply removing the field drops the workload to 1 once";

pub fn steps(tool: Option<Tool>, target: &Object, state: &State) -> Vec<Step> {
    let is_client_side = ScaleTarget::of(target).is_some_and(|t| t.authorship.last_applied != LastApplied::Unknown);
    let edit_last_applied = || kubectl("apply edit-last-applied", &target.reference());
    let step = match tool {
        Some(Tool::Helm) => Step::new("Make the Helm chart render replicas only when autoscaling is off.")
            .run(
                "{{- if not .Values.autoscaling.enabled }}\nreplicas: {{ .Values.replicaCount }}\n{{- end }}"
                    .to_owned(),
            )
            .risk(format!(
                "{DROPS_TO_ONE}, at the next upgrade: release that at a quiet time, or render the live count with \
                 lookup instead."
            )),
        Some(Tool::ArgoCd) => Step::new(
            "In the Argo CD Application's spec, add /spec/replicas to ignoreDifferences and set the sync option \
             RespectIgnoreDifferences=true. Without the option, a sync still writes it.",
        )
        .run(format!(
            "ignoreDifferences: [{{group: {}, kind: {}, name: {}, jsonPointers: [/spec/replicas]}}]\nsyncPolicy: \
             {{syncOptions: [RespectIgnoreDifferences=true]}}",
            Value::from(target.kind.group()),
            Value::from(target.kind.name()),
            Value::from(target.name.as_str()),
        ))
        .risk(format!("{DROPS_TO_ONE}.")),
        Some(Tool::Flux) => Step::new(
            "Suspend the Flux Kustomization or HelmRelease, remove replicas from its source, and resume once the HPA \
             has scaled and so owns the field. This shows who owns it.",
        )
        .run(kubectl("get --show-managed-fields -o yaml", &target.reference()))
        .risk(format!("{DROPS_TO_ONE}, as does a HelmRelease that applies client-side: choose a quiet time.")),
        Some(Tool::Kubectl) if is_client_side => {
            Step::new("Delete replicas from the last applied configuration first, and then from the manifest.")
                .run(edit_last_applied())
                .risk(format!("{DROPS_TO_ONE}."))
        }
        Some(Tool::Kubectl) | None => Step::new(
            "Leave replicas out of the manifest. With server-side apply, remove it after the HPA has scaled and so \
             owns it. With client-side apply, first delete it from the last applied configuration.",
        )
        .run(edit_last_applied())
        .risk(format!("{DROPS_TO_ONE}, if it is already deployed.")),
    };
    step.into_iter().chain(Step::edit_the_owner(state, target)).collect()
}
