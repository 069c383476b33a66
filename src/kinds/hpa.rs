//! A HorizontalPodAutoscaler, of any `autoscaling` version.

mod metrics;

use foldhash::HashMap;

use super::meta::Meta;
use super::wire::{ControllerCondition, Map, Str, WireTime, wire};
use super::{Body, Declaration, Encoding, Error, Need, Object, Payload, kind_named};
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
    struct WireHpa<'a> {
        metadata: Meta<'a> = 1,
        spec: Spec<'a> = 2,
        status: Status<'a> = 3,
    }

    struct Spec<'a> {
        scale_target_ref: Target<'a> = 1,
        min_replicas: Option<i32> = 2,
        max_replicas: i32 = 3,
        metrics: Vec<WireMetric<'a>> = 4,
    }

    struct Target<'a> {
        kind: Str<'a> = 1,
        name: Str<'a> = 2,
        api_version: Str<'a> = 3,
    }

    struct Status<'a> {
        last_scale_time: WireTime = 2,
        current_replicas: i32 = 3,
        desired_replicas: i32 = 4,
        conditions: Vec<ControllerCondition<'a>> = 6,
    }
}

fn decode<'a>(payload: Payload<'a>, _: &Resource) -> Result<(Meta<'a>, Body), Error> {
    let WireHpa { metadata, spec, mut status } = payload.parse()?;
    if status.conditions.is_empty()
        && let Some(json) = metadata.annotation(V1_CONDITIONS)
    {
        status.conditions = serde_json::from_str(json).unwrap_or_default();
    }
    let status_writers = metadata.writers().filter(|entry| entry.subresource == "status");
    let target = spec.scale_target_ref;
    let hpa = Hpa {
        target_kind: kind_named(&target.api_version, &target.kind),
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
    let mut owners = HashMap::<String, Str>::default();
    for entry in meta.writers() {
        let members = entry.fields_v1.members(&["metadata", field]).unwrap_or_default();
        owners.extend(members.into_iter().map(|member| (member, entry.manager.clone())));
    }
    let owner = |key: &str| owners.get(&format!("f:{key}")).map_or(Text::EMPTY, |manager| Text::identifier(manager));
    entries.iter().map(|(key, value)| (Fingerprint::new(key, value), owner(key))).collect()
}
