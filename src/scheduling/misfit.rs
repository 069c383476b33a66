//! Why no node would take a pod, in words.

use std::cmp::Reverse;

use itertools::Itertools;

use super::refusal::{Refusal, RefusalKind};
use crate::kinds::quantity::{PODS, Quantity};
use crate::model::Text;

#[derive(Clone, Debug)]
pub struct Misfit {
    /// That of the nodes which came nearest to taking the pod. `None` if there is no node.
    pub nearest: Option<Refusal>,
    /// What follows the pod's name in a sentence: `needs 1.5 CPU, and the most that is free is 1.0, on worker-4`.
    pub message: String,
}

impl Misfit {
    pub(super) fn new(mut refusals: Vec<(&Text, Refusal)>) -> Self {
        let short_of = |refusal: &Refusal| match refusal {
            Refusal::Short { wanted, free } => Some((wanted.resource.clone(), Reverse(*free))),
            _ => None,
        };
        refusals.sort_by_cached_key(|(_, refusal)| (Reverse(RefusalKind::from(refusal)), short_of(refusal)));
        let alike = |(_, a): &(&Text, Refusal), (_, b): &(&Text, Refusal)| match (a, b) {
            (Refusal::Short { wanted: a, .. }, Refusal::Short { wanted: b, .. }) => a == b,
            _ => a == b,
        };
        let clauses = refusals.chunk_by(alike).take(3).map(|alike| clause(&alike[0].1, alike[0].0, alike.len()));
        let message = clauses.into_iter().join("; it ");
        let message = if refusals.is_empty() { "has no other node to go to".into() } else { message };
        Self { nearest: refusals.into_iter().next().map(|(_, refusal)| refusal), message }
    }

    pub fn reason(&self) -> &'static str {
        self.nearest.as_ref().map_or("no-node", Refusal::reason)
    }
}

/// `first` is the nearest of the `count` nodes that refuse in this way.
fn clause(refusal: &Refusal, first: &Text, count: usize) -> String {
    let (nodes, is, has) = match count {
        1 => (first.to_string(), "is", "has"),
        _ => (format!("{count} nodes"), "are", "have"),
    };
    let cut = |text: String| Text::sentence(&text);
    match refusal {
        Refusal::Down => format!("cannot run on {nodes}, which {is} not ready"),
        Refusal::Cordoned => format!("cannot go to {nodes}, which {is} cordoned"),
        Refusal::Pinned => "is tied to one node by its name".into(),
        Refusal::Selector(labels) => {
            let labels = cut(labels.iter().map(|(key, value)| format!("{key}={value}")).join(","));
            format!("selects nodes with {labels}, which rules out {nodes}")
        }
        Refusal::NodeAffinity(affinity) => {
            format!("requires a node with {}, which rules out {nodes}", cut(affinity.to_string()))
        }
        Refusal::Taint(taint) => format!("does not tolerate the taint {taint}, on {nodes}"),
        Refusal::Volume { claim, volume } => {
            format!("mounts the claim {claim}, whose volume {volume} is out of reach of {nodes}")
        }
        Refusal::HostPort(port) => format!("needs the host port {port}, which is taken on {nodes}"),
        Refusal::AntiAffinity(key) => format!("has required anti-affinity by {key}, which rules out {nodes}"),
        Refusal::OthersAntiAffinity(key) => format!("is kept off {nodes} by other pods' anti-affinity by {key}"),
        Refusal::Affinity(key) => format!("has required pod affinity by {key}, which rules out {nodes}"),
        Refusal::Spread(key) => format!("must be spread evenly by {key}, which rules out {nodes}"),
        Refusal::AttachLimit { driver } => format!("has a volume of {driver}, of which {nodes} can attach no more"),
        Refusal::Short { wanted, .. } if wanted.resource == PODS => {
            format!("cannot go to {nodes}, which {has} as many pods as the kubelet allows")
        }
        Refusal::Short { wanted, free: 0 } => format!("needs {wanted}, and {nodes} {has} none free"),
        Refusal::Short { wanted, free } => {
            let free = Quantity { value: *free, ..wanted.clone() }.amount();
            format!("needs {wanted}, and the most that is free is {free}, on {first}")
        }
    }
}
