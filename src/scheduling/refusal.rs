//! Why one node would not take one pod.

use crate::kinds::node_selector::NodeSelector;
use crate::kinds::pod::containers::HostPort;
use crate::kinds::quantity::Quantity;
use crate::kinds::taint::Taint;
use crate::model::{Labels, Text};

/// In the order in which the rules are tried, so a later one means that the node came nearer to taking the pod.
#[derive(Clone, Debug, PartialEq, Eq, strum::EnumDiscriminants)]
#[strum_discriminants(name(RefusalKind), derive(PartialOrd, Ord))]
pub enum Refusal {
    Down,
    Cordoned,
    /// The pod is meant for one other node.
    Pinned,
    Selector(Labels),
    NodeAffinity(NodeSelector),
    Taint(Taint),
    /// The claim's volume cannot be reached from the node.
    Volume {
        claim: Text,
        volume: Text,
    },
    HostPort(HostPort),
    /// These four have the topology key of the rule.
    AntiAffinity(Text),
    OthersAntiAffinity(Text),
    Affinity(Text),
    Spread(Text),
    AttachLimit {
        driver: Text,
    },
    Short {
        wanted: Quantity,
        free: i64,
    },
}

impl Refusal {
    /// A stable word, for scripts.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::Down | Self::Cordoned => "no-node",
            Self::Pinned | Self::Selector(_) | Self::NodeAffinity(_) => "node-affinity",
            Self::Taint(_) => "taint",
            Self::Volume { .. } => "volume",
            Self::HostPort(_) => "host-port",
            Self::AntiAffinity(_) | Self::OthersAntiAffinity(_) => "anti-affinity",
            Self::Affinity(_) => "pod-affinity",
            Self::Spread(_) => "topology-spread",
            Self::AttachLimit { .. } => "attach-limit",
            Self::Short { .. } => "resources",
        }
    }

    /// The topology key of a rule about other pods.
    pub fn topology_key(&self) -> Option<&Text> {
        match self {
            Self::AntiAffinity(key) | Self::OthersAntiAffinity(key) | Self::Affinity(key) | Self::Spread(key) => {
                Some(key)
            }
            _ => None,
        }
    }
}
