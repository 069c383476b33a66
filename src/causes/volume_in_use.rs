//! A pod needs a volume that only one node or one pod may hold, and another pod holds it and is staying.

use serde_json::json;

use super::{Cause, Obstacle, claims};
use crate::advice::{Advice, Step, kubectl, patch};
use crate::kinds::workload::Strategy;
use crate::kinds::{Builtin, Object};
use crate::model::Reason;
use crate::snapshot::{Reference, Snapshot};

pub const CAUSE: Cause =
    Cause { reads: &[Builtin::Pvc, Builtin::Pv, Builtin::Pod, Builtin::ReplicaSet, Builtin::Deployment], recognise };

static USERS: Reference = Reference {
    kind: Builtin::Pod,
    targets: |object| {
        let running =
            object.pod().filter(|pod| !pod.node.is_empty() && object.is_active() && claims::awaited(object).is_empty());
        running
            .iter()
            .flat_map(|pod| pod.claims.iter())
            .map(|claim| Builtin::Pvc.named(&object.namespace, claim))
            .collect()
    },
};

fn recognise<'s>(pod: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let node = &pod.pod()?.node;
    claims::of(pod, snapshot).find_map(|(claim, row)| {
        // The attach controller goes by the volume's modes, which may be wider than the claim's.
        let volume = snapshot.state.lookup(Builtin::Pv.kind(), "", &row.volume).found().and_then(Object::volume);
        let is_shareable =
            volume.map_or(&row.access_modes, |volume| &volume.access_modes).iter().any(|mode| mode.ends_with("Many"));
        let is_for_one_pod = row.access_modes.iter().any(|mode| mode == "ReadWriteOncePod");
        if !is_for_one_pod && (is_shareable || node.is_empty()) {
            return None;
        }
        let users = snapshot.referrers(&USERS, &claim.reference());
        let holder = *users.iter().find(|user| is_for_one_pod || user.pod().is_some_and(|user| user.node != *node))?;
        let obstacle = Obstacle::new(Reason::Volume, pod, move |snapshot| {
            let (mode, one) = if is_for_one_pod { ("ReadWriteOncePod", "pod") } else { ("ReadWriteOnce", "node") };
            let on = holder.pod().map_or("", |holder| &holder.node);
            let what = format!(
                "Pod {} needs the claim {}, which is {mode} and so for one {one} at a time, and pod {} holds it on \
                 {on}.",
                pod.name, claim.name, holder.name
            );
            let advice = Advice::new(format!("another pod holds claim {}", claim.name), what);
            Advice { through: vec![claim.reference(), holder.reference()], ..advice }
                .because(way_out(pod, holder, snapshot))
        });
        Some(obstacle.detail(&claim.name).lasting())
    })
}

fn way_out(pod: &Object, holder: &Object, snapshot: &Snapshot<'_>) -> Advice {
    let state = snapshot.state;
    let owner = |child: &Object| state.owner(child, child.controller()?).found();
    let deployment =
        |pod: &Object| owner(owner(pod)?).filter(|top| top.kind.is(Builtin::Deployment)).map(Object::reference);
    let shared = deployment(pod).filter(|own| deployment(holder).as_ref() == Some(own));
    let is_rolling =
        |row: &Object| row.workload().is_some_and(|row| row.strategy != Strategy::Recreate && row.replicas <= Some(1));
    match shared.filter(|own| pod.owners != holder.owners && state.get(own).is_some_and(is_rolling)) {
        Some(own) => Advice::new("", "The rollout keeps the old pod until the new one is ready, so neither moves.")
            .then(
                Step::new("Use the Recreate strategy, or maxSurge: 0, so that the old pod goes first.")
                    .run(patch(&own, &json!({ "strategy": { "type": "Recreate", "rollingUpdate": null } })))
                    .risk(
                        "It then has no ready pod from the stop of the old one to the start of the new, now and at \
                         every rollout.",
                    ),
            ),
        None => Advice::default().then(
            Step::new(
                "Give each pod a claim of its own, as a StatefulSet does, or use a ReadWriteMany volume. Until then, \
                 only one of the two can run.",
            )
            .run(kubectl("describe", &holder.reference()))
            .risk("Stopping the pod that holds it interrupts its work."),
        ),
    }
}
