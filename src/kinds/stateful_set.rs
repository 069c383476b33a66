//! A StatefulSet.

use super::meta::Meta;
use super::wire::{Str, wire};
use super::workload::{Template, Workload, WorkloadStatus, counts, strategy, workload};
use super::{Body, Declaration, Encoding, Error, Need, Payload};
use crate::model::{Resource, Text};

pub const KIND: Declaration = Declaration {
    api_version: "apps/v1",
    kind: "StatefulSet",
    plural: "statefulsets",
    short_names: &["sts"],
    namespaced: true,
    need: Need::Required,
    encoding: Encoding::Protobuf,
    decode,
};

wire! {
    struct StatefulSet<'a> {
        metadata: Meta<'a> = 1,
        spec: StatefulSetSpec<'a> = 2,
        status: StatefulSetStatus<'a> = 3,
    }

    struct StatefulSetSpec<'a> {
        replicas: Option<i32> = 1,
        template: Template<'a> = 3,
        update_strategy: StatefulSetStrategy<'a> = 7,
        min_ready_seconds: i32 = 9,
        ordinals: Ordinals = 11,
    }

    struct Ordinals {
        start: i32 = 1,
    }

    struct StatefulSetStrategy<'a> {
        r#type: Str<'a> = 1,
        rolling_update: Partition = 2,
    }

    struct Partition {
        partition: i32 = 1,
    }

    struct StatefulSetStatus<'a> {
        observed_generation: i64 = 1,
        replicas: i32 = 2,
        ready_replicas: i32 = 3,
        updated_replicas: i32 = 5,
        current_revision: Str<'a> = 6,
        update_revision: Str<'a> = 7,
    }
}

fn decode<'a>(payload: Payload<'a>, _: &Resource) -> Result<(Meta<'a>, Body), Error> {
    let StatefulSet { metadata, spec, status } = payload.parse()?;
    let status = WorkloadStatus {
        update_revision: Text::identifier(&status.update_revision),
        current_revision: Text::identifier(&status.current_revision),
        ..counts(status.observed_generation, status.replicas, status.ready_replicas, status.updated_replicas)
    };
    // The partition counts pods, and not ordinals: Kubernetes' pkg/controller/statefulset/stateful_set_control.go.
    let first_ordinal = spec.ordinals.start.saturating_add(spec.update_strategy.rolling_update.partition);
    let workload = Workload {
        strategy: strategy(&spec.update_strategy.r#type, first_ordinal),
        ..workload(&metadata, spec.replicas, spec.template, spec.min_ready_seconds, status)
    };
    Ok((metadata, Body::of(workload)))
}
