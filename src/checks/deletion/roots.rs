//! Chooses, among all that each pending deletion and each orphan waits for, the one that is most stuck, and dates it.

use foldhash::HashMap;
use itertools::Itertools;

use super::{DeletionSurvey, Hold, Loss, Pending};
use crate::checks::Context;
use crate::kinds::Object;
use crate::model::{ObjectRef, Text, Time};
use crate::state::State;
use crate::state::deletion::linked_parents;

pub fn settle(survey: &mut DeletionSurvey<'_>, context: &Context<'_>) {
    let state = context.state;
    // Nothing can collect a pod from a lost node, so that its owner has gone is no news. One not known may be lost.
    let may_be_lost =
        |held: &Pending<'_>| held.hold == Hold::LostNode || held.node().is_some_and(|node| state.get(&node).is_none());
    let mut orphans = std::mem::take(&mut survey.orphans);
    orphans.retain(|orphan| survey.pending_of(orphan.object).is_none_or(|held| !may_be_lost(held)));
    survey.orphans = orphans;

    for index in 0..survey.pending.len() {
        survey.pending[index].since = last_progress(&survey.pending[index], survey, state);
    }
    let anchors = survey.pending.iter().map(|held| anchor(held, survey, state)).collect_vec();
    group_by_finalizer(survey, &anchors);
    follow_chains(survey, anchors);
    root_orphans(survey);
}

/// Its own teardown, its parent's and its finalizer's queue may each be moving.
fn last_progress(held: &Pending<'_>, survey: &DeletionSurvey<'_>, state: &State) -> Time {
    let (object, history) = (held.object, &state.history.deletion);
    let owners = object.owners.iter().map(|owner| state.owner_reference(object, owner));
    let parents = owners.chain(linked_parents(object, state)).chain([object.reference()]);
    let teardowns = parents.filter_map(|parent| survey.teardowns.get(&parent)?.progress);
    let queue =
        if let Hold::Finalizer(finalizer) = held.hold { history.progress_past(&finalizer.name, object) } else { None };
    // A node autoscaler drains a node after it has deleted it.
    let drain = object.node().and_then(|_| state.history.pdb.last_departure(object));
    let release = object.volume().and_then(|volume| volume.phase_changed);
    let own = [history.progress_of(&object.reference()), queue, drain, release];
    teardowns.chain(own.into_iter().flatten()).fold(held.deletion.due, Time::max)
}

/// A root that does not depend on what else is pending.
fn anchor(held: &Pending<'_>, survey: &DeletionSurvey<'_>, state: &State) -> Option<ObjectRef> {
    match held.hold {
        Hold::LostNode => Some(ObjectRef::cluster()),
        Hold::Kubelet => held.node(),
        // Linked children are spread over namespaces, and only their parent gathers them.
        _ => linked_parents(held.object, state).find(|parent| {
            survey.teardowns.contains_key(parent) && state.get(parent).is_none_or(|found| found.deletion().is_some())
        }),
    }
}

/// The objects of a namespace that one finalizer holds share a root: their owner if they all lost the same one, and
/// otherwise the oldest of them. Namespaces stay apart, since alerts are routed and muted by namespace.
fn group_by_finalizer(survey: &mut DeletionSurvey<'_>, anchors: &[Option<ObjectRef>]) {
    let lost_owners: HashMap<usize, &ObjectRef> = (survey.orphans.iter().filter(|orphan| orphan.loss == Loss::Owner))
        .filter_map(|orphan| Some((survey.position(orphan.object)?, &orphan.parent)))
        .collect();
    let mut groups = HashMap::<_, Vec<usize>>::default();
    for (index, held) in survey.pending.iter().enumerate() {
        if let (Hold::Finalizer(finalizer), None) = (held.hold, &anchors[index]) {
            // A node that is being drained has a cause of its own, and so has an object whose controller gives another reason.
            let drained = held.object.node().and_then(|node| node.drain).map(|_| &held.object.name);
            let reason = held.object.teardown().map(|verdict| &verdict.reason);
            groups.entry((&held.object.namespace, &finalizer.name, drained.or(reason))).or_default().push(index);
        }
    }
    for members in groups.into_values() {
        let shared_owner = members.iter().map(|index| lost_owners.get(index).copied()).all_equal_value().ok().flatten();
        let oldest = members.iter().map(|&index| &survey.pending[index]).min_by_key(|held| held.deletion.due);
        let Some(root) = shared_owner.cloned().or(oldest.map(|held| held.object.reference())) else { continue };
        members.into_iter().for_each(|index| survey.pending[index].point_at(root.clone()));
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Waiting,
    Open,
    Done,
}

/// Depth first, on a stack of its own: owners may form a chain of any length, or a cycle.
fn follow_chains(survey: &mut DeletionSurvey<'_>, mut anchors: Vec<Option<ObjectRef>>) {
    let mut visits = vec![Visit::Waiting; survey.pending.len()];
    let mut stack = (0..visits.len()).rev().map(|index| (index, false)).collect_vec();
    while let Some((index, is_return)) = stack.pop() {
        if is_return {
            inherit(survey, index, &visits);
            if let Some(anchor) = anchors[index].take() {
                survey.pending[index].point_at(anchor);
            }
            visits[index] = Visit::Done;
        } else if visits[index] == Visit::Waiting {
            visits[index] = Visit::Open;
            stack.push((index, true));
            let below = survey.pending[index].waits_for.iter().filter_map(|object| survey.position(object));
            stack.extend(below.map(|below| (below, false)));
        }
    }
}

/// An object is stuck for as long as the most stuck thing that it waits for, and has that one's root.
fn inherit(survey: &mut DeletionSurvey<'_>, index: usize, visits: &[Visit]) {
    let held = &survey.pending[index];
    let is_open = |object: &Object| survey.position(object).is_some_and(|below| visits[below] == Visit::Open);
    // Nothing is going to delete a pod that mounts a claim, nor an APIService. Children and content get their turn.
    let points_at_staying = matches!(held.hold, Hold::Mounts | Hold::Claim | Hold::Api | Hold::Predecessors);
    let staying = (held.waits_for.iter().filter(|object| points_at_staying && object.deletion().is_none()))
        .min_by_key(|object| object.created)
        .map(|object| (object.reference(), object.reference(), held.since));
    let leaving =
        held.waits_for.iter().filter(|object| !is_open(object)).filter_map(|object| survey.pending_of(object));
    let leaving = leaving
        .min_by_key(|below| below.since)
        .map(|below| (below.object.reference(), below.root.clone(), below.since));
    let in_cycle = held.waits_for.iter().any(|object| is_open(object));

    let held = &mut survey.pending[index];
    held.in_cycle = in_cycle;
    if let Some((next, root, since)) = staying.or(leaving) {
        held.next = if root == held.object.reference() { root.clone() } else { next };
        (held.root, held.since) = (root, held.since.max(since));
    }
}

fn root_orphans(survey: &mut DeletionSurvey<'_>) {
    // Where the parent is no place to look, like orphans share the oldest of them.
    let mut oldest = HashMap::<_, &Object>::default();
    let likeness = |orphan: &super::Orphan<'_>| match (orphan.loss, orphan.object.volume()) {
        (Loss::Claim, Some(volume)) => Some((orphan.parent.kind.clone(), Text::EMPTY, volume.storage_class.clone())),
        (Loss::NamespacedOwner, _) => Some((orphan.parent.kind.clone(), orphan.parent.name.clone(), Text::EMPTY)),
        (Loss::UnservedOwner, _) => Some((orphan.parent.kind.clone(), Text::EMPTY, orphan.object.namespace.clone())),
        _ => None,
    };
    let age = |object: &Object| (object.volume().and_then(|volume| volume.phase_changed), object.created);
    for (key, object) in survey.orphans.iter().filter_map(|orphan| Some((likeness(orphan)?, orphan.object))) {
        let first = oldest.entry(key).or_insert(object);
        *first = std::cmp::min_by_key(*first, object, |object| age(object));
    }
    for index in 0..survey.orphans.len() {
        let orphan = &survey.orphans[index];
        let held = survey.pending_of(orphan.object).filter(|_| orphan.loss.awaits_deletion());
        let like = || likeness(orphan).map(|key| oldest[&key].reference());
        if let Some(root) = held.map(|held| held.root.clone()).or_else(like) {
            survey.orphans[index].root = root;
        }
    }
}
