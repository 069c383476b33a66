//! Where the replacements of one node's pods would go, with the rest of the cluster as it is now.

use itertools::Itertools;

use super::autoscaler::new_node_would_help;
use super::crowd::Crowd;
use super::departure::Departure;
use super::evacuation::Evacuation;
use super::proof::Proof;
use super::remark::Remark;
use crate::kinds::Object;
use crate::scheduling::{CohortId, Doubt, Filter, HostId, Placement};

#[derive(Default)]
pub struct Fates<'s> {
    /// No other node would take their replacements.
    pub strands: Vec<Remark>,
    pub undecided: Vec<Remark>,
    /// The stranded pods whose replacements stay Pending. The others tolerate the cordon, and come straight back.
    pub pending: Vec<&'s Object>,
}

pub fn fates<'s>(evacuation: &mut Evacuation<'s>, crowd: &mut Crowd, host: HostId) -> Fates<'s> {
    let departure = Departure::begin(evacuation, crowd, &[host]);
    let (placement, pending) = (&evacuation.placement, &crowd.scale.nothing());
    let proof = Proof { placement, crowd, departure: &departure, emptied: None, pending };
    let unsure = proof.unsure(&crowd.cohorts()).collect_vec();

    let mut fates = Fates::default();
    let mut waiting = Vec::new();
    for (pod, id) in evacuation.moves[host].iter().filter_map(|moved| Some((moved.pod, moved.to?))) {
        match placement.doubt(id).filter(Doubt::outweighs_refusals) {
            Some(doubt) => fates.undecided.push(Remark::of_doubt(pod, &doubt)),
            None => waiting.push((pod, id)),
        }
    }
    let mut placed = Vec::new();
    let mut found = waiting.clone();
    if !unsure.is_empty() {
        let fit_alone = unsure.iter().copied().filter(|&id| others(placement, id, host).next().is_some()).collect_vec();
        placed = pack(&mut evacuation.placement, crowd, &mut waiting, &unsure, host);
        found.retain(|(pod, _)| !waiting.iter().any(|(left, _)| std::ptr::eq(*left, *pod)));
        for same in waiting.chunk_by(|a, b| a.1 == b.1) {
            fates.refused(evacuation, same, host, fit_alone.contains(&same[0].1));
        }
    }
    let is_contest = found.len() > 1 && found.len() == evacuation.replacements(host).count();
    for (pod, id) in found {
        if let Some(doubt) = evacuation.placement.doubt(id) {
            fates.undecided.push(Remark::of_doubt(pod, &doubt));
        } else if is_contest && unsure.contains(&id) {
            let why = "fits only if the scheduler puts the node's other pods in the right places";
            fates.undecided.push(Remark::on_replacement(pod, "competition", why));
        }
    }
    placed.into_iter().for_each(|(id, host)| evacuation.placement.remove(id, host));
    departure.undo(evacuation, crowd);
    fates.strands.sort();
    fates.undecided.sort();
    fates
}

impl<'s> Fates<'s> {
    /// `pods` are of one cohort.
    fn refused(
        &mut self,
        evacuation: &mut Evacuation<'s>,
        pods: &[(&'s Object, CohortId)],
        host: HostId,
        fits_alone: bool,
    ) {
        let (id, placement) = (pods[0].1, &mut evacuation.placement);
        let preempted =
            placement.host_by_preemption(id).map(|host| Doubt::Preemption(placement.hosts[host].name.clone()));
        let filter = Filter::new(placement, id);
        let Some(misfit) = filter.misfit((0..placement.hosts.len()).filter(|&other| other != host)) else { return };
        let after = if fits_alone { ", once the node's other pods have been placed" } else { "" };
        let why = format!("{}{after}", misfit.message);
        let autoscaler = evacuation.autoscaler.filter(|_| new_node_would_help(placement, id, host));
        for &(pod, _) in pods {
            match (&preempted, autoscaler) {
                (Some(doubt), _) => self.undecided.push(Remark::of_doubt(pod, doubt)),
                (_, Some(autoscaler)) => self.undecided.push(Remark::of_new_node(pod, autoscaler, &why)),
                _ if filter.refusal(host).is_none() => {
                    let why = format!("{why}. It tolerates the cordon, and so returns to this node");
                    self.strands.push(Remark::on_replacement(pod, misfit.reason(), why));
                }
                _ => {
                    self.strands.push(Remark::on_replacement(pod, misfit.reason(), &why));
                    self.pending.push(pod);
                }
            }
        }
    }
}

fn others(placement: &Placement<'_>, id: CohortId, drained: HostId) -> impl Iterator<Item = HostId> {
    Filter::new(placement, id).into_hosts().filter(move |&host| host != drained)
}

/// Places as many of the waiting pods as it can, the hardest first, and leaves the rest waiting.
fn pack(
    placement: &mut Placement<'_>,
    crowd: &Crowd,
    waiting: &mut Vec<(&Object, CohortId)>,
    unsure: &[CohortId],
    drained: HostId,
) -> Vec<(CohortId, HostId)> {
    let weight = |id| crowd.scale.weight(&crowd.demand(id).load, &crowd.demand(id).load.amounts);
    waiting.sort_by_cached_key(|&(_, id)| {
        let choices = unsure.contains(&id).then(|| others(placement, id, drained).take(unsure.len() + 1).count());
        (choices.unwrap_or(usize::MAX), std::cmp::Reverse(weight(id).to_bits()), id)
    });
    let mut placed = Vec::new();
    // Affinity and spread may let a pod in only after another has been placed.
    loop {
        let before = waiting.len();
        waiting.retain(|&(_, id)| {
            let tries = if unsure.contains(&id) { 64 } else { 1 };
            let spare = |&host: &HostId| crowd.scale.room_left(&placement.hosts[host].free, &crowd.demand(id).load);
            let tightest = others(placement, id, drained).take(tries).min_by(|a, b| spare(a).total_cmp(&spare(b)));
            placed.extend(tightest.inspect(|&host| placement.place(id, host)).map(|host| (id, host)));
            tightest.is_none()
        });
        if waiting.len() == before {
            return placed;
        }
    }
}
