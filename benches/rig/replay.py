"""A server that answers lists and watches with recorded objects, for clusters that a real one cannot hold here."""

from __future__ import annotations

import itertools
import ssl
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import control_plane

from . import recording
from .recording import Recording, names, sort_of
from .shape import FILLED, FIXED, NODE, POD, WORKLOADS, Kind, Shape
from .wire import Format

KINDS_BY_PATH = {kind.path(): kind for kind in FILLED + FIXED}
OBJECTS_PER_WRITE = 50


@dataclass(frozen=True)
class Changes:
    """The same change to some objects of one kind. EXPIRED ends the kind's watches, so that it must be listed again."""

    kind: Kind
    change: str
    objects: range
    first_version: int
    failing: Callable[[int], bool]


class Replay:
    def __init__(self, shape: Shape, recorded: Recording, kubeconfig: Path) -> None:
        self.shape = shape
        self.recorded = recorded
        self.kubeconfig = kubeconfig
        self.pods = range(shape.pods)
        self.version = recording.VERSION
        self.history: list[Changes] = []
        self.changed = threading.Condition()

    def flap_pods(self, events: int) -> int:
        """Makes pods crash and recover, and returns the number of events."""
        pods = self.pods[1 :: max(1, len(self.pods) * 2 // events)][: events // 2]
        sent = self._publish(POD, "MODIFIED", pods, lambda _: True)
        return sent + self._publish(POD, "MODIFIED", pods, self.shape.is_failing)

    def replace_namespace(self) -> int:
        """Creates a namespace full of new names, deletes the oldest, and returns the number of events."""
        size, kinds = self.shape.pods_per_namespace, [kind for kind in WORKLOADS if kind is not NODE]
        old, new = self.pods[:size], range(self.pods.stop, self.pods.stop + size)
        self.pods = range(old.stop, new.stop)
        steps = [(kind, "ADDED", new) for kind in kinds] + [(kind, "DELETED", old) for kind in reversed(kinds)]
        return sum(
            self._publish(kind, change, self.shape.objects(kind, pods), self.shape.is_failing)
            for kind, change, pods in steps
        )

    def expire_watches(self) -> None:
        for kind in KINDS_BY_PATH.values():
            self._publish(kind, "EXPIRED", range(1), self.shape.is_failing)

    def page(self, kind: Kind, form: Format, start: int, limit: int) -> Iterator[bytes]:
        if kind in FILLED:
            everything = self.shape.objects(kind, range(self.shape.pods) if kind is NODE else self.pods)
            objects = everything[start : start + limit if limit else None]
            next_page = str(start + limit) if limit and start + limit < len(everything) else ""
            wrapped = {sort: form.list_item(item) for sort, item in self.recorded.originals[kind, form].items()}
            size = sum(len(wrapped[sort_of(self.shape, kind, number, self.shape.is_failing)]) for number in objects)
            items = self._copies(kind, wrapped, objects, self.shape.is_failing, itertools.repeat(recording.VERSION))
        else:
            fixed = b"".join(map(form.list_item, self.recorded.fixed[kind, form]))
            items, size, next_page = iter([fixed]), len(fixed), ""
        before, after = form.list_ends(kind.api_version, kind.name, self.version, next_page, size)
        yield before + next(items, b"")[0 if form.protobuf else 1 :]
        yield from items
        yield after

    def watch(self, kind: Kind, form: Format, version: int, seconds: float) -> Iterator[bytes]:
        deadline, seen = time.monotonic() + seconds, 0
        while time.monotonic() < deadline:
            with self.changed:
                self.changed.wait_for(lambda: len(self.history) > seen, deadline - time.monotonic())
                news, seen = self.history[seen:], len(self.history)
            for changes in news:
                if changes.kind != kind or changes.first_version <= version:
                    continue
                if changes.change == "EXPIRED":
                    yield form.expiry()
                    return
                originals = self.recorded.originals[kind, form].items()
                events = {
                    sort: form.event(kind.api_version, kind.name, changes.change, item) for sort, item in originals
                }
                yield from self._copies(
                    kind, events, changes.objects, changes.failing, itertools.count(changes.first_version)
                )

    def _publish(self, kind: Kind, change: str, objects: range, failing: Callable[[int], bool]) -> int:
        with self.changed:
            self.history.append(Changes(kind, change, objects, self.version + 1, failing))
            self.version += len(objects)
            self.changed.notify_all()
        return len(objects)

    def _copies(
        self,
        kind: Kind,
        originals: dict[recording.Sort, bytes],
        objects: range,
        failing: Callable[[int], bool],
        versions: Iterator[int],
    ) -> Iterator[bytes]:
        shape, templates = self.shape, {sort: self.recorded.template(item) for sort, item in originals.items()}
        for start in range(0, len(objects), OBJECTS_PER_WRITE):
            yield b"".join(
                templates[sort_of(shape, kind, number, failing)] % names(shape, kind, number, next(versions))
                for number in objects[start : start + OBJECTS_PER_WRITE]
            )


class Server(ThreadingHTTPServer):
    request_queue_size = 64
    replay: Replay


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def handle(self) -> None:
        # A client that has been measured is ended in the middle of its watches.
        with suppress(OSError):
            super().handle()

    def do_GET(self) -> None:
        replay, url, accept = self.server.replay, urlsplit(self.path), self.headers.get("Accept", "")
        query, form, kind = dict(parse_qsl(url.query)), Format.accepted_by(accept), KINDS_BY_PATH.get(url.path)
        version = query.get("resourceVersion", "")
        if document := replay.recorded.documents.get((url.path.rstrip("/"), "apidiscovery" in accept)):
            self.answer("application/json", [document])
        elif query.get("fieldSelector", "").startswith("metadata.name="):
            # kubegap lists a name that does not exist, to learn whether etcd answers.
            self.answer("application/json", [b'{"items":[]}'])
        elif kind is None or "sendInitialEvents" in query:
            self.send_error(404, f"not recorded: {self.path}")
        elif query.get("watch") in ("true", "1"):
            events = replay.watch(kind, form, int(version or replay.version), float(query.get("timeoutSeconds", 3600)))
            self.answer(form.content_type + ";stream=watch" * form.protobuf, events)
        else:
            # The real server answers from its cache at version 0, and then ignores the limit.
            limit = 0 if version == "0" else int(query.get("limit", 0))
            self.answer(form.content_type, replay.page(kind, form, int(query.get("continue", 0)), limit))

    def answer(self, content_type: str, chunks: Iterable[bytes]) -> None:
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for chunk in itertools.chain(chunks, [b""]):
            self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        pass


@contextmanager
def with_tls(server: Server) -> Iterator[Path]:
    """Gives a kubeconfig for the server. TLS is part of what a client pays for."""
    with tempfile.TemporaryDirectory() as directory:
        certificate, key, kubeconfig = (Path(directory, name) for name in ("server.crt", "server.key", "kubeconfig"))
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=replay"
        request += " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
        subprocess.run([*request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(certificate, key)
        server.socket = tls.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        cluster = {"server": f"https://127.0.0.1:{server.server_port}", "certificate-authority": str(certificate)}
        kubeconfig.write_text(control_plane.kubeconfig(cluster, {"token": "unchecked"}))
        yield kubeconfig


@contextmanager
def serving(shape: Shape) -> Iterator[Replay]:
    with Server(("127.0.0.1", 0), Handler) as server, with_tls(server) as kubeconfig:
        server.replay = Replay(shape, recording.load(), kubeconfig)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server.replay
        finally:
            server.shutdown()
            server.replay.expire_watches()
