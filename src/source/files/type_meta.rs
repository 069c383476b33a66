//! The top-level keys that say what a document is, read before it is decoded.

use std::fmt;

use serde::Deserializer;
use serde::de::{self, IgnoredAny, MapAccess, Visitor};

use super::error::InputError;

#[derive(Clone, Default)]
pub struct TypeMeta {
    pub api_version: Option<String>,
    pub kind: Option<String>,
    /// It has a `metadata` or a `spec`. Left unset once the other two are known.
    pub has_body: bool,
}

impl TypeMeta {
    pub fn of(json: &[u8], line: u32) -> Result<Self, InputError> {
        let mut type_meta = Self::default();
        match serde_json::Deserializer::from_slice(json).deserialize_map(&mut type_meta) {
            Err(error) if type_meta.names().is_none() => Err(InputError::of_json(&error, line, "apiVersion or kind")),
            _ => Ok(type_meta),
        }
    }

    /// Its API version and its kind.
    pub fn names(&self) -> Option<(&str, &str)> {
        self.api_version.as_deref().zip(self.kind.as_deref())
    }

    /// For a `PodList`, whose items do not repeat it, the type_meta of a pod.
    pub fn of_items(&self) -> Option<Self> {
        let (api_version, kind) = self.names()?;
        let kind = kind.strip_suffix("List").filter(|kind| !kind.is_empty())?;
        Some(Self { api_version: Some(api_version.into()), kind: Some(kind.into()), has_body: true })
    }
}

impl<'de> Visitor<'de> for &mut TypeMeta {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a mapping")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let text = |map: &mut A| map.next_value::<Option<String>>().map(|text| text.filter(|text| !text.is_empty()));
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "apiVersion" => self.api_version = text(&mut map)?,
                "kind" => self.kind = text(&mut map)?,
                other => {
                    self.has_body |= matches!(other, "metadata" | "spec");
                    map.next_value::<IgnoredAny>()?;
                }
            }
            if self.names().is_some() {
                // Both nearly always come first. Only an error stops serde, which saves a pass over a whole dump.
                return Err(de::Error::custom("enough is read"));
            }
        }
        Ok(())
    }
}
