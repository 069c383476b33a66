//! A Service: which pods stand behind it.

use super::meta::Meta;
use super::wire::{Map, Str, wire};
use super::{Body, Declaration, Encoding, Error, Need, Object, Payload};
use crate::model::{Labels, Resource};

pub const KIND: Declaration = Declaration {
    api_version: "v1",
    kind: "Service",
    plural: "services",
    short_names: &["svc"],
    namespaced: true,
    need: Need::Required,
    encoding: Encoding::Protobuf,
    decode,
};

#[derive(Clone, Debug, PartialEq)]
struct PodSelector(Labels);

impl Object {
    /// The labels that a Service's pods have. `None` for an ExternalName, and where somebody else keeps its endpoints.
    pub fn service_selector(&self) -> Option<&Labels> {
        self.row().map(|PodSelector(labels)| labels)
    }
}

wire! {
    struct WireService<'a> {
        metadata: Meta<'a> = 1,
        spec: ServiceSpec<'a> = 2,
    }

    struct ServiceSpec<'a> {
        selector: Map<'a> = 2,
        r#type: Str<'a> = 4,
    }
}

fn decode<'a>(payload: Payload<'a>, _: &Resource) -> Result<(Meta<'a>, Body), Error> {
    let WireService { metadata, spec } = payload.parse()?;
    let selects = !spec.selector.is_empty() && spec.r#type != "ExternalName";
    Ok((metadata, if selects { Body::of(PodSelector(spec.selector.into_iter().collect())) } else { Body::Metadata }))
}
