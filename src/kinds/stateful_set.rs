//! A StatefulSet.

use super::meta::Meta;
use super::wire::wire;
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
    struct StatefulSet {
        metadata: Meta = (message, required, tag = 1),
        spec: StatefulSetSpec = (message, required, tag = 2),
        status: StatefulSetStatus = (message, required, tag = 3),
    }

    struct StatefulSetSpec {
        replicas: Option<i32> = (int32, optional, tag = 1),
        template: Template = (message, required, tag = 3),
        update_strategy: StatefulSetStrategy = (message, required, tag = 7),
        min_ready_seconds: i32 = (int32, tag = 9),
        ordinals: Ordinals = (message, required, tag = 11),
    }

    struct Ordinals {
        start: i32 = (int32, tag = 1),
    }

    struct StatefulSetStrategy {
        r#type: String = (string, tag = 1),
        rolling_update: Partition = (message, required, tag = 2),
    }

    struct Partition {
        partition: i32 = (int32, tag = 1),
    }

    struct StatefulSetStatus {
        observed_generation: i64 = (int64, tag = 1),
        replicas: i32 = (int32, tag = 2),
        ready_replicas: i32 = (int32, tag = 3),
        updated_replicas: i32 = (int32, tag = 5),
        current_revision: String = (string, tag = 6),
        update_revision: String = (string, tag = 7),
    }
}

fn decode(payload: Payload<'_>, _: &Resource) -> Result<(Meta, Body), Error> {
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
