"""`kubegap plan-drain` and `can-drain` on dumps of large clusters."""

from __future__ import annotations

import json
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from rig.clients import expect
from rig.objects import THEN, Json
from rig.tables import Measure, Settings, Trial, cell, logged, median, table, verdict

CPU, MEMORY, BATCHES = Measure("CPU", "s"), Measure("Peak memory", "MiB"), Measure("Batches")
PODS_PER_NODE, REPLICAS, ZONES = 30, 5, 3
HOST, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
# Nodes, and the most seconds of CPU.
SIZES = ((500, 2), (5_000, 30))
COMMANDS = (("plan-drain",), ("plan-drain", "--max-unavailable", "1"), ("can-drain",))


def run(settings: Settings) -> str:
    rows = []
    for size, most in SIZES:
        nodes = size // settings.shrink
        with tempfile.NamedTemporaryFile("w", suffix=".json") as dump:
            dump.writelines(json.dumps(item) + "\n" for item in cluster(nodes))
            dump.flush()
            for command in COMMANDS:
                name = " ".join(command)
                trials = [logged(name, measure(command, dump.name, nodes)) for _ in range(settings.rounds)]
                holds = median(trials, CPU) < most and median(trials, MEMORY) < 512
                figures = [cell(trials, figure) if figure in trials[0] else "" for figure in (BATCHES, CPU, MEMORY)]
                rows.append([f"{nodes:,}", f"`{name}`", *figures, verdict(f"under {most} s and 512 MiB", holds)])
    return table(["Nodes", "Command", BATCHES.title, CPU.title, MEMORY.title, "Target"], rows)


def measure(command: tuple[str, ...], dump: str, nodes: int) -> Trial:
    """The peak is polled: in `wait4`'s, this process's own size is the floor."""
    with tempfile.TemporaryFile("w+") as output:
        arguments = [os.environ["KUBEGAP_BIN"], *command, "-f", dump, "--complete", "-o", "json"]
        process, peak = subprocess.Popen(arguments, stdout=output), 0
        while (ended := os.wait4(process.pid, os.WNOHANG))[0] == 0:
            status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()
            peak = int(status[0]) if status else peak
            time.sleep(0.005)
        output.seek(0)
        answer = json.load(output)
    trial = {CPU: ended[2].ru_utime + ended[2].ru_stime, MEMORY: peak / 1024}
    if "batches" not in answer:
        expect("nodes that drain", sum(node["verdict"] in ("drains", "waits") for node in answer["nodes"]), nodes)
        return trial
    expect("nodes in a batch", sum(len(batch["nodes"]) for batch in answer["batches"]), nodes)
    return trial | {BATCHES: len(answer["batches"])}


def cluster(nodes: int) -> Iterator[Json]:
    """About 55 % of the CPU is requested. Half the workloads have a budget, and a quarter a rule about their pods."""
    draw = random.Random(0)
    for node in range(nodes):
        status = {"allocatable": {"cpu": "16", "memory": "64Gi", "pods": "110"}}
        yield stored("v1", "Node", {"name": f"node-{node}", "labels": labels_of(node)}, {"status": status})
    apps = nodes * PODS_PER_NODE // REPLICAS
    for app in range(apps):
        if app % (nodes // REPLICAS) == 0:
            # Each round gives every node one pod, and takes the zones in turn.
            zones = [draw.sample(range(zone, nodes, ZONES), len(range(zone, nodes, ZONES))) for zone in range(ZONES)]
            places = iter([zones[turn % ZONES][turn // ZONES] for turn in range(nodes)])
        yield from workload(app, [next(places) for _ in range(REPLICAS)], draw)


def labels_of(node: int) -> Json:
    return {HOST: f"node-{node}", ZONE: f"zone-{node % ZONES}"}


def workload(app: int, nodes: list[int], draw: random.Random) -> Iterator[Json]:
    name, labels = f"app-{app}", {"app": f"app-{app}"}
    named, selector = {"namespace": f"team-{app // 30}", "name": name}, {"matchLabels": labels}
    cpu = draw.choice([50, 100, 200, 250, 400, 750])
    requests = {"cpu": f"{cpu}m", "memory": f"{cpu * draw.choice([1, 2, 3, 4])}Mi"}
    spec: Json = {"containers": [{"name": "app", "image": "app:1", "resources": {"requests": requests}}]}
    if app % 5 == 0:
        term = {"topologyKey": HOST, "labelSelector": selector}
        spec["affinity"] = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
    elif app % 20 == 2:
        spread = {"topologyKey": HOST, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule", "labelSelector": selector}
        spec["topologySpreadConstraints"] = [spread]
    template = {"metadata": {"labels": labels}, "spec": spec}
    yield stored("apps/v1", "ReplicaSet", named, {"spec": {"replicas": REPLICAS, "template": template}})
    owners = [{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": name, "controller": True}]
    running = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
    for replica, node in enumerate(nodes):
        metadata = {**named, "name": f"{name}-{replica}", "labels": labels, "ownerReferences": owners}
        yield stored("v1", "Pod", metadata, {"spec": {**spec, "nodeName": f"node-{node}"}, "status": running})
    if app % 2 == 0:
        status = {"observedGeneration": 1, "disruptionsAllowed": 1, "currentHealthy": REPLICAS}
        body = {"spec": {"maxUnavailable": 1, "selector": selector}, "status": status}
        yield stored("policy/v1", "PodDisruptionBudget", named, body)


def stored(api_version: str, kind: str, metadata: Json, body: Json) -> Json:
    return {"apiVersion": api_version, "kind": kind, "metadata": {**metadata, "creationTimestamp": THEN}, **body}
