#!/usr/bin/env python3
"""Measures the `warpscope` command's accuracy, and rewrites the figures in the manual and in the product.

The exact runs take some minutes, so their table is rewritten only with --exact.
"""

import argparse
import json
import math
import re
import subprocess
import sys
from pathlib import Path
from statistics import mean

import published
from cases import Json
from pages import ROOT, rewrite, table

PAGE = ROOT / "docs" / "accuracy.md"
# column: (label, target from listings, target from source)
TARGETS = {
    "cycles": ("SM active cycles", 5, 6.5),
    "elapsed": ("Elapsed cycles", 5, 6.5),
    "cycles_over_25": ("Launches off by over 25%", 2, 3),
    "eligible": ("Eligible warps", 9, 12),
    "issued": ("Issued warps", 5, 8),
    "active": ("Active warps", 5, 6),
    "cpi": ("Warp cycles per instruction", 7, 10),
    "stall_mix": ("Warp cycles in the wrong state", 10, 13),
    "top_stall_wrong": ("Top stall wrong", 6, 10),
    "sectors": ("Sectors loaded", 2, 4),
    "dram_read": ("Bytes read from DRAM", 10, 10),
    "failed": ("Refused", 0, 0),
}
NOISY_CYCLES = 5000
WORST = 12


def score(warpscope: str, folder: str, *flags: str) -> Json:
    command = [sys.executable, str(ROOT / "tools" / "score.py"), warpscope, str(ROOT / "tests" / "hardware" / folder)]
    done = subprocess.run([*command, *flags, "--json", "--timeout", "120"], stdout=subprocess.PIPE, check=False)
    return dict(json.loads(done.stdout))


def errors_table(runs: list[Json], source: bool) -> str:
    """The runs are of the first recordings, the further ones and the unseen ones."""
    first, more, unseen = (run["summary"] for run in runs)
    groups = [first["micro"], first["course"], more["course"], unseen["course"]]
    rows = [["Launches", "", *(str(group["cases"]) for group in groups)]]
    for column, (label, *targets) in TARGETS.items():
        cells = [f"**{group[column]}**" if group[column] > targets[source] else str(group[column]) for group in groups]
        rows.append([label, str(targets[source]), *cells])
    return table(["Error, %", "Target", "Micro", "Course", "More", "Unseen"], rows)


def signed(case: Json) -> str:
    return f"{100 * (case['simulated_cycles'] / case['reference_cycles'] - 1):+.0f}%"


def worst_table(cases: list[Json], listed: list[Json]) -> str:
    from_listing = {case["id"]: signed(case) for case in listed}
    rows = [
        [f"`{case['id']}`" + " (noisy)" * is_noisy(case), signed(case), from_listing.get(case["id"], "")]
        for case in sorted(cases, key=lambda case: -case["cycles"])[:WORST]
    ]
    return table(["Launch", "From source", "From the listing"], rows)


def is_noisy(case: Json) -> bool:
    return bool(case["busy_cycles"] < NOISY_CYCLES)


def published_table(results: dict[str, Json]) -> str:
    rows = []
    for name, case in results.items():
        errors = case["errors"]
        cells = [f"{100 * errors[k]:+.0f}%" if k in errors else "" for k in ("cycles", "eligible", "instructions")]
        top = {0: "right", 1: "wrong", None: ""}[errors.get("top_stall_wrong")]
        label = f"[{name}]({case['source']})" if case["source"].startswith("https") else name
        rows.append([label, *cells, top, case.get("note", "")])
    means = published.summarize(list(results.values()))
    right = f"**{100 - means['top_stall_wrong']:.0f}% right**"
    rows.append(["**Mean**", f"**{means['cycles']}%**", f"**{means['eligible']}%**", "", right, ""])
    return table(["Case", "Cycles", "Eligible", "Instructions", "Top stall", "Note"], rows)


def exact_table(run: Json) -> str:
    rows = []
    for group, summary in run["summary"].items():
        cases = [case for case in run["cases"] if case["id"].startswith("micro_") == (group == "micro")]
        over = sorted((case for case in cases if case["cycles"] > 0.1), key=lambda case: -case["cycles"])
        named = ", ".join(f"`{case['id']}` {signed(case)}" for case in over)
        rows.append([group.title(), str(summary["cases"]), f"{summary['cycles']}%", named])
    return table(["Group", "Launches", "Mean", "Off by over 10%"], rows)


def plot(tuned: list[Json], unseen: list[Json]) -> str:
    """Simulated against measured cycles, from 1 to 10 million, on logarithmic axes."""
    decades, step, left, top = 7, 60, 70, 20
    right, bottom = left + decades * step, top + decades * step

    def text(x: float, y: float, words: str, more: str = "") -> str:
        return f'<text x="{x}" y="{y}" {more}>{words}</text>'

    def dot(x: float, y: float, style: str) -> str:
        return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" {style}/>'

    parts = ['<rect width="100%" height="100%" fill="#fff"/>']
    for decade, label in enumerate(["1", "10", "100", "1k", "10k", "100k", "1M", "10M"]):
        x, y = left + decade * step, bottom - decade * step
        parts.append(f'<path d="M{x} {top}V{bottom}M{left} {y}H{right}" stroke="#ddd"/>')
        parts += [
            text(x, bottom + 18, label, 'text-anchor="middle"'),
            text(left - 8, y + 4, label, 'text-anchor="end"'),
        ]
    parts.append(f'<path d="M{left} {bottom}L{right} {top}" stroke="#888"/>')
    parts.append(text((left + right) / 2, bottom + 42, "SM active cycles on the H100", 'text-anchor="middle"'))
    parts.append(text(-(top + bottom) / 2, 20, "Simulated from source", 'text-anchor="middle" transform="rotate(-90)"'))
    series = [
        ("Tuned on", 'fill="#0072b2" fill-opacity=".5"', [case for case in tuned if not is_noisy(case)]),
        ("Unseen", 'fill="#d55e00"', [case for case in unseen if not is_noisy(case)]),
        ("Tiny and noisy", 'fill="none" stroke="#555"', [case for case in tuned + unseen if is_noisy(case)]),
    ]
    for row, (label, style, cases) in enumerate(series):
        parts += [dot(left + 20, top + 20 + 20 * row, style), text(left + 30, top + 24 + 20 * row, label)]
        for case in cases:
            across, up = (step * math.log10(case[k]) for k in ("reference_cycles", "simulated_cycles"))
            parts.append(dot(left + across, bottom - up, style))
    size = f'width="{right + 30}" height="{bottom + 55}" font-family="sans-serif" font-size="13"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *parts, "</svg>\n"])


def measured_module(unseen: list[Json], results: dict[str, Json]) -> str:
    checks = {"h100": ("Recorded", [case["cycles"] for case in unseen])}
    for case in (case for case in results.values() if "cycles" in case["errors"]):
        card = re.split(r"\s", case["card"])[1]
        checks.setdefault(card, ("Published", []))[1].append(abs(case["errors"]["cycles"]))
    rows = [
        f'    ("{card}", {kind}(CycleError {{ percent: {100 * mean(each):.1f}, launches: {len(each)} }})),\n'
        for card, (kind, each) in checks.items()
    ]
    return (
        "//! Written by `tools/accuracy.py`.\n\nuse crate::CycleError;\nuse crate::Validation::{self, *};\n\n"
        f"pub const MEASURED: &[(&str, Validation)] = &[\n{''.join(rows)}];\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("warpscope")
    parser.add_argument("--exact", action="store_true", help="also compare the default run with the exact run")
    options = parser.parse_args()
    folders = ["h100", "h100-more", "h100-unseen"]
    listings = [score(options.warpscope, folder, "--sass") for folder in folders]
    sources = [score(options.warpscope, folder) for folder in folders]
    results = published.score(options.warpscope)
    cases, listed = ([case for run in runs for case in run["cases"]] for runs in (sources, listings))
    course = [case for case in cases if not case["id"].startswith("micro_")]
    sections = {
        "source": errors_table(sources, source=True),
        "listings": errors_table(listings, source=False),
        "worst course": worst_table(course, listed),
        "worst micro": worst_table([case for case in cases if case not in course], listed),
        "published": published_table(results),
    }
    if options.exact:
        sections["exact"] = exact_table(score(options.warpscope, "h100", "--sass", "--against-exact"))
    rewrite(PAGE, sections)
    unseen = sources[-1]["cases"]
    (PAGE.parent / "images" / "accuracy.svg").write_text(plot([c for c in cases if c not in unseen], unseen))
    Path(ROOT, "crates", "gpu", "src", "measured.rs").write_text(measured_module(unseen, results))


if __name__ == "__main__":
    main()
