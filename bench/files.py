"""Files of many small graphs, and a plain edge list beside the first release's reader."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import BENCH, HYPTOOL, Command, Target, print_heading, print_row

# The release whose speed of reading an edge list must be kept.
RELEASE = "cc4f11c"
GRAPHS = 10_000
MOST_SECONDS = 2


def write_input(kind: str, path: Path) -> Path:
    subprocess.run([sys.executable, BENCH / "inputs.py", kind, path], check=True)
    return path


def many_graphs(folder: Path) -> list[Target]:
    """Time the whole process for each kind of file and of output."""
    files: dict[str, Command] = {
        "grouped CSV": [write_input("grouped-csv", folder / "graphs.csv"), "--group-by", "graph"],
        "graph6": [write_input("graph6", folder / "graphs.g6")],
    }
    print_heading(f"{GRAPHS:,} graphs of 30 nodes", "Table s", "JSON s", "CSV s")
    targets = []
    for name, arguments in files.items():
        times = [
            statistics.median(seconds_for_rows([HYPTOOL, "delta", *arguments, *output]) for _ in range(5))
            for output in ([], ["--json"], ["--csv"])
        ]
        print_row(name, *(f"{seconds:.2f}" for seconds in times))
        targets.append(Target(f"{MOST_SECONDS} s over the time of {GRAPHS:,} graphs, {name}", MOST_SECONDS / max(times), 1))
    return targets


def seconds_for_rows(command: Command) -> float:
    start = time.perf_counter()
    rows = subprocess.run(command, capture_output=True, check=True).stdout.count(b"\n")
    if rows < GRAPHS:
        sys.exit(f"only {rows} rows from {' '.join(map(str, command))}")
    return time.perf_counter() - start


def build_release(folder: Path) -> Path:
    """Build the release from this repository's history."""
    source = subprocess.run(["git", "archive", RELEASE], cwd=BENCH.parent, stdout=subprocess.PIPE, check=True).stdout
    subprocess.run(["tar", "x"], cwd=folder, input=source, check=True)
    subprocess.run(["go", "build", "-o", "released", "./cmd/hyptool"], cwd=folder, check=True)
    return folder / "released"


def processor_seconds(command: Command) -> float:
    before = os.times()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def edge_list(folder: Path) -> Target:
    """Compare the least of interleaved runs, which is the figure that noise moves least."""
    path = write_input("edge-list", folder / "edges.txt")
    programs = (HYPTOOL, build_release(folder))
    rounds = [[processor_seconds([program, "convert", path, "-"]) for program in programs] for _ in range(9)]
    ours, released = map(min, zip(*rounds, strict=True))
    print_heading("Edge list, read and written", "Processor s", f"At {RELEASE}")
    print_row("3,000,000 edges", f"{ours:.2f}", f"{released:.2f}")
    return Target(f"times as fast as at {RELEASE}, an edge list", released / ours, 1)


def reading(_data: Path) -> list[Target]:
    with tempfile.TemporaryDirectory() as folder:
        return [*many_graphs(Path(folder)), edge_list(Path(folder))]
