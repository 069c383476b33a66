//! The row that stands for one Kubernetes object: its identity, and the few facts that checks read.

use std::any::Any;
use std::hash::Hash;

use hashbrown::Equivalent;

use super::{Body, Row};
use crate::model::facts::{Fact, Facts};
use crate::model::{CheckId, Kind, Labels, ObjectRef, Owner, Place, Shared, Text, Time, Uid, Verdict};

#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub kind: Kind,
    /// Empty for a cluster-scoped object.
    pub namespace: Text,
    pub name: Text,
    pub uid: Uid,
    /// `None` in a manifest.
    pub created: Option<Time>,
    /// 0 where the object has none.
    pub generation: u32,
    /// All labels of pods, nodes and namespaces. Of other kinds, only those that the configuration copies.
    pub labels: Labels,
    pub owners: Shared<Owner>,
    pub body: Body,
    pub extra: Option<Box<Extra>>,
}

/// What few objects have, behind one pointer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Extra {
    pub deletion: Option<Deletion>,
    pub mutes: Box<[AnnotatedMute]>,
    pub place: Option<Place>,
    pub facts: Option<Box<Facts>>,
    pub verdict: Option<Box<Verdict>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Deletion {
    /// `deletionTimestamp`: the end of the grace period, so it may lie ahead.
    pub due: Time,
    /// Its grace period is 0. Of a pod, this says that the kubelet has nothing left to confirm.
    pub immediate: bool,
    pub finalizers: Box<[Finalizer]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finalizer {
    pub name: Text,
    /// Who added it. Empty where `managedFields` does not say.
    pub manager: Text,
    /// False if `name` had to be cut or cleaned, so that no command can be built on it.
    pub verbatim: bool,
}

/// One entry of the `kubegap/mute` annotation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AnnotatedMute {
    Valid { check: CheckId, until: Option<Time> },
    UnreadableDate(CheckId),
    Misspelled { name: Text, nearest: CheckId },
    Unknown,
}

impl Object {
    /// The row of its kind, if that is a `T`.
    pub fn row<T: Row>(&self) -> Option<&T> {
        if let Body::Row(row) = &self.body { (&**row as &dyn Any).downcast_ref() } else { None }
    }

    pub fn reference(&self) -> ObjectRef {
        ObjectRef { namespace: self.namespace.clone(), kind: self.kind.clone(), name: self.name.clone() }
    }

    /// Finds it in a map by [`ObjectRef`], without the counting that a reference's shared names cost.
    pub fn key(&self) -> impl Hash + Equivalent<ObjectRef> {
        #[derive(Hash)]
        struct Key<'a>(&'a Text, &'a Kind, &'a Text);

        impl Equivalent<ObjectRef> for Key<'_> {
            fn equivalent(&self, ObjectRef { namespace, kind, name }: &ObjectRef) -> bool {
                (self.0, self.1, self.2) == (namespace, kind, name)
            }
        }
        Key(&self.namespace, &self.kind, &self.name)
    }

    /// Whether it came from a cluster, directly or in a dump, and is not a manifest.
    pub fn is_stored(&self) -> bool {
        self.created.is_some() || self.uid.is_known()
    }

    pub fn controller(&self) -> Option<&Owner> {
        self.owners.iter().find(|owner| owner.controller)
    }

    /// Set once its deletion has been asked for.
    pub fn deletion(&self) -> Option<&Deletion> {
        self.extra.as_ref()?.deletion.as_ref()
    }

    pub fn mutes(&self) -> &[AnnotatedMute] {
        self.extra.as_ref().map_or(&[], |extra| &extra.mutes)
    }

    pub fn place(&self) -> Option<&Place> {
        self.extra.as_ref()?.place.as_ref()
    }

    pub fn facts(&self) -> &Facts {
        static NONE: Facts = Facts {
            replicas: Fact::None,
            budget: Fact::None,
            scaling: Fact::None,
            deletion: Fact::None,
            pods: Fact::None,
            manages: Fact::None,
            reconcile: Fact::None,
            failure: None,
        };
        self.extra.as_ref().and_then(|extra| extra.facts.as_deref()).unwrap_or(&NONE)
    }

    /// Whether some check can give no verdict on it, though its kind is live.
    pub fn is_unjudged(&self) -> bool {
        matches!(self.body, Body::Unreadable) || self.facts().failure.is_some()
    }

    pub fn extra_mut(&mut self) -> &mut Extra {
        self.extra.get_or_insert_default()
    }
}
