//! Node autoscalers, for which a lack of room is only a reason to add a node.

use crate::kinds::node::Drainer;
use crate::kinds::{Builtin, Object};
use crate::scheduling::{CohortId, Filter, HOSTNAME, HostId, Placement, Refusal};
use crate::state::State;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Autoscaler {
    Karpenter,
    #[strum(to_string = "the cluster autoscaler")]
    Cluster,
}

impl Autoscaler {
    /// By its marks on a node, or by its own pod. One that a provider runs outside the cluster may have left neither.
    pub fn find(state: &State) -> Option<Self> {
        let of_node = |node: &Object| match node.node()?.autoscaled_by? {
            Drainer::Karpenter => Some(Self::Karpenter),
            _ => Some(Self::Cluster),
        };
        let of_pod = |pod: &Object| {
            let labels = ["app.kubernetes.io/name", "app", "k8s-app"].iter().filter_map(|key| pod.labels.get(key));
            labels.into_iter().find_map(|name| match name.as_str() {
                "karpenter" => Some(Self::Karpenter),
                name => name.ends_with("cluster-autoscaler").then_some(Self::Cluster),
            })
        };
        let ready_pods = state.all(Builtin::Pod.kind()).filter(|pod| pod.pod().is_some_and(|pod| pod.ready));
        state.all(Builtin::Node.kind()).find_map(of_node).or_else(|| ready_pods.into_iter().find_map(of_pod))
    }
}

/// Whether a new node like `emptied`, which a drain has just left, would take the pod.
pub fn new_node_would_help(placement: &Placement<'_>, id: CohortId, emptied: HostId) -> bool {
    let (cohort, twin) = (&placement.cohorts[id], placement.hosts[emptied].renamed("a new node".into()));
    let is_of_the_zone = |refusal: Refusal| refusal.topology_key().is_some_and(|key| key != HOSTNAME);
    let filter = Filter::new(placement, id);
    cohort.exclusion(&twin).is_none()
        && cohort.requests.iter().all(|&(dimension, amount)| amount <= twin.free[dimension])
        && !filter.rivalry(emptied).is_some_and(is_of_the_zone)
        && filter.imbalance(emptied).is_none()
}
