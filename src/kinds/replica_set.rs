//! A ReplicaSet.

use super::meta::Meta;
use super::wire::{ControllerCondition, wire};
use super::workload::{Template, WorkloadStatus, counts, revision, workload};
use super::{Body, Builtin, Declaration, Encoding, Error, Need, Object, Payload};
use crate::model::Resource;

pub const KIND: Declaration = Declaration {
    api_version: "apps/v1",
    kind: "ReplicaSet",
    plural: "replicasets",
    short_names: &["rs"],
    namespaced: true,
    need: Need::Required,
    encoding: Encoding::Protobuf,
    decode,
};

wire! {
    struct ReplicaSet<'a> {
        metadata: Meta<'a> = 1,
        spec: ReplicaSetSpec = 2,
        status: ReplicaSetStatus<'a> = 3,
    }

    struct ReplicaSetSpec {
        replicas: Option<i32> = 1,
        min_ready_seconds: i32 = 4,
    }

    /// A second pass, which the many old ReplicaSets are spared.
    struct WithTemplate<'a> {
        spec: SpecWithTemplate<'a> = 2,
    }

    struct SpecWithTemplate<'a> {
        template: Template<'a> = 3,
    }

    struct ReplicaSetStatus<'a> {
        replicas: i32 = 1,
        observed_generation: i64 = 3,
        ready_replicas: i32 = 4,
        conditions: Vec<ControllerCondition<'a>> = 6,
    }
}

fn decode<'a>(payload: Payload<'a>, _: &Resource) -> Result<(Meta<'a>, Body), Error> {
    let ReplicaSet { metadata, spec, status } = payload.parse()?;
    let status = WorkloadStatus {
        conditions: status.conditions.into_iter().map(ControllerCondition::row).collect(),
        ..counts(status.observed_generation, status.replicas, status.ready_replicas, status.replicas)
    };
    // A Deployment keeps ten old ones, each with labels of its own, and speaks for them all.
    let is_revision = metadata.owner_references.iter().any(|owner| owner.is_controlling(Builtin::Deployment));
    if is_revision && spec.replicas == Some(0) && status.current == 0 && status.conditions.0.is_empty() {
        let revision = revision(&metadata);
        return Ok((Meta { generation: 0, ..metadata }, Body::of(ScaledDown { revision })));
    }
    let template = payload.parse::<WithTemplate>()?.spec.template;
    let template = if is_revision { Template { spec: template.spec, ..Template::default() } } else { template };
    let workload = workload(&metadata, spec.replicas, template, spec.min_ready_seconds, status);
    Ok((metadata, Body::of(workload)))
}

/// All that is kept of a Deployment's old ReplicaSet. There are ten of them for each one that has pods.
#[derive(Clone, Debug, PartialEq)]
pub struct ScaledDown {
    pub revision: Option<u32>,
}

impl Object {
    /// The number that the Deployment controller gave a ReplicaSet.
    pub fn revision(&self) -> Option<u32> {
        self.row::<ScaledDown>().map_or_else(|| self.workload()?.revision, |row| row.revision)
    }
}
