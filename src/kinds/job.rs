//! A Job.

use super::meta::Meta;
use super::wire::wire;
use super::workload::Template;
use super::{Body, Declaration, Encoding, Error, Need, Object, Payload};
use crate::model::{Labels, Resource};

pub const KIND: Declaration = Declaration {
    api_version: "batch/v1",
    kind: "Job",
    plural: "jobs",
    short_names: &[],
    namespaced: true,
    need: Need::Required,
    encoding: Encoding::Protobuf,
    decode,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    /// The labels of its pod template.
    pub template: Labels,
}

impl Object {
    pub fn job(&self) -> Option<&Job> {
        self.row()
    }
}

wire! {
    struct WireJob<'a> {
        metadata: Meta<'a> = 1,
        spec: JobSpec<'a> = 2,
    }

    struct JobSpec<'a> {
        template: Template<'a> = 6,
    }
}

fn decode<'a>(payload: Payload<'a>, _: &Resource) -> Result<(Meta<'a>, Body), Error> {
    let WireJob { metadata, spec } = payload.parse()?;
    Ok((metadata, Body::of(Job { template: spec.template.labels() })))
}
