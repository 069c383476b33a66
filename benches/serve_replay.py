"""Serves a replayed cluster until stdin closes, for running kubegap under a profiler.

It prints the path of a kubeconfig, then reads one command a line: `flap EVENTS`, `churn NAMESPACES` or `relist`.
"""

from __future__ import annotations

import argparse
import sys

import growth
from rig import replay
from rig.objects import REPLICAS
from rig.shape import Shape, lived_in
from rig.tables import logged


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pods", type=int, default=15_000, help="a multiple of 150")
    parser.add_argument("--one-namespace", action="store_true")
    parser.add_argument("--failing", action="store_true", help="one pod of each Deployment crash-loops")
    parser.add_argument("--measure", action="store_true", help="run one round of `growth` on KUBEGAP_BIN, and end")
    given = parser.parse_args()
    per_namespace = given.pods if given.one_namespace else Shape.pods_per_namespace
    shape = lived_in(given.pods, per_namespace, pods_per_failure=REPLICAS * given.failing)
    if given.measure:
        logged(f"{shape.pods:,} pods", growth.trial(shape))
        return
    with replay.serving(shape) as server:
        print(server.kubeconfig, flush=True)
        for line in sys.stdin:
            match line.split():
                case ["flap", events] if events.isdigit() and int(events) > 0:
                    print(server.flap_pods(int(events)), "events", flush=True)
                case ["churn", namespaces] if namespaces.isdigit():
                    print(sum(server.replace_namespace() for _ in range(int(namespaces))), "events", flush=True)
                case ["relist"]:
                    server.expire_watches()
                case _:
                    print("try `flap EVENTS`, `churn NAMESPACES` or `relist`", file=sys.stderr)


if __name__ == "__main__":
    main()
