//! The labels that an object answers to: for routing its alert, and for policies and mutes.

use crate::checks::{Context, pdb};
use crate::config::Candidate;
use crate::finding::Finding;
use crate::kinds::Object;
use crate::model::{ObjectRef, Text};

/// Shows an object to the configuration's matcher. Its labels are looked up only if an entry asks for one.
pub fn as_candidate<T>(object: &ObjectRef, context: &Context<'_>, read: impl FnOnce(Candidate<'_>) -> T) -> T {
    let label = |key: &str| [of_namespace(object, key, context), of_object(object, key, context)];
    read(Candidate { namespace: &object.namespace, kind: &object.kind, name: &object.name, label: &label })
}

/// From the root's namespace, else from the root. A root that is gone or not read leaves it to what it affects.
pub fn copied(lead: &Finding, context: &Context<'_>) -> Vec<Text> {
    let root = &lead.root.object;
    let value = |key: &String| {
        // The cluster is nobody's: its alert must not go to whichever team was hit first.
        let is_missing = !root.namespace.is_empty() && context.state.get(root).is_none();
        let holder = if is_missing { &lead.object } else { root };
        of_namespace(root, key, context).or_else(|| of_object(holder, key, context)).unwrap_or_default()
    };
    context.config.labels.iter().map(value).collect()
}

fn of_namespace(object: &ObjectRef, key: &str, context: &Context<'_>) -> Option<Text> {
    context.state.last_known_namespace(&object.namespace)?.labels.get(key).cloned()
}

/// Budgets and HPAs are seldom labelled, and belong to whoever runs their workload.
fn of_object(reference: &ObjectRef, key: &str, context: &Context<'_>) -> Option<Text> {
    let object = context.state.get(reference)?;
    let label = |holder: &Object| holder.labels.get(key).cloned();
    let of_target = || label(context.state.get(&object.hpa()?.target(&object.namespace))?);
    // Of several workloads, the least value, so that every replica gives the same.
    let of_guarded = || pdb::workloads(context, object).filter_map(label).min();
    label(object).or_else(of_target).or_else(of_guarded)
}
