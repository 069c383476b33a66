//! The parts of a pod's spec that explain a failure. They take a second pass over its bytes, which healthy pods skip.

use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Deserializer};

use crate::kinds::Payload;
use crate::kinds::wire::{IntOrString, wire};
use crate::model::{Shared, Text, pooled};

#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// Such as `GET /healthz on port 8080`. A command, a query and headers may hold secrets, and are left out.
    pub action: Text,
    pub failure_threshold: u32,
    /// The least time from a container's start to that many failures.
    pub patience: Duration,
}

/// A ConfigMap or a Secret that a volume cannot be mounted without.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mounted {
    pub volume: Text,
    pub kind: ConfigKind,
    pub name: Text,
}

pooled!(Mounted);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
pub enum ConfigKind {
    ConfigMap,
    Secret,
}

wire! {
    struct PodWithSettings {
        spec: Settings = (message, required, tag = 2),
    }

    pub struct Settings {
        volumes: Vec<ConfigVolume> = (message, repeated, tag = 1),
        containers: Vec<ContainerSettings> = (message, repeated, tag = 2),
        restart_policy: String = (string, tag = 3),
        scheduler_name: String = (string, tag = 19),
        init_containers: Vec<ContainerSettings> = (message, repeated, tag = 20),
        readiness_gates: Vec<ReadinessGate> = (message, repeated, tag = 28),
        scheduling_gates: Vec<SchedulingGate> = (message, repeated, tag = 38),
    }

    pub struct ReadinessGate {
        condition_type: String = (string, tag = 1),
    }

    pub struct SchedulingGate {
        name: String = (string, tag = 1),
    }

    pub struct ContainerSettings {
        name: String = (string, tag = 1),
        image: String = (string, tag = 2),
        resources: Limits = (message, required, tag = 8),
        liveness_probe: Option<WireProbe> = (message, optional, tag = 10),
        readiness_probe: Option<WireProbe> = (message, optional, tag = 11),
        lifecycle: Lifecycle = (message, required, tag = 12),
        startup_probe: Option<WireProbe> = (message, optional, tag = 22),
        restart_policy: String = (string, tag = 24),
    }

    pub struct Limits {
        limits: std::collections::BTreeMap<String, Limit> = (btree_map = "string, message", tag = 1),
    }

    pub struct Lifecycle {
        post_start: Option<Unread> = (message, optional, tag = 1),
    }

    pub struct Unread {}

    /// Protobuf nests the handler that JSON writes in place, so the tags above 1000 are never sent.
    pub struct WireProbe {
        handler: Handler = (message, required, tag = 1),
        initial_delay_seconds: i32 = (int32, tag = 2),
        period_seconds: i32 = (int32, tag = 4),
        failure_threshold: i32 = (int32, tag = 6),
        http_get: Option<HttpGet> = (message, optional, tag = 1002),
        tcp_socket: Option<TcpSocket> = (message, optional, tag = 1003),
        grpc: Option<Grpc> = (message, optional, tag = 1004),
    }

    pub struct Handler {
        http_get: Option<HttpGet> = (message, optional, tag = 2),
        tcp_socket: Option<TcpSocket> = (message, optional, tag = 3),
        grpc: Option<Grpc> = (message, optional, tag = 4),
    }

    pub struct HttpGet {
        path: String = (string, tag = 1),
        port: IntOrString = (message, required, tag = 2),
    }

    pub struct TcpSocket {
        port: IntOrString = (message, required, tag = 1),
    }

    pub struct Grpc {
        port: i32 = (int32, tag = 1),
    }

    /// Nested in the same way.
    pub struct ConfigVolume {
        name: String = (string, tag = 1),
        volume_source: ConfigVolumeSource = (message, required, tag = 2),
        secret: Option<SecretVolume> = (message, optional, tag = 1006),
        config_map: Option<NamedConfig> = (message, optional, tag = 1019),
    }

    pub struct ConfigVolumeSource {
        secret: Option<SecretVolume> = (message, optional, tag = 6),
        config_map: Option<NamedConfig> = (message, optional, tag = 19),
    }

    pub struct SecretVolume {
        secret_name: String = (string, tag = 1),
        optional: bool = (bool, tag = 4),
    }

    pub struct NamedConfig {
        local_object_reference: LocalReference = (message, required, tag = 1),
        optional: bool = (bool, tag = 4),
        name: String = (string, tag = 1001),
    }

    pub struct LocalReference {
        name: String = (string, tag = 1),
    }
}

/// A quantity, as it is written.
#[derive(PartialEq, prost::Message)]
pub struct Limit {
    #[prost(string, tag = 1)]
    text: String,
}

impl<'de> Deserialize<'de> for Limit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        Ok(Self { text: value.as_str().map_or_else(|| value.to_string(), str::to_owned) })
    }
}

impl Settings {
    /// They only explain, so a pod whose settings cannot be read is still a pod.
    pub fn of(pod: Payload<'_>) -> Self {
        pod.parse::<PodWithSettings>().unwrap_or_default().spec
    }

    pub fn container(&self, name: &str) -> Option<&ContainerSettings> {
        self.init_containers.iter().chain(&self.containers).find(|container| container.name == name)
    }

    /// It is an init container that runs beside the others.
    pub fn is_sidecar(&self, name: &str) -> bool {
        self.container(name).is_some_and(|container| container.restart_policy == "Always")
    }

    /// Its containers are restarted however they end, so only the kubelet can end the pod.
    pub fn runs_for_good(&self) -> bool {
        matches!(self.restart_policy.as_str(), "" | "Always")
    }

    pub fn mounted(&self) -> Shared<Mounted> {
        self.volumes.iter().filter_map(ConfigVolume::row).collect()
    }
}

impl ContainerSettings {
    pub fn memory_limit(&self) -> Text {
        self.resources.limits.get("memory").map(|limit| Text::identifier(&limit.text)).unwrap_or_default()
    }
}

impl WireProbe {
    pub fn row(&self) -> Probe {
        let port = |port: &IntOrString| if port.is_string { port.string.clone() } else { port.number.to_string() };
        let action = if let Some(get) = self.http_get.as_ref().or(self.handler.http_get.as_ref()) {
            let path = get.path.split('?').next().filter(|path| !path.is_empty()).unwrap_or("/");
            format!("GET {path} on port {}", port(&get.port))
        } else if let Some(socket) = self.tcp_socket.as_ref().or(self.handler.tcp_socket.as_ref()) {
            format!("a connection to port {}", port(&socket.port))
        } else if let Some(grpc) = self.grpc.as_ref().or(self.handler.grpc.as_ref()) {
            format!("a gRPC health check on port {}", grpc.port)
        } else {
            "a command".to_owned()
        };
        let or = |value: i32, default: u32| if value > 0 { value.unsigned_abs() } else { default };
        let (failure_threshold, period) = (or(self.failure_threshold, 3), or(self.period_seconds, 10));
        let seconds = or(self.initial_delay_seconds, 0).saturating_add((failure_threshold - 1).saturating_mul(period));
        let patience = Duration::from_secs(seconds.into());
        Probe { action: Text::identifier(&action), failure_threshold, patience }
    }
}

impl ConfigVolume {
    fn row(&self) -> Option<Mounted> {
        let secrets = self.secret.iter().chain(&self.volume_source.secret).filter(|secret| !secret.optional);
        let maps = self.config_map.iter().chain(&self.volume_source.config_map).filter(|map| !map.optional);
        let secrets = secrets.map(|secret| (ConfigKind::Secret, &secret.secret_name));
        let maps = maps.map(|map| (ConfigKind::ConfigMap, (&map.name).max(&map.local_object_reference.name)));
        let (kind, name) = secrets.chain(maps).exactly_one().ok()?;
        Some(Mounted { volume: Text::identifier(&self.name), kind, name: Text::sentence(name) })
    }
}
