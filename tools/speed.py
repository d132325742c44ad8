#!/usr/bin/env python3
"""Times the `warpscope` command on the recorded course kernels, and rewrites the figures in the manual."""

import argparse
import json
import statistics
import subprocess

from cases import Json, read_cases
from pages import ROOT, rewrite, table

SETS = {"Course": "h100", "Unseen": "h100-unseen"}
SLOW_RATE = 4


def bench(warpscope: str, folder: str, repeat: int) -> list[Json]:
    results = []
    for case in read_cases(ROOT / "tests" / "hardware" / folder / "kernels"):
        if not case.id.startswith("micro_"):
            flags = [*case.words, "--gpu", "h100", "--repeat", str(repeat), "--format", "json"]
            done = subprocess.run([warpscope, "bench", case.source, *flags], stdout=subprocess.PIPE, check=True)
            report = json.loads(done.stdout)
            results.append(report["scenarios"][0] | {"id": case.id, "bare_loop_rate": report["bare_loop_rate"]})
    return results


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
        "Compiling, median, ms": f"{statistics.median(result['compile_ms'] for result in results):.1f}",
        "Default run with compiling, median, ms": f"{statistics.median(usual):.0f}",
        "The same, 95th percentile, the `large` ones aside": f"{usual[len(usual) * 95 // 100]:.0f}",
        "The slowest of all": f"{max(result['default_ms'] for result in results):.0f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpscope")
    parser.add_argument("--repeat", type=int, default=1, metavar="N", help="tries of each measurement")
    options = parser.parse_args()
    columns = [figures(bench(options.warpscope, folder, options.repeat)) for folder in SETS.values()]
    measured = table(["", *SETS], [[label, *(column[label] for column in columns)] for label in columns[0]])
    rewrite(ROOT / "docs" / "performance.md", {"command line": measured})
    print(measured)


if __name__ == "__main__":
    main()
