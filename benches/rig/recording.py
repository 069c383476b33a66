"""What a real API server answers for one object of each sort, and copies of it under other names.

Every number in a name has a fixed width, so a copy has the length of its original, as protobuf requires.
"""

from __future__ import annotations

import itertools
import pickle
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import control_plane

from . import objects
from .cluster import CACHE, CONTROLLER, Api
from .objects import REPLICAS, App
from .shape import (
    CERTIFICATE,
    CLUSTER_SCOPED,
    DEPLOYMENT,
    FILLED,
    FIXED,
    NAMESPACE,
    NODE,
    PODS_PER_NODE,
    REPLICA_SET,
    SURROUNDINGS,
    Kind,
    Shape,
)
from .wire import FORMATS, Format

# Whether the app is autoscaled, and whether it is failing.
AppSort = tuple[bool, bool]
SORTS: list[AppSort] = list(itertools.product((False, True), (False, True)))
# An old ReplicaSet is the same in any app.
Sort = AppSort | Literal["old"]

# The originals' numbers, which are then found in the bytes.
APP_NUMBER, NODE_NUMBER, POD_NUMBER, FIRST_NAMESPACE, VERSION = 918273, 927364, 9364554, 945460, 1954637281
DISCOVERY = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"


@dataclass(frozen=True)
class Recording:
    # By path, and by whether the aggregated form was asked for.
    documents: dict[tuple[str, bool], bytes]
    # The items of the kinds that are not multiplied.
    fixed: dict[tuple[Kind, Format], list[bytes]]
    originals: dict[tuple[Kind, Format], dict[Sort, bytes]]
    # The placeholder for each text that a copy replaces.
    placeholders: dict[bytes, bytes]
    templates: dict[bytes, bytes] = field(default_factory=dict)

    def template(self, encoded: bytes) -> bytes:
        """An original, in any wrapping, as the left side of `% names(...)`."""
        if encoded not in self.templates:
            pattern, escaped = b"|".join(map(re.escape, self.placeholders)), encoded.replace(b"%", b"%%")
            self.templates[encoded] = re.sub(pattern, lambda found: self.placeholders[found[0]], escaped)
        return self.templates[encoded]


def sort_of(shape: Shape, kind: Kind, number: int, failing: Callable[[int], bool]) -> Sort:
    pod = shape.first_pod(kind, number)
    return "old" if shape.is_old(kind, number) else (shape.is_autoscaled(pod), failing(pod))


def names(shape: Shape, kind: Kind, number: int, version: int) -> dict[bytes, int]:
    pod = shape.first_pod(kind, number)
    app = pod // REPLICAS
    return {
        b"namespace": shape.namespace_of(pod),
        b"node": pod // PODS_PER_NODE if kind is NODE else shape.node_of(pod),
        b"app": app,
        b"pod": number,
        b"version": version,
        b"app_uid": scattered(app),
        b"own_uid": scattered(number),
    }


def scattered(number: int) -> int:
    """A different 48 bits for each number."""
    return number * 0x9E3779B97F4B % (1 << 48)


def load() -> Recording:
    path = CACHE / f"recording-of-{len(FILLED + FIXED)}-kinds.pickle"
    if not path.exists():
        print(f"Recording a real API server's answers. Later runs reuse {path}", file=sys.stderr)
        with control_plane.running(control_plane.Options(controllers="")) as plane:
            recording = record(Api(plane))
        CACHE.mkdir(exist_ok=True)
        path.write_bytes(pickle.dumps(recording))
    loaded: Recording = pickle.loads(path.read_bytes())
    return loaded


def record(api: Api) -> Recording:
    placeholders = {b"%d" % VERSION: b"%(version)010d", b"%d" % POD_NUMBER: b"%(pod)07d"}
    placeholders |= {b"%d" % APP_NUMBER: b"%(app)06d", b"%d" % NODE_NUMBER: b"%(node)06d"}
    originals: dict[tuple[Kind, Format], dict[Sort, bytes]] = {}
    api.create(NODE.path(), objects.node(NODE_NUMBER), "kubelet")
    api.define_certificates()
    for namespace, sort in enumerate(SORTS, FIRST_NAMESPACE):
        write_app(api, namespace, *sort)
        placeholders[b"%d" % namespace] = b"%(namespace)06d"
        for index, kind in enumerate(FILLED):
            path = kind.path(namespace)
            if kind in CLUSTER_SCOPED and kind is not NODE:
                path += f"?labelSelector=team={objects.namespace_name(namespace)}"
            for item in api.get(path)["items"]:
                number = b"app_uid" if kind in (DEPLOYMENT, REPLICA_SET) else b"own_uid"
                placeholders[item["metadata"]["uid"].encode()] = b"%08x-0000-4000-8000-%%(%b)012x" % (index, number)
                for form in FORMATS:
                    # A custom resource has no protobuf form, but its metadata has.
                    if kind is CERTIFICATE and form.protobuf and not form.metadata_only:
                        continue
                    originals.setdefault((kind, form), {})[sort] = items(api, path, form)[0]
    old = write_old_revision(api, FIRST_NAMESPACE)
    placeholders[old["metadata"]["uid"].encode()] = b"%08x-0000-4000-8000-%%(own_uid)012x" % len(FILLED)
    only_old = f"{REPLICA_SET.path(FIRST_NAMESPACE)}?fieldSelector=metadata.name={old['metadata']['name']}"
    for form in FORMATS:
        originals[REPLICA_SET, form]["old"] = items(api, only_old, form)[0]
    fixed = {(kind, form): items(api, kind.path(), form) for kind in FIXED for form in FORMATS}
    return Recording(documents(api), fixed, originals, placeholders)


def write_app(api: Api, namespace: int, autoscaled: bool, failing: bool) -> None:
    app = App(APP_NUMBER)
    api.create(NAMESPACE.path(), objects.namespace(namespace))
    api.deploy(namespace, app, autoscaled, {POD_NUMBER: NODE_NUMBER})
    api.surround(namespace, app, POD_NUMBER, NODE_NUMBER, SURROUNDINGS)
    if failing:
        api.set_pod(namespace, app, POD_NUMBER, failing)
        api.set_statuses(namespace, app, autoscaled, failing)


def write_old_revision(api: Api, namespace: int) -> objects.Json:
    app, sets = App(APP_NUMBER), REPLICA_SET.path(namespace)
    deployment = api.get(f"{DEPLOYMENT.path(namespace)}/{app.name}")
    old = api.create(sets, app.old_replica_set(POD_NUMBER, deployment), CONTROLLER)
    api.patch(f"{sets}/{old['metadata']['name']}/status", {"status": {"observedGeneration": 1}})
    return old


def items(api: Api, path: str, form: Format) -> list[bytes]:
    return form.items(api.send("GET", path, {"Accept": form.accept}), str(VERSION))


def documents(api: Api) -> dict[tuple[str, bool], bytes]:
    groups = [version["groupVersion"] for group in api.get("/apis")["groups"] for version in group["versions"]]
    paths = ["/version", "/api", "/apis", "/api/v1", *(f"/apis/{group}" for group in groups)]
    plain = {(path, False): api.send("GET", path, {}) for path in paths}
    return plain | {(path, True): api.send("GET", path, {"Accept": f"{DISCOVERY},application/json"}) for path in paths}
