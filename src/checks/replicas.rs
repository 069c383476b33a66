//! The replicas family: what has fewer or more replicas than it asks for, and why.

mod pods;
mod replicas_ignored;
mod replicas_short;
mod revisions;
mod rollout_stalled;
mod shortage;
mod spec_unobserved;
mod subject;
mod unsteady;

use super::{Check, Context};
use crate::kinds::Builtin;
use shortage::Shortages;
use subject::Replicated;

pub const CHECKS: &[&Check] =
    &[&replicas_short::CHECK, &replicas_ignored::CHECK, &rollout_stalled::CHECK, &spec_unobserved::CHECK];

/// What the survey reads.
pub const SURVEYED: &[Builtin] = &[
    Builtin::Pod,
    Builtin::Deployment,
    Builtin::ReplicaSet,
    Builtin::StatefulSet,
    Builtin::DaemonSet,
    Builtin::Job,
    Builtin::Node,
];

const WORKLOADS_AND_PODS: &[Builtin] =
    &[Builtin::Pod, Builtin::Deployment, Builtin::ReplicaSet, Builtin::StatefulSet, Builtin::DaemonSet];

/// What the family's checks and metrics share, worked out once in an evaluation.
pub struct ReplicaSurvey<'s> {
    /// Everything that has replicas. The components of one object are next to each other.
    pub subjects: Vec<Replicated<'s>>,
    shortages: Shortages<'s>,
}

impl<'s> ReplicaSurvey<'s> {
    pub(super) fn new(context: &Context<'s>) -> Self {
        let subjects = subject::all(context);
        Self { shortages: Shortages::among(&subjects, context), subjects }
    }

    /// The subjects that can have a finding, object by object.
    fn judged(&self) -> impl Iterator<Item = &[Replicated<'s>]> {
        self.subjects.chunk_by(|a, b| std::ptr::eq(a.object, b.object)).filter(|parts| parts[0].is_judged())
    }
}
