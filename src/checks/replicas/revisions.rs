//! A StatefulSet's status looks the same after a revert as when all is well, so only its pods' labels tell.

use crate::advice::{Advice, Step, kubectl};
use crate::checks::Context;
use crate::kinds::workload::Strategy;
use crate::kinds::{Builtin, Object};
use crate::model::Text;

fn revision(pod: &Object) -> Option<&Text> {
    pod.labels.get("controller-revision-hash")
}

/// The pods that should have the latest revision and do not. `OnDelete` and a partition hold pods back by choice.
pub fn overdue_pods<'s>(set: &'s Object, context: &Context<'s>) -> impl Iterator<Item = &'s Object> {
    let workload = set.workload().filter(|_| set.kind.is(Builtin::StatefulSet));
    let goal = workload.and_then(|workload| match workload.strategy {
        Strategy::Rolling { first_ordinal } => Some((first_ordinal, &workload.status.as_ref()?.update_revision)),
        _ => None,
    });
    goal.into_iter().flat_map(move |(first_ordinal, wanted)| {
        context.children(set).filter(move |pod| {
            let ordinal = pod.name.rsplit('-').next().and_then(|ordinal| ordinal.parse::<i32>().ok());
            revision(pod).is_some_and(|held| held != wanted) && ordinal.is_some_and(|ordinal| ordinal >= first_ordinal)
        })
    })
}

/// A broken pod of a revision that is neither the old one nor the wanted one. The controller waits for it for good.
pub fn abandoned_pod<'s>(set: &'s Object, context: &Context<'s>) -> Option<&'s Object> {
    let before = &set.workload()?.status.as_ref()?.current_revision;
    let is_broken = |pod: &Object| {
        pod.pod().is_some_and(|pod| !pod.ready && context.lost_node(&pod.node).is_none()) && pod.deletion().is_none()
    };
    overdue_pods(set, context).find(|pod| revision(pod) != Some(before) && is_broken(pod))
}

pub fn abandoned_advice(pod: &Object) -> Advice {
    let what = format!(
        "Pod {} is not ready, and has a revision that was reverted or replaced. The StatefulSet waits for it to be \
         ready before it replaces it.",
        pod.name
    );
    let step = Step::new("Delete the pod, and it returns with the wanted revision.")
        .run(kubectl("delete", &pod.reference()))
        .risk(
            "Its volume claims are kept and its emptyDir volumes are lost. First check that the wanted version can \
             read what this one wrote.",
        );
    Advice::new("a pod of an abandoned revision blocks it", what).then(step)
}
