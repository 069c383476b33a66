//! Object metadata. Annotations and `managedFields` are consulted here, and go no further.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use smallvec::SmallVec;
use strum::VariantArray;

use super::object::{AnnotatedMute, Deletion, Extra, Finalizer, Object};
use super::payload::Unparsed;
use super::protobuf::message;
use super::wire::{Map, Str, WireTime, wire};
use super::{Body, Builtin, kind_named};
use crate::model::{CheckId, Owner, Resource, Text, Uid};

pub const MOST_FINALIZERS: usize = 64;
const MUTE_ANNOTATION: &str = "kubegap/mute";

wire! {
    /// Any object, or its `PartialObjectMetadata`.
    pub struct Bare<'a> {
        metadata: Meta<'a> = 1,
    }

    pub struct Meta<'a> {
        name: Str<'a> = 1,
        namespace: Str<'a> = 3,
        uid: Str<'a> = 5,
        resource_version: Str<'a> = 6,
        generation: i64 = 7,
        creation_timestamp: WireTime = 8,
        deletion_timestamp: WireTime = 9,
        deletion_grace_period_seconds: Option<i64> = 10,
        labels: Map<'a> = 11,
        annotations: Map<'a> = 12,
        owner_references: SmallVec<[OwnerReference<'a>; 1]> = 13,
        finalizers: Vec<Str<'a>> = 14,
        managed_fields: SmallVec<[Unparsed<'a>; 4]> = 17,
    }

    pub struct OwnerReference<'a> {
        kind: Str<'a> = 1,
        name: Str<'a> = 3,
        uid: Str<'a> = 4,
        api_version: Str<'a> = 5,
        controller: bool = 6,
        block_owner_deletion: bool = 7,
    }

    pub struct ManagedFields<'a> {
        manager: Str<'a> = 1,
        operation: Str<'a> = 2,
        time: WireTime = 4,
        fields_v1: FieldSet<'a> = 7,
        subresource: Str<'a> = 8,
    }

    /// The last resort, where even the metadata cannot be read.
    pub struct Identity<'a> {
        metadata: Names<'a> = 1,
    }

    pub struct Names<'a> {
        name: Str<'a> = 1,
        namespace: Str<'a> = 3,
        uid: Str<'a> = 5,
        resource_version: Str<'a> = 6,
    }
}

/// The fields that one manager owns. It is JSON in both encodings, and is parsed only when asked.
#[derive(Default)]
pub struct FieldSet<'a> {
    json: &'a [u8],
}

message!(FieldSet<'a> { json = 1 });

impl<'a, 'de: 'a> Deserialize<'de> for FieldSet<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(deserializer).map(|raw| Self { json: raw.get().as_bytes() })
    }
}

impl FieldSet<'_> {
    /// The members of the field at `path`, such as `v:"example.com/hold"`. `None` if the field is not in the set.
    pub fn members(&self, path: &[&str]) -> Option<Vec<String>> {
        memchr::memmem::find(self.json, path.last()?.as_bytes())?;
        let mut level: BTreeMap<String, &RawValue> = serde_json::from_slice(self.json).ok()?;
        for field in path {
            level = serde_json::from_str(level.get(&format!("f:{field}")).copied()?.get()).ok()?;
        }
        Some(level.into_keys().collect())
    }

    pub fn contains(&self, path: &[&str]) -> bool {
        self.members(path).is_some()
    }
}

impl<'a> From<Identity<'a>> for Meta<'a> {
    fn from(Identity { metadata: Names { name, namespace, uid, resource_version } }: Identity<'a>) -> Self {
        Self { name, namespace, uid, resource_version, ..Self::default() }
    }
}

impl<'a> Meta<'a> {
    /// Most pods and Events have no use for them. They only say who wrote, so one that cannot be read is left out.
    pub fn writers(&self) -> impl Iterator<Item = ManagedFields<'a>> {
        self.managed_fields.iter().filter_map(|entry| entry.0.parse().ok())
    }

    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.annotations.get(key).map(Str::as_str)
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
            labels: self
                .labels
                .into_iter()
                .filter(|(key, _)| is_selected || kept_labels.iter().any(|kept| key == kept.as_str()))
                .collect(),
            owners: self.owner_references.into_iter().map(OwnerReference::row).collect(),
            body,
            extra: (extra != Extra::default()).then(|| Box::new(extra)),
        }
    }
}

impl OwnerReference<'_> {
    pub fn is_controlling(&self, kind: Builtin) -> bool {
        self.controller && kind_named(&self.api_version, &self.kind).is(kind)
    }

    fn row(self) -> Owner {
        Owner {
            kind: kind_named(&self.api_version, &self.kind),
            name: Text::name(&self.name),
            uid: Uid::new(&self.uid),
            controller: self.controller,
            blocks_deletion: self.block_owner_deletion,
        }
    }
}

fn pending_deletion(meta: &Meta) -> Option<Deletion> {
    let due = meta.deletion_timestamp.row()?;
    let owned: Vec<(Str, Vec<String>)> = (meta.writers())
        .filter_map(|entry| Some((entry.manager, entry.fields_v1.members(&["metadata", "finalizers"])?)))
        .collect();
    let finalizer = |name: &Str| {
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
    fn a_manager_that_cannot_be_read_is_left_out_and_the_others_are_kept() {
        let json = br#"{"name":"web","managedFields":[{"manager":"odd","time":"noon"},7,{"manager":"helm"}]}"#;
        let meta: Meta = serde_json::from_slice(json).unwrap();
        assert!(meta.writers().map(|entry| entry.manager).eq(["helm"]));
    }

    #[test]
    fn a_field_is_owned_only_at_its_own_path() {
        let fields = FieldSet { json: br#"{"f:status":{"f:replicas":{}},"f:spec":{"k:{\"a\":1}":{}}}"# };
        assert!(fields.contains(&["status", "replicas"]));
        assert!(!fields.contains(&["spec", "replicas"]));
    }
}
