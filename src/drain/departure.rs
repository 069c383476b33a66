//! Some nodes at the moment when all their pods have been evicted, and which pods those may have been.

use foldhash::HashMap;

use super::crowd::Crowd;
use super::evacuation::{Evacuation, Vacated};
use super::load::Load;
use crate::scheduling::{CohortId, Filter, HostId, Placement};

pub struct Departure {
    pub nodes: Vec<Vacated>,
    /// The replacements of the pods that are known to have been on them.
    known: HashMap<CohortId, u32>,
    /// The most that all its pods can be, with those that earlier drains may have sent to these nodes.
    pub load: Load,
}

impl Departure {
    /// Empties the nodes into the crowd.
    pub fn begin(evacuation: &mut Evacuation<'_>, crowd: &mut Crowd, hosts: &[HostId]) -> Self {
        let mut departure = Self { nodes: Vec::new(), known: HashMap::default(), load: crowd.scale.nothing() };
        for &host in hosts {
            departure.load.add(&crowd.scale.load_of_room(&evacuation.placement.hosts[host].free), 1);
            departure.nodes.push(evacuation.vacate(host));
        }
        departure.load.limit_to(&crowd.load());
        for id in hosts.iter().flat_map(|&host| evacuation.replacements(host)) {
            *departure.known.entry(id).or_default() += 1;
            departure.load.add(&crowd.demand(id).load, 1);
            crowd.add(&evacuation.placement, id, 1);
        }
        departure
    }

    pub fn undo(&self, evacuation: &mut Evacuation<'_>, crowd: &mut Crowd) {
        for node in &self.nodes {
            evacuation.restore(node);
            evacuation.replacements(node.id).for_each(|id| crowd.add(&evacuation.placement, id, -1));
        }
    }

    /// Its node, if it has only one.
    pub fn home(&self) -> Option<HostId> {
        if let [only] = self.nodes.as_slice() { Some(only.id) } else { None }
    }

    pub fn known(&self, id: CohortId) -> u32 {
        self.known.get(&id).copied().unwrap_or(0)
    }

    /// The most pods of the cohort that can have been on its nodes.
    pub fn most(&self, placement: &Placement<'_>, crowd: &Crowd, id: CohortId) -> u32 {
        let (known, mut sent) = (self.known(id), 0_u32);
        let earlier = crowd.count(id) - known;
        for node in &self.nodes {
            if sent >= earlier {
                break;
            }
            sent = sent.saturating_add(room_for(placement, crowd, id, node));
        }
        known + sent.min(earlier)
    }
}

/// How many pods of the cohort the node could have taken beside those that it had from the start.
fn room_for(placement: &Placement<'_>, crowd: &Crowd, id: CohortId, node: &Vacated) -> u32 {
    let (cohort, peers) = (&placement.cohorts[id], placement.peers(id));
    if node.before.closure(&cohort.pod.spec).is_some() || !placement.reach(id).has(node.id) {
        return 0;
    }
    let fitting = cohort.requests.iter().map(|&(dimension, amount)| node.before.free[dimension].max(0) / amount);
    let mut room = fitting.min().unwrap_or(0).try_into().unwrap_or(u32::MAX);
    for rivals in &peers.rivals {
        let topology = placement.topology(&rivals.topology_key);
        let Some(domain) = topology.domains[node.id] else { continue };
        for &(rival, _) in &rivals.cohorts {
            let is_near = placement.cohorts[rival].hosts.iter().any(|&host| topology.domains[host] == Some(domain));
            if is_near || node.before.pods.contains(&rival) {
                return 0;
            } else if rival == id {
                room = room.min(1);
            }
        }
    }
    let has_fixed_anchors = !peers.anchors.is_empty() && peers.anchors.iter().all(|&anchor| crowd.count(anchor) == 0);
    if has_fixed_anchors && Filter::new(placement, id).affinity.refusal(node.id).is_some() { 0 } else { room }
}
