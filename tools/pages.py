"""Rewrites the measured parts of the manual's pages."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def table(head: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [head, ["---"] * len(head), *rows])


def rewrite(page: Path, sections: dict[str, str]) -> None:
    """Replaces what stands between `<!-- measured: NAME -->` and `<!-- end -->`."""
    marked = re.compile(r"(<!-- measured: (.+?) -->\n)(.*?)(?=<!-- end -->)", re.DOTALL)
    page.write_text(marked.sub(lambda found: found[1] + sections.get(found[2], found[3]), page.read_text()))
