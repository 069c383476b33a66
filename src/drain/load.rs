//! What pods take of the nodes, in each dimension and as one number.
//!
//! To keep a pod off a node, others must use up its room in some dimension. Counted in shares of an average node, that
//! takes at least the smallest share that is to spare, and no pod brings more than its own largest share. So if the
//! nodes have more to spare than the pods weigh, one of them is left, however the pods are put.

use itertools::Itertools;

use crate::scheduling::{Cohort, CohortId, Placement, UNLIMITED};

/// CPU, memory and pods, which a placement has first. Most pods take of all three.
const COMMON: usize = 3;

#[derive(Clone, Debug)]
pub struct Load {
    /// By dimension.
    pub amounts: Vec<i64>,
    /// The sum of each pod's largest share in a common dimension.
    weight: f64,
}

impl Load {
    pub fn add(&mut self, other: &Self, times: i64) {
        for (sum, amount) in self.amounts.iter_mut().zip(&other.amounts) {
            *sum = sum.saturating_add(amount.saturating_mul(times));
        }
        self.weight += other.weight * times as f64;
    }

    /// Both are upper bounds, so the lower holds.
    pub fn limit_to(&mut self, other: &Self) {
        self.amounts.iter_mut().zip(&other.amounts).for_each(|(own, other)| *own = *other.min(own));
        self.weight = self.weight.min(other.weight);
    }

    pub fn is_empty(&self) -> bool {
        self.amounts.iter().all(|&amount| amount == 0)
    }
}

pub struct Scale {
    /// One over what an average node has.
    shares: Vec<f64>,
    /// Every request is a multiple of this, so room is used up in such steps.
    grains: Vec<i64>,
}

impl Scale {
    pub fn new(placement: &Placement<'_>, moving: &[CohortId]) -> Self {
        let (mut used, mut grains) = (vec![0.0; placement.dimensions.len()], vec![0; placement.dimensions.len()]);
        for cohort in &placement.cohorts {
            cohort.requests.iter().for_each(|&(at, amount)| used[at] += amount as f64 * cohort.hosts.len() as f64);
        }
        for &(at, amount) in moving.iter().flat_map(|&id| &placement.cohorts[id].requests) {
            grains[at] = greatest_common_divisor(grains[at], amount);
        }
        let share = |(at, used): (usize, f64)| {
            let free = placement.hosts.iter().map(|host| host.free[at]).filter(|&free| free < UNLIMITED / 2);
            let (nodes, total) = free.fold((0.0, used), |(nodes, total), free| (nodes + 1.0, total + free as f64));
            f64::max(nodes, 1.0) / total.max(1.0)
        };
        Self { shares: used.into_iter().enumerate().map(share).collect(), grains }
    }

    pub fn nothing(&self) -> Load {
        Load { amounts: vec![0; self.shares.len()], weight: 0.0 }
    }

    pub fn load(&self, cohort: &Cohort<'_>) -> Load {
        let mut load = self.nothing();
        cohort.requests.iter().for_each(|&(at, amount)| load.amounts[at] = amount);
        load.weight = self.shares_of(&load.amounts[..COMMON]).fold(0.0, f64::max);
        load
    }

    /// The most that unknown pods can be, if they fit into this much room.
    pub fn load_of_room(&self, free: &[i64]) -> Load {
        let amounts = free.iter().map(|&free| free.max(0)).collect_vec();
        Load { weight: self.shares_of(&amounts[..COMMON]).sum(), amounts }
    }

    /// What the load weighs against a pod that takes of the dimensions in which `wanted` is not 0.
    pub fn weight(&self, load: &Load, wanted: &[i64]) -> f64 {
        let shares =
            self.shares_of(&load.amounts).zip(wanted).map(|(share, &wanted)| if wanted > 0 { share } else { 0.0 });
        let shares = shares.collect_vec();
        load.weight.min(shares[..COMMON].iter().sum()) + shares[COMMON..].iter().sum::<f64>()
    }

    /// The least weight that takes more than `spare` of a dimension.
    pub fn weight_to_exceed(&self, dimension: usize, spare: i64) -> f64 {
        let grain = self.grains[dimension].max(1);
        (spare - spare % grain + grain) as f64 * self.shares[dimension]
    }

    /// The smallest share that a node has left once the load is on it.
    pub fn room_left(&self, free: &[i64], load: &Load) -> f64 {
        let left = free.iter().zip(&load.amounts).zip(&self.shares).filter(|((_, amount), _)| **amount > 0);
        left.map(|((free, amount), share)| (free - amount) as f64 * share).fold(f64::INFINITY, f64::min)
    }

    fn shares_of(&self, amounts: &[i64]) -> impl Iterator<Item = f64> {
        amounts.iter().zip(&self.shares).map(|(&amount, share)| amount as f64 * share)
    }
}

fn greatest_common_divisor(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
