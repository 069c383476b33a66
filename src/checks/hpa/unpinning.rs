//! How to take `replicas` out of a manifest with each tool. Done naively, that drops the workload to 1.

use crate::checks::advice::{edit_the_owner, kubectl};
use crate::kinds::authorship::{LastApplied, Tool};
use crate::kinds::{Object, ScaleTarget};
use crate::state::State;

pub fn fix(tool: Option<Tool>, target: &Object, state: &State) -> String {
    let is_client_side = ScaleTarget::of(target).is_some_and(|t| t.authorship.last_applied != LastApplied::Unknown);
    let edit_last_applied = || kubectl("apply edit-last-applied", &target.reference());
    let steps = match tool {
        Some(Tool::Helm) => "Make the Helm chart render `replicas` only when autoscaling is off. Simply removing the \
            field drops the workload to 1 once, at the next upgrade: release that at a quiet time, or render the live \
            count with `lookup` instead."
            .to_owned(),
        Some(Tool::ArgoCd) => "In the Argo CD Application, add `/spec/replicas` to `ignoreDifferences` and set the \
            sync option `RespectIgnoreDifferences=true`; without the option a sync still writes it. Simply removing \
            the field from the manifest drops the workload to 1 once."
            .to_owned(),
        Some(Tool::Flux) => "Suspend the Flux Kustomization or HelmRelease, remove `replicas` from its source, and \
            resume once the HPA has scaled and so owns the field. Simply removing the field drops the workload to 1 \
            once, as does a HelmRelease that applies client-side: choose a quiet time."
            .to_owned(),
        Some(Tool::Kubectl) if is_client_side => format!(
            "Simply removing `replicas` from the manifest drops the workload to 1 once. So first delete the field with \
             `{}`, and then from the manifest.",
            edit_last_applied()
        ),
        Some(Tool::Kubectl) | None => format!(
            "Leave `replicas` out of the manifest. If it is already deployed, simply removing the field drops the \
             workload to 1 once. With server-side apply, remove it after the HPA has scaled and so owns it. With \
             client-side apply, first delete it with `{}`.",
            edit_last_applied()
        ),
    };
    steps + &edit_the_owner(state, target)
}
