//! A PersistentVolume.

use super::meta::Meta;
use super::wire::{WireTime, wire};
use super::{Body, Builtin, Declaration, Encoding, Error, Need, Object, Payload};
use crate::model::{ObjectRef, Resource, Text, Time};

pub const KIND: Declaration = Declaration {
    api_version: "v1",
    kind: "PersistentVolume",
    plural: "persistentvolumes",
    short_names: &["pv"],
    namespaced: false,
    need: Need::Required,
    encoding: Encoding::Protobuf,
    decode,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Volume {
    pub phase: Text,
    pub phase_changed: Option<Time>,
    pub message: Text,
    /// Its reclaim policy is `Delete`.
    pub deletes_on_release: bool,
    pub claim: Option<ObjectRef>,
    pub storage_class: Text,
}

impl Object {
    pub fn volume(&self) -> Option<&Volume> {
        self.row()
    }
}

wire! {
    struct WireVolume {
        metadata: Meta = (message, required, tag = 1),
        spec: VolumeSpec = (message, required, tag = 2),
        status: VolumeStatus = (message, required, tag = 3),
    }

    struct VolumeSpec {
        claim_ref: Option<ClaimReference> = (message, optional, tag = 4),
        persistent_volume_reclaim_policy: String = (string, tag = 5),
        storage_class_name: String = (string, tag = 6),
    }

    struct ClaimReference {
        namespace: String = (string, tag = 2),
        name: String = (string, tag = 3),
    }

    struct VolumeStatus {
        phase: String = (string, tag = 1),
        message: String = (string, tag = 2),
        last_phase_transition_time: WireTime = (message, required, tag = 4),
    }
}

fn decode(payload: Payload<'_>, _: &Resource) -> Result<(Meta, Body), Error> {
    let WireVolume { metadata, spec, status } = payload.parse()?;
    let volume = Volume {
        phase: Text::identifier(&status.phase),
        phase_changed: status.last_phase_transition_time.row(),
        message: Text::sentence(&status.message),
        deletes_on_release: spec.persistent_volume_reclaim_policy == "Delete",
        claim: spec.claim_ref.map(|claim| Builtin::Pvc.named(&claim.namespace, &claim.name)),
        storage_class: Text::identifier(&spec.storage_class_name),
    };
    Ok((metadata, Body::of(volume)))
}
