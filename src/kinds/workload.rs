//! The row that Deployments, ReplicaSets, StatefulSets and DaemonSets share.

use super::authorship::{Authorship, authorship};
use super::meta::Meta;
use super::pod::spec::{SharedSpec, WireSpec};
use super::wire::{Map, Str, wire};
use super::{Builtin, Object};
use crate::model::facts::Counts;
use crate::model::{Condition, Conditions, Kind, Labels, Text};

#[derive(Clone, Debug, PartialEq)]
pub struct Workload {
    /// `spec.replicas` as written. A DaemonSet has none, and a manifest may leave it out to mean 1.
    pub replicas: Option<i32>,
    pub authorship: Authorship,
    /// The labels of its pod template. Empty for a Deployment's ReplicaSet.
    pub template: Labels,
    /// The spec of its pod template.
    pub spec: SharedSpec,
    pub paused: bool,
    pub strategy: Strategy,
    pub min_ready_seconds: i32,
    /// The revision that the Deployment controller numbers a Deployment and its ReplicaSets with.
    pub revision: Option<u32>,
    /// `None` until its controller has seen it, and in a manifest.
    pub status: Option<WorkloadStatus>,
}

/// The reason of a Deployment's `Progressing` condition while its new ReplicaSet cannot be created.
pub(super) const REVISION_REFUSED: &str = "ReplicaSetCreateError";

impl Workload {
    /// The controller stops there, before it records the generation: Kubernetes' pkg/controller/deployment/sync.go.
    pub fn refused_revision(&self) -> Option<&Condition> {
        self.status.as_ref()?.refused_revision()
    }

    pub(super) fn counts(&self, kind: &Kind) -> Counts {
        let status = self.status.as_ref();
        Counts {
            desired: if kind.is(Builtin::DaemonSet) {
                status.and_then(|status| status.scheduled)
            } else {
                self.replicas.or(Some(1))
            },
            applied: None,
            current: status.map(|status| status.current),
            ready: status.map(|status| status.ready),
            updated: status.map(|status| status.updated),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Pods of a StatefulSet whose ordinal is below this keep their revision.
    Rolling {
        first_ordinal: i32,
    },
    Recreate,
    OnDelete,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WorkloadStatus {
    pub observed_generation: i64,
    /// The nodes that should run a DaemonSet's pod.
    pub scheduled: Option<i32>,
    pub current: i32,
    pub ready: i32,
    pub updated: i32,
    /// The revision that a StatefulSet's pods should have.
    pub update_revision: Text,
    /// The revision that they had before this rollout.
    pub current_revision: Text,
    pub conditions: Conditions,
}

impl WorkloadStatus {
    fn refused_revision(&self) -> Option<&Condition> {
        self.conditions.when("Progressing", false).filter(|progressing| progressing.reason == REVISION_REFUSED)
    }
}

impl Object {
    pub fn workload(&self) -> Option<&Workload> {
        self.row()
    }
}

wire! {
    pub struct Template<'a> {
        metadata: TemplateMeta<'a> = 1,
        spec: WireSpec<'a> = 2,
    }

    pub struct TemplateMeta<'a> {
        labels: Map<'a> = 11,
    }

    pub struct StrategyType<'a> {
        r#type: Str<'a> = 1,
    }
}

pub(super) fn workload(
    meta: &Meta,
    replicas: Option<i32>,
    mut template: Template,
    min_ready_seconds: i32,
    status: WorkloadStatus,
) -> Workload {
    Workload {
        replicas,
        authorship: authorship(meta, &["spec", "replicas"]),
        spec: template.spec.of_template(),
        template: template.labels(),
        paused: false,
        strategy: Strategy::OnDelete,
        min_ready_seconds,
        revision: revision(meta),
        // Zeroes that no controller wrote are not counts.
        status: (status.observed_generation > 0 || status.refused_revision().is_some()).then_some(status),
    }
}

pub(super) fn counts(observed_generation: i64, current: i32, ready: i32, updated: i32) -> WorkloadStatus {
    let (update_revision, current_revision, conditions) = (Text::EMPTY, Text::EMPTY, Conditions::default());
    WorkloadStatus {
        observed_generation,
        scheduled: None,
        current,
        ready,
        updated,
        update_revision,
        current_revision,
        conditions,
    }
}

pub(super) fn strategy(name: &str, first_ordinal: i32) -> Strategy {
    match name {
        "Recreate" => Strategy::Recreate,
        "OnDelete" => Strategy::OnDelete,
        _ => Strategy::Rolling { first_ordinal },
    }
}

impl Template<'_> {
    pub(super) fn labels(self) -> Labels {
        self.metadata.labels.into_iter().collect()
    }
}

pub(super) fn revision(meta: &Meta) -> Option<u32> {
    meta.annotation("deployment.kubernetes.io/revision")?.parse().ok()
}
