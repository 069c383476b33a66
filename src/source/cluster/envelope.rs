//! What the API server puts around objects, in JSON and in protobuf. Objects are passed on as slices, uncopied.

use std::time::Duration;

use prost::Message;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::request_error::RequestError;
use crate::kinds::Payload;

pub const MAGIC: &[u8] = b"k8s\0";
/// The field of `runtime.Unknown` that holds the message.
pub const RAW: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WireFormat {
    Json,
    Protobuf,
}

#[derive(Message, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ListMeta {
    #[prost(string, tag = 2)]
    pub resource_version: String,
    #[prost(string, tag = 3)]
    pub r#continue: String,
}

#[derive(Message, Deserialize)]
#[serde(default)]
pub struct Bookmark {
    #[prost(message, required, tag = 1)]
    pub metadata: Revision,
}

#[derive(Message, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Revision {
    #[prost(string, tag = 6)]
    pub resource_version: String,
}

#[derive(Message, Deserialize)]
#[serde(default)]
pub struct ErrorStatus {
    #[prost(string, tag = 3)]
    pub message: String,
    #[prost(message, optional, tag = 5)]
    details: Option<Details>,
    #[prost(uint32, tag = 6)]
    code: u32,
}

#[derive(Message, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Details {
    #[prost(uint32, tag = 5)]
    retry_after_seconds: u32,
}

impl ErrorStatus {
    pub fn retry_after(&self) -> Duration {
        Duration::from_secs(self.details.as_ref().map_or(0, |details| details.retry_after_seconds.into()))
    }

    pub fn failure(&self) -> RequestError {
        RequestError::refusal(self.code.try_into().unwrap_or_default(), &self.message, self.retry_after())
    }
}

#[derive(Deserialize)]
struct JsonEvent<'a> {
    r#type: &'a str,
    #[serde(borrow)]
    object: &'a RawValue,
}

impl WireFormat {
    pub fn of(content_type: &str) -> Self {
        if content_type.starts_with("application/vnd.kubernetes.protobuf") { Self::Protobuf } else { Self::Json }
    }

    pub fn payload(self, object: &[u8]) -> Payload<'_> {
        match self {
            Self::Json => Payload::Json(object),
            Self::Protobuf => Payload::Protobuf(object),
        }
    }

    pub fn parse<T: Message + Default + DeserializeOwned>(self, bare: &[u8]) -> Option<T> {
        match self {
            Self::Json => serde_json::from_slice(bare).ok(),
            Self::Protobuf => T::decode(bare).ok(),
        }
    }

    /// The bare message of a whole object.
    pub fn unwrap(self, object: &[u8]) -> Option<&[u8]> {
        match self {
            Self::Json => Some(object),
            Self::Protobuf => field(object.strip_prefix(MAGIC)?, RAW),
        }
    }

    /// The type of a watch event, and its bare object.
    pub fn event(self, frame: &[u8]) -> Option<(&[u8], &[u8])> {
        match self {
            Self::Json => {
                let event: JsonEvent<'_> = serde_json::from_slice(frame).ok()?;
                Some((event.r#type.as_bytes(), event.object.get().as_bytes()))
            }
            Self::Protobuf => Some((field(frame, 1)?, self.unwrap(field(field(frame, 2)?, 1)?)?)),
        }
    }
}

/// The start of a length-delimited field, which is the only sort that these envelopes have.
pub struct FieldHead {
    pub number: u64,
    pub head_length: usize,
    pub body_length: usize,
}

impl FieldHead {
    /// `None` if `bytes` end too soon to tell.
    pub fn read(bytes: &[u8]) -> Result<Option<Self>, RequestError> {
        const TWO_VARINTS: usize = 20;
        const LENGTH_DELIMITED: usize = 2;
        let mut rest = bytes;
        let mut varint = || prost::decode_length_delimiter(&mut rest);
        match varint().and_then(|key| Ok((key, varint()?))) {
            Ok((key, body_length)) if key & 7 == LENGTH_DELIMITED => {
                Ok(Some(Self { number: key as u64 >> 3, head_length: bytes.len() - rest.len(), body_length }))
            }
            Err(_) if bytes.len() < TWO_VARINTS => Ok(None),
            _ => Err(RequestError::malformed("broken protobuf")),
        }
    }

    /// Its body and what follows it, if `bytes` hold all of it.
    pub fn split<'a>(&self, bytes: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
        bytes.get(self.head_length..)?.split_at_checked(self.body_length)
    }
}

fn field(mut message: &[u8], number: u64) -> Option<&[u8]> {
    loop {
        let head = FieldHead::read(message).ok()??;
        let (body, rest) = head.split(message)?;
        if head.number == number {
            return Some(body);
        }
        message = rest;
    }
}
