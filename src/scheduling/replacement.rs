//! The pod that a controller would make in place of one that is evicted.
//!
//! A template lacks what admission adds, and a live pod may be out of date. So the replacement is the stricter of the
//! two, and follows the template where they cannot both be met.

use itertools::{EitherOrBoth, Itertools};

use super::cohort::Likeness;
use super::host::Host;
use super::node_affinity;
use crate::kinds::pod::spec::{Pin, PodSpec};
use crate::kinds::quantity::Quantity;
use crate::kinds::taint::Toleration;
use crate::kinds::{Builtin, Object};
use crate::model::{Item, Labels, Shared, Text};

/// `owner` is the pod's controller, if that is known.
pub fn of(object: &Object, owner: Option<&Object>, hosts: &[Host]) -> Option<Likeness> {
    let mut pod = Likeness { is_terminating: false, ..Likeness::of(object)? };
    if pod.spec.pin == Pin::OwnNode {
        let mut spec = PodSpec::clone(&pod.spec);
        spec.pin = Pin::Node(object.pod()?.node.clone());
        pod.spec = spec.into();
    }
    if let Some((owner, workload)) = owner.and_then(|owner| Some((owner, owner.workload()?))) {
        let revision = object.labels.get("controller-revision-hash");
        let is_current = owner.controller().is_some_and(|parent| parent.kind.is(Builtin::Deployment))
            || workload.status.as_ref().is_some_and(|status| revision == Some(&status.update_revision));
        pod.labels = overlaid(&pod.labels, &workload.template);
        pod.spec = stricter(&pod.spec, &workload.spec, is_current, hosts).into();
    }
    Some(pod)
}

fn stricter(live: &PodSpec, template: &PodSpec, is_current: bool, hosts: &[Host]) -> PodSpec {
    let mut spec = live.clone();
    // Admission adds the same overhead to whatever the template asks for now.
    let with_overhead = |Quantity { resource, value }: &Quantity| {
        let overhead = live.overhead.iter().find(|added| added.resource == *resource && template.overhead.is_empty());
        Quantity { resource: resource.clone(), value: value.saturating_add(overhead.map_or(0, |added| added.value)) }
    };
    let larger = |pair: EitherOrBoth<Quantity>| pair.reduce(|a, b| if a.value > b.value { a } else { b });
    let (own, asked) = (live.requests.iter().cloned(), template.requests.iter().map(with_overhead));
    spec.requests = own.merge_join_by(asked, |a, b| a.resource.cmp(&b.resource)).map(larger).collect();

    spec.node_selector = overlaid(&live.node_selector, &template.node_selector);
    spec.node_affinity = union(&live.node_affinity, &template.node_affinity);
    if template.is_pinned() {
        spec.pin = template.pin.clone();
    }
    let is_changed = (&spec.node_selector, &spec.node_affinity) != (&live.node_selector, &live.node_affinity);
    if is_changed && hosts.iter().all(|host| node_affinity::refusal(&spec, host).is_some()) {
        (spec.node_selector, spec.node_affinity) = (template.node_selector.clone(), template.node_affinity.clone());
    }

    // What an outdated pod tolerates may have been taken out of the template, unless Kubernetes itself adds it.
    let is_added = |toleration: &&Toleration| {
        let is_requested = |key: &Text| spec.requests.iter().any(|request| request.resource == *key);
        is_current
            || toleration.key.as_ref().is_some_and(|key| key.starts_with("node.kubernetes.io/") || is_requested(key))
    };
    spec.tolerations =
        live.tolerations.iter().filter(is_added).chain(&*template.tolerations).unique().cloned().collect();

    spec.host_ports = union(&live.host_ports, &template.host_ports);
    // A current pod has the template's rules already, with `matchLabelKeys` spelt out.
    let lacks = |live: usize, template: usize| !is_current || live < template;
    if lacks(live.affinity.len(), template.affinity.len()) {
        spec.affinity = union(&live.affinity, &template.affinity);
    }
    if lacks(live.anti_affinity.len(), template.anti_affinity.len()) {
        spec.anti_affinity = union(&live.anti_affinity, &template.anti_affinity);
    }
    if lacks(live.spread.len(), template.spread.len()) {
        let both = template.spread.iter().chain(&*live.spread);
        spec.spread = both.unique_by(|spread| &spread.topology_key).cloned().collect();
    }

    if !template.scheduler.is_empty() {
        spec.scheduler = template.scheduler.clone();
    }
    spec.scheduling_gates = template.scheduling_gates.clone();
    spec.has_resource_claims |= template.has_resource_claims;
    spec
}

fn overlaid(under: &Labels, over: &Labels) -> Labels {
    if over.iter().all(|(key, value)| under.get(key) == Some(value)) {
        return under.clone();
    }
    over.iter().chain(under.iter().filter(|(key, _)| over.get(key).is_none())).cloned().collect()
}

fn union<T: Item>(a: &Shared<T>, b: &Shared<T>) -> Shared<T> {
    if a == b { a.clone() } else { a.iter().chain(b.iter()).unique().cloned().collect() }
}
