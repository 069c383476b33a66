//! Finds the pods that a pod's rules are about, and those whose rules are about it, without trying every pair.

use std::cell::OnceCell;

use foldhash::HashMap;
use itertools::Itertools;

use super::cohort::{Cohort, CohortId, Likeness};
use super::host_ports;
use crate::kinds::Builtin;
use crate::kinds::pod::peers::{PeerSelector, PodTerm};
use crate::model::{Test, Text};
use crate::state::State;

/// The cohorts that bear on where one cohort's pods may go. It may be among them itself.
#[derive(Default)]
pub struct Peers {
    pub rivals: Vec<Rivals>,
    /// Those that match all of its affinity terms.
    pub anchors: Vec<CohortId>,
    /// Those that each of its spread constraints counts.
    pub counted: Vec<Vec<CohortId>>,
    /// A rule selects namespaces by labels that cannot be read.
    pub lacks_namespaces: bool,
}

/// The cohorts with which a pod cannot share a domain.
pub struct Rivals {
    /// Empty for those that want the same host port.
    pub topology_key: Text,
    /// Each with whether the pod's own rule is what parts them.
    pub cohorts: Vec<(CohortId, bool)>,
}

type Label = (Text, Text);

pub struct PeerIndex {
    by_label: HashMap<Label, Vec<CohortId>>,
    /// Cohorts with anti-affinity, by a label without which it does not concern a pod. `None` where there is none.
    repelling: HashMap<Option<Label>, Vec<CohortId>>,
    with_host_ports: Vec<CohortId>,
    found: Vec<OnceCell<Box<Peers>>>,
}

impl PeerIndex {
    pub fn new(cohorts: &[Cohort<'_>]) -> Self {
        let all = || cohorts.iter().map(|cohort| &cohort.pod).enumerate();
        let mut index = Self {
            by_label: HashMap::default(),
            repelling: HashMap::default(),
            with_host_ports: all().filter(|(_, pod)| !pod.spec.host_ports.is_empty()).map(|(id, _)| id).collect(),
            found: cohorts.iter().map(|_| OnceCell::new()).collect(),
        };
        // Only the labels that some rule asks for are worth the memory.
        for (_, pod) in all() {
            let terms = pod.spec.affinity.iter().chain(&*pod.spec.anti_affinity).map(|term| &term.pods);
            for label in terms.chain(pod.spec.spread.iter().map(|spread| &spread.pods)).flat_map(demands).flatten() {
                index.by_label.entry(label).or_default();
            }
        }
        for (id, pod) in all() {
            for label in pod.labels.iter() {
                index.by_label.get_mut(label).into_iter().for_each(|cohorts| cohorts.push(id));
            }
        }
        for (id, pod) in all() {
            for term in pod.spec.anti_affinity.iter() {
                let labels = index.rarest(&term.pods).map_or(vec![None], |any| any.into_iter().map(Some).collect());
                labels.into_iter().for_each(|label| index.repelling.entry(label).or_default().push(id));
            }
        }
        index
    }

    /// Labels of which a selected pod has one.
    fn rarest(&self, pods: &PeerSelector) -> Option<Vec<Label>> {
        demands(pods).min_by_key(|labels| labels.iter().map(|label| self.by_label[label].len()).sum::<usize>())
    }

    fn suspects(&self, pods: &PeerSelector) -> Vec<CohortId> {
        match self.rarest(pods) {
            Some(labels) => labels.iter().dedup().flat_map(|label| &self.by_label[label]).copied().collect(),
            None => (0..self.found.len()).collect(),
        }
    }

    pub fn peers(&self, state: &State, cohorts: &[Cohort<'_>], id: CohortId) -> &Peers {
        self.found[id].get_or_init(|| Box::new(self.find(state, cohorts, &cohorts[id].pod)))
    }

    fn find(&self, state: &State, cohorts: &[Cohort<'_>], pod: &Likeness) -> Peers {
        let mut peers = Peers::default();
        let mut selects = |term: &PodTerm, owner: &Likeness, other: &Likeness| {
            let is_selected = selects(state, term, owner, other);
            peers.lacks_namespaces |= is_selected.is_none();
            is_selected.unwrap_or(true)
        };
        let mut rivals = Vec::new();
        for term in pod.spec.anti_affinity.iter() {
            let selected = self.suspects(&term.pods).into_iter().filter(|&id| selects(term, pod, &cohorts[id].pod));
            rivals.extend(selected.map(|id| (&term.topology_key, id, true)));
        }
        let labels = pod.labels.iter().cloned().map(Some).chain([None]);
        for &id in labels.filter_map(|label| self.repelling.get(&label)).flatten() {
            let other = &cohorts[id].pod;
            let terms = other.spec.anti_affinity.iter().filter(|term| selects(term, other, pod));
            rivals.extend(terms.map(|term| (&term.topology_key, id, false)));
        }
        let node = Text::EMPTY;
        if !pod.spec.host_ports.is_empty() {
            let clashes = |&&id: &&CohortId| host_ports::clash(&pod.spec, &cohorts[id].pod.spec).is_some();
            rivals.extend(self.with_host_ports.iter().filter(clashes).map(|&id| (&node, id, true)));
        }
        if let Some(first) = pod.spec.affinity.first() {
            peers.anchors = self.suspects(&first.pods);
            peers.anchors.retain(|&id| pod.spec.affinity.iter().all(|term| selects(term, pod, &cohorts[id].pod)));
        }

        rivals.sort_unstable_by_key(|&(key, id, is_own)| (key, id, !is_own));
        rivals.dedup_by_key(|&mut (key, id, _)| (key, id));
        let of_key = |same: &[(&Text, CohortId, bool)]| Rivals {
            topology_key: same[0].0.clone(),
            cohorts: same.iter().map(|&(_, id, is_own)| (id, is_own)).collect(),
        };
        peers.rivals = rivals.chunk_by(|a, b| a.0 == b.0).map(of_key).collect();
        peers.counted = pod.spec.spread.iter().map(|spread| self.counted(&spread.pods, cohorts, pod)).collect();
        peers
    }

    /// As `countPodsMatchSelector` in `podtopologyspread/common.go`, for which an empty selector counts nothing.
    fn counted(&self, pods: &PeerSelector, cohorts: &[Cohort<'_>], pod: &Likeness) -> Vec<CohortId> {
        if pods.is_empty(&pod.labels) {
            return Vec::new();
        }
        let is_counted = |other: &Likeness| {
            other.namespace == pod.namespace && !other.is_terminating && pods.matches(&pod.labels, &other.labels)
        };
        self.suspects(pods).into_iter().filter(|&id| is_counted(&cohorts[id].pod)).collect()
    }
}

/// For each `In` of the selector, the labels that would meet it.
fn demands(pods: &PeerSelector) -> impl Iterator<Item = Vec<Label>> {
    pods.selector.iter().flat_map(|selector| &selector.0).filter_map(|requirement| match &requirement.test {
        Test::In(values) => Some(values.iter().map(|value| (requirement.key.clone(), value.clone())).collect()),
        _ => None,
    })
}

/// Whether `owner`'s term is about `other`. `None` if that depends on a namespace that cannot be read.
fn selects(state: &State, term: &PodTerm, owner: &Likeness, other: &Likeness) -> Option<bool> {
    let has_labels = || term.pods.matches(&owner.labels, &other.labels);
    match &term.namespace_selector {
        None if term.namespaces.is_empty() => Some(owner.namespace == other.namespace && has_labels()),
        _ if term.namespaces.contains(&other.namespace) => Some(has_labels()),
        Some(selector) if selector.0.is_empty() => Some(has_labels()),
        Some(selector) if has_labels() => {
            let namespace = state.lookup(Builtin::Namespace.kind(), "", &other.namespace).found()?;
            Some(selector.matches(&namespace.labels))
        }
        _ => Some(false),
    }
}
