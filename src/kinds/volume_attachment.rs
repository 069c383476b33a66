//! A VolumeAttachment: a volume on a node, and what its driver says when that fails.

use serde::Deserialize;

use super::meta::Meta;
use super::wire::or_default;
use super::{Body, Declaration, Encoding, Error, Need, Object, Payload};
use crate::model::{Resource, Text};

pub const KIND: Declaration = Declaration {
    api_version: "storage.k8s.io/v1",
    kind: "VolumeAttachment",
    plural: "volumeattachments",
    short_names: &[],
    namespaced: false,
    need: Need::Evidence("the volume that will not attach or detach, with its driver's error"),
    encoding: Encoding::Json,
    decode,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Attachment {
    pub volume: Text,
    pub node: Text,
    pub driver: Text,
    pub is_attached: bool,
    /// Of the detach while it is being deleted, and of the attach until then. Empty if there is none.
    pub error: Text,
}

impl Object {
    pub fn attachment(&self) -> Option<&Attachment> {
        self.row()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
struct WireAttachment<'a> {
    metadata: Meta<'a>,
    spec: AttachmentSpec,
    #[serde(deserialize_with = "or_default")]
    status: AttachmentStatus,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct AttachmentSpec {
    attacher: String,
    node_name: String,
    source: AttachmentSource,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct AttachmentSource {
    persistent_volume_name: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct AttachmentStatus {
    attached: bool,
    attach_error: Option<VolumeError>,
    detach_error: Option<VolumeError>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct VolumeError {
    message: String,
}

fn decode<'a>(payload: Payload<'a>, _: &Resource) -> Result<(Meta<'a>, Body), Error> {
    let WireAttachment { metadata, spec, status } = serde_json::from_slice(payload.json()?)?;
    let error = if metadata.deletion_timestamp.row().is_some() { status.detach_error } else { status.attach_error };
    let attachment = Attachment {
        volume: Text::sentence(&spec.source.persistent_volume_name.unwrap_or_default()),
        node: Text::sentence(&spec.node_name),
        driver: Text::identifier(&spec.attacher),
        is_attached: status.attached,
        error: Text::sentence(&error.unwrap_or_default().message),
    };
    Ok((metadata, Body::of(attachment)))
}
