#!/usr/bin/env python3
"""Prints the krew manifest that installs kubegap as `kubectl gap`, for a folder of kubegap-OS-ARCH.tar.gz files."""

from __future__ import annotations

import argparse
import hashlib
import json
import re
import sys
import tomllib
from pathlib import Path

ARCHIVE = re.compile(r"kubegap-(?P<os>linux|darwin)-(?P<arch>\w+)\.tar\.gz")
DESCRIPTION = """\
Finds where Kubernetes accepted a request and does something else: missing
replicas, budgets that block drains, overridden autoscalers, stuck deletions.
It names each cause and its fix, and only reads from the cluster.
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--homepage", required=True, metavar="URL")
    parser.add_argument("--downloads", required=True, metavar="URL", help="where the folder's files will be served")
    given = parser.parse_args()
    platforms = [
        {
            "selector": {"matchLabels": platform.groupdict()},
            "uri": f"{given.downloads.rstrip('/')}/{archive.name}",
            "sha256": hashlib.sha256(archive.read_bytes()).hexdigest(),
            "bin": "kubegap",
        }
        for archive in sorted(given.folder.glob("*"))
        if (platform := ARCHIVE.fullmatch(archive.name))
    ]
    if not platforms:
        sys.exit(f"{given.folder} has no archive with a name such as kubegap-linux-amd64.tar.gz.")
    package = tomllib.loads((Path(__file__).resolve().parents[1] / "Cargo.toml").read_text())["package"]
    spec = {
        "version": f"v{package['version']}",
        "homepage": given.homepage,
        "shortDescription": "Find what a cluster fails to do, and why",
        "description": DESCRIPTION,
        "platforms": platforms,
    }
    plugin = {"apiVersion": "krew.googlecontainertools.github.com/v1alpha2", "kind": "Plugin"}
    # JSON is YAML, which the standard library cannot write.
    print(json.dumps({**plugin, "metadata": {"name": "gap"}, "spec": spec}, indent=2))


if __name__ == "__main__":
    main()
