//! What the profiles say of one object: the results of their expressions, by section.

mod replicas;
mod scaling;

use super::{Labels, ObjectRef, Text, Time, Verdict};
pub use replicas::{Component, Counts, OperatorError, ReplicaFacts, UnsafeSize};
pub use scaling::{Copied, Fingerprint, Generated, ScalingFacts};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    pub replicas: Fact<ReplicaFacts>,
    pub budget: Fact<BudgetFacts>,
    pub scaling: Fact<ScalingFacts>,
    pub deletion: Fact<DeletionFacts>,
    /// Only of a manifest. A stored object's pods, and the workloads that make them, speak for themselves.
    pub pods: Fact<Box<PodTemplate>>,
    pub manages: Fact<Box<Managed>>,
    /// The decoder takes this, and keeps only the verdict that comes of it.
    pub reconcile: Fact<Box<Correction>>,
    /// The profile of the first expression that failed, and why. It holds none of the object's values.
    pub failure: Option<(Text, Text)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Fact<T> {
    /// No profile has this section for the object.
    #[default]
    None,
    /// An expression failed, so the object gets no verdict that the section bears on.
    Failed,
    Known(T),
}

impl<T> Fact<T> {
    pub fn known(&self) -> Option<&T> {
        if let Self::Known(facts) = self { Some(facts) } else { None }
    }
}

/// What a profile says of a budget, or of the object that owns one.
#[derive(Clone, Debug, PartialEq)]
pub struct BudgetFacts {
    pub profile: Text,
    pub by_design: bool,
    pub yields_to_drain: bool,
    pub may_be_empty: bool,
    /// On an owner, when `by_design` stopped holding.
    pub since: Option<Time>,
    pub fix: Text,
}

/// What a profile says of an object's parents and of its deletion.
#[derive(Clone, Debug, PartialEq)]
pub struct DeletionFacts {
    /// What it belongs to without an ownerReference.
    pub parents: Box<[ObjectRef]>,
    /// What must go, or be drained, before it can go itself.
    pub waits_for: Box<[ObjectRef]>,
    /// Why it is not deleted with its parents. Empty if it is.
    pub kept: Text,
    /// The operator's own word on the teardown.
    pub status: Text,
    /// What is left behind if its finalizer is removed by hand.
    pub leaks: Text,
}

/// The pods that a resource will make.
#[derive(Clone, Debug, PartialEq)]
pub struct PodTemplate {
    pub labels: Labels,
    pub count: Option<u32>,
}

/// What an object's operator does to workloads that the object does not own.
#[derive(Clone, Debug, PartialEq)]
pub struct Managed {
    /// It rewrites the resource requests of their pods.
    pub requests_of: Box<[ObjectRef]>,
    /// It deploys them, and leaves their replicas alone. An empty name or namespace stands for any.
    pub except_replicas_of: Box<[ObjectRef]>,
}

/// How a profile corrects what the conventions make of a status.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Correction {
    /// The object is fine, whatever its status says.
    pub ignore: bool,
    /// The conventions have no say.
    pub replaces: bool,
    pub verdict: Option<Verdict>,
    pub is_run: Option<bool>,
    pub mirrors: Box<[ObjectRef]>,
}
