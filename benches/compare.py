"""kubegap and kube-state-metrics in turn, on one real API server."""

from __future__ import annotations

import os
import statistics
import time
from collections.abc import Callable, Iterable, Mapping, Sequence

from control_plane import APISERVER, ControlPlane
from rig import cluster, copies, surroundings
from rig.clients import Client, Kubegap, Peer, cpu_seconds, expect, has_peer
from rig.objects import REPLICAS, App
from rig.shape import EVENT as EVENT_KIND
from rig.shape import POD, Shape, lived_in
from rig.tables import Measure, Settings, Trial, cell, logged, median, number, table, verdict

PODS = 15_000
FLAPPING_PODS = 750
LONE_PODS = 50
# Longer than kubegap lets events gather, so that it wakes for each.
LONE_PAUSE_SECONDS = 0.1

PEAK = Measure("Peak memory", "MiB")
EVENT = Measure("CPU for a pod event", "ms")
RATE = Measure("Pod events a second, meanwhile")
LONE_EVENT = Measure("CPU for a pod event that comes alone", "ms")
SCRAPE = Measure("Scrape", "ms")
SERIES = Measure("Series")
START = Measure("Start to complete data", "s")
START_CPU = Measure("CPU for the start", "s")
SERVER_START = Measure("API server's CPU for the start", "s")
SERVER_EVENT = Measure("API server's CPU for a pod event, with the write", "ms")

# The most that kubegap may take of what the trimmed peer does.
TARGETS = {PEAK: 0.06, EVENT: 0.1, SCRAPE: 0.2, SERIES: 0.5, START: 0.5}
# The most that it may take of what another build of it does.
MOST_OF_BASELINE = 1.1

Loop = Callable[[Callable[[int], object], Iterable[int]], None]


def run(settings: Settings) -> str:
    return beside([Peer(trimmed=False), Peer(trimmed=True)] if has_peer() else [], 1, TARGETS, settings)


def beside(peers: Sequence[Peer], times: int, targets: Mapping[Measure, float], settings: Settings) -> str:
    """On so many copies of the cluster. The targets are shares of the last peer."""
    shape = lived_in(PODS // settings.shrink)
    baselines = [Kubegap("Baseline", "BASELINE_BIN")] if os.environ.get("BASELINE_BIN") else []
    clients: list[Client] = [*peers, *baselines, Kubegap()]
    trials: dict[Client, list[Trial]] = {client: [] for client in clients}
    with cluster.lived_in(shape.pods) as plane:
        if times > 1:
            copies.multiply(plane, times)
        api = cluster.Api(plane)
        pod_bytes = len(api.send("GET", f"{POD.path(0)}/{App(0).pod_name(0)}", {}))
        # The server's caches fill for the first client, which must not be one that counts.
        with clients[-1].watching(plane.kubeconfig):
            pass
        for _ in range(settings.rounds):
            for client in clients:
                trials[client].append(logged(client.name, trial(client, plane, shape, times, settings.shrink)))

    ours = trials[clients[-1]]
    rows = [[measure.title, *(cell(trials[client], measure) for client in clients)] for measure in ours[0]]
    header = [f"{times * shape.pods:,} pods of {pod_bytes / 1000:.1f} KB", *(client.name for client in clients)]
    if peers:
        header += ["Share of trimmed", "Target"]
        for row, measure in zip(rows, ours[0]):
            share = median(ours, measure) / median(trials[peers[-1]], measure)
            most = targets.get(measure)
            row += [f"{number(100 * share)}%", verdict(f"{100 * most:g}%", share <= most) if most else ""]
    for baseline in baselines:
        header.append("Share of baseline, round by round")
        for row, measure in zip(rows, ours[0]):
            # The machine's speed drifts between rounds, so only trials that ran side by side are compared.
            share = statistics.median(new[measure] / old[measure] for new, old in zip(ours, trials[baseline]))
            judged = verdict(f"; at most {100 * MOST_OF_BASELINE:.0f}%", share <= MOST_OF_BASELINE)
            row.append(f"{number(100 * share)}%{'' if measure == RATE else judged}")
    return table(header, rows)


def trial(client: Client, plane: ControlPlane, shape: Shape, times: int, shrink: int) -> Trial:
    server = plane.processes[APISERVER].pid
    # A collection costs the server more than a client's lists do, and would fall on the same client in every round.
    cluster.Api(plane).send("GET", "/debug/pprof/heap?gc=1", {})
    server_before = cpu_seconds(server)
    with client.watching(plane.kubeconfig):
        server_start = cpu_seconds(server) - server_before
        scrape = client.scrape()
        expect(f"pods in {client.name}", client.pods_held(scrape), times * shape.pods)
        client.cpu_seconds_at_rest()
        scrape_ms = client.scrape_ms()
        busy = flap(client, plane, shape, FLAPPING_PODS // shrink, cluster.in_parallel, warns=True)
        lone = flap(client, plane, shape, LONE_PODS // shrink, one_by_one, warns=False)
        return {
            PEAK: client.peak_mib(),
            EVENT: busy[EVENT],
            RATE: busy[RATE],
            LONE_EVENT: lone[EVENT],
            SCRAPE: scrape_ms,
            SERIES: scrape.series(),
            START: client.start_seconds,
            START_CPU: client.start_cpu_seconds,
            SERVER_START: server_start,
            SERVER_EVENT: busy[SERVER_EVENT],
        }


def flap(client: Client, plane: ControlPlane, shape: Shape, count: int, each: Loop, warns: bool) -> Trial:
    """Has so many pods crash, each with a warning Event if it `warns`, and then recover."""
    api, server = cluster.Api(plane), plane.processes[APISERVER].pid
    pods = range(0, shape.pods, shape.pods // count)
    own_cpu = server_cpu = seconds = 0.0

    def change(pod: int) -> None:
        namespace, app = shape.namespace_of(pod), App(pod // REPLICAS)
        api.set_pod(namespace, app, pod, failing)
        if failing and warns:
            warning = surroundings.warning(namespace, app.pod_name(pod), "crash")
            api.create(EVENT_KIND.path(namespace), warning, "kubelet")

    def delete_warning(pod: int) -> None:
        name = f"{App(pod // REPLICAS).pod_name(pod)}.crash"
        api.send("DELETE", f"{EVENT_KIND.path(shape.namespace_of(pod))}/{name}", {})

    for failing in (True, False):
        earlier = client.events('kind="Pod"') if isinstance(client, Kubegap) else 0
        own_before, server_before, began = client.cpu_seconds_at_rest(), cpu_seconds(server), time.monotonic()
        each(change, pods)
        seconds += time.monotonic() - began
        server_cpu += cpu_seconds(server) - server_before
        own_cpu += client.cpu_seconds_at_rest() - own_before
        if isinstance(client, Kubegap):
            expect("events", client.events('kind="Pod"') - earlier, count)
        else:
            expect("crashes", client.scrape().total("kube_pod_container_status_waiting_reason"), count * failing)
    if warns:
        # Or else each round would start on a larger cluster than the last.
        cluster.in_parallel(delete_warning, pods)
    events = 2 * count
    return {EVENT: 1000 * own_cpu / events, SERVER_EVENT: 1000 * server_cpu / events, RATE: events / seconds}


def one_by_one(work: Callable[[int], object], numbers: Iterable[int]) -> None:
    for each in numbers:
        work(each)
        time.sleep(LONE_PAUSE_SECONDS)
