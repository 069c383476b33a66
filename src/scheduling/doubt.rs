//! Why the filter cannot say where a pod would go.

use std::fmt;

use crate::kinds::Builtin;
use crate::kinds::pod::spec::PodSpec;
use crate::model::Text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Doubt {
    Scheduler(Text),
    ResourceClaim,
    Gate(Text),
    /// It fits once pods of a lower priority have left this node.
    Preemption(Text),
    /// The role or the files lack the kind.
    Unseen(Builtin),
    /// The claim does not exist or is not bound, so its volume is yet to be chosen.
    Unbound(Text),
    /// This node reports no allocatable resources.
    Unsized(Text),
}

impl Doubt {
    pub(super) fn of(spec: &PodSpec) -> Option<Self> {
        let scheduler = (!spec.scheduler.is_empty()).then(|| Self::Scheduler(spec.scheduler.clone()));
        let gate = || spec.scheduling_gates.first().cloned().map(Self::Gate);
        scheduler.or(spec.has_resource_claims.then_some(Self::ResourceClaim)).or_else(gate)
    }

    /// Whether the pod may find a node though the filter finds none. Other doubts can only rule more nodes out.
    pub fn outweighs_refusals(&self) -> bool {
        matches!(
            self,
            Self::Scheduler(_) | Self::Gate(_) | Self::ResourceClaim | Self::Unseen(Builtin::Namespace | Builtin::Node)
        )
    }

    pub fn reason(&self) -> &'static str {
        match self {
            Self::Scheduler(_) => "other-scheduler",
            Self::ResourceClaim => "resource-claim",
            Self::Gate(_) => "gated",
            Self::Preemption(_) => "preemption",
            Self::Unseen(_) | Self::Unsized(_) => "missing-input",
            Self::Unbound(_) => "unbound-claim",
        }
    }
}

/// What follows the pod's name in a sentence.
impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scheduler(name) => write!(f, "is placed by the scheduler {name}, whose rules are unknown"),
            Self::ResourceClaim => f.write_str("has a dynamic resource claim, and the devices that are free decide"),
            Self::Gate(name) => write!(f, "waits until something lifts its scheduling gate {name}"),
            Self::Preemption(node) => write!(f, "fits only if it preempts pods of a lower priority, as on {node}"),
            Self::Unseen(kind) => {
                write!(f, "depends on {}, which the role or the files lack", kind.declaration().plural)
            }
            Self::Unbound(claim) => write!(f, "mounts the claim {claim}, which is bound to no volume"),
            Self::Unsized(node) => write!(f, "may fit on {node}, which reports no allocatable resources"),
        }
    }
}
