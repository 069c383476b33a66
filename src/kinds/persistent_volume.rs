//! A PersistentVolume.

use super::meta::Meta;
use super::node_selector::{NodeSelector, WireNodeSelector};
use super::wire::{WireTime, wire};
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
    struct WireVolume {
        metadata: Meta = (message, required, tag = 1),
        spec: VolumeSpec = (message, required, tag = 2),
        status: VolumeStatus = (message, required, tag = 3),
    }

    /// Protobuf nests the source that JSON writes in place, so the last tag is never sent.
    struct VolumeSpec {
        persistent_volume_source: PersistentSource = (message, required, tag = 2),
        access_modes: Vec<String> = (string, repeated, tag = 3),
        claim_ref: Option<ClaimReference> = (message, optional, tag = 4),
        persistent_volume_reclaim_policy: String = (string, tag = 5),
        storage_class_name: String = (string, tag = 6),
        node_affinity: VolumeAffinity = (message, required, tag = 9),
        csi: Option<CsiSource> = (message, optional, tag = 1022),
    }

    struct PersistentSource {
        csi: Option<CsiSource> = (message, optional, tag = 22),
    }

    struct CsiSource {
        driver: String = (string, tag = 1),
    }

    struct VolumeAffinity {
        required: Option<WireNodeSelector> = (message, optional, tag = 1),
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
        access_modes: spec.access_modes.iter().map(|mode| Text::identifier(mode)).collect(),
        driver: Text::sentence(&spec.csi.or(spec.persistent_volume_source.csi).unwrap_or_default().driver),
        // The scheduler matches it against a node's labels alone.
        node_affinity: spec.node_affinity.required.map(|required| required.row(false)),
        zones: ZONE_LABELS.into_iter().filter_map(|key| Some((key, metadata.labels.get(key)?.as_str()))).collect(),
    };
    Ok((metadata, Body::of(volume)))
}
