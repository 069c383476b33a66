//! What the API server puts around objects, in JSON and in protobuf. Objects are passed on as slices, uncopied.

use std::iter;
use std::time::Duration;

use serde::Deserialize;
use serde_json::value::RawValue;
use unsigned_varint::decode::{Error as VarintError, usize as varint};

use super::request_error::RequestError;
use crate::kinds::Payload;
use crate::kinds::protobuf::{LENGTH_DELIMITED, Message, take_field};
use crate::kinds::wire::wire;

pub const MAGIC: &[u8] = b"k8s\0";
/// The field of `runtime.Unknown` that holds the message.
pub const RAW: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WireFormat {
    Json,
    Protobuf,
}

wire! {
    pub struct ListMeta {
        resource_version: String = 2,
        r#continue: String = 3,
    }

    pub struct Bookmark {
        metadata: Revision = 1,
    }

    pub struct Revision {
        resource_version: String = 6,
    }

    pub struct ErrorStatus {
        message: String = 3,
        details: Details = 5,
        code: u32 = 6,
    }

    pub struct Details {
        retry_after_seconds: u32 = 5,
    }
}

impl ErrorStatus {
    pub fn retry_after(&self) -> Duration {
        Duration::from_secs(self.details.retry_after_seconds.into())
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

    pub fn parse<'a, T: Message<'a> + Deserialize<'a>>(self, bare: &'a [u8]) -> Option<T> {
        self.payload(bare).parse().ok()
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
        match varint(bytes).and_then(|(key, rest)| Ok((key, varint(rest)?))) {
            Ok((key, (body_length, rest))) if key as u64 & 7 == LENGTH_DELIMITED => {
                Ok(Some(Self { number: key as u64 >> 3, head_length: bytes.len() - rest.len(), body_length }))
            }
            Err(VarintError::Insufficient) => Ok(None),
            _ => Err(RequestError::malformed("broken protobuf")),
        }
    }

    /// Its body and what follows it, if `bytes` hold all of it.
    pub fn split<'a>(&self, bytes: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
        bytes.get(self.head_length..)?.split_at_checked(self.body_length)
    }
}

fn field(mut message: &[u8], number: u64) -> Option<&[u8]> {
    let mut fields = iter::from_fn(|| take_field(&mut message).ok());
    fields.find(|&(tag, _)| tag == number)?.1.bytes().ok()
}
