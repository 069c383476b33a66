"""Fills a real API server with an ordinary cluster, and keeps the result so that it is filled only once."""

from __future__ import annotations

import http.client
import json
import ssl
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager

import control_plane
import toolbox
from control_plane import ControlPlane

from . import objects, surroundings
from . import shape as kinds
from .objects import REPLICAS, App, Json
from .shape import AUTOSCALER, BUDGET, DEPLOYMENT, NAMESPACE, NODE, POD, REPLICA_SET, Kind, Shape

CACHE = toolbox.CACHE / f"benchmarks-{toolbox.KUBERNETES}"
CONTROLLER = "kube-controller-manager"


class Api:
    """An administrator's client, with one connection for each thread."""

    def __init__(self, plane: ControlPlane) -> None:
        self.port = plane.port
        self.tls = ssl.create_default_context(cafile=plane.ca)
        self.authorization = {"Authorization": f"Bearer {plane.tokens['admin']}"}
        self.local = threading.local()

    def send(self, method: str, path: str, headers: dict[str, str], body: Json | None = None) -> bytes:
        if not hasattr(self.local, "connection"):
            self.local.connection = http.client.HTTPSConnection("127.0.0.1", self.port, context=self.tls)
        self.local.connection.request(method, path, body and json.dumps(body).encode(), self.authorization | headers)
        response = self.local.connection.getresponse()
        answer: bytes = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{method} {path}: {answer.decode(errors='replace')}")
        return answer

    def get(self, path: str) -> Json:
        answer: Json = json.loads(self.send("GET", path, {}))
        return answer

    def create(self, path: str, body: Json, manager: str = "helm") -> Json:
        created: Json = json.loads(self.send("POST", path, {"User-Agent": manager}, body))
        return created

    def patch(self, path: str, body: Json, manager: str = CONTROLLER) -> None:
        self.send("PATCH", path, {"User-Agent": manager, "Content-Type": "application/merge-patch+json"}, body)

    def set_pod(self, namespace: int, app: App, pod: int, failing: bool) -> None:
        self.patch(f"{POD.path(namespace)}/{app.pod_name(pod)}/status", {"status": app.pod_status(failing)}, "kubelet")

    def set_statuses(self, namespace: int, app: App, autoscaled: bool, failing: bool) -> None:
        statuses = [
            (DEPLOYMENT, app.name, objects.deployment_status(1 + autoscaled, failing)),
            (REPLICA_SET, f"{app.name}-{app.revision}", objects.replica_set_status(failing)),
        ]
        if autoscaled:
            statuses += [(BUDGET, app.name, objects.budget_status(failing))]
            statuses += [(AUTOSCALER, app.name, objects.autoscaler_status())]
        for kind, name, status in statuses:
            self.patch(f"{kind.path(namespace)}/{name}/status", {"status": status})

    def deploy(self, namespace: int, app: App, autoscaled: bool, nodes_of_pods: dict[int, int]) -> Json:
        """Writes one healthy app, each field by the manager that would, and returns its Deployment."""
        deployment = self.create(DEPLOYMENT.path(namespace), app.deployment(2 if autoscaled else REPLICAS))
        replica_set = self.create(REPLICA_SET.path(namespace), app.replica_set(deployment), CONTROLLER)
        for pod, node in nodes_of_pods.items():
            self.create(POD.path(namespace), app.pod(pod, replica_set, node), CONTROLLER)
            self.set_pod(namespace, app, pod, failing=False)
        if autoscaled:
            self.create(BUDGET.path(namespace), app.budget())
            self.create(AUTOSCALER.path(namespace), app.autoscaler())
            self.patch(f"{DEPLOYMENT.path(namespace)}/{app.name}/scale", {"spec": {"replicas": REPLICAS}})
        self.set_statuses(namespace, app, autoscaled, failing=False)
        return deployment

    def define_certificates(self) -> None:
        name = self.create(kinds.CRD.path(), surroundings.definition())["metadata"]["name"]
        while "Established" not in json.dumps(self.get(f"{kinds.CRD.path()}/{name}")["status"]):
            time.sleep(0.1)

    def surround(self, namespace: int, app: App, pod: int, node: int, wanted: Collection[Kind]) -> None:
        bound = {"phase": "Bound"}
        everything: list[tuple[Kind, Json, Json]] = [
            (kinds.SERVICE, surroundings.service(app), {}),
            (kinds.SLICE, surroundings.endpoint_slice(app, REPLICAS), {}),
            (kinds.CLAIM, surroundings.claim(namespace, app), bound),
            (kinds.VOLUME, surroundings.volume(namespace, app), bound),
            (kinds.ATTACHMENT, surroundings.attachment(namespace, app, node), {"attached": True}),
            (kinds.CERTIFICATE, surroundings.certificate(app), {}),
            (kinds.EVENT, surroundings.warning(namespace, app.pod_name(pod)), {}),
        ]
        for kind, body, status in everything:
            if kind in wanted:
                self.create(kind.path(namespace), body)
                if status:
                    self.patch(f"{kind.path(namespace)}/{body['metadata']['name']}/status", {"status": status})


def in_parallel(work: Callable[[int], object], numbers: Iterable[int]) -> None:
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, numbers))


def fill(api: Api, shape: Shape) -> None:
    def deploy(number: int) -> None:
        pods = range(number * REPLICAS, (number + 1) * REPLICAS)
        placement = {pod: shape.node_of(pod) for pod in pods}
        app, first, namespace = App(number), pods[0], shape.namespace_of(pods[0])
        deployment = api.deploy(namespace, app, shape.is_autoscaled(first), placement)
        for revision in range(shape.old_revisions):
            old = app.old_replica_set(number * shape.old_revisions + revision, deployment)
            api.create(REPLICA_SET.path(namespace), old, CONTROLLER)
        wanted = [kind for kind in kinds.SURROUNDINGS if first in shape.objects(kind, range(shape.pods))]
        api.surround(namespace, app, first, placement[first], wanted)

    if shape.has_surroundings:
        api.define_certificates()
    in_parallel(lambda number: api.create(NAMESPACE.path(), objects.namespace(number)), range(shape.count(NAMESPACE)))
    in_parallel(lambda number: api.create(NODE.path(), objects.node(number), "kubelet"), range(shape.count(NODE)))
    in_parallel(deploy, range(shape.count(DEPLOYMENT)))


def lived_in(pods: int) -> AbstractContextManager[ControlPlane]:
    return prepared(f"{pods}-pods-lived-in", lambda api: fill(api, kinds.lived_in(pods)))


@contextmanager
def prepared(name: str, prepare: Callable[[Api], None]) -> Iterator[ControlPlane]:
    """A control plane with no controllers, newly started on the data that `prepare` once wrote."""
    data = CACHE / name
    if not data.exists():
        print(f"Filling an API server. Later runs reuse {data}", file=sys.stderr)
        with control_plane.running(control_plane.Options(controllers="")) as plane:
            prepare(Api(plane))
            plane.save(data.with_suffix(".draft"))
        data.with_suffix(".draft").rename(data)
    with control_plane.running(control_plane.Options(controllers="", etcd_data=data)) as plane:
        yield plane
