//! The hard rules of kube-scheduler, over rows: which nodes would take a pod, and why the others would not.
//!
//! This is a filter and no second scheduler, so nothing here scores a node. A [`Placement`] says where the pods are, and
//! costs a pass over them all: make one only when there is a pod to place.

mod cohort;
mod doubt;
mod filter;
mod host;
mod host_ports;
mod misfit;
mod node_affinity;
mod peers;
mod placement;
mod pod_affinity;
mod preemption;
mod reach;
mod refusal;
mod replacement;
mod resources;
mod spread;
mod taints;
mod topology;
mod volumes;

pub use cohort::{Cohort, CohortId};
pub use doubt::Doubt;
pub use filter::Filter;
pub use host::{HOSTNAME, Host, HostId};
pub use placement::Placement;
pub use reach::Reach;
pub use refusal::Refusal;
pub use resources::{Dimension, UNLIMITED};
pub use spread::Skew;
pub use topology::Topology;
