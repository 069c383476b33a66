"""What idle custom kinds cost, on a real API server."""

from __future__ import annotations

from contextlib import AbstractContextManager

from control_plane import ControlPlane
from rig import cluster
from rig.clients import Kubegap, wait_until
from rig.objects import Json
from rig.replay import KINDS_BY_PATH
from rig.shape import CERTIFICATE, CRD
from rig.tables import Measure, Settings, Trial, cell, logged, median, number, table, verdict

CRDS = 300
PEAK = Measure("Peak memory", "MiB")
START = Measure("Start", "s")


def run(settings: Settings) -> str:
    count, trials = CRDS // settings.shrink, {}
    for installed in (0, count):
        with with_crds(installed) as plane:
            # The server sets up a custom kind's storage on its first request.
            trial(plane, installed)
            trials[installed] = [logged(f"{installed} CRDs", trial(plane, installed)) for _ in range(settings.rounds)]
    added = median(trials[count], PEAK) - median(trials[0], PEAK)
    notes = {0: "", count: f"{number(added)} MiB; " + verdict("under 30 MiB", added < 30)}
    rows = [[str(crds), cell(runs, PEAK), cell(runs, START), notes[crds]] for crds, runs in trials.items()]
    return table(["CRDs", PEAK.title, START.title, "Added"], rows)


def trial(plane: ControlPlane, crds: int) -> Trial:
    kubegap = Kubegap()
    with kubegap.watching(plane.kubeconfig):
        wait_until_live(kubegap, crds)
        kubegap.cpu_seconds_at_rest()
        return {PEAK: kubegap.peak_mib(), START: kubegap.start_seconds}


def wait_until_live(kubegap: Kubegap, crds: int) -> None:
    kinds = sum(kind != CERTIFICATE for kind in KINDS_BY_PATH.values()) + crds
    wait_until(f"{kinds} live kinds", lambda: kubegap.scrape().total("kubegap_resource_state", '"live"') == kinds, 0.5)


def with_crds(count: int) -> AbstractContextManager[ControlPlane]:
    def install(api: cluster.Api) -> None:
        cluster.in_parallel(lambda index: api.create(CRD.path(), definition(index)), range(count))
        # A server that is stopped halfway through establishing a CRD never finishes that.
        wait_until("the CRDs", lambda: all(map(is_established, api.get(CRD.path())["items"])), pause=5)

    return cluster.prepared(f"{count}-crds", install)


def is_established(crd: Json) -> bool:
    conditions = crd["status"].get("conditions") or []
    return any(condition["type"] == "Established" and condition["status"] == "True" for condition in conditions)


def definition(index: int) -> Json:
    """About 30 KB, most of it the schema. One in ten has a scale subresource."""
    group, kind = f"group-{index // 10}.example.test", f"Widget{index}"
    fields = {f"field{n}": {"type": "string", "description": f"What field {n} means. " * 12} for n in range(100)}
    counted = {"type": "object", "properties": {"replicas": {"type": "integer"}}}
    schema = {"type": "object", "properties": {"spec": counted, "status": counted, **fields}}
    scale = {"scale": {"specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas"}}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    return {
        "metadata": {"name": f"{kind.lower()}s.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": f"{kind.lower()}s"},
            "versions": [version | {"subresources": {} if index % 10 else scale}],
        },
    }
