//! A namespace, and what its controller says of its deletion.

use super::meta::{MOST_FINALIZERS, Meta};
use super::wire::{Str, WireCondition, wire};
use super::{Body, Declaration, Encoding, Error, Need, Object, Payload};
use crate::model::{Conditions, Resource, Text};

pub const KIND: Declaration = Declaration {
    api_version: "v1",
    kind: "Namespace",
    plural: "namespaces",
    short_names: &["ns"],
    namespaced: false,
    need: Need::Required,
    encoding: Encoding::Protobuf,
    decode,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Namespace {
    /// `spec.finalizers`, which the namespace controller clears once it is empty.
    pub finalizers: Box<[Text]>,
    pub conditions: Conditions,
}

impl Object {
    pub fn as_namespace(&self) -> Option<&Namespace> {
        self.row()
    }
}

wire! {
    struct WireNamespace<'a> {
        metadata: Meta<'a> = 1,
        spec: NamespaceSpec<'a> = 2,
        status: NamespaceStatus<'a> = 3,
    }

    struct NamespaceSpec<'a> {
        finalizers: Vec<Str<'a>> = 1,
    }

    struct NamespaceStatus<'a> {
        conditions: Vec<WireCondition<'a>> = 2,
    }
}

fn decode<'a>(payload: Payload<'a>, _: &Resource) -> Result<(Meta<'a>, Body), Error> {
    let WireNamespace { metadata, spec, status } = payload.parse()?;
    let namespace = Namespace {
        finalizers: spec.finalizers.iter().take(MOST_FINALIZERS).map(|name| Text::identifier(name)).collect(),
        conditions: status.conditions.into_iter().map(WireCondition::row).collect(),
    };
    Ok((metadata, Body::of(namespace)))
}
