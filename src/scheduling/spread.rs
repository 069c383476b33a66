//! Topology spread, with its policies: the plugin `podtopologyspread`.

use std::rc::Rc;

use super::cohort::CohortId;
use super::host::HostId;
use super::placement::Placement;
use super::refusal::Refusal;
use super::taints::CORDON;
use super::topology::Topology;
use crate::kinds::pod::peers::Spread;

/// How the pods that one constraint counts are spread now.
pub struct Skew<'a> {
    pub spread: &'a Spread,
    pub topology: Rc<Topology>,
    /// By domain. `None` for one that the constraint's policies leave out.
    pub counts: Vec<Option<i64>>,
    /// It has `minDomains`, so its emptiest domain always takes a pod.
    pub has_enough_domains: bool,
    /// By how many pods a domain may exceed the emptiest, and still take this one.
    pub lead: i64,
    least: i64,
}

impl<'a> Skew<'a> {
    pub fn all(placement: &'a Placement<'_>, id: CohortId) -> Vec<Self> {
        let pod = &placement.cohorts[id].pod;
        if pod.spec.spread.is_empty() {
            return Vec::new();
        }
        let reach = placement.reach(id);
        let topologies: Vec<_> =
            pod.spec.spread.iter().map(|spread| placement.topology(&spread.topology_key)).collect();
        let minds_cordons = !pod.spec.tolerates(&CORDON);
        let skew = |((spread, counted), topology): ((&'a Spread, &Vec<CohortId>), &Rc<Topology>)| {
            // By default a cordoned node still counts, as a domain that has lost its pods.
            let domain = |host: HostId| {
                let is_tainted = || !reach.tolerates[host] || (minds_cordons && placement.hosts[host].is_cordoned);
                let is_left_out = (spread.honors_affinity && !reach.selects[host])
                    || (spread.honors_taints && is_tainted())
                    || topologies.iter().any(|topology| topology.domains[host].is_none());
                topology.domains[host].filter(|_| !is_left_out)
            };
            let mut counts = vec![None; topology.count];
            (0..placement.hosts.len()).filter_map(domain).for_each(|domain| counts[domain] = Some(0));
            for domain in counted.iter().flat_map(|&id| &placement.cohorts[id].hosts).filter_map(|&host| domain(host)) {
                *counts[domain].get_or_insert(0) += 1;
            }
            let has_enough_domains = counts.iter().flatten().count() as i64 >= spread.min_domains.into();
            let least = counts.iter().flatten().copied().min().filter(|_| has_enough_domains).unwrap_or(0);
            let lead = i64::from(spread.max_skew) - i64::from(spread.pods.matches(&pod.labels, &pod.labels));
            Self { spread, topology: topology.clone(), counts, has_enough_domains, lead, least }
        };
        pod.spec.spread.iter().zip(&placement.peers(id).counted).zip(&topologies).map(skew).collect()
    }

    /// How many more pods the domain must get before it refuses this one. At 0 or below, it does now.
    pub fn room(&self, domain: usize) -> i64 {
        self.least + self.lead + 1 - self.counts[domain].unwrap_or(0)
    }

    pub fn refusal(&self, host: HostId) -> Option<Refusal> {
        let has_room = self.topology.domains[host].is_some_and(|domain| self.room(domain) > 0);
        (!has_room).then(|| Refusal::Spread(self.spread.topology_key.clone()))
    }
}
