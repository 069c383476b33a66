"""Multiplies a filled cluster inside etcd. Through the API server, 100,000 pods would take half an hour."""

from __future__ import annotations

import base64
import http.client
import json
import re
from collections.abc import Iterator
from contextlib import closing
from urllib.parse import urlsplit

from control_plane import APISERVER, ControlPlane

from .objects import Json

# The most operations that etcd takes in one transaction.
BATCH = 128
# Each is followed by a number that begins with 0. A copy has its own digit there, so that protobuf's lengths hold.
PREFIXES = [b"team-", b"node-", b"service-"]
UID = re.compile(rb"-[0-9a-f]{4}-4[0-9a-f]{3}-")


def multiply(plane: ControlPlane, times: int) -> None:
    """Leaves `times` copies, up to ten, of every namespace and node, with all that belongs to them."""
    plane.stop(APISERVER)
    with closing(http.client.HTTPConnection(urlsplit(plane.etcd_url).netloc)) as etcd:
        for batch in list(stored(etcd)):
            own = [(key, value) for key, value in batch if renamed(key, 1) != key]
            for copy in range(1, times) if own else []:
                puts = [
                    {"key": encoded(renamed(key, copy)), "value": encoded(renamed(value, copy))} for key, value in own
                ]
                ask(etcd, "txn", {"success": [{"requestPut": put} for put in puts]})
    # Go would let the server's heap grow to twice its caches, and leave no room for the peer.
    plane.environment["GOMEMLIMIT"] = "10GiB"
    plane.start_apiserver()


def stored(etcd: http.client.HTTPConnection) -> Iterator[list[tuple[bytes, bytes]]]:
    first = b"/registry/"
    while True:
        page = ask(etcd, "range", {"key": encoded(first), "range_end": encoded(b"/registry0"), "limit": BATCH})
        batch = [(base64.b64decode(held["key"]), base64.b64decode(held["value"])) for held in page["kvs"]]
        yield batch
        if not page.get("more"):
            return
        first = batch[-1][0] + b"\0"


def renamed(data: bytes, copy: int) -> bytes:
    """The peer keys its store by UID, so those differ too: in the digit that gives their version."""
    for prefix in PREFIXES:
        data = data.replace(prefix + b"0", b"%b%d" % (prefix, copy))
    return UID.sub(lambda found: b"%b%x%b" % (found[0][:6], 4 + copy, found[0][7:]), data)


def encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()


def ask(etcd: http.client.HTTPConnection, method: str, request: Json) -> Json:
    etcd.request("POST", f"/v3/kv/{method}", json.dumps(request).encode())
    response = etcd.getresponse()
    answer: Json = json.load(response)
    if response.status != 200:
        raise RuntimeError(f"etcd refused a {method}: {answer}")
    return answer
