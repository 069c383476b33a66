//! The workloads that would have no ready pod for a while, because all that they have are on the nodes being drained.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::remark::Remark;
use crate::advice::counted;
use crate::checks::Context;
use crate::checks::pdb::{is_drained, is_healthy, scaled_owner};
use crate::kinds::{Builtin, Object};
use crate::model::{Kind, ObjectRef, Text};

/// Kinds whose pods serve nobody, or only their own node.
const NOT_SERVICES: [&str; 2] = ["Job", "DaemonSet"];

pub struct Workloads<'s> {
    all: Vec<Serving<'s>>,
    by_node: HashMap<&'s Text, Vec<usize>>,
}

struct Serving<'s> {
    name: (&'s Text, &'s Kind, &'s Text),
    /// The node of each of its ready pods.
    nodes: Vec<&'s Text>,
    /// A budget does not let all of them go at once.
    is_kept_up: bool,
}

impl<'s> Workloads<'s> {
    pub fn new(context: &Context<'s>) -> Self {
        let allowed = context.pdb().guarded_pods().map(|guarded| {
            let allowed = guarded.budget.allowed().filter(|_| !guarded.is_shared).unwrap_or(0);
            (std::ptr::from_ref(guarded.pod), allowed as usize)
        });
        let allowed: HashMap<_, _> = allowed.collect();
        let owned = context.state.all(Builtin::Pod.kind()).filter(|pod| is_healthy(pod) && is_drained(pod));
        let owned = owned.filter_map(|pod| {
            let (kind, name) = scaled_owner(context.state, pod).0?;
            (!NOT_SERVICES.contains(&kind.name())).then_some(((&pod.namespace, kind, name), pod))
        });
        let serving = |(name, pods): (_, Vec<&'s Object>)| Serving {
            name,
            nodes: pods.iter().filter_map(|pod| Some(&pod.pod()?.node)).collect(),
            is_kept_up: pods.iter().all(|&pod| allowed.get(&std::ptr::from_ref(pod)).is_some_and(|&n| n < pods.len())),
        };
        let all = owned.into_group_map().into_iter().map(serving).filter(|serving| !serving.is_kept_up).collect_vec();
        let mut by_node = HashMap::<_, Vec<_>>::default();
        for (index, serving) in all.iter().enumerate() {
            serving.nodes.first().into_iter().for_each(|&node| by_node.entry(node).or_default().push(index));
        }
        Self { all, by_node }
    }

    pub fn downtime(&self, nodes: &[&Text]) -> Vec<Remark> {
        let drained: HashSet<&Text> = nodes.iter().copied().collect();
        let present = nodes.iter().filter_map(|node| self.by_node.get(node)).flatten().map(|&index| &self.all[index]);
        let remark = |&Serving { name: (namespace, kind, name), ref nodes, .. }: &Serving<'_>| {
            let place = if nodes.iter().all_equal() { nodes[0].to_string() } else { "these nodes".into() };
            let (reason, has) = match nodes.len() {
                1 => ("sole-replica", "Its only ready pod is".into()),
                pods => ("all-on-node", format!("Its {} are all", counted(pods, "ready pod"))),
            };
            let object = ObjectRef { namespace: namespace.clone(), kind: kind.clone(), name: name.clone() };
            Remark { object, reason, message: format!("{has} on {place}, so it is down until a replacement is ready.") }
        };
        present.filter(|serving| serving.nodes.iter().all(|node| drained.contains(node))).map(remark).sorted().collect()
    }
}
