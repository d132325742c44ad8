"""Runs the `warpscope` command, and reads its JSON."""

import json
import subprocess

from cases import Json


class Refusal(subprocess.SubprocessError):
    """The command failed; this has what it said."""


def call(warpscope: str, *words: object, timeout: float | None = None) -> Json:
    command = [warpscope, *map(str, words), "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=timeout)
    if done.returncode:
        raise Refusal(done.stderr.strip() or f"exit status {done.returncode}")
    return dict(json.loads(done.stdout))
