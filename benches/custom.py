"""What custom resources cost beyond their CRDs, served by a stand-in since a real server cannot hold them here."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import crds
from rig import replay
from rig.clients import Kubegap, wait_until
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
    is_flat = median(trials[objects], SERIES) == median(trials[0], SERIES)
    targets = [verdict("at most 20 MiB", added <= 20), verdict("no more series", is_flat)]
    notes = {0: "", objects: "; ".join([f"{number(added)} MiB", *targets])}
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


def identity(serial: int) -> Json:
    return {"name": f"storefront-widget-{serial:06}", "uid": f"00000000-0000-4000-8000-{serial:012}"}


def widget(serial: int, kinds: int) -> Json:
    """One in five owns the next four. Its messages are its own, so that nothing is shared that would not be."""
    conditions = [
        {"type": name, "status": "True", "reason": name, "message": f"Revision {serial}", "lastTransitionTime": WRITTEN}
        for name in ("Ready", "Synced")
    ]
    first = serial - serial % 5
    its_kind = {"apiVersion": f"group-{first % kinds // 10}.example.test/v1", "kind": f"Widget{first % kinds}"}
    metadata = identity(serial) | {
        "namespace": f"team-{serial // 5 % NAMESPACES}",
        "resourceVersion": "1",
        "generation": 1,
        "creationTimestamp": WRITTEN,
        "ownerReferences": [identity(first) | its_kind] * (serial != first),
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
            kind, kinds = int(plural[len("widget") : -1]), self.server.kinds
            yield from (widget(serial, kinds) for serial in range(kind, self.server.objects, kinds))

    def silence(self) -> Iterator[bytes]:
        """Until the client goes."""
        self.rfile.read(1)
        yield from ()


@contextmanager
def serving(kinds: int, objects: int) -> Iterator[Path]:
    with Server(("127.0.0.1", 0), Handler) as server, replay.with_tls(server) as kubeconfig:
        server.kinds, server.objects = kinds, objects
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield kubeconfig
        finally:
            server.shutdown()
