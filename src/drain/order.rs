//! Looks for the order of nodes that drains the most of them, in the fewest batches.

use std::cmp::Reverse;
use std::collections::VecDeque;

use foldhash::HashMap;
use itertools::Itertools;

use super::crowd::Crowd;
use super::evacuation::Evacuation;
use super::guards::Guards;
use super::load::Load;
use super::rehearsal::{Passage, Rehearsal, Reliance, Wait};
use super::sampler::{Sampler, TASTES};
use crate::model::Text;
use crate::scheduling::HostId;

/// Orders are tried until they have moved about this many pods in all, so a small pool gets many and a large one few.
const EFFORT: usize = 30_000;
const MOST_ORDERS: usize = 40;
/// An order that has no proof is taken if this many runs of it all end well.
pub const SAMPLES: usize = 150;
const MOST_SAMPLED_ORDERS: usize = 200;
/// In pods tried against a node. A pool too large for one order's runs gets none.
const SAMPLING_EFFORT: usize = 20_000_000;

pub struct Search<'a, 's> {
    pub evacuation: &'a mut Evacuation<'s>,
    pub crowd: &'a mut Crowd,
    pub guards: &'a Guards<'s>,
    /// As a [`Rehearsal`] takes it.
    pub pending: Option<Load>,
    /// An order is given up once this many nodes in a row have been refused.
    pub patience: usize,
}

pub struct Order {
    pub batches: Vec<(Vec<HostId>, Passage)>,
    /// The nodes that no batch could take.
    pub left: Vec<HostId>,
}

impl Order {
    /// Less is better.
    fn cost(&self) -> (usize, bool, usize, usize) {
        let passages = || self.batches.iter().map(|(_, passage)| passage);
        let is_undecided = passages().any(|passage| !passage.undecided.is_empty());
        (self.left.len(), is_undecided, self.batches.len(), passages().map(|passage| passage.waits.len()).sum())
    }
}

impl<'s> Search<'_, 's> {
    pub fn rehearsal(&mut self) -> Rehearsal<'_, 's> {
        Rehearsal::new(self.evacuation, self.crowd, self.guards, self.pending.clone())
    }

    /// No batch has more than `widest` nodes.
    pub fn best(&mut self, hosts: &[HostId], widest: usize) -> Order {
        let pods: usize = hosts.iter().map(|&host| self.evacuation.moves[host].len() + 1).sum();
        let mut orders = self.orders(hosts).take((EFFORT / pods.max(1)).clamp(1, MOST_ORDERS));
        let mut best = self.follow(orders.next().unwrap_or_default(), widest);
        for (number, order) in orders.enumerate() {
            // Wide batches scatter more pods early, which can leave a later node without a proof.
            let is_narrow = !best.left.is_empty() && number % 2 == 1;
            let tried = self.follow(order, if is_narrow { 1 } else { widest });
            best = std::cmp::min_by_key(best, tried, Order::cost);
        }
        best
    }

    /// An order that drains all the nodes one at a time in every sample run. `proven` is the best that has a proof.
    pub fn sampled(&mut self, hosts: &[HostId], proven: &Order) -> Option<Order> {
        let most_tries = SAMPLING_EFFORT / (self.evacuation.placement.hosts.len() + 30);
        let pods: usize = hosts.iter().map(|&host| self.evacuation.moves[host].len()).sum();
        // Neither pods that are Pending already nor budgets that are used up for good are played.
        let is_plain = self.pending.as_ref().is_none_or(Load::is_empty)
            && hosts.iter().flat_map(|&host| &self.guards.stakes[host]).all(|stake| stake.lost == 0);
        if !is_plain || 2 * pods * SAMPLES > most_tries {
            return None;
        }
        let first = proven.batches.iter().flat_map(|(hosts, _)| hosts).chain(&proven.left).copied().collect_vec();
        let orders = [first].into_iter().chain(self.orders(hosts)).take(MOST_SAMPLED_ORDERS).unique();
        let mut sampler = Sampler::new(self.evacuation, self.guards, self.pending.is_some(), 0);
        let (order, runs) = orders.into_iter().find_map(|order| {
            let batches = order.iter().map(|&host| vec![host]).collect_vec();
            let tastes = TASTES.into_iter().cycle().take(SAMPLES);
            let runs = tastes.map(|taste| (sampler.tries < most_tries).then(|| sampler.run(&batches, taste))?);
            Some((order, runs.collect::<Option<Vec<_>>>()?))
        })?;

        let (mut rehearsal, mut has_proof, mut batches) = (self.rehearsal(), true, Vec::new());
        for (at, host) in order.into_iter().enumerate() {
            let waits = runs.iter().flat_map(|run| &run[at]).unique().map(|&id| Wait::possible(id, host));
            let mut passage = Passage { waits: waits.collect(), undecided: Vec::new() };
            match has_proof.then(|| rehearsal.attempt(&[host])) {
                Some(Ok(proven)) => {
                    passage = proven.clone();
                    rehearsal.drain(&[host], proven);
                }
                Some(Err(snag)) => {
                    passage.undecided.extend(snag.cohort.map(|id| (id, Reliance::Samples)));
                    has_proof = false;
                }
                None => {}
            }
            batches.push((vec![host], passage));
        }
        rehearsal.end();
        Some(Order { batches, left: Vec::new() })
    }

    /// The likeliest first. In each, nodes whose pods have no sure place now come last, when others have made room.
    fn orders(&mut self, hosts: &[HostId]) -> impl Iterator<Item = Vec<HostId>> + use<> {
        let mut rehearsal = self.rehearsal();
        let trouble =
            |passage: Passage| passage.undecided.len() + passage.waits.iter().filter(|w| !w.is_certain).count();
        let is_hard = hosts.iter().map(|&host| (host, rehearsal.attempt(&[host]).map_or(1, trouble) > 0));
        let is_hard: HashMap<_, _> = is_hard.collect();
        let placement = &self.evacuation.placement;
        let zones = placement.topology(&Text::from("topology.kubernetes.io/zone"));
        let cpu = |host: HostId| {
            let moving = self.evacuation.replacements(host).map(|id| self.crowd.demand(id).load.amounts[0]);
            let moving = moving.fold(0, i64::saturating_add);
            (moving.saturating_add(placement.hosts[host].free[0]), moving)
        };
        let sorted = |key: &dyn Fn(HostId) -> (Option<usize>, i64)| {
            hosts.iter().copied().sorted_by_cached_key(|&host| (is_hard[&host], key(host))).collect_vec()
        };
        // A node's pods fit the one that was drained before it, if that is as large and in the same zone.
        let by_zone = sorted(&|host| (zones.domains[host], -cpu(host).0));
        let by_budgets = sorted(&|host| (None, -(self.guards.stakes[host].len() as i64)));
        let lightest = sorted(&|host| (None, cpu(host).1));
        let hardest = hosts.iter().copied().sorted_by_key(|host| Reverse(is_hard[host])).collect_vec();
        let (mut shuffled, mut random) = (hosts.to_vec(), fastrand::Rng::with_seed(0));
        let shuffles = std::iter::repeat_with(move || {
            random.shuffle(&mut shuffled);
            shuffled.clone()
        });
        [by_zone.clone(), by_budgets, by_zone, lightest, hardest].into_iter().chain(shuffles)
    }

    fn follow(&mut self, order: Vec<HostId>, widest: usize) -> Order {
        let patience = self.patience;
        let (mut rehearsal, mut queue, mut refused) = (self.rehearsal(), VecDeque::from(order), 0);
        while refused < queue.len().min(patience) {
            match widest_batch(&mut rehearsal, &queue, widest) {
                Some((batch, passage)) => {
                    let sorted = batch.iter().copied().sorted_unstable().collect_vec();
                    queue.retain(|host| sorted.binary_search(host).is_err());
                    rehearsal.drain(&sorted, passage);
                    refused = 0;
                }
                None => {
                    queue.rotate_left(1);
                    refused += 1;
                }
            }
        }
        Order { batches: rehearsal.end(), left: queue.into_iter().sorted_unstable().collect() }
    }
}

/// The first node of the queue, and as many more as are safe with it. `None` if it is not safe alone.
fn widest_batch(
    rehearsal: &mut Rehearsal<'_, '_>,
    queue: &VecDeque<HostId>,
    widest: usize,
) -> Option<(Vec<HostId>, Passage)> {
    let mut batch = vec![*queue.front()?];
    let (mut safe, mut passage) = (1, rehearsal.attempt(&batch).ok()?);
    // A node may hold more of a budget's pods than it allows. Its drain then waits for them in turn, and no other joins.
    let (guards, mut left) =
        (rehearsal.guards, rehearsal.allowed.iter().map(|&allowed| i64::from(allowed)).collect_vec());
    let mut is_taken = vec![false; left.len()];
    let within_budgets = queue.iter().copied().filter(|&host| {
        let stakes = &guards.stakes[host];
        let fits = stakes.iter().all(|stake| !is_taken[stake.guard] || left[stake.guard] >= stake.pods.into());
        for stake in stakes.iter().filter(|_| fits) {
            (left[stake.guard], is_taken[stake.guard]) = (left[stake.guard] - i64::from(stake.pods), true);
        }
        fits
    });
    let (mut more, mut unsafe_from) = (within_budgets.take(widest).skip(1), None);
    loop {
        let wanted = unsafe_from.map_or(2 * safe, |from: usize| from.midpoint(safe));
        batch.extend(more.by_ref().take(wanted.saturating_sub(batch.len())));
        let size = wanted.min(batch.len());
        if size == safe {
            batch.truncate(safe);
            return Some((batch, passage));
        }
        match rehearsal.attempt(&batch[..size]) {
            Ok(wider) => (safe, passage) = (size, wider),
            Err(_) => unsafe_from = Some(size),
        }
    }
}
