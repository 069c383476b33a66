//! A pod, in as few bytes as the checks allow.

pub mod containers;
mod crashes;
pub mod peers;
pub mod protection;
mod settings;
pub mod spec;
mod status;
mod trouble;
mod volumes;

use std::ops::Deref;
use std::time::Duration;

use super::meta::Meta;
use super::wire::{Str, wire};
use super::{Body, Declaration, Encoding, Error, Need, Object, Payload};
use crate::model::{Resource, Shared, Text, Time};
pub use crashes::{BACK_OFF_RESET, Crashes, Run, SEVERAL, outlasted};
use protection::Protection;
use settings::Settings;
pub use settings::{ConfigKind, Mounted, Probe};
use spec::{SharedSpec, WireSpec};
use status::PodStatus;
pub use trouble::{Ending, Trouble};
use volumes::PodVolume;

pub const KIND: Declaration = Declaration {
    api_version: "v1",
    kind: "Pod",
    plural: "pods",
    short_names: &["po"],
    namespaced: true,
    need: Need::Required,
    encoding: Encoding::Protobuf,
    decode,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Pod {
    /// Empty until it is scheduled.
    pub node: Text,
    pub phase: Phase,
    pub ready: bool,
    /// When `ready` last changed.
    pub ready_changed: Option<Time>,
    /// It is ready now, or its timestamps show that it has been.
    pub was_ready: bool,
    pub has_empty_dir: bool,
    pub spec: SharedSpec,
    /// `None` stands for the defaults. Read its fields as the pod's own.
    pub extra: Option<Box<PodExtra>>,
}

/// What most pods lack, behind one pointer.
#[derive(Clone, Debug, PartialEq)]
pub struct PodExtra {
    /// A container whose last run was short. It stays set however well the latest run goes.
    pub crashes: Option<Box<Crashes>>,
    /// What else the pod's status gives as the cause of its not being ready.
    pub trouble: Option<Box<Trouble>>,
    /// The PersistentVolumeClaims that it mounts.
    pub claims: Shared<Text>,
    /// The kubelet's copy of a static pod.
    pub mirror: bool,
    /// Annotated so that Karpenter will not evict it.
    pub do_not_disrupt: Option<Protection>,
    /// The cluster autoscaler's `safe-to-evict` annotation.
    pub safe_to_evict: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Pending,
    Running,
    Succeeded,
    Failed,
    /// Also a pod with no status.
    Unknown,
}

static NO_EXTRA: PodExtra = PodExtra {
    crashes: None,
    trouble: None,
    claims: Shared::EMPTY,
    mirror: false,
    do_not_disrupt: None,
    safe_to_evict: None,
};

impl PodExtra {
    pub fn if_any(self) -> Option<Box<Self>> {
        (self != NO_EXTRA).then(|| Box::new(self))
    }
}

impl Deref for Pod {
    type Target = PodExtra;

    fn deref(&self) -> &PodExtra {
        self.extra.as_deref().unwrap_or(&NO_EXTRA)
    }
}

impl Pod {
    pub fn is_finished(&self) -> bool {
        matches!(self.phase, Phase::Succeeded | Phase::Failed)
    }

    /// Its crashes, unless they are too few or over.
    pub fn crashing(&self, now: Time) -> Option<&Crashes> {
        self.crashes.as_deref().filter(|crashes| crashes.go_on(self.ready, now))
    }

    /// Set if the kubelet evicted or rejected it.
    pub fn ending(&self) -> Option<&Ending> {
        if let Trouble::Ended(ending) = self.trouble.as_deref()? { Some(ending) } else { None }
    }
}

impl Object {
    pub fn pod(&self) -> Option<&Pod> {
        if let Body::Pod(pod) = &self.body { Some(pod) } else { None }
    }

    /// Neither finished nor terminating.
    pub fn is_active(&self) -> bool {
        self.deletion().is_none() && self.pod().is_none_or(|pod| !pod.is_finished())
    }

    /// When a pod that is not ready stopped being so.
    pub fn unready_since(&self) -> Option<Time> {
        let pod = self.pod().filter(|pod| !pod.ready)?;
        pod.ready_changed.filter(|_| pod.was_ready).or(self.created).or(pod.ready_changed)
    }

    /// The same, but the moments for which a crash loop is ready do not count.
    pub fn failing_since(&self, now: Time) -> Option<Time> {
        let loop_began = self.pod()?.crashing(now).and_then(|crashes| crashes.loop_began);
        self.unready_since().into_iter().chain(loop_began).min()
    }
}

/// A pod's first status, which says that it is not ready, is written within this time of its start.
const FIRST_STATUS: Duration = Duration::from_secs(10);

wire! {
    struct WirePod<'a> {
        metadata: Meta<'a> = 1,
        spec: WireSpec<'a> = 2,
        status: PodStatus<'a> = 3,
    }
}

fn decode<'a>(payload: Payload<'a>, _: &Resource) -> Result<(Meta<'a>, Body), Error> {
    let WirePod { metadata, mut spec, status } = payload.parse()?;
    // These differ from pod to pod, and pods are most of the events.
    let names = [&metadata.name, &metadata.namespace, &spec.node_name].into_iter();
    let owners = metadata.owner_references.iter().map(|owner| &owner.name);
    Text::prefetch(names.chain(owners).chain(metadata.labels.values()).map(Str::as_str));
    let is_ready = status.holds("Ready") == Some(true);
    let ready_changed = status.ready_changed();
    let created = metadata.creation_timestamp.row();
    let started = status.start_time.row().or(created);
    let has_empty_dir = spec.volumes.iter().any(PodVolume::is_empty_dir);
    let (crashes, trouble) = match status.phase.as_str() {
        "Succeeded" | "Failed" if metadata.deletion_timestamp.row().is_some() => (None, None),
        "Succeeded" | "Failed" => (None, Trouble::of_finished(&status, &Settings::of(payload))),
        _ if is_ready && !Crashes::may_be_in(&status) => (None, None),
        _ => {
            let settings = Settings::of(payload);
            let trouble = Trouble::of(&status, &settings, !spec.node_name.is_empty()).filter(|_| !is_ready);
            (Crashes::of(&status, &settings, created), trouble)
        }
    };
    let extra = PodExtra {
        crashes: crashes.map(Box::new),
        trouble: trouble.map(Box::new),
        claims: spec.volumes.iter().filter_map(PodVolume::claim).collect(),
        mirror: metadata.annotation("kubernetes.io/config.mirror").is_some(),
        do_not_disrupt: Protection::of(&metadata, status.start_time.row()),
        safe_to_evict: metadata
            .annotation("cluster-autoscaler.kubernetes.io/safe-to-evict")
            .and_then(|v| v.parse().ok()),
    };
    let pod = Pod {
        spec: spec.of_pod(),
        node: Text::name(&spec.node_name),
        phase: match status.phase.as_str() {
            "Pending" => Phase::Pending,
            "Running" => Phase::Running,
            "Succeeded" => Phase::Succeeded,
            "Failed" => Phase::Failed,
            _ => Phase::Unknown,
        },
        ready: is_ready,
        ready_changed,
        was_ready: is_ready || ready_changed.zip(started).is_some_and(|(changed, at)| changed.since(at) > FIRST_STATUS),
        has_empty_dir,
        extra: extra.if_any(),
    };
    Ok((metadata, Body::Pod(pod)))
}
