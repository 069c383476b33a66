//! Required affinity and anti-affinity, the pod's own and that of the pods already there: the plugin `interpodaffinity`.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::cohort::CohortId;
use super::host::HostId;
use super::placement::Placement;
use super::refusal::Refusal;
use super::topology::Topology;
use crate::model::Text;

/// The domains that a pod's rivals hold.
pub struct AntiAffinity<'a>(Vec<(&'a Text, Rc<Topology>, HashMap<usize, bool>)>);

impl<'a> AntiAffinity<'a> {
    pub fn new(placement: &'a Placement<'_>, id: CohortId) -> Self {
        let by_key = placement.peers(id).rivals.iter().filter(|rivals| !rivals.topology_key.is_empty()).map(|rivals| {
            let (topology, mut held) = (placement.topology(&rivals.topology_key), HashMap::default());
            for &(rival, is_own_rule) in &rivals.cohorts {
                for domain in placement.cohorts[rival].hosts.iter().filter_map(|&host| topology.domains[host]) {
                    *held.entry(domain).or_default() |= is_own_rule;
                }
            }
            (&rivals.topology_key, topology, held)
        });
        Self(by_key.collect())
    }

    pub fn refusal(&self, host: HostId) -> Option<Refusal> {
        self.0.iter().find_map(|(key, topology, held)| {
            let refusal =
                if *held.get(&topology.domains[host]?)? { Refusal::AntiAffinity } else { Refusal::OthersAntiAffinity };
            Some(refusal((*key).clone()))
        })
    }
}

/// For each affinity term, the domains that hold a pod which matches every term.
pub struct Affinity<'a> {
    terms: Vec<(&'a Text, Rc<Topology>, HashSet<usize>)>,
    matches_itself: bool,
}

impl<'a> Affinity<'a> {
    pub fn new(placement: &'a Placement<'_>, id: CohortId) -> Self {
        let anchors = &placement.peers(id).anchors;
        let terms = placement.cohorts[id].pod.spec.affinity.iter().map(|term| {
            let topology = placement.topology(&term.topology_key);
            let hosts = anchors.iter().flat_map(|&anchor| &placement.cohorts[anchor].hosts);
            let held = hosts.filter_map(|&host| topology.domains[host]).collect();
            (&term.topology_key, topology, held)
        });
        Self { terms: terms.collect(), matches_itself: anchors.contains(&id) }
    }

    /// Whether some pod that it wants to be near is on a node.
    pub fn is_anchored(&self) -> bool {
        self.terms.iter().any(|(_, _, held)| !held.is_empty())
    }

    /// The first of a group of pods that want to be near each other may go to any node that has the labels.
    pub fn refusal(&self, host: HostId) -> Option<Refusal> {
        let is_first = self.matches_itself && !self.is_anchored();
        let (key, ..) = self.terms.iter().find(|(_, topology, held)| {
            !topology.domains[host].is_some_and(|domain| is_first || held.contains(&domain))
        })?;
        Some(Refusal::Affinity((*key).clone()))
    }
}
