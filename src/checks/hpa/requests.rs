//! Utilization is a share of a request, so an HPA has none for a container that requests nothing.

use itertools::Itertools;

use crate::advice::{Advice, Step, kubectl, some_of};
use crate::kinds::Object;
use crate::kinds::hpa::{Hpa, Metric};
use crate::model::{Kind, ObjectRef, Text};
use crate::state::State;

/// A resource on whose utilization an HPA scales, and the containers of its target's template that do not request it.
pub struct MissingRequest<'s> {
    resource: &'s Text,
    containers: Vec<&'s Text>,
}

impl<'s> MissingRequest<'s> {
    /// One for each metric that fails.
    pub fn all(hpa: &'s Hpa, target: Option<&'s Object>) -> Vec<Self> {
        let Some(workload) = target.and_then(Object::workload) else { return Vec::new() };
        let of_metric = |metric: &'s Metric| {
            let Metric::Utilization { resource, container } = metric else { return None };
            let lacking = match resource.as_str() {
                "cpu" => &workload.spec.without_cpu_request,
                "memory" => &workload.spec.without_memory_request,
                _ => return None,
            };
            let containers: Vec<_> = lacking.iter().filter(|name| container.is_empty() || *name == container).collect();
            (!containers.is_empty()).then_some(Self { resource, containers })
        };
        hpa.metrics.iter().filter_map(of_metric).collect()
    }
}

/// Whether admission may give the pods requests that their template lacks. LimitRanges are not watched, since in a
/// cluster the controller soon tells, so only complete files can rule one out.
pub fn may_be_supplied(autoscaler: &Object, state: &State) -> bool {
    let is_from_files = autoscaler.place().is_some() || !autoscaler.is_stored();
    let mut limit_ranges = state.all_in(&Kind::new("", "LimitRange"), &autoscaler.namespace);
    state.is_partial() || !is_from_files || limit_ranges.next().is_some()
}

/// `missing` is empty where only the controller knows, as of a custom target or a sidecar that a webhook injects.
pub fn advice(hpa: &Hpa, target: &ObjectRef, missing: &[MissingRequest<'_>]) -> Advice {
    let resources = missing.iter().map(|request| request.resource).unique().join(" and ");
    let containers = missing.iter().flat_map(|request| &request.containers).unique().take(16).collect_vec();
    let names = some_of(containers.iter().map(ToString::to_string));
    let (resources, culprits) = match containers.len() {
        0 => ("a resource", "one container".to_owned()),
        1 => (&*resources, format!("its container {names}")),
        _ => (&*resources, format!("its containers {names}")),
    };
    let what = format!("It scales on the utilization of {resources}, but {target} lacks a request in {culprits}.");
    let advice = if missing.len().max(1) < hpa.metrics.len() {
        Advice::new("cannot scale down: its pods lack a request", what)
            .and("While one metric fails, it cannot scale down, though the others can scale it up.")
    } else {
        Advice::new("cannot scale: its pods lack a request", what).and("So it cannot scale at all.")
    };
    advice.then(
        Step::new(
            "Give every container of the pod, sidecars too, a request for what it scales on, or scale on one container \
             with a ContainerResource metric.",
        )
        .run(kubectl("edit", target))
        .risk("A new request restarts the pods, and the HPA starts to scale at once."),
    )
}
