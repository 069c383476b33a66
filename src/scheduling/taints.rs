//! Cordons and taints: the plugins `nodeunschedulable` and `tainttoleration`.

use std::sync::LazyLock;

use super::host::Host;
use super::refusal::Refusal;
use crate::kinds::pod::spec::PodSpec;
use crate::kinds::taint::Taint;

/// What the node lifecycle controller puts on a cordoned node.
pub static CORDON: LazyLock<Taint> = LazyLock::new(|| Taint::no_schedule("node.kubernetes.io/unschedulable"));

impl Host {
    /// The scheduler would bind a pod that tolerates everything to a node that is down, but it would not run there.
    pub fn closure(&self, spec: &PodSpec) -> Option<Refusal> {
        if self.is_down {
            return Some(Refusal::Down);
        }
        (self.is_cordoned && !spec.tolerates(&CORDON)).then_some(Refusal::Cordoned)
    }
}

pub fn refusal(spec: &PodSpec, host: &Host) -> Option<Refusal> {
    host.taints.iter().find(|taint| !spec.tolerates(taint)).cloned().map(Refusal::Taint)
}
