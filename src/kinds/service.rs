//! A Service. Only its metadata is read.

use super::{Declaration, Encoding, Need, metadata_only};

pub const KIND: Declaration = Declaration {
    api_version: "v1",
    kind: "Service",
    plural: "services",
    short_names: &["svc"],
    namespaced: true,
    need: Need::Required,
    encoding: Encoding::Metadata,
    decode: metadata_only,
};
