"""δ of real-valued distances: roads, cycles, complete graphs, the Poincaré disk and a rounded tree.

T is SageMath's time on email-Enron.
"""

import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from graphs import duel
from hard import STOPPED_BY_LIMIT
from measure import BENCH, HYPTOOL, Target, print_heading, print_row, run

FLAGS = {
    "graph": ["--weighted"],
    "poincare": ["--as", "points", "--metric", "poincare"],
    "distances": ["--as", "distances"],
}
# As a share of the diameter: what two ways of adding up lengths may differ by.
AGREEMENT = 1e-12
# Likewise, the most that δ of a tree metric in float32 can be proven to stay below.
FLOAT32_BOUND = 6 * 2**-24


@dataclass(frozen=True)
class Row:
    """An input of weighted_inputs.py, and what its search may take."""

    name: str
    kind: str
    reading: str = "graph"
    allowed: float = 0.1
    megabytes: float = 2000
    gap_per_diameter: float = 0


ROWS = [
    Row("Chicago Regional", "chicago"),
    Row("Philadelphia", "philadelphia"),
    Row("33,000 nodes of road-NY", "district"),
    Row("road-NY", "new-york", allowed=1, megabytes=4000),
    Row("the cycle", "cycle"),
    Row("the cycle with chords", "chords"),
    Row("the complete graph, uniform", "uniform"),
    Row("the complete graph, correlations", "correlations"),
    Row("the complete graph, Euclidean", "euclidean"),
    Row("the disk of radius 8", "disk", reading="poincare"),
    Row("the disk of radius 15", "wide-disk", reading="poincare"),
    Row("the float32 tree", "tree", reading="distances", gap_per_diameter=FLOAT32_BOUND),
]


def solve(row: Row, path: Path, unit: float) -> list[Target]:
    """Search for at most the time allowed, and confirm the witness."""
    limit = row.allowed * unit
    command: list[str | Path] = [HYPTOOL, "delta", "--json", path, *FLAGS[row.reading], "--timeout", f"{limit:.1f}s"]
    result = run(command, also_fine=STOPPED_BY_LIMIT)
    found = result.output
    lower, upper = found["delta"], found["upper_bound"]
    measured = run([sys.executable, BENCH / "peers" / "scipy_real_witness.py", row.reading, path, *found["witness"]]).output
    diameter = found["largest_component"]["diameter"] or measured["longest"]
    if abs(measured["delta"] - lower) > AGREEMENT * diameter:
        sys.exit(f"{row.name}: hyptool gave {found}, but SciPy measures that witness as {measured['delta']}")
    print_row(
        row.name, f"{found['nodes']:,}", f"{found['edges']:,}",
        f"{lower:.7g}" if found["exact"] else f"{lower:.7g} to {upper:.7g}",
        f"{result.seconds:.1f}", f"{result.seconds / unit:.3f}", f"{result.megabytes:,.0f}",
    )
    lead = limit / result.seconds if upper - lower <= row.gap_per_diameter * diameter else 0
    return [
        Target(f"{row.allowed:g} T over our time on {row.name}", lead, 1),
        Target(f"{row.megabytes / 1000:g} GB over our memory on {row.name}", row.megabytes / result.megabytes, 1),
    ]


def weighted(data: Path) -> list[Target]:
    """Time each row against T."""
    unit = duel(data, "email-Enron")[1].seconds
    print_heading("Input", "Nodes", "Edges", "δ", "hyptool s", "In T", "hyptool MB")
    targets = []
    with tempfile.TemporaryDirectory() as folder:
        for row in ROWS:
            path = Path(folder) / (row.kind + (".edgelist" if row.reading == "graph" else ".npy"))
            subprocess.run([sys.executable, BENCH / "weighted_inputs.py", row.kind, data, path], check=True)
            targets += solve(row, path, unit)
    return targets
