//! What a drain of one node would meet, with the rest of the cluster as it is now.

use super::crowd::Crowd;
use super::downtime::Workloads;
use super::evacuation::Evacuation;
use super::evictions::Evictions;
use super::holds::{HeldPods, Holders, Outlook};
use super::remark::Remark;
use super::strands::{Fates, fates};
use crate::checks::Context;
use crate::kinds::{Body, Builtin, Object};
use crate::model::Coverage;
use crate::state::State;

pub struct Forecast<'s> {
    pub node: &'s Object,
    pub evictions: Evictions<'s>,
    /// The worst first.
    pub holds: Vec<HeldPods<'s>>,
    /// The pods whose replacement no other node would take.
    pub strands: Vec<Remark>,
    /// Those of which that cannot be told.
    pub undecided: Vec<Remark>,
    /// The workloads that would have no ready pod for a while.
    pub downtime: Vec<Remark>,
}

impl Forecast<'_> {
    pub fn outlook(&self) -> Outlook {
        self.holds.first().map_or(Outlook::Drains, |hold| hold.outlook)
    }
}

/// Why no node can be given a yes. A pod or a budget that is not known may be the one that blocks.
pub fn blind_spot(state: &State) -> Option<String> {
    [Builtin::Node, Builtin::Pod, Builtin::Pdb].into_iter().find_map(|builtin| {
        let (kind, plural) = (builtin.kind(), &builtin.resource().plural);
        if state.is_partial() && !state.all(kind).any(|object| object.is_stored() || builtin == Builtin::Pdb) {
            return Some(format!(
                "the files hold no {plural} from a cluster. Dump them with `kubectl get \
                 nodes,pods,pdb,deploy,rs,sts,ds,pvc,pv,csinodes,ns -A -o json`, and add --complete if the cluster \
                 has none"
            ));
        }
        let mut watches = state.watches().filter(|watch| watch.resource.kind == *kind);
        if let Some(lost) = watches.find(|watch| watch.coverage != Coverage::Live) {
            return Some(format!("cannot list {plural} across the cluster ({}): {}", lost.coverage, lost.cause));
        }
        let unreadable = state.all(kind).find(|object| matches!(object.body, Body::Unreadable))?;
        Some(format!("{} could not be decoded", unreadable.reference()))
    })
}

/// Each node is taken alone, as if the others stayed in service.
pub fn forecasts<'s>(context: &Context<'s>, nodes: &[&'s Object]) -> Vec<Forecast<'s>> {
    let (state, holders, workloads) = (context.state, Holders::new(context), Workloads::new(context));
    let mut evacuation = Evacuation::new(state, nodes);
    let mut crowd = Crowd::new(&evacuation);
    let forecast = |&node: &&'s Object| {
        let host = evacuation.placement.host(&node.name);
        let Fates { strands, undecided, pending } =
            host.map(|host| fates(&mut evacuation, &mut crowd, host)).unwrap_or_default();
        Forecast {
            node,
            evictions: Evictions::among(context, holders.pods_on(node)),
            holds: holders.holds(node, &pending),
            strands,
            undecided,
            downtime: workloads.downtime(&[&node.name]),
        }
    };
    nodes.iter().map(forecast).collect()
}
