//! Phrases that the family's messages and `kubegap why` share.

use itertools::Itertools;

pub use super::finalizers::named as finalizer;
use super::holds::DISCOVERY_FAILURE;
use super::{Loss, Orphan};
use crate::advice::counted;
use crate::kinds::Object;
use crate::model::{Condition, Text};
use crate::state::State;

/// `3 ClusterDeployments`, or `3 objects` if they are of several kinds.
pub fn how_many(objects: &[&Object]) -> String {
    let kind = objects.iter().map(|object| object.kind.name()).all_equal_value().ok();
    counted(
        objects.len(),
        kind.filter(|kind| objects.len() == 1 || !kind.ends_with(['s', 'x', 'y'])).unwrap_or("object"),
    )
}

/// What its profile or its phase says of an object, such as `claimed by ClusterClaim ci-42` or `Succeeded`.
pub fn remarks(object: &Object) -> Vec<String> {
    let facts = object.facts().deletion.known().into_iter().flat_map(|facts| [&facts.kept, &facts.status]);
    let finished = object.pod().filter(|pod| pod.is_finished()).map(|_| "finished".to_owned());
    facts.filter(|text| !text.is_empty()).map(Text::to_string).chain(finished).collect()
}

/// The object, with its remarks in brackets.
pub fn remarked(object: &Object) -> String {
    match remarks(object).join("; ").as_str() {
        "" => object.reference().to_string(),
        remarks => format!("{} ({remarks})", object.reference()),
    }
}

/// The remarks as a sentence. Empty if there are none.
pub fn status(object: &Object) -> String {
    Some(remarks(object).join("; "))
        .filter(|all| !all.is_empty())
        .map(|all| format!("Status: {all}."))
        .unwrap_or_default()
}

/// What the namespace controller or the API server says stands in the way. It sees the kinds that kubegap cannot.
pub fn complaints(object: &Object) -> Vec<&Condition> {
    const NAMES: [&str; 6] = [
        DISCOVERY_FAILURE,
        "NamespaceDeletionGroupVersionParsingFailure",
        "NamespaceDeletionContentFailure",
        "NamespaceContentRemaining",
        "NamespaceFinalizersRemaining",
        "Terminating",
    ];
    let conditions =
        object.as_namespace().map(|namespace| &namespace.conditions).or(object.crd().map(|crd| &crd.conditions));
    NAMES.iter().filter_map(|name| conditions?.when(name, true)).filter(|said| !said.message.is_empty()).collect()
}

/// `unavailable (ServiceNotFound), served by Service monitoring/adapter`. `None` for anything else.
pub fn unavailability(object: &Object) -> Option<String> {
    let api = object.api_service()?;
    let reason = &api.conditions.when("Available", false)?.reason;
    let service = api.service.as_ref().map(|service| format!(", served by {service}")).unwrap_or_default();
    Some(format!("unavailable ({reason}){service}"))
}

/// What the orphan has lost, as a clause with the orphan as its subject.
pub fn loss(orphan: &Orphan<'_>, state: &State) -> String {
    let parent = &orphan.parent;
    let is_reused = state.get(parent).is_some();
    match orphan.loss {
        Loss::Owner if is_reused => {
            format!("is owned by an earlier {parent}, which is gone: the one of that name has another UID")
        }
        Loss::Owner => format!("is owned by {parent}, which is gone"),
        Loss::Parent => format!("belongs to {parent}, which is gone"),
        Loss::Claim => format!("was released by {parent} and not deleted, though its reclaim policy is Delete"),
        Loss::Detached if is_reused => {
            format!("has no owner: it was detached from {parent}, which has not adopted it again")
        }
        Loss::Detached => format!("has no owner: it was detached from {parent}, as --cascade=orphan does"),
        Loss::UnservedOwner => {
            format!("is owned by {parent}, but nothing serves the kind {}, so it is never collected", parent.kind)
        }
        Loss::NamespacedOwner => {
            format!("is cluster-scoped and its owner, {parent}, is namespaced, so it is never collected")
        }
    }
}
