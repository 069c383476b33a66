#!/usr/bin/env python3
"""Builds kubegap's image as an OCI archive: one static binary, with no base image and no container engine.

It needs Linux, Rust and a C compiler, and builds for this machine's architecture. It prints the archive's path.
"""

from __future__ import annotations

import argparse
import gzip
import hashlib
import io
import json
import os
import ssl
import struct
import subprocess
import sys
import tarfile
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

CHECKOUT = Path(__file__).resolve().parents[1]
ELF_MACHINES = {62: "amd64", 183: "arm64"}
ELF_INTERPRETER = 3
MEDIA = "application/vnd.oci.image"


def build() -> Path:
    """Naming the target keeps crt-static away from procedural macros, which cannot be static."""
    host = subprocess.run(["rustc", "--print", "host-tuple"], check=True, stdout=subprocess.PIPE, text=True)
    cargo = ["cargo", "build", "--release", "--locked", "--bin=kubegap", f"--target={host.stdout.strip()}"]
    flags = f"{os.environ.get('RUSTFLAGS', '')} -C target-feature=+crt-static".strip()
    # `cargo test` sets these, and a build script that sees them change makes Cargo build everything above it again.
    inherited = {key: value for key, value in os.environ.items() if not key.startswith(("CARGO_PKG", "CARGO_MANIFEST"))}
    built = subprocess.run(
        [*cargo, "--message-format=json-render-diagnostics"],
        cwd=CHECKOUT,
        env={**inherited, "RUSTFLAGS": flags},
        check=True,
        stdout=subprocess.PIPE,
    )
    return Path(next(filter(None, (json.loads(line).get("executable") for line in built.stdout.splitlines()))))


def architecture(binary: Path) -> str:
    """As an image names it. Refuses a file that could not run alone in one."""
    content = binary.read_bytes()
    try:
        magic, machine, table, entry_size, entries = struct.unpack_from("<6s12xH12xQ14xHH", content)
        segments = [struct.unpack_from("<I", content, table + index * entry_size)[0] for index in range(entries)]
    except (struct.error, OverflowError):
        magic, machine, segments = b"", 0, []
    if magic != b"\x7fELF\x02\x01" or machine not in ELF_MACHINES:
        sys.exit(f"{binary} is not a Linux program for {' or '.join(ELF_MACHINES.values())}.")
    if ELF_INTERPRETER in segments:
        sys.exit(f"{binary} needs shared libraries, and the image has none. Leave out --binary to build a static one.")
    return ELF_MACHINES[machine]


def add(archive: tarfile.TarFile, name: str, content: bytes = b"", **fields: object) -> None:
    """With no owner and no date, so that the same input gives the same digest."""
    entry = tarfile.TarInfo(name)
    entry.size = len(content)
    for field, value in fields.items():
        setattr(entry, field, value)
    archive.addfile(entry, io.BytesIO(content))


def layer(files: Mapping[str, Path], links: Mapping[str, str] = {}, scratch: Sequence[str] = ()) -> bytes:
    """A file system of these files, symbolic links, and folders that anyone may write to."""
    folders = {str(folder) for name in (*files, *links) for folder in PurePosixPath(name).parents[:-1]}
    with io.BytesIO() as buffer:
        with tarfile.open(fileobj=buffer, mode="w") as archive:
            for folder in sorted({*folders, *scratch}):
                add(archive, folder, type=tarfile.DIRTYPE, mode=0o1777 if folder in scratch else 0o755)
            for name, file in files.items():
                content = file.read_bytes()
                add(archive, name, content, mode=0o755 if content.startswith(b"\x7fELF") else 0o644)
            for name, target in links.items():
                add(archive, name, type=tarfile.SYMTYPE, linkname=target)
        return buffer.getvalue()


def write_archive(path: Path, tag: str, machine: str, files: bytes, config: Mapping[str, object]) -> None:
    """An OCI image layout of one layer. `manifest.json` is for the versions of `docker load` that read only that."""
    entries: dict[str, bytes] = {}

    def blob(kind: str, content: bytes) -> dict[str, object]:
        digest = hashlib.sha256(content).hexdigest()
        entries[f"blobs/sha256/{digest}"] = content
        return {"mediaType": f"{MEDIA}.{kind}", "digest": f"sha256:{digest}", "size": len(content)}

    def encode(value: object) -> bytes:
        return json.dumps(value, separators=(",", ":")).encode()

    platform = {"architecture": machine, "os": "linux"}
    rootfs = {"type": "layers", "diff_ids": [f"sha256:{hashlib.sha256(files).hexdigest()}"]}
    parts = {
        "config": blob("config.v1+json", encode({**platform, "config": config, "rootfs": rootfs})),
        "layers": [blob("layer.v1.tar+gzip", gzip.compress(files, compresslevel=6, mtime=0))],
    }
    config_file, layer_file = entries
    manifest = blob("manifest.v1+json", encode({"schemaVersion": 2, "mediaType": f"{MEDIA}.manifest.v1+json", **parts}))
    # A runtime reads a name that has no registry as one of Docker's library, and looks it up under the whole name.
    names = {
        "io.containerd.image.name": f"docker.io/library/{tag}",
        "org.opencontainers.image.ref.name": tag.split(":")[1],
    }
    entries["index.json"] = encode(
        {"schemaVersion": 2, "manifests": [{**manifest, "platform": platform, "annotations": names}]}
    )
    entries["manifest.json"] = encode([{"Config": config_file, "RepoTags": [tag], "Layers": [layer_file]}])
    entries["oci-layout"] = encode({"imageLayoutVersion": "1.0.0"})
    with tarfile.open(path, "w") as archive:
        for name, content in entries.items():
            add(archive, name, content)


def public_authorities() -> Path:
    """For an API server whose certificate a public authority signed. In a pod, the service account brings its own."""
    for bundle in ("/etc/ssl/certs/ca-certificates.crt", ssl.get_default_verify_paths().cafile):
        if bundle and Path(bundle).is_file():
            return Path(bundle)
    sys.exit("This machine has no bundle of certificate authorities to put in the image. Install ca-certificates.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, metavar="FILE", help="pack this static binary, and build none")
    parser.add_argument("--output", type=Path, default=Path("dist"), metavar="FOLDER", help="default: dist")
    given = parser.parse_args()
    package = tomllib.loads((CHECKOUT / "Cargo.toml").read_text())["package"]
    binary = given.binary or build()
    machine = architecture(binary)

    labels = {"title": "kubegap", "version": package["version"], "licenses": package["license"]}
    config = {
        "User": "65532:65532",
        "Entrypoint": ["/kubegap"],
        "Cmd": ["serve", "--listen=0.0.0.0:8080"],
        "ExposedPorts": {"8080/tcp": {}},
        "Labels": {f"org.opencontainers.image.{name}": value for name, value in labels.items()},
    }
    files = {
        "kubegap": binary,
        "LICENSE": CHECKOUT / "LICENSE",
        "etc/ssl/certs/ca-certificates.crt": public_authorities(),
    }
    given.output.mkdir(parents=True, exist_ok=True)
    archive = given.output / f"kubegap-image-{machine}.tar"
    write_archive(archive, f"kubegap:{package['version']}", machine, layer(files), config)
    print(archive)


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
