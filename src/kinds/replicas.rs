//! The replicas of any object that has them: a workload, a scale subresource, or what a profile says.

use super::authorship::Authorship;
use super::custom::ScaleSubresource;
use super::object::Object;
use crate::model::facts::{Component, Counts, Fact};

/// The replicas field of an object that can be scaled, whatever its kind.
#[derive(Clone, Copy)]
pub struct ScaleTarget<'a> {
    /// `None` if the field is not set.
    pub replicas: Option<i32>,
    pub authorship: &'a Authorship,
}

impl<'a> ScaleTarget<'a> {
    pub fn of(object: &'a Object) -> Option<Self> {
        let workload = object.workload().map(|workload| (workload.replicas, &workload.authorship));
        let (replicas, authorship) = workload.or(object.scale().map(|scale| (scale.desired, &scale.authorship)))?;
        Some(Self { replicas, authorship })
    }
}

impl Object {
    /// What a workload or a scale subresource asks for.
    pub fn desired_replicas(&self) -> Option<i32> {
        self.own_counts()?.desired
    }

    /// The counts of each component. A profile's replace those of the scale subresource, even when it fails.
    pub fn replica_counts(&self) -> impl Iterator<Item = (Option<&Component>, Counts)> {
        let (own, components) = match &self.facts().replicas {
            Fact::None => (self.own_counts(), &[][..]),
            Fact::Failed => (None, &[][..]),
            Fact::Known(facts) => (None, &*facts.components),
        };
        own.map(|counts| (None, counts)).into_iter().chain(components.iter().map(|part| (Some(part), part.counts)))
    }

    /// `None` where nothing says which generation its controller has seen.
    pub fn observed_generation(&self) -> Option<i64> {
        match (&self.facts().replicas, self.workload()) {
            (Fact::Known(facts), _) => facts.observed_generation,
            (Fact::Failed, _) => None,
            (Fact::None, Some(workload)) => {
                Some(workload.status.as_ref().map_or(0, |status| status.observed_generation))
            }
            (Fact::None, None) => self.scale()?.observed_generation,
        }
    }

    /// False if its CRD has moved the scale subresource to other fields, so that the two rows' counts do not compare.
    pub fn counts_as(&self, earlier: &Self) -> bool {
        self.scale().map(|scale| &scale.paths) == earlier.scale().map(|scale| &scale.paths)
    }

    pub fn is_unobserved(&self) -> bool {
        self.observed_generation().is_some_and(|observed| observed < self.generation.into())
    }

    fn own_counts(&self) -> Option<Counts> {
        let workload = self.workload().map(|workload| workload.counts(&self.kind));
        workload.or_else(|| self.scale().map(ScaleSubresource::counts))
    }
}
