//! The references to objects that the rows prove absent.

use super::deletion::linked_parents;
use super::tables::{Lookup, Tables};
use crate::kinds::{Builtin, Object};
use crate::model::ObjectRef;
use crate::update::Dangling;

impl Tables {
    /// Every reference on whose absent end a finding can rest.
    pub fn dangling_references(&self) -> Vec<Dangling> {
        let mut dangling = Vec::new();
        for object in self.objects() {
            let owners = object.owners.iter().filter(|owner| self.resource(&owner.kind).is_some());
            let owners = owners.filter(|owner| matches!(self.owner(object, owner), Lookup::Absent));
            let named = linked_parents(object, self).chain(named_in_spec(object)).filter(|named| {
                self.resource(&named.kind).is_some()
                    && matches!(self.lookup(&named.kind, &named.namespace, &named.name), Lookup::Absent)
            });
            let absent = owners.map(|owner| self.owner_reference(object, owner)).chain(named);
            // A controller's answer to a new spec is absent for a moment too, and nothing in a list dates that.
            let unanswered = (object.workload().is_some() && object.is_unobserved()).then(|| object.reference());
            dangling.extend(absent.chain(unanswered).map(|to| Dangling { from: object.reference(), to }));
        }
        dangling
    }
}

/// An autoscaler's target, the autoscaler that an operator should keep, the node of a pod that is being deleted, and
/// a webhook's Service.
fn named_in_spec(object: &Object) -> impl Iterator<Item = ObjectRef> {
    let namespace = &object.namespace;
    let target = object.hpa().map(|hpa| hpa.target(namespace));
    let generated = object.facts().scaling.known().and_then(|facts| facts.autoscaler.as_ref());
    let generated = generated.map(|hpa| Builtin::Hpa.named(namespace, &hpa.name));
    let node = object.pod().filter(|pod| !pod.node.is_empty() && object.deletion().is_some());
    let node = node.map(|pod| Builtin::Node.named("", &pod.node));
    [target, generated, node]
        .into_iter()
        .flatten()
        .chain(object.webhooks().iter().filter_map(|hook| hook.service.clone()))
}
