//! A pool of nodes with its surge added, ready to be drained on paper.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::blocked::Blocked;
use super::crowd::Crowd;
use super::evacuation::Evacuation;
use super::guards::Guards;
use super::load::Load;
use super::order::{Order, SAMPLES, Search};
use super::rehearsal::{Passage, Reliance};
use super::remark::Remark;
use crate::checks::Context;
use crate::kinds::{Builtin, Object};
use crate::model::Text;
use crate::scheduling::{CohortId, HostId};

/// Each guess at the surge is a whole plan, and in a large pool most of its cost is in the nodes that are refused.
const PROBE_PATIENCE: usize = 32;

/// How the nodes are to be replaced.
#[derive(Clone, Copy)]
pub struct Upgrade {
    /// Empty nodes like them that are added first.
    pub surge: usize,
    /// The most nodes in a batch.
    pub max_unavailable: usize,
    /// Drained nodes do not come back.
    pub removes: bool,
}

pub struct NodePool<'s> {
    evacuation: Evacuation<'s>,
    crowd: Crowd,
    guards: Guards<'s>,
    pending: Option<Load>,
    /// Those that nothing holds from the start.
    pub nodes: HashMap<HostId, &'s Object>,
    widest: usize,
}

impl<'s> NodePool<'s> {
    pub fn new(context: &Context<'s>, all: &[&'s Object], free: &[&'s Object], upgrade: Upgrade) -> Self {
        let mut evacuation = Evacuation::new(context.state, all);
        let kind = |node: &&&'s Object| {
            let (zone, row) = (node.labels.get("topology.kubernetes.io/zone"), node.node());
            (zone, row.map(|row| (&row.allocatable, &row.taints)))
        };
        // One of each zone and size in turn.
        let turns = all.iter().enumerate().into_group_map_by(|(_, node)| kind(node));
        let turns = turns.into_values().flat_map(|alike| alike.into_iter().enumerate());
        let models = turns.sorted_by_key(|&(turn, (place, _))| (turn, place));
        let models = models.filter_map(|(_, (_, node))| evacuation.placement.host(&node.name)).collect_vec();
        for (number, &model) in models.iter().cycle().take(upgrade.surge).enumerate() {
            evacuation.add_twin(model, &format!("surge node {}", number + 1));
        }
        let (crowd, guards) = (Crowd::new(&evacuation), Guards::new(context, &evacuation));
        let nodes = free.iter().filter_map(|&node| Some((evacuation.placement.host(&node.name)?, node))).collect();
        let pending = (!upgrade.removes).then(|| pending_load(context, &evacuation, &crowd, &nodes));
        Self { evacuation, crowd, guards, pending, nodes, widest: upgrade.max_unavailable }
    }

    fn search(&mut self) -> Search<'_, 's> {
        Search {
            evacuation: &mut self.evacuation,
            crowd: &mut self.crowd,
            guards: &self.guards,
            pending: self.pending.clone(),
            patience: usize::MAX,
        }
    }

    fn hosts(&self) -> Vec<HostId> {
        self.nodes.keys().copied().sorted_unstable().collect()
    }

    /// One that has a proof, unless only sample runs find one that drains every node.
    pub fn order(&mut self) -> Order {
        let (hosts, widest) = (self.hosts(), self.widest);
        let proven = self.search().best(&hosts, widest);
        if proven.left.is_empty() { proven } else { self.search().sampled(&hosts, &proven).unwrap_or(proven) }
    }

    /// The nodes for which no order has a proof.
    pub fn left(mut self) -> Vec<Text> {
        let (hosts, widest) = (self.hosts(), self.widest);
        let order = Search { patience: PROBE_PATIENCE, ..self.search() }.best(&hosts, widest);
        order.left.iter().map(|host| self.nodes[host].name.clone()).collect()
    }

    pub fn blocked(&mut self, order: &Order) -> Vec<Blocked<'s>> {
        let left = order.left.iter().map(|host| (*host, self.nodes[host])).collect_vec();
        let mut search = self.search();
        let mut rehearsal = search.rehearsal();
        for (hosts, passage) in order.batches.iter().filter(|_| !left.is_empty()) {
            rehearsal.drain(hosts, passage.clone());
        }
        let blocked = left.into_iter().filter_map(|(host, node)| {
            let snag = rehearsal.attempt(&[host]).err()?;
            Some(Blocked::by_snag(node, host, snag, &mut rehearsal))
        });
        let blocked = blocked.collect();
        rehearsal.end();
        blocked
    }

    /// The waiting pods and the undecided ones. Those that an earlier batch moved are `named` only once in a plan.
    pub fn remarks(
        &self,
        hosts: &[HostId],
        passage: &Passage,
        named: &mut HashSet<(CohortId, bool)>,
    ) -> (Vec<Remark>, Vec<Remark>) {
        let (evacuation, placement) = (&self.evacuation, &self.evacuation.placement);
        let moves = hosts.iter().flat_map(|&host| &evacuation.moves[host]);
        let known = moves.filter_map(|moved| Some((moved.to?, moved.pod))).into_group_map();
        let mut pods = |id: CohortId, is_undecided| match (named.insert((id, is_undecided)), known.get(&id)) {
            (_, Some(pods)) => pods.clone(),
            (is_new, None) => is_new.then(|| evacuation.examples[&id].pod).into_iter().collect(),
        };
        let (mut waiting, mut undecided) = (Vec::new(), Vec::new());
        for wait in &passage.waits {
            let (reason, is) = if wait.is_certain { ("pending", "is") } else { ("may-be-pending", "may be") };
            let why = format!("{is} Pending until {} is back", placement.hosts[wait.home].name);
            waiting.extend(pods(wait.cohort, false).into_iter().map(|pod| Remark::on_replacement(pod, reason, &why)));
        }
        let doubted = known.keys().filter_map(|&id| Some((id, Reliance::Other(placement.doubt(id)?))));
        for (id, reliance) in passage.undecided.iter().cloned().chain(doubted).unique_by(|&(id, _)| id) {
            undecided.extend(pods(id, true).into_iter().filter_map(|pod| match &reliance {
                Reliance::NewNode => {
                    Some(Remark::of_new_node(pod, evacuation.autoscaler?, "is not sure of room elsewhere"))
                }
                Reliance::Samples => {
                    let why = format!(
                        "competes for room. All {SAMPLES} sample runs of the plan ended well, but from this batch on \
                         some choice of the scheduler's may not"
                    );
                    Some(Remark::on_replacement(pod, "competition", why))
                }
                Reliance::Other(doubt) => Some(Remark::of_doubt(pod, doubt)),
            }));
        }
        (waiting.into_iter().sorted().collect(), undecided.into_iter().sorted().collect())
    }
}

/// Of the pods that wait for room now, and would take a node of the pool as soon as it came back empty.
fn pending_load(
    context: &Context<'_>,
    evacuation: &Evacuation<'_>,
    crowd: &Crowd,
    nodes: &HashMap<HostId, &Object>,
) -> Load {
    let (placement, mut load) = (&evacuation.placement, crowd.scale.nothing());
    let unscheduled = context.state.all(Builtin::Pod.kind()).filter(|pod| pod.is_active());
    let unscheduled = unscheduled
        .filter(|pod| pod.pod().is_some_and(|pod| pod.node.is_empty() && pod.spec.scheduling_gates.is_empty()));
    for (id, pods) in unscheduled.filter_map(|pod| placement.cohort_of(pod)).counts() {
        let cohort = &placement.cohorts[id];
        let fits = |node: &Object| {
            let has = |resource| {
                node.node()?.allocatable.iter().find(|held| held.resource == resource).map(|held| held.value)
            };
            cohort.pod.spec.requests.iter().all(|request| has(request.resource.clone()) >= Some(request.value))
        };
        if cohort.doubt.is_none()
            && placement.reach(id).hosts.iter().filter_map(|host| nodes.get(host)).any(|node| fits(node))
        {
            load.add(&crowd.scale.load(cohort), pods as i64);
        }
    }
    load
}
