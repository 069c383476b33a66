//! The domains into which a label divides the nodes.

use foldhash::HashMap;

use super::host::Host;
use crate::model::Text;

pub struct Topology {
    /// The number of each host's domain. `None` where it lacks the label.
    pub domains: Vec<Option<usize>>,
    pub count: usize,
    /// No two hosts share a domain.
    pub is_per_node: bool,
}

impl Topology {
    /// The empty key stands for the node itself.
    pub(super) fn new(key: &Text, hosts: &[Host]) -> Self {
        let mut numbers = HashMap::default();
        let values = hosts.iter().map(|host| if key.is_empty() { Some(&host.name) } else { host.labels.get(key) });
        let mut number = |value| {
            let next = numbers.len();
            *numbers.entry(value).or_insert(next)
        };
        let domains: Vec<_> = values.map(|value| value.map(&mut number)).collect();
        Self { count: numbers.len(), is_per_node: numbers.len() == domains.iter().flatten().count(), domains }
    }
}
