//! Objects as a real API server sent them, in both encodings. `tests/encodings/record.py` saves them.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::wire::wire;
use super::{Decoder, Encoding, Payload};
use crate::config::Config;
use crate::kinds::Builtin;
use crate::model::Resource;

pub struct Recorded {
    pub resource: Resource,
    pub json: Vec<u8>,
    pub protobuf: Vec<u8>,
}

wire! {
    struct Envelope<'a> {
        object: &'a [u8] = 2,
    }
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/encodings/recorded")
}

impl Recorded {
    pub fn named(name: &str) -> Self {
        let read = |extension: &str| fs::read(folder().join(format!("{name}.{extension}"))).unwrap();
        let json = read("json");
        let object: serde_json::Value = serde_json::from_slice(&json).unwrap();
        let text = |key: &str| object[key].as_str().unwrap();
        let sent = read("pb");
        let envelope: Envelope = Payload::Protobuf(sent.strip_prefix(b"k8s\0").unwrap()).parse().unwrap();
        let protobuf = envelope.object.to_vec();
        Self { resource: Resource::named_by_object(text("apiVersion"), text("kind"), true), json, protobuf }
    }

    pub fn all() -> Vec<Self> {
        let files = fs::read_dir(folder()).unwrap().map(|file| file.unwrap().path());
        files
            .map(|path| path.file_stem().unwrap().to_owned())
            .unique()
            .map(|name| Self::named(name.to_str().unwrap()))
            .collect()
    }
}

fn decoder() -> Decoder {
    Decoder::new(Arc::new(Config::parse("labels: [team]").unwrap()))
}

#[test]
fn json_and_protobuf_give_the_same_rows() {
    let decoder = decoder();
    for Recorded { resource, json, protobuf } in Recorded::all() {
        let [from_json, from_protobuf] =
            [Payload::Json(&json), Payload::Protobuf(&protobuf)].map(|sent| decoder.decode(&resource, sent).unwrap());
        assert!(from_json.error.is_none(), "{}: {:?}", from_json.object.reference(), from_json.error);
        assert_eq!(from_json.object, from_protobuf.object);
        assert_eq!(from_json.resource_version.as_str(), from_protobuf.resource_version.as_str());
    }
}

#[test]
fn every_kind_that_is_read_as_protobuf_is_recorded() {
    let (decoder, recorded) = (decoder(), Recorded::all());
    for kind in Builtin::ALL.iter().filter(|kind| decoder.wants(kind.resource()) == Encoding::Protobuf) {
        assert!(recorded.iter().any(|object| object.resource.kind.is(*kind)), "no {kind:?} is recorded");
    }
}
