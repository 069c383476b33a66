//! An Event, as evidence for the causes that no object states. Only the warnings that some cause reads are kept.

use super::meta::Meta;
use super::wire::{Str, WireTime, wire};
use super::{Body, Declaration, Encoding, Error, Need, Payload, kind_named, metadata_only};
use crate::model::{Kind, Resource, Text, Time, Uid};

pub const KIND: Declaration = Declaration {
    api_version: "v1",
    kind: "Event",
    plural: "events",
    short_names: &["ev"],
    namespaced: true,
    need: Need::Evidence("the probe that kills a container, the volume that will not mount, and what refuses a pod"),
    encoding: Encoding::Protobuf,
    decode,
};

/// Most Events are `Normal`, and the API server leaves those out.
pub const FIELD_SELECTOR: &str = "type=Warning";

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// Of the object that it is about, which is in the Event's own namespace.
    pub kind: Kind,
    pub name: Text,
    pub warning: Warning,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Warning {
    pub reason: WarningReason,
    /// Of the object that it is about.
    pub uid: Uid,
    /// Empty if it concerns the whole object.
    pub container: Text,
    pub message: Text,
    /// A lower bound, as is `last_seen`: after a burst, a client sends only one Event in five minutes for an object.
    pub count: i32,
    pub last_seen: Option<Time>,
}

/// An Event's `reason`, with `Unhealthy` split by the probe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarningReason {
    LivenessProbe,
    ReadinessProbe,
    StartupProbe,
    FailedPostStartHook,
    FailedCreatePodSandBox,
    FailedMount,
    FailedAttachVolume,
    Evicted,
    FailedCreate,
    ProvisioningFailed,
}

wire! {
    /// The aliases are the names in `events.k8s.io`, which a dump may have.
    struct WireEvent<'a> {
        metadata: Meta<'a> = 1,
        #[serde(alias = "regarding")]
        involved_object: InvolvedObject<'a> = 2,
        reason: Str<'a> = 3,
        #[serde(alias = "note")]
        message: Str<'a> = 4,
        #[serde(alias = "deprecatedLastTimestamp")]
        last_timestamp: WireTime = 7,
        #[serde(alias = "deprecatedCount")]
        count: i32 = 8,
        r#type: Str<'a> = 9,
        event_time: WireTime = 10,
        series: Series = 11,
    }

    struct InvolvedObject<'a> {
        kind: Str<'a> = 1,
        name: Str<'a> = 3,
        uid: Str<'a> = 4,
        api_version: Str<'a> = 5,
        field_path: Str<'a> = 7,
    }

    struct Series {
        count: i32 = 1,
        last_observed_time: WireTime = 2,
    }
}

fn decode<'a>(payload: Payload<'a>, resource: &Resource) -> Result<(Meta<'a>, Body), Error> {
    // Evidence that cannot be read is no evidence, and no reason to refuse the dump that holds it.
    let Ok(event) = payload.parse::<WireEvent>() else { return metadata_only(payload, resource) };
    let body = event.row().map_or(Body::Metadata, Body::of);
    Ok((event.metadata, body))
}

impl WireEvent<'_> {
    fn row(&self) -> Option<Event> {
        let message = self.message.strip_prefix("(combined from similar events): ").unwrap_or(&self.message).trim();
        let reason = WarningReason::of(&self.reason, message).filter(|_| self.r#type == "Warning")?;
        let about = &self.involved_object;
        // As in `spec.containers{app}`.
        let container = about.field_path.split(['{', '}']).nth(1).unwrap_or_default();
        Text::prefetch([&self.metadata.name, &self.metadata.namespace, &about.name, container, message].into_iter());
        let times = [self.last_timestamp, self.event_time, self.series.last_observed_time];
        let warning = Warning {
            reason,
            uid: Uid::new(&about.uid),
            container: Text::identifier(container),
            message: Text::sentence(message),
            count: self.count.max(self.series.count).max(1),
            last_seen: times.into_iter().filter_map(WireTime::row).max().or(self.metadata.creation_timestamp.row()),
        };
        let kind = kind_named(&about.api_version, &about.kind);
        kind.builtin().map(|_| Event { kind, name: Text::sentence(&about.name), warning })
    }
}

impl WarningReason {
    fn of(reason: &str, message: &str) -> Option<Self> {
        Some(match reason {
            // Kubernetes' pkg/kubelet/prober/prober.go. A probe that "errored" could not be run, and kills nothing.
            "Unhealthy" if message.starts_with("Liveness probe failed") => Self::LivenessProbe,
            "Unhealthy" if message.starts_with("Startup probe failed") => Self::StartupProbe,
            "Unhealthy" if message.starts_with("Readiness probe") => Self::ReadinessProbe,
            "FailedPostStartHook" => Self::FailedPostStartHook,
            "FailedCreatePodSandBox" => Self::FailedCreatePodSandBox,
            // Older kubelets send a bare timeout in turn with the Event that has the cause.
            "FailedMount" if !message.ends_with("timed out waiting for the condition") => Self::FailedMount,
            "FailedAttachVolume" => Self::FailedAttachVolume,
            "Evicted" => Self::Evicted,
            "FailedCreate" => Self::FailedCreate,
            "ProvisioningFailed" => Self::ProvisioningFailed,
            _ => return None,
        })
    }
}
