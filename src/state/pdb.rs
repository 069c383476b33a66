//! When each drain began, which a node does not always say and may later say differently, and when it last moved.

use foldhash::HashMap;

use super::{Change, Tables};
use crate::kinds::node::{self, Drainer};
use crate::kinds::{Builtin, Object};
use crate::model::{Text, Time};
use crate::update::Origin;

#[derive(Clone, Default)]
pub struct DrainHistory {
    /// By node.
    drains: HashMap<Text, Drain>,
}

#[derive(Clone)]
struct Drain {
    began: Option<Time>,
    first_seen: Time,
    last_departure: Option<Time>,
}

impl DrainHistory {
    /// `None` if the node has no date for it, and was already being drained when first seen.
    pub fn drain_began(&self, node: &Object) -> Option<Time> {
        self.drains.get(&node.name)?.began
    }

    /// When a watch last saw a pod that predates the node's drain stop running.
    pub fn last_departure(&self, node: &Object) -> Option<Time> {
        self.drains.get(&node.name)?.last_departure
    }

    /// Whether the pod's node is being drained, and held it before that. A later pod tolerates the drain.
    pub fn predates_drain(&self, pod: &Object) -> bool {
        let drain = pod.pod().and_then(|pod| self.drains.get(&pod.node));
        drain.is_some_and(|drain| pod.created <= Some(drain.began.unwrap_or(drain.first_seen)))
    }

    pub(super) fn observe(&mut self, change: &Change<'_>, _tables: &Tables) {
        match change.new.or(change.old) {
            Some(node) if node.kind.is(Builtin::Node) => self.observe_node(node, change),
            _ if self.drains.is_empty() => {}
            _ => self.observe_departure(change),
        }
    }

    fn observe_node(&mut self, node: &Object, change: &Change<'_>) {
        let earlier = self.drains.remove(&node.name);
        let Some(drain) = change.new.and_then(Object::node).and_then(|node| node.drain) else { return };
        // A cordon may be days older than the autoscaler's decision to empty the node.
        let is_taken_over = |old: node::Drain| old.by == Drainer::Cordon && drain.by != Drainer::Cordon;
        let begins_now = change.old.and_then(Object::node).is_some_and(|old| old.drain.is_none_or(is_taken_over));
        let earlier = earlier.filter(|_| !begins_now).unwrap_or(Drain {
            began: None,
            first_seen: change.at,
            last_departure: None,
        });
        // Across a relist, the node may have been uncordoned and cordoned again.
        let remembered = earlier.began.filter(|_| change.origin == Origin::Watch || drain.began.is_none());
        let began = [drain.began, remembered, begins_now.then_some(change.at)].into_iter().flatten().min();
        self.drains.insert(node.name.clone(), Drain { began, ..earlier });
    }

    fn observe_departure(&mut self, change: &Change<'_>) {
        let stays = |pod: &&Object| pod.is_active() && self.predates_drain(pod);
        if let Some(left) = change.old.filter(stays).and_then(Object::pod)
            && change.new.filter(stays).is_none()
        {
            self.drains.entry(left.node.clone()).and_modify(|drain| drain.last_departure = Some(change.at));
        }
    }
}
