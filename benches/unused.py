"""What watches on unused custom kinds cost a real API server, and what leaving their groups out saves."""

from __future__ import annotations

import tempfile
from pathlib import Path

import crds
from rig.clients import Kubegap, wait_until
from rig.tables import Measure, Settings, Trial, cell, logged, table

BEFORE = Measure("API server before", "MiB")
AFTER = Measure("With kubegap", "MiB")


def run(settings: Settings) -> str:
    count, rows = crds.CRDS // settings.shrink, []
    for name, config, watched in (("Watched", "{}", count), ("Left out", "excludeGroups: ['*.example.test']", 0)):
        trials = [logged(name, trial(count, config, watched)) for _ in range(settings.rounds)]
        rows.append([name, cell(trials, BEFORE), cell(trials, AFTER)])
    return table([f"{count} CRDs with no objects", BEFORE.title, AFTER.title], rows)


def trial(count: int, config: str, watched: int) -> Trial:
    """On a new server each time, since it keeps a kind's cache once anybody has asked for the kind."""
    kubegap = Kubegap()
    with crds.with_crds(count) as plane, tempfile.NamedTemporaryFile("w") as file:
        file.write(config)
        file.flush()
        kubegap.flags = [f"--config={file.name}"]
        status = Path(f"/proc/{plane.processes['kube-apiserver'].pid}/status")
        before = resident_mib(status)
        with kubegap.watching(plane.kubeconfig):
            wait_until("the kinds", lambda: live_widgets(kubegap) == watched, 0.5)
            kubegap.cpu_seconds_at_rest()
            return {BEFORE: before, AFTER: resident_mib(status)}


def live_widgets(kubegap: Kubegap) -> float:
    return kubegap.scrape().total("kubegap_resource_state", '"live"', 'kind="Widget')


def resident_mib(status: Path) -> float:
    return int(status.read_text().split("VmRSS:")[1].split()[0]) / 1024
