//! A pod is on a node that is down.

use super::{Cause, Obstacle};
use crate::advice::{Advice, Step, kubectl};
use crate::finding::Topic;
use crate::kinds::{Builtin, Object};
use crate::model::{ObjectRef, Reason};
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: &[Builtin::Node], recognise };

fn recognise<'s>(object: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let pod = object.pod().filter(|pod| !pod.ready || object.deletion().is_some())?;
    let node = snapshot.lost_node(&pod.node)?;
    let obstacle = Obstacle::new(Reason::NodeUnavailable, object, move |_| {
        let (name, named) = (&pod.node, Builtin::Node.named("", &pod.node));
        let step = Step::new("Bring the node back or replace it.").run(kubectl("describe", &named)).risk(
            "Force-delete its pods only once the machine is known to be off, or two copies may write to the same data.",
        );
        let what = format!("Pod {} is on node {name}, which is down.", object.name);
        Advice { through: vec![named], ..Advice::new(format!("node {name} is down"), what).then(step) }
    });
    let since = node.ready_changed.max(object.created).or_else(|| object.unready_since());
    Some(obstacle.dated(since).rooted_at(ObjectRef::cluster(), Topic::Pods))
}
