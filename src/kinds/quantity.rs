//! Amounts of CPU, memory and other resources, as whole numbers.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Deserializer};

use super::protobuf::message;
use super::wire::Str;
use crate::model::{Shared, Text, pooled};

pub const CPU: &str = "cpu";
pub const MEMORY: &str = "memory";
pub const PODS: &str = "pods";

/// So much of one resource.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Quantity {
    pub resource: Text,
    /// Thousandths of a CPU, and whole units of anything else, as the scheduler counts them.
    pub value: i64,
}

pooled!(Quantity);

/// Sorted by resource.
pub type Quantities = Shared<Quantity>;

/// As it is written.
#[derive(Clone, Default, PartialEq)]
pub struct WireQuantity<'a> {
    pub text: Str<'a>,
}

pub type ResourceList<'a> = BTreeMap<Str<'a>, WireQuantity<'a>>;

message!(WireQuantity<'a> { text = 1 });

/// A manifest may have a number. Whatever else it has is no quantity, and the rest of the object is still read.
impl<'de> Deserialize<'de> for WireQuantity<'_> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::String(text) => Self { text: text.into() },
            other => Self { text: other.to_string().into() },
        })
    }
}

/// The resources of a list that have a valid amount, in its order.
pub fn values<'a>(list: &'a ResourceList) -> impl Iterator<Item = (&'a str, i64)> {
    list.iter()
        .filter_map(|(name, amount)| Some((name.as_str(), parse(&amount.text, if name == CPU { 3 } else { 0 })?)))
}

pub fn quantities<'a>(values: impl IntoIterator<Item = (&'a str, i64)>) -> Quantities {
    values.into_iter().map(|(resource, value)| Quantity { resource: Text::sentence(resource), value }).collect()
}

/// More than any node has, and small enough to be added up over a whole cluster.
const MOST: i64 = 1 << 53;

/// The grammar of apimachinery's `pkg/api/resource/quantity.go`. The result is times ten to `scale`, rounded up.
fn parse(text: &str, scale: i32) -> Option<i64> {
    let text = text.trim();
    let text = text.strip_prefix('+').unwrap_or(text);
    let (number, suffix) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let fraction = &fraction[..fraction.len().min(18)];
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut digits = whole.chars().chain(fraction.chars());
    let digits =
        digits.try_fold(0_u128, |sum, c| Some(sum.saturating_mul(10).saturating_add(c.to_digit(10)?.into())))?;
    let place = |suffixes: &[&str]| suffixes.iter().position(|known| *known == suffix).map(|place| place as i32);
    let (twos, tens) = if let Some(place) = place(&["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]) {
        (10 * place, 0)
    } else if let Some(place) = place(&["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]) {
        (0, 3 * (place - 3))
    } else {
        (0, suffix.strip_prefix(['e', 'E'])?.parse::<i16>().ok()?.into())
    };
    let (value, tens) = (digits.saturating_mul(1 << twos), tens + scale - fraction.len() as i32);
    let power = 10_u128.saturating_pow(tens.unsigned_abs());
    let value = if tens < 0 { value.div_ceil(power) } else { value.saturating_mul(power) };
    Some(value.min(MOST as u128) as i64)
}

impl Quantity {
    /// `1.5`, `512Mi` or `2`: the amount alone, in the unit that suits its resource.
    pub fn amount(&self) -> String {
        let decimal = |value: f64| if value.fract() == 0.0 { format!("{value:.1}") } else { value.to_string() };
        if self.resource == CPU {
            return decimal(self.value as f64 / 1000.0);
        }
        let is_bytes = [MEMORY, "ephemeral-storage", "hugepages-"].iter().any(|name| self.resource.starts_with(name));
        let units = [(40, "Ti"), (30, "Gi"), (20, "Mi"), (10, "Ki")];
        match units.into_iter().find(|(bits, _)| is_bytes && self.value >> bits > 0) {
            Some((bits, unit)) => format!("{}{unit}", (self.value as f64 / 2_f64.powi(bits) * 100.0).round() / 100.0),
            None => self.value.to_string(),
        }
    }
}

/// `1.5 CPU`, `512Mi of memory` or `2 of nvidia.com/gpu`.
impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.resource.as_str() {
            CPU => write!(f, "{} CPU", self.amount()),
            resource => write!(f, "{} of {resource}", self.amount()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_read_and_rounded_up() {
        let cpus = [("1.5", 1500), ("100m", 100), (".25", 250), ("+2.", 2000), ("1e-3", 1), ("1500u", 2), ("1n", 1)];
        for (text, thousandths) in cpus {
            assert_eq!(parse(text, 3), Some(thousandths), "{text}");
        }
        let bytes =
            [("1.5Gi", 3 << 29), ("129e6", 129_000_000), ("1k", 1000), ("400m", 1), ("8Ei", MOST), ("1E", MOST)];
        for (text, bytes) in bytes.into_iter().chain([("9e999", MOST), ("0", 0)]) {
            assert_eq!(parse(text, 0), Some(bytes), "{text}");
        }
        for text in ["", ".", "Gi", "1GB", "1.2.3", "-1", "null", "1 Gi", "1e", "1é"] {
            assert_eq!(parse(text, 0), None, "{text}");
        }
    }

    #[test]
    fn an_amount_is_shown_in_its_resources_unit() {
        let shown = |resource: &str, value| Quantity { resource: resource.into(), value }.to_string();
        assert_eq!([shown(CPU, 1500), shown(CPU, 1000), shown(CPU, 25)], ["1.5 CPU", "1.0 CPU", "0.025 CPU"]);
        assert_eq!([shown(MEMORY, 3 << 29), shown(MEMORY, 64 << 20)], ["1.5Gi of memory", "64Mi of memory"]);
        assert_eq!(shown("example.test/gpu", 2048), "2048 of example.test/gpu");
    }
}
