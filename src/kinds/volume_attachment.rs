//! A VolumeAttachment: a volume on a node, and what its driver says when that fails.

use super::meta::Meta;
use super::wire::{Str, wire};
use super::{Body, Declaration, Encoding, Error, Need, Object, Payload};
use crate::model::{Resource, Text};

pub const KIND: Declaration = Declaration {
    api_version: "storage.k8s.io/v1",
    kind: "VolumeAttachment",
    plural: "volumeattachments",
    short_names: &[],
    namespaced: false,
    need: Need::Evidence("the volume that will not attach or detach, with its driver's error"),
    encoding: Encoding::Protobuf,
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

wire! {
    struct WireAttachment<'a> {
        metadata: Meta<'a> = 1,
        spec: AttachmentSpec<'a> = 2,
        status: AttachmentStatus<'a> = 3,
    }

    struct AttachmentSpec<'a> {
        attacher: Str<'a> = 1,
        source: AttachmentSource<'a> = 2,
        node_name: Str<'a> = 3,
    }

    struct AttachmentSource<'a> {
        persistent_volume_name: Str<'a> = 1,
    }

    struct AttachmentStatus<'a> {
        attached: bool = 1,
        attach_error: VolumeError<'a> = 3,
        detach_error: VolumeError<'a> = 4,
    }

    struct VolumeError<'a> {
        message: Str<'a> = 2,
    }
}

fn decode<'a>(payload: Payload<'a>, _: &Resource) -> Result<(Meta<'a>, Body), Error> {
    let WireAttachment { metadata, spec, status } = payload.parse()?;
    let error = if metadata.deletion_timestamp.row().is_some() { status.detach_error } else { status.attach_error };
    let attachment = Attachment {
        volume: Text::sentence(&spec.source.persistent_volume_name),
        node: Text::sentence(&spec.node_name),
        driver: Text::identifier(&spec.attacher),
        is_attached: status.attached,
        error: Text::sentence(&error.message),
    };
    Ok((metadata, Body::of(attachment)))
}
