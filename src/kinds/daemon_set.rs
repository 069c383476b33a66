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
    struct DaemonSet {
        metadata: Meta = (message, required, tag = 1),
        spec: DaemonSetSpec = (message, required, tag = 2),
        status: DaemonSetStatus = (message, required, tag = 3),
    }

    struct DaemonSetSpec {
        template: Template = (message, required, tag = 2),
        update_strategy: StrategyType = (message, required, tag = 3),
        min_ready_seconds: i32 = (int32, tag = 4),
    }

    struct DaemonSetStatus {
        current_number_scheduled: i32 = (int32, tag = 1),
        desired_number_scheduled: i32 = (int32, tag = 3),
        number_ready: i32 = (int32, tag = 4),
        observed_generation: i64 = (int64, tag = 5),
        updated_number_scheduled: i32 = (int32, tag = 6),
    }
}

fn decode(payload: Payload<'_>, _: &Resource) -> Result<(Meta, Body), Error> {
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
