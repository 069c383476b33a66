//! What stands behind a Service that the API server calls: that of a webhook, or of an APIService.

use crate::kinds::{Builtin, Object};
use crate::model::{Labels, ObjectRef, Reason, Time};

use crate::state::{Lookup, State};

pub const READS: &[Builtin] = &[
    Builtin::Service,
    Builtin::EndpointSlice,
    Builtin::Pod,
    Builtin::Deployment,
    Builtin::StatefulSet,
    Builtin::DaemonSet,
];

/// A Service with nothing behind it.
#[derive(Clone, Copy)]
pub struct Outage<'s> {
    /// `ServiceMissing` or `NoEndpoints`.
    pub reason: Reason,
    /// The earliest that it can have begun.
    pub not_before: Option<Time>,
    /// The workload whose pods it selects.
    pub workload: Option<&'s Object>,
}

/// `None` if it has an endpoint, or if nothing here can tell: it is an ExternalName, has no selector, or is not read.
pub fn outage<'s>(service: &ObjectRef, state: &'s State) -> Option<Outage<'s>> {
    let namespace = &service.namespace;
    let object = match state.lookup(&service.kind, namespace, &service.name) {
        Lookup::Found(object) => object,
        Lookup::Absent => return Some(Outage { reason: Reason::ServiceMissing, not_before: None, workload: None }),
        Lookup::Unknown => return None,
    };
    let selector = object.service_selector()?;
    let selects = |labels: &Labels| selector.iter().all(|(key, value)| labels.get(key) == Some(value));
    let slices = || {
        let all = state.all_in(Builtin::EndpointSlice.kind(), namespace).filter_map(Object::endpoint_slice);
        all.filter(|slice| slice.service == service.name)
    };
    let pods = || state.all_in(Builtin::Pod.kind(), namespace).filter(|pod| selects(&pod.labels) && pod.is_active());
    let is_down = if slices().next().is_some() {
        slices().all(|slice| !slice.has_ready)
    } else {
        let has_all_pods = !state.is_partial() && state.sees(Builtin::Pod.kind(), namespace);
        has_all_pods && pods().filter_map(Object::pod).all(|pod| !pod.ready)
    };
    if !is_down {
        return None;
    }
    let workloads = [Builtin::Deployment, Builtin::StatefulSet, Builtin::DaemonSet].into_iter();
    let mut workloads = workloads.flat_map(|kind| state.all_in(kind.kind(), namespace));
    // A slice is written again at each crash, so the pods date it better.
    let changed = pods().filter_map(Object::unready_since).max().or_else(|| slices().filter_map(|s| s.changed).max());
    Some(Outage {
        reason: Reason::NoEndpoints,
        not_before: changed.max(object.created),
        workload: workloads.find(|workload| workload.workload().is_some_and(|row| selects(&row.template))),
    })
}
