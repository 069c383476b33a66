//! Turns the bytes of one object, as JSON or protobuf, into a row. The object itself is not kept.

use std::sync::Arc;

use super::meta::{Bare, Identity, Meta};
use super::wire::Str;
use super::{Body, Decode, Encoding, Error, Object, Payload, custom};
use crate::config::Config;
use crate::model::Resource;
use crate::model::facts::Facts;
use crate::profiles::Profiles;

pub struct Decoded<'a> {
    pub object: Object,
    pub resource_version: Str<'a>,
    /// Why the body is [`Body::Unreadable`].
    pub error: Option<Error>,
}

#[derive(Clone)]
pub struct Decoder {
    config: Arc<Config>,
    profiles: Arc<Profiles>,
    kept_labels: Arc<[String]>,
}

impl Decoder {
    pub fn new(config: Arc<Config>) -> Self {
        Self { profiles: Arc::new(Profiles::new(&config.profiles)), kept_labels: config.kept_labels().into(), config }
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn profiles(&self) -> &Profiles {
        &self.profiles
    }

    pub fn wants(&self, resource: &Resource) -> Encoding {
        if self.profiles.covers(&resource.kind) || resource.kind.is_custom() || resource.scale.is_some() {
            return Encoding::Json;
        }
        resource.kind.builtin().map_or(Encoding::Metadata, |builtin| builtin.declaration().encoding)
    }

    /// An object that cannot be read still has a row if its name can, so that nothing takes it for gone.
    pub fn decode<'a>(&self, resource: &Resource, payload: Payload<'a>) -> Result<Decoded<'a>, Error> {
        let decode = resource.kind.builtin().map_or(custom::decode as Decode, |builtin| builtin.declaration().decode);
        let (meta, body, error) = match decode(payload, resource) {
            Ok((meta, body)) => (meta, body, None),
            Err(error) => {
                let meta = payload.parse::<Bare>().map(|bare| bare.metadata);
                match meta.or_else(|_| payload.parse::<Identity>().map(Meta::from)) {
                    Ok(meta) => (meta, Body::Unreadable, Some(error)),
                    Err(_) => return Err(error),
                }
            }
        };
        let resource_version = meta.resource_version.clone();
        let (mut facts, mut verdict) = (None, None);
        if let (Payload::Json(json), None) = (payload, &error) {
            let is_manifest = meta.uid.is_empty() && meta.creation_timestamp.row().is_none();
            let mut found = self.profiles.facts(&resource.kind, json, is_manifest);
            verdict = custom::judge(json, &meta, &resource.kind, &mut found).map(Box::new);
            facts = (found != Facts::default()).then(|| Box::new(found));
        }
        let mut object = meta.into_row(resource, body, &self.kept_labels);
        if facts.is_some() || verdict.is_some() {
            let extra = object.extra_mut();
            (extra.facts, extra.verdict) = (facts, verdict);
        }
        Ok(Decoded { object, resource_version, error })
    }
}
