//! Which pods are on which nodes, and the room that they leave. Pods can be moved about in it, to try things out.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;
use itertools::Itertools;

use super::cohort::{Cohort, CohortId, Likeness};
use super::doubt::Doubt;
use super::host::{Host, HostId, remove_one};
use super::peers::{PeerIndex, Peers};
use super::reach::{Reach, ReachKey};
use super::resources::{Dimension, UNLIMITED};
use super::taints::CORDON;
use super::topology::Topology;
use super::{replacement, volumes};
use crate::kinds::csi_node::CsiNode;
use crate::kinds::quantity::{CPU, MEMORY, PODS};
use crate::kinds::{Builtin, Object};
use crate::model::Text;
use crate::state::{Lookup, State};

pub struct Placement<'s> {
    state: &'s State,
    pub hosts: Vec<Host>,
    pub cohorts: Vec<Cohort<'s>>,
    /// CPU, memory and pods are the first three.
    pub dimensions: Vec<Dimension>,
    pub(super) lowest_priority: i32,
    /// Files that may be part of a cluster hold only one.
    pub(super) lacks_nodes: bool,
    host_ids: HashMap<Text, HostId>,
    cohort_ids: HashMap<Likeness, CohortId>,
    dimension_ids: HashMap<Dimension, usize>,
    lacks_csi_nodes: bool,
    derived: OnceCell<Derived>,
}

/// Worked out when first asked for. It holds while pods move, and until a host or a cohort is added.
struct Derived {
    peers: PeerIndex,
    topologies: RefCell<HashMap<Text, Rc<Topology>>>,
    reaches: RefCell<HashMap<ReachKey, Rc<Reach>>>,
    reach_of: Vec<OnceCell<Rc<Reach>>>,
}

impl<'s> Placement<'s> {
    pub fn new(state: &'s State) -> Self {
        let mut placement = Self {
            state,
            hosts: Vec::new(),
            cohorts: Vec::new(),
            dimensions: Vec::new(),
            lowest_priority: i32::MAX,
            lacks_nodes: state.is_partial() && state.count(Builtin::Node.kind()) == 1,
            host_ids: HashMap::default(),
            cohort_ids: HashMap::default(),
            dimension_ids: HashMap::default(),
            lacks_csi_nodes: false,
            derived: OnceCell::new(),
        };
        for resource in [CPU, MEMORY, PODS] {
            placement.dimension(Dimension::Resource(resource.into()));
        }
        state.all(Builtin::Node.kind()).for_each(|node| placement.add_node(node));
        for object in state.all(Builtin::Pod.kind()) {
            let Some((pod, likeness)) = object.pod().filter(|pod| !pod.is_finished()).zip(Likeness::of(object)) else {
                continue;
            };
            let id = placement.cohort(likeness);
            if let Some(host) = placement.host(&pod.node) {
                placement.lowest_priority = placement.lowest_priority.min(pod.spec.priority);
                placement.place(id, host);
            }
        }
        placement
    }

    pub fn host(&self, node: &Text) -> Option<HostId> {
        self.host_ids.get(node).copied()
    }

    /// That of a pod which has not finished, whether it is on a node or waits for one.
    pub fn cohort_of(&self, pod: &Object) -> Option<CohortId> {
        self.cohort_ids.get(&Likeness::of(pod)?).copied()
    }

    /// The cohort of the pod that would replace this one. `owner` is its controller, if that is known.
    pub fn add_replacement(&mut self, pod: &Object, owner: Option<&Object>) -> Option<CohortId> {
        replacement::of(pod, owner, &self.hosts).map(|likeness| self.cohort(likeness))
    }

    pub fn add_host(&mut self, host: Host) -> HostId {
        let id = self.hosts.len();
        host.pods.iter().for_each(|&cohort| self.cohorts[cohort].hosts.push(id));
        self.host_ids.insert(host.name.clone(), id);
        self.hosts.push(host);
        self.derived.take();
        id
    }

    pub fn place(&mut self, id: CohortId, host: HostId) {
        self.hosts[host].add(id, &self.cohorts[id]);
        self.cohorts[id].hosts.push(host);
    }

    pub fn remove(&mut self, id: CohortId, host: HostId) {
        self.hosts[host].remove(id, &self.cohorts[id]);
        remove_one(&mut self.cohorts[id].hosts, &host);
    }

    pub fn peers(&self, id: CohortId) -> &Peers {
        self.derived().peers.peers(self.state, &self.cohorts, id)
    }

    pub fn topology(&self, key: &Text) -> Rc<Topology> {
        let mut topologies = self.derived().topologies.borrow_mut();
        topologies.entry(key.clone()).or_insert_with(|| Rc::new(Topology::new(key, &self.hosts))).clone()
    }

    pub fn reach(&self, id: CohortId) -> &Rc<Reach> {
        let (derived, cohort) = (self.derived(), &self.cohorts[id]);
        derived.reach_of[id].get_or_init(|| {
            let mut reaches = derived.reaches.borrow_mut();
            let number = reaches.len();
            let reach = reaches.entry(ReachKey::of(cohort));
            reach.or_insert_with(|| Rc::new(Reach::new(number, cohort, &self.hosts))).clone()
        })
    }

    fn derived(&self) -> &Derived {
        self.derived.get_or_init(|| Derived {
            peers: PeerIndex::new(&self.cohorts),
            topologies: RefCell::default(),
            reaches: RefCell::default(),
            reach_of: vec![OnceCell::new(); self.cohorts.len()],
        })
    }

    fn add_node(&mut self, object: &Object) {
        let Some(node) = object.node() else { return };
        let is_sized = !node.allocatable.is_empty();
        let id = self.add_host(Host {
            name: object.name.clone(),
            labels: object.labels.clone(),
            taints: node.taints.iter().filter(|taint| !node.cordoned || **taint != *CORDON).cloned().collect(),
            is_down: node.down,
            is_cordoned: node.cordoned,
            is_sized,
            free: self.dimensions.iter().map(|dimension| unstated(dimension, is_sized)).collect(),
            pods: Vec::new(),
            attached: Vec::new(),
        });
        let csi_node = self.state.lookup(Builtin::CsiNode.kind(), "", &object.name);
        self.lacks_csi_nodes |= matches!(csi_node, Lookup::Unknown) && self.state.count(Builtin::CsiNode.kind()) == 0;
        let limits = csi_node.found().and_then(Object::row::<CsiNode>).map_or(&[][..], |row| &row.attach_limits);
        let limits = limits.iter().map(|limit| (Dimension::Attachments(limit.resource.clone()), limit.value));
        let resources = node.allocatable.iter().map(|held| (Dimension::Resource(held.resource.clone()), held.value));
        for (dimension, value) in resources.chain(limits) {
            let dimension = self.dimension(dimension);
            self.hosts[id].free[dimension] = value;
        }
    }

    fn dimension(&mut self, dimension: Dimension) -> usize {
        *self.dimension_ids.entry(dimension).or_insert_with_key(|dimension| {
            self.hosts.iter_mut().for_each(|host| host.free.push(unstated(dimension, host.is_sized)));
            self.dimensions.push(dimension.clone());
            self.dimensions.len() - 1
        })
    }

    fn cohort(&mut self, pod: Likeness) -> CohortId {
        if let Some(&id) = self.cohort_ids.get(&pod) {
            return id;
        }
        let requests = pod.spec.requests.iter().map(|request| (request.resource.clone(), request.value));
        let requests = requests.chain([(PODS.into(), 1)]);
        let mut requests =
            requests.map(|(name, value)| (self.dimension(Dimension::Resource(name)), value)).collect_vec();
        let mounts = pod.claims.iter().unique().map(|claim| volumes::mount(self.state, &pod, claim));
        let (mut mounts, mut doubts): (Vec<_>, Vec<_>) = mounts.partition_result();
        for mount in mounts.iter_mut().filter(|mount| !mount.volume.driver.is_empty()) {
            mount.attachment = self.dimension_ids.get(&Dimension::Attachments(mount.volume.driver.clone())).copied();
            doubts.extend(self.lacks_csi_nodes.then_some(Doubt::Unseen(Builtin::CsiNode)));
        }
        let attachments = mounts.iter().filter_map(|mount| mount.attachment).sorted_unstable().dedup_with_count();
        requests.extend(attachments.map(|(count, dimension)| (dimension, count as i64)));

        self.cohort_ids.insert(pod.clone(), self.cohorts.len());
        self.cohorts.push(Cohort { pod, requests, mounts, doubt: doubts.into_iter().next(), hosts: Vec::new() });
        self.derived.take();
        self.cohorts.len() - 1
    }
}

/// What a node has of something that it does not mention.
fn unstated(dimension: &Dimension, is_sized: bool) -> i64 {
    if is_sized && matches!(dimension, Dimension::Resource(_)) { 0 } else { UNLIMITED }
}
