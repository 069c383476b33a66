//! How the disruption controller, the eviction API and a drain each see a pod.

use crate::kinds::pod::Phase;
use crate::kinds::{Builtin, Object};
use crate::state::{Lookup, State};

/// Whether the API consults budgets at all. It does not for a pending, finished or terminating pod.
pub fn is_guarded(pod: &Object) -> bool {
    pod.deletion().is_none() && pod.pod().is_some_and(|pod| matches!(pod.phase, Phase::Running | Phase::Unknown))
}

/// Whether evicting it uses the budget up.
pub fn is_serving(pod: &Object) -> bool {
    is_healthy(pod) && is_guarded(pod)
}

pub fn count<T>(items: impl Iterator<Item = T>) -> u32 {
    items.count().try_into().unwrap_or(u32::MAX)
}

/// What the disruption controller counts.
pub fn is_healthy(pod: &Object) -> bool {
    pod.deletion().is_none() && pod.pod().is_some_and(|pod| pod.ready)
}

/// `kubectl drain` leaves mirror pods where they are, and from 1.34 only those DaemonSets' that are Kubernetes' own.
pub fn is_drained(pod: &Object) -> bool {
    let is_daemon = pod.controller().is_some_and(|owner| owner.kind.is(Builtin::DaemonSet));
    !is_daemon && pod.pod().is_some_and(|pod| !pod.mirror)
}

/// Whether a controller would make another in its place.
pub fn is_replaced(state: &State, pod: &Object) -> bool {
    pod.controller().is_some_and(|owner| !matches!(state.owner(pod, owner), Lookup::Absent))
}
