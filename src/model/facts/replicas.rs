//! Replica counts in one shape for every kind, and the results of a profile's `replicas` section.

use std::time::Duration;

use crate::model::{Kind, Text, Time};

/// `None` is unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub desired: Option<i32>,
    /// What an operator aims for, which need not be what it was asked for.
    pub applied: Option<i32>,
    pub current: Option<i32>,
    pub ready: Option<i32>,
    /// Those of `current` that have the latest template.
    pub updated: Option<i32>,
}

impl Counts {
    /// The ready replicas, or the existing ones where nothing counts those.
    pub fn serving(&self) -> Option<i32> {
        self.ready.or(self.current)
    }

    /// Negative is a surplus.
    pub fn gap(&self) -> Option<i64> {
        Some(i64::from(self.desired?) - i64::from(self.serving()?))
    }

    pub fn outdated(&self) -> i32 {
        self.current.zip(self.updated).map_or(0, |(current, updated)| current.saturating_sub(updated).max(0))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ReplicaFacts {
    pub observed_generation: Option<i64>,
    /// The operator has been told to stop it or to leave it alone.
    pub paused: bool,
    pub error: Option<OperatorError>,
    /// The object in the same namespace on which the operator reports errors for this one.
    pub error_from: Option<(Kind, Text)>,
    pub components: Box<[Component]>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OperatorError {
    pub reason: Text,
    pub message: Text,
    pub since: Option<Time>,
    /// The profile's advice, or empty.
    pub fix: Text,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Component {
    /// Empty where the resource is all one thing.
    pub name: Text,
    pub counts: Counts,
    /// The path of the size in the spec, such as `spec.proxy.size`. Empty where the profile does not say.
    pub field: Text,
    /// The owned objects whose replicas add up to this component's.
    pub workloads: Box<[Text]>,
    pub allows_surplus: bool,
    /// How long a healthy replica may take to become ready.
    pub startup: Duration,
    /// Set while the desired size is one that the operator refuses.
    pub unsafe_size: Option<UnsafeSize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct UnsafeSize {
    /// The sizes that it accepts, in words.
    pub safe: Text,
    /// The field that lifts the limit, or empty.
    pub flag: Text,
    pub risk: Text,
}
