//! Decides what each document of one file is: an object, a List, something to pass over, or a mistake.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::error::{BadInput, InputError};
use super::found::FoundObject;
use super::objects::Objects;
use super::spool::Spool;
use super::type_meta::TypeMeta;
use crate::model::Text;

#[derive(Clone, Copy, PartialEq)]
pub enum FileOrigin {
    /// The user named the file, so it must hold objects.
    Named,
    /// As `Named`, with no path to point at.
    Piped,
    /// It is in a directory, where it may be any other tool's.
    InDirectory,
}

pub struct Documents<'d, 'o> {
    objects: &'d mut Objects<'o>,
    file: Text,
    origin: FileOrigin,
    template: Option<Text>,
    /// No object and no List so far. A List with no items is a real answer, but an empty pipe means that its writer failed.
    is_empty: bool,
}

/// A mapping whose `items` are being read. kubectl writes its `kind` after them.
pub struct OpenList {
    type_meta: TypeMeta,
    /// Items with no kind of their own, by line, while that of the list is not known.
    kindless: Spool<u32>,
    /// What is wrong with the latest item. It is held back, since a file that ends there should be reported as cut off.
    last_error: Option<InputError>,
}

impl<'d, 'o> Documents<'d, 'o> {
    pub fn new(objects: &'d mut Objects<'o>, file: &str, origin: FileOrigin) -> Self {
        Self { objects, file: file.into(), origin, template: None, is_empty: true }
    }

    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    /// Helm says that what follows came from this template.
    pub fn rendered_from(&mut self, template: &str) {
        self.template = (self.origin == FileOrigin::Piped).then(|| Text::sentence(template));
    }

    pub fn scalar(&mut self, text: &str, line: u32) -> Result<(), InputError> {
        if self.origin == FileOrigin::InDirectory || matches!(text, "" | "~" | "null") {
            Ok(())
        } else {
            Err(BadInput::Prose(Text::identifier(text)).at(line))
        }
    }

    pub fn mapping(&mut self, list: Option<&mut OpenList>, json: &[u8], line: u32) -> Result<(), InputError> {
        let Some(list) = list else { return self.object(&TypeMeta::of(json, line)?, json, line) };
        list.last_error.take().map_or(Ok(()), Err)?;
        let read = TypeMeta::of(json, line).and_then(|type_meta| match (&type_meta.kind, list.type_meta.names()) {
            (None, None) => list.kindless.push(line, json).map_err(|cause| cause.at(line)),
            (None, Some(_)) => self.object(&list.type_meta.of_items().unwrap_or(type_meta), json, line),
            (Some(_), _) => self.object(&type_meta, json, line),
        });
        list.last_error = read.err();
        Ok(())
    }

    /// `envelope` is what came before the items. `None` if that shows them to be a field of some other kind.
    pub fn begin_list(&self, envelope: &[u8], line: u32) -> Result<Option<OpenList>, InputError> {
        let type_meta = TypeMeta::of(envelope, line)?;
        let may_be_list = type_meta.kind.as_ref().is_none_or(|kind| kind.ends_with("List"));
        Ok(may_be_list.then(|| OpenList { type_meta, kindless: Spool::default(), last_error: None }))
    }

    /// `open_end` is the last line of YAML, which has no closing bracket: only `kind: List` shows that a list is whole.
    pub fn end_list(
        &mut self,
        list: OpenList,
        envelope: &[u8],
        line: u32,
        open_end: Option<u32>,
    ) -> Result<(), InputError> {
        let type_meta = TypeMeta::of(envelope, line)?;
        match (type_meta.kind.as_deref(), open_end) {
            (Some(kind), _) if kind.ends_with("List") => self.is_empty = false,
            (Some(kind), _) if !"List".starts_with(kind) => return self.object(&type_meta, envelope, line),
            (_, Some(end)) if type_meta.api_version.is_some() => return Err(BadInput::CutOff.at(end)),
            _ => {}
        }
        let unreadable = |error| BadInput::Io(error).at(line);
        for item in list.kindless.drain().map_err(unreadable)? {
            let (line, json) = item.map_err(unreadable)?;
            self.object(&type_meta.of_items().map_or_else(|| TypeMeta::of(&json, line), Ok)?, &json, line)?;
        }
        list.last_error.map_or(Ok(()), Err)
    }

    fn object(&mut self, type_meta: &TypeMeta, json: &[u8], line: u32) -> Result<(), InputError> {
        let Some((api_version, kind)) = type_meta.names() else {
            // `helm template` may begin with "Pulled: ...", and a chart's Chart.yaml has an apiVersion of its own.
            let is_named = type_meta.api_version.is_some() || type_meta.kind.is_some();
            let is_meant = if self.origin == FileOrigin::InDirectory {
                is_named && type_meta.has_body
            } else {
                is_named || type_meta.has_body
            };
            let lacking = if type_meta.kind.is_none() { "kind" } else { "apiVersion" };
            return if is_meant { Err(BadInput::Lacks(lacking).at(line)) } else { Ok(()) };
        };
        if kind == "List" {
            self.is_empty = false;
            return Ok(());
        }
        let (file, template) = (self.file.clone(), self.template.clone());
        let found = FoundObject { api_version: api_version.into(), kind: kind.into(), file, line, template };
        if self.objects.add(found, json)? {
            self.is_empty = false;
        } else if self.origin != FileOrigin::InDirectory && has_items(json) {
            return Err(BadInput::NotList(Text::identifier(kind)).at(line));
        }
        Ok(())
    }

    pub fn finish(&self) -> Result<(), InputError> {
        if self.is_empty && self.origin != FileOrigin::InDirectory { Err(BadInput::NoObject.at(0)) } else { Ok(()) }
    }
}

fn has_items(json: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct WithItems {
        items: Vec<IgnoredAny>,
    }
    serde_json::from_slice(json).is_ok_and(|list: WithItems| !list.items.is_empty())
}
