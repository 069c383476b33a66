//! A node as the scheduler sees it, with the room that its pods leave.

use super::cohort::{Cohort, CohortId};
use crate::kinds::taint::Taint;
use crate::model::{Labels, Shared, Text};

pub const HOSTNAME: &str = "kubernetes.io/hostname";

/// An index into a placement's hosts.
pub type HostId = usize;

#[derive(Clone)]
pub struct Host {
    pub name: Text,
    pub labels: Labels,
    /// Without the one that mirrors a cordon.
    pub taints: Shared<Taint>,
    pub is_down: bool,
    pub is_cordoned: bool,
    /// False if it reports no allocatable resources. It is then taken to have room.
    pub is_sized: bool,
    /// By the index of a placement's dimension. Below 0 where it is overcommitted.
    pub free: Vec<i64>,
    pub pods: Vec<CohortId>,
    /// The volumes that count against a limit, once for each pod that mounts them.
    pub attached: Vec<Text>,
}

impl Host {
    pub fn is_open(&self) -> bool {
        !self.is_down && !self.is_cordoned
    }

    /// The same node under another name, with the same pods.
    pub fn renamed(&self, name: Text) -> Self {
        let rename = |(key, value): &(Text, Text)| {
            (key.clone(), if *value == self.name || key == HOSTNAME { &name } else { value }.clone())
        };
        let labels = self.labels.iter().map(rename).collect();
        Self { name, labels, is_down: false, is_cordoned: false, ..self.clone() }
    }

    pub(super) fn add(&mut self, id: CohortId, cohort: &Cohort<'_>) {
        self.pods.push(id);
        for &(dimension, amount) in &cohort.requests {
            self.free[dimension] = self.free[dimension].saturating_sub(amount);
        }
        for mount in &cohort.mounts {
            let Some(dimension) = mount.attachment else { continue };
            // Pods that share a volume share its attachment.
            self.free[dimension] += i64::from(self.attached.contains(mount.name));
            self.attached.push(mount.name.clone());
        }
    }

    pub(super) fn remove(&mut self, id: CohortId, cohort: &Cohort<'_>) {
        remove_one(&mut self.pods, &id);
        for &(dimension, amount) in &cohort.requests {
            self.free[dimension] = self.free[dimension].saturating_add(amount);
        }
        for mount in &cohort.mounts {
            let Some(dimension) = mount.attachment else { continue };
            remove_one(&mut self.attached, mount.name);
            self.free[dimension] -= i64::from(self.attached.contains(mount.name));
        }
    }
}

pub(super) fn remove_one<T: PartialEq>(items: &mut Vec<T>, item: &T) {
    if let Some(place) = items.iter().rposition(|held| held == item) {
        items.swap_remove(place);
    }
}
