//! The claims of a pod that has not started, which the causes about volumes share.

use crate::kinds::persistent_volume_claim::Claim;
use crate::kinds::pod::{Phase, Trouble};
use crate::kinds::{Builtin, Object};
use crate::model::Text;
use crate::snapshot::Snapshot;

/// Empty once any container has begun, since its volumes were mounted before that.
pub fn awaited(object: &Object) -> &[Text] {
    let pod = object.pod().filter(|pod| pod.phase == Phase::Pending && object.deletion().is_none());
    pod.filter(|pod| {
        matches!(pod.trouble.as_deref(), None | Some(Trouble::Creating { .. } | Trouble::Unscheduled { .. }))
    })
    .map_or(&[], |pod| &pod.claims)
}

/// Those of them that exist.
pub fn of<'s>(pod: &'s Object, snapshot: &Snapshot<'s>) -> impl Iterator<Item = (&'s Object, &'s Claim)> + use<'s> {
    let state = snapshot.state;
    let found =
        awaited(pod).iter().filter_map(move |name| state.lookup(Builtin::Pvc.kind(), &pod.namespace, name).found());
    found.filter_map(|object| Some((object, object.claim()?)))
}
