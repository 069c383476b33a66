//! Plays a plan through, pod by pod, with schedulers that choose in different ways.
//!
//! A proof can fail for a plan that is safe. One failed run shows that it is not, and many good ones make it likely.

use fastrand::Rng;
use itertools::Itertools;

use super::evacuation::{Evacuation, Move};
use super::guards::Guards;
use crate::kinds::Builtin;
use crate::scheduling::{CohortId, Filter, HostId};

/// Which of the nodes that would take a pod the scheduler picks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Taste {
    /// As when it packs nodes. Like the next, it may fall behind the evictions.
    Fullest,
    Any,
    /// As it does by default.
    Emptiest,
}

pub const TASTES: [Taste; 3] = [Taste::Fullest, Taste::Any, Taste::Emptiest];

pub struct Sampler<'a, 's> {
    evacuation: &'a mut Evacuation<'s>,
    guards: &'a Guards<'s>,
    returns: bool,
    random: Rng,
    /// How many times a pod has been tried against the nodes.
    pub tries: usize,
}

#[derive(Clone, Copy)]
struct Replica {
    cohort: CohortId,
    replacement: Option<CohortId>,
    /// The budget, and how many of its pods may be out at once.
    guard: Option<(usize, usize)>,
    host: Option<HostId>,
}

impl<'a, 's> Sampler<'a, 's> {
    /// `returns` says that each batch's nodes come back before the next.
    pub fn new(evacuation: &'a mut Evacuation<'s>, guards: &'a Guards<'s>, returns: bool, seed: u64) -> Self {
        Self { evacuation, guards, returns, random: Rng::with_seed(seed), tries: 0 }
    }

    /// For each batch, the cohorts that waited for its nodes. `None` if a drain stuck or a pod stayed Pending. The
    /// placement is left as it was.
    pub fn run(&mut self, batches: &[Vec<HostId>], taste: Taste) -> Option<Vec<Vec<CohortId>>> {
        let hosts = batches.iter().flatten().map(|&host| (host, self.evacuation.placement.hosts[host].is_cordoned));
        let hosts = hosts.collect_vec();
        let moves = hosts.iter().flat_map(|&(host, _)| self.evacuation.moves[host].iter().map(move |&m| (m, host)));
        let before = moves.map(|(moved, host)| self.replica(moved, host)).collect_vec();
        let mut pods = before.clone();
        let waits = batches.iter().map(|batch| self.drain(&mut pods, batch, taste)).collect();

        let placement = &mut self.evacuation.placement;
        for (now, then) in pods.into_iter().zip(before) {
            now.host.into_iter().for_each(|host| placement.remove(now.cohort, host));
            then.host.into_iter().for_each(|host| placement.place(then.cohort, host));
        }
        hosts.into_iter().for_each(|(host, was_cordoned)| placement.hosts[host].is_cordoned = was_cordoned);
        waits
    }

    fn replica(&self, Move { pod, from, to }: Move<'_>, host: HostId) -> Replica {
        // A StatefulSet makes no later pod while an earlier one is Pending.
        let is_ordered = pod.controller().is_some_and(|owner| owner.kind.is(Builtin::StatefulSet));
        let guard = to.and_then(|id| self.guards.of_cohort.get(&id));
        let guard = guard.map(|&guard| (guard, if is_ordered { 1 } else { self.guards.all[guard].allowed as usize }));
        Replica { cohort: from, replacement: to, guard, host: Some(host) }
    }

    fn drain(&mut self, pods: &mut [Replica], batch: &[HostId], taste: Taste) -> Option<Vec<CohortId>> {
        batch.iter().for_each(|&host| self.evacuation.placement.hosts[host].is_cordoned = true);
        loop {
            let evicts_first = taste != Taste::Emptiest && self.random.bool();
            if !((evicts_first && self.evict(pods, batch)) || self.schedule(pods, taste) || self.evict(pods, batch)) {
                break;
            }
        }
        let waiting =
            pods.iter().filter(|pod| pod.host.is_none()).filter_map(|pod| pod.replacement).unique().collect_vec();
        let is_stuck = pods.iter().any(|pod| pod.host.is_some_and(|host| batch.contains(&host)));
        // A pod that may preempt would not wait, and what it then does is not played here.
        if is_stuck || waiting.iter().any(|&id| self.evacuation.placement.may_preempt(id)) {
            return None;
        }
        batch.iter().for_each(|&host| self.evacuation.placement.hosts[host].is_cordoned = !self.returns);
        while self.schedule(pods, taste) {}
        pods.iter().all(|pod| pod.host.is_some() || pod.replacement.is_none()).then_some(waiting)
    }

    /// Evicts one pod of the batch, if a budget lets any go.
    fn evict(&mut self, pods: &mut [Replica], batch: &[HostId]) -> bool {
        let out = pods.iter().filter(|pod| pod.host.is_none()).filter_map(|pod| Some(pod.guard?.0)).counts();
        let may_go = |pod: &Replica| {
            pod.host.is_some_and(|host| batch.contains(&host))
                && pod.guard.is_none_or(|(guard, allowed)| out.get(&guard).is_none_or(|&out| out < allowed))
        };
        let Some(at) = self.random.choice(pods.iter().positions(may_go).collect_vec()) else { return false };
        pods[at].host.take().into_iter().for_each(|host| self.evacuation.placement.remove(pods[at].cohort, host));
        true
    }

    /// Places one Pending pod, if any fits.
    fn schedule(&mut self, pods: &mut [Replica], taste: Taste) -> bool {
        let mut pending = pods.iter().positions(|pod| pod.host.is_none()).collect_vec();
        self.random.shuffle(&mut pending);
        pending.into_iter().any(|at| {
            let (Some(id), placement) = (pods[at].replacement, &mut self.evacuation.placement) else { return false };
            let hosts = Filter::new(placement, id).into_hosts().filter(|&host| placement.hosts[host].is_open());
            let mut hosts = hosts.collect_vec();
            self.random.shuffle(&mut hosts);
            self.tries += 1;
            let free = |&host: &HostId| placement.hosts[host].free[0];
            let host = match taste {
                Taste::Fullest => hosts.into_iter().min_by_key(free),
                Taste::Any => hosts.pop(),
                Taste::Emptiest => hosts.into_iter().max_by_key(free),
            };
            pods[at] = Replica { cohort: id, host: host.inspect(|&host| placement.place(id, host)), ..pods[at] };
            host.is_some()
        })
    }
}
