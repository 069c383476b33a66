//! Drains one batch after another on paper, and tells whether the next is safe wherever the pods have gone.
//!
//! A replacement that is not sure of a place need not stop an upgrade: it waits, and takes its own node when that is
//! back. What stops one is a budget that waits for such a pod while more of its pods are to be evicted.

use foldhash::HashMap;
use itertools::Itertools;

use super::autoscaler::new_node_would_help;
use super::crowd::Crowd;
use super::departure::Departure;
use super::evacuation::Evacuation;
use super::guards::Guards;
use super::load::Load;
use super::proof::{Emptied, Proof};
use crate::kinds::Builtin;
use crate::scheduling::{CohortId, Doubt, Filter, HostId};

pub struct Rehearsal<'a, 's> {
    pub evacuation: &'a mut Evacuation<'s>,
    pub crowd: &'a mut Crowd,
    pub guards: &'a Guards<'s>,
    /// What each budget still allows.
    pub allowed: Vec<u32>,
    /// `None` if drained nodes do not come back.
    returns: Option<Returns>,
    done: Vec<(Departure, Passage)>,
}

struct Returns {
    /// Of the pods that are Pending from the start.
    pending: Load,
    last: Option<Emptied>,
}

/// What a safe batch involves, beyond pods that are sure of a place.
#[derive(Clone, Default)]
pub struct Passage {
    pub waits: Vec<Wait>,
    pub undecided: Vec<(CohortId, Reliance)>,
}

/// Replacements that may be Pending until their node is back.
#[derive(Clone, Copy)]
pub struct Wait {
    pub cohort: CohortId,
    pub home: HostId,
    pods: u32,
    /// They are known to be on that node, and no other can take them, so they end up where they were.
    pub is_certain: bool,
}

impl Wait {
    pub fn possible(cohort: CohortId, home: HostId) -> Self {
        Self { cohort, home, pods: 0, is_certain: false }
    }
}

/// What a replacement with no sure place relies on.
#[derive(Clone)]
pub enum Reliance {
    NewNode,
    /// Sample runs of the plan all ended well, and there is no proof from its batch on.
    Samples,
    Other(Doubt),
}

/// Why a batch is not safe.
#[derive(Clone, Copy)]
pub struct Snag {
    /// The replacement that may find no node. `None` if pods that nothing replaces have used the budget up.
    pub cohort: Option<CohortId>,
    /// The budget that would wait for ever. `None` if the drain ends, and the pod stays Pending.
    pub guard: Option<usize>,
}

impl<'a, 's> Rehearsal<'a, 's> {
    /// `pending` is `None` if drained nodes do not come back.
    pub fn new(
        evacuation: &'a mut Evacuation<'s>,
        crowd: &'a mut Crowd,
        guards: &'a Guards<'s>,
        pending: Option<Load>,
    ) -> Self {
        let allowed = guards.all.iter().map(|guard| guard.allowed).collect();
        let returns = pending.map(|pending| Returns { pending, last: None });
        Self { evacuation, crowd, guards, allowed, returns, done: Vec::new() }
    }

    /// Changes nothing.
    pub fn attempt(&mut self, hosts: &[HostId]) -> Result<Passage, Snag> {
        self.during(hosts, |rehearsal, departure| {
            let passage = rehearsal.while_away(departure)?;
            rehearsal.on_return(departure, &passage.waits).map(|()| passage)
        })
    }

    /// Looks at the cluster while those nodes are empty, and puts their pods back.
    pub fn during<T>(&mut self, hosts: &[HostId], look: impl FnOnce(&mut Self, &Departure) -> T) -> T {
        let departure = Departure::begin(self.evacuation, self.crowd, hosts);
        let seen = look(self, &departure);
        departure.undo(self.evacuation, self.crowd);
        seen
    }

    pub fn drain(&mut self, hosts: &[HostId], passage: Passage) {
        let departure = Departure::begin(self.evacuation, self.crowd, hosts);
        for stake in hosts.iter().flat_map(|&host| &self.guards.stakes[host]) {
            self.allowed[stake.guard] = self.allowed[stake.guard].saturating_sub(stake.lost);
        }
        if let Some(returns) = &mut self.returns {
            let (certain, possible): (Vec<Wait>, Vec<Wait>) = passage.waits.iter().partition(|wait| wait.is_certain);
            returns.last = Some(emptied(self.crowd, &departure, hosts.to_vec(), &possible));
            hosts.iter().for_each(|&host| self.evacuation.placement.hosts[host].is_cordoned = false);
            for wait in certain {
                self.crowd.add(&self.evacuation.placement, wait.cohort, -(wait.pods as i32));
                (0..wait.pods).for_each(|_| self.evacuation.placement.place(wait.cohort, wait.home));
            }
        }
        self.done.push((departure, passage));
    }

    /// Puts the cluster back as it was, and gives the batches that were drained.
    pub fn end(self) -> Vec<(Vec<HostId>, Passage)> {
        for (departure, passage) in self.done.iter().rev() {
            for wait in passage.waits.iter().filter(|wait| wait.is_certain) {
                self.crowd.add(&self.evacuation.placement, wait.cohort, wait.pods as i32);
                (0..wait.pods).for_each(|_| self.evacuation.placement.remove(wait.cohort, wait.home));
            }
            departure.undo(self.evacuation, self.crowd);
        }
        let hosts = |departure: Departure| departure.nodes.iter().map(|node| node.id).collect();
        self.done.into_iter().map(|(departure, passage)| (hosts(departure), passage)).collect()
    }

    fn while_away(&self, departure: &Departure) -> Result<Passage, Snag> {
        let (placement, crowd, nothing) = (&self.evacuation.placement, &*self.crowd, self.crowd.scale.nothing());
        let returns = self.returns.as_ref().and_then(|returns| Some((returns.last.as_ref()?, &returns.pending)));
        let emptied = returns.map(|(last, _)| last.receiving(&departure.load));
        let pending = returns.map_or(&nothing, |(_, pending)| pending);
        let proof = Proof { placement, crowd, departure, emptied: emptied.as_ref(), pending };

        let mut tally = Tally::new(self, &proof)?;
        let (mut passage, cohorts) = (Passage::default(), crowd.cohorts());
        for id in proof.unsure(&cohorts) {
            match self.reliance(id, departure) {
                Some(reliance) => passage.undecided.push((id, reliance)),
                None => passage.waits.push(self.wait(id, &proof, &mut tally)?),
            }
        }
        // A pod that follows one which waits has to wait too.
        while let Some(&id) = cohorts.iter().take(if passage.waits.is_empty() { 0 } else { usize::MAX }).find(|&&id| {
            let waits = |id: &CohortId| passage.waits.iter().any(|wait| wait.cohort == *id);
            !placement.cohorts[id].pod.spec.affinity.is_empty()
                && placement.peers(id).anchors.iter().any(waits)
                && !waits(&id)
                && proof.most(id) > 0
        }) {
            passage.waits.push(self.wait(id, &proof, &mut tally)?);
        }
        Ok(passage)
    }

    /// What else than the filter decides. Several nodes at once may not lean on an autoscaler or on preemption.
    fn reliance(&self, id: CohortId, departure: &Departure) -> Option<Reliance> {
        let placement = &self.evacuation.placement;
        if let Some(doubt) = placement.doubt(id).filter(Doubt::outweighs_refusals) {
            return Some(Reliance::Other(doubt));
        }
        let home = departure.home()?;
        if self.evacuation.autoscaler.is_some() && new_node_would_help(placement, id, home) {
            return Some(Reliance::NewNode);
        }
        let filter = placement.may_preempt(id).then(|| Filter::new(placement, id))?;
        let lacks_only_room = |&&host: &&HostId| {
            placement.hosts[host].is_open() && filter.rivalry(host).is_none() && filter.imbalance(host).is_none()
        };
        let mut hosts = placement.reach(id).hosts.iter().filter(lacks_only_room);
        let host = hosts.find(|&&host| filter.has_room(host) || placement.has_room_by_preemption(id, host))?;
        Some(Reliance::Other(Doubt::Preemption(placement.hosts[*host].name.clone())))
    }

    /// Several nodes at once may only leave pods waiting that no other node could ever take.
    fn wait(&self, id: CohortId, proof: &Proof<'_, '_>, tally: &mut Tally) -> Result<Wait, Snag> {
        let (placement, departure, pods) = (proof.placement, proof.departure, proof.most(id));
        tally.strand(self, proof, id, pods)?;
        let reach = &placement.reach(id).hosts;
        let only = reach.iter().exactly_one().ok().filter(|&&host| departure.nodes.iter().any(|node| node.id == host));
        let home = departure.home().or(only.copied()).filter(|_| self.returns.is_some());
        let home = home.ok_or(Snag { cohort: Some(id), guard: None })?;

        let (filter, peers) = (Filter::new(placement, id), placement.peers(id));
        let moving_peers: u32 =
            peers.counted.iter().flatten().chain(&peers.anchors).unique().map(|&id| self.crowd.count(id)).sum();
        let is_settled = moving_peers <= u32::from(peers.counted.iter().flatten().chain(&peers.anchors).contains(&id));
        let may_take = |&host: &HostId| filter.has_room(host) && (!is_settled || filter.imbalance(host).is_none());
        Ok(Wait { cohort: id, home, pods, is_certain: pods == departure.known(id) && !reach.iter().any(may_take) })
    }

    /// The pods that waited must be sure of a place once their nodes are back.
    fn on_return(&mut self, departure: &Departure, waits: &[Wait]) -> Result<(), Snag> {
        let Some(Returns { pending, .. }) = self.returns.as_ref().filter(|_| !waits.is_empty()) else { return Ok(()) };
        departure.nodes.iter().for_each(|node| self.evacuation.placement.hosts[node.id].is_cordoned = false);
        let by_home = waits.iter().copied().into_group_map_by(|wait| wait.home);
        let stranded = by_home.into_iter().sorted_by_key(|&(home, _)| home).find_map(|(home, waits)| {
            let mut emptied = emptied(self.crowd, departure, vec![home], &waits);
            emptied.has_departure = false;
            let (placement, crowd) = (&self.evacuation.placement, &*self.crowd);
            let proof = Proof { placement, crowd, departure, emptied: Some(&emptied), pending };
            waits.iter().map(|wait| wait.cohort).find(|&id| !proof.is_sure(id))
        });
        stranded.map_or(Ok(()), |id| Err(Snag { cohort: Some(id), guard: None }))
    }
}

fn emptied(crowd: &Crowd, departure: &Departure, hosts: Vec<HostId>, waits: &[Wait]) -> Emptied {
    let mut load = crowd.scale.nothing();
    waits.iter().for_each(|wait| load.add(&crowd.demand(wait.cohort).load, wait.pods.into()));
    load.limit_to(&departure.load);
    Emptied { hosts, settled: waits.iter().map(|wait| (wait.cohort, wait.pods)).collect(), load, has_departure: true }
}

/// For each budget, how many of a batch's pods under it may not come back while the batch is drained.
struct Tally {
    out: HashMap<usize, u32>,
    /// Those of them that nothing replaces.
    lost: HashMap<usize, u32>,
}

impl Tally {
    fn new(rehearsal: &Rehearsal<'_, '_>, proof: &Proof<'_, '_>) -> Result<Self, Snag> {
        let mut lost = HashMap::default();
        let stakes = proof.departure.nodes.iter().flat_map(|node| &rehearsal.guards.stakes[node.id]);
        stakes.filter(|stake| stake.lost > 0).for_each(|stake| *lost.entry(stake.guard).or_default() += stake.lost);
        let tally = Self { out: lost.clone(), lost };
        let spent = rehearsal.allowed.iter().positions(|&allowed| allowed == 0);
        match spent.chain(tally.lost.keys().copied()).filter(|&guard| tally.sticks(rehearsal, proof, guard)).min() {
            Some(guard) => Err(Snag { cohort: None, guard: Some(guard) }),
            None => Ok(tally),
        }
    }

    fn strand(
        &mut self,
        rehearsal: &Rehearsal<'_, '_>,
        proof: &Proof<'_, '_>,
        id: CohortId,
        pods: u32,
    ) -> Result<(), Snag> {
        let Some(&guard) = rehearsal.guards.of_cohort.get(&id) else { return Ok(()) };
        // A StatefulSet makes no later pod while an earlier one is Pending.
        let owner = rehearsal.evacuation.examples[&id].pod.controller();
        let pods = if owner.is_some_and(|owner| owner.kind.is(Builtin::StatefulSet)) { u32::MAX } else { pods };
        let out = self.out.entry(guard).or_default();
        *out = out.saturating_add(pods);
        if self.sticks(rehearsal, proof, guard) { Err(Snag { cohort: Some(id), guard: Some(guard) }) } else { Ok(()) }
    }

    fn sticks(&self, rehearsal: &Rehearsal<'_, '_>, proof: &Proof<'_, '_>, guard: usize) -> bool {
        let (allowed, count) =
            (rehearsal.allowed[guard], |of: &HashMap<usize, u32>| of.get(&guard).copied().unwrap_or(0));
        let moving = rehearsal.guards.all[guard].cohorts.iter().filter(|&&id| proof.crowd.count(id) > 0);
        count(&self.out) >= allowed && moving.map(|&id| proof.most(id)).sum::<u32>() + count(&self.lost) > allowed
    }
}
