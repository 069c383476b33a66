//! What an HPA scales on, as far as that depends on what its pods request.

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

use crate::kinds::meta::Meta;
use crate::kinds::protobuf::{Field, FieldValue, Malformed};
use crate::kinds::wire::{Str, wire};
use crate::model::{Shared, Text, pooled};

/// `autoscaling/v1` has a field only for CPU, and carries any other metric here.
const V1_METRICS: &str = "autoscaling.alpha.kubernetes.io/metrics";
const MOST_METRICS: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Metric {
    /// The share that is used of a request: of one container's, or of all if `container` is empty.
    Utilization {
        resource: Text,
        container: Text,
    },
    Other,
}

pooled!(Metric);

wire! {
    pub struct WireMetric<'a> {
        resource: ResourceMetric<'a> = 4,
        container_resource: ResourceMetric<'a> = 7,
    }

    pub struct ResourceMetric<'a> {
        name: Str<'a> = 1,
        target: MetricTarget<'a> = 2,
        container: Str<'a> = 3,
    }

    pub struct MetricTarget<'a> {
        r#type: Str<'a> = 1,
        average_value: Option<AnyValue> = 3,
    }
}

#[derive(Default)]
pub struct AnyValue {}

impl Field<'_> for AnyValue {
    fn merge(&mut self, _: FieldValue<'_>) -> Result<(), Malformed> {
        Ok(())
    }
}

impl<'de> Deserialize<'de> for AnyValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        IgnoredAny::deserialize(deserializer).map(|_| Self {})
    }
}

pub fn rows(metrics: &[WireMetric], meta: &Meta) -> Shared<Metric> {
    if metrics.is_empty() && meta.annotation(V1_METRICS).is_none() {
        return Shared::one(Metric::Utilization { resource: "cpu".into(), container: Text::EMPTY });
    }
    metrics.iter().take(MOST_METRICS).map(WireMetric::row).collect()
}

impl WireMetric<'_> {
    fn row(&self) -> Metric {
        let ResourceMetric { name, target, container } =
            if self.resource.name.is_empty() { &self.container_resource } else { &self.resource };
        // An average value wins over the type: `computeStatusForResourceMetricGeneric` in `horizontal.go`.
        if target.r#type == "Utilization" && target.average_value.is_none() {
            Metric::Utilization { resource: Text::identifier(name), container: Text::identifier(container) }
        } else {
            Metric::Other
        }
    }
}
