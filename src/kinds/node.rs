//! A node: whether it is up, whether it is being drained, and what it offers to pods.

use super::meta::Meta;
use super::quantity::{Quantities, ResourceList, quantities, values};
use super::taint::{Taint, WireTaint};
use super::wire::{WireCondition, wire};
use super::{Body, Declaration, Encoding, Error, Need, Object, Payload};
use crate::model::{Resource, Shared, Time};

pub const KIND: Declaration = Declaration {
    api_version: "v1",
    kind: "Node",
    plural: "nodes",
    short_names: &["no"],
    namespaced: false,
    need: Need::Required,
    encoding: Encoding::Protobuf,
    decode,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Its Ready condition is `False` or `Unknown`. A node that has never reported is not down.
    pub down: bool,
    /// When its Ready condition last changed.
    pub ready_changed: Option<Time>,
    pub cordoned: bool,
    /// Set while it is cordoned, tainted for removal or being deleted.
    pub drain: Option<Drain>,
    /// The node autoscaler that has left its mark on it.
    pub autoscaled_by: Option<Drainer>,
    /// Empty where it reports none.
    pub allocatable: Quantities,
    /// Those that keep pods away.
    pub taints: Shared<Taint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Drain {
    pub by: Drainer,
    /// Never earlier than the truth. `None` where the node does not say.
    pub began: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drainer {
    Cordon,
    Karpenter,
    ClusterAutoscaler,
    /// Whichever controller holds the deleted node with a finalizer.
    Deletion,
}

impl Node {
    /// The cloud's node controller has seen that its machine is stopped, as a pool that deallocates leaves it.
    pub fn is_shut_down(&self) -> bool {
        self.taints.iter().any(|taint| taint.key == "node.cloudprovider.kubernetes.io/shutdown")
    }
}

pub const KARPENTER_TAINTS: [&str; 2] = ["karpenter.sh/disrupted", "karpenter.sh/disruption"];

impl Object {
    pub fn node(&self) -> Option<&Node> {
        self.row()
    }
}

wire! {
    struct WireNode<'a> {
        metadata: Meta<'a> = 1,
        spec: Spec<'a> = 2,
        status: Status<'a> = 3,
    }

    struct Spec<'a> {
        unschedulable: bool = 4,
        taints: Vec<WireTaint<'a>> = 5,
    }

    struct Status<'a> {
        allocatable: ResourceList<'a> = 2,
        conditions: Vec<WireCondition<'a>> = 4,
    }
}

fn decode<'a>(payload: Payload<'a>, _: &Resource) -> Result<(Meta<'a>, Body), Error> {
    let WireNode { metadata, spec, status } = payload.parse()?;
    let ready = status.conditions.iter().find(|condition| condition.r#type == "Ready");
    let node = Node {
        down: ready.is_some_and(|ready| ready.holds() != Some(true)),
        ready_changed: ready.and_then(|ready| ready.last_transition_time.row()),
        cordoned: spec.unschedulable,
        drain: spec.drain(&metadata),
        autoscaled_by: spec.autoscaler(&metadata),
        allocatable: quantities(values(&status.allocatable)),
        taints: spec.taints.iter().filter_map(WireTaint::row).collect(),
    };
    Ok((metadata, Body::of(node)))
}

impl Spec<'_> {
    fn autoscaler(&self, metadata: &Meta) -> Option<Drainer> {
        let is_karpenters = metadata.labels.contains_key("karpenter.sh/nodepool");
        let is_marked = self.taints.iter().any(|taint| taint.key.ends_with("ClusterAutoscaler"));
        is_karpenters.then_some(Drainer::Karpenter).or(is_marked.then_some(Drainer::ClusterAutoscaler))
    }

    /// An autoscaler may cordon too, and then its own rules still apply.
    fn drain(&self, metadata: &Meta) -> Option<Drain> {
        let taint = |keys: &[&str]| self.taints.iter().find(|taint| keys.contains(&taint.key.as_str()));
        // A manager's time moves with any of its fields, so it is the latest that the drain can have begun.
        let written = |field: &str| {
            let owners = metadata.writers().filter(|entry| entry.fields_v1.contains(&["spec", field]));
            owners.filter_map(|entry| entry.time.row()).min()
        };
        let (by, began) = if let Some(taint) = taint(&KARPENTER_TAINTS) {
            (Drainer::Karpenter, taint.time_added.row().or(metadata.deletion_timestamp.row()))
        } else if let Some(taint) = taint(&["ToBeDeletedByClusterAutoscaler"]) {
            (Drainer::ClusterAutoscaler, taint.value.parse().ok().map(Time::from_unix))
        } else if self.unschedulable {
            (Drainer::Cordon, taint(&["node.kubernetes.io/unschedulable"]).and_then(|taint| taint.time_added.row()))
        } else {
            return Some(Drain { by: Drainer::Deletion, began: Some(metadata.deletion_timestamp.row()?) });
        };
        let field = if by == Drainer::Cordon { "unschedulable" } else { "taints" };
        Some(Drain { by, began: began.or_else(|| written(field)) })
    }
}
