"""Runs etcd, kube-apiserver, kube-controller-manager and, if asked, kube-scheduler on loopback until stdin closes.

Once the servers are ready, it prints one line of JSON that says how to reach them. It then reads one command a line,
and answers each with "ok": stop-apiserver, start-apiserver, stop-controllers, start-controllers, stop-scheduler,
start-scheduler, snapshot, restore.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import secrets
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import toolbox

# The Rust harness takes those above.
PORTS = range(15_000, 24_000)
# No kubelet renews a lease here, so these two would declare every node dead and remove its pods.
DEFAULT_CONTROLLERS = "*,-node-lifecycle-controller,-pod-garbage-collector-controller"
START_SECONDS = 300
# The API server does not repeat its first check of Service addresses. If that fails, it ends, and counts on a kubelet
# to start it again (pkg/registry/core/rest/storage_core.go).
ASKS_FOR_RESTART = "unable to perform initial IP and Port allocation check"
ETCD, APISERVER, CONTROLLERS, SCHEDULER = "etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"


@dataclass(frozen=True)
class Options:
    # The controller manager's --controllers. Empty leaves it out.
    controllers: str = DEFAULT_CONTROLLERS
    users: Sequence[str] = ()
    apiserver_flags: Sequence[str] = ()
    controller_flags: Sequence[str] = ()
    # Data to start from, as written by `ControlPlane.save`.
    etcd_data: Path | None = None
    scheduler: bool = False


def free_ports() -> Iterator[int]:
    """Each once. Below the ephemeral range, so that no outgoing connection takes one while its server restarts."""
    for port in random.sample(PORTS, len(PORTS)):
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        yield port


def kubeconfig(cluster: dict[str, str], user: dict[str, str]) -> str:
    return json.dumps(
        {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "test",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": user}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        }
    )


class ControlPlane:
    # Only the node lifecycle controller would lift the taint that TaintNodesByCondition gives a new node.
    admission_flags: Sequence[str] = ("--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",)

    def __init__(self, directory: Path, options: Options) -> None:
        self.directory = directory
        self.options = options
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self.flags: dict[str, Sequence[str]] = {}
        self.environment = {"HOME": str(directory)}
        ports = free_ports()
        self.port = next(ports)
        self.server = f"https://127.0.0.1:{self.port}"
        self.etcd_url = f"http://127.0.0.1:{next(ports)}"
        self.etcd_peer_url = f"http://127.0.0.1:{next(ports)}"
        self.ca = directory / "certs" / "apiserver.crt"
        self.kubeconfig = directory / "kubeconfig"
        # The one that the controllers and the scheduler use.
        self.own_kubeconfig = self.kubeconfig
        self.tokens = {user: secrets.token_hex(16) for user in ("admin", *options.users)}

    def start(self) -> None:
        self._write_credentials()
        self._start_from(self.options.etcd_data)

    def access(self, **more: str) -> str:
        """How to reach it, as a line of JSON."""
        paths = {"kubeconfig": str(self.kubeconfig), "ca": str(self.ca)}
        return json.dumps({"server": self.server, **paths, **more, "tokens": self.tokens})

    def _write_credentials(self) -> None:
        groups = {"admin": "system:masters"}
        rows = (f"{token},{user},{user},{groups.get(user, 'testers')}\n" for user, token in self.tokens.items())
        (self.directory / "tokens.csv").write_text("".join(rows))
        cluster = {"server": self.server, "certificate-authority": str(self.ca)}
        self.kubeconfig.write_text(kubeconfig(cluster, {"token": self.tokens["admin"]}))
        make_key = ["openssl", "ecparam", "-genkey", "-name", "prime256v1", "-noout", "-out", "service-accounts.key"]
        subprocess.run(make_key, cwd=self.directory, check=True)

    def start_apiserver(self) -> None:
        self._spawn(
            APISERVER,
            [
                f"--etcd-servers={self.etcd_url}",
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                f"--secure-port={self.port}",
                "--permit-address-sharing",
                "--endpoint-reconciler-type=none",
                "--cert-dir=certs",
                "--token-auth-file=tokens.csv",
                "--authorization-mode=RBAC",
                "--service-account-issuer=kubegap-tests",
                "--service-account-key-file=service-accounts.key",
                "--service-account-signing-key-file=service-accounts.key",
                "--service-cluster-ip-range=10.96.0.0/16",
                *self.admission_flags,
                *self.options.apiserver_flags,
            ],
        )
        self._wait(APISERVER, lambda: self._answers("/readyz") and self._answers("/api/v1/namespaces/default"))

    def start_controllers(self) -> None:
        if not self.options.controllers:
            return
        self._spawn(
            CONTROLLERS,
            [
                f"--kubeconfig={self.own_kubeconfig}",
                f"--controllers={self.options.controllers}",
                "--secure-port=0",
                "--leader-elect=false",
                "--kube-api-qps=1000",
                "--kube-api-burst=2000",
                "--horizontal-pod-autoscaler-sync-period=1s",
                "--flex-volume-plugin-dir=volume-plugins",
                *self.options.controller_flags,
            ],
        )
        # With no port of its own, its log is the only sign that it has started.
        self._wait(CONTROLLERS, lambda: "Caches are synced" in self._log(CONTROLLERS))

    def start_scheduler(self) -> None:
        flags = ["--secure-port=0", "--leader-elect=false", "--kube-api-qps=1000", "--kube-api-burst=2000"]
        self._spawn(SCHEDULER, [f"--kubeconfig={self.own_kubeconfig}", *flags])

    def stop(self, *names: str) -> None:
        """Kills the named servers, as a crash would. With no name, all of them."""
        for name in names or reversed(list(self.processes)):
            if process := self.processes.pop(name, None):
                process.kill()
                process.wait()

    def save(self, destination: Path) -> None:
        """Copies etcd's data as a power cut would leave it, which etcd can start from."""
        shutil.rmtree(destination, ignore_errors=True)
        etcd = self.processes[ETCD]
        etcd.send_signal(signal.SIGSTOP)
        try:
            os.waitpid(etcd.pid, os.WUNTRACED)
            shutil.copytree(self.directory / "etcd", destination, ignore=shutil.ignore_patterns("*.tmp"))
        finally:
            etcd.send_signal(signal.SIGCONT)

    def restore(self, source: Path) -> None:
        """Restarts everything on saved data, so that resource versions go backwards."""
        self.stop()
        shutil.rmtree(self.directory / "etcd")
        # A real restore takes minutes. A fast machine would be back so soon that it looked like a cut connection.
        time.sleep(3)
        self._start_from(source)

    def _start_from(self, data: Path | None) -> None:
        if data:
            shutil.copytree(data, self.directory / "etcd")
        self._spawn(
            ETCD,
            [
                "--data-dir=etcd",
                f"--listen-client-urls={self.etcd_url}",
                f"--advertise-client-urls={self.etcd_url}",
                f"--listen-peer-urls={self.etcd_peer_url}",
                f"--initial-advertise-peer-urls={self.etcd_peer_url}",
                f"--initial-cluster=default={self.etcd_peer_url}",
                "--logger=zap",
                f"--quota-backend-bytes={8 << 30}",
            ],
        )
        self.start_apiserver()
        if self.options.scheduler:
            self.start_scheduler()
        self.start_controllers()

    def _command(self, name: str) -> Sequence[str | Path]:
        return [toolbox.find(name)]

    def _spawn(self, name: str, flags: Sequence[str]) -> None:
        self.stop(name)
        self.flags[name] = flags
        with open(self.directory / f"{name}.log", "wb") as log:
            self.processes[name] = subprocess.Popen(
                [*self._command(name), *flags],
                cwd=self.directory,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def _log(self, name: str) -> str:
        return (self.directory / f"{name}.log").read_text(errors="replace")

    def _complaints(self, name: str) -> str:
        """The end of its log, without klog's information lines, which would crowd out the error."""
        return re.sub(r"(?m)^I\d{4} .*\n", "", self._log(name))[-4000:]

    def _answers(self, path: str) -> bool:
        return self._get(path) is not None

    def _get(self, path: str) -> bytes | None:
        request = urllib.request.Request(
            self.server + path, headers={"Authorization": f"Bearer {self.tokens['admin']}"}
        )
        try:
            tls = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=self.ca))
            with urllib.request.build_opener(urllib.request.ProxyHandler({}), tls).open(request, timeout=10) as answer:
                return answer.read()
        except OSError:
            return None

    def _wait(self, name: str, is_ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not is_ready():
            for ended, process in list(self.processes.items()):
                if process.poll() is None:
                    continue
                report = f"{ended} ended with status {process.returncode}:\n{self._complaints(ended)}"
                if ended != name or ASKS_FOR_RESTART not in self._log(ended):
                    sys.exit(report)
                print(f"{report}\nStarting it again.", file=sys.stderr)
                self._spawn(name, self.flags[name])
            if time.monotonic() > deadline:
                sys.exit(f"{name} was not ready after {START_SECONDS} s:\n{self._log(name)[-4000:]}")
            time.sleep(0.25)


def exit_on_signals() -> None:
    """So that what has been started is cleaned up."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))


@contextmanager
def running(options: Options) -> Iterator[ControlPlane]:
    """A ready control plane, of which nothing is left afterwards."""
    exit_on_signals()
    memory = "/dev/shm"
    # Containers often have a tmpfs that is too small for etcd's preallocated log.
    parent = memory if os.access(memory, os.W_OK) and shutil.disk_usage(memory).free > 2 << 30 else None
    with tempfile.TemporaryDirectory(prefix="kubegap-control-plane-", dir=parent) as directory, ExitStack() as ending:
        # Starting takes every core that it can get, and a running plane almost none. Nor do two then pick one port.
        with toolbox.alone("starting"):
            plane = ControlPlane(Path(directory), options)
            ending.callback(plane.stop)
            plane.start()
        yield plane


def serve_commands(plane: ControlPlane) -> None:
    snapshot = plane.directory / "snapshot"
    commands: dict[str, Callable[[], None]] = {
        "stop-apiserver": lambda: plane.stop(APISERVER),
        "start-apiserver": plane.start_apiserver,
        "stop-controllers": lambda: plane.stop(CONTROLLERS),
        "start-controllers": plane.start_controllers,
        "stop-scheduler": lambda: plane.stop(SCHEDULER),
        "start-scheduler": plane.start_scheduler,
        "snapshot": lambda: plane.save(snapshot),
        "restore": lambda: plane.restore(snapshot),
    }
    for line in sys.stdin:
        if command := commands.get(line.strip()):
            command()
            print("ok", flush=True)
        else:
            print(f"unknown command; try one of: {', '.join(commands)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--controllers", default=DEFAULT_CONTROLLERS, help="empty for no controller manager")
    parser.add_argument("--user", action="append", default=[], help="one more user, who has a token and no role")
    parser.add_argument("--apiserver-flag", action="append", default=[], metavar="FLAG", help="write it with =")
    parser.add_argument("--controller-flag", action="append", default=[], metavar="FLAG", help="write it with =")
    parser.add_argument("--etcd-data", type=Path, metavar="DIR", help="start from a copy of this data")
    parser.add_argument("--scheduler", action="store_true", help="also run the scheduler, which binds pods to nodes")
    given = parser.parse_args()
    flags = given.apiserver_flag, given.controller_flag
    options = Options(given.controllers, given.user, *flags, given.etcd_data, given.scheduler)
    with running(options) as plane:
        print(plane.access(etcd=plane.etcd_url), flush=True)
        serve_commands(plane)


if __name__ == "__main__":
    try:
        main()
    except (KeyboardInterrupt, BrokenPipeError):
        sys.exit(1)
