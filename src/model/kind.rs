//! Kinds of object, and where the API serves them.

use std::cmp::Ordering;
use std::fmt;

use super::{Shared, Text, pooled};

/// An API group and a kind, in one word. Versions are spellings of the same object, so they are not part of it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Kind(Shared<GroupKind>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct GroupKind {
    group: Text,
    name: Text,
}

pooled!(GroupKind);

impl Kind {
    pub fn new(group: &str, name: &str) -> Self {
        Self(Shared::one(GroupKind { group: Text::name(group), name: Text::identifier(name) }))
    }

    pub fn from_api_version(api_version: &str, name: &str) -> Self {
        Self::new(split_api_version(api_version).0, name)
    }

    /// Empty for the core group.
    pub fn group(&self) -> &str {
        &self.0[0].group
    }

    pub fn name(&self) -> &str {
        &self.0[0].name
    }

    /// Whether this is how `other` reads all in lower case, which Kubernetes' controllers take for the same kind.
    pub fn is_lower_case_of(&self, other: &Self) -> bool {
        self != other
            && self.group() == other.group()
            && self.name().bytes().eq(other.name().bytes().map(|b| b.to_ascii_lowercase()))
    }
}

impl Ord for Kind {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other { Ordering::Equal } else { self.0[0].cmp(&other.0[0]) }
    }
}

impl PartialOrd for Kind {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.name(), self.group())
    }
}

/// `apps/v1` as its group and its version.
pub fn split_api_version(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}

/// A kind at the one version in which it is read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resource {
    pub kind: Kind,
    pub version: Text,
    /// Empty for a kind that only a file has named.
    pub plural: Text,
    pub short_names: Vec<Text>,
    pub namespaced: bool,
    /// Set for a custom resource with a scale subresource.
    pub scale: Option<ScalePaths>,
}

/// Where a scale subresource finds its numbers, as dotted paths such as `.spec.size`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScalePaths {
    pub spec: Text,
    pub status: Text,
    /// Without one, writing the status raises the generation too, so `observedGeneration` never catches up.
    pub has_status_subresource: bool,
}
