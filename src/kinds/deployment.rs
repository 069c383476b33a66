//! A Deployment.

use super::meta::Meta;
use super::wire::{Str, WireCondition, WireTime, wire};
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
    struct Deployment<'a> {
        metadata: Meta<'a> = 1,
        spec: DeploymentSpec<'a> = 2,
        status: DeploymentStatus<'a> = 3,
    }

    struct DeploymentSpec<'a> {
        replicas: Option<i32> = 1,
        template: Template<'a> = 3,
        strategy: StrategyType<'a> = 4,
        min_ready_seconds: i32 = 5,
        paused: bool = 7,
    }

    struct DeploymentStatus<'a> {
        observed_generation: i64 = 1,
        replicas: i32 = 2,
        updated_replicas: i32 = 3,
        conditions: Vec<DeploymentCondition<'a>> = 6,
        ready_replicas: i32 = 7,
    }

    struct DeploymentCondition<'a> {
        r#type: Str<'a> = 1,
        status: Str<'a> = 2,
        reason: Str<'a> = 4,
        message: Str<'a> = 5,
        last_update_time: WireTime = 6,
        last_transition_time: WireTime = 7,
    }
}

fn decode<'a>(payload: Payload<'a>, _: &Resource) -> Result<(Meta<'a>, Body), Error> {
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

impl DeploymentCondition<'_> {
    fn row(self) -> Condition {
        let Self { r#type, status, reason, message, last_update_time, last_transition_time } = self;
        let message = if r#type == "ReplicaFailure" || reason == REVISION_REFUSED { message } else { Str::default() };
        let mut row = WireCondition { r#type, status, last_transition_time, reason, message }.row();
        row.updated = last_update_time.row();
        row
    }
}
