//! Reads bytes as a file, and looks at the rows that come out.

mod bad_input;
mod forms;
mod fuzz;
mod saved_output;

use std::sync::Arc;

use itertools::Itertools;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::*;
use crate::kinds::Object;
use crate::update::Update;

const MANIFESTS: &str = include_str!("tests/manifests.yaml");

#[derive(Default)]
struct CollectedRows(Mutex<Vec<Object>>);

impl Sink for CollectedRows {
    fn apply(&self, update: Update, _: Time) {
        if let Update::Put(object, _) = update {
            self.0.lock().push(object);
        }
    }
}

fn decoder() -> &'static Decoder {
    static DECODER: std::sync::LazyLock<Decoder> = std::sync::LazyLock::new(|| Decoder::new(Arc::default()));
    &DECODER
}

/// The rows, in order of name, and the notes.
fn read_with(read: impl FnOnce(&mut Objects<'_>) -> anyhow::Result<()>) -> anyhow::Result<(Vec<Object>, Vec<String>)> {
    let rows = CollectedRows::default();
    let mut objects = Objects::new(decoder(), &rows, "default", false, Time::now());
    read(&mut objects)?;
    let notes = objects.finish()?;
    Ok((rows.0.into_inner().into_iter().sorted_by_key(Object::reference).collect(), notes))
}

fn read(file: impl AsRef<[u8]>) -> anyhow::Result<(Vec<Object>, Vec<String>)> {
    read_with(|objects| read_stream(file.as_ref(), "f", FileOrigin::Piped, objects))
}

fn without_places(mut rows: Vec<Object>) -> Vec<Object> {
    rows.iter_mut().for_each(|row| row.extra_mut().place = None);
    rows
}

#[track_caller]
fn rows(file: impl AsRef<[u8]>) -> Vec<Object> {
    without_places(read(file).unwrap().0)
}

#[track_caller]
fn error(file: impl AsRef<[u8]>) -> String {
    read(file).map(|(rows, _)| rows.len()).unwrap_err().to_string()
}

/// The manifests, as another library reads them.
fn values() -> Vec<Value> {
    serde_yaml::Deserializer::from_str(MANIFESTS).map(|yaml| serde::Deserialize::deserialize(yaml).unwrap()).collect()
}

fn list(items: impl serde::Serialize) -> Value {
    json!({"apiVersion": "v1", "items": items, "kind": "List", "metadata": {"resourceVersion": ""}})
}

fn yaml_of(value: &Value) -> String {
    serde_saphyr::to_string(value).unwrap()
}
