//! A CSINode: how many volumes each storage driver can attach to the node of that name.

use super::meta::Meta;
use super::wire::{Str, wire};
use super::{Body, Declaration, Encoding, Error, Need, Payload};
use crate::kinds::quantity::{Quantities, quantities};
use crate::model::Resource;

pub const KIND: Declaration = Declaration {
    api_version: "storage.k8s.io/v1",
    kind: "CSINode",
    plural: "csinodes",
    short_names: &[],
    namespaced: false,
    need: Need::Evidence("whether a node can attach the volumes of one more pod"),
    encoding: Encoding::Protobuf,
    decode,
};

#[derive(Clone, Debug, PartialEq)]
pub struct CsiNode {
    /// By driver. One that states no limit is left out.
    pub attach_limits: Quantities,
}

wire! {
    struct WireCsiNode<'a> {
        metadata: Meta<'a> = 1,
        spec: CsiNodeSpec<'a> = 2,
    }

    struct CsiNodeSpec<'a> {
        drivers: Vec<CsiNodeDriver<'a>> = 1,
    }

    struct CsiNodeDriver<'a> {
        name: Str<'a> = 1,
        allocatable: AttachLimit = 4,
    }

    struct AttachLimit {
        count: Option<i32> = 1,
    }
}

fn decode<'a>(payload: Payload<'a>, _: &Resource) -> Result<(Meta<'a>, Body), Error> {
    let WireCsiNode { metadata, mut spec } = payload.parse()?;
    spec.drivers.sort_by(|a, b| a.name.cmp(&b.name));
    let limits =
        spec.drivers.iter().filter_map(|driver| Some((driver.name.as_str(), driver.allocatable.count?.into())));
    Ok((metadata, Body::of(CsiNode { attach_limits: quantities(limits) })))
}
