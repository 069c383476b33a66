//! Whether the scheduler could make room by preemption: the first step of the plugin `defaultpreemption`.

use super::cohort::CohortId;
use super::filter::Filter;
use super::host::HostId;
use super::placement::Placement;

impl Placement<'_> {
    /// Whether it may preempt, and some pod has a lower priority.
    pub fn may_preempt(&self, id: CohortId) -> bool {
        let spec = &self.cohorts[id].pod.spec;
        !spec.never_preempts && spec.priority > self.lowest_priority
    }

    /// Whether the node's pods of a lower priority hold as much as the pod lacks there.
    pub fn has_room_by_preemption(&self, id: CohortId, host: HostId) -> bool {
        let (cohort, host) = (&self.cohorts[id], &self.hosts[host]);
        let victims = host.pods.iter().map(|&other| &self.cohorts[other]);
        let victims = victims.filter(|other| other.pod.spec.priority < cohort.pod.spec.priority);
        let mut free = host.free.clone();
        victims.flat_map(|other| &other.requests).for_each(|&(at, amount)| free[at] = free[at].saturating_add(amount));
        cohort.requests.iter().all(|&(at, amount)| amount <= free[at])
    }

    /// An open node that would take the pod without its pods of a lower priority. The placement is left as it was.
    pub fn host_by_preemption(&mut self, id: CohortId) -> Option<HostId> {
        if !self.may_preempt(id) {
            return None;
        }
        let priority = self.cohorts[id].pod.spec.priority;
        self.reach(id).hosts.clone().into_iter().find(|&host| {
            let mut victims = self.hosts[host].pods.clone();
            victims.retain(|&other| self.cohorts[other].pod.spec.priority < priority);
            if victims.is_empty() || !self.hosts[host].is_open() {
                return false;
            }
            victims.iter().for_each(|&victim| self.remove(victim, host));
            let fits = Filter::new(self, id).refusal(host).is_none();
            victims.iter().for_each(|&victim| self.place(victim, host));
            fits
        })
    }
}
