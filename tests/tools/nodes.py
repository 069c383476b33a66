"""Runs a cluster with real nodes until stdin closes: a control plane, and a kubelet and containerd for each node.

It needs root, and keeps to namespaces of its own with no route out. The nodes are node-1, node-2 and so on, and have
the image busybox:1. There is no DNS, and no Service works but `kubernetes`.

Once the nodes are ready, it prints one line of JSON that says how to reach the API server on 127.0.0.1. It then reads
one command a line, and answers each with "ok" or an address: stop-kubelet NODE, start-kubelet NODE, import OCI-ARCHIVE,
forward POD-IP:PORT.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

import hosts
import toolbox
from control_plane import APISERVER, CONTROLLERS, ETCD, SCHEDULER, ControlPlane, Options, exit_on_signals, kubeconfig

sys.path.append(str(Path(__file__).parents[2] / "release"))
import image

# The API server listens on the `kubernetes` Service's own address, so pods reach it with no kube-proxy.
API = "10.96.0.1"
GATEWAY = "10.200.0.254"
PODS = "10.244.0.0/16"


class Node:
    def __init__(self, number: int, parent: Path, machines: hosts.Hosts) -> None:
        self.name = f"node-{number}"
        self.address = f"10.200.0.{number}"
        self.pods = f"10.244.{number}.0/24"
        self.folder = parent / self.name
        self.socket = self.folder / "containerd.sock"
        self.host = machines.add(self.name)
        # Pods have a route to the API server's address alone, so that must be the source of what is sent to them.
        machines.first.shell(f"""
            ip link set {self.name} master lan up
            ip route add {self.pods} via {self.address} src {API}
        """)
        self.host.shell(f"""
            mkdir {self.folder}; cd {self.folder}; mkdir lib log cni
            mount --bind lib /var/lib; mount --bind log /var/log; mount --make-rshared /
            ip address add {self.address}/24 dev eth0; ip link set eth0 up
            ip route add {API} via {GATEWAY}; ip route add {PODS} via {GATEWAY}
        """)
        (self.folder / "cni" / "pods.conflist").write_text(json.dumps(self._network()))
        (self.folder / "containerd.toml").write_text(self._containerd(parent / "programs"))
        (self.folder / "kubelet.json").write_text(json.dumps(self._kubelet()))

    def _network(self) -> object:
        addresses = {"type": "host-local", "subnet": self.pods, "routes": [{"dst": PODS}, {"dst": f"{API}/32"}]}
        bridge = {"type": "bridge", "isGateway": True, "ipam": addresses}
        return {"cniVersion": "1.0.0", "name": "pods", "plugins": [bridge]}

    def _containerd(self, programs: Path) -> str:
        return f"""
            version = 2
            disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.snapshotter.v1.aufs"]
            grpc.address = "{self.socket}"

            [plugins."io.containerd.grpc.v1.cri"]
            sandbox_image = "docker.io/library/pause:1"
            cni = {{bin_dir = "{programs}", conf_dir = "{self.folder}/cni"}}
            # A user namespace may not lower an OOM score, load a profile, or use more than a few keyrings.
            restrict_oom_score_adj = true
            disable_apparmor = true
            disable_hugetlb_controller = true

            [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
            runtime_type = "io.containerd.runc.v2"
            options = {{NoNewKeyring = true}}
        """

    def _kubelet(self) -> object:
        return {
            "apiVersion": "kubelet.config.k8s.io/v1beta1",
            "kind": "KubeletConfiguration",
            "containerRuntimeEndpoint": f"unix://{self.socket}",
            "featureGates": {"KubeletInUserNamespace": True},
            "cgroupsPerQOS": False,
            "enforceNodeAllocatable": [],
            "makeIPTablesUtilChains": False,
            "resolvConf": "",
            "volumePluginDir": "/var/lib/kubelet/volume-plugins",
            "authentication": {"anonymous": {"enabled": True}, "webhook": {"enabled": False}},
            "authorization": {"mode": "AlwaysAllow"},
            # The machine's swap and full disk are not this node's.
            "failSwapOn": False,
            "evictionHard": {"memory.available": "100Mi"},
            "imageGCHighThresholdPercent": 100,
        }


class Cluster(ControlPlane):
    admission_flags = ()

    def __init__(self, directory: Path, options: Options, size: int, ending: ExitStack) -> None:
        super().__init__(directory, options)
        self.programs = gather_programs(directory / "programs")
        self.machines = hosts.Hosts(directory.name, self.programs, ending)
        ending.callback(self.stop)
        self.machines.first.shell(f"""
            cd {directory}; mkdir etcd; mount -t tmpfs tmpfs etcd
            echo nameserver 127.0.0.1 > resolv.conf; mount --bind resolv.conf /etc/resolv.conf
            ip address add {API}/32 dev lo
            ip link add lan type bridge; ip address add {GATEWAY}/24 dev lan; ip link set lan up
            echo 1 > /proc/sys/net/ipv4/ip_forward
        """)
        nodes = (Node(number, directory, self.machines) for number in range(1, size + 1))
        self.nodes = {node.name: node for node in nodes}
        self.server = f"https://{self.machines.forward(f'{API}:443')}"
        self.ca = directory / "ca.crt"
        self.own_kubeconfig = directory / "own-kubeconfig"

    def start_nodes(self) -> None:
        for node in self.nodes.values():
            self._spawn(f"containerd@{node.name}", [f"--config={node.folder}/containerd.toml"])
            self._wait(f"containerd@{node.name}", node.socket.exists)
        for archive in write_busybox_images(self.programs / "busybox", self.directory):
            self.import_image(archive)
        for name in self.nodes:
            self.start_kubelet(name)
        for name in self.nodes:
            self._wait(f"kubelet@{name}", lambda name=name: self._takes_pods(name))

    def start_kubelet(self, name: str) -> None:
        node = self.nodes[name]
        flags = [f"--config={node.folder}/kubelet.json", f"--node-ip={node.address}"]
        self._spawn(f"kubelet@{name}", [f"--kubeconfig={self.own_kubeconfig}", *flags])

    def import_image(self, archive: str | Path) -> None:
        for node in self.nodes.values():
            ctr = [
                "ctr",
                f"--address={node.socket}",
                "--namespace=k8s.io",
                "--connect-timeout=2m",
                "images",
                "import",
                "-",
            ]
            with open(archive, "rb") as content:
                subprocess.run([*node.host.enter(), *ctr], check=True, env={}, stdin=content, stdout=subprocess.DEVNULL)

    def _takes_pods(self, name: str) -> bool:
        node = json.loads(self._get(f"/api/v1/nodes/{name}") or "{}")
        return bool(node) and not node["spec"].get("taints")

    def _write_credentials(self) -> None:
        super()._write_credentials()
        cluster = {"server": f"https://{API}", "certificate-authority": str(self.ca)}
        self.own_kubeconfig.write_text(kubeconfig(cluster, {"token": self.tokens["admin"]}))
        os.chown(self.directory / "service-accounts.key", hosts.ROOT_UID, hosts.ROOT_UID)
        certify = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
        self.machines.first.shell(f"""
            cd {self.directory}; exec 2> openssl.log
            {certify} -subj /CN=authority -keyout ca.key -out ca.crt
            {certify} -subj /CN=apiserver -keyout apiserver.key -out apiserver.crt -CA ca.crt -CAkey ca.key \\
                -addext subjectAltName=IP:{API},IP:127.0.0.1,DNS:kubernetes -addext basicConstraints=CA:FALSE
        """)

    def _command(self, name: str) -> Sequence[str]:
        program, _, node = name.partition("@")
        host = self.nodes[node].host if node else self.machines.first
        return [*host.enter(), "env", f"--chdir={self.directory}", program]


def gather_programs(folder: Path) -> Path:
    """The cluster's user cannot enter a home folder, where the tools are."""
    folder.mkdir()
    servers = {name: toolbox.binary(name) for name in (ETCD, APISERVER, CONTROLLERS, SCHEDULER)}
    for name, file in (servers | toolbox.node_programs()).items():
        try:
            os.link(file.resolve(), folder / name)
        except OSError:
            shutil.copy(file, folder / name)
    return folder


def write_busybox_images(busybox: Path, folder: Path) -> list[Path]:
    applets = subprocess.run([busybox, "--list"], check=True, capture_output=True, text=True).stdout.split()
    links = {f"bin/{applet}": "busybox" for applet in applets if applet != "busybox"}
    layer = image.layer({"bin/busybox": busybox}, links, scratch=["tmp"])
    configs = {
        "pause": {"Entrypoint": ["/bin/sleep", str(2**31 - 1)], "User": "65535"},
        "busybox": {"Cmd": ["/bin/sh"], "Env": ["PATH=/bin"]},
    }
    for name, config in configs.items():
        image.write_archive(folder / f"{name}.tar", f"{name}:1", image.architecture(busybox), layer, config)
    return [folder / f"{name}.tar" for name in configs]


def serve_commands(cluster: Cluster) -> None:
    commands: dict[str, Callable[[str], str | None]] = {
        "stop-kubelet": lambda node: cluster.stop(f"kubelet@{cluster.nodes[node].name}"),
        "start-kubelet": cluster.start_kubelet,
        "import": cluster.import_image,
        "forward": cluster.machines.forward,
    }
    for line in sys.stdin:
        name, _, argument = line.strip().partition(" ")
        try:
            print(commands[name](argument) or "ok", flush=True)
        except KeyError as unknown:
            print(f"{unknown} is unknown; try one of: {', '.join(commands)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=2, choices=range(1, 10), metavar="COUNT")
    parser.add_argument("--apiserver-flag", action="append", default=[], metavar="FLAG", help="write it with =")
    parser.add_argument("--controller-flag", action="append", default=[], metavar="FLAG", help="write it with =")
    parser.add_argument("--obstacle", action="store_true", help="only print why this machine cannot, if it cannot")
    given = parser.parse_args()
    obstacle = hosts.obstacle()
    if given.obstacle:
        print(obstacle or "")
        return
    if obstacle:
        sys.exit(f"Real nodes cannot run here: {obstacle}. `tests/run` leaves their tests out.")
    hosts.restart_in_own_scope()
    exit_on_signals()
    os.umask(0o022)

    apiserver_flags = [
        f"--bind-address={API}",
        f"--advertise-address={API}",
        "--secure-port=443",
        "--tls-cert-file=apiserver.crt",
        "--tls-private-key-file=apiserver.key",
        "--kubelet-preferred-address-types=InternalIP",
        *given.apiserver_flag,
    ]
    controller_flags = ["--root-ca-file=ca.crt", "--service-account-private-key-file=service-accounts.key"]
    options = Options("*", (), apiserver_flags, controller_flags + given.controller_flag, scheduler=True)
    with ExitStack() as ending:
        # Not TMPDIR, which the cluster's user may be unable to enter, and whose name may be too long for a socket.
        directory = Path(ending.enter_context(tempfile.TemporaryDirectory(prefix="kubegap-nodes-", dir="/tmp")))
        os.chown(directory, hosts.ROOT_UID, hosts.ROOT_UID)
        cluster = Cluster(directory, options, given.nodes, ending)
        with toolbox.alone("starting"):
            cluster.start()
        cluster.start_nodes()
        print(cluster.access(), flush=True)
        serve_commands(cluster)


if __name__ == "__main__":
    try:
        main()
    except (KeyboardInterrupt, BrokenPipeError):
        sys.exit(1)
