"""kubegap on replayed clusters of three sizes and three shapes."""

from __future__ import annotations

from collections.abc import Callable

from plot import draw
from rig import replay
from rig.clients import Client, Kubegap, Peer, expect, has_peer, wait_until
from rig.objects import REPLICAS
from rig.replay import KINDS_BY_PATH, Replay
from rig.shape import DEPLOYMENT, REPLICA_SET, Shape, lived_in
from rig.tables import Measure, Settings, Trial, cell, logged, median, number, table, verdict

SIZES = [1_500, 15_000, 150_000]
SHAPES: dict[str, Callable[[int], Shape]] = {
    "Ordinary": lived_in,
    "One namespace": lambda pods: lived_in(pods, pods_per_namespace=pods),
    "A fifth failing": lambda pods: lived_in(pods, pods_per_failure=REPLICAS),
}
EVENTS = 3_000

PEAK = Measure("Peak memory", "MiB")
PLAIN_PEAK = Measure("Peak without gzip", "MiB")
START = Measure("Start", "s")
START_CPU = Measure("CPU for the start", "s")
SCRAPE = Measure("Scrape", "ms")
PLAIN = Measure("Scrape without gzip", "ms")
EVENT = Measure("CPU for an event", "ms")
SERIES = Measure("Series")


def run(settings: Settings) -> str:
    sizes = [pods // settings.shrink for pods in SIZES]
    results = {
        (name, pods): [logged(f"{name}, {pods:,}", trial(shape(pods))) for _ in range(settings.rounds)]
        for name, shape in SHAPES.items()
        for pods in sizes
    }
    lines = {f"kubegap: {name.lower()}": [median(results[name, pods], PEAK) for pods in sizes] for name in SHAPES}
    if has_peer():
        peer = Peer(trimmed=True)
        lines["kube-state-metrics, trimmed: ordinary"] = [peak_mib(peer, lived_in(pods)) for pods in sizes]
    draw(sizes, lines, settings.plot)

    measures = [PEAK, PLAIN_PEAK, START, START_CPU, SCRAPE, PLAIN, EVENT, SERIES]
    figures = [
        [name, f"{pods:,}", *(cell(runs, measure) for measure in measures)] for (name, pods), runs in results.items()
    ]
    targets = []
    for name in SHAPES:
        middle, largest = results[name, sizes[1]], results[name, sizes[2]]
        factors = [f"× {number(median(largest, m) / median(middle, m))}" for m in (PEAK, START, SCRAPE, EVENT)]
        memory = verdict("under 128 MiB", median(largest, PEAK) < 128)
        targets.append([name, *factors, memory, verdict("under 500 ms", median(largest, SCRAPE) < 500)])
    tenfold = [
        f"From {sizes[1]:,} to {sizes[2]:,} pods",
        "Memory",
        "Start",
        "Scrape",
        "Event",
        "Peak target",
        "Scrape target",
    ]
    return (
        f"{table(['Cluster', 'Pods', *(measure.title for measure in measures)], figures)}\n\n{table(tenfold, targets)}"
    )


def trial(shape: Shape) -> Trial:
    kubegap = Kubegap()
    with replay.serving(shape) as server, kubegap.watching(server.kubeconfig):
        scrape = kubegap.scrape()
        expect("pods", kubegap.pods_held(scrape), shape.pods)
        expect("ReplicaSets", scrape.total("kubegap_objects", 'kind="ReplicaSet"'), shape.count(REPLICA_SET))
        short = shape.count(DEPLOYMENT) if shape.pods_per_failure else 0
        expect("workloads to be short", scrape.total("kubegap_findings", 'check="replicas-short"'), short)
        if not short:
            expect("findings", scrape.total("kubegap_findings"), 0)
        figures = {SCRAPE: kubegap.scrape_ms("gzip"), SERIES: scrape.series()}

        before = kubegap.cpu_seconds_at_rest()
        events = server.flap_pods(EVENTS)
        figures[EVENT] = 1000 * (kubegap.cpu_seconds_at_rest() - before) / events
        expect("events", kubegap.events(), events)

        relist(kubegap, server)
        figures |= {PEAK: kubegap.peak_mib(), PLAIN: kubegap.scrape_ms(times=3), PLAIN_PEAK: kubegap.peak_mib()}
        return figures | {START: kubegap.start_seconds, START_CPU: kubegap.start_cpu_seconds}


def relist(kubegap: Kubegap, server: Replay) -> None:
    """Has every kind listed again, with scrapes meanwhile."""
    lists = kubegap.scrape().total("kubegap_lists_total") + len(KINDS_BY_PATH)
    server.expire_watches()
    wait_until("the relists", lambda: kubegap.scrape().total("kubegap_lists_total") >= lists, pause=0.5)
    expect("pods after the relists", kubegap.pods_held(kubegap.scrape()), server.shape.pods)


def peak_mib(client: Client, shape: Shape) -> float:
    """Of a start and one scrape."""
    with replay.serving(shape) as server, client.watching(server.kubeconfig):
        expect(f"pods in {client.name}", client.pods_held(client.scrape()), shape.pods)
        return logged(f"{client.name}, {shape.pods:,}", {PEAK: client.peak_mib()})[PEAK]
