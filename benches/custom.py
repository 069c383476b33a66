"""What custom resources cost beyond their CRDs, served by a stand-in since a real server cannot hold them here."""

from __future__ import annotations

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import control_plane
import crds
from rig import replay
from rig.clients import Kubegap, expect, wait_until
from rig.objects import Json
from rig.shape import CRD
from rig.tables import Measure, Settings, Trial, cell, logged, median, number, table, verdict
from rig.wire import compact

OBJECTS = 50_000
OBJECT_BYTES = 5_000
NAMESPACES = 500
PEAK = Measure("Peak memory", "MiB")
SERIES = Measure("Series")
WRITTEN = "2025-01-01T00:00:00Z"


def run(settings: Settings) -> str:
    kinds, objects = crds.CRDS // settings.shrink, OBJECTS // settings.shrink
    trials = {
        count: [logged(f"{count:,} objects", trial(kinds, count)) for _ in range(settings.rounds)]
        for count in (0, objects)
    }
    added = median(trials[objects], PEAK) - median(trials[0], PEAK)
    expect("series, as with no objects", median(trials[objects], SERIES), median(trials[0], SERIES))
    notes = {0: "", objects: f"{number(added)} MiB; " + verdict("at most 20 MiB", added <= 20)}
    rows = [[f"{count:,}", cell(runs, PEAK), cell(runs, SERIES), notes[count]] for count, runs in trials.items()]
    return table([f"Healthy objects of 5 KB, in {kinds} CRDs", PEAK.title, SERIES.title, "Added"], rows)


def trial(kinds: int, objects: int) -> Trial:
    kubegap = Kubegap()

    def held() -> list[float]:
        return kubegap.scrape().values("kubegap_objects", 'kind="Widget')

    with serving(kinds, objects) as kubeconfig, kubegap.watching(kubeconfig):
        wait_until("every kind and object", lambda: (len(held()), sum(held())) == (kinds, objects), 0.5)
        kubegap.cpu_seconds_at_rest()
        series = kubegap.scrape().series()
        return {PEAK: kubegap.peak_mib(), SERIES: series}


def definition(index: int) -> Json:
    """With no scale subresource, whose objects have gauges of their own."""
    crd = crds.definition(index)
    crd["spec"]["versions"][0]["subresources"] = {"status": {}}
    return crd | {"status": {"conditions": [{"type": "Established", "status": "True"}]}}


def widget(serial: int) -> Json:
    """Its name, its UID, its owner and its messages are its own, so that nothing is shared that would not be."""
    conditions = [
        {"type": name, "status": "True", "reason": name, "message": f"Revision {serial}", "lastTransitionTime": WRITTEN}
        for name in ("Ready", "Synced")
    ]
    owner = {"apiVersion": "example.test/v1", "kind": "Stack", "name": f"stack-{serial // 5}", "uid": f"s{serial // 5}"}
    metadata = {
        "name": f"storefront-widget-{serial:06}",
        "namespace": f"team-{serial // 5 % NAMESPACES}",
        "uid": f"00000000-0000-4000-8000-{serial:012}",
        "resourceVersion": "1",
        "generation": 1,
        "creationTimestamp": WRITTEN,
        "ownerReferences": [owner],
        "finalizers": ["example.test/cleanup"],
    }
    made: Json = {"metadata": metadata, "spec": {}, "status": {"observedGeneration": 1, "conditions": conditions}}
    settings = (OBJECT_BYTES - len(compact(made))) // 50
    return made | {"spec": {f"setting{n:03}": f"{serial:034}" for n in range(settings)}}


class Server(replay.Server):
    request_queue_size = 512
    kinds = objects = 0


class Handler(replay.Handler):
    server: Server

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        query, plural = dict(parse_qsl(url.query)), url.path.rsplit("/", 1)[-1]
        if "sendInitialEvents" in query:
            self.send_error(422)
        elif query.get("watch") in ("true", "1"):
            self.answer("application/json", self.silence())
        else:
            items = b",".join(map(compact, self.items(plural)))
            self.answer("application/json", [b'{"metadata":{"resourceVersion":"1"},"items":[%b]}' % items])

    def items(self, plural: str) -> Iterator[Json]:
        if plural == CRD.plural:
            yield from map(definition, range(self.server.kinds))
        elif plural.startswith("widget"):
            yield from map(widget, range(int(plural[len("widget") : -1]), self.server.objects, self.server.kinds))

    def silence(self) -> Iterator[bytes]:
        """Until the client goes."""
        self.rfile.read(1)
        yield from ()


@contextmanager
def serving(kinds: int, objects: int) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as directory, Server(("127.0.0.1", 0), Handler) as server:
        server.kinds, server.objects, kubeconfig = kinds, objects, Path(directory, "kubeconfig")
        kubeconfig.write_text(control_plane.kubeconfig({"server": f"http://127.0.0.1:{server.server_port}"}, {}))
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield kubeconfig
        finally:
            server.shutdown()
