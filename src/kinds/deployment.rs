//! A Deployment.

use super::meta::Meta;
use super::wire::{WireCondition, WireTime, wire};
use super::workload::{REVISION_REFUSED, StrategyType, Template, Workload, WorkloadStatus, counts, strategy, workload};
use super::{Body, Declaration, Encoding, Error, Need, Payload};
use crate::model::{Condition, Resource};

pub const KIND: Declaration = Declaration {
    api_version: "apps/v1",
    kind: "Deployment",
    plural: "deployments",
    short_names: &["deploy"],
    namespaced: true,
    need: Need::Required,
    encoding: Encoding::Protobuf,
    decode,
};

wire! {
    struct Deployment {
        metadata: Meta = (message, required, tag = 1),
        spec: DeploymentSpec = (message, required, tag = 2),
        status: DeploymentStatus = (message, required, tag = 3),
    }

    struct DeploymentSpec {
        replicas: Option<i32> = (int32, optional, tag = 1),
        template: Template = (message, required, tag = 3),
        strategy: StrategyType = (message, required, tag = 4),
        min_ready_seconds: i32 = (int32, tag = 5),
        paused: bool = (bool, tag = 7),
    }

    struct DeploymentStatus {
        observed_generation: i64 = (int64, tag = 1),
        replicas: i32 = (int32, tag = 2),
        updated_replicas: i32 = (int32, tag = 3),
        conditions: Vec<DeploymentCondition> = (message, repeated, tag = 6),
        ready_replicas: i32 = (int32, tag = 7),
    }

    struct DeploymentCondition {
        r#type: String = (string, tag = 1),
        status: String = (string, tag = 2),
        reason: String = (string, tag = 4),
        message: String = (string, tag = 5),
        last_update_time: WireTime = (message, required, tag = 6),
        last_transition_time: WireTime = (message, required, tag = 7),
    }
}

fn decode(payload: Payload<'_>, _: &Resource) -> Result<(Meta, Body), Error> {
    let Deployment { metadata, spec, status } = payload.parse()?;
    let status = WorkloadStatus {
        conditions: status.conditions.into_iter().map(DeploymentCondition::row).collect(),
        ..counts(status.observed_generation, status.replicas, status.ready_replicas, status.updated_replicas)
    };
    let workload = Workload {
        paused: spec.paused,
        strategy: strategy(&spec.strategy.r#type, 0),
        ..workload(&metadata, spec.replicas, spec.template, spec.min_ready_seconds, status)
    };
    Ok((metadata, Body::of(workload)))
}

impl DeploymentCondition {
    fn row(self) -> Condition {
        let Self { r#type, status, reason, message, last_update_time, last_transition_time } = self;
        let message = if r#type == "ReplicaFailure" || reason == REVISION_REFUSED { message } else { String::new() };
        let mut row = WireCondition { r#type, status, last_transition_time, reason, message }.row();
        row.updated = last_update_time.row();
        row
    }
}
