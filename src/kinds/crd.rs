//! A CustomResourceDefinition: how its kind is served.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::meta::Meta;
use super::wire::{WireCondition, or_default};
use super::{Body, Declaration, Encoding, Error, Need, Object, Payload};
use crate::model::{Conditions, Kind, Resource, ScalePaths, Text};

pub const KIND: Declaration = Declaration {
    api_version: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    plural: "customresourcedefinitions",
    short_names: &["crd", "crds"],
    namespaced: false,
    need: Need::Required,
    encoding: Encoding::Json,
    decode,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Crd {
    /// At the storage version if that is served, since it needs no conversion.
    pub resource: Resource,
    /// Whether any version is served.
    pub served: bool,
    pub conditions: Conditions,
}

impl Object {
    pub fn crd(&self) -> Option<&Crd> {
        self.row()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
struct WireCrd<'a> {
    metadata: Meta<'a>,
    spec: Spec,
    #[serde(deserialize_with = "or_default")]
    status: Status<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Spec {
    group: String,
    names: Names,
    scope: String,
    versions: Vec<Version>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Names {
    kind: String,
    plural: String,
    #[serde(deserialize_with = "or_default")]
    short_names: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Version {
    name: String,
    served: bool,
    storage: bool,
    #[serde(deserialize_with = "or_default")]
    subresources: Subresources,
}

#[derive(Default, Deserialize)]
struct Subresources {
    scale: Option<WireScale>,
    status: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WireScale {
    spec_replicas_path: String,
    status_replicas_path: String,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
struct Status<'a> {
    #[serde(deserialize_with = "or_default")]
    conditions: Vec<WireCondition<'a>>,
}

fn decode<'a>(payload: Payload<'a>, _: &Resource) -> Result<(Meta<'a>, Body), Error> {
    let WireCrd { metadata, spec, status } = serde_json::from_slice(payload.json()?)?;
    let version = spec.versions.into_iter().max_by_key(|version| (version.served, version.storage)).unwrap_or_default();
    let has_status_subresource = version.subresources.status.is_some();
    let paths = |scale: WireScale| ScalePaths {
        spec: scale.spec_replicas_path.into(),
        status: scale.status_replicas_path.into(),
        has_status_subresource,
    };
    let resource = Resource {
        kind: Kind::new(&spec.group, &spec.names.kind),
        version: version.name.into(),
        plural: spec.names.plural.into(),
        short_names: spec.names.short_names.into_iter().map(Text::from).collect(),
        namespaced: spec.scope != "Cluster",
        scale: version.subresources.scale.map(paths),
    };
    let conditions = status.conditions.into_iter().map(WireCondition::row).collect();
    Ok((metadata, Body::of(Crd { resource, served: version.served, conditions })))
}
