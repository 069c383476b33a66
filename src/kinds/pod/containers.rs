//! What a pod's containers take of a node: resources, and host ports.

use std::collections::BTreeMap;
use std::fmt;

use crate::kinds::quantity::{CPU, MEMORY, Quantities, ResourceList, quantities, values};
use crate::kinds::wire::{Str, wire};
use crate::model::{Shared, Text, pooled};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HostPort {
    pub port: i32,
    pub protocol: Text,
    /// Empty for every address.
    pub address: Text,
}

pooled!(HostPort);

impl fmt::Display for HostPort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.port, self.protocol)
    }
}

wire! {
    pub struct WireContainer<'a> {
        name: Str<'a> = 1,
        ports: Vec<WirePort<'a>> = 6,
        resources: WireResources<'a> = 8,
        restart_policy: Str<'a> = 24,
    }

    pub struct WirePort<'a> {
        host_port: i32 = 2,
        protocol: Str<'a> = 4,
        #[serde(rename = "hostIP")]
        host_ip: Str<'a> = 5,
    }

    pub struct WireResources<'a> {
        limits: ResourceList<'a> = 1,
        requests: ResourceList<'a> = 2,
    }
}

impl WireContainer<'_> {
    /// Of an init container: it keeps running beside the others.
    fn is_sidecar(&self) -> bool {
        self.restart_policy == "Always"
    }
}

impl WireResources<'_> {
    /// A limit stands in for a missing request. The API server fills that in for a pod, and not for a template.
    fn requested(&self) -> impl Iterator<Item = (&str, i64)> {
        values(&self.requests).chain(values(&self.limits).filter(|(name, _)| !self.requests.contains_key(*name)))
    }

    fn names(&self, resource: &str) -> bool {
        self.requests.contains_key(resource) || self.limits.contains_key(resource)
    }
}

type Sums<'a> = BTreeMap<&'a str, i64>;

fn add<'a>(sums: &mut Sums<'a>, amounts: impl Iterator<Item = (&'a str, i64)>) {
    for (name, value) in amounts {
        let sum = sums.entry(name).or_default();
        *sum = sum.saturating_add(value);
    }
}

fn raise<'a>(sums: &mut Sums<'a>, floors: Sums<'a>) {
    for (name, floor) in floors {
        let sum = sums.entry(name).or_default();
        *sum = floor.max(*sum);
    }
}

/// As `PodRequests` in component-helpers' `resource/helpers.go`.
pub fn requests(
    containers: &[WireContainer],
    init_containers: &[WireContainer],
    of_pod: &WireResources,
    overhead: &ResourceList,
) -> Quantities {
    let (mut running, mut starting) = (Sums::new(), Sums::new());
    for container in init_containers {
        if container.is_sidecar() {
            add(&mut running, container.resources.requested());
        } else {
            let mut with_sidecars = running.clone();
            add(&mut with_sidecars, container.resources.requested());
            raise(&mut starting, with_sidecars);
        }
    }
    add(&mut running, containers.iter().flat_map(|container| container.resources.requested()));
    raise(&mut running, starting);
    let is_pod_level = |name: &str| name == CPU || name == MEMORY || name.starts_with("hugepages-");
    for (name, value) in of_pod.requested().filter(|(name, _)| is_pod_level(name)) {
        // A pod's own limit stands in for its request only where no container has one.
        if of_pod.requests.contains_key(name) || !running.contains_key(name) {
            running.insert(name, value);
        }
    }
    add(&mut running, values(overhead));
    quantities(running.into_iter().filter(|&(_, value)| value > 0))
}

fn lasting<'a>(all: &'a [WireContainer], init: &'a [WireContainer]) -> impl Iterator<Item = &'a WireContainer<'a>> {
    all.iter().chain(init.iter().filter(|container| container.is_sidecar()))
}

/// The containers that the autoscaler's `replica_calculator.go` would find without a request.
pub fn lacking_request(
    all: &[WireContainer],
    init: &[WireContainer],
    of_pod: &WireResources,
    resource: &str,
) -> Shared<Text> {
    let lacking =
        lasting(all, init).filter(|container| !container.resources.names(resource) && !of_pod.names(resource));
    lacking.map(|container| Text::identifier(&container.name)).collect()
}

/// As `GetHostPorts` in the scheduler's `util/utils.go`.
pub fn host_ports(all: &[WireContainer], init: &[WireContainer]) -> Shared<HostPort> {
    let row = |port: &WirePort| HostPort {
        port: port.host_port,
        protocol: Text::identifier(if port.protocol.is_empty() { "TCP" } else { &port.protocol }),
        address: Text::identifier(if port.host_ip == "0.0.0.0" { "" } else { &port.host_ip }),
    };
    lasting(all, init).flat_map(|container| &container.ports).filter(|port| port.host_port > 0).map(row).collect()
}
