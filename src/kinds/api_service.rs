//! An APIService: which Service answers for an API group, and whether it does.

use serde::Deserialize;

use super::meta::Meta;
use super::wire::{WireCondition, or_default};
use super::{Body, Builtin, Declaration, Encoding, Error, Need, Object, Payload};
use crate::model::{Conditions, ObjectRef, Resource, Text, Time};

pub const KIND: Declaration = Declaration {
    api_version: "apiregistration.k8s.io/v1",
    kind: "APIService",
    plural: "apiservices",
    short_names: &[],
    namespaced: false,
    need: Need::Required,
    encoding: Encoding::Json,
    decode,
};

#[derive(Clone, Debug, PartialEq)]
pub struct ApiService {
    pub group: Text,
    /// The Service that serves it. `None` if the API server does.
    pub service: Option<ObjectRef>,
    /// Who last wrote `service`, and when.
    pub pointed: Option<(Text, Time)>,
    pub conditions: Conditions,
}

impl Object {
    pub fn api_service(&self) -> Option<&ApiService> {
        self.row()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
struct WireApiService<'a> {
    metadata: Meta<'a>,
    spec: Spec,
    #[serde(deserialize_with = "or_default")]
    status: Status<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Spec {
    group: String,
    service: Option<ServiceReference>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ServiceReference {
    namespace: String,
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
struct Status<'a> {
    #[serde(deserialize_with = "or_default")]
    conditions: Vec<WireCondition<'a>>,
}

fn decode<'a>(payload: Payload<'a>, _: &Resource) -> Result<(Meta<'a>, Body), Error> {
    let WireApiService { metadata, spec, status } = serde_json::from_slice(payload.json()?)?;
    let writers = metadata.writers().filter(|entry| entry.fields_v1.contains(&["spec", "service", "name"]));
    let writers = writers.filter_map(|entry| Some((Text::identifier(&entry.manager), entry.time.row()?)));
    let api_service = ApiService {
        pointed: writers.max_by_key(|(_, at)| *at),
        group: spec.group.into(),
        service: spec.service.map(|service| Builtin::Service.named(&service.namespace, &service.name)),
        conditions: status.conditions.into_iter().map(WireCondition::row).collect(),
    };
    Ok((metadata, Body::of(api_service)))
}
