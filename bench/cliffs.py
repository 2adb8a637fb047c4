"""δ of graphs on which one solver alone would stall, and of very large ones. T is as in hard.py."""

import subprocess
import sys
import tempfile
from pathlib import Path

from graphs import duel
from hard import solve
from measure import BENCH, HYPTOOL, Target, print_heading

MOST_MEGABYTES = 2000
HEADING = ["Graph", "Nodes", "Edges", "δ", "hyptool s", "In T", "hyptool MB"]


def generated(folder: str, arguments: str) -> Path:
    """Return a new file from `hyptool generate`."""
    path = Path(folder) / f"{arguments.split()[0]}.edgelist"
    subprocess.run([HYPTOOL, "generate", *arguments.split(), "-o", path], stderr=subprocess.DEVNULL, check=True)
    return path


def made(folder: str, kind: str) -> Path:
    """Return a new file from cliffs_inputs.py."""
    path = Path(folder) / f"{kind}.npy"
    subprocess.run([sys.executable, BENCH / "cliffs_inputs.py", kind, path], check=True)
    return path


def cliffs(data: Path) -> list[Target]:
    """Time graphs with communities, a tiny δ or a long family of best quadruples against T."""
    unit = duel(data, "email-Enron")[1].seconds
    print_heading(*HEADING)
    with tempfile.TemporaryDirectory() as folder:
        graphs = {
            "the hyperbolic random graph": generated(folder, "hrg --nodes 20000 --exponent 2.2"),
            "two blocks": generated(folder, "sbm --nodes 10000 --blocks 2 --p-in 0.002 --p-out 0.0000004"),
            "three communities in a ring": made(folder, "communities"),
            "the 2-tree": made(folder, "2-tree"),
            "the ladder": made(folder, "ladder"),
            "the cycle with a chord": made(folder, "cycle"),
            "the Delaunay mesh": made(folder, "delaunay"),
        }
        results = [solve(name, path, gap=0, allowed=0.1, unit=unit) for name, path in graphs.items()]
    return [
        *(target for target, _ in results),
        Target("2 GB over our most memory on those seven", MOST_MEGABYTES / max(size for _, size in results), 1),
    ]


def scale(data: Path) -> list[Target]:
    """Time a planar graph of a million nodes, and a small world of ten million, against T."""
    unit = duel(data, "email-Enron")[1].seconds
    print_heading(*HEADING)
    with tempfile.TemporaryDirectory() as folder:
        planar, planar_megabytes = solve("the planar graph", made(folder, "planar"), gap=0, allowed=4, unit=unit)
        path = generated(folder, "ba --nodes 10000000 --attach 3")
        world, world_megabytes = solve("Barabási–Albert, `--gap 0.5`", path, gap=0.5, allowed=4, unit=unit)
    return [
        planar,
        Target("8 GB over our memory on the planar graph", 8000 / planar_megabytes, 1),
        world,
        Target("12 GB over our memory on Barabási–Albert", 12000 / world_megabytes, 1),
    ]
