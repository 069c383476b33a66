//! Pods that the scheduler cannot tell apart. A rule is tried once for them all.

use super::doubt::Doubt;
use crate::kinds::pod::spec::SharedSpec;
use crate::kinds::{Object, persistent_volume::Volume};
use crate::model::{Labels, Shared, Text};

/// An index into a placement's cohorts.
pub type CohortId = usize;

/// All that the scheduler reads of a pod.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Likeness {
    pub namespace: Text,
    pub labels: Labels,
    pub spec: SharedSpec,
    pub claims: Shared<Text>,
    pub is_terminating: bool,
}

pub struct Cohort<'s> {
    pub pod: Likeness,
    /// By the index of a placement's dimension. It includes the pod's own slot, and its volumes.
    pub requests: Vec<(usize, i64)>,
    pub mounts: Vec<Mount<'s>>,
    /// What is unknown about its volumes.
    pub doubt: Option<Doubt>,
    /// The host of each of its pods.
    pub hosts: Vec<usize>,
}

/// A claim that is bound to a volume.
pub struct Mount<'s> {
    pub claim: &'s Text,
    pub name: &'s Text,
    pub volume: &'s Volume,
    /// Its driver's dimension, if some node limits how many volumes that attaches.
    pub attachment: Option<usize>,
    /// The claim goes with its pod, and a replacement gets a new one.
    pub is_ephemeral: bool,
}

impl Likeness {
    pub fn of(object: &Object) -> Option<Self> {
        object.pod().map(|pod| Self {
            namespace: object.namespace.clone(),
            labels: object.labels.clone(),
            spec: pod.spec.clone(),
            claims: pod.claims.clone(),
            is_terminating: object.deletion().is_some(),
        })
    }
}
