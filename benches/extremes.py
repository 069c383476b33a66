"""Inputs that are large in one way, each beside an ordinary one of its size."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import control_plane
import shapes
from files import MEMORY, TIME, measure
from rig import cluster, objects
from rig.clients import Kubegap, expect
from rig.objects import App, Json
from rig.shape import BUDGET, DEPLOYMENT, NAMESPACE
from rig.tables import Measure, Settings, Trial, cell, logged, median, number, table, verdict

REPEATS, DEPLOYMENTS, MUTES, FINDINGS, DEPTH = 450_000, 100, 20_000, 30_000, 100_000
# kubegap leaves out the rest, since GitHub would refuse the file.
MOST_SARIF_RESULTS = 25_000

Pair = tuple[Callable[[], Trial], Callable[[], Trial]]


def run(settings: Settings) -> str:
    rows = []

    def add(title: str, timed: str, pair: Pair) -> None:
        usual, awkward = ([logged(title, trial()) for _ in range(settings.rounds)] for trial in pair)

        def beside(each: Measure, most: float) -> str:
            factor = median(awkward, each) / median(usual, each)
            return f"{cell(awkward, each)}, " + verdict(f"× {number(factor)}", factor <= most)

        rows.append([title, timed, beside(TIME, shapes.MOST_TIME), beside(MEMORY, shapes.MOST_MEMORY)])

    repeats, mutes, findings, depth = (size // settings.shrink for size in (REPEATS, MUTES, FINDINGS, DEPTH))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with control_plane.running(control_plane.Options(controllers="")) as plane:
            title = f"A selector that repeats a value {repeats:,} times, beside as many bytes of budgets"
            add(title, "CPU for `serve` to start", repeated_value(plane, repeats))
        add(f"{mutes:,} mutes from `-o mutes`, beside none", "A scrape", many_mutes(folder, mutes))
        add(f"SARIF for {findings:,} findings, beside JSON", "`check`", sarif(folder, findings))
        refusals = [logged("Nested", nested_configuration(folder, depth)) for _ in range(settings.rounds)]
    in_time = verdict("under 1 s", median(refusals, TIME) < 1)
    rows.append(
        [
            f"A configuration nested {depth:,} deep",
            "Its refusal",
            f"{cell(refusals, TIME)}, {in_time}",
            cell(refusals, MEMORY),
        ]
    )
    return table(
        ["Input", "Timed", f"Time, at most × {shapes.MOST_TIME}", f"Peak memory, at most × {shapes.MOST_MEMORY}"], rows
    )


def repeated_value(plane: control_plane.ControlPlane, repeats: int) -> Pair:
    """On a real API server, since a file may not hold so large an object."""
    api = cluster.Api(plane)
    api.create(NAMESPACE.path(), objects.namespace(0))
    for index in range(DEPLOYMENTS):
        api.create(DEPLOYMENT.path(0), App(index).deployment(1))
    awkward = App(0).budget()
    awkward["spec"]["selector"] = shapes.expression("In", ["a"] * repeats)

    def with_budgets(budgets: list[Json]) -> Trial:
        api.send("DELETE", BUDGET.path(0), {})
        for budget in budgets:
            api.create(BUDGET.path(0), budget)
        kubegap = Kubegap()
        with kubegap.watching(plane.kubeconfig):
            expect("budgets", kubegap.scrape().total("kubegap_objects", f'kind="{BUDGET.name}"'), len(budgets))
            return {TIME: kubegap.cpu_seconds_at_rest(), MEMORY: kubegap.peak_mib()}

    count = len(json.dumps(awkward, separators=",:")) // len(json.dumps(api.create(BUDGET.path(0), App(0).budget())))
    return lambda: with_budgets([App(index).budget() for index in range(count)]), lambda: with_budgets([awkward])


def never_allowing(index: int, _: int) -> Iterator[Json]:
    yield from shapes.app(index)
    spec = {"maxUnavailable": 0, "selector": {"matchLabels": {"app": f"app-{index}"}}}
    yield shapes.made("policy/v1", BUDGET.name, f"app-{index}", spec=spec)


def many_mutes(folder: Path, count: int) -> Pair:
    dump, configuration = shapes.write(folder / "muted.json", never_allowing, count), folder / "mutes.yaml"
    configuration.write_text(measure("-f", dump, "-o", "mutes")[2])

    def scraped(muted: int, *flags: str) -> Trial:
        kubegap = Kubegap(flags=["-f", str(dump), *flags])
        with kubegap.watching(None):
            expect("muted findings", kubegap.scrape().total("kubegap_findings_muted"), muted)
            return {TIME: kubegap.scrape_ms("gzip") / 1000, MEMORY: kubegap.peak_mib()}

    return lambda: scraped(0), lambda: scraped(count, "--config", str(configuration))


def sarif(folder: Path, count: int) -> Pair:
    dump = shapes.write(folder / "findings.json", never_allowing, count)

    def written(output: str, most: int, findings: Callable[[Json], list[Json]]) -> Trial:
        trial, _, said = measure("-f", dump, "-o", output)
        expect("findings", len(findings(json.loads(said))), min(count, most))
        return trial

    return (
        lambda: written("json", count, lambda report: report["findings"]),
        lambda: written("sarif", MOST_SARIF_RESULTS, lambda report: report["runs"][0]["results"]),
    )


def nested_configuration(folder: Path, depth: int) -> Trial:
    configuration = folder / "nested.yaml"
    configuration.write_text(f"mutes: {'[' * depth}{']' * depth}\n")
    trial, status, _ = measure("--demo", "--config", configuration)
    expect("as the exit status", status, 2)
    return trial
