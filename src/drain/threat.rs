//! How much room one rule about other pods can take from a pod, if those pods go to the worst places.

use std::rc::Rc;

use itertools::Itertools;

use crate::scheduling::{HostId, Topology};

pub struct Threat {
    pub topology: Rc<Topology>,
    /// How many pods may yet go to any domain.
    pub pods: i64,
    pub room: Room,
    /// At least one of these domains stays open, whichever it is.
    pub one_open_of: Vec<usize>,
    /// This one does.
    pub open: Option<usize>,
    /// A node that lacks the label is refused.
    pub needs_label: bool,
}

/// How many of those pods close a domain. At 0 or below it may be closed already.
pub enum Room {
    Each(i64),
    ByDomain(Vec<i64>),
}

impl Threat {
    /// The most of the nodes' `worth` that can be lost to it.
    pub fn loss(&self, worth: &[(HostId, f64)]) -> f64 {
        let (mut by_domain, mut unlabelled) = (vec![0.0; self.topology.count], 0.0);
        for &(host, worth) in worth {
            match self.topology.domains[host] {
                Some(domain) => by_domain[domain] += worth,
                None if self.needs_label => unlabelled += worth,
                None => {}
            }
        }
        let (mut total, mut closed, mut rooms, mut at_stake) = (0.0, 0.0, Vec::new(), Vec::new());
        for (domain, &worth) in by_domain.iter().enumerate().filter(|&(_, &worth)| worth > 0.0) {
            total += worth;
            let room = match &self.room {
                Room::Each(room) => *room,
                Room::ByDomain(rooms) => rooms[domain],
            };
            if self.open == Some(domain) || room > self.pods {
                continue;
            } else if room <= 0 {
                closed += worth;
            } else {
                rooms.push(room);
                at_stake.push(worth);
            }
        }
        // As many domains close as the cheapest allow, and they are taken to be the ones that are worth the most.
        rooms.sort_unstable();
        let spent = rooms.iter().scan(self.pods, |left, room| {
            *left -= room;
            (*left >= 0).then_some(())
        });
        let taken: f64 = at_stake.into_iter().k_largest_by(spent.count(), f64::total_cmp).sum();
        let kept = self.one_open_of.iter().map(|&domain| by_domain[domain]).min_by(f64::total_cmp).unwrap_or(0.0);
        unlabelled + (closed + taken).min(total - kept)
    }
}
