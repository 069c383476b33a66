"""Installs the programs that the tests need, and finds them afterwards.

Each program gets a small script in one folder of the cache, whether it came from PATH, conda-forge or Debian.
Nothing needs root, and nothing is written outside the cache.
"""

from __future__ import annotations

import fcntl
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

KUBERNETES = os.environ.get("KUBEGAP_KUBERNETES") or "1.34"
USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
CACHE = Path(os.environ.get("KUBEGAP_TOOLS") or USER_CACHE / "kubegap-tools").absolute()
BIN = CACHE / f"bin-{KUBERNETES}"
REQUIREMENTS = Path(__file__).with_name("requirements.txt")

# Runs in the virtual environment, which is where py-rattler is.
CONDA_INSTALL = """
import asyncio, os, sys, rattler
async def main(prefix, downloads, spec):
    gateway = rattler.Gateway(cache_dir=downloads)
    records = await rattler.solve(["conda-forge"], [spec], gateway, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, cache_dir=downloads, show_progress=False)
asyncio.run(main(*sys.argv[1:]))
os._exit(0)  # Its worker threads can crash an orderly exit.
"""


@dataclass(frozen=True)
class Conda:
    package: str
    version: str

    def install(self, name: str) -> str:
        return exec_line(self.unpack() / "bin" / name)

    def unpack(self) -> Path:
        prefix = CACHE / "conda" / f"{self.package}-{self.version}"
        if not (prefix / "complete").exists():
            run(BIN / "python", "-c", CONDA_INSTALL, prefix, CACHE / "downloads", f"{self.package} {self.version}.*")
            (prefix / "complete").touch()
        return prefix


@dataclass(frozen=True)
class Debian:
    package: str
    program: str = ""
    # A folder of its own package that the program opens by an absolute path, with no flag to move it.
    fixed_folder: str = ""

    def install(self, name: str) -> str:
        if not shutil.which("apt-get"):
            sys.exit(f"{name} is not on PATH, and there is no apt-get to fetch it with. Install it and try again.")
        root = self.unpack()
        if self.fixed_folder:
            return self.relocate(root)
        architecture = sysconfig.get_config_var("MULTIARCH")
        folders = [f"usr/lib/{architecture}", f"usr/lib/{architecture}/pulseaudio", f"lib/{architecture}"]
        libraries = ":".join(str(root / folder) for folder in folders)
        return f"LD_LIBRARY_PATH={shlex.quote(libraries)} {exec_line(root / self.program)}"

    def unpack(self) -> Path:
        root = CACHE / "debian" / self.package
        if not (root / "complete").exists():
            unpack_debian(self.package, root)
            (root / "complete").touch()
        return root

    def relocate(self, root: Path) -> str:
        """Makes the path in our copy a relative one of the same length, as conda does, and runs it in `root`."""
        program = root / self.program
        relative = self.fixed_folder[1:].replace("/", "//", 1)
        program.write_bytes(program.read_bytes().replace(self.fixed_folder.encode(), relative.encode()))
        return f"cd {shlex.quote(str(root))} && {exec_line(program)}"


@dataclass(frozen=True)
class Tool:
    name: str
    source: Conda | Debian
    version_arguments: Sequence[str] = ("--version",)
    # A copy on PATH is used only if its version output holds this text.
    required_version: str = ""

    def works(self, program: str | Path) -> bool:
        try:
            answer = subprocess.run([program, *self.version_arguments], capture_output=True, text=True, timeout=120)
        except (OSError, subprocess.TimeoutExpired):
            return False
        return answer.returncode == 0 and self.required_version in answer.stdout + answer.stderr


TOOLS = [
    Tool("etcd", Debian("etcd-server", "usr/bin/etcd")),
    Tool("kube-apiserver", Conda("kubernetes-server", KUBERNETES), required_version=f"v{KUBERNETES}."),
    Tool("kube-controller-manager", Conda("kubernetes-server", KUBERNETES), required_version=f"v{KUBERNETES}."),
    Tool("kube-scheduler", Conda("kubernetes-server", KUBERNETES), required_version=f"v{KUBERNETES}."),
    Tool("kubectl", Conda("kubernetes-client", KUBERNETES), ("version", "--client"), f"Version: v{KUBERNETES}."),
    Tool("helm", Conda("kubernetes-helm", "4"), ("version", "--short"), "v4."),
    Tool("prometheus", Debian("prometheus", "usr/bin/prometheus")),
    Tool("promtool", Debian("prometheus", "usr/bin/promtool")),
    Tool(
        "alertmanager",
        Debian("prometheus-alertmanager", "usr/bin/prometheus-alertmanager", "/usr/share/prometheus/alertmanager"),
    ),
    Tool("victoria-metrics", Debian("victoria-metrics", "usr/bin/victoria-metrics")),
    Tool("vmalert", Debian("victoria-metrics", "usr/bin/vmalert")),
    Tool("chromium", Debian("chromium", "usr/lib/chromium/chromium")),
]

# Never taken from PATH, and never installed into the system: they run only inside the namespaces of nodes.py.
NODE_PROGRAMS: dict[Conda | Debian, Sequence[str]] = {
    Conda("kubernetes-server", KUBERNETES): ["kubelet"],
    Debian("containerd"): ["containerd", "containerd-shim-runc-v2", "ctr"],
    Debian("runc"): ["runc"],
    Debian("containernetworking-plugins"): ["bridge", "host-local", "loopback"],
    Debian("busybox-static"): ["busybox"],
}


def find(name: str) -> Path:
    """The installed program of that name."""
    if not (BIN / name).exists():
        sys.exit(f"{name} is not in {BIN}. Install it with `tests/run --install`.")
    return BIN / name


def binary(name: str) -> Path:
    """The file that the script of that name runs."""
    return Path(shlex.split(find(name).read_text())[-2])


def node_programs() -> dict[str, Path]:
    """The files of the programs that a node runs. It installs those that are missing."""
    with alone("installing"):
        roots = {source: source.unpack() for source in NODE_PROGRAMS}
    return {
        name: next(path for path in roots[source].rglob(name) if path.is_file() and os.access(path, os.X_OK))
        for source, names in NODE_PROGRAMS.items()
        for name in names
    }


@contextmanager
def alone(activity: str) -> Iterator[None]:
    """Waits until no other process that uses this cache is at the same activity."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / f"{activity}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def run(*command: str | Path) -> None:
    status = subprocess.run(command, stdout=sys.stderr).returncode
    if status != 0:
        sys.exit(f"{Path(command[0]).name} failed with status {status}, so the test tools are not installed.")


def exec_line(program: str | Path) -> str:
    return f'exec {shlex.quote(str(program))} "$@"'


def write_script(name: str, line: str) -> None:
    # Renamed into place, because another checkout's tests may be running it.
    draft = BIN / f".{name}"
    draft.write_text(f"#!/bin/sh\n{line}\n")
    draft.chmod(0o755)
    draft.replace(BIN / name)


def unpack_debian(package: str, root: Path) -> None:
    """Unpacks a package, and those of its dependencies that the system lacks, under `root`."""
    lists, archives = CACHE / "debian" / "lists", root / "archives"
    for folder in (lists, archives):
        (folder / "partial").mkdir(parents=True, exist_ok=True)
    settings = [f"Dir::State::Lists={lists}", f"Dir::Cache={root}", f"Dir::Cache::Archives={archives}"]
    settings += ["Debug::NoLocking=1", "Acquire::Retries=3"]
    apt = ["apt-get", "-qq", *(f"-o{setting}" for setting in settings)]
    run(*apt, "update")
    run(*apt, "install", "--download-only", "--reinstall", "--no-install-recommends", package)
    for archive in archives.glob("*.deb"):
        run("dpkg", "-x", archive, root)
    shutil.rmtree(archives)


def install_python() -> None:
    environment = CACHE / "venv"
    python, installed = environment / "bin" / "python", environment / "requirements.txt"
    if not (python.exists() and installed.exists() and installed.read_text() == REQUIREMENTS.read_text()):
        print("Installing Python packages", file=sys.stderr)
        if not (environment / "bin" / "pip").exists() or not python.exists():
            run(sys.executable, "-m", "venv", "--clear", environment)
        run(python, "-m", "pip", "install", "--quiet", "--requirement", REQUIREMENTS)
        shutil.copy(REQUIREMENTS, installed)
    write_script("python", exec_line(python))


def install(tool: Tool) -> None:
    if tool.works(BIN / tool.name):
        return
    on_path = shutil.which(tool.name)
    if on_path and tool.works(on_path):
        write_script(tool.name, exec_line(Path(on_path).absolute()))
        return
    print(f"Installing {tool.name} from the package {tool.source.package}", file=sys.stderr)
    write_script(tool.name, tool.source.install(tool.name))
    if not tool.works(BIN / tool.name):
        sys.exit(f"{BIN / tool.name} was installed but does not run. Put a working {tool.name} on PATH.")


def main() -> None:
    BIN.mkdir(parents=True, exist_ok=True)
    with alone("installing"):
        install_python()
        for tool in TOOLS:
            install(tool)
    if "--nodes" in sys.argv:
        node_programs()
    print(BIN)


if __name__ == "__main__":
    main()
