//! One object's bytes, as a source hands them over.

use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::protobuf::{Field, FieldValue, Malformed, Message};

/// One object. Protobuf is the bare message, without the envelope that the API server puts around it.
#[derive(Clone, Copy)]
pub enum Payload<'a> {
    Json(&'a [u8]),
    Protobuf(&'a [u8]),
}

/// The cheapest form of a kind that holds all that is read of it. JSON serves for any of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Protobuf,
    Json,
    /// `PartialObjectMetadata`, in either encoding.
    Metadata,
}

/// May quote a value of the object: show it to the user who brought the file, and never log it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error("broken protobuf")]
    Protobuf,
    #[error("{0}")]
    Invalid(String),
}

impl<'a> Payload<'a> {
    pub fn parse<T: Message<'a> + Deserialize<'a>>(self) -> Result<T, Error> {
        match self {
            Self::Json(json) => Ok(serde_json::from_slice(json)?),
            Self::Protobuf(message) => {
                let mut parsed = T::default();
                parsed.merge_bytes(message).map_err(|Malformed| Error::Protobuf)?;
                Ok(parsed)
            }
        }
    }

    /// For the kinds that are only ever asked for as JSON.
    pub(super) fn json(self) -> Result<&'a [u8], Error> {
        match self {
            Self::Json(json) => Ok(json),
            Self::Protobuf(_) => Err(Error::Invalid("protobuf was sent where JSON was asked for".into())),
        }
    }
}

/// A message inside another, which is parsed only if it is needed.
pub struct Unparsed<'a>(pub Payload<'a>);

impl Default for Unparsed<'_> {
    fn default() -> Self {
        Self(Payload::Protobuf(&[]))
    }
}

impl<'a> Field<'a> for Unparsed<'a> {
    fn merge(&mut self, value: FieldValue<'a>) -> Result<(), Malformed> {
        value.bytes().map(|message| self.0 = Payload::Protobuf(message))
    }
}

impl<'a, 'de: 'a> Deserialize<'de> for Unparsed<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(deserializer).map(|raw| Self(Payload::Json(raw.get().as_bytes())))
    }
}
