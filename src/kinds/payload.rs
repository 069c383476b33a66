//! One object's bytes, as a source hands them over.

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
    #[error(transparent)]
    Protobuf(#[from] prost::DecodeError),
    #[error("{0}")]
    Invalid(String),
}

impl<'a> Payload<'a> {
    pub(super) fn parse<T: prost::Message + Default + serde::de::DeserializeOwned>(self) -> Result<T, Error> {
        match self {
            Self::Json(json) => Ok(serde_json::from_slice(json)?),
            Self::Protobuf(message) => Ok(T::decode(message)?),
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
