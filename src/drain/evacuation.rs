//! The pods that a drain would move, each with its replacement, over a placement in which nodes can be emptied.

use foldhash::HashMap;

use super::autoscaler::Autoscaler;
use crate::checks::pdb::{is_drained, is_replaced};
use crate::kinds::{Builtin, Object};
use crate::scheduling::{CohortId, Host, HostId, Placement};
use crate::state::State;

pub struct Evacuation<'s> {
    pub placement: Placement<'s>,
    /// By host. Empty for the nodes that were not chosen.
    pub moves: Vec<Vec<Move<'s>>>,
    pub autoscaler: Option<Autoscaler>,
    /// For each cohort of replacements, one of the moves that lead to it.
    pub examples: HashMap<CohortId, Move<'s>>,
}

#[derive(Clone, Copy)]
pub struct Move<'s> {
    pub pod: &'s Object,
    pub from: CohortId,
    /// `None` if nothing makes a replacement.
    pub to: Option<CohortId>,
}

/// A node as it was before it was emptied.
pub struct Vacated {
    pub id: HostId,
    pub before: Host,
}

impl<'s> Evacuation<'s> {
    pub fn new(state: &'s State, nodes: &[&Object]) -> Self {
        let mut placement = Placement::new(state);
        let chosen: HashMap<_, _> =
            nodes.iter().filter_map(|node| Some((&node.name, placement.host(&node.name)?))).collect();
        let (mut moves, mut examples) = (vec![Vec::new(); placement.hosts.len()], HashMap::default());
        let mut replacements = HashMap::default();
        for pod in state.all(Builtin::Pod.kind()).filter(|pod| leaves(pod)) {
            let Some(row) = pod.pod().filter(|row| !row.is_finished()) else { continue };
            let Some((&host, from)) = chosen.get(&row.node).zip(placement.cohort_of(pod)) else { continue };
            // Other controllers have already replaced a pod that is terminating.
            let is_due = pod.is_active() || pod.controller().is_some_and(|owner| owner.kind.is(Builtin::StatefulSet));
            let tied_to = row.spec.is_pinned().then_some(host);
            let to = *replacements.entry((from, &pod.owners, tied_to)).or_insert_with(|| {
                let owner = pod.controller().and_then(|owner| state.owner(pod, owner).found());
                (is_due && is_replaced(state, pod)).then(|| placement.add_replacement(pod, owner)).flatten()
            });
            moves[host].push(Move { pod, from, to });
            if let Some(id) = to {
                examples.entry(id).or_insert(Move { pod, from, to });
            }
        }
        Self { placement, moves, autoscaler: Autoscaler::find(state), examples }
    }

    /// Cordons the node, and takes its pods off it.
    pub fn vacate(&mut self, id: HostId) -> Vacated {
        let before = self.placement.hosts[id].clone();
        self.placement.hosts[id].is_cordoned = true;
        self.moves[id].iter().for_each(|moved| self.placement.remove(moved.from, id));
        Vacated { id, before }
    }

    pub fn restore(&mut self, Vacated { id, before }: &Vacated) {
        self.placement.hosts[*id].is_cordoned = before.is_cordoned;
        self.moves[*id].iter().for_each(|moved| self.placement.place(moved.from, *id));
    }

    /// Adds a node like that one, with only the pods that a drain leaves behind.
    pub fn add_twin(&mut self, of: HostId, name: &str) {
        let vacated = self.vacate(of);
        let twin = self.placement.hosts[of].renamed(name.into());
        self.restore(&vacated);
        self.placement.add_host(twin);
        self.moves.push(Vec::new());
    }

    /// The cohort of each replacement that the node's drain calls for.
    pub fn replacements(&self, host: HostId) -> impl Iterator<Item = CohortId> {
        self.moves[host].iter().filter_map(|moved| moved.to)
    }
}

/// Another project's DaemonSet has its pods evicted, and puts them straight back on the same node.
fn leaves(pod: &Object) -> bool {
    is_drained(pod) && pod.controller().is_none_or(|owner| owner.kind.name() != "DaemonSet")
}
