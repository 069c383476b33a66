//! A PersistentVolumeClaim. Only its metadata is read.

use super::{Declaration, Encoding, Need, metadata_only};

pub const KIND: Declaration = Declaration {
    api_version: "v1",
    kind: "PersistentVolumeClaim",
    plural: "persistentvolumeclaims",
    short_names: &["pvc"],
    namespaced: true,
    need: Need::Required,
    encoding: Encoding::Metadata,
    decode: metadata_only,
};
