//! A StorageClass: who makes its volumes.

use serde::Deserialize;

use super::meta::Meta;
use super::{Body, Declaration, Encoding, Error, Need, Object, Payload};
use crate::model::{Resource, Text};

pub const KIND: Declaration = Declaration {
    api_version: "storage.k8s.io/v1",
    kind: "StorageClass",
    plural: "storageclasses",
    short_names: &["sc"],
    namespaced: false,
    need: Need::Evidence("why a claim is not bound"),
    encoding: Encoding::Json,
    decode,
};

#[derive(Clone, Debug, PartialEq)]
pub struct StorageClass {
    /// `None` if its volumes are made by hand.
    pub provisioner: Option<Text>,
}

impl Object {
    pub fn storage_class(&self) -> Option<&StorageClass> {
        self.row()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound = "'de: 'a")]
struct WireClass<'a> {
    metadata: Meta<'a>,
    provisioner: Option<String>,
}

fn decode<'a>(payload: Payload<'a>, _: &Resource) -> Result<(Meta<'a>, Body), Error> {
    let WireClass { metadata, provisioner } = serde_json::from_slice(payload.json()?)?;
    let class = StorageClass {
        provisioner: provisioner
            .filter(|name| name != "kubernetes.io/no-provisioner")
            .map(|name| Text::identifier(&name)),
    };
    Ok((metadata, Body::of(class)))
}
