//! An EndpointSlice: whether it has an endpoint that is ready.

use super::meta::Meta;
use super::wire::{Str, wire};
use super::{Body, Declaration, Encoding, Error, Need, Object, Payload};
use crate::model::{Resource, Text, Time};

pub const KIND: Declaration = Declaration {
    api_version: "discovery.k8s.io/v1",
    kind: "EndpointSlice",
    plural: "endpointslices",
    short_names: &[],
    namespaced: true,
    need: Need::Evidence("whether a webhook's Service has an endpoint, which is otherwise worked out from its pods"),
    encoding: Encoding::Protobuf,
    decode,
};

#[derive(Clone, Debug, PartialEq)]
pub struct EndpointSlice {
    pub service: Text,
    pub has_ready: bool,
    /// When the pod or the Service changed that it was last written for.
    pub changed: Option<Time>,
}

impl Object {
    pub fn endpoint_slice(&self) -> Option<&EndpointSlice> {
        self.row()
    }
}

wire! {
    struct WireSlice<'a> {
        metadata: Meta<'a> = 1,
        endpoints: Vec<Endpoint> = 2,
    }

    struct Endpoint {
        conditions: EndpointConditions = 2,
    }

    struct EndpointConditions {
        ready: Option<bool> = 1,
    }
}

fn decode<'a>(payload: Payload<'a>, _: &Resource) -> Result<(Meta<'a>, Body), Error> {
    let WireSlice { mut metadata, endpoints } = payload.parse()?;
    let slice = EndpointSlice {
        service: Text::identifier(metadata.labels.get("kubernetes.io/service-name").map_or("", Str::as_str)),
        has_ready: endpoints.iter().any(|endpoint| endpoint.conditions.ready != Some(false)),
        changed: metadata.annotation("endpoints.kubernetes.io/last-change-trigger-time").and_then(|at| at.parse().ok()),
    };
    // There is one for each Service, and a list of owners would double its size.
    metadata.owner_references.clear();
    Ok((metadata, Body::of(slice)))
}
