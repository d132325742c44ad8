#!/usr/bin/env python3
"""Compares our compiler with nvcc: each case runs from its source and from nvcc's listing, on the same simulator.

All figures are mean errors in percent. `opcodes` is the share of executed instructions that would have to change their
opcode to give nvcc's mix, and `kinds` the same where the forms of a move, sum or shift of integers count as one.
"""

import argparse
import re
import statistics
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from cases import Case, Json
from command import call
from score import ERRORS, folder_parser, inputs, recordings

COLUMNS = ["cycles", "instructions", "registers"]
INTEGER = re.compile(r"U?(MOV|IADD3|VIADD|IMAD|LEA|SHF)$")


def distance(ours: Json, theirs: Json, merged: bool) -> float:
    shares: Counter[str] = Counter()
    for sign, report in ((1, ours), (-1, theirs)):
        total = sum(line["executed"] for line in report["instructions"])
        for line in report["instructions"]:
            opcode = re.sub(r"^@\S+ |[. ].*", "", line["text"])
            shares["integer" if merged and INTEGER.match(opcode) else opcode] += sign * line["executed"] / total
    return sum(map(abs, shares.values())) / 2


def compare(case: Case, row: Json, options: argparse.Namespace) -> dict[str, float]:
    ours, theirs = (
        call(options.warpscope, "run", *inputs(case, row, options.folder, sass), "--gpu", options.gpu)
        for sass in (False, True)
    )
    errors = {name: ours["metrics"][ERRORS[name][0]] / theirs["metrics"][ERRORS[name][0]] - 1 for name in COLUMNS}
    return errors | {"opcodes": distance(ours, theirs, False), "kinds": distance(ours, theirs, True)}


def main() -> None:
    options = folder_parser(__doc__).parse_args()
    found = recordings(options, sass=True, exact=False)
    with ThreadPoolExecutor(2) as pool:
        results = dict(pool.map(lambda pair: (pair[0].id, compare(pair[0], pair[1], options)), found))
    for name in sorted(results, key=lambda name: -abs(results[name]["cycles"]))[: options.worst]:
        print(f"{name:44}", *(f"{column} {100 * error:+4.0f}%" for column, error in results[name].items()))
    for group, is_micro in (("micro", True), ("course", False)):
        if own := [errors for name, errors in results.items() if name.startswith("micro_") == is_micro]:
            means = (f"{column} {100 * statistics.mean(abs(e[column]) for e in own):.1f}" for column in own[0])
            print(f"{group}, {len(own)} cases:", ", ".join(means))


if __name__ == "__main__":
    main()
