//! What a source tells the state.

use crate::kinds::Object;
use crate::model::{Coverage, Fault, Kind, ObjectRef, Resource, Text, Time};

/// Takes updates from any thread. `at` is when the source saw the change.
pub trait Sink: Send + Sync {
    fn apply(&self, update: Update, at: Time);
}

/// A `scope` is the namespace of a list or a watch, and is empty for the whole cluster.
#[derive(Clone, Debug)]
pub enum Update {
    /// A kind is to be read, or is now read at another version. Its rows stay.
    Served(Resource),
    /// A kind is no longer served, so it has no rows and no coverage.
    Unserved(Kind),
    /// `cause` says why a kind is not live.
    Coverage {
        kind: Kind,
        scope: Text,
        coverage: Coverage,
        cause: Text,
    },
    /// May repeat with no `ListEnded` between.
    ListBegan {
        kind: Kind,
        scope: Text,
    },
    /// Whatever in this scope was not put since the last `ListBegan` is gone.
    ListEnded {
        kind: Kind,
        scope: Text,
    },
    Put(Object, Origin),
    Remove(ObjectRef),
    /// A request failed, or an answer could not be read. Only counted.
    Fault(Kind, Fault),
    /// The source is files that may be part of a cluster, so they cannot prove that an object is absent.
    Partial,
}

/// A reference, such as an ownerReference, to an object that the rows lack.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dangling {
    pub from: ObjectRef,
    pub to: ObjectRef,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Changes may have been missed since the row that this replaces.
    List,
    /// The very next change to the object.
    Watch,
}
