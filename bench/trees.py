"""The nearest tree: its errors beside neighbour joining in NumPy, and its time beside quicktree."""

import math
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from graphs import path_of
from measure import BENCH, HYPTOOL, Run, Target, print_heading, print_row, run, typical

GRAPHS = ("bio-diseasome", "ca-CSphd", "bio-yeast", "cora", "airport")


def tree(path: Path, out: Path, *flags: str) -> Run:
    return run([HYPTOOL, "tree", "--json", path, "-o", out, *flags])


def peer(graph: Path, target: Path) -> dict[str, float]:
    return run([sys.executable, BENCH / "peers" / "tree_fit.py", graph, target]).output


def checked_fit(graph: Path, folder: Path, objective: str) -> tuple[float, float]:
    """Return the error and the seconds of a fit, once SciPy has found the same error in its Newick."""
    out, key = folder / "out.nwk", f"{objective}_error"
    ours = tree(folder / "largest.edgelist", out, "--objective", objective)
    again = peer(graph, out)
    if not math.isclose(ours.output[key], again[key], rel_tol=1e-9):
        sys.exit(f"{graph}: hyptool gave {ours.output}, SciPy {again}")
    return again[key], ours.seconds


def errors(data: Path, folder: Path) -> list[Target]:
    """Fit each largest component. That of the last graph stays in the folder."""
    print_heading("Graph", "Joining: mean", "hyptool: mean", "s", "Joining: max", "`--objective max`", "s")
    mean_gains, max_gains = [], []
    for name in GRAPHS:
        graph = path_of(data, name)
        joining = peer(graph, folder)
        mean, mean_seconds = checked_fit(graph, folder, "mean")
        largest, max_seconds = checked_fit(graph, folder, "max")
        print_row(
            name, f"{joining['mean_error']:.3f}", f"{mean:.3f}", f"{mean_seconds:.2f}",
            f"{joining['max_error']:.2f}", f"{largest:.2f}", f"{max_seconds:.2f}",
        )
        mean_gains.append(joining["mean_error"] / mean)
        max_gains.append(joining["max_error"] / largest)
    return [
        Target("times less mean error than neighbour joining, at worst", min(mean_gains), 1),
        Target("the same in geometric mean", statistics.geometric_mean(mean_gains), 1 / 0.7),
        Target("times less maximum error, at worst", min(max_gains), 1 / 0.55),
    ]


def beside_quicktree(folder: Path) -> list[Target]:
    """Time whole processes on one thread, from a PHYLIP file to Newick."""
    matrix = folder / "largest.phy"

    def ours(*flags: str) -> float:
        runs = [tree(matrix, folder / "out.nwk", "--as", "distances", "--threads", "1", *flags) for _ in range(3)]
        return typical(runs).seconds

    plain = ours("--plain")
    start = time.perf_counter()
    subprocess.run(["quicktree", "-in", "m", "-out", "t", matrix], stdout=subprocess.DEVNULL, check=True)
    theirs = time.perf_counter() - start
    whole = ours()
    print_heading("Distances", "quicktree s", "`--plain` s", "Whole fit s")
    print_row(GRAPHS[-1], f"{theirs:.2f}", f"{plain:.2f}", f"{whole:.2f}")
    return [
        Target("times faster than quicktree, plain neighbour joining", theirs / plain, 5),
        Target("times faster than quicktree, the whole fit", theirs / whole, 1),
    ]


def large(data: Path, folder: Path) -> list[Target]:
    ours = tree(path_of(data, "com-dblp"), folder / "out.nwk")
    print_heading("Graph", "Nodes", "Mean error, sampled", "hyptool s", "hyptool MB")
    print_row(
        "com-dblp", f"{ours.output['nodes']:,}", f"{ours.output['mean_error']:.3f}",
        f"{ours.seconds:.1f}", f"{ours.megabytes:,.0f}",
    )
    return [
        Target("a minute over the time for com-dblp's tree", 60 / ours.seconds, 1),
        Target("4 GB over its memory", 4000 / ours.megabytes, 1),
    ]


def fits(data: Path) -> list[Target]:
    """Measure the errors of five graphs, the time of one matrix, and a large graph."""
    if not shutil.which("quicktree"):
        sys.exit("the part trees needs quicktree, which is not installed: apt-get install quicktree")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        return errors(data, folder) + beside_quicktree(folder) + large(data, folder)
