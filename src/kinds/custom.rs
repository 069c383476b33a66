//! A resource of any kind that is not built in.

use serde_json::Value;

use super::authorship::{Authorship, authorship};
use super::meta::{Bare, Meta};
use super::{Body, Error, Object, Payload, metadata_only};
use crate::model::facts::Counts;
use crate::model::{Resource, ScalePaths};

/// `None` is unknown.
#[derive(Clone, Debug, PartialEq)]
pub struct ScaleSubresource {
    pub desired: Option<i32>,
    pub current: Option<i32>,
    pub ready: Option<i32>,
    pub updated: Option<i32>,
    pub observed_generation: Option<i64>,
    pub has_status: bool,
    pub paths: ScalePaths,
    pub authorship: Authorship,
}

impl ScaleSubresource {
    pub(super) fn counts(&self) -> Counts {
        let Self { desired, current, ready, updated, .. } = *self;
        Counts { desired, applied: None, current, ready, updated }
    }
}

impl Object {
    pub fn scale(&self) -> Option<&ScaleSubresource> {
        self.row()
    }
}

pub fn decode(payload: Payload<'_>, resource: &Resource) -> Result<(Meta, Body), Error> {
    match &resource.scale {
        Some(paths) => scale(payload, paths),
        None => metadata_only(payload, resource),
    }
}

fn scale(payload: Payload<'_>, paths: &ScalePaths) -> Result<(Meta, Body), Error> {
    let Bare { metadata } = payload.parse()?;
    let object: Value = serde_json::from_slice(payload.json()?)?;
    let number = |path: &str| object.pointer(&path.replace('.', "/"))?.as_i64().filter(|number| *number >= 0);
    let count = |path: &str| number(path)?.try_into().ok();
    let (parent, field) = paths.status.rsplit_once('.').unwrap_or_default();
    let beside = |adjective: &str| count(&format!("{parent}.{adjective}{}", counted_noun(field)));
    let spec_path: Vec<&str> = paths.spec.split('.').skip(1).collect();
    let authorship = authorship(&metadata, &spec_path);
    let scale = ScaleSubresource {
        desired: count(&paths.spec),
        current: count(&paths.status),
        ready: beside("ready").or_else(|| beside("available")),
        updated: beside("updated").or_else(|| beside("upToDate")),
        observed_generation: number(".status.observedGeneration")
            .filter(|observed| *observed > 0 && paths.has_status_subresource),
        has_status: object["status"].is_object(),
        paths: paths.clone(),
        authorship,
    };
    Ok((metadata, Body::of(scale)))
}

/// `Instances` for `instances`, and `Replicas` for `currentReplicas`. Only a count named after the same noun is of the
/// same thing: `readyReplicas` beside `shards` is not, and nor need a bare `ready` be.
fn counted_noun(field: &str) -> String {
    let noun = &field[field.rfind(|c: char| c.is_ascii_uppercase()).unwrap_or(0)..];
    let mut letters = noun.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}
