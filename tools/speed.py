#!/usr/bin/env python3
"""Times the `warpscope` command on the recorded course kernels, and rewrites the figures in the manual."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from cases import Case, Json, read_cases
from command import Refusal, call
from pages import ROOT, rewrite, table

SETS = {"Course": "h100", "Unseen": "h100-unseen"}
SLOW_RATE = 4
GRIDS = [4096, 40_960, 4_096_000]
LESSON = "coalescing"
CLASSES = [25, 100]


def course(folder: str) -> list[Case]:
    cases = read_cases(ROOT / "tests" / "hardware" / folder / "kernels")
    return [case for case in cases if not case.id.startswith("micro_")]


def bench(warpscope: str, case: Case, repeat: int) -> Json:
    report = call(warpscope, "bench", case.source, *case.words, "--gpu", "h100", "--repeat", repeat)
    return dict(report["scenarios"][0]) | {"id": case.id, "bare_loop_rate": report["bare_loop_rate"]}


def figures(results: list[Json]) -> dict[str, str]:
    rates = [result["exact_rate"] for result in results]
    bare = statistics.median(result["bare_loop_rate"] for result in results)
    usual = sorted(result["default_ms"] for result in results if "large" not in result["id"])
    slowest = min(results, key=lambda result: result["exact_rate"])
    return {
        "Launches": str(len(results)),
        "Bare loop, million a second": f"{bare:.0f}",
        "Exact run, geometric mean, million a second": f"{statistics.geometric_mean(rates):.1f}",
        "The same over the bare loop": f"{statistics.geometric_mean(rates) / bare:.3f}",
        f"Exact runs under {SLOW_RATE} million a second": str(sum(rate < SLOW_RATE for rate in rates)),
        "Slowest exact run": f"{slowest['exact_rate']:.1f}, `{slowest['id']}`",
        "Fastest exact run": f"{max(rates):.1f}",
        "Compiling, median, ms": f"{statistics.median(result['compile_ms'] for result in results):.1f}",
        "Default run with compiling, median, ms": f"{statistics.median(usual):.0f}",
        "The same, 95th percentile, the `large` ones aside": f"{usual[len(usual) * 95 // 100]:.0f}",
        "The slowest of all": f"{max(result['default_ms'] for result in results):.0f}",
    }


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def growth(warpscope: str, cases: list[Case]) -> dict[str, str]:
    """Each kernel with a long one-dimensional grid, whose arguments are left out so that they follow that grid."""
    ratios = []
    for case in {
        c.source: c for c in reversed(cases) if c.flags.grid[1:] == (1, 1) and c.flags.grid[0] >= 1000
    }.values():
        block = ",".join(map(str, case.flags.block))
        run = partial(call, warpscope, "run", case.source, "--block", block, "--shared", case.flags.shared, "--grid")
        try:
            times = [min(seconds(partial(run, grid)) for _ in range(5)) for grid in GRIDS]
        except Refusal:
            continue  # An index overflows.
        ratios.append([later / times[0] for later in times[1:]])
    rows = {"Kernels whose grid was grown": str(len(ratios))}
    for grid, each in zip(GRIDS[1:], zip(*ratios, strict=True), strict=True):
        label = f"Time with {grid // GRIDS[0]:,} times the grid, median and most"
        rows[label] = f"{statistics.median(each):.2f}, {max(each):.2f}"
    return rows


def grading(warpscope: str, students: int) -> list[str]:
    """Every student hands in the lesson's own kernel, with a comment of their own."""
    lesson = subprocess.run([warpscope, "lessons", LESSON], capture_output=True, text=True, check=True).stdout
    kernel = lesson.split("## Kernel")[1].split("```")[1].split("\n", 1)[1]
    with tempfile.TemporaryDirectory() as folder:
        for student in range(students):
            Path(folder, f"{student}.cu").write_text(f"{kernel}// {student}\n")
        before = os.times()
        subprocess.run([warpscope, "check", LESSON, folder], stdout=subprocess.DEVNULL, check=True)
        after = os.times()
    elapsed, busy = after.elapsed - before.elapsed, sum(after[2:4]) - sum(before[2:4])
    return [str(students), f"{elapsed:.1f}", f"{busy / elapsed:.1f} of {os.cpu_count()}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpscope")
    parser.add_argument("--repeat", type=int, default=2, metavar="N", help="tries of each measurement")
    options = parser.parse_args()
    columns = [
        figures([bench(options.warpscope, case, options.repeat) for case in cases]) | growth(options.warpscope, cases)
        for cases in map(course, SETS.values())
    ]
    sections = {
        "command line": table(["", *SETS], [[label, *(column[label] for column in columns)] for label in columns[0]]),
        "grading": table(["Hand-ins", "Seconds", "Cores in use"], [grading(options.warpscope, n) for n in CLASSES]),
    }
    rewrite(ROOT / "docs" / "performance.md", sections)
    print(*sections.values(), sep="\n\n")


if __name__ == "__main__":
    main()
