//! A plan for many nodes: batches that are each safe to drain at once, and the nodes that no order can drain.

use foldhash::HashSet;
use itertools::Itertools;

use super::blocked::Blocked;
use super::downtime::Workloads;
use super::evictions::Evictions;
use super::holds::{Holders, Outlook};
use super::pool::{NodePool, Upgrade};
use super::remark::Remark;
use crate::advice::{Step, counted};
use crate::checks::Context;
use crate::kinds::Object;

pub struct Plan<'s> {
    pub upgrade: Upgrade,
    pub batches: Vec<Batch<'s>>,
    pub blocked: Vec<Blocked<'s>>,
    /// The least surge that frees all the blocked nodes that surge can, and how many those are.
    pub better_surge: Option<(usize, usize)>,
}

pub struct Batch<'s> {
    pub nodes: Vec<&'s Object>,
    pub evictions: Evictions<'s>,
    /// The pods whose replacements may be Pending until their node is back.
    pub waiting: Vec<Remark>,
    pub undecided: Vec<Remark>,
    pub downtime: Vec<Remark>,
}

impl<'s> Plan<'s> {
    pub fn new(context: &Context<'s>, nodes: &[&'s Object], upgrade: Upgrade) -> Self {
        let holders = Holders::new(context);
        let (mut free, mut blocked) = (Vec::new(), Vec::new());
        for &node in nodes {
            match holders.holds(node, &[]).into_iter().find(|hold| hold.outlook > Outlook::Waits) {
                Some(hold) => blocked.push(Blocked::by_hold(node, hold)),
                None => free.push(node),
            }
        }
        let mut pool = NodePool::new(context, nodes, &free, upgrade);
        let order = pool.order();
        let mut stuck = pool.blocked(&order);
        let (workloads, mut named) = (Workloads::new(context), HashSet::default());
        let batches = order.batches.iter().map(|(hosts, passage)| {
            let nodes = hosts.iter().map(|host| pool.nodes[host]).collect_vec();
            let (waiting, undecided) = pool.remarks(hosts, passage, &mut named);
            let evictions = Evictions::among(context, nodes.iter().flat_map(|node| holders.pods_on(node)));
            let downtime = workloads.downtime(&nodes.iter().map(|node| &node.name).collect_vec());
            Batch { nodes, evictions, waiting, undecided, downtime }
        });
        let batches = batches.collect();
        drop(pool);

        let left_with = |surge| NodePool::new(context, nodes, &free, Upgrade { surge, ..upgrade }).left();
        let better_surge = least_surge(upgrade.surge, nodes.len(), stuck.len(), left_with).map(|(surge, left)| {
            let step =
                Step::new(format!("Add {} like these first, and plan with --surge {surge}.", counted(surge, "node")));
            for freed in stuck.iter_mut().filter(|stuck| !left.contains(&stuck.node.name)) {
                freed.advice.steps[0] = step.clone();
            }
            (surge, stuck.len() - left.len())
        });
        blocked.extend(stuck);
        blocked.sort_by_key(|blocked| &blocked.node.name);
        Self { upgrade, batches, blocked, better_surge }
    }
}

/// The least surge above `now` that leaves as few nodes as a second pool of `size` would, if that is under `stuck`.
fn least_surge<T>(
    now: usize,
    size: usize,
    stuck: usize,
    left_with: impl Fn(usize) -> Vec<T>,
) -> Option<(usize, Vec<T>)> {
    let mut best = (stuck > 0).then(|| (now + size, left_with(now + size))).filter(|(_, left)| left.len() < stuck)?;
    let mut too_few = now;
    // From 20 nodes, within a tenth is near enough.
    while too_few + ((best.0 - now) / 10).max(1) < best.0 {
        // A few nodes are the likeliest answer, so the steps up from there only quadruple.
        let surge = too_few.midpoint(best.0).min(now + 4 * (too_few - now) + 1);
        match left_with(surge) {
            left if left.len() <= best.1.len() => best = (surge, left),
            _ => too_few = surge,
        }
    }
    Some(best)
}
