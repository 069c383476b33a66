"""Runs the benchmarks and prints their tables. Start it with benches/run."""

from __future__ import annotations

import argparse
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path

import budgets
import churn
import compare
import crds
import custom
import drains
import extremes
import files
import growth
import idle
import large
import latency
import shapes
import toolbox
import unused
from rig.clients import has_peer
from rig.tables import Settings

DOCS = Path(__file__).resolve().parents[1] / "docs"
MODULES = (compare, large, growth, churn, budgets, shapes, extremes, crds, custom, unused, idle, latency, files, drains)
PAGES = {"files": "input.md", "drains": "drain.md"}
BENCHMARKS = {module.__name__: module for module in MODULES}


def main() -> None:
    listing = "\n".join(f"  {name:9}{module.__doc__}" for name, module in BENCHMARKS.items())
    parser = argparse.ArgumentParser("benches/run", epilog=listing, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="BENCHMARK", help="all of them, if none is named")
    parser.add_argument("--rounds", type=int, default=3, help="how often each figure is taken (default: 3)")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--small", action="store_true", help="a tenth of each size, to try the benchmarks themselves")
    output.add_argument("--write", action="store_true", help="also put the tables and the plot in docs/")
    given = parser.parse_args()
    if unknown := set(given.names) - set(BENCHMARKS):
        parser.error(f"no benchmark is called {', '.join(unknown)}; try {', '.join(BENCHMARKS)}")
    if given.rounds < 1:
        parser.error("--rounds must be at least 1")

    # So that its servers end with it.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    plot = (DOCS if given.write else Path(tempfile.gettempdir())) / "memory.svg"
    settings = Settings(given.rounds, 10 if given.small else 1, plot)
    publish("machine", machine(), given.write)
    failed = []
    for name in given.names or BENCHMARKS:
        began = time.monotonic()
        try:
            publish(name, BENCHMARKS[name].run(settings), given.write)
        except Exception:
            traceback.print_exc()
            failed.append(name)
        print(f"{name} took {time.monotonic() - began:.0f} s", file=sys.stderr)
    if failed:
        sys.exit(f"No figures from: {', '.join(failed)}")


def publish(name: str, text: str, write: bool) -> None:
    print(f"## {name}\n\n{text}\n", flush=True)
    if write:
        page, opening = DOCS / PAGES.get(name, "performance.md"), f"<!-- benches/run {name} -->\n"
        before, rest = page.read_text().split(opening)
        page.write_text(f"{before}{opening}\n{text}\n\n{rest[rest.index('<!-- end -->') :]}")


def machine() -> str:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / (1 << 30)
    programs = {"kubegap": os.environ["KUBEGAP_BIN"]}
    programs |= {"kube-state-metrics": os.environ["KSM_BIN"]} if has_peer() else {}
    programs |= {server: str(toolbox.find(server)) for server in ("kube-apiserver", "etcd")}
    versions = ", ".join(f"{name} {version(program)}" for name, program in programs.items())
    hardware = f"{len(os.sched_getaffinity(0))} cores of {processor[1] if processor else os.uname().machine}"
    return f"Measured on Linux, with {hardware} and {memory:.0f} GiB for clients and servers.\nVersions: {versions}."


def version(program: str) -> str:
    # kube-state-metrics has the word as a command only.
    argument = "version" if program == os.environ.get("KSM_BIN") else "--version"
    answer = subprocess.run([program, argument], capture_output=True, text=True)
    found = re.search(r"\d+\.\d+\.\d+", answer.stdout + answer.stderr)
    return found[0] if found else "of unknown version"


if __name__ == "__main__":
    main()
