//! The pods whose place is unknown, because the scheduler has chosen it or is about to.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use itertools::Itertools;

use super::evacuation::Evacuation;
use super::load::{Load, Scale};
use crate::scheduling::{CohortId, Placement, Reach, Skew};

pub struct Crowd {
    pub scale: Scale,
    /// By cohort. `None` for one that replaces no pod.
    demands: Vec<Option<Demand>>,
    /// The cohorts that have a demand, with those of one family together.
    order: Vec<CohortId>,
    counts: Vec<u32>,
    loads: HashMap<usize, (Rc<Reach>, Load)>,
    overlaps: RefCell<HashMap<(usize, usize), bool>>,
}

/// What a cohort of replacements asks for.
pub struct Demand {
    /// Those of one family have the same reach and the same kinds of rule, so one test can cover them all.
    pub family: usize,
    pub load: Load,
    /// The most pods that can bear on each of its rules: first those of its rivals, then those of its spread.
    pub peers: Vec<u32>,
    /// The pods that it replaces had the same rules about other pods, and so were placed by them.
    pub is_unchanged: bool,
    /// For each spread constraint: it lets no domain get ahead, and none is. A pod's own domain then takes it back.
    pub is_level: Vec<bool>,
}

impl Crowd {
    pub fn new(evacuation: &Evacuation<'_>) -> Self {
        let placement = &evacuation.placement;
        let order = evacuation.examples.keys().copied().sorted_unstable().collect_vec();
        let scale = Scale::new(placement, &order);
        let mut pods = placement.cohorts.iter().map(|cohort| cohort.hosts.len() as u32).collect_vec();
        let mut is_unchanged = vec![true; pods.len()];
        for (from, to) in evacuation.moves.iter().flatten().filter_map(|moved| Some((moved.from, moved.to?))) {
            let [a, b] = [from, to].map(|id| &placement.cohorts[id].pod);
            pods[to] += u32::from(from != to);
            is_unchanged[to] &= (&a.labels, &a.spec.anti_affinity, &a.spec.host_ports, &a.spec.spread)
                == (&b.labels, &b.spec.anti_affinity, &b.spec.host_ports, &b.spec.spread);
        }
        let (mut families, mut demands) = (HashMap::default(), pods.iter().map(|_| None).collect_vec());
        for &id in &order {
            let (peers, skews) = (placement.peers(id), Skew::all(placement, id));
            let is_level = skews.iter().zip(&peers.counted);
            let is_level = is_level.map(|(skew, counted)| is_unchanged[id] && is_level_now(placement, skew, counted));
            let is_level = is_level.collect_vec();
            let spread = skews.iter().map(|Skew { spread, lead, .. }| {
                (spread.topology_key.clone(), *lead, spread.min_domains, spread.honors_affinity, spread.honors_taints)
            });
            let keys = peers.rivals.iter().map(|rivals| &rivals.topology_key).collect_vec();
            let with_affinity = (!placement.cohorts[id].pod.spec.affinity.is_empty()).then_some(id);
            let likeness = (placement.reach(id).number, keys, spread.collect_vec(), is_level.clone(), with_affinity);
            let next = families.len();
            let rivals = peers.rivals.iter().map(|rivals| rivals.cohorts.iter().map(|&(id, _)| pods[id]).sum());
            let counted = peers.counted.iter().map(|counted| counted.iter().map(|&id| pods[id]).sum());
            demands[id] = Some(Demand {
                family: *families.entry(likeness).or_insert(next),
                load: scale.load(&placement.cohorts[id]),
                peers: rivals.chain(counted).collect(),
                is_unchanged: is_unchanged[id],
                is_level,
            });
        }
        let key = |id: &CohortId| demands[*id].as_ref().map(|demand: &Demand| (demand.family, &demand.load.amounts));
        let order = order.into_iter().sorted_by_key(key).collect();
        let (loads, overlaps) = Default::default();
        Self { scale, demands, order, counts: vec![0; pods.len()], loads, overlaps }
    }

    pub fn demand(&self, id: CohortId) -> &Demand {
        self.demands[id].as_ref().expect("only replacements join the crowd")
    }

    /// How many pods of the cohort it holds.
    pub fn count(&self, id: CohortId) -> u32 {
        self.counts[id]
    }

    pub fn cohorts(&self) -> Vec<CohortId> {
        self.order.iter().copied().filter(|&id| self.counts[id] > 0).collect()
    }

    /// Adds pods, or with a negative number takes them out.
    pub fn add(&mut self, placement: &Placement<'_>, id: CohortId, pods: i32) {
        let Some(demand) = &self.demands[id] else { return };
        let reach = placement.reach(id);
        self.counts[id] = self.counts[id].saturating_add_signed(pods);
        let (_, load) = self.loads.entry(reach.number).or_insert_with(|| (reach.clone(), self.scale.nothing()));
        load.add(&demand.load, pods.into());
        if load.is_empty() {
            self.loads.remove(&reach.number);
        }
    }

    pub fn load(&self) -> Load {
        let mut sum = self.scale.nothing();
        self.loads.values().for_each(|(_, load)| sum.add(load, 1));
        sum
    }

    /// Of those of its pods that can be nowhere else than within that reach.
    pub fn load_on_only(&self, reach: &Reach) -> Load {
        let mut sum = self.scale.nothing();
        let is_within = |other: &Reach| other.number == reach.number || other.hosts.iter().all(|&host| reach.has(host));
        self.loads.values().filter(|(other, _)| is_within(other)).for_each(|(_, load)| sum.add(load, 1));
        sum
    }

    /// Of those of its pods that could be on a node within that reach.
    pub fn load_within(&self, reach: &Reach) -> Load {
        let (mut sum, mut overlaps) = (self.scale.nothing(), self.overlaps.borrow_mut());
        for (other, load) in self.loads.values() {
            let [few, many] = if other.hosts.len() < reach.hosts.len() { [&**other, reach] } else { [reach, other] };
            let overlap = || few.hosts.iter().any(|&host| many.has(host));
            // Each local volume makes a reach of its own, and those would fill the table with every pair.
            let overlaps = match few.hosts.len() {
                0..8 => overlap(),
                _ => *overlaps.entry((few.number, many.number)).or_insert_with(overlap),
            };
            if overlaps {
                sum.add(load, 1);
            }
        }
        sum
    }
}

/// With a `maxSkew` of 1 each pod goes to an emptiest domain, so the domains stay level through any drain, provided
/// that a cordon takes none of them out of the count and that all the counted pods have the rule.
fn is_level_now(placement: &Placement<'_>, skew: &Skew<'_>, counted: &[CohortId]) -> bool {
    let has_rule = |&id: &CohortId| placement.cohorts[id].pod.spec.spread.contains(skew.spread);
    let (least, most) = skew.counts.iter().flatten().minmax().into_option().unwrap_or((&0, &0));
    let least = if skew.has_enough_domains { *least } else { 0 };
    (skew.spread.max_skew, skew.lead) == (1, 0)
        && !skew.spread.honors_taints
        && most - least <= 1
        && counted.iter().all(has_rule)
}
