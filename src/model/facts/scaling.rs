//! The results of a profile's `scaling` section on one object.

use std::hash::BuildHasher;

use crate::model::{Kind, ObjectRef, Text};

/// The object is a delegate if it has a `target`: its operator shares the scaling of that with the HPA.
#[derive(Clone, Debug, PartialEq)]
pub struct ScalingFacts {
    /// The object's own replicas field, where it is set.
    pub replicas: Option<i32>,
    pub target: Option<(Kind, Text)>,
    /// The field managers that the operator writes as.
    pub managers: Box<[Text]>,
    /// The operator may move the target to these counts, and back from them.
    pub parks_at: Box<[i32]>,
    /// The operator alone decides the count.
    pub in_charge: bool,
    pub autoscaler: Option<Box<Generated>>,
}

impl ScalingFacts {
    pub fn target(&self, namespace: &Text) -> Option<ObjectRef> {
        self.target.clone().map(|(kind, name)| ObjectRef { namespace: namespace.clone(), kind, name })
    }

    pub fn may_park_at(&self, replicas: i32) -> bool {
        self.in_charge || self.parks_at.contains(&replicas)
    }
}

/// The HPA that an operator should keep for the object.
#[derive(Clone, Debug, PartialEq)]
pub struct Generated {
    pub name: Text,
    pub min_replicas: Option<i32>,
    pub max_replicas: Option<i32>,
    pub labels: Option<Copied>,
    pub annotations: Option<Copied>,
    /// What the operator says is wrong.
    pub error: Text,
}

/// The labels, or the annotations, that the HPA should have.
#[derive(Clone, Debug, PartialEq)]
pub struct Copied {
    /// Sorted by key.
    pub entries: Box<[Fingerprint]>,
    /// Keys that are not compared. One that ends in `*` is a prefix.
    pub ignored: Box<[Text]>,
}

impl Copied {
    pub fn ignores(&self, key: &str) -> bool {
        self.ignored.iter().any(|pattern| pattern.strip_suffix('*').map_or(pattern == key, |p| key.starts_with(p)))
    }
}

/// A label or an annotation without its value, which may be a secret.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprint {
    pub key: Text,
    hash: u64,
}

impl Fingerprint {
    pub fn new(key: &str, value: &str) -> Self {
        Self { key: key.into(), hash: foldhash::quality::FixedState::default().hash_one(value) }
    }
}
