//! The kinds that kubegap reads. Each declares in its own file where it is served, whether it is required, the fields
//! that are read and the row that is kept. Its watch, its table and its place in the role follow from the list here.

pub mod authorship;
pub mod custom;
mod decoder;
mod hook;
mod meta;
pub mod node_selector;
mod object;
mod payload;
pub mod protobuf;
pub mod quantity;
#[cfg(test)]
pub mod recorded;
mod replicas;
pub mod taint;
pub mod wire;
mod wire_string;
pub mod workload;

pub mod api_service;
pub mod crd;
pub mod csi_node;
pub mod daemon_set;
pub mod deployment;
pub mod endpoint_slice;
pub mod event;
pub mod hpa;
pub mod job;
pub mod namespace;
pub mod node;
pub mod pdb;
pub mod persistent_volume;
pub mod persistent_volume_claim;
pub mod pod;
pub mod replica_set;
pub mod resource_quota;
pub mod service;
pub mod stateful_set;
pub mod storage_class;
pub mod volume_attachment;
pub mod webhook_configuration;

use std::any::Any;
use std::fmt;
use std::sync::LazyLock;

use crate::model::{Kind, ObjectRef, Resource, Text, split_api_version};
pub use decoder::{Decoded, Decoder};
pub use hook::is_transient_hook;
use meta::{Bare, Meta};
pub use object::{AnnotatedMute, Deletion, Finalizer, Object};
pub use payload::{Encoding, Error, Payload};
pub use replicas::ScaleTarget;

macro_rules! builtins {
    ($($name:ident = $declaration:expr,)*) => {
        /// The kinds that kubegap knows without a CRD, and always asks for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Builtin { $($name,)* }

        impl Builtin {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn declaration(self) -> &'static Declaration {
                match self { $(Self::$name => &$declaration,)* }
            }
        }
    };
}

builtins! {
    Namespace = namespace::KIND,
    Node = node::KIND,
    Pod = pod::KIND,
    Deployment = deployment::KIND,
    ReplicaSet = replica_set::KIND,
    StatefulSet = stateful_set::KIND,
    DaemonSet = daemon_set::KIND,
    Job = job::KIND,
    Event = event::KIND,
    Pdb = pdb::KIND,
    Hpa = hpa::KIND,
    Service = service::KIND,
    Pvc = persistent_volume_claim::KIND,
    Pv = persistent_volume::KIND,
    CsiNode = csi_node::KIND,
    Crd = crd::KIND,
    ApiService = api_service::KIND,
    ValidatingWebhooks = webhook_configuration::VALIDATING,
    MutatingWebhooks = webhook_configuration::MUTATING,
    EndpointSlice = endpoint_slice::KIND,
    ResourceQuota = resource_quota::KIND,
    StorageClass = storage_class::KIND,
    VolumeAttachment = volume_attachment::KIND,
}

pub struct Declaration {
    pub api_version: &'static str,
    pub kind: &'static str,
    pub plural: &'static str,
    /// As kubectl takes them.
    pub short_names: &'static [&'static str],
    pub namespaced: bool,
    pub need: Need,
    pub encoding: Encoding,
    decode: Decode,
}

type Decode = for<'a> fn(Payload<'a>, &Resource) -> Result<(Meta<'a>, Body), Error>;

/// What it means if the role lacks a kind. The text completes "A grant would add".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// kubegap is blind without it. No further kind may be, or a role from an earlier release would stop working.
    Required,
    /// The checks that need it do not run. Losing it after it was read is blindness.
    Optional(&'static str),
    /// It only explains what other kinds show, so its state never makes kubegap blind or changes an exit status.
    Evidence(&'static str),
}

/// What is kept of an object beside its metadata.
#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    /// Pods are most of the rows, so theirs is the only one that is held in place.
    Pod(pod::Pod),
    Row(Box<dyn Row>),
    /// Nothing but its metadata is kept.
    Metadata,
    /// It exists, but could not be decoded. What depends on its contents is unknown.
    Unreadable,
}

impl Body {
    fn of(row: impl Row) -> Self {
        Self::Row(Box::new(row))
    }
}

/// Most references are to built-in kinds, and finding those takes no lock.
fn kind_named(api_version: &str, kind: &str) -> Kind {
    let is_named =
        |builtin: &&Builtin| (builtin.declaration().kind, builtin.declaration().api_version) == (kind, api_version);
    let builtin = Builtin::ALL.iter().find(is_named);
    builtin.map_or_else(|| Kind::from_api_version(api_version, kind), |builtin| builtin.kind().clone())
}

fn metadata_only<'a>(payload: Payload<'a>, _: &Resource) -> Result<(Meta<'a>, Body), Error> {
    Ok((payload.parse::<Bare>()?.metadata, Body::Metadata))
}

/// Any kind's row. [`Object::row`] gives it back by its type, so a new kind needs no variant of [`Body`].
pub trait Row: Any + fmt::Debug + Send + Sync {
    fn copy(&self) -> Box<dyn Row>;
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + Clone + PartialEq + fmt::Debug + Send + Sync> Row for T {
    fn copy(&self) -> Box<dyn Row> {
        Box::new(self.clone())
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl Clone for Box<dyn Row> {
    fn clone(&self) -> Self {
        (**self).copy()
    }
}

impl PartialEq for dyn Row {
    fn eq(&self, other: &Self) -> bool {
        self.equals(other)
    }
}

/// In the order of [`Builtin::ALL`].
static RESOURCES: LazyLock<Vec<Resource>> = LazyLock::new(|| {
    let resource = |builtin: &Builtin| {
        let &Declaration { api_version, kind, plural, short_names, namespaced, .. } = builtin.declaration();
        Resource {
            kind: Kind::from_api_version(api_version, kind),
            version: split_api_version(api_version).1.into(),
            plural: plural.into(),
            short_names: short_names.iter().copied().map(Text::from).collect(),
            namespaced,
            scale: None,
        }
    };
    Builtin::ALL.iter().map(resource).collect()
});

impl Builtin {
    pub const WORKLOADS: [Self; 4] = [Self::Deployment, Self::ReplicaSet, Self::StatefulSet, Self::DaemonSet];

    pub fn resource(self) -> &'static Resource {
        &RESOURCES[self as usize]
    }

    pub fn kind(self) -> &'static Kind {
        &self.resource().kind
    }

    /// An object of this kind. `namespace` is ignored if the kind has none.
    pub fn named(self, namespace: &str, name: &str) -> ObjectRef {
        let namespace = if self.declaration().namespaced { Text::identifier(namespace) } else { Text::EMPTY };
        ObjectRef { namespace, kind: self.kind().clone(), name: Text::name(name) }
    }
}

impl Kind {
    pub fn builtin(&self) -> Option<Builtin> {
        RESOURCES.iter().position(|resource| resource.kind == *self).map(|index| Builtin::ALL[index])
    }

    pub fn is(&self, builtin: Builtin) -> bool {
        self == builtin.kind()
    }

    /// `None` for a kind that is not built in.
    pub fn need(&self) -> Option<Need> {
        self.builtin().map(|builtin| builtin.declaration().need)
    }
}

/// `Deployment`, or `Cluster.postgresql.cnpg.io` where the name alone could be another group's.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.builtin().is_some() || self.group().is_empty() {
            f.write_str(self.name())
        } else {
            write!(f, "{}.{}", self.name(), self.group())
        }
    }
}

impl Resource {
    /// What an object in a file says of its kind, where no CRD says more. Built-in kinds keep their own scope.
    pub fn named_by_object(api_version: &str, kind: &str, namespaced: bool) -> Self {
        let kind = Kind::from_api_version(api_version, kind);
        let version = split_api_version(api_version).1.into();
        match kind.builtin() {
            Some(builtin) => Self { version, ..builtin.resource().clone() },
            None => Self { kind, version, plural: Text::EMPTY, short_names: Vec::new(), namespaced, scale: None },
        }
    }
}
