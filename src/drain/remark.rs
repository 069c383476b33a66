//! One thing that a drain does to one object.

use std::fmt::Display;

use super::autoscaler::Autoscaler;
use crate::kinds::Object;
use crate::model::ObjectRef;
use crate::scheduling::Doubt;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Remark {
    pub object: ObjectRef,
    /// A stable word, for scripts.
    pub reason: &'static str,
    /// A whole sentence, which does not name the object.
    pub message: String,
}

impl Remark {
    /// `predicate` is what is true of the pod's replacement.
    pub(super) fn on_replacement(pod: &Object, reason: &'static str, predicate: impl Display) -> Self {
        Self { object: pod.reference(), reason, message: format!("Its replacement {predicate}.") }
    }

    pub(super) fn of_doubt(pod: &Object, doubt: &Doubt) -> Self {
        Self::on_replacement(pod, doubt.reason(), doubt)
    }

    pub(super) fn of_new_node(pod: &Object, autoscaler: Autoscaler, why: &str) -> Self {
        Self::on_replacement(pod, "needs-new-node", format!("needs a new node, which {autoscaler} may add: it {why}"))
    }
}
