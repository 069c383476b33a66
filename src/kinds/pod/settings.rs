//! The parts of a pod's spec that explain a failure. They take a second pass over its bytes, which healthy pods skip.

use std::time::Duration;

use itertools::Itertools;

use crate::kinds::Payload;
use crate::kinds::quantity::ResourceList;
use crate::kinds::wire::{IntOrString, Str, wire};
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
    struct PodWithSettings<'a> {
        spec: Settings<'a> = 2,
    }

    pub struct Settings<'a> {
        volumes: Vec<ConfigVolume<'a>> = 1,
        containers: Vec<ContainerSettings<'a>> = 2,
        restart_policy: Str<'a> = 3,
        scheduler_name: Str<'a> = 19,
        init_containers: Vec<ContainerSettings<'a>> = 20,
        readiness_gates: Vec<ReadinessGate<'a>> = 28,
        scheduling_gates: Vec<SchedulingGate<'a>> = 38,
    }

    pub struct ReadinessGate<'a> {
        condition_type: Str<'a> = 1,
    }

    pub struct SchedulingGate<'a> {
        name: Str<'a> = 1,
    }

    pub struct ContainerSettings<'a> {
        name: Str<'a> = 1,
        image: Str<'a> = 2,
        resources: Limits<'a> = 8,
        liveness_probe: Option<WireProbe<'a>> = 10,
        readiness_probe: Option<WireProbe<'a>> = 11,
        lifecycle: Lifecycle = 12,
        startup_probe: Option<WireProbe<'a>> = 22,
        restart_policy: Str<'a> = 24,
    }

    pub struct Limits<'a> {
        limits: ResourceList<'a> = 1,
    }

    pub struct Lifecycle {
        post_start: Option<Unread> = 1,
    }

    pub struct Unread {}

    /// Protobuf nests the handler that JSON writes in place, so the tags above 1000 are never sent.
    pub struct WireProbe<'a> {
        handler: Handler<'a> = 1,
        initial_delay_seconds: i32 = 2,
        period_seconds: i32 = 4,
        failure_threshold: i32 = 6,
        http_get: Option<HttpGet<'a>> = 1002,
        tcp_socket: Option<TcpSocket<'a>> = 1003,
        grpc: Option<Grpc> = 1004,
    }

    pub struct Handler<'a> {
        http_get: Option<HttpGet<'a>> = 2,
        tcp_socket: Option<TcpSocket<'a>> = 3,
        grpc: Option<Grpc> = 4,
    }

    pub struct HttpGet<'a> {
        path: Str<'a> = 1,
        port: IntOrString<'a> = 2,
    }

    pub struct TcpSocket<'a> {
        port: IntOrString<'a> = 1,
    }

    pub struct Grpc {
        port: i32 = 1,
    }

    /// Nested in the same way.
    pub struct ConfigVolume<'a> {
        name: Str<'a> = 1,
        volume_source: ConfigVolumeSource<'a> = 2,
        secret: Option<SecretVolume<'a>> = 1006,
        config_map: Option<NamedConfig<'a>> = 1019,
    }

    pub struct ConfigVolumeSource<'a> {
        secret: Option<SecretVolume<'a>> = 6,
        config_map: Option<NamedConfig<'a>> = 19,
    }

    pub struct SecretVolume<'a> {
        secret_name: Str<'a> = 1,
        optional: bool = 4,
    }

    pub struct NamedConfig<'a> {
        local_object_reference: LocalReference<'a> = 1,
        optional: bool = 4,
        name: Str<'a> = 1001,
    }

    pub struct LocalReference<'a> {
        name: Str<'a> = 1,
    }
}

impl<'a> Settings<'a> {
    /// They only explain, so a pod whose settings cannot be read is still a pod.
    pub fn of(pod: Payload<'a>) -> Self {
        pod.parse::<PodWithSettings>().unwrap_or_default().spec
    }

    pub fn container(&self, name: &str) -> Option<&ContainerSettings<'_>> {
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

impl ContainerSettings<'_> {
    pub fn memory_limit(&self) -> Text {
        self.resources.limits.get("memory").map(|limit| Text::identifier(&limit.text)).unwrap_or_default()
    }
}

impl WireProbe<'_> {
    pub fn row(&self) -> Probe {
        let port = |port: &IntOrString| if port.is_string { port.string.to_string() } else { port.number.to_string() };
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

impl ConfigVolume<'_> {
    fn row(&self) -> Option<Mounted> {
        let secrets = self.secret.iter().chain(&self.volume_source.secret).filter(|secret| !secret.optional);
        let maps = self.config_map.iter().chain(&self.volume_source.config_map).filter(|map| !map.optional);
        let secrets = secrets.map(|secret| (ConfigKind::Secret, &secret.secret_name));
        let maps = maps.map(|map| (ConfigKind::ConfigMap, (&map.name).max(&map.local_object_reference.name)));
        let (kind, name) = secrets.chain(maps).exactly_one().ok()?;
        Some(Mounted { volume: Text::identifier(&self.name), kind, name: Text::sentence(name) })
    }
}
