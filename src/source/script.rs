//! Plays the part of an API server from YAML: objects to list, then changes to watch. For the demo and the test cases.
//!
//! A string such as `now`, `now-15m` or `now+1h` is a time, so that a script is as fresh on every day.

use std::collections::BTreeMap;

use anyhow::{Context, bail};
use serde::Deserialize;
use serde_json::Value;

use crate::kinds::{Builtin, Decoder, Payload};
use crate::model::{Coverage, Kind, ObjectRef, Resource, Text, Time};
use crate::update::{Origin, Sink, Update};

/// Changes that a watch delivers, in the order of these fields.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Changes {
    /// When they are seen. By default, now.
    pub at: Option<String>,
    pub put: Vec<Value>,
    /// JSON merge patches, each with the `apiVersion`, `kind`, namespace and name of its object.
    pub patch: Vec<Value>,
    pub delete: Vec<Value>,
}

/// Reads YAML with anchors and merge keys.
pub fn parse<T: serde::de::DeserializeOwned>(yaml: &str) -> anyhow::Result<T> {
    let mut document: serde_yaml::Value = serde_yaml::from_str(yaml)?;
    // One pass merges one level, and a merged mapping may have merged another.
    for _ in 0..8 {
        document.apply_merge()?;
    }
    Ok(serde_yaml::from_value(document)?)
}

pub struct Player<'a> {
    decoder: &'a Decoder,
    sink: &'a dyn Sink,
    now: Time,
    resources: BTreeMap<Kind, Resource>,
    objects: BTreeMap<ObjectRef, Value>,
}

impl<'a> Player<'a> {
    pub fn new(decoder: &'a Decoder, sink: &'a dyn Sink, now: Time) -> Self {
        Self { decoder, sink, now, resources: BTreeMap::new(), objects: BTreeMap::new() }
    }

    /// Announces every built-in kind, as a cluster has them whether or not it holds such objects.
    pub fn serve_builtins(&mut self) {
        for builtin in Builtin::ALL {
            self.serve(builtin.resource().clone());
        }
    }

    /// Delivers the changes, as a watch does or as a list finds them. A CRD must come before its objects.
    pub fn play(&mut self, changes: &Changes, origin: Origin) -> anyhow::Result<()> {
        let at = changes.at.as_deref().map_or(Ok(self.now), |at| self.time(at))?;
        for object in &changes.put {
            self.put(object.clone(), origin, at)?;
        }
        for patch in &changes.patch {
            let reference = reference(patch)?;
            let mut object = self.objects.get(&reference).with_context(|| format!("no {reference} to patch"))?.clone();
            merge(&mut object, patch);
            self.put(object, origin, at)?;
        }
        for object in &changes.delete {
            let reference = reference(object)?;
            self.objects.remove(&reference).with_context(|| format!("no {reference} to delete"))?;
            self.sink.apply(Update::Remove(reference), at);
        }
        Ok(())
    }

    /// Withdraws every kind, and with it every object and its history.
    pub fn end(self) {
        for kind in self.resources.into_keys() {
            self.sink.apply(Update::Unserved(kind), self.now);
        }
    }

    /// As a list would find them now.
    #[cfg(test)]
    pub fn objects(&self) -> impl Iterator<Item = &Value> {
        self.objects.values()
    }

    pub fn time(&self, text: &str) -> anyhow::Result<Time> {
        match text.strip_prefix("now").map(|offset| offset.split_at_checked(1)) {
            Some(None) if text == "now" => Ok(self.now),
            Some(Some(("-", offset))) => Ok(self.now.minus(humantime::parse_duration(offset)?)),
            Some(Some(("+", offset))) => Ok(self.now.plus(humantime::parse_duration(offset)?)),
            _ => bail!("{text} is not a time such as now-15m"),
        }
    }

    fn serve(&mut self, resource: Resource) {
        let (kind, scope) = (resource.kind.clone(), Text::EMPTY);
        self.resources.insert(kind.clone(), resource.clone());
        for update in [
            Update::Served(resource),
            Update::ListEnded { kind: kind.clone(), scope: scope.clone() },
            Update::Coverage { kind, scope, coverage: Coverage::Live, cause: Text::EMPTY },
        ] {
            self.sink.apply(update, self.now);
        }
    }

    fn put(&mut self, mut object: Value, origin: Origin, at: Time) -> anyhow::Result<()> {
        self.resolve_times(&mut object);
        let reference = reference(&object)?;
        let api_version = object["apiVersion"].as_str().unwrap_or_default();
        let named = Resource::named_by_object(api_version, reference.kind.name(), !reference.namespace.is_empty());
        if !self.resources.contains_key(&reference.kind) {
            self.serve(named.clone());
        }
        let resource = Resource { version: named.version, ..self.resources[&reference.kind].clone() };
        let json = serde_json::to_vec(&object)?;
        let decoded = self.decoder.decode(&resource, Payload::Json(&json))?;
        if let Some(error) = decoded.error {
            bail!("{reference}: {error}");
        }
        if let Some(crd) = decoded.object.crd() {
            self.serve(crd.resource.clone());
        }
        self.sink.apply(Update::Put(decoded.object, origin), at);
        self.objects.insert(reference, object);
        Ok(())
    }

    fn resolve_times(&self, value: &mut Value) {
        match value {
            Value::String(text) if text.starts_with("now") => {
                if let Ok(time) = self.time(text) {
                    *text = time.to_string();
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.resolve_times(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.resolve_times(field)),
            _ => {}
        }
    }
}

pub fn reference(object: &Value) -> anyhow::Result<ObjectRef> {
    let text = |pointer: &str| object.pointer(pointer).and_then(Value::as_str);
    let required = |pointer: &str| text(pointer).with_context(|| format!("an object has no {pointer}"));
    Ok(ObjectRef {
        namespace: text("/metadata/namespace").unwrap_or_default().into(),
        kind: Kind::from_api_version(required("/apiVersion")?, required("/kind")?),
        name: required("/metadata/name")?.into(),
    })
}

fn merge(target: &mut Value, patch: &Value) {
    match (target, patch) {
        (Value::Object(fields), Value::Object(changes)) => {
            for (key, change) in changes {
                if change.is_null() {
                    fields.remove(key);
                } else {
                    merge(fields.entry(key).or_insert(Value::Null), change);
                }
            }
        }
        (target, patch) => *target = patch.clone(),
    }
}
