#!/usr/bin/env python3
"""Scores the `warpscope` command against profiler measurements that others published.

The exit status is 1 if a column passes its --limit.
"""

import argparse
import re
import shlex
import statistics
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cases import Json
from command import call
from score import ERRORS, is_top_stall_wrong, stalls

FOLDER = Path(__file__).parent.parent / "tests" / "published"
COLUMNS = ["cycles", "eligible", "issued", "top_stall_wrong"]


def simulate(warpscope: str, case: Json) -> Json:
    """The figures in the terms of the case's profiler."""
    flags = shlex.split(f"{case['card']} {case['launch']}")
    report = call(warpscope, "run", FOLDER / "kernels" / case["kernel"], *flags)
    ncu, nvprof = report["metrics"], report["nvprof"]
    if case.get("profiler") == "nvprof":
        figures = [nvprof[k] for k in ("active_cycles", "elapsed_cycles_sm", "eligible_warps_per_cycle", "issued_ipc")]
        states = {name.removeprefix("stall_"): share for name, share in nvprof.items() if name.startswith("stall_")}
    else:
        figures = [ncu[ERRORS[column][0]] for column in ("cycles", "elapsed", "eligible", "issued")]
        states = stalls(ncu)
    named = dict(zip(["active_cycles", "elapsed_cycles", "eligible", "issued"], figures, strict=True))
    return named | {"per_warp": nvprof["inst_per_warp"], "stalls": states}


def compare(got: Json, case: Json) -> Json:
    """Signed errors, for the figures that were published. Elapsed cycles stand in where active ones were not."""
    cycles = "active_cycles" if "active_cycles" in case else "elapsed_cycles"
    keys = {"cycles": cycles, "eligible": "eligible", "issued": "issued", "instructions": "per_warp"}
    errors = {
        column: (got[key] - case[key]) / max(case[key], ERRORS[column][1])
        for column, key in keys.items()
        if key in case
    }
    if "stalls" in case:
        errors["top_stall_wrong"] = float(is_top_stall_wrong(got["stalls"], case["stalls"]))
    return errors


def score(warpscope: str, only: str = "") -> dict[str, Json]:
    cases = {k: case for k, case in tomllib.loads((FOLDER / "cases.toml").read_text()).items() if re.search(only, k)}
    with ThreadPoolExecutor(2) as pool:
        results = pool.map(lambda case: case | {"errors": compare(simulate(warpscope, case), case)}, cases.values())
        return dict(zip(cases, results, strict=True))


def summarize(results: list[Json]) -> dict[str, float]:
    errors = {column: [abs(r["errors"][column]) for r in results if column in r["errors"]] for column in COLUMNS}
    return {column: round(100 * statistics.mean(each), 1) for column, each in errors.items() if each}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("warpscope")
    parser.add_argument("--only", default="", metavar="REGEX")
    parser.add_argument("--limit", action="append", default=[], metavar="COLUMN=PERCENT")
    options = parser.parse_args()
    results = score(options.warpscope, options.only)
    for name, result in results.items():
        print(f"{name:28}", *(f"{column} {100 * error:+4.0f}%" for column, error in result["errors"].items()))
    summary = summarize(list(results.values()))
    limits = dict(limit.split("=") for limit in options.limit)
    over = [f"{column} {summary[column]} > {most}" for column, most in limits.items() if summary[column] > float(most)]
    print("mean error or share, %:", *(f"{column} {error}" for column, error in summary.items()))
    print("; ".join(over) or "within limits")
    sys.exit(bool(over))


if __name__ == "__main__":
    main()
