//! Which kinds to read beyond the built-in ones, as CRDs and discovery define them.

use std::collections::BTreeMap;

use crate::kinds::{Body, Object};
use crate::model::{Kind, Resource, Text};
use crate::update::Update;

#[derive(Default)]
pub struct Catalog {
    /// By the CRD's name.
    defined: BTreeMap<Text, Definition>,
    discovered: Vec<Resource>,
    is_listing: bool,
}

struct Definition {
    resource: Resource,
    /// The latest list of CRDs had it, or it has come since.
    is_listed: bool,
}

impl Catalog {
    /// Takes an update about CRDs. Returns whether [`Self::resources`] may have changed. During a list it waits for the end.
    pub fn observe(&mut self, update: &Update) -> bool {
        match update {
            Update::ListBegan { .. } => {
                self.is_listing = true;
                self.defined.values_mut().for_each(|definition| definition.is_listed = false);
            }
            Update::ListEnded { .. } => {
                self.is_listing = false;
                self.defined.retain(|_, definition| definition.is_listed);
            }
            Update::Put(crd, _) => self.define(crd),
            Update::Remove(crd) => self.undefine(&crd.name),
            _ => return false,
        }
        !self.is_listing
    }

    fn define(&mut self, object: &Object) {
        if matches!(object.body, Body::Unreadable) {
            // What it said before is the best that is known.
            self.defined.entry(object.name.clone()).and_modify(|definition| definition.is_listed = true);
        } else if let Some(crd) = object.crd()
            && crd.served
            && crd.conditions.when("Established", true).is_some()
        {
            self.defined.insert(object.name.clone(), Definition { resource: crd.resource.clone(), is_listed: true });
        } else {
            self.undefine(&object.name);
        }
    }

    fn undefine(&mut self, name: &Text) {
        if let Some(gone) = self.defined.remove(name) {
            self.discovered.retain(|resource| resource.kind != gone.resource.kind);
        }
    }

    pub fn discover(&mut self, resources: Vec<Resource>) {
        self.discovered = resources;
    }

    /// A CRD wins over discovery, since only it has the scale paths and the storage version.
    pub fn resources(&self) -> BTreeMap<&Kind, &Resource> {
        let all = self.discovered.iter().chain(self.defined.values().map(|definition| &definition.resource));
        all.filter(|resource| resource.kind.builtin().is_none()).map(|resource| (&resource.kind, resource)).collect()
    }
}
