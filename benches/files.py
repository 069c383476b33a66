"""`kubegap check` on large dumps, and on input past its limits."""

from __future__ import annotations

import json
import math
import os
import re
import subprocess
import tempfile
import textwrap
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml

from rig import objects
from rig.clients import expect
from rig.objects import REPLICAS, THEN, App, Json
from rig.shape import AUTOSCALER, BUDGET, DEPLOYMENT, NAMESPACE, NODE, POD, REPLICA_SET, Kind, Shape
from rig.tables import Measure, Settings, Trial, cell, logged, median, number, table, verdict

MEGABYTES = 500
TIME, MEMORY = Measure("Time", "s"), Measure("Peak memory", "MiB")
MOST_MEMORY = {"JSON": 100, "YAML": 150}
SHAPE = Shape(pods=0)
UID_START = "abcd0000"
UNIQUE = re.compile(r"(team-|node-|service-|7c|abcd)0000")
POD_HEAD = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n"


@dataclass(frozen=True)
class Dump:
    paths: dict[str, Path]
    objects: int


def run(settings: Settings) -> str:
    with tempfile.TemporaryDirectory() as folder:
        return f"{dumps(Path(folder), settings)}\n\n{refusals(Path(folder), settings)}"


def dumps(folder: Path, settings: Settings) -> str:
    size = MEGABYTES * 1_000_000 // settings.shrink
    small, large = write(folder / "small", size // 10), write(folder / "large", size)
    rows = []
    for form, most in MOST_MEMORY.items():
        few, many = ([logged(form, read(dump, form)) for _ in range(settings.rounds)] for dump in (small, large))
        growth = median(many, TIME) / median(few, TIME)
        targets = [verdict("under 5 s", median(many, TIME) < 5)]
        targets += [verdict(f"under {most} MiB", median(many, MEMORY) < most)]
        targets += [verdict(f"{number(growth)} times the time, at most 12", growth <= 12)]
        for dump, trials, target in ((small, few, ""), (large, many, "; ".join(targets))):
            name = f"{form}, {dump.paths[form].stat().st_size / 1e6:.0f} MB"
            rows.append([name, f"{dump.objects:,}", cell(trials, TIME), cell(trials, MEMORY), target])
    return table(["Dump", "Objects", TIME.title, MEMORY.title, "Target"], rows)


def read(dump: Dump, form: str) -> Trial:
    trial, status, output = measure("-f", dump.paths[form], "--complete")
    if status != 1 or "1 problem:" not in output or "pdb-never-allows" not in output:
        raise RuntimeError(f"expected the one faulty budget, found:\n{output[:2000]}")
    expect("mentions of every object", output.replace(",", "").count(f" {dump.objects} objects"), 1)
    return trial


def refusals(folder: Path, settings: Settings) -> str:
    rows = []
    for name, (start, piece) in {
        "One long string, JSON": ('{"a": "', "a"),
        "One long string, YAML": (f"{POD_HEAD}a: ", "a"),
        "One long block of text, YAML": (f"{POD_HEAD}a: |\n", "  some text\n"),
        "One long array, JSON": ('{"a": [', "0,"),
        "One long list, YAML": (f"{POD_HEAD}a:\n", "- a: b\n"),
        "One long list in brackets, YAML": (f"{POD_HEAD}a:\n- [", "0,\n  "),
        "Deep nesting, JSON": ('{"a": ', "["),
        "Deep nesting, YAML": (f"{POD_HEAD}a:\n", "- "),
        "Aliases that multiply": (f"{POD_HEAD}a: &a [0]\n", "a: &b [*a, *a, *a]\nb: &a [*b, *b, *b]\n"),
    }.items():
        path = folder / "excess"
        with path.open("w") as file:
            file.write(start)
            file.writelines(piece * (1_000_000 // len(piece)) for _ in range(100))
        trials = [logged(name, refuse(path)) for _ in range(settings.rounds)]
        holds = median(trials, TIME) < 1 and median(trials, MEMORY) < 100
        rows.append([name, cell(trials, TIME), cell(trials, MEMORY), verdict("under 1 s and 100 MiB", holds)])
    return table(["100 MB past a limit", "Time to refuse", MEMORY.title, "Target"], rows)


def refuse(path: Path) -> Trial:
    trial, status, output = measure("-f", path)
    if status != 2 or "the limit of" not in output:
        raise RuntimeError(f"expected a limit to be named, found:\n{output[:2000]}")
    return trial


def measure(*arguments: str | Path) -> tuple[Trial, int, str]:
    """With the exit status and the output. The peak is polled: in `wait4`'s, this process's own size is the floor."""
    with tempfile.TemporaryFile("w+") as output:
        began, peak = time.monotonic(), 0
        process = subprocess.Popen([os.environ["KUBEGAP_BIN"], "check", *arguments], stdout=output, stderr=output)
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()
            peak = int(status[0]) if status else peak
            time.sleep(0.002)
        trial = {TIME: time.monotonic() - began, MEMORY: peak / 1024}
        output.seek(0)
        return trial, process.returncode, output.read()


def write(stem: Path, size: int) -> Dump:
    """The same objects in both forms, as kubectl lays them out, with as many namespaces as give the JSON that size."""
    apps = range(SHAPE.pods_per_namespace // REPLICAS)
    faulty, healthy = ([item for app in apps for item in objects_of(app, fault)] for fault in (True, False))
    namespaces = math.ceil(size / len(as_json(healthy)))
    paths = {"JSON": stem.with_suffix(".json"), "YAML": stem.with_suffix(".yaml")}
    for form, render, start, between, end in (
        ("JSON", as_json, '{\n    "apiVersion": "v1",\n    "items": [\n', ",\n", '\n    ],\n    "kind": "List"\n}\n'),
        ("YAML", as_yaml, "apiVersion: v1\nitems:\n", "", "kind: List\n"),
    ):
        with paths[form].open("w") as file:
            file.write(start + render(faulty))
            text = render(healthy)
            # Rendering each one would take minutes, so they are copies with names, labels and UIDs of their own.
            file.writelines(between + UNIQUE.sub(rf"\g<1>{copy:04}", text) for copy in range(1, namespaces))
            file.write(end)
    return Dump(paths, namespaces * len(healthy))


def as_json(items: list[Json]) -> str:
    return textwrap.indent(",\n".join(json.dumps(item, indent=4, sort_keys=True) for item in items), " " * 8)


def as_yaml(items: list[Json]) -> str:
    return yaml.dump(items, Dumper=Dumper)


class Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def objects_of(index: int, fault: bool) -> Iterator[Json]:
    """A Deployment and all that comes with it. With `fault`, the first budget allows no eviction."""
    app, first = App(index), index * REPLICAS
    team, node = SHAPE.namespace_of(first), first // SHAPE.pods_per(NODE)

    def stored(kind: Kind, body: Json, status: Json) -> Json:
        uid = UID_START + str(uuid.uuid4())[8:]
        metadata = {**body["metadata"], "uid": uid, "creationTimestamp": THEN, "generation": 1}
        metadata |= {} if kind in (NAMESPACE, NODE) else {"namespace": objects.namespace_name(team)}
        metadata |= {"managedFields": [{"manager": "kubelet", "operation": "Update", "subresource": "status"}]}
        return {"status": status, **body, "apiVersion": kind.api_version, "kind": kind.name, "metadata": metadata}

    if first % SHAPE.pods_per(NAMESPACE) == 0:
        yield stored(NAMESPACE, objects.namespace(team), {"phase": "Active"})
    if first % SHAPE.pods_per(NODE) == 0:
        yield stored(NODE, objects.node(node), {})
    yield (deployment := stored(DEPLOYMENT, app.deployment(REPLICAS), objects.deployment_status(1, False)))
    yield (replica_set := stored(REPLICA_SET, app.replica_set(deployment), objects.replica_set_status(False)))
    for pod in range(first, first + REPLICAS):
        yield stored(POD, app.pod(pod, replica_set, node), app.pod_status(False))
    if SHAPE.is_autoscaled(first):
        budget = app.budget()
        budget["spec"]["maxUnavailable"] = 0 if fault and index == 0 else 1
        yield stored(BUDGET, budget, objects.budget_status(False))
        yield stored(AUTOSCALER, app.autoscaler(), objects.autoscaler_status())
