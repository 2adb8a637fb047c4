"""Runs programs that print one JSON line, and reports what they cost."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent
HYPTOOL = BENCH.parent / "bin" / "hyptool"
TORCH = os.environ.get("TORCH", BENCH.parent / ".tools" / "torch" / "bin" / "python")
GENSIM = os.environ.get("GENSIM", BENCH.parent / ".tools" / "gensim" / "bin" / "python")
Command = Sequence[str | Path]


@dataclass(frozen=True)
class Run:
    """One whole process, from start to exit."""

    output: dict[str, Any]
    seconds: float
    megabytes: float


def run(command: Command, also_fine: int = 0) -> Run:
    """Run a command, and stop the benchmark unless its status is 0 or also fine."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors) as process:
            assert process.stdout is not None
            text = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if os.waitstatus_to_exitcode(status) not in (0, also_fine):
            errors.seek(0)
            sys.exit(f"{errors.read().decode(errors='replace')}failed: {' '.join(map(str, command))}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(json.loads(text), seconds, peak_bytes / 1e6)


def typical(runs: Sequence[Run]) -> Run:
    """Return the median time with the largest memory."""
    return Run(runs[0].output, statistics.median(r.seconds for r in runs), max(r.megabytes for r in runs))


def beside_peer(ours: Command, script: str, *arguments: str | Path) -> tuple[Run, Run]:
    """Run a peer once, and our command before and after it, so that drift affects both."""
    before = [run(ours) for _ in range(4)]
    peer = run([sys.executable, BENCH / "peers" / script, *arguments])
    return typical(before + [run(ours) for _ in range(3)]), peer


def torch_peer(script: str, *arguments: str | Path) -> dict[str, Any]:
    """Run a peer with the Python that has PyTorch."""
    return run([TORCH, BENCH / "peers" / script, *arguments]).output


def make_input(kind: str, folder: str) -> Path:
    """Return a new file from inputs.py."""
    path = Path(folder) / f"{kind}.npy"
    subprocess.run([sys.executable, BENCH / "inputs.py", kind, path], check=True)
    return path


def print_heading(*titles: str) -> None:
    """Start a Markdown table."""
    print()
    print_row(*titles)
    print_row("---", *["---:"] * (len(titles) - 1))


def print_row(*cells: object) -> None:
    """Print a row of a Markdown table."""
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


@dataclass(frozen=True)
class Target:
    """A figure and the least value that it should have."""

    name: str
    value: float
    least: float


def print_targets(targets: Sequence[Target]) -> bool:
    """Print the targets, and report whether all are met."""
    print_heading("Figure", "Measured", "Target", "")
    for target in targets:
        verdict = "met" if target.value >= target.least else "MISSED"
        print_row(target.name, f"{target.value:.2f}", f"{target.least:g}", verdict)
    return all(target.value >= target.least for target in targets)
