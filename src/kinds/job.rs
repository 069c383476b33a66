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
    struct WireJob {
        metadata: Meta = (message, required, tag = 1),
        spec: JobSpec = (message, required, tag = 2),
    }

    struct JobSpec {
        template: Template = (message, required, tag = 6),
    }
}

fn decode(payload: Payload<'_>, _: &Resource) -> Result<(Meta, Body), Error> {
    let WireJob { metadata, spec } = payload.parse()?;
    Ok((metadata, Body::of(Job { template: spec.template.labels() })))
}
