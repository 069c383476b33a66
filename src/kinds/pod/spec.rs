//! What a pod or a pod template asks of the scheduler. The pods of one template share one row.

use std::ops::Deref;
use std::sync::LazyLock;
use std::time::Duration;

use super::containers::{HostPort, WireContainer, WireResources, host_ports, lacking_request, requests};
use super::peers::{PodTerm, Spread, WirePodAffinity, WireSpread};
use super::volumes::PodVolume;
use crate::kinds::node_selector::{NodeSelector, WireNodeSelector};
use crate::kinds::quantity::{CPU, MEMORY, Quantities, ResourceList, quantities, values};
use crate::kinds::taint::{Taint, Toleration, WireToleration};
use crate::kinds::wire::{Map, Str, wire};
use crate::model::{Labels, Shared, Text, pooled};

/// A [`PodSpec`] in one word.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SharedSpec(Shared<PodSpec>);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PodSpec {
    /// Of the whole pod, as the scheduler adds them up.
    pub requests: Quantities,
    /// The part of them that its RuntimeClass adds.
    pub overhead: Quantities,
    /// The containers that request no CPU, which leaves an autoscaler no utilization to work out.
    pub without_cpu_request: Shared<Text>,
    pub without_memory_request: Shared<Text>,
    pub node_selector: Labels,
    /// A node must match each. A pod or a template has at most one.
    pub node_affinity: Shared<NodeSelector>,
    pub pin: Pin,
    pub tolerations: Shared<Toleration>,
    pub host_ports: Shared<HostPort>,
    pub affinity: Shared<PodTerm>,
    pub anti_affinity: Shared<PodTerm>,
    pub spread: Shared<Spread>,
    /// 0 in a template, since admission works it out from the class.
    pub priority: i32,
    pub never_preempts: bool,
    /// Empty for the default scheduler.
    pub scheduler: Text,
    pub scheduling_gates: Shared<Text>,
    /// It claims devices through dynamic resource allocation.
    pub has_resource_claims: bool,
    grace_seconds: Option<u32>,
}

/// The one node on which a pod may run, as a DaemonSet's pods have.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Pin {
    #[default]
    None,
    /// The node that it is on. Its name is left out so that the row can be shared.
    OwnNode,
    Node(Text),
}

pooled!(PodSpec);

impl From<PodSpec> for SharedSpec {
    fn from(spec: PodSpec) -> Self {
        Self(Shared::one(spec))
    }
}

impl Deref for SharedSpec {
    type Target = PodSpec;

    fn deref(&self) -> &PodSpec {
        static UNSET: LazyLock<PodSpec> = LazyLock::new(PodSpec::default);
        self.0.first().unwrap_or_else(|| &UNSET)
    }
}

impl PodSpec {
    pub fn grace_period(&self) -> Duration {
        Duration::from_secs(self.grace_seconds.unwrap_or(30).into())
    }

    /// The one node for which a pod that is not yet on it is meant.
    pub fn only_node(&self) -> Option<&Text> {
        if let Pin::Node(node) = &self.pin { Some(node) } else { None }
    }

    pub fn is_pinned(&self) -> bool {
        self.pin != Pin::None
    }

    pub fn tolerates(&self, taint: &Taint) -> bool {
        self.tolerations.iter().any(|toleration| toleration.tolerates(taint))
    }
}

wire! {
    pub struct WireSpec<'a> {
        volumes: Vec<PodVolume<'a>> = 1,
        containers: Vec<WireContainer<'a>> = 2,
        termination_grace_period_seconds: Option<i64> = 4,
        node_selector: Map<'a> = 7,
        node_name: Str<'a> = 10,
        affinity: WireAffinity<'a> = 18,
        scheduler_name: Str<'a> = 19,
        init_containers: Vec<WireContainer<'a>> = 20,
        tolerations: Vec<WireToleration<'a>> = 22,
        priority: i32 = 25,
        preemption_policy: Str<'a> = 31,
        overhead: ResourceList<'a> = 32,
        topology_spread_constraints: Vec<WireSpread<'a>> = 33,
        scheduling_gates: Vec<WireName<'a>> = 38,
        resource_claims: Vec<WireName<'a>> = 39,
        resources: WireResources<'a> = 40,
    }

    pub struct WireAffinity<'a> {
        node_affinity: WireNodeAffinity<'a> = 1,
        pod_affinity: WirePodAffinity<'a> = 2,
        pod_anti_affinity: WirePodAffinity<'a> = 3,
    }

    pub struct WireNodeAffinity<'a> {
        required_during_scheduling_ignored_during_execution: Option<WireNodeSelector<'a>> = 1,
    }

    pub struct WireName<'a> {
        name: Str<'a> = 1,
    }
}

impl WireSpec<'_> {
    /// Takes the selectors out, and leaves the containers, the volumes and the node's name.
    pub fn of_pod(&mut self) -> SharedSpec {
        let required = &self.affinity.node_affinity.required_during_scheduling_ignored_during_execution;
        let pin = match required.as_ref().and_then(WireNodeSelector::only_node) {
            Some(node) if self.node_name == node => Pin::OwnNode,
            Some(node) => Pin::Node(Text::name(node)),
            None => Pin::None,
        };
        self.row(pin)
    }

    /// A template that names a node sends its pods there, past the scheduler.
    pub fn of_template(&mut self) -> SharedSpec {
        if self.node_name.is_empty() { self.of_pod() } else { self.row(Pin::Node(Text::name(&self.node_name))) }
    }

    fn row(&mut self, pin: Pin) -> SharedSpec {
        let WireAffinity { node_affinity, pod_affinity, pod_anti_affinity } = std::mem::take(&mut self.affinity);
        let required = node_affinity.required_during_scheduling_ignored_during_execution;
        let lacking = |resource| lacking_request(&self.containers, &self.init_containers, &self.resources, resource);
        let scheduler = Some(self.scheduler_name.as_str()).filter(|name| *name != "default-scheduler");
        SharedSpec::from(PodSpec {
            requests: requests(&self.containers, &self.init_containers, &self.resources, &self.overhead),
            overhead: quantities(values(&self.overhead)),
            without_cpu_request: lacking(CPU),
            without_memory_request: lacking(MEMORY),
            node_selector: std::mem::take(&mut self.node_selector).into_iter().collect(),
            node_affinity: required.map(|required| required.row(pin == Pin::None)).into_iter().collect(),
            pin,
            tolerations: self.tolerations.iter().map(WireToleration::row).collect(),
            host_ports: host_ports(&self.containers, &self.init_containers),
            affinity: pod_affinity.rows(),
            anti_affinity: pod_anti_affinity.rows(),
            spread: self.topology_spread_constraints.drain(..).filter_map(WireSpread::row).collect(),
            priority: self.priority,
            never_preempts: self.preemption_policy == "Never",
            scheduler: Text::identifier(scheduler.unwrap_or_default()),
            scheduling_gates: self.scheduling_gates.iter().map(|gate| Text::identifier(&gate.name)).collect(),
            has_resource_claims: !self.resource_claims.is_empty(),
            grace_seconds: self.termination_grace_period_seconds.map(|s| s.clamp(0, u32::MAX.into()) as u32),
        })
    }
}
