//! The pods that a drain evicts, and what `kubectl drain` and the node autoscalers make of them.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::checks::Context;
use crate::checks::pdb::{annotation_against, is_drained, is_replaced};
use crate::kinds::Object;
use crate::kinds::node::Drainer;
use crate::state::State;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Flag {
    #[strum(to_string = "--force")]
    Force,
    #[strum(to_string = "--delete-emptydir-data")]
    DeleteEmptyDirData,
    #[strum(to_string = "--ignore-daemonsets")]
    IgnoreDaemonSets,
}

#[derive(Default)]
pub struct Evictions<'s> {
    pub pods: Vec<&'s Object>,
    /// The flags without which it refuses to start, each with the pods that call for it.
    pub flags: BTreeMap<Flag, Vec<&'s Object>>,
    /// The annotations for which a node autoscaler leaves the node alone, each with its pods.
    pub annotations: BTreeMap<&'static str, Vec<&'s Object>>,
}

impl<'s> Evictions<'s> {
    pub fn among(context: &Context<'_>, pods: impl IntoIterator<Item = &'s Object>) -> Self {
        let mut evictions = Self::default();
        for pod in pods {
            evictions.pods.extend(Some(pod).filter(|pod| is_drained(pod)));
            for flag in flags_for(context.state, pod) {
                evictions.flags.entry(flag).or_default().push(pod);
            }
            let autoscalers = [Drainer::Karpenter, Drainer::ClusterAutoscaler].into_iter();
            for annotation in autoscalers.filter_map(|drainer| annotation_against(drainer, pod, context.now)) {
                evictions.annotations.entry(annotation).or_default().push(pod);
            }
        }
        evictions
    }

    /// The longest grace period, and the pod that has it. The drain waits for as long as that pod takes to stop.
    pub fn longest_grace(&self) -> Option<(Duration, &'s Object)> {
        let graces = self.pods.iter().filter_map(|&object| {
            object.pod().filter(|pod| !pod.is_finished()).map(|pod| (pod.spec.grace_period(), object))
        });
        graces.rev().max_by_key(|&(grace, _)| grace)
    }
}

impl Flag {
    /// Whether something is gone for good if it is given.
    pub fn loses_something(self) -> bool {
        self != Self::IgnoreDaemonSets
    }
}

/// The filters of kubectl's `pkg/drain/filters.go` run in this order, and stop at the first that leaves the pod in place.
fn flags_for(state: &State, object: &Object) -> Vec<Flag> {
    let Some(pod) = object.pod().filter(|pod| !pod.mirror && !pod.is_finished()) else {
        return Vec::new();
    };
    let is_daemon = !is_drained(object);
    if is_daemon && is_replaced(state, object) {
        return vec![Flag::IgnoreDaemonSets];
    }
    let force = (is_daemon || object.controller().is_none()).then_some(Flag::Force);
    force.into_iter().chain(pod.has_empty_dir.then_some(Flag::DeleteEmptyDirData)).collect()
}
