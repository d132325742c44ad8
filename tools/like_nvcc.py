#!/usr/bin/env python3
"""Compares our compiler with nvcc: each case runs from its source and from nvcc's listing, on the same simulator.

All figures are mean errors in percent. `opcodes` is the share of executed instructions that would have to change their
opcode to give nvcc's mix, and `kinds` the same where the forms of a move, sum or shift of integers count as one.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cases import Case, Json, read_cases
from score import ERRORS, listing_flags

COLUMNS = ["cycles", "instructions", "registers"]
INTEGER = re.compile(r"U?(MOV|IADD3|VIADD|IMAD|LEA|SHF)$")


def simulate(options: argparse.Namespace, *words: object) -> Json:
    command = [options.warpscope, "run", *map(str, words), "--gpu", options.gpu, "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{words[0]}: {done.stderr}")
    return dict(json.loads(done.stdout))


def distance(ours: Json, theirs: Json, merged: bool) -> float:
    shares: Counter[str] = Counter()
    for sign, report in ((1, ours), (-1, theirs)):
        total = sum(line["executed"] for line in report["instructions"])
        for line in report["instructions"]:
            opcode = re.sub(r"^@\S+ |[. ].*", "", line["text"])
            shares["integer" if merged and INTEGER.match(opcode) else opcode] += sign * line["executed"] / total
    return sum(map(abs, shares.values())) / 2


def compare(case: Case, row: Json, options: argparse.Namespace) -> dict[str, float]:
    ours = simulate(options, case.source, *case.words)
    theirs = simulate(options, options.folder / row["sass"], *listing_flags(case, row["metrics"]))
    errors = {name: ours["metrics"][ERRORS[name][0]] / theirs["metrics"][ERRORS[name][0]] - 1 for name in COLUMNS}
    return errors | {"opcodes": distance(ours, theirs, False), "kinds": distance(ours, theirs, True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("warpscope")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--gpu", default="h100")
    parser.add_argument("--only", default="", metavar="REGEX")
    parser.add_argument("--worst", type=int, default=15, metavar="N")
    options = parser.parse_args()
    rows = {r["id"]: r for r in map(json.loads, (options.folder / "measured.jsonl").read_text().splitlines())}
    cases = [c for c in read_cases(options.folder / "kernels") if re.search(options.only, c.id) and c.id in rows]
    # A listing that calls code which the linker supplies cannot be run.
    cases = [c for c in cases if "CALL.ABS" not in (options.folder / rows[c.id]["sass"]).read_text()]
    with ThreadPoolExecutor(2) as pool:
        results = dict(
            zip((c.id for c in cases), pool.map(lambda c: compare(c, rows[c.id], options), cases), strict=True)
        )
    for name in sorted(results, key=lambda name: -abs(results[name]["cycles"]))[: options.worst]:
        print(f"{name:44}", *(f"{column} {100 * error:+4.0f}%" for column, error in results[name].items()))
    for group, is_micro in (("micro", True), ("course", False)):
        if own := [errors for name, errors in results.items() if name.startswith("micro_") == is_micro]:
            means = (f"{column} {100 * statistics.mean(abs(e[column]) for e in own):.1f}" for column in own[0])
            print(f"{group}, {len(own)} cases:", ", ".join(means))


if __name__ == "__main__":
    main()
