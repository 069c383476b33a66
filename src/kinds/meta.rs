//! Object metadata. Annotations and `managedFields` are consulted here, and go no further.

use std::collections::BTreeMap;

use prost::Message;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use strum::VariantArray;

use super::object::{AnnotatedMute, Deletion, Extra, Finalizer, Object};
use super::wire::{Map, WireTime, wire};
use super::{Body, Builtin};
use crate::model::{CheckId, Kind, Owner, Resource, Text, Uid};

pub const MOST_FINALIZERS: usize = 64;
const MUTE_ANNOTATION: &str = "kubegap/mute";

wire! {
    /// Any object, or its `PartialObjectMetadata`.
    pub struct Bare {
        metadata: Meta = (message, required, tag = 1),
    }

    pub struct Meta {
        name: String = (string, tag = 1),
        namespace: String = (string, tag = 3),
        uid: String = (string, tag = 5),
        resource_version: String = (string, tag = 6),
        generation: i64 = (int64, tag = 7),
        creation_timestamp: WireTime = (message, required, tag = 8),
        deletion_timestamp: WireTime = (message, required, tag = 9),
        deletion_grace_period_seconds: Option<i64> = (int64, optional, tag = 10),
        labels: Map = (btree_map = "string, string", tag = 11),
        annotations: Map = (btree_map = "string, string", tag = 12),
        owner_references: Vec<OwnerReference> = (message, repeated, tag = 13),
        finalizers: Vec<String> = (string, repeated, tag = 14),
        managed_fields: Vec<ManagedFields> = (message, repeated, tag = 17),
    }

    pub struct OwnerReference {
        kind: String = (string, tag = 1),
        name: String = (string, tag = 3),
        uid: String = (string, tag = 4),
        api_version: String = (string, tag = 5),
        controller: bool = (bool, tag = 6),
        block_owner_deletion: bool = (bool, tag = 7),
    }

    pub struct ManagedFields {
        manager: String = (string, tag = 1),
        operation: String = (string, tag = 2),
        time: WireTime = (message, required, tag = 4),
        fields_v1: FieldSet = (message, required, tag = 7),
        subresource: String = (string, tag = 8),
    }

    /// The last resort, where even the metadata cannot be read.
    pub struct Identity {
        metadata: Names = (message, required, tag = 1),
    }

    pub struct Names {
        name: String = (string, tag = 1),
        namespace: String = (string, tag = 3),
        uid: String = (string, tag = 5),
        resource_version: String = (string, tag = 6),
    }
}

/// The fields that one manager owns. It is JSON in both encodings, and is parsed only when asked.
#[derive(Message)]
#[prost(skip_debug)]
pub struct FieldSet {
    #[prost(bytes = "vec", tag = 1)]
    json: Vec<u8>,
}

impl<'de> Deserialize<'de> for FieldSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Box::<RawValue>::deserialize(deserializer)
            .map(|raw| Self { json: Box::<str>::from(raw).into_string().into_bytes() })
    }
}

impl FieldSet {
    /// The members of the field at `path`, such as `v:"example.com/hold"`. `None` if the field is not in the set.
    pub fn members(&self, path: &[&str]) -> Option<Vec<String>> {
        memchr::memmem::find(&self.json, path.last()?.as_bytes())?;
        let mut level: BTreeMap<String, &RawValue> = serde_json::from_slice(&self.json).ok()?;
        for field in path {
            level = serde_json::from_str(level.get(&format!("f:{field}")).copied()?.get()).ok()?;
        }
        Some(level.into_keys().collect())
    }

    pub fn contains(&self, path: &[&str]) -> bool {
        self.members(path).is_some()
    }
}

impl From<Identity> for Meta {
    fn from(Identity { metadata: Names { name, namespace, uid, resource_version } }: Identity) -> Self {
        Self { name, namespace, uid, resource_version, ..Self::default() }
    }
}

impl Meta {
    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.annotations.get(key).map(String::as_str)
    }

    pub fn into_row(self, resource: &Resource, body: Body, kept_labels: &[String]) -> Object {
        let extra = Extra {
            deletion: pending_deletion(&self),
            mutes: self.annotation(MUTE_ANNOTATION).map(mutes).unwrap_or_default(),
            ..Extra::default()
        };
        let is_selected = matches!(resource.kind.builtin(), Some(Builtin::Pod | Builtin::Node | Builtin::Namespace));
        Object {
            kind: resource.kind.clone(),
            namespace: if resource.namespaced { self.namespace.into() } else { Text::EMPTY },
            name: self.name.into(),
            uid: Uid::new(&self.uid),
            created: self.creation_timestamp.row(),
            generation: self.generation.try_into().unwrap_or(0),
            labels: self.labels.into_iter().filter(|(key, _)| is_selected || kept_labels.contains(key)).collect(),
            owners: self.owner_references.into_iter().map(OwnerReference::row).collect(),
            body,
            extra: (extra != Extra::default()).then(|| Box::new(extra)),
        }
    }
}

impl OwnerReference {
    pub fn is_controlling(&self, kind: Builtin) -> bool {
        self.controller && self.kind().is(kind)
    }

    /// Most owners are built in, and finding those takes no lock.
    fn kind(&self) -> Kind {
        let is_named = |builtin: &&Builtin| {
            (builtin.declaration().kind, builtin.declaration().api_version) == (&self.kind, &self.api_version)
        };
        let builtin = Builtin::ALL.iter().find(is_named);
        builtin.map_or_else(|| Kind::from_api_version(&self.api_version, &self.kind), |builtin| builtin.kind().clone())
    }

    fn row(self) -> Owner {
        Owner {
            kind: self.kind(),
            name: Text::name(&self.name),
            uid: Uid::new(&self.uid),
            controller: self.controller,
            blocks_deletion: self.block_owner_deletion,
        }
    }
}

fn pending_deletion(meta: &Meta) -> Option<Deletion> {
    let due = meta.deletion_timestamp.row()?;
    let owned: Vec<(&str, Vec<String>)> = (meta.managed_fields.iter())
        .filter_map(|entry| Some((entry.manager.as_str(), entry.fields_v1.members(&["metadata", "finalizers"])?)))
        .collect();
    let finalizer = |name: &String| {
        let member = format!("v:{}", serde_json::Value::from(name.as_str()));
        let manager = owned.iter().find(|(_, members)| members.contains(&member)).map_or("", |(manager, _)| manager);
        let shown = Text::identifier(name);
        Finalizer { verbatim: shown == name.as_str(), name: shown, manager: Text::identifier(manager) }
    };
    let finalizers = meta.finalizers.iter().take(MOST_FINALIZERS).map(finalizer).collect();
    Some(Deletion { due, immediate: meta.deletion_grace_period_seconds == Some(0), finalizers })
}

/// Reads `CHECK,CHECK@DATE`. A mistyped entry mutes nothing, so that a wrong date cannot silence a check for good.
fn mutes(annotation: &str) -> Box<[AnnotatedMute]> {
    let mute = |entry: &str| {
        let (name, date) = entry.split_once('@').map_or((entry, None), |(name, date)| (name.trim(), Some(date.trim())));
        let Ok(check) = name.parse() else { return misspelled(name) };
        match date.map(str::parse).transpose() {
            Ok(until) => AnnotatedMute::Valid { check, until },
            Err(_) => AnnotatedMute::UnreadableDate(check),
        }
    };
    annotation.split([',', '\n']).map(str::trim).filter(|entry| !entry.is_empty()).take(64).map(mute).collect()
}

/// The text is kept only if it is all but a check's name, and so cannot be anything private.
fn misspelled(name: &str) -> AnnotatedMute {
    let is_near = |check: &&CheckId| {
        let valid: &str = (*check).into();
        valid.len().abs_diff(name.len()) <= 2 && strsim::osa_distance(valid, &name.to_lowercase()) <= 2
    };
    let nearest = CheckId::VARIANTS.iter().find(is_near);
    nearest
        .map_or(AnnotatedMute::Unknown, |&nearest| AnnotatedMute::Misspelled { name: Text::identifier(name), nearest })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistyped_mute_mutes_nothing() {
        let read = mutes("orphaned, hpa-capped @ 2027-06-30,replicas-short@30.6.2027,replica-short,hunter2,");
        let expected = [
            AnnotatedMute::Valid { check: CheckId::Orphaned, until: None },
            AnnotatedMute::Valid { check: CheckId::HpaCapped, until: "2027-06-30".parse().ok() },
            AnnotatedMute::UnreadableDate(CheckId::ReplicasShort),
            AnnotatedMute::Misspelled { name: "replica-short".into(), nearest: CheckId::ReplicasShort },
            AnnotatedMute::Unknown,
        ];
        assert_eq!(*read, expected);
    }

    #[test]
    fn a_field_is_owned_only_at_its_own_path() {
        let fields = FieldSet { json: br#"{"f:status":{"f:replicas":{}},"f:spec":{"k:{\"a\":1}":{}}}"#.to_vec() };
        assert!(fields.contains(&["status", "replicas"]));
        assert!(!fields.contains(&["spec", "replicas"]));
    }
}
