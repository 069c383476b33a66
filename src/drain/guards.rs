//! The budgets that a drain must ask, as a plan counts them down.

use foldhash::HashMap;
use itertools::Itertools;

use super::evacuation::Evacuation;
use crate::checks::Context;
use crate::checks::pdb::{Eviction, is_drained, is_replaced};
use crate::kinds::Object;
use crate::scheduling::{CohortId, HostId};

#[derive(Clone)]
pub struct Guard<'s> {
    pub budget: &'s Object,
    /// How many of its pods may be out at once.
    pub allowed: u32,
    /// Those of its pods' replacements.
    pub cohorts: Vec<CohortId>,
}

/// The pods of one budget that are on one node now.
#[derive(Clone, Copy)]
pub struct Stake {
    pub guard: usize,
    pub pods: u32,
    /// Those of them that nothing replaces, which use the budget up for good.
    pub lost: u32,
}

pub struct Guards<'s> {
    pub all: Vec<Guard<'s>>,
    pub of_cohort: HashMap<CohortId, usize>,
    /// By host.
    pub stakes: Vec<Vec<Stake>>,
}

impl<'s> Guards<'s> {
    pub fn new(context: &Context<'s>, evacuation: &Evacuation<'s>) -> Self {
        let placement = &evacuation.placement;
        let moves = evacuation.moves.iter().flatten();
        let replacements: HashMap<_, _> =
            moves.filter_map(|moved| Some((std::ptr::from_ref(moved.pod), moved.to?))).collect();
        let mut guards =
            Self { all: Vec::new(), of_cohort: HashMap::default(), stakes: vec![Vec::new(); placement.hosts.len()] };
        let guarded = context.pdb().guarded_pods().filter(|guarded| is_drained(guarded.pod));
        let guarded = guarded.filter(|guarded| guarded.budget.eviction(guarded.pod) != Some(Eviction::Free));
        for (_, pods) in &guarded.chunk_by(|guarded| std::ptr::from_ref(guarded.budget)) {
            let (guard, mut pods) = (guards.all.len(), pods.peekable());
            let Some(budget) = pods.peek().map(|guarded| guarded.budget) else { continue };
            let mut cohorts = Vec::new();
            for guarded in pods {
                let Some(host) = guarded.node().and_then(|node| placement.host(node)) else { continue };
                guards.stake(host, guard, !is_replaced(context.state, guarded.pod));
                cohorts.extend(replacements.get(&std::ptr::from_ref(guarded.pod)));
            }
            let cohorts = cohorts.into_iter().sorted_unstable().dedup().collect_vec();
            guards.of_cohort.extend(cohorts.iter().map(|&id| (id, guard)));
            // A budget that allows none blocks its nodes, unless its operator makes way for one pod after another.
            let allowed = budget.allowed().unwrap_or(0).max(1);
            guards.all.push(Guard { budget: budget.object, allowed, cohorts });
        }
        guards
    }

    fn stake(&mut self, host: HostId, guard: usize, is_lost: bool) {
        match self.stakes[host].last_mut().filter(|stake| stake.guard == guard) {
            Some(stake) => (stake.pods, stake.lost) = (stake.pods + 1, stake.lost + u32::from(is_lost)),
            None => self.stakes[host].push(Stake { guard, pods: 1, lost: is_lost.into() }),
        }
    }
}
