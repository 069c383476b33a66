//! A pod is on a node that is down.

use itertools::Itertools;

use super::{Cause, Obstacle};
use crate::advice::{Advice, Step, kubectl, some_of};
use crate::finding::Topic;
use crate::kinds::{Builtin, Object};
use crate::model::{ObjectRef, Reason};
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: &[Builtin::Node], recognise };

fn recognise<'s>(object: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let pod = object.pod().filter(|pod| !pod.ready || object.deletion().is_some())?;
    let node = snapshot.lost_node(&pod.node)?;
    // A pod that must go before its replacement can be made holds its workload up, whyever the node is off.
    let is_deliberate = node.is_shut_down() && object.deletion().is_none();
    let obstacle = Obstacle::new(Reason::NodeUnavailable, object, move |snapshot| {
        let (name, named) = (&pod.node, Builtin::Node.named("", &pod.node));
        let (state, text) = if node.is_shut_down() {
            (
                "which the cloud has stopped",
                "If it was stopped on purpose, nothing is wrong with it. Otherwise start or replace it.",
            )
        } else {
            ("which is down", "Bring the node back or replace it.")
        };
        let step = Step::new(text).run(kubectl("describe", &named)).risk(
            "Force-delete its pods only once the machine is known to be off, or two copies may write to the same data.",
        );
        // They are all one problem, so its title names them all.
        let others =
            snapshot.lost_nodes().filter(|(other, row)| *other != name && row.is_shut_down() == node.is_shut_down());
        let headline = match some_of(others.map(|(other, _)| other).sorted_unstable()).as_str() {
            "" => format!("node {name} is down"),
            others => format!("node {name} is down, and also {others}"),
        };
        let what = format!("Pod {} is on node {name}, {state}.", object.name);
        Advice { through: vec![named], ..Advice::new(headline, what).then(step) }
    });
    let since = node.ready_changed.max(object.created).or_else(|| object.unready_since());
    Some(Obstacle { is_deliberate, ..obstacle }.dated(since).rooted_at(ObjectRef::cluster(), Topic::Pods))
}
