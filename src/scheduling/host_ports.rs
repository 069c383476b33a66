//! Host ports: the plugin `nodeports`.

use super::cohort::Cohort;
use super::host::Host;
use super::refusal::Refusal;
use crate::kinds::pod::containers::HostPort;
use crate::kinds::pod::spec::PodSpec;

pub fn refusal(spec: &PodSpec, host: &Host, cohorts: &[Cohort<'_>]) -> Option<Refusal> {
    if spec.host_ports.is_empty() {
        return None;
    }
    host.pods.iter().find_map(|&other| clash(spec, &cohorts[other].pod.spec)).cloned().map(Refusal::HostPort)
}

/// A port of `spec` that `other` takes too.
pub fn clash<'a>(spec: &'a PodSpec, other: &PodSpec) -> Option<&'a HostPort> {
    let overlap = |a: &HostPort, b: &HostPort| {
        (a.port, &a.protocol) == (b.port, &b.protocol)
            && (a.address == b.address || a.address.is_empty() || b.address.is_empty())
    };
    spec.host_ports.iter().find(|port| other.host_ports.iter().any(|taken| overlap(port, taken)))
}
