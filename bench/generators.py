"""The generators beside networkx's, each building a graph and writing its edge list to nowhere."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from measure import BENCH, HYPTOOL, Target, print_heading, print_row, run

MILLION = 1_000_000
# Every model has an average degree of about 10 at any size.
MODELS: dict[str, Callable[[int], str]] = {
    "ba": lambda _: "--attach 5",
    "nws": lambda _: "--neighbors 10 --p 0.15",
    "sbm": lambda nodes: f"--blocks 10 --p-in {80 / nodes} --p-out {2 / nodes}",
    "gnm": lambda nodes: f"--edges {5 * nodes}",
    "hrg": lambda _: "--degree 10 --exponent 3",
    "tree": lambda nodes: f"--extra-edges {4 * nodes}",
}
# networkx's block model steps through all pairs, so a million nodes would take it 100 times as long.
PEER_NODES = {"ba": MILLION, "nws": MILLION, "sbm": 100_000}


def arguments(model: str, nodes: int) -> list[str]:
    return [model, "--nodes", str(nodes), *MODELS[model](nodes).split()]


def seconds(model: str, nodes: int) -> float:
    """Time one whole process."""
    start = time.perf_counter()
    command = [str(HYPTOOL), "generate", *arguments(model, nodes)]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def models(_data: Path) -> list[Target]:
    """Time each model at two sizes in turn, and three of them beside networkx."""
    print_heading("Model", "10⁵ nodes s", "10⁶ nodes s", "networkx's nodes", "networkx s", "Of it, building", "Times faster")
    targets, growths = [], []
    for model in MODELS:
        sizes = (MILLION // 10, MILLION)
        rounds = [[seconds(model, nodes) for nodes in sizes] for _ in range(5)]
        ours = {nodes: statistics.median(r[i] for r in rounds) for i, nodes in enumerate(sizes)}
        growths.append(ours[sizes[1]] / ours[sizes[0]])
        cells = [""] * 4
        if nodes := PEER_NODES.get(model):
            peer = run([sys.executable, BENCH / "peers" / "networkx_generate.py", *arguments(model, nodes)]).output
            speedup = peer["wall_seconds"] / ours[nodes]
            cells = [f"{nodes:,}", f"{peer['wall_seconds']:.1f}", f"{peer['build_seconds']:.1f}", f"{speedup:.0f}"]
            targets.append(Target(f"times faster than networkx, {model}", speedup, 20))
        print_row(model, *(f"{ours[size]:.3f}" for size in sizes), *cells)
    return [*targets, Target("20 over the most that ten times the nodes multiply a generator's time", 20 / max(growths), 1)]
