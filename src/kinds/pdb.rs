//! A PodDisruptionBudget, with the disruption controller's arithmetic (`pkg/controller/disruption/disruption.go`).

use std::collections::BTreeMap;
use std::fmt;

use super::meta::Meta;
use super::wire::{IntOrString, LabelSelector, Str, WireCondition, WireTime, wire};
use super::{Body, Declaration, Encoding, Error, Need, Object, Payload};
use crate::model::{Condition, Conditions, Resource, Selector, Text};

pub const KIND: Declaration = Declaration {
    api_version: "policy/v1",
    kind: "PodDisruptionBudget",
    plural: "poddisruptionbudgets",
    short_names: &["pdb"],
    namespaced: true,
    need: Need::Required,
    encoding: Encoding::Protobuf,
    decode,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Pdb {
    /// `None` selects no pod.
    pub selector: Option<Selector>,
    pub rule: Rule,
    /// `unhealthyPodEvictionPolicy` is `AlwaysAllow`.
    pub always_allows_unhealthy: bool,
    /// `None` until the disruption controller has seen it, and in a manifest.
    pub status: Option<BudgetStatus>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    MinAvailable(Amount),
    MaxUnavailable(Amount),
    /// The controller expects no pods of such a budget, and so allows no eviction.
    Neither,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    Pods(u32),
    /// From 0 to 100.
    Percent(u32),
}

/// The numbers that the eviction API reads. It does not count pods for itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PodCounts {
    pub allowed: u32,
    pub healthy: u32,
    pub desired: u32,
    pub expected: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BudgetStatus {
    pub observed_generation: i64,
    pub counts: PodCounts,
    /// Pods whose eviction was granted, and that are not yet gone. Sorted.
    pub disrupted_pods: Box<[Text]>,
    pub conditions: Conditions,
}

impl Amount {
    /// Percentages round up, in both fields.
    pub fn of(self, total: u32) -> u32 {
        match self {
            Self::Pods(pods) => pods,
            Self::Percent(percent) => {
                (u64::from(percent) * u64::from(total)).div_ceil(100).try_into().unwrap_or(u32::MAX)
            }
        }
    }
}

impl Rule {
    /// Whether the controller adds up the replicas of the pods' owners, instead of counting pods.
    pub fn needs_scale(self) -> bool {
        matches!(self, Self::MaxUnavailable(_) | Self::MinAvailable(Amount::Percent(_)))
    }

    /// The status that the controller writes for `healthy` ready pods, whose owners ask for `scale` in all.
    pub fn counts(self, healthy: u32, scale: u32) -> PodCounts {
        let (expected, desired) = match self {
            Self::MinAvailable(Amount::Pods(pods)) => (healthy, pods),
            Self::MinAvailable(share) => (scale, share.of(scale)),
            Self::MaxUnavailable(amount) => (scale, scale.saturating_sub(amount.of(scale))),
            Self::Neither => (0, 0),
        };
        let allowed = if expected == 0 { 0 } else { healthy.saturating_sub(desired) };
        PodCounts { allowed, healthy, desired, expected }
    }

    /// The fewest replicas, all ready, of which one may be evicted. `None` if no number will do.
    pub fn smallest_drainable(self) -> Option<u32> {
        match self {
            Self::MinAvailable(Amount::Pods(pods)) => pods.checked_add(1),
            Self::MinAvailable(Amount::Percent(percent)) => (percent < 100).then(|| 100_u32.div_ceil(100 - percent)),
            Self::MaxUnavailable(amount) => (amount.of(1) > 0).then_some(1),
            Self::Neither => None,
        }
    }
}

impl BudgetStatus {
    /// The condition, while the controller allows no eviction.
    pub fn refusal(&self) -> Option<&Condition> {
        self.conditions.when("DisruptionAllowed", false)
    }

    /// The condition, while the controller cannot work the budget out.
    pub fn failure(&self) -> Option<&Condition> {
        self.refusal().filter(|condition| condition.reason == "SyncFailed")
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pods(pods) => write!(f, "{pods}"),
            Self::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}

/// As a manifest spells it.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MinAvailable(amount) => write!(f, "minAvailable: {amount}"),
            Self::MaxUnavailable(amount) => write!(f, "maxUnavailable: {amount}"),
            Self::Neither => f.write_str("neither minAvailable nor maxUnavailable"),
        }
    }
}

impl Object {
    pub fn pdb(&self) -> Option<&Pdb> {
        self.row()
    }
}

wire! {
    struct WirePdb<'a> {
        metadata: Meta<'a> = 1,
        spec: Spec<'a> = 2,
        status: WireStatus<'a> = 3,
    }

    struct Spec<'a> {
        min_available: Option<IntOrString<'a>> = 1,
        selector: Option<LabelSelector<'a>> = 2,
        max_unavailable: Option<IntOrString<'a>> = 3,
        unhealthy_pod_eviction_policy: Str<'a> = 4,
    }

    struct WireStatus<'a> {
        observed_generation: i64 = 1,
        disrupted_pods: BTreeMap<Str<'a>, WireTime> = 2,
        disruptions_allowed: i32 = 3,
        current_healthy: i32 = 4,
        desired_healthy: i32 = 5,
        expected_pods: i32 = 6,
        conditions: Vec<WireCondition<'a>> = 7,
    }
}

fn decode<'a>(payload: Payload<'a>, Resource { version, .. }: &Resource) -> Result<(Meta<'a>, Body), Error> {
    let WirePdb { metadata, spec, status } = payload.parse()?;
    let selector = spec.selector.map(LabelSelector::row).transpose()?;
    let pdb = Pdb {
        // An empty selector matched no pod in v1beta1, and matches them all in v1.
        selector: selector.filter(|selector| version != "v1beta1" || !selector.0.is_empty()),
        rule: match (spec.min_available, spec.max_unavailable) {
            (Some(least), None) => Rule::MinAvailable(amount("minAvailable", least)?),
            (None, Some(most)) => Rule::MaxUnavailable(amount("maxUnavailable", most)?),
            (None, None) => Rule::Neither,
            (Some(_), Some(_)) => {
                return Err(Error::Invalid("minAvailable and maxUnavailable cannot both be set".into()));
            }
        },
        always_allows_unhealthy: spec.unhealthy_pod_eviction_policy == "AlwaysAllow",
        status: status.row(),
    };
    Ok((metadata, Body::of(pdb)))
}

impl WireStatus<'_> {
    fn row(self) -> Option<BudgetStatus> {
        let count = |count: i32| count.try_into().unwrap_or(0);
        // A controller that fails from the start writes a condition, and no generation.
        (self.observed_generation > 0 || !self.conditions.is_empty()).then(|| BudgetStatus {
            observed_generation: self.observed_generation,
            counts: PodCounts {
                allowed: count(self.disruptions_allowed),
                healthy: count(self.current_healthy),
                desired: count(self.desired_healthy),
                expected: count(self.expected_pods),
            },
            disrupted_pods: self.disrupted_pods.into_keys().map(Text::from).collect(),
            conditions: self.conditions.into_iter().map(WireCondition::row).collect(),
        })
    }
}

/// Refuses what the API server refuses, which only a manifest can hold.
fn amount(field: &str, value: IntOrString) -> Result<Amount, Error> {
    let IntOrString { is_string, number, string } = value;
    let string = string.as_str();
    if !is_string {
        return number.try_into().map(Amount::Pods).map_err(|_| Error::Invalid(format!("{field} cannot be negative")));
    }
    let percent = string.strip_suffix('%').and_then(|percent| percent.parse().ok()).filter(|percent| *percent <= 100);
    percent.map(Amount::Percent).ok_or_else(|| {
        Error::Invalid(format!("{field} {string:?} is neither a number without quotes nor a percentage up to 100%"))
    })
}

#[cfg(test)]
mod tests;
