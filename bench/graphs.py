"""Exact δ of the reference graphs, beside SageMath."""

import csv
import statistics
import sys
from functools import cache
from pathlib import Path

from measure import HYPTOOL, Command, Run, Target, beside_peer, print_heading, print_row, run, typical

HEADLINE = ("pubmed", "ca-HepPh", "as-caida20071105", "ca-CondMat", "email-Enron")
TITLES = ("Graph", "Nodes", "Edges", "δ", "SageMath s", "hyptool s", "Times faster", "SageMath MB", "hyptool MB")


def path_of(data: Path, name: str) -> Path:
    return data / "graphs" / f"{name}.edgelist.gz"


def delta(data: Path, name: str, *flags: str) -> Command:
    return [HYPTOOL, "delta", "--json", path_of(data, name), *flags]


@cache
def duel(data: Path, name: str) -> tuple[Run, Run]:
    """Time both programs, once in a benchmark, and check that they agree."""
    ours, sage = beside_peer(delta(data, name), "sage_delta.py", path_of(data, name))
    if not ours.output["exact"] or ours.output["largest_component"]["delta"] != sage.output["delta"]:
        sys.exit(f"{name}: hyptool gave {ours.output}, SageMath {sage.output}")
    return ours, Run(sage.output, sage.output["wall_seconds"], sage.megabytes)


def speedup(data: Path, name: str) -> float:
    ours, sage = duel(data, name)
    return sage.seconds / ours.seconds


def print_duels(data: Path, names: list[str]) -> None:
    print_heading(*TITLES)
    for name in names:
        ours, sage = duel(data, name)
        print_row(
            name, f"{ours.output['nodes']:,}", f"{ours.output['edges']:,}", f"{sage.output['delta']:g}",
            f"{sage.seconds:.3f}", f"{ours.seconds:.3f}", f"{speedup(data, name):,.1f}",
            f"{sage.megabytes:,.0f}", f"{ours.megabytes:,.0f}",
        )


def headline(data: Path) -> list[Target]:
    """Time five graphs that take SageMath from ten seconds to two minutes."""
    print_duels(data, list(HEADLINE))
    ours, sage = duel(data, "email-Enron")
    mean = statistics.geometric_mean(speedup(data, name) for name in HEADLINE)
    return [
        Target("times faster than SageMath, geometric mean of five graphs", mean, 500),
        Target("times less memory on email-Enron", sage.megabytes / ours.megabytes, 20),
    ]


def corpus(data: Path) -> list[Target]:
    """Time the other graphs that take SageMath less time than email-Enron."""
    with open(data / "graphs" / "expected.tsv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    listed = {row["name"]: float(row["sage_cpu_s"]) for row in rows if row["delta_source"] == "sage"}
    names = [name for name, seconds in listed.items() if seconds < listed["email-Enron"] and name not in HEADLINE]
    print_duels(data, names)
    least = min(speedup(data, name) for name in names if duel(data, name)[1].seconds > 0.5)
    return [Target("times faster at the least, where SageMath takes over 0.5 s", least, 1)]


def large(data: Path) -> list[Target]:
    """Time a graph beyond SageMath, on one thread and on two in turn."""
    pairs = [[run(delta(data, "com-dblp", "--threads", threads)) for threads in "12"] for _ in range(9)]
    one, two = (typical(runs) for runs in zip(*pairs, strict=True))
    print_heading("Graph", "Threads", "δ", "hyptool s", "hyptool MB")
    for threads, result in enumerate((one, two), start=1):
        print_row("com-dblp", threads, result.output["delta"], f"{result.seconds:.2f}", f"{result.megabytes:.0f}")
    return [
        Target("SageMath's time on pubmed over ours on com-dblp", duel(data, "pubmed")[1].seconds / two.seconds, 1),
        Target("500 MB over our memory on com-dblp", 500 / two.megabytes, 1),
        Target("two threads over one on com-dblp", statistics.median(a.seconds / b.seconds for a, b in pairs), 1.6),
    ]
