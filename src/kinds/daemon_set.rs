//! A DaemonSet.

use super::meta::Meta;
use super::wire::wire;
use super::workload::{StrategyType, Template, Workload, WorkloadStatus, counts, strategy, workload};
use super::{Body, Declaration, Encoding, Error, Need, Payload};
use crate::model::Resource;

pub const KIND: Declaration = Declaration {
    api_version: "apps/v1",
    kind: "DaemonSet",
    plural: "daemonsets",
    short_names: &["ds"],
    namespaced: true,
    need: Need::Required,
    encoding: Encoding::Protobuf,
    decode,
};

wire! {
    struct DaemonSet<'a> {
        metadata: Meta<'a> = 1,
        spec: DaemonSetSpec<'a> = 2,
        status: DaemonSetStatus = 3,
    }

    struct DaemonSetSpec<'a> {
        template: Template<'a> = 2,
        update_strategy: StrategyType<'a> = 3,
        min_ready_seconds: i32 = 4,
    }

    struct DaemonSetStatus {
        current_number_scheduled: i32 = 1,
        desired_number_scheduled: i32 = 3,
        number_ready: i32 = 4,
        observed_generation: i64 = 5,
        updated_number_scheduled: i32 = 6,
    }
}

fn decode<'a>(payload: Payload<'a>, _: &Resource) -> Result<(Meta<'a>, Body), Error> {
    let DaemonSet { metadata, spec, status } = payload.parse()?;
    let (current, updated) = (status.current_number_scheduled, status.updated_number_scheduled);
    let status = WorkloadStatus {
        scheduled: Some(status.desired_number_scheduled),
        ..counts(status.observed_generation, current, status.number_ready, updated)
    };
    let workload = Workload {
        strategy: strategy(&spec.update_strategy.r#type, 0),
        ..workload(&metadata, None, spec.template, spec.min_ready_seconds, status)
    };
    Ok((metadata, Body::of(workload)))
}
