//! What one list or watch reads: a kind, in one namespace or in all.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::etcd::EtcdStatus;
use super::pace::Pace;
use super::transport::Transport;
use crate::config::Config;
use crate::kinds::{Builtin, Decoded, Decoder, Encoding, Need, Payload, event};
use crate::model::{Coverage, Fault, Resource, Text, Time};
use crate::update::{Sink, Update};

/// What every list and watch shares.
pub struct Reader {
    pub transport: Box<dyn Transport>,
    pub decoder: Decoder,
    pub pace: Arc<Pace>,
    pub etcd: EtcdStatus,
}

impl Reader {
    pub fn new(transport: Box<dyn Transport>, decoder: Decoder, pace: Arc<Pace>) -> Self {
        Self { transport, decoder, pace, etcd: EtcdStatus::default() }
    }
}

#[derive(Clone, Debug)]
pub struct WatchTarget {
    pub resource: Resource,
    /// A namespace, or empty for the whole cluster.
    pub scope: Text,
    /// Whether a refusal is blindness even if the kind has never been readable.
    pub required: bool,
}

impl WatchTarget {
    pub fn all_of(resource: &Resource, config: &Config) -> Vec<Self> {
        if resource.kind.is_custom() && !config.covers_group(resource.kind.group()) {
            return Vec::new();
        }
        let is_named = |name: &String| split_resource(name) == (resource.plural.as_str(), resource.kind.group());
        let is_asked_for = resource.kind.need() == Some(Need::Required) || config.resources.iter().any(is_named);
        // Roles cannot grant a cluster-scoped kind.
        let required = is_asked_for && (resource.namespaced || config.namespaces.is_empty());
        let target = |scope: &str| Self { resource: resource.clone(), scope: scope.into(), required };
        if resource.namespaced && !config.namespaces.is_empty() {
            config.namespaces.iter().unique().filter(|name| config.covers(name)).map(|name| target(name)).collect()
        } else {
            vec![target("")]
        }
    }

    /// Parameters with an empty value are left out.
    pub fn path(&self, parameters: &[(&str, &str)]) -> String {
        let Resource { kind, version, plural, .. } = &self.resource;
        let root = group_path(kind.group(), version);
        let selector = [("fieldSelector", if kind.is(Builtin::Event) { event::FIELD_SELECTOR } else { "" })];
        let given = parameters.iter().chain(&selector).filter(|(_, value)| !value.is_empty()).collect_vec();
        let query = serde_urlencoded::to_string(given).unwrap_or_default();
        match self.scope.as_str() {
            "" => format!("{root}/{plural}?{query}"),
            namespace => format!("{root}/namespaces/{namespace}/{plural}?{query}"),
        }
    }

    pub fn coverage(&self, coverage: Coverage, cause: Text) -> Update {
        Update::Coverage { kind: self.resource.kind.clone(), scope: self.scope.clone(), coverage, cause }
    }

    /// The coverage of a kind that has never been readable, and now fails in this way.
    pub fn coverage_if_never_read(&self, fault: Fault) -> Coverage {
        match fault {
            Fault::Forbidden | Fault::NotFound if !self.required => Coverage::NotGranted,
            Fault::Forbidden => Coverage::Forbidden,
            _ => Coverage::Stale,
        }
    }
}

impl fmt::Display for WatchTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.scope.as_str() {
            "" => write!(f, "{}", self.resource.kind),
            namespace => write!(f, "{namespace}/{}", self.resource.kind),
        }
    }
}

/// `cronjobs.batch` as its plural and its group.
pub fn split_resource(name: &str) -> (&str, &str) {
    name.split_once('.').unwrap_or((name, ""))
}

pub fn group_path(group: &str, version: &str) -> String {
    if group.is_empty() { format!("/api/{version}") } else { format!("/apis/{group}/{version}") }
}

/// A target, the means to read it, and where its rows go.
#[derive(Clone, Copy)]
pub struct Feed<'a> {
    pub reader: &'a Reader,
    pub target: &'a WatchTarget,
    pub sink: &'a dyn Sink,
}

/// Protobuf, then JSON, and then whole objects for a server that cannot cut them down.
macro_rules! metadata_as {
    ($kind:literal) => {
        concat!(
            concat!("application/vnd.kubernetes.protobuf;as=", $kind, ";g=meta.k8s.io;v=v1,"),
            concat!("application/json;as=", $kind, ";g=meta.k8s.io;v=v1,"),
            "application/json"
        )
    };
}

impl Feed<'_> {
    pub fn accept_for_list(self) -> &'static str {
        self.accept(metadata_as!("PartialObjectMetadataList"))
    }

    pub fn accept_for_watch(self) -> &'static str {
        self.accept(metadata_as!("PartialObjectMetadata"))
    }

    fn accept(self, metadata: &'static str) -> &'static str {
        match self.reader.decoder.wants(&self.target.resource) {
            Encoding::Protobuf => "application/vnd.kubernetes.protobuf,application/json",
            Encoding::Json => "application/json",
            Encoding::Metadata => metadata,
        }
    }

    /// `None` if not even its name can be read.
    pub fn decode(self, payload: Payload<'_>) -> Option<Decoded<'_>> {
        let decoded = self.reader.decoder.decode(&self.target.resource, payload).ok()?;
        if decoded.error.is_some() {
            let (namespace, name) = (&decoded.object.namespace, &decoded.object.name);
            tracing::debug!(kind = %self.target.resource.kind, ?namespace, ?name, "cannot decode an object");
        }
        (!decoded.object.name.is_empty()).then_some(decoded)
    }

    pub fn send(self, update: Update) {
        self.sink.apply(update, Time::now());
    }

    pub fn count(self, fault: Fault) {
        self.send(Update::Fault(self.target.resource.kind.clone(), fault));
    }
}
