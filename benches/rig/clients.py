"""Runs kubegap or kube-state-metrics, and measures it from outside."""

from __future__ import annotations

import gzip
import http.client
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from control_plane import free_ports

from .shape import CLAIM, OTHER_WORKLOADS, SERVICE, VOLUME, WORKLOADS

PATIENCE_SECONDS = 240
PORTS = free_ports()

# Fewer than kubegap watches, which favours the peer.
PEER_KINDS = [*WORKLOADS, *OTHER_WORKLOADS, SERVICE, CLAIM, VOLUME]
# What rules on the peer would need to come near kubegap's gauges and causes. Pod readiness and phase would add eight
# series a pod; leaving them out favours the peer.
PEER_FAMILIES = [
    "kube_deployment_(spec_replicas|status_replicas|status_replicas_ready|status_replicas_updated)",
    "kube_deployment_(metadata_generation|status_observed_generation)",
    "kube_statefulset_(replicas|status_replicas|status_replicas_ready|status_replicas_updated)",
    "kube_daemonset_status_(desired_number_scheduled|current_number_scheduled|number_ready)",
    "kube_replicaset_owner",
    "kube_pod_(owner|deletion_timestamp|status_unschedulable|container_status_waiting_reason)",
    "kube_poddisruptionbudget_status_(current_healthy|desired_healthy|expected_pods|pod_disruptions_allowed)",
    "kube_horizontalpodautoscaler_(spec_min_replicas|spec_max_replicas|status_current_replicas|status_desired_replicas)",
    "kube_node_spec_unschedulable",
]


def wait_until(what: str, holds: Callable[[], object], pause: float = 0.02) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {PATIENCE_SECONDS} s for {what}")
        time.sleep(pause)


def expect(what: str, found: float, wanted: float) -> None:
    """A figure counts only if the client really did the work."""
    if found != wanted:
        raise RuntimeError(f"expected {wanted:,.0f} {what}, found {found:,.0f}")


def cpu_seconds(pid: int) -> float:
    """From the process's CPU clock, as clock_getcpuclockid(3) names it. /proc counts only hundredths."""
    return time.clock_gettime(~pid << 3 | 2)


def get(port: int, path: str, encoding: str = "identity") -> bytes | None:
    """The body of a successful answer."""
    try:
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)) as connection:
            connection.request("GET", path, headers={"Accept-Encoding": encoding})
            response = connection.getresponse()
            return response.read() if response.status == 200 else None
    except ConnectionError:
        return None


@dataclass(frozen=True)
class Scrape:
    text: bytes

    def values(self, name: str, *having: str) -> list[float]:
        lines = re.findall(rb"\n%b([{ ].*)" % name.encode(), self.text)
        return [float(line.rsplit(b" ", 1)[1]) for line in lines if all(text.encode() in line for text in having)]

    def total(self, name: str, *having: str) -> float:
        return sum(self.values(name, *having))

    def series(self) -> int:
        return self.text.count(b"\n") - self.text.count(b"\n#") - self.text.startswith(b"#")


class Client:
    """What is measured in the same way for both."""

    def __init__(self, name: str, program: str, flags: Sequence[str] = ()) -> None:
        self.name, self.program, self.flags = name, program, flags
        self.port = self.pid = 0
        self.start_seconds = self.start_cpu_seconds = 0.0

    def arguments(self) -> list[str]:
        raise NotImplementedError

    def is_complete(self) -> bool:
        raise NotImplementedError

    def pods_held(self, scrape: Scrape) -> float:
        raise NotImplementedError

    @contextmanager
    def watching(self, kubeconfig: Path | None) -> Iterator[None]:
        """Enters once the client has all the data."""
        self.port = next(PORTS)
        command = [
            self.program,
            *self.arguments(),
            *self.flags,
            *([f"--kubeconfig={kubeconfig}"] if kubeconfig else []),
        ]
        with tempfile.TemporaryFile() as log:
            began = time.monotonic()
            process = subprocess.Popen(command, env={"PATH": os.environ["PATH"]}, stdout=log, stderr=log)
            self.pid = process.pid
            try:
                wait_until(f"{self.name} to start", lambda: process.poll() is not None or self.is_complete())
                if process.returncode is not None:
                    raise RuntimeError(f"{self.name} ended with status {process.returncode}")
                self.start_seconds, self.start_cpu_seconds = time.monotonic() - began, self.cpu_seconds()
                yield
            except BaseException:
                log.seek(0)
                print(log.read()[-3000:].decode(errors="replace"), file=sys.stderr)
                raise
            finally:
                process.kill()
                process.wait()

    def scrape(self) -> Scrape:
        """With gzip, as Prometheus asks for it. The peer ignores that unless it has a flag."""
        body = self._metrics("gzip")
        return Scrape(body if body.startswith(b"#") else gzip.decompress(body))

    def _metrics(self, encoding: str) -> bytes:
        if body := get(self.port, "/metrics", encoding):
            return body
        raise RuntimeError(f"{self.name} did not answer a scrape")

    def scrape_ms(self, encoding: str = "identity", times: int = 5) -> float:
        """The median time to the last byte."""
        laps = []
        for _ in range(times):
            began = time.perf_counter()
            self._metrics(encoding)
            laps.append(1000 * (time.perf_counter() - began))
        return statistics.median(laps)

    def cpu_seconds(self) -> float:
        return cpu_seconds(self.pid)

    def cpu_seconds_at_rest(self) -> float:
        """Its CPU time, once it has stopped working."""
        readings = [-1.0]

        def at_rest() -> bool:
            readings.append(self.cpu_seconds())
            return readings[-1] - readings[-2] < 0.002

        wait_until(f"{self.name} to come to rest", at_rest, pause=0.3)
        return readings[-1]

    def peak_mib(self) -> float:
        return self._memory_mib("VmHWM")

    def resident_mib(self) -> float:
        return self._memory_mib("VmRSS")

    def _memory_mib(self, key: str) -> float:
        return int(Path(f"/proc/{self.pid}/status").read_text().split(f"{key}:")[1].split()[0]) / 1024


class Kubegap(Client):
    def __init__(self, name: str = "kubegap", variable: str = "KUBEGAP_BIN", flags: Sequence[str] = ()) -> None:
        super().__init__(name, os.environ[variable], flags)

    def arguments(self) -> list[str]:
        return ["serve", f"--listen=127.0.0.1:{self.port}"]

    def is_complete(self) -> bool:
        return get(self.port, "/readyz") is not None

    def pods_held(self, scrape: Scrape) -> float:
        states = scrape.total("kubegap_resource_state")
        expect("kinds to be live", scrape.total("kubegap_resource_state", 'state="live"'), states)
        return scrape.total("kubegap_objects", 'kind="Pod"')

    def events(self, *having: str) -> float:
        return self.scrape().total("kubegap_watch_events_total", *having)


class Peer(Client):
    def __init__(self, trimmed: bool) -> None:
        flags = [f"--resources={','.join(kind.plural for kind in PEER_KINDS)}"]
        flags += [f"--metric-allowlist={','.join(f'^{family}$' for family in PEER_FAMILIES)}"] * trimmed
        super().__init__("Peer, trimmed" if trimmed else "Peer, as it comes", os.environ["KSM_BIN"], flags)
        self.telemetry_port = next(PORTS)

    def arguments(self) -> list[str]:
        telemetry = ["--telemetry-host=127.0.0.1", f"--telemetry-port={self.telemetry_port}"]
        return ["--host=127.0.0.1", f"--port={self.port}", *telemetry]

    def is_complete(self) -> bool:
        """Its /readyz does not wait for the lists, but it opens a kind's watch only once that list is stored."""
        telemetry = Scrape(get(self.telemetry_port, "/metrics") or b"")
        return len(telemetry.values("kube_state_metrics_watch_total", 'result="success"')) == len(PEER_KINDS)

    def pods_held(self, scrape: Scrape) -> float:
        return scrape.total("kube_pod_owner")


def has_peer() -> bool:
    return bool(os.environ.get("KSM_BIN"))
