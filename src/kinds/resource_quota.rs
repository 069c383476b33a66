//! A ResourceQuota. Only its metadata is read, since a refusal states the numbers.

use super::{Declaration, Encoding, Need, metadata_only};

pub const KIND: Declaration = Declaration {
    api_version: "v1",
    kind: "ResourceQuota",
    plural: "resourcequotas",
    short_names: &["quota"],
    namespaced: true,
    need: Need::Evidence("a full quota as the one root of the workloads that it refuses"),
    encoding: Encoding::Metadata,
    decode: metadata_only,
};
