//! Proves that a replacement finds a node wherever the scheduler puts the other pods.
//!
//! Each node that would take it is worth the weight of pods that it takes to fill it. Rules about other pods may close
//! some of the nodes. If what is left is worth more than all the other moving pods weigh, the replacement is sure of a
//! place. A proof that fails says only that it may not be.

use foldhash::HashMap;
use itertools::Itertools;

use super::crowd::Crowd;
use super::departure::Departure;
use super::load::Load;
use super::threat::{Room, Threat};
use crate::scheduling::{CohortId, Filter, HostId, Placement, Skew};

/// Nodes that have just come back empty, and so hold none of the pods that moved before.
#[derive(Clone)]
pub struct Emptied {
    pub hosts: Vec<HostId>,
    /// The pods that may have waited for them.
    pub settled: HashMap<CohortId, u32>,
    /// The most that can be on them or come to them.
    pub load: Load,
    /// False for a departure's own nodes, to which only the pods that waited come.
    pub has_departure: bool,
}

impl Emptied {
    pub fn receiving(&self, load: &Load) -> Self {
        let mut next = self.clone();
        next.load.add(load, 1);
        next
    }
}

pub struct Proof<'a, 's> {
    pub placement: &'a Placement<'s>,
    pub crowd: &'a Crowd,
    pub departure: &'a Departure,
    pub emptied: Option<&'a Emptied>,
    /// Of the pods that were Pending from the start, and take any room that opens.
    pub pending: &'a Load,
}

/// One cohort, or the most that any of several cohorts of one family asks for.
struct Ask {
    like: CohortId,
    is_exact: bool,
    requests: Vec<i64>,
    peers: Vec<u32>,
}

impl Proof<'_, '_> {
    /// Those of the cohorts that may have a pod among the departure's, and are not sure of a place.
    pub fn unsure<'c>(&self, cohorts: &'c [CohortId]) -> impl Iterator<Item = CohortId> + use<'_, 'c> {
        let family = |&id: &CohortId| self.crowd.demand(id).family;
        let mut groups = cohorts.chunk_by(|a, b| family(a) == family(b)).rev().collect_vec();
        // Most groups pass as a whole, so the cost follows the number of families and not that of workloads.
        std::iter::from_fn(move || {
            while let Some(group) = groups.pop() {
                match *group {
                    [id] if self.most(id) > 0 && !self.is_sure(id) => return Some(id),
                    [_, _, ..] if !self.holds(&self.ask(group)) => {
                        let (first, second) = group.split_at(group.len() / 2);
                        groups.extend([second, first]);
                    }
                    _ => {}
                }
            }
            None
        })
    }

    pub fn is_sure(&self, id: CohortId) -> bool {
        self.holds(&self.ask(&[id]))
    }

    pub fn most(&self, id: CohortId) -> u32 {
        self.departure.most(self.placement, self.crowd, id)
    }

    fn ask(&self, group: &[CohortId]) -> Ask {
        let first = self.crowd.demand(group[0]);
        let (mut requests, mut peers) = (first.load.amounts.clone(), first.peers.clone());
        for demand in group[1..].iter().map(|&id| self.crowd.demand(id)) {
            requests.iter_mut().zip(&demand.load.amounts).for_each(|(most, amount)| *most = *amount.max(most));
            peers.iter_mut().zip(&demand.peers).for_each(|(most, pods)| *most = *pods.max(most));
        }
        Ask { like: group[0], is_exact: group.len() == 1, requests, peers }
    }

    fn holds(&self, ask: &Ask) -> bool {
        let filter = Filter::new(self.placement, ask.like);
        self.emptied.is_some_and(|emptied| self.holds_within(ask, &filter, Some(emptied)))
            || self.holds_within(ask, &filter, None)
    }

    fn holds_within(&self, ask: &Ask, filter: &Filter<'_, '_>, emptied: Option<&Emptied>) -> bool {
        let (scale, reach) = (&self.crowd.scale, self.placement.reach(ask.like));
        let mut load = self.crowd.load_within(reach);
        emptied.into_iter().for_each(|emptied| load.limit_to(&emptied.load));
        load.add(self.pending, 1);
        // The load includes the pod itself, which is no rival of its own.
        let mut others = load.clone();
        if ask.is_exact {
            others.add(&self.crowd.demand(ask.like).load, -1);
        }
        let weight = scale.weight(&others, &ask.requests).max(0.0) + 1e-9;
        let Some(threats) = self.threats(ask, filter, emptied) else { return false };
        let is_anchored = filter.affinity.is_anchored() || !self.has_moving_anchors(ask.like);
        let wanted = ask.requests.iter().copied().enumerate().filter(|&(_, amount)| amount > 0).collect_vec();
        let worth = |&id: &HostId| {
            let host = &self.placement.hosts[id];
            let takes_it = host.is_open()
                && wanted.iter().all(|&(at, amount)| amount <= host.free[at])
                && (!ask.is_exact || filter.rivalry(id).is_none())
                && (!is_anchored || filter.affinity.refusal(id).is_none());
            let exhaustible = wanted.iter().filter(|&&(at, _)| load.amounts[at] > host.free[at]);
            let to_fill = exhaustible.map(|&(at, amount)| scale.weight_to_exceed(at, host.free[at] - amount));
            // A node that cannot be filled is worth no more than is needed, so that the sums stay exact enough.
            takes_it.then(|| (id, to_fill.fold(weight + 1.0, f64::min)))
        };
        let hosts = emptied.map_or(&reach.hosts, |emptied| &emptied.hosts);
        let worth = hosts.iter().filter(|&&host| emptied.is_none() || reach.has(host)).filter_map(worth);
        if threats.is_empty() {
            let mut total = 0.0;
            return worth.into_iter().any(|(_, worth)| {
                total += worth;
                total > weight
            });
        }
        let worth = worth.collect_vec();
        let lost: f64 = threats.iter().map(|threat| threat.loss(&worth)).sum();
        worth.iter().map(|(_, worth)| worth).sum::<f64>() - lost > weight + 1e-6
    }

    /// `None` if nothing can be said of where the pod may go.
    fn threats(&self, ask: &Ask, filter: &Filter<'_, '_>, emptied: Option<&Emptied>) -> Option<Vec<Threat>> {
        let mut threats = self.of_rivals(ask, emptied);
        threats.extend(filter.skews.iter().enumerate().map(|(at, skew)| self.of_spread(ask, at, skew, emptied)));
        if !filter.affinity.is_anchored() && self.has_moving_anchors(ask.like) {
            threats.extend(self.of_anchors(ask.like)?);
        }
        Some(threats)
    }

    /// How many pods of those cohorts may be anywhere, other than the pod itself.
    fn moving(&self, own: CohortId, cohorts: impl Iterator<Item = CohortId>, count: impl Fn(CohortId) -> u32) -> i64 {
        cohorts.map(|id| i64::from(count(id).saturating_sub((id == own).into()))).sum()
    }

    /// How many of them may be on the emptied nodes. `departing` is false if none can have been on the pod's node.
    fn arriving(&self, own: CohortId, cohorts: &[CohortId], emptied: &Emptied, departing: bool) -> i64 {
        let settled = |id| emptied.settled.get(&id).copied().unwrap_or(0);
        let cohorts = || cohorts.iter().copied().filter(|&id| self.crowd.count(id) > 0);
        if !emptied.has_departure {
            return self.moving(own, cohorts(), settled);
        }
        let departing = if departing { self.moving(own, cohorts(), |id| self.most(id)) } else { 0 };
        cohorts().map(|id| i64::from(settled(id))).sum::<i64>() + departing
    }

    fn of_rivals(&self, ask: &Ask, emptied: Option<&Emptied>) -> Vec<Threat> {
        let threats = self.placement.peers(ask.like).rivals.iter().zip(&ask.peers).map(|(rivals, &most)| {
            let topology = self.placement.topology(&rivals.topology_key);
            let (mut pods, mut open) = (i64::from(most), None);
            if ask.is_exact {
                let cohorts = rivals.cohorts.iter().map(|&(id, _)| id).collect_vec();
                pods = self.moving(ask.like, cohorts.iter().copied(), |id| self.crowd.count(id));
                // No rival is in the domain that the pod leaves, and none moves while only that node is drained.
                let is_alone = self.crowd.demand(ask.like).is_unchanged
                    && self.moving(ask.like, cohorts.iter().copied(), |id| self.departure.known(id)) == 0;
                open = self.departure.home().filter(|_| is_alone).and_then(|home| topology.domains[home]);
                if let Some(emptied) = emptied.filter(|_| topology.is_per_node) {
                    pods = pods.min(self.arriving(ask.like, &cohorts, emptied, open.is_none()));
                }
            }
            Threat { topology, pods, room: Room::Each(1), one_open_of: Vec::new(), open, needs_label: false }
        });
        threats.filter(|threat| threat.pods > 0).collect()
    }

    fn of_spread(&self, ask: &Ask, at: usize, skew: &Skew<'_>, emptied: Option<&Emptied>) -> Threat {
        let (peers, topology) = (self.placement.peers(ask.like), skew.topology.clone());
        let (pods, room) = if ask.is_exact {
            let counted = &peers.counted[at];
            let anywhere = self.moving(ask.like, counted.iter().copied(), |id| self.crowd.count(id));
            let emptied = emptied.filter(|_| topology.is_per_node);
            let here = emptied.map_or(anywhere, |emptied| self.arriving(ask.like, counted, emptied, true));
            (anywhere.min(here), Room::ByDomain((0..topology.count).map(|domain| skew.room(domain)).collect()))
        } else {
            (ask.peers[peers.rivals.len() + at].into(), Room::Each(skew.lead + 1))
        };
        let counted = skew.counts.iter().positions(|count| count.is_some() && skew.has_enough_domains);
        let is_level = self.crowd.demand(ask.like).is_level[at];
        let home = self.departure.home().filter(|_| is_level).and_then(|home| topology.domains[home]);
        let open = home.filter(|&domain| skew.counts[domain].is_some());
        Threat { topology, pods, room, one_open_of: counted.collect(), open, needs_label: true }
    }

    fn has_moving_anchors(&self, id: CohortId) -> bool {
        self.moving(id, self.placement.peers(id).anchors.iter().copied(), |id| self.crowd.count(id)) > 0
    }

    /// The pod must follow pods that may be anywhere. One of its own group may also be the last on the drained node.
    fn of_anchors(&self, id: CohortId) -> Option<Vec<Threat>> {
        let anchors = &self.placement.peers(id).anchors;
        let moving = anchors.iter().filter(|&&anchor| self.crowd.count(anchor) > 0);
        let reaches = moving.map(|&anchor| self.placement.reach(anchor)).unique_by(|reach| reach.number);
        let open = reaches.flat_map(|reach| &reach.hosts).copied().filter(|&host| self.placement.hosts[host].is_open());
        let drained = self.departure.nodes.iter().map(|node| node.id).filter(|_| anchors.contains(&id));
        let hosts = open.chain(drained).collect_vec();
        let threat = |key| {
            let topology = self.placement.topology(key);
            let one_open_of = hosts.iter().map(|&host| topology.domains[host]).collect::<Option<_>>()?;
            Some(Threat { topology, pods: 0, room: Room::Each(0), one_open_of, open: None, needs_label: true })
        };
        self.placement.cohorts[id].pod.spec.affinity.iter().map(|term| threat(&term.topology_key)).collect()
    }
}
