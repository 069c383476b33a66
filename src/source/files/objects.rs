//! Gives each object what the API server would: its resource and its namespace. Then decodes it and sends it on.

use std::sync::LazyLock;

use anyhow::bail;
use foldhash::HashMap;
use regex::bytes::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::error::{BadInput, InputError};
use super::found::FoundObject;
use super::notes::InputNotes;
use super::spool::Spool;
use crate::kinds::{self, Builtin, Decoder, Need, Object, Payload};
use crate::model::{Coverage, Kind, Resource, Text, Time};
use crate::update::{Origin, Sink, Update};

pub struct Objects<'a> {
    decoder: &'a Decoder,
    sink: &'a dyn Sink,
    namespace: &'a str,
    complete: bool,
    began: Time,
    served: HashMap<Kind, Resource>,
    /// From CRDs.
    defined: HashMap<Kind, Resource>,
    /// Custom resources that came before any CRD of theirs, which would say where their replicas are.
    waiting: Spool<FoundObject>,
    count: usize,
    notes: InputNotes,
}

impl<'a> Objects<'a> {
    pub fn new(decoder: &'a Decoder, sink: &'a dyn Sink, namespace: &'a str, complete: bool, began: Time) -> Self {
        let (served, defined, waiting, notes) = Default::default();
        let mut objects = Self { decoder, sink, namespace, complete, began, served, defined, waiting, count: 0, notes };
        if complete {
            // A dump may well leave out the kinds that only give evidence, and every StorageClass would then seem deleted.
            let is_evidence = |builtin: &&Builtin| matches!(builtin.kind().need(), Some(Need::Evidence(_)));
            Builtin::ALL
                .iter()
                .filter(|builtin| !is_evidence(builtin))
                .for_each(|builtin| objects.serve(builtin.resource()));
        } else {
            sink.apply(Update::Partial, began);
        }
        objects
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// False for what only looks like an object, as a Kustomization does.
    pub fn add(&mut self, found: FoundObject, json: &[u8]) -> Result<bool, InputError> {
        let kind = found.kind();
        if kind.builtin().is_none() {
            let names = ObjectNames::of(json, &found)?;
            if names.name.is_none() && names.generate_name.is_none() {
                return Ok(false);
            }
            // Kubernetes' own groups, such as `apps`, have no dot, and no CRD.
            if kind.group().contains('.') && !self.defined.contains_key(&kind) {
                let line = found.line;
                self.count += 1;
                return self.waiting.push(found, json).map(|()| true).map_err(|cause| cause.at(line));
            }
        }
        self.count += 1;
        self.put(&found, json).map(|()| true)
    }

    /// Gives notes for the user.
    pub fn finish(mut self) -> anyhow::Result<Vec<String>> {
        for waiting in std::mem::take(&mut self.waiting).drain()? {
            let (found, json) = waiting?;
            self.put(&found, &json).map_err(|error| error.in_file(&found.file))?;
        }
        if self.count == 0 {
            bail!("there is no Kubernetes object in the input: its lists are empty");
        }
        self.notes.finish(self.namespace, self.complete, self.began)
    }

    fn serve(&mut self, resource: &Resource) {
        if self.served.contains_key(&resource.kind) {
            return;
        }
        self.served.insert(resource.kind.clone(), resource.clone());
        let (kind, scope) = (resource.kind.clone(), Text::EMPTY);
        self.sink.apply(Update::Served(resource.clone()), self.began);
        self.sink.apply(Update::Coverage { kind, scope, coverage: Coverage::Live, cause: Text::EMPTY }, self.began);
    }

    fn resource(&self, found: &FoundObject, json: &[u8]) -> Result<Resource, InputError> {
        let kind = found.kind();
        let version = found.api_version.rsplit('/').next().unwrap_or_default().into();
        let known =
            kind.builtin().map(Builtin::resource).or_else(|| self.served.get(&kind).or(self.defined.get(&kind)));
        if let Some(known) = known {
            return Ok(Resource { version, ..known.clone() });
        }
        // A manifest may leave its namespace to kubectl, but an object from a cluster lacks one only if its kind does.
        let names = ObjectNames::of(json, found)?;
        Ok(Resource::named_by_object(&found.api_version, &found.kind, names.namespace.is_some() || names.uid.is_none()))
    }

    fn put(&mut self, found: &FoundObject, json: &[u8]) -> Result<(), InputError> {
        let resource = self.resource(found, json)?;
        let mut object = match self.decode(&resource, found, json) {
            Err(error) => return with_whole_numbers(json).map_or(Err(error), |json| self.put(found, &json)),
            Ok(object) => object,
        };
        let lacks_namespace = resource.namespaced && object.namespace.is_empty();
        if lacks_namespace || object.name.is_empty() {
            object = self.decode(&resource, found, &self.completed(found, json, lacks_namespace)?)?;
        }
        if object.name.contains("{{") || object.namespace.contains("{{") {
            return Err(BadInput::Template.at(found.line));
        }
        if !object.is_stored() && kinds::is_transient_hook(&object.kind, json) {
            return Ok(());
        }
        self.serve(&resource);
        if let Some(crd) = object.crd() {
            self.defined.insert(crd.resource.kind.clone(), crd.resource.clone());
            if self.complete && crd.served {
                self.serve(&crd.resource);
            }
        }
        if object.is_stored() {
            self.notes.count_dumped(&object, json);
        }
        self.notes.count(&object, found, lacks_namespace, self.decoder.config().covers(&object.namespace));
        object.extra_mut().place = Some(found.place());
        self.sink.apply(Update::Put(object, Origin::List), self.began);
        Ok(())
    }

    fn decode(&self, resource: &Resource, found: &FoundObject, json: &[u8]) -> Result<Object, InputError> {
        let (name, error) = match self.decoder.decode(resource, Payload::Json(json)) {
            Ok(decoded) => match decoded.error {
                None => return Ok(decoded.object),
                Some(error) => (decoded.object.name, error),
            },
            Err(error) => (Text::EMPTY, error),
        };
        let subject = Text::identifier(format!("{} {name}", found.kind).trim_end());
        Err(match error {
            kinds::Error::Json(error) => InputError::of_json(&error, found.line, &subject),
            error => BadInput::Invalid(format!("{subject}: {}", Text::sentence(&error.to_string()))).at(found.line),
        })
    }

    /// The object with the namespace and the name that applying it would give it. Profiles read both from the object.
    fn completed(&self, found: &FoundObject, json: &[u8], lacks_namespace: bool) -> Result<Vec<u8>, InputError> {
        let names = ObjectNames::of(json, found)?;
        let generated = names.generate_name.map(|prefix| format!("{prefix}{}", self.count));
        let name = names.name.or(generated).ok_or(BadInput::Lacks("metadata.name").at(found.line))?;
        let mut object: Value =
            serde_json::from_slice(json).map_err(|e| InputError::of_json(&e, found.line, &found.kind))?;
        let metadata = object.get_mut("metadata").and_then(Value::as_object_mut);
        let metadata = metadata.ok_or(BadInput::Lacks("metadata").at(found.line))?;
        metadata.insert("name".into(), name.into());
        if lacks_namespace {
            metadata.insert("namespace".into(), self.namespace.into());
        }
        Ok(object.to_string().into_bytes())
    }
}

/// Some tools write a count as `2.0`, which kubectl sends as `2`. `None` if there is no such number.
fn with_whole_numbers(json: &[u8]) -> Option<Vec<u8>> {
    static STRING_OR_WHOLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?s-u)("(?:[^"\\]|\\.)*")|(\d)\.0+([\s,\]}])"#).expect("the pattern is valid"));
    Some(STRING_OR_WHOLE.replace_all(json, b"$1$2$3")).filter(|whole| whole.len() < json.len()).map(Into::into)
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a mapping")]
struct ObjectNames {
    name: Option<String>,
    generate_name: Option<String>,
    namespace: Option<String>,
    uid: Option<String>,
}

impl ObjectNames {
    fn of(json: &[u8], found: &FoundObject) -> Result<Self, InputError> {
        #[derive(Deserialize)]
        struct WithMetadata {
            metadata: Option<ObjectNames>,
        }
        let named: WithMetadata =
            serde_json::from_slice(json).map_err(|e| InputError::of_json(&e, found.line, &found.kind))?;
        let mut names = named.metadata.unwrap_or_default();
        for name in [&mut names.name, &mut names.generate_name, &mut names.namespace, &mut names.uid] {
            name.take_if(|name| name.is_empty());
        }
        Ok(names)
    }
}
