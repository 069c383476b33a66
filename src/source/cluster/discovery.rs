//! Looks up the kinds that no readable CRD may define: those of `resources`, and in namespaced mode the profiles'.
//!
//! Only their groups are asked, each by itself, so a dead APIService costs nothing but its own kinds.

use std::collections::BTreeMap;
use std::time::Duration;

use futures_util::future::join_all;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::request_error::RequestError;
use super::target::{Reader, WatchTarget, group_path, split_resource};
use super::transport::{Get, ResponseBody, Transport, Verb};
use crate::config::Config;
use crate::kinds::Decoder;
use crate::model::{Coverage, Kind, Resource, Text, Time};
use crate::update::{Sink, Update};

const TIMEOUT: Duration = Duration::from_secs(15);
const LARGEST_DOCUMENT: usize = 8 << 20;

#[derive(Deserialize)]
struct ApiGroupList {
    groups: Vec<ApiGroup>,
}

#[derive(Deserialize)]
struct ApiGroup {
    name: String,
    /// The preferred one first.
    versions: Vec<GroupVersion>,
}

#[derive(Deserialize)]
struct GroupVersion {
    version: String,
}

#[derive(Deserialize)]
struct ApiResourceList {
    resources: Vec<ApiResource>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ApiResource {
    name: String,
    kind: String,
    namespaced: bool,
    verbs: Option<Vec<String>>,
    #[serde(default)]
    short_names: Vec<String>,
}

pub struct Discovery {
    /// By group and plural.
    wanted: BTreeMap<(String, String), WantedResource>,
}

struct WantedResource {
    is_configured: bool,
    found: Option<Resource>,
    has_warned: bool,
    /// Why it is not known whether a configured resource is served.
    failure: Option<Text>,
}

impl Discovery {
    pub fn new(decoder: &Decoder) -> Self {
        let config = decoder.config();
        let subjects = decoder.profiles().outlines().flat_map(|outline| &outline.resources);
        let profiled = subjects
            .filter(|subject| {
                !config.namespaces.is_empty() && Kind::new(&subject.group, &subject.kind).builtin().is_none()
            })
            .map(|subject| ((subject.plural.as_str(), subject.group.as_str()), false));
        let configured = config.resources.iter().map(|name| (split_resource(name), true));
        let wanted = profiled.chain(configured).map(|((plural, group), is_configured)| {
            (
                (group.to_owned(), plural.to_owned()),
                WantedResource { is_configured, found: None, has_warned: false, failure: None },
            )
        });
        Self { wanted: wanted.collect() }
    }

    /// Asks the server again, and returns whether it answered everything. A group that fails keeps the kinds it had.
    pub async fn refresh(&mut self, reader: &Reader, sink: &dyn Sink) -> bool {
        if self.wanted.is_empty() {
            return true;
        }
        let groups = fetch::<ApiGroupList>(&*reader.transport, "/apis").await;
        let lookups = self.wanted.iter_mut().map(async |((group, plural), wanted)| {
            let found = match &groups {
                Ok(groups) => look_up(reader, groups, group, plural).await,
                Err(failure) => Err(failure.clone()),
            };
            let (is_answered, was_unknown) = (found.is_ok(), wanted.failure.is_some());
            wanted.record(format!("{plural}.{group}").trim_end_matches('.'), found);
            if was_unknown || wanted.failure.is_some() {
                wanted
                    .stand_in(group, plural, reader.decoder.config())
                    .into_iter()
                    .for_each(|update| sink.apply(update, Time::now()));
            }
            is_answered
        });
        let lookups: Vec<_> = lookups.collect();
        !join_all(lookups).await.contains(&false)
    }

    pub fn resources(&self) -> Vec<Resource> {
        self.wanted.values().filter_map(|wanted| wanted.found.clone()).collect()
    }
}

impl WantedResource {
    fn record(&mut self, resource: &str, found: Result<Option<Resource>, RequestError>) {
        let is_answered = found.is_ok();
        let cause = match found {
            Ok(found) => {
                self.found = found;
                Text::from("the cluster serves no such resource to watch; write it as PLURAL or PLURAL.GROUP")
            }
            Err(failure) => failure.cause,
        };
        let is_missed = self.is_configured && self.found.is_none();
        if is_missed && !self.has_warned {
            tracing::warn!(resource, cause = cause.as_str(), "cannot follow a configured resource");
        }
        self.has_warned = is_missed;
        self.failure = (is_missed && !is_answered).then_some(cause);
    }

    /// A configured resource that cannot be looked up is blindness, so it is published as stale. Only discovery knows the
    /// name of its kind, so its plural stands in for that.
    fn stand_in(&self, group: &str, plural: &str, config: &Config) -> Vec<Update> {
        let kind = Kind::new(group, plural);
        let Some(cause) = &self.failure else { return vec![Update::Unserved(kind)] };
        let (version, plural) = (Text::EMPTY, plural.into());
        let resource = Resource { kind, version, plural, short_names: [].into(), namespaced: true, scale: None };
        let targets = WatchTarget::all_of(&resource, config);
        let states = targets.iter().map(|target| target.coverage(Coverage::Stale, cause.clone()));
        std::iter::once(Update::Served(resource)).chain(states).collect()
    }
}

async fn look_up(
    reader: &Reader,
    groups: &ApiGroupList,
    group: &str,
    plural: &str,
) -> Result<Option<Resource>, RequestError> {
    let served = groups.groups.iter().filter(|served| served.name == group).flat_map(|served| &served.versions);
    let mut versions: Vec<&str> = served.map(|served| served.version.as_str()).collect();
    if group.is_empty() {
        versions.push("v1");
    }
    for version in versions {
        let ApiResourceList { resources } = fetch(&*reader.transport, &group_path(group, version)).await?;
        let can_watch = |entry: &ApiResource| entry.verbs.iter().flatten().any(|verb| verb == "watch");
        if let Some(entry) = resources.into_iter().find(|entry| entry.name == plural && can_watch(entry)) {
            return Ok(Some(Resource {
                kind: Kind::new(group, &entry.kind),
                version: version.into(),
                plural: entry.name.into(),
                short_names: entry.short_names.into_iter().map(Text::from).collect(),
                namespaced: entry.namespaced,
                scale: None,
            }));
        }
    }
    Ok(None)
}

pub async fn fetch<T: DeserializeOwned>(transport: &dyn Transport, path: &str) -> Result<T, RequestError> {
    let get = Get { verb: Verb::Get, path, accept: "application/json", timeout: TIMEOUT };
    let body = ResponseBody::open(transport, get).await?.whole(LARGEST_DOCUMENT).await?;
    serde_json::from_slice(&body).map_err(|_| RequestError::malformed("something that is not the Kubernetes API"))
}
