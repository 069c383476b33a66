//! What a forecast and a plan show in the same way.

use std::time::Duration;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::advice::{Advice, counted, some_of};
use crate::drain::{Evictions, Flag, Remark};
use crate::kinds::Object;
use crate::model::brief;
use crate::report::layout::Layout;
use crate::report::style::{DIM, paint};

/// The default grace period, which is not worth a word.
const USUAL_GRACE: Duration = Duration::from_secs(30);

pub fn names(pods: &[&Object]) -> impl Iterator<Item = String> {
    pods.iter().map(|pod| format!("{}/{}", pod.namespace, pod.name))
}

pub fn to_evict(evictions: &Evictions<'_>) -> String {
    paint(DIM, format!("{} to evict", counted(evictions.pods.len(), "pod")))
}

pub fn advice(advice: &Advice, layout: Layout<'_>) -> Vec<String> {
    let evidence = advice.evidence.iter().flat_map(|quoted| layout.evidence(&quoted.object, [&quoted.text]));
    [layout.field("Why", &advice.what)].into_iter().chain(evidence).chain(layout.steps(&advice.steps)).collect()
}

/// Objects of which the same is said share a line.
pub fn remarks(label: &str, remarks: &[Remark], layout: Layout<'_>) -> Vec<String> {
    let alike = remarks.chunk_by(|a, b| a.message == b.message && a.object.kind == b.object.kind);
    let line = |alike: &[Remark]| {
        let names = some_of(alike.iter().map(|remark| format!("{}/{}", remark.object.namespace, remark.object.name)));
        layout.field(label, &format!("{} {names}: {}", alike[0].object.kind.name(), alike[0].message))
    };
    alike.map(line).collect()
}

pub fn flag(flag: Flag, pods: &[&Object], layout: Layout<'_>) -> String {
    let effect = match flag {
        Flag::Force => "deletes pods that nothing recreates",
        Flag::DeleteEmptyDirData => "loses what pods keep in emptyDir volumes",
        Flag::IgnoreDaemonSets => "leaves DaemonSet pods running",
    };
    layout.field("Flag", &format!("kubectl drain needs {flag}, which {effect}: {}.", some_of(names(pods))))
}

/// The flags that each of several drains needs, with all the pods that call for them.
pub fn common_flags<'s>(all: &[&Evictions<'s>]) -> Vec<(Flag, Vec<&'s Object>)> {
    let flags = all.first().filter(|_| all.len() > 1).into_iter().flat_map(|first| first.flags.keys());
    let pods = |flag| all.iter().map(|evictions| evictions.flags.get(flag).cloned()).collect::<Option<Vec<_>>>();
    flags.filter_map(|flag| Some((*flag, pods(flag)?.concat()))).collect()
}

/// Without the flags that are `common`.
pub fn evictions(evictions: &Evictions<'_>, common: &[(Flag, Vec<&Object>)], layout: Layout<'_>) -> Vec<String> {
    let grace = evictions.longest_grace().filter(|&(grace, _)| grace > USUAL_GRACE).map(|(grace, pod)| {
        let pod = names(&[pod]).join("");
        layout.field("Time", &format!("The drain may take {}, which is the grace period of {pod}.", brief(grace)))
    });
    let flags = evictions.flags.iter().filter(|(flag, _)| common.iter().all(|(common, _)| common != *flag));
    let annotations = evictions.annotations.iter().map(|(annotation, pods)| {
        let pods = some_of(names(pods));
        layout.field("Note", &format!("A node autoscaler will not move {pods}, annotated {annotation}."))
    });
    grace.into_iter().chain(flags.map(|(needed, pods)| flag(*needed, pods, layout))).chain(annotations).collect()
}

/// A blank line parts the blocks, except those of one line each.
pub fn page(blocks: Vec<Vec<String>>, mut ending: Vec<String>, is_partial: bool) -> String {
    if is_partial {
        ending.push(paint(DIM, "Only the nodes, pods and budgets in the files were considered."));
    }
    let blocks = blocks.chunk_by(|a, b| a.len() == 1 && b.len() == 1).map(<[_]>::concat);
    blocks.chain([ending]).map(|lines| lines.join("\n") + "\n").join("\n")
}

pub fn named(object: &Object) -> Value {
    json!({ "namespace": object.namespace, "name": object.name })
}

pub fn all_named(pods: &[&Object]) -> Value {
    pods.iter().map(|pod| named(pod)).collect()
}

pub fn remarks_json(remarks: &[Remark]) -> Value {
    let one = |Remark { object, reason, message }: &Remark| json!({ "kind": object.kind.name(), "namespace": object.namespace, "name": object.name, "reason": reason, "message": message });
    remarks.iter().map(one).collect()
}

/// Adds the fields that a node of a forecast and a batch of a plan share.
pub fn with_evictions(mut fields: Value, evictions: &Evictions<'_>) -> Value {
    let flags = evictions.flags.iter().map(|(flag, pods)| json!({ "flag": flag.to_string(), "pods": all_named(pods) }));
    let annotations =
        evictions.annotations.iter().map(|(name, pods)| json!({ "annotation": name, "pods": all_named(pods) }));
    fields["evicts"] = evictions.pods.len().into();
    fields["graceSeconds"] = evictions.longest_grace().map_or(0, |(grace, _)| grace.as_secs()).into();
    fields["needsFlags"] = flags.collect();
    fields["autoscalerWillNotMove"] = annotations.collect();
    fields
}
