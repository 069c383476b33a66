//! A PersistentVolume.

use super::meta::Meta;
use super::node_selector::{NodeSelector, WireNodeSelector};
use super::wire::{Str, WireTime, wire};
use super::{Body, Builtin, Declaration, Encoding, Error, Need, Object, Payload};
use crate::model::{Labels, ObjectRef, Resource, Shared, Text, Time};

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
    pub access_modes: Shared<Text>,
    /// Its CSI driver, if it has one.
    pub driver: Text,
    pub node_affinity: Option<NodeSelector>,
    /// Those of [`ZONE_LABELS`] that it has, which tie an older volume to its zone.
    pub zones: Labels,
}

pub const ZONE_LABELS: [&str; 4] = [
    "topology.kubernetes.io/zone",
    "topology.kubernetes.io/region",
    "failure-domain.beta.kubernetes.io/zone",
    "failure-domain.beta.kubernetes.io/region",
];

impl Object {
    pub fn volume(&self) -> Option<&Volume> {
        self.row()
    }
}

wire! {
    struct WireVolume<'a> {
        metadata: Meta<'a> = 1,
        spec: VolumeSpec<'a> = 2,
        status: VolumeStatus<'a> = 3,
    }

    /// Protobuf nests the source that JSON writes in place, so the last tag is never sent.
    struct VolumeSpec<'a> {
        persistent_volume_source: PersistentSource<'a> = 2,
        access_modes: Vec<Str<'a>> = 3,
        claim_ref: Option<ClaimReference<'a>> = 4,
        persistent_volume_reclaim_policy: Str<'a> = 5,
        storage_class_name: Str<'a> = 6,
        node_affinity: VolumeAffinity<'a> = 9,
        csi: Option<CsiSource<'a>> = 1022,
    }

    struct PersistentSource<'a> {
        csi: Option<CsiSource<'a>> = 22,
    }

    struct CsiSource<'a> {
        driver: Str<'a> = 1,
    }

    struct VolumeAffinity<'a> {
        required: Option<WireNodeSelector<'a>> = 1,
    }

    struct ClaimReference<'a> {
        namespace: Str<'a> = 2,
        name: Str<'a> = 3,
    }

    struct VolumeStatus<'a> {
        phase: Str<'a> = 1,
        message: Str<'a> = 2,
        last_phase_transition_time: WireTime = 4,
    }
}

fn decode<'a>(payload: Payload<'a>, _: &Resource) -> Result<(Meta<'a>, Body), Error> {
    let WireVolume { metadata, spec, status } = payload.parse()?;
    let volume = Volume {
        phase: Text::identifier(&status.phase),
        phase_changed: status.last_phase_transition_time.row(),
        message: Text::sentence(&status.message),
        deletes_on_release: spec.persistent_volume_reclaim_policy == "Delete",
        claim: spec.claim_ref.map(|claim| Builtin::Pvc.named(&claim.namespace, &claim.name)),
        storage_class: Text::identifier(&spec.storage_class_name),
        access_modes: spec.access_modes.iter().map(|mode| Text::identifier(mode)).collect(),
        driver: Text::sentence(&spec.csi.or(spec.persistent_volume_source.csi).unwrap_or_default().driver),
        // The scheduler matches it against a node's labels alone.
        node_affinity: spec.node_affinity.required.map(|required| required.row(false)),
        zones: ZONE_LABELS.into_iter().filter_map(|key| Some((key, metadata.labels.get(key)?.as_str()))).collect(),
    };
    Ok((metadata, Body::of(volume)))
}
