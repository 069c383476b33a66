//! The nodes that a pod could ever go to, whichever pods are on them. Many cohorts share one answer.

use super::cohort::Cohort;
use super::host::{Host, HostId};
use super::refusal::Refusal;
use super::{node_affinity, taints, volumes};
use crate::kinds::node_selector::NodeSelector;
use crate::kinds::pod::spec::Pin;
use crate::kinds::taint::Toleration;
use crate::model::{Labels, Shared};

pub struct Reach {
    /// Tells reaches apart, from 0 up.
    pub number: usize,
    /// Ascending. They may be cordoned or down.
    pub hosts: Vec<HostId>,
    /// An open one that reports no allocatable resources.
    pub unsized_host: Option<HostId>,
    /// By host, for the policies of topology spread. Empty for pods that have none.
    pub selects: Vec<bool>,
    pub tolerates: Vec<bool>,
}

/// What a reach depends on.
#[derive(PartialEq, Eq, Hash)]
pub struct ReachKey {
    of_pod: (Labels, Shared<NodeSelector>, Pin, Shared<Toleration>),
    of_volumes: Vec<(Option<NodeSelector>, Labels)>,
    has_spread: bool,
}

impl ReachKey {
    pub fn of(cohort: &Cohort<'_>) -> Self {
        let spec = &cohort.pod.spec;
        let volumes = cohort.mounts.iter().filter(|mount| !mount.is_ephemeral).map(|mount| mount.volume);
        Self {
            of_pod: (
                spec.node_selector.clone(),
                spec.node_affinity.clone(),
                spec.pin.clone(),
                spec.tolerations.clone(),
            ),
            of_volumes: volumes.map(|volume| (volume.node_affinity.clone(), volume.zones.clone())).collect(),
            has_spread: !spec.spread.is_empty(),
        }
    }
}

impl Reach {
    pub fn new(number: usize, cohort: &Cohort<'_>, all: &[Host]) -> Self {
        let spec = &cohort.pod.spec;
        let hosts: Vec<_> = (0..all.len()).filter(|&host| cohort.exclusion(&all[host]).is_none()).collect();
        let for_spread = || all.iter().filter(|_| !spec.spread.is_empty());
        Self {
            number,
            unsized_host: hosts.iter().copied().find(|&host| !all[host].is_sized && all[host].is_open()),
            hosts,
            selects: for_spread().map(|host| node_affinity::refusal(spec, host).is_none()).collect(),
            tolerates: for_spread().map(|host| taints::refusal(spec, host).is_none()).collect(),
        }
    }

    pub fn has(&self, host: HostId) -> bool {
        self.hosts.binary_search(&host).is_ok()
    }
}

impl Cohort<'_> {
    /// Why the node would not take these pods even if it were empty and open.
    pub fn exclusion(&self, host: &Host) -> Option<Refusal> {
        let spec = &self.pod.spec;
        node_affinity::refusal(spec, host)
            .or_else(|| taints::refusal(spec, host))
            .or_else(|| volumes::refusal(self, host))
    }
}
