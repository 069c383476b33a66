//! An object that was found in a file.

use crate::kinds::Builtin;
use crate::model::{Kind, Place, Text};

/// What is known of an object before it is decoded.
pub struct FoundObject {
    pub api_version: Text,
    pub kind: Text,
    pub file: Text,
    pub line: u32,
    /// The Helm template that it was rendered from.
    pub template: Option<Text>,
}

impl FoundObject {
    pub fn kind(&self) -> Kind {
        match (self.api_version.as_str(), self.kind.as_str()) {
            ("extensions/v1beta1", "Deployment" | "ReplicaSet" | "DaemonSet") => Kind::new("apps", &self.kind),
            ("events.k8s.io/v1" | "events.k8s.io/v1beta1", "Event") => Builtin::Event.kind().clone(),
            _ => Kind::from_api_version(&self.api_version, &self.kind),
        }
    }

    /// Helm's output names the template, but not the line in it.
    pub fn place(&self) -> Place {
        let in_template = self.template.clone().map(|file| Place { file, line: 0 });
        in_template.unwrap_or_else(|| Place { file: self.file.clone(), line: self.line })
    }
}
