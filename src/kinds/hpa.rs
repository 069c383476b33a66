//! A HorizontalPodAutoscaler, of any `autoscaling` version.

mod metrics;

use foldhash::HashMap;

use super::meta::Meta;
use super::wire::{ControllerCondition, Map, WireTime, wire};
use super::{Body, Declaration, Encoding, Error, Need, Object, Payload};
use crate::model::facts::Fingerprint;
use crate::model::{Conditions, Kind, ObjectRef, Resource, Shared, Text, Time};
pub use metrics::Metric;
use metrics::WireMetric;

pub const KIND: Declaration = Declaration {
    api_version: "autoscaling/v2",
    kind: "HorizontalPodAutoscaler",
    plural: "horizontalpodautoscalers",
    short_names: &["hpa"],
    namespaced: true,
    need: Need::Required,
    encoding: Encoding::Protobuf,
    decode,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Hpa {
    pub target_kind: Kind,
    pub target_name: Text,
    pub min_replicas: i32,
    pub max_replicas: i32,
    /// With the default, if it names none.
    pub metrics: Shared<Metric>,
    /// The target's replicas as the controller last read them, before any rescale of its own.
    pub current_replicas: i32,
    pub desired_replicas: i32,
    pub last_scaled: Option<Time>,
    pub conditions: Conditions,
    /// The field managers of its status. Its controller has the same name there as when it scales the target.
    pub controllers: Shared<Text>,
    /// Sorted by key, each with the field manager that owns it.
    pub labels: Box<[(Fingerprint, Text)]>,
    pub annotations: Box<[(Fingerprint, Text)]>,
}

impl Hpa {
    pub fn target(&self, namespace: &Text) -> ObjectRef {
        ObjectRef { namespace: namespace.clone(), kind: self.target_kind.clone(), name: self.target_name.clone() }
    }

    /// The reason that the controller gives for a condition, if it has that status.
    pub fn reason(&self, condition: &str, holds: bool) -> Option<&str> {
        self.conditions.when(condition, holds).map(|condition| condition.reason.as_str())
    }
}

impl Object {
    pub fn hpa(&self) -> Option<&Hpa> {
        self.row()
    }
}

/// `autoscaling/v1` has no field for the conditions, and carries them here as JSON.
const V1_CONDITIONS: &str = "autoscaling.alpha.kubernetes.io/conditions";

wire! {
    struct WireHpa {
        metadata: Meta = (message, required, tag = 1),
        spec: Spec = (message, required, tag = 2),
        status: Status = (message, required, tag = 3),
    }

    struct Spec {
        scale_target_ref: Target = (message, required, tag = 1),
        min_replicas: Option<i32> = (int32, optional, tag = 2),
        max_replicas: i32 = (int32, tag = 3),
        metrics: Vec<WireMetric> = (message, repeated, tag = 4),
    }

    struct Target {
        kind: String = (string, tag = 1),
        name: String = (string, tag = 2),
        api_version: String = (string, tag = 3),
    }

    struct Status {
        last_scale_time: WireTime = (message, required, tag = 2),
        current_replicas: i32 = (int32, tag = 3),
        desired_replicas: i32 = (int32, tag = 4),
        conditions: Vec<ControllerCondition> = (message, repeated, tag = 6),
    }
}

fn decode(payload: Payload<'_>, _: &Resource) -> Result<(Meta, Body), Error> {
    let WireHpa { metadata, spec, mut status } = payload.parse()?;
    if status.conditions.is_empty()
        && let Some(json) = metadata.annotation(V1_CONDITIONS)
    {
        status.conditions = serde_json::from_str(json).unwrap_or_default();
    }
    let status_writers = metadata.managed_fields.iter().filter(|entry| entry.subresource == "status");
    let target = spec.scale_target_ref;
    let hpa = Hpa {
        target_kind: Kind::from_api_version(&target.api_version, &target.kind),
        target_name: Text::name(&target.name),
        min_replicas: spec.min_replicas.unwrap_or(1),
        max_replicas: spec.max_replicas,
        metrics: metrics::rows(&spec.metrics, &metadata),
        current_replicas: status.current_replicas,
        desired_replicas: status.desired_replicas,
        last_scaled: status.last_scale_time.row(),
        conditions: status.conditions.into_iter().map(ControllerCondition::row).collect(),
        controllers: status_writers.map(|entry| Text::identifier(&entry.manager)).take(4).collect(),
        labels: fingerprints(&metadata, "labels", &metadata.labels),
        annotations: fingerprints(&metadata, "annotations", &metadata.annotations),
    };
    Ok((metadata, Body::of(hpa)))
}

fn fingerprints(meta: &Meta, field: &str, entries: &Map) -> Box<[(Fingerprint, Text)]> {
    let mut owners = HashMap::<String, &str>::default();
    for entry in &meta.managed_fields {
        let members = entry.fields_v1.members(&["metadata", field]).unwrap_or_default();
        owners.extend(members.into_iter().map(|member| (member, entry.manager.as_str())));
    }
    let owner = |key: &str| owners.get(&format!("f:{key}")).map_or(Text::EMPTY, |manager| Text::identifier(manager));
    entries.iter().map(|(key, value)| (Fingerprint::new(key, value), owner(key))).collect()
}
