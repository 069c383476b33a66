//! A pod's hard rules about other pods: affinity, anti-affinity and topology spread.

use crate::kinds::wire::{LabelSelector, Str, wire};
use crate::model::{Labels, Selector, Shared, Text, pooled};

/// The pods that a rule is about, by their labels.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PeerSelector {
    /// `None` selects no pod.
    pub selector: Option<Selector>,
    /// `matchLabelKeys`, which the API server merges into a pod's selector and not into a template's.
    alike_in: Shared<Text>,
    unlike_in: Shared<Text>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PodTerm {
    pub pods: PeerSelector,
    /// With no `namespace_selector` either, it is about the pod's own namespace.
    pub namespaces: Shared<Text>,
    pub namespace_selector: Option<Selector>,
    pub topology_key: Text,
}

/// A constraint with `whenUnsatisfiable: DoNotSchedule`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Spread {
    pub pods: PeerSelector,
    pub topology_key: Text,
    pub max_skew: i32,
    pub min_domains: i32,
    pub honors_affinity: bool,
    pub honors_taints: bool,
}

pooled!(PodTerm, Spread);

impl PeerSelector {
    /// Whether it asks for no label at all, once the keys that the pod has are merged in.
    pub fn is_empty(&self, own: &Labels) -> bool {
        self.selector.as_ref().is_none_or(|selector| selector.0.is_empty())
            && self.alike_in.iter().all(|key| own.get(key).is_none())
    }

    /// `own` are the labels of the pod that has the rule.
    pub fn matches(&self, own: &Labels, other: &Labels) -> bool {
        let is_alike = |key: &Text| own.get(key).map(|value| other.get(key) == Some(value));
        self.selector.as_ref().is_some_and(|selector| selector.matches(other))
            && self.alike_in.iter().all(|key| is_alike(key) != Some(false))
            && self.unlike_in.iter().all(|key| is_alike(key) != Some(true))
    }
}

wire! {
    pub struct WirePodAffinity<'a> {
        required_during_scheduling_ignored_during_execution: Vec<WirePodTerm<'a>> = 1,
    }

    pub struct WirePodTerm<'a> {
        label_selector: Option<LabelSelector<'a>> = 1,
        namespaces: Vec<Str<'a>> = 2,
        topology_key: Str<'a> = 3,
        namespace_selector: Option<LabelSelector<'a>> = 4,
        match_label_keys: Vec<Str<'a>> = 5,
        mismatch_label_keys: Vec<Str<'a>> = 6,
    }

    pub struct WireSpread<'a> {
        max_skew: i32 = 1,
        topology_key: Str<'a> = 2,
        when_unsatisfiable: Str<'a> = 3,
        label_selector: Option<LabelSelector<'a>> = 4,
        min_domains: i32 = 5,
        node_affinity_policy: Str<'a> = 6,
        node_taints_policy: Str<'a> = 7,
        match_label_keys: Vec<Str<'a>> = 8,
    }
}

fn texts(strings: Vec<Str>) -> Shared<Text> {
    strings.into_iter().map(Text::from).collect()
}

/// Only a manifest can have a malformed selector, and no pod is ever made from it.
fn selector(wire: Option<LabelSelector>) -> Option<Selector> {
    wire?.row().ok()
}

impl WirePodAffinity<'_> {
    pub fn rows(self) -> Shared<PodTerm> {
        let row = |term: WirePodTerm| PodTerm {
            pods: PeerSelector {
                selector: selector(term.label_selector),
                alike_in: texts(term.match_label_keys),
                unlike_in: texts(term.mismatch_label_keys),
            },
            namespaces: texts(term.namespaces),
            namespace_selector: selector(term.namespace_selector),
            topology_key: Text::sentence(&term.topology_key),
        };
        self.required_during_scheduling_ignored_during_execution.into_iter().map(row).collect()
    }
}

impl WireSpread<'_> {
    pub fn row(self) -> Option<Spread> {
        (self.when_unsatisfiable == "DoNotSchedule").then(|| Spread {
            pods: PeerSelector {
                selector: selector(self.label_selector),
                alike_in: texts(self.match_label_keys),
                unlike_in: Shared::EMPTY,
            },
            topology_key: Text::sentence(&self.topology_key),
            max_skew: self.max_skew,
            min_domains: self.min_domains.max(1),
            honors_affinity: self.node_affinity_policy != "Ignore",
            honors_taints: self.node_taints_policy == "Honor",
        })
    }
}
