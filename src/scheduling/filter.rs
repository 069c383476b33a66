//! Every rule, for one pod, against a placement as it is now.

use super::cohort::{Cohort, CohortId};
use super::doubt::Doubt;
use super::host::HostId;
use super::misfit::Misfit;
use super::placement::Placement;
use super::pod_affinity::{Affinity, AntiAffinity};
use super::refusal::Refusal;
use super::spread::Skew;
use super::{host_ports, resources};
use crate::kinds::Builtin;

pub struct Filter<'a, 's> {
    placement: &'a Placement<'s>,
    id: CohortId,
    cohort: &'a Cohort<'s>,
    anti_affinity: AntiAffinity<'a>,
    pub affinity: Affinity<'a>,
    pub skews: Vec<Skew<'a>>,
}

impl<'a, 's> Filter<'a, 's> {
    pub fn new(placement: &'a Placement<'s>, id: CohortId) -> Self {
        let (anti_affinity, affinity) = (AntiAffinity::new(placement, id), Affinity::new(placement, id));
        Self { placement, id, cohort: &placement.cohorts[id], anti_affinity, affinity, skews: Skew::all(placement, id) }
    }

    /// `None` if the node would take the pod.
    pub fn refusal(&self, host: HostId) -> Option<Refusal> {
        let node = &self.placement.hosts[host];
        (node.closure(&self.cohort.pod.spec).or_else(|| self.cohort.exclusion(node)))
            .or_else(|| self.rivalry(host))
            .or_else(|| self.imbalance(host))
            .or_else(|| resources::refusal(self.cohort, node, &self.placement.dimensions))
    }

    /// The nodes that would take the pod.
    pub fn into_hosts(self) -> impl Iterator<Item = HostId> {
        let hosts = self.placement.reach(self.id).hosts.iter().copied();
        hosts.filter(move |&host| self.has_room(host) && self.imbalance(host).is_none())
    }

    /// Whether a node within its reach would, affinity and spread aside. More pods on the nodes never make this true.
    pub fn has_room(&self, host: HostId) -> bool {
        let node = &self.placement.hosts[host];
        node.closure(&self.cohort.pod.spec).is_none()
            && resources::lacking(self.cohort, node, &self.placement.dimensions).is_none()
            && self.rivalry(host).is_none()
    }

    /// A host port that is taken, or anti-affinity.
    pub fn rivalry(&self, host: HostId) -> Option<Refusal> {
        let port = host_ports::refusal(&self.cohort.pod.spec, &self.placement.hosts[host], &self.placement.cohorts);
        port.or_else(|| self.anti_affinity.refusal(host))
    }

    /// Affinity or spread.
    pub fn imbalance(&self, host: HostId) -> Option<Refusal> {
        self.affinity.refusal(host).or_else(|| self.skews.iter().find_map(|skew| skew.refusal(host)))
    }

    /// Why none of `hosts` would take the pod. `None` if one would.
    pub fn misfit(&self, hosts: impl Iterator<Item = HostId>) -> Option<Misfit> {
        let refusals = hosts.map(|host| Some((&self.placement.hosts[host].name, self.refusal(host)?)));
        refusals.collect::<Option<_>>().map(Misfit::new)
    }
}

impl Placement<'_> {
    /// What may make the filter wrong about the cohort, wherever the other pods are.
    pub fn doubt(&self, id: CohortId) -> Option<Doubt> {
        let cohort = &self.cohorts[id];
        let namespaces = || self.peers(id).lacks_namespaces.then_some(Doubt::Unseen(Builtin::Namespace));
        let unsized_host = || {
            let host = self.reach(id).unsized_host.filter(|_| !cohort.pod.spec.requests.is_empty())?;
            Some(Doubt::Unsized(self.hosts[host].name.clone()))
        };
        let nodes = self.lacks_nodes.then_some(Doubt::Unseen(Builtin::Node));
        Doubt::of(&cohort.pod.spec).or(nodes).or_else(namespaces).or_else(|| cohort.doubt.clone()).or_else(unsized_host)
    }
}
