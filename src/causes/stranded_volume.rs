//! A pod's claim is bound to a volume that no working node can reach, such as a local disk of a node that is gone.

use super::{Cause, Obstacle, claims};
use crate::advice::{Advice, Step, kubectl};
use crate::kinds::{Builtin, Object};
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: &[Builtin::Pvc, Builtin::Pv, Builtin::Node], recognise };

fn recognise<'s>(pod: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let state = snapshot.state;
    if !pod.pod()?.node.is_empty() || !state.holds_every(Builtin::Node.kind()) {
        return None;
    }
    claims::of(pod, snapshot).find_map(|(claim, row)| {
        let volume = state.lookup(Builtin::Pv.kind(), "", &row.volume).found()?;
        let affinity = volume.volume()?.node_affinity.as_ref()?;
        let reaching = || state.all(Builtin::Node.kind()).filter(|node| affinity.matches(&node.name, &node.labels));
        if reaching().any(|node| node.node().is_none_or(|node| !node.down)) {
            return None;
        }
        let down = reaching().next();
        let obstacle = Obstacle::new(Reason::Volume, pod, move |_| Advice {
            through: vec![claim.reference(), volume.reference()],
            ..advice(pod, claim, volume, &affinity.to_string(), down)
        });
        Some(obstacle.detail(&claim.name).lasting())
    })
}

fn advice(pod: &Object, claim: &Object, volume: &Object, affinity: &str, down: Option<&Object>) -> Advice {
    let state = down.map_or_else(|| "no such node exists".to_owned(), |node| format!("node {} is down", node.name));
    let what = format!(
        "Pod {} cannot be scheduled: its claim {} is bound to the volume {}, which needs a node with {affinity}, and \
         {state}.",
        pod.name, claim.name, volume.name
    );
    let describe = kubectl("describe", &down.unwrap_or(volume).reference());
    // A zone's disk outlives its nodes, so there is no reason to give it up.
    if ["/zone", "/region"].iter().any(|key| affinity.contains(key)) {
        let step = Step::new(format!("Add a node with {affinity}, and the pod starts with its data.")).run(describe);
        return Advice::new("its volume's zone has no working node", what).then(step);
    }
    let restore = Step::new("Bring such a node back, and the pod starts with its data.").run(describe);
    let give_up = Step::new(
        "If that node is gone for good, delete the claim and then the pod, so that it starts on another. Only a \
         StatefulSet makes the claim again by itself.",
    )
    .run(format!("{} --wait=false && {}", kubectl("delete", &claim.reference()), kubectl("delete", &pod.reference())))
    .risk("It starts empty, and the data of that volume is lost. First check that other members or a backup hold it.");
    Advice::new("its volume is on a node that is lost", what).then([restore, give_up])
}
