//! `nodeSelector` and required node affinity: the plugin `nodeaffinity`.

use super::host::Host;
use super::refusal::Refusal;
use crate::kinds::pod::spec::PodSpec;

pub fn refusal(spec: &PodSpec, host: &Host) -> Option<Refusal> {
    if spec.only_node().is_some_and(|node| *node != host.name) {
        return Some(Refusal::Pinned);
    }
    if spec.node_selector.iter().any(|(key, value)| host.labels.get(key) != Some(value)) {
        return Some(Refusal::Selector(spec.node_selector.clone()));
    }
    let unmet = spec.node_affinity.iter().find(|affinity| !affinity.matches(&host.name, &host.labels));
    unmet.cloned().map(Refusal::NodeAffinity)
}
