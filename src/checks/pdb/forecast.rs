//! What a drain of one node would meet, with the rest of the cluster as it is now.

use std::collections::BTreeMap;
use std::time::Duration;

use foldhash::HashMap;
use itertools::Itertools;
use serde::Serialize;

use super::budget::{Budget, Eviction};
use super::design::Design;
use super::drain_blocked::{self, annotation_against, is_faulty_overlap, why_refused};
use super::pods::{count, is_drained};
use super::survey::Guarded;
use super::{drains, never_allows};
use crate::advice::{Advice, Step, arguments, counted};
use crate::checks::Context;
use crate::kinds::node::Drainer;
use crate::kinds::{Body, Builtin, Object};
use crate::model::{Coverage, Text, brief};
use crate::state::{Lookup, State};

/// A pod that is this far past its grace period is not about to go.
const OVERDUE: Duration = Duration::from_mins(5);

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outlook {
    Drains,
    /// It pauses for a replacement or for an operator, and then goes on by itself.
    Waits,
    Unknown,
    /// It stops until something that the drain has no part in recovers.
    Blocked,
    /// It stops until somebody changes something.
    Never,
}

pub struct Forecast<'s> {
    pub node: &'s Object,
    /// How many pods the drain would evict.
    pub evicts: usize,
    /// The worst first.
    pub holds: Vec<Hold<'s>>,
    /// The flags without which `kubectl drain` refuses to start, each with the pods that call for it.
    pub flags: BTreeMap<Flag, Vec<&'s Object>>,
    /// The annotations for which a node autoscaler leaves the node alone, each with its pods.
    pub annotations: BTreeMap<&'static str, Vec<&'s Object>>,
}

/// Pods that do not leave at once, for one cause.
pub struct Hold<'s> {
    pub outlook: Outlook,
    pub budget: Option<&'s Object>,
    pub pods: Vec<&'s Object>,
    pub advice: Advice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Flag {
    #[strum(to_string = "--force")]
    Force,
    #[strum(to_string = "--delete-emptydir-data")]
    DeleteEmptyDirData,
    #[strum(to_string = "--ignore-daemonsets")]
    IgnoreDaemonSets,
}

impl Forecast<'_> {
    pub fn outlook(&self) -> Outlook {
        self.holds.first().map_or(Outlook::Drains, |hold| hold.outlook)
    }
}

/// Why no node can be given a yes. A pod or a budget that is not known may be the one that blocks.
pub fn blind_spot(state: &State) -> Option<String> {
    [Builtin::Node, Builtin::Pod, Builtin::Pdb].into_iter().find_map(|builtin| {
        let (kind, plural) = (builtin.kind(), &builtin.resource().plural);
        if state.is_partial() && !state.all(kind).any(|object| object.is_stored() || builtin == Builtin::Pdb) {
            return Some(format!(
                "the files hold no {plural} from a cluster. Dump them with `kubectl get \
                 nodes,pods,pdb,deploy,rs,sts,ds -A -o json`, and add --complete if the cluster has none"
            ));
        }
        let mut watches = state.watches().filter(|watch| watch.resource.kind == *kind);
        if let Some(lost) = watches.find(|watch| watch.coverage != Coverage::Live) {
            return Some(format!("cannot list {plural} across the cluster ({}): {}", lost.coverage, lost.cause));
        }
        let unreadable = state.all(kind).find(|object| matches!(object.body, Body::Unreadable))?;
        Some(format!("{} could not be decoded", unreadable.reference()))
    })
}

/// Each node is taken alone, as if the others stayed in service.
pub fn forecasts<'s>(context: &Context<'s>, nodes: &[&'s Object]) -> Vec<Forecast<'s>> {
    let state = context.state;
    let pods = state.all(Builtin::Pod.kind()).filter_map(|pod| Some((&pod.pod()?.node, pod))).into_group_map();
    let guarded = context.pdb().guarded_pods().filter(|guarded| is_drained(guarded.pod));
    let guarded = guarded.filter_map(|guarded| Some((guarded.node()?, guarded))).into_group_map();
    let is_open = |node: &&Object| node.node().is_some_and(|node| !node.down && node.drain.is_none());
    let open: Vec<&Text> = state.all(Builtin::Node.kind()).filter(is_open).map(|node| &node.name).take(2).collect();
    let forecast = |&node: &&'s Object| {
        let has_room = state.is_partial() || open.iter().any(|&name| *name != node.name);
        let drain = Drain { context, node, has_room };
        drain.forecast(
            pods.get(&node.name).map_or(&[], Vec::as_slice),
            guarded.get(&node.name).map_or(&[], Vec::as_slice),
        )
    };
    nodes.iter().map(forecast).collect()
}

struct Drain<'a, 's> {
    context: &'a Context<'s>,
    node: &'s Object,
    /// Some other node may take new pods.
    has_room: bool,
}

impl<'s> Drain<'_, 's> {
    fn forecast(&self, pods: &[&'s Object], guarded: &[Guarded<'_, 's>]) -> Forecast<'s> {
        let (mut flags, mut annotations) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for &pod in pods {
            for flag in flags_for(self.context.state, pod) {
                flags.entry(flag).or_default().push(pod);
            }
            for drainer in [Drainer::Karpenter, Drainer::ClusterAutoscaler] {
                if let Some(annotation) = annotation_against(drainer, pod) {
                    annotations.entry(annotation).or_default().push(pod);
                }
            }
        }
        let evicted = pods.iter().copied().filter(|pod| is_drained(pod)).collect_vec();
        let mut by_budget = HashMap::<_, Vec<_>>::default();
        for guarded in guarded {
            by_budget.entry((std::ptr::from_ref(guarded.budget), guarded.is_shared)).or_default().push(*guarded);
        }
        let holds = by_budget.values().filter_map(|held| self.held_by_budget(held)).chain(self.unable_to_end(&evicted));
        let holds = holds.sorted_by_key(|hold| (std::cmp::Reverse(hold.outlook), hold.pods[0].reference()));
        Forecast { node: self.node, evicts: evicted.len(), holds: holds.collect(), flags, annotations }
    }

    /// `held` have one budget, and either all or none of them have another too.
    fn held_by_budget(&self, held: &[Guarded<'_, 's>]) -> Option<Hold<'s>> {
        let (context, &Guarded { budget, is_shared, .. }) = (self.context, held.first()?);
        let pods = held.iter().map(|guarded| guarded.pod);
        let pods = pods.filter(|pod| is_shared || budget.eviction(pod) != Some(Eviction::Free)).collect_vec();
        let allowed = budget.counts.map(|counts| counts.allowed);
        let (outlook, advice) = match allowed {
            _ if is_shared => {
                let outlook = if is_faulty_overlap(context, budget) { Outlook::Never } else { Outlook::Blocked };
                (outlook, why_refused(context, budget, true))
            }
            _ if count(pods.iter()) <= allowed.unwrap_or(0) => return None,
            None => (Outlook::Unknown, unforeseen()),
            Some(allowed @ 1..) if budget.own_flaw(context.state).is_none() => self.in_batches(budget, &pods, allowed),
            Some(_) => (self.refusal(budget), why_refused(context, budget, false)),
        };
        Some(Hold { outlook, budget: Some(budget.object), pods, advice })
    }

    fn refusal(&self, budget: &Budget<'_>) -> Outlook {
        let state = self.context.state;
        match budget.design {
            Design::Intended(_) if self.has_room && yields(state, budget) && !self.has_waited_on(budget) => {
                Outlook::Waits
            }
            design if design.is_judged() && self.is_lasting(budget) => Outlook::Never,
            _ => Outlook::Blocked,
        }
    }

    /// Whether its flaw is more than a restart caught halfway, or an operator's pod that is not ready.
    fn is_lasting(&self, budget: &Budget<'_>) -> bool {
        let context = self.context;
        let wait = never_allows::CHECK.configured_wait(context.config);
        let is_young = |flaw| never_allows::since(budget, flaw).is_some_and(|since| context.now.since(since) < wait);
        let is_transient = |flaw| never_allows::is_transient(budget, flaw) && is_young(flaw);
        budget.own_flaw(context.state).is_some_and(|flaw| !is_transient(flaw))
            && budget.ailing_owner(context.state).is_none()
    }

    /// The drain is under way, and the operator has had its time.
    fn has_waited_on(&self, budget: &Budget<'_>) -> bool {
        let context = self.context;
        let wait = drain_blocked::CHECK.configured_wait(context.config);
        let since = drains::waiting_since(context, self.node, budget, drains::last_progress(budget));
        self.node.node().is_some_and(|node| node.drain.is_some())
            && !drains::awaits_drain(context, self.node, budget)
            && since.is_none_or(|since| context.now.since(since) >= wait)
    }

    /// The budget allows some of the pods. The rest go only as those are replaced.
    fn in_batches(&self, budget: &Budget<'_>, pods: &[&Object], allowed: u32) -> (Outlook, Advice) {
        let rule = budget.pdb.rule;
        let sum = format!("{rule} lets {allowed} of these {} go now", counted(pods.len(), "pod"));
        let lost = count(pods.iter().filter(|pod| !is_replaced(self.context.state, pod)));
        let (outlook, message, fix) = if lost >= allowed {
            let is_hopeless = budget.size.is_some_and(|size| lost > size.allowed(rule));
            (
                if is_hopeless { Outlook::Never } else { Outlook::Blocked },
                format!("{sum}, and nothing recreates {lost} of them, so the budget does not recover."),
                "Start their successors on another node first. Lowering the budget instead leaves fewer pods running \
                 than it was meant to keep.",
            )
        } else if self.has_room {
            (
                Outlook::Waits,
                format!("{sum}. The rest wait for replacements to become ready on other nodes."),
                "Nothing, if other nodes have room for them. Allow for their start-up in the drain's timeout.",
            )
        } else {
            (
                Outlook::Never,
                format!("{sum}. The rest wait for replacements, and no other node is ready and schedulable."),
                "Add or uncordon a node first, unless a node autoscaler will.",
            )
        };
        (outlook, Advice::new("lets only some pods go", message).then(Step::new(fix)))
    }

    /// A drain waits until each evicted pod is gone, and only the kubelet and the pod's finalizers can let it go.
    fn unable_to_end(&self, evicted: &[&'s Object]) -> Option<Hold<'s>> {
        let is_down = self.node.node().is_some_and(|node| node.down);
        let overdue = |pod: &Object| Some(self.context.now.since(pod.deletion()?.due)).filter(|late| *late > OVERDUE);
        let is_stuck =
            |pod: &&Object| overdue(pod).is_some() || (is_down && pod.pod().is_some_and(|pod| !pod.is_finished()));
        let pods = evicted.iter().copied().filter(is_stuck).collect_vec();
        let first = pods.first()?;
        let advice = match overdue(first).filter(|_| !is_down) {
            Some(late) => Advice::new("holds a pod that cannot end", format!("{} is {} past its grace period, and a drain waits until it is gone.", first.name, brief(late)))
.then(Step::new("See what holds it.").run(format!("kubegap why {}", arguments(&first.reference())))),
None => Advice::new("is down", "The node is not ready, so no kubelet confirms that evicted pods have stopped.").then(
Step::new("Bring the node back, or drain with --skip-wait-for-delete-timeout=60.").risk("Delete the node only once the machine is known to be off, or two copies of a pod may write to the same data.")),
        };
        Some(Hold { outlook: Outlook::Blocked, budget: None, pods, advice })
    }
}

fn unforeseen() -> Advice {
    Advice::new(
        "cannot be foreseen",
        "The budget has no status, and the replicas of its pods' owners are not in the files.",
    )
    .then(Step::new("Add those workloads to the files."))
}

/// Whether a profile says, of the budget or of its owner, that the operator makes way for a drain.
fn yields(state: &State, budget: &Budget<'_>) -> bool {
    let owner = budget.object.controller().and_then(|owner| state.owner(budget.object, owner).found());
    let said = [budget.object].into_iter().chain(owner).filter_map(|object| object.facts().budget.known());
    said.into_iter().any(|facts| facts.yields_to_drain)
}

fn is_replaced(state: &State, pod: &Object) -> bool {
    pod.controller().is_some_and(|owner| !matches!(state.owner(pod, owner), Lookup::Absent))
}

/// kubectl's own filters, in its order. It stops at the first that leaves the pod in place.
fn flags_for(state: &State, object: &Object) -> Vec<Flag> {
    let Some(pod) = object.pod().filter(|pod| !pod.mirror && !pod.is_finished()) else {
        return Vec::new();
    };
    let is_daemon = !is_drained(object);
    if is_daemon && is_replaced(state, object) {
        return vec![Flag::IgnoreDaemonSets];
    }
    let force = (is_daemon || object.controller().is_none()).then_some(Flag::Force);
    force.into_iter().chain(pod.has_empty_dir.then_some(Flag::DeleteEmptyDirData)).collect()
}
