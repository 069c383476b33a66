"""Control groups for a cluster and its nodes. Each is a new child of the one above, so outer limits still apply.

The code for cgroup v2 follows the kernel's Documentation/admin-guide/cgroup-v2.rst.
docs/testing.md says what has run.
"""

from __future__ import annotations

import os
import time
from dataclasses import dataclass
from pathlib import Path

MOUNT = Path("/sys/fs/cgroup")
V2 = (MOUNT / "cgroup.controllers").exists()
CONTROLLERS = {"cpu", "cpuacct", "cpuset", "memory", "devices", "freezer", "blkio", "io", "pids"}


@dataclass(frozen=True)
class Cgroup:
    # By hierarchy: "memory" or "cpu,cpuacct" in v1, and "" for the only one of v2.
    folders: dict[str, Path]

    @staticmethod
    def current() -> Cgroup:
        rows = (line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines())
        used = ((name, path) for _, name, path in rows if (name == "" if V2 else CONTROLLERS & set(name.split(","))))
        return Cgroup({name: MOUNT / name / path.lstrip("/") for name, path in used})

    def child(self, name: str, owner: int) -> Cgroup:
        child = Cgroup({hierarchy: folder / name for hierarchy, folder in self.folders.items()})
        for hierarchy, folder in child.folders.items():
            folder.mkdir()
            if hierarchy == "cpuset":
                for setting in ("cpuset.cpus", "cpuset.mems"):
                    (folder / setting).write_text((folder.parent / setting).read_text())
            for path in (folder, *folder.iterdir()):
                os.chown(path, owner, owner)
        return child

    def make_room(self, owner: int) -> Cgroup:
        """Lets its children have limits, and returns where its own processes are from now on.

        In v2, a group that hands controllers to its children may hold no process, so they move to a leaf.
        """
        if not V2:
            return self
        leaf, folder = self.child("own", owner), self.folders[""]
        for process in (folder / "cgroup.procs").read_text().split():
            (leaf.folders[""] / "cgroup.procs").write_text(process)
        available = CONTROLLERS.intersection((folder / "cgroup.controllers").read_text().split())
        (folder / "cgroup.subtree_control").write_text(" ".join(f"+{controller}" for controller in available))
        return leaf

    def weigh_as(self, processes: int) -> None:
        """On a busy machine, a whole group otherwise gets as much of the CPU as one process beside it."""
        for folder in self.folders.values():
            for setting, unit in (("cpu.shares", 1024), ("cpu.weight", 100)):
                if (folder / setting).exists():
                    (folder / setting).write_text(str(processes * unit))

    def join(self) -> list[str]:
        """The start of a command that runs in this group."""
        files = [str(folder / "cgroup.procs") for folder in self.folders.values()]
        return [
            "/bin/sh",
            "-ec",
            'until [ "$1" = -- ]; do echo $$ > "$1"; shift; done; shift; exec "$@"',
            "join",
            *files,
            "--",
        ]

    def mount_script(self) -> str:
        """Mounts the same hierarchies over a fresh /sys, for a cgroup namespace."""
        if V2:
            return f"mount -t cgroup2 cgroup2 {MOUNT}"
        lines = [f"mount -t tmpfs tmpfs {MOUNT}"]
        for name in self.folders:
            lines.append(f"mkdir {MOUNT / name}; mount -t cgroup -o {name} cgroup {MOUNT / name}")
            lines += (f"ln -s {name} {MOUNT / part}" for part in name.split(",") if part != name)
        return "\n".join(lines)

    def remove(self) -> None:
        """With its children. The kernel refuses until their processes have ended."""
        deadline = time.monotonic() + 120
        for top in self.folders.values():
            while top.exists():
                try:
                    for folder, _, _ in os.walk(top, topdown=False):
                        os.rmdir(folder)
                except OSError:
                    if time.monotonic() > deadline:
                        raise
                    time.sleep(0.1)
