//! The ways in which an object is named: by its kind and name, by an ownerReference, and by its place in a file.

use std::fmt;
use std::hash::BuildHasher;

use super::{Kind, Text, pooled};

/// Where in a file an object stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: Text,
    pub line: u32,
}

/// Names an object, which need not exist.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectRef {
    pub namespace: Text,
    pub kind: Kind,
    pub name: Text,
}

impl ObjectRef {
    /// The root of what lost nodes cause.
    pub fn cluster() -> Self {
        Self { namespace: Text::EMPTY, kind: Kind::new("", "Cluster"), name: "cluster".into() }
    }
}

/// `Deployment shop/web`, or `Node worker-1`.
impl fmt::Display for ObjectRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        write!(f, "{} {}{slash}{}", self.kind.name(), self.namespace, self.name)
    }
}

/// An ownerReference.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Owner {
    pub kind: Kind,
    pub name: Text,
    pub uid: Uid,
    pub controller: bool,
    pub blocks_deletion: bool,
}

/// Zero where the object has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Uid(u64);

impl Uid {
    /// A UID is any string, and is only compared with others of the same name, so a hash stands for it.
    pub fn new(text: &str) -> Self {
        Self(if text.is_empty() { 0 } else { foldhash::quality::FixedState::default().hash_one(text) | 1 })
    }

    pub fn is_known(self) -> bool {
        self != Self::default()
    }

    /// False only if both are known and differ: a name has been used again.
    pub fn may_be(self, other: Self) -> bool {
        self == other || !self.is_known() || !other.is_known()
    }
}

pooled!(Owner);
