//! A PersistentVolumeClaim.

use super::meta::Meta;
use super::wire::{Str, wire};
use super::{Body, Declaration, Encoding, Error, Need, Object, Payload};
use crate::model::{Resource, Shared, Text};

pub const KIND: Declaration = Declaration {
    api_version: "v1",
    kind: "PersistentVolumeClaim",
    plural: "persistentvolumeclaims",
    short_names: &["pvc"],
    namespaced: true,
    need: Need::Required,
    encoding: Encoding::Protobuf,
    decode,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub phase: Text,
    /// Empty until it is bound.
    pub volume: Text,
    /// `None` asks for the default class, and an empty name for none.
    pub storage_class: Option<Text>,
    pub access_modes: Shared<Text>,
}

impl Object {
    pub fn claim(&self) -> Option<&Claim> {
        self.row()
    }
}

wire! {
    struct WireClaim<'a> {
        metadata: Meta<'a> = 1,
        spec: ClaimSpec<'a> = 2,
        status: ClaimStatus<'a> = 3,
    }

    struct ClaimSpec<'a> {
        access_modes: Vec<Str<'a>> = 1,
        volume_name: Str<'a> = 3,
        storage_class_name: Option<Str<'a>> = 5,
    }

    struct ClaimStatus<'a> {
        phase: Str<'a> = 1,
    }
}

fn decode<'a>(payload: Payload<'a>, _: &Resource) -> Result<(Meta<'a>, Body), Error> {
    let WireClaim { metadata, spec, status } = payload.parse()?;
    let class = metadata.annotation("volume.beta.kubernetes.io/storage-class").or(spec.storage_class_name.as_deref());
    let claim = Claim {
        phase: Text::identifier(&status.phase),
        volume: Text::sentence(&spec.volume_name),
        storage_class: class.map(Text::sentence),
        access_modes: spec.access_modes.iter().map(|mode| Text::identifier(mode)).collect(),
    };
    Ok((metadata, Body::of(claim)))
}
