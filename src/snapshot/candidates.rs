//! The nodes that a pod's selectors and tolerations allow, and how large they are.

use foldhash::HashMap;

use crate::kinds::pod::spec::PodSpec;
use crate::kinds::{Builtin, Object};
use crate::state::State;

/// A larger cluster's nodes are not all measured for each pod that waits.
const MOST_NODES_KEPT: usize = 200;

pub struct Candidates<'s> {
    /// Empty if there are too many.
    pub nodes: Vec<&'s Object>,
    /// The most that one of them has of each resource, in all.
    largest: Option<HashMap<&'s str, i64>>,
}

impl<'s> Candidates<'s> {
    pub fn of(spec: &PodSpec, state: &'s State) -> Self {
        let is_allowed = |node: &&Object| {
            spec.only_node().is_none_or(|only| *only == node.name)
                && node.node().is_some_and(|row| {
                    !row.allocatable.is_empty() && row.taints.iter().all(|taint| spec.tolerates(taint))
                })
                && spec.node_selector.iter().all(|(key, value)| node.labels.get(key) == Some(value))
                && spec.node_affinity.iter().all(|affinity| affinity.matches(&node.name, &node.labels))
        };
        let nodes: Vec<&Object> = state.all(Builtin::Node.kind()).filter(is_allowed).collect();
        let mut largest = HashMap::default();
        for quantity in nodes.iter().filter_map(|node| node.node()).flat_map(|node| node.allocatable.iter()) {
            let most = largest.entry(quantity.resource.as_str()).or_default();
            *most = quantity.value.max(*most);
        }
        let largest = (!nodes.is_empty()).then_some(largest);
        Self { nodes: if nodes.len() <= MOST_NODES_KEPT { nodes } else { Vec::new() }, largest }
    }

    /// `None` if no node is allowed.
    pub fn largest(&self, resource: &str) -> Option<i64> {
        Some(self.largest.as_ref()?.get(resource).copied().unwrap_or(0))
    }
}
