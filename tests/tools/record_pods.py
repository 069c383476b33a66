"""Records what the kubelets and controllers of a cluster write about the workloads in one namespace.

    record_pods.py watch NAMESPACE SECONDS >changes.jsonl    # start it before the workloads are applied
    record_pods.py split tests/recorded <changes.jsonl

`watch` uses the `kubectl` on PATH. `split` writes a file for each workload, with one change on each line, in the form
that the steps of a test case have. Times count from the workload's creation, which is `now`.
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
import threading
import time
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# With no version, a watch on an idle kind may time out while the server's cache waits for etcd.
WATCH = "watch=1&resourceVersion=0"
WORKLOADS = ("deployments", "replicasets", "statefulsets", "daemonsets")
COLLECTIONS = [
    f"/api/v1/namespaces/{{}}/pods?{WATCH}",
    f"/api/v1/namespaces/{{}}/events?{WATCH}&fieldSelector=type=Warning",
    *(f"/apis/apps/v1/namespaces/{{}}/{plural}?{WATCH}" for plural in WORKLOADS),
]
# Bulk that says nothing of why a pod fails.
UNREAD = {
    *(
        "managedFields",
        "resourceVersion",
        "generateName",
        "containerID",
        "imageID",
        "hostIP",
        "hostIPs",
        "podIP",
        "podIPs",
    ),
    *("allocatedResources", "user", "volumeMounts", "tolerations", "lastProbeTime", "terminationMessagePath"),
    *("kubectl.kubernetes.io/last-applied-configuration", "expect/reason", "expect/says", "reportingInstance"),
}
IDENTITY = ("apiVersion", "kind")
TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z")


def watch(namespace: str, seconds: float) -> None:
    printing = threading.Lock()

    def relay(process: subprocess.Popen[str]) -> None:
        for line in process.stdout or ():
            with printing:
                print(json.dumps({"seen": time.time(), **json.loads(line)}), flush=True)

    commands = (["kubectl", "get", "--raw", path.format(namespace)] for path in COLLECTIONS)
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for command in commands]
    for process in processes:
        threading.Thread(target=relay, args=(process,)).start()
    try:
        time.sleep(seconds)
    finally:
        for process in processes:
            process.terminate()


def unix(timestamp: str) -> int:
    return int(datetime.fromisoformat(timestamp).timestamp())


def condensed(value: Any, start: int) -> Any:
    if isinstance(value, dict):
        return {key: condensed(field, start) for key, field in value.items() if key not in UNREAD and field is not None}
    if isinstance(value, list):
        return [condensed(item, start) for item in value]
    if isinstance(value, str) and TIMESTAMP.fullmatch(value) and unix(value) > 0:
        return f"now{unix(value) - start:+}s"
    return value


def merge_patch(old: Json, new: Json) -> Json:
    patch: Json = dict.fromkeys(sorted(old.keys() - new.keys()))
    for key, field in new.items():
        if old.get(key) != field:
            is_nested = isinstance(field, dict) and isinstance(old.get(key), dict)
            patch[key] = merge_patch(old[key], field) if is_nested else field
    return patch


def named(patch: Json, whole: Json) -> Json:
    metadata = {key: whole["metadata"][key] for key in ("namespace", "name")} | patch.get("metadata", {})
    return {key: whole[key] for key in IDENTITY} | patch | {"metadata": metadata}


def split(folder: Path) -> None:
    changes = [json.loads(line) for line in sys.stdin]
    objects = {change["object"]["metadata"]["uid"]: change["object"] for change in changes}

    def workload_of(item: Json | None) -> Json | None:
        if item is None:
            return None
        above = [item["involvedObject"]] if item["kind"] == "Event" else item["metadata"].get("ownerReferences")
        return workload_of(objects.get(above[0].get("uid"))) if above else item

    lines: defaultdict[str, list[str]] = defaultdict(list)
    held: dict[str, Json] = {}
    for change in changes:
        if workload := workload_of(change["object"]):
            start = unix(workload["metadata"]["creationTimestamp"])
            new = condensed(change["object"], start)
            old, held[new["metadata"]["uid"]] = held.get(new["metadata"]["uid"]), new
            if change["type"] == "DELETED":
                step = {"delete": [named({}, new)]}
            elif old is None:
                step = {"put": [new]}
            elif old != new:
                step = {"patch": [named(merge_patch(old, new), new)]}
            else:
                continue
            step = {"at": f"now+{int(change['seen']) - start}s", **step}
            lines[workload["metadata"]["name"]].append(json.dumps(step, separators=(",", ":")) + "\n")
    for name, steps in lines.items():
        (folder / f"{name}.jsonl").write_text("".join(steps))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["watch", namespace, seconds]:
            watch(namespace, float(seconds))
        case ["split", folder]:
            split(Path(folder))
        case _:
            sys.exit(__doc__)
