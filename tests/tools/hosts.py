"""What isolates a cluster with real nodes: hosts that are sets of Linux namespaces.

- Their root is an unprivileged user outside, so the kernel itself refuses a kubelet's machine-wide settings.
- Their networks are linked to each other and to nothing else. Tests reach in through relays on 127.0.0.1.
- They share a PID namespace whose first process ends with this one, and takes every process and mount with it.
"""

from __future__ import annotations

import os
import shutil
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import cgroups
from cgroups import Cgroup

ROOT_UID = 1_000_000
SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"
AS_ITS_ROOT = ["--user", "--setuid=0", "--setgid=0"]
IN_OWN_SCOPE = "KUBEGAP_OWN_SCOPE"


def obstacle() -> str | None:
    """Why this machine cannot run such hosts."""
    if sys.platform != "linux":
        return "this is not Linux"
    if os.geteuid() != 0:
        return "this user is not root"
    for program in ("ip", "nsenter", "setpriv", "unshare", "apt-get"):
        if not shutil.which(program, path=SYSTEM_PATH):
            return f"{program} is not installed"
    probe = ["unshare", "--user", "--map-root-user", "--net", "--mount", "--pid", "--fork", "--mount-proc", "true"]
    if subprocess.run(probe, capture_output=True, env={"PATH": SYSTEM_PATH}).returncode != 0:
        return "this machine or container refuses new namespaces"
    if cgroups.V2 and not Path("/run/systemd/system").exists():
        return "there is no systemd to delegate a cgroup v2"
    folders = Cgroup.current().folders.values()
    if not folders or not all(os.access(folder, os.W_OK) for folder in folders):
        return "the cgroups are not writable"
    return None


def restart_in_own_scope() -> None:
    """In cgroup v2, only a group that this process has to itself can give its children limits."""
    if cgroups.V2 and IN_OWN_SCOPE not in os.environ:
        scope = ["systemd-run", "--quiet", "--scope", "--property=Delegate=yes"]
        os.execvpe(scope[0], [*scope, *sys.orig_argv], {**os.environ, IN_OWN_SCOPE: "1"})


@dataclass(frozen=True)
class Host:
    # A process that keeps the namespaces open.
    holder: int
    pid_namespace: str
    cgroup: Cgroup
    path: str

    def enter(self) -> list[str]:
        """The start of a command that runs on this host, and dies when the process that it starts as is killed."""
        namespaces = ["--net", "--mount", "--ipc", "--uts", "--cgroup", f"--pid={self.pid_namespace}"]
        nsenter = ["nsenter", f"--target={self.holder}", *AS_ITS_ROOT, *namespaces]
        return ["/usr/bin/env", f"PATH={self.path}", *self.cgroup.join(), *nsenter, "setpriv", "--pdeathsig=KILL"]

    def shell(self, script: str) -> None:
        subprocess.run([*self.enter(), "sh", "-ec", script], check=True, env={}, stdin=subprocess.DEVNULL, stdout=2)

    def in_network(self) -> list[str]:
        """The start of a command that has this host's network, and the machine's files and processes."""
        return ["nsenter", f"--target={self.holder}", "--net"]


class Hosts:
    """The first host, and any number of others beside it. `ending` takes them down."""

    def __init__(self, name: str, programs: Path, ending: ExitStack) -> None:
        self.ending = ending
        self.path = f"{programs}:{SYSTEM_PATH}"
        outer = Cgroup.current()
        outer.make_room(owner=0)
        self.cgroup = outer.child(name, ROOT_UID)
        ending.callback(self.cgroup.remove)
        self.cgroup.weigh_as(processes=4)

        users = self._hold(["unshare", "--user"])
        for table in ("uid_map", "gid_map"):
            Path(f"/proc/{users}/{table}").write_text(f"0 {ROOT_UID} 65536")
        unshare = ["unshare", "--net", "--mount", "--ipc", "--uts", "--cgroup", "--pid", "--kill-child", "--mount-proc"]
        holder = self._hold([*self.cgroup.join(), "nsenter", f"--target={users}", *AS_ITS_ROOT, *unshare])
        self.first = self._furnish(holder, f"/proc/{holder}/ns/pid_for_children", self.cgroup)

    def add(self, name: str) -> Host:
        """A host whose interface `eth0` is linked to the first host's interface of that name."""
        cgroup = self.cgroup.child(name, ROOT_UID)
        nsenter = ["nsenter", f"--target={self.first.holder}", *AS_ITS_ROOT, "--mount", "--ipc"]
        holder = self._hold([*cgroup.join(), *nsenter, "unshare", "--net", "--mount", "--uts", "--cgroup"])
        link = ["ip", "link", "add", name, "type", "veth", "peer", "name", "eth0", "netns", str(holder)]
        subprocess.run([*self.first.in_network(), *link], check=True, env={"PATH": SYSTEM_PATH})
        host = self._furnish(holder, self.first.pid_namespace, cgroup)
        host.shell(f"hostname {name}")
        return host

    def forward(self, address: str) -> str:
        """An address on 127.0.0.1 that leads to `address`, as the first host sees it."""
        with socket.create_server(("127.0.0.1", 0)) as listener:
            relay = [sys.executable, str(Path(__file__).with_name("relay.py")), str(listener.fileno()), address]
            self._start([*self.first.in_network(), *relay], descriptors=[listener.fileno()])
            return f"127.0.0.1:{listener.getsockname()[1]}"

    def _furnish(self, holder: int, pid_namespace: str, cgroup: Cgroup) -> Host:
        host = Host(holder, pid_namespace, cgroup.make_room(ROOT_UID), self.path)
        host.shell(f"mount -t sysfs sysfs /sys\n{cgroup.mount_script()}\nmount -t tmpfs tmpfs /run\nip link set lo up")
        return host

    def _hold(self, command: Sequence[str]) -> int:
        # As the first process of a PID namespace, a shell that waits for `cat` also reaps the orphans.
        return self._start([*command, "sh", "-c", "echo ready; cat; exit"])

    def _start(self, command: Sequence[str], descriptors: Sequence[int] = ()) -> int:
        """Starts a command that prints a line once it is ready, and ends when its stdin closes."""
        process = subprocess.Popen(
            command,
            cwd="/",
            env={"PATH": SYSTEM_PATH},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=descriptors,
            start_new_session=True,
        )
        self.ending.enter_context(process)
        if not (process.stdout and process.stdout.readline()):
            sys.exit(f"{' '.join(command)} failed")
        return process.pid
