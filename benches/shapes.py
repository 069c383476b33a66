"""Every check, cause and output on dumps of awkward shapes, at one size and at ten times that."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from files import MEMORY, TIME, measure
from rig.objects import THEN, Json, condition
from rig.tables import Settings, Trial, cell, logged, median, number, table, verdict

APPS = 5_000
MOST_GROWTH = 13
# Of an ordinary dump with as many objects.
MOST_TIME, MOST_MEMORY = 4, 2.5

Shape = Callable[[int, int], Iterator[Json]]


def made(api_version: str, kind: str, name: str, metadata: Json | None = None, **fields: Json | list[Json]) -> Json:
    own = {"namespace": "shop", "name": name, "creationTimestamp": THEN, **(metadata or {})}
    return {"apiVersion": api_version, "kind": kind, "metadata": own, **fields}


def app(index: int, pod_status: Json | None = None, pod_spec: Json | None = None, **status: object) -> Iterator[Json]:
    """A StatefulSet of one pod, which is ready unless it is given a status."""
    name, labels = f"app-{index}", {"app": f"app-{index}", "tier": "web"}
    counts = {"observedGeneration": 1, "replicas": 1, "updatedReplicas": 1, "readyReplicas": int(not pod_status)}
    yield made(
        "apps/v1", "StatefulSet", name, spec={"template": {"metadata": {"labels": labels}}}, status=counts | status
    )
    owners = [{"apiVersion": "apps/v1", "kind": "StatefulSet", "name": name, "controller": True}]
    ready = {"phase": "Running", "conditions": [condition("Ready", True)]}
    metadata = {"labels": labels, "ownerReferences": owners}
    yield made("v1", "Pod", f"{name}-0", metadata, spec=pod_spec or {}, status=pod_status or ready)


def budgets(selector_of: Callable[[int], Json]) -> Shape:
    """Every other budget has that selector, and the rest select their own app."""

    def shape(index: int, _: int) -> Iterator[Json]:
        selector = selector_of(index) if index % 2 else {"matchLabels": {"app": f"app-{index}"}}
        yield from app(index)
        yield made("policy/v1", "PodDisruptionBudget", f"app-{index}", spec={"maxUnavailable": 1, "selector": selector})

    return shape


def expression(operator: str, values: list[str]) -> Json:
    return {"matchExpressions": [{"key": "app", "operator": operator, "values": values}]}


def repeated_value(index: int, apps: int) -> Iterator[Json]:
    return budgets(lambda _: expression("In", [f"app-{index}"] * (45 * apps if index == 1 else 1)))(index, apps)


def pending(index: int, _: int) -> Iterator[Json]:
    unschedulable = condition("PodScheduled", False, reason="Unschedulable", message="9 Insufficient cpu.")
    spec = {"containers": [{"name": "app", "resources": {"requests": {"cpu": "3"}}}]}
    yield from app(index, {"phase": "Pending", "conditions": [unschedulable]}, spec)
    yield made("v1", "Node", f"node-{index}", status={"allocatable": {"cpu": "2", "pods": "110"}})


def refused(index: int, _: int) -> Iterator[Json]:
    yield from app(index, replicas=0, readyReplicas=0)
    yield made("discovery.k8s.io/v1", "EndpointSlice", f"app-{index}")
    if index == 0:
        yield made("v1", "Service", "gate", spec={"selector": {"app": "gate"}})
        rules = [{"operations": ["*"], "apiGroups": ["*"], "resources": ["*"]}]
        webhook = {"name": "gate", "clientConfig": {"service": {"namespace": "shop", "name": "gate"}}, "rules": rules}
        yield made("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "gate", webhooks=[webhook])


def chain_of_owners(index: int, _: int) -> Iterator[Json]:
    owner = {"apiVersion": "v1", "kind": "Service", "name": f"link-{index - 1}", "blockOwnerDeletion": True}
    leaving = {"deletionTimestamp": THEN, "finalizers": ["foregroundDeletion"], "ownerReferences": [owner]}
    yield from app(index)
    yield made("v1", "Service", f"link-{index}", leaving)


def failing_resources(index: int, _: int) -> Iterator[Json]:
    yield from app(index)
    yield made(
        "example.org/v1", "Widget", f"app-{index}", status={"conditions": [condition("Ready", False, reason="Failed")]}
    )


ORDINARY = "A budget for each workload"
SHAPES: dict[str, Shape] = {
    ORDINARY: budgets(lambda index: {"matchLabels": {"app": f"app-{index}"}}),
    "Half of the selectors are empty": budgets(lambda _: {}),
    "Half are on one shared label": budgets(lambda _: {"matchLabels": {"tier": "web"}}),
    "Half use `NotIn`": budgets(lambda index: expression("NotIn", [f"app-{index}"])),
    "Half select nothing": budgets(lambda index: {"matchLabels": {"app": f"gone-{index}"}}),
    "One repeats a value 45 times for each workload": repeated_value,
    "Every pod is too large for each of as many nodes": pending,
    "One dead webhook refuses every workload": refused,
    "One chain of owners is being deleted": chain_of_owners,
    "A failing custom resource for each workload": failing_resources,
}
OUTPUTS = ("table", "json", "sarif", "mutes")


def run(settings: Settings) -> str:
    apps = APPS // settings.shrink
    with tempfile.TemporaryDirectory() as folder:
        results = {
            name: [worst(name, write(Path(folder, "dump.json"), shape, size), settings) for size in (apps // 10, apps)]
            for name, shape in SHAPES.items()
        }
    rows, usual = [], results[ORDINARY][1]
    for name, (few, many) in results.items():
        growth = median(many, TIME) / median(few, TIME)
        time, memory = (median(many, each) / median(usual, each) for each in (TIME, MEMORY))
        tenfold = verdict(f"× {number(growth)}", growth <= MOST_GROWTH)
        beside = [
            verdict(f"× {number(time)}", time <= MOST_TIME),
            verdict(f"× {number(memory)}", memory <= MOST_MEMORY),
        ]
        rows.append([name, cell(many, TIME), cell(many, MEMORY), tenfold, *beside])
    header = [
        f"{apps:,} workloads in one namespace",
        TIME.title,
        MEMORY.title,
        f"Time beside a tenth, at most × {MOST_GROWTH}",
    ]
    return table(
        [*header, f"Time beside the first row, at most × {MOST_TIME}", f"Memory, at most × {MOST_MEMORY}"], rows
    )


def write(path: Path, shape: Shape, apps: int) -> Path:
    items = [item for index in range(apps) for item in shape(index, apps)]
    path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
    return path


def worst(name: str, dump: Path, settings: Settings) -> list[Trial]:
    """Each round's highest figures among the outputs."""

    def once(output: str) -> Trial:
        trial, status, said = measure("-f", dump, "--complete", "-o", output)
        if status not in (0, 1):
            raise RuntimeError(f"{name}: {said[:500]}")
        return trial

    rounds = [[once(output) for output in OUTPUTS] for _ in range(settings.rounds)]
    return [logged(name, {each: max(trial[each] for trial in trials) for each in (TIME, MEMORY)}) for trials in rounds]
