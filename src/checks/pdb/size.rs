//! How many pods a budget would have with every one of them ready.

use super::controllers::{Controller, Scale};
use crate::kinds::pdb::{PodCounts, Rule};

/// One controller's pods under a budget.
#[derive(Clone, Copy)]
pub struct Share {
    pub controller: usize,
    pub active: u32,
    pub terminating: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// Ready pods that the budget would select.
    pub healthy: u32,
    /// The replicas of their owners, which count in full even if the budget selects only some of their pods.
    pub scale: u32,
    /// It follows from specs alone. A count of the pods that happen to exist can dip for a moment.
    pub is_exact: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum At {
    PresentScale,
    AutoscalerMinimum,
}

impl Share {
    /// One for each controller.
    pub fn merged(shares: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut shares: Vec<Self> = shares.collect();
        shares.sort_unstable_by_key(|share| share.controller);
        shares.dedup_by(|next, kept| {
            let is_same = next.controller == kept.controller;
            if is_same {
                kept.active += next.active;
                kept.terminating += next.terminating;
            }
            is_same
        });
        shares.shrink_to_fit();
        shares
    }
}

impl Size {
    /// `status` stands in for owners that are not known. `None` if nothing does.
    pub fn of<'a>(
        shares: impl Iterator<Item = (Share, &'a Controller<'a>)>,
        rule: Rule,
        status: Option<PodCounts>,
        at: At,
    ) -> Option<Self> {
        let mut size = Self { healthy: 0, scale: 0, is_exact: true };
        let mut unseen_pods = None;
        for (share, controller) in shares {
            let floor = controller.autoscaler.filter(|_| at == At::AutoscalerMinimum).map(|(_, minimum)| minimum);
            let limit = |replicas: u32| replicas.min(floor.unwrap_or(u32::MAX));
            let healthy = match controller.wants {
                // A missing pod may well come back with labels that the budget selects.
                Some(wants) => limit(wants.min(share.active + wants.saturating_sub(controller.active))),
                None if !controller.has_pods => return None,
                None if controller.scale == Scale::Ownerless => share.active,
                None => share.active.saturating_add(share.terminating),
            };
            size.healthy = size.healthy.saturating_add(healthy);
            size.is_exact &=
                share.active == controller.active && (controller.wants.is_some() || controller.name.is_none());
            match controller.scale {
                Scale::Known(replicas) => size.scale = size.scale.saturating_add(limit(replicas)),
                Scale::Ownerless => {}
                Scale::Fails | Scale::Unknown => {
                    *unseen_pods.get_or_insert(0) += controller.active + share.terminating;
                }
            }
        }
        match unseen_pods {
            Some(_) if rule.needs_scale() && at == At::AutoscalerMinimum => return None,
            Some(pods) if rule.needs_scale() => {
                let expected = status?.expected;
                size.healthy = size.healthy.saturating_add(expected.saturating_sub(size.scale).saturating_sub(pods));
                size.scale = expected;
            }
            // A dump may hold only some of the pods.
            Some(_) if at == At::PresentScale => size.healthy = size.healthy.max(status.map_or(0, |s| s.healthy)),
            _ => {}
        }
        Some(size)
    }

    pub fn allowed(self, rule: Rule) -> u32 {
        rule.counts(self.healthy, self.scale).allowed
    }
}
