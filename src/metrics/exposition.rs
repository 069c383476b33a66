//! Writes a declared metric's series. Label names come from the declaration, so the two cannot drift apart.

use std::fmt;

use prometheus_client::encoding::{DescriptorEncoder, EncodeLabel, EncodeLabelSet, LabelSetEncoder, NoLabelSet};
use prometheus_client::metrics::MetricType;

use crate::kinds::Object;
use crate::model::ObjectRef;
use crate::model::metric::Metric;

pub struct Exposition<'a>(DescriptorEncoder<'a>);

impl<'a> Exposition<'a> {
    pub fn new(encoder: DescriptorEncoder<'a>) -> Self {
        Self(encoder)
    }

    /// Each series is its label values, in the declared order, and its value. No two may have the same labels.
    pub fn family<'v, L: AsRef<[&'v str]>>(
        &mut self,
        metric: &Metric,
        series: impl IntoIterator<Item = (L, i64)>,
    ) -> fmt::Result {
        self.family_with(metric, &[], series)
    }

    /// The same, for series that have values for `more_labels` after the declared ones. They may stop short of the last.
    pub fn family_with<'v, L: AsRef<[&'v str]>>(
        &mut self,
        metric: &Metric,
        more_labels: &[String],
        series: impl IntoIterator<Item = (L, i64)>,
    ) -> fmt::Result {
        let names: Vec<&str> = metric.labels.iter().copied().chain(more_labels.iter().map(String::as_str)).collect();
        let (name, kind) = name_and_type(metric);
        let mut family = self.0.encode_descriptor(name, metric.help, None, kind)?;
        for (values, value) in series {
            debug_assert!((metric.labels.len()..=names.len()).contains(&values.as_ref().len()), "labels of {name}");
            let labels = Labels { names: &names, values: values.as_ref() };
            let mut one = family.encode_family(&labels)?;
            if metric.is_counter() {
                one.encode_counter::<NoLabelSet, u64, u64>(&value.unsigned_abs(), None)?;
            } else {
                one.encode_gauge(&value)?;
            }
        }
        Ok(())
    }

    /// A metric with no labels. Nothing is written if its value is unknown.
    pub fn single(&mut self, metric: &Metric, value: Option<f64>) -> fmt::Result {
        let Some(value) = value else { return Ok(()) };
        let (name, kind) = name_and_type(metric);
        let mut one = self.0.encode_descriptor(name, metric.help, None, kind)?;
        if metric.is_counter() {
            one.encode_counter::<NoLabelSet, f64, u64>(&value, None)
        } else {
            one.encode_gauge(&value)
        }
    }
}

/// The encoder puts a counter's suffix back.
fn name_and_type(metric: &Metric) -> (&'static str, MetricType) {
    metric.name.strip_suffix("_total").map_or((metric.name, MetricType::Gauge), |name| (name, MetricType::Counter))
}

struct Labels<'a> {
    names: &'a [&'a str],
    values: &'a [&'a str],
}

impl EncodeLabelSet for Labels<'_> {
    fn encode(&self, encoder: &mut LabelSetEncoder<'_>) -> fmt::Result {
        self.names.iter().zip(self.values).try_for_each(|(&name, &value)| (name, value).encode(encoder.encode_label()))
    }
}

/// The values of the labels `namespace`, `group`, `kind` and `name`.
pub trait Named {
    fn names(&self) -> [&str; 4];

    /// Those four, and then one more.
    fn names_and<'a>(&'a self, more: &'a str) -> [&'a str; 5] {
        let [namespace, group, kind, name] = self.names();
        [namespace, group, kind, name, more]
    }
}

impl Named for Object {
    fn names(&self) -> [&str; 4] {
        [&self.namespace, self.kind.group(), self.kind.name(), &self.name]
    }
}

impl Named for ObjectRef {
    fn names(&self) -> [&str; 4] {
        [&self.namespace, self.kind.group(), self.kind.name(), &self.name]
    }
}

/// A count as a series' value.
pub fn count(count: impl TryInto<i64>) -> i64 {
    count.try_into().unwrap_or(i64::MAX)
}
