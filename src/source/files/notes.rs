//! Notes on input that is valid, but may not be read as the user expects.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::bail;
use foldhash::HashMap;

use super::found::FoundObject;
use crate::kinds::{Builtin, Object};
use crate::model::{ObjectRef, Text, Time};

const CLOCK_SKEW: Duration = Duration::from_mins(5);

#[derive(Default)]
pub struct InputNotes {
    /// Objects in a namespace that is checked.
    covered: usize,
    /// Objects that `-n` or the configuration leave out, and the first of their namespaces.
    left_out: Option<(usize, Text)>,
    /// Objects that named no namespace.
    defaulted: usize,
    /// The namespaces that manifests name.
    named: BTreeSet<Text>,
    /// Where each manifest is. Dumps overlap harmlessly, but two manifests of one name are seldom the same.
    manifests: HashMap<ObjectRef, (Text, u32)>,
    /// How many manifests replaced another, and the first that did.
    repeats: Option<(usize, String)>,
    /// Some object came from a cluster.
    is_dump: bool,
    /// A namespace came from a cluster. Every cluster has some.
    has_namespaces: bool,
    /// Whether any autoscaler from a cluster has its `managedFields`, if there is one at all.
    has_managers: Option<bool>,
    /// When the newest object was made.
    newest: Option<Time>,
}

impl InputNotes {
    pub fn count_dumped(&mut self, object: &Object, json: &[u8]) {
        self.is_dump = true;
        self.newest = self.newest.max(object.created);
        self.has_namespaces |= object.kind.is(Builtin::Namespace);
        if object.kind.is(Builtin::Hpa) && self.has_managers != Some(true) {
            self.has_managers = Some(memchr::memmem::find(json, b"\"managedFields\"").is_some());
        }
    }

    pub fn count(&mut self, object: &Object, found: &FoundObject, is_defaulted: bool, is_covered: bool) {
        if !is_covered {
            self.left_out.get_or_insert_with(|| (0, object.namespace.clone())).0 += 1;
            return;
        }
        self.covered += usize::from(!object.namespace.is_empty());
        if object.is_stored() {
            return;
        }
        if is_defaulted {
            self.defaulted += 1;
        } else if !object.namespace.is_empty() {
            self.named.insert(object.namespace.clone());
        }
        if let Some((file, line)) = self.manifests.insert(object.reference(), (found.file.clone(), found.line)) {
            let example =
                || format!("{} at {}:{} replaces the one at {file}:{line}", object.reference(), found.file, found.line);
            self.repeats.get_or_insert_with(|| (0, example())).0 += 1;
        }
    }

    /// `namespace` is the one given to objects that named none.
    pub fn finish(self, namespace: &str, is_complete: bool, now: Time) -> anyhow::Result<Vec<String>> {
        let mut notes = Vec::new();
        if let Some((count, example)) = self.left_out {
            if self.covered == 0 {
                bail!("no object is in a namespace that is checked; the input has others, such as {example}");
            }
            notes.push(format!("objects in other namespaces, such as {example}, were left out: {count}"));
        }
        if let Some(other) =
            self.named.first().filter(|_| self.defaulted > 0 && !self.named.contains(&namespace.into()))
        {
            notes.push(format!(
                "objects with no namespace were put in {namespace}; if they belong in {other}, pass -n {other}"
            ));
        }
        if let Some((count, example)) = self.repeats {
            let more = if count > 1 { format!(", and {} more are repeated", count - 1) } else { String::new() };
            notes.push(format!("{example}{more}; check overlays and environments one at a time, each rendered"));
        }
        if is_complete && self.is_dump && !self.has_namespaces {
            notes.push(
                "this dump has no namespaces, so it is not a whole cluster; with --complete, what it leaves out \
                 counts as deleted"
                    .into(),
            );
        }
        if let Some(newest) = self.newest.filter(|newest| newest.since(now) > CLOCK_SKEW) {
            notes.push(format!(
                "this dump has an object from {newest}, and is judged as of {now}, so its problems may seem too recent \
                 to count; pass --now with the time at which it was taken"
            ));
        }
        if self.has_managers == Some(false) {
            notes.push(
                "this dump does not say who writes replicas, so findings on autoscalers may be missing; take it with \
                 `kubectl get --show-managed-fields`"
                    .into(),
            );
        }
        Ok(notes)
    }
}
