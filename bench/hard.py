"""δ of graphs that are wide, thin or have no clear core. T is SageMath's time on email-Enron."""

import subprocess
import sys
import tempfile
from pathlib import Path

from graphs import duel, path_of, print_duels, speedup
from measure import BENCH, HYPTOOL, Target, make_input, print_heading, print_row, run

MOST_MEGABYTES = 4000
STOPPED_BY_LIMIT = 3


def solve(name: str, path: Path, gap: float, allowed: float, unit: float, awaited: float = 0) -> tuple[Target, float]:
    """Search for `allowed` times the unit, or `awaited` if that is more, and return the target and the megabytes."""
    flags = ["--gap", str(gap), "--timeout", f"{max(allowed, awaited) * unit:.0f}s"]
    result = run([HYPTOOL, "delta", "--json", path, *flags], also_fine=STOPPED_BY_LIMIT)
    lower, upper = result.output["delta"], result.output["upper_bound"]
    measured = run([sys.executable, BENCH / "peers" / "scipy_witness.py", path, *result.output["witness"]]).output
    if measured["delta"] != lower:
        sys.exit(f"{name}: hyptool gave {result.output}, but SciPy measures that witness as {measured['delta']}")
    print_row(
        name, f"{result.output['nodes']:,}", f"{result.output['edges']:,}",
        f"{lower:g}" if lower == upper else f"{lower:g} to {upper:g}",
        f"{result.seconds:.1f}", f"{result.seconds / unit:.2f}", f"{result.megabytes:,.0f}",
    )
    lead = allowed * unit / result.seconds if upper - lower <= gap else 0
    return Target(f"{allowed:g} T over our time on {name}", lead, 1), result.megabytes


def hard(data: Path) -> list[Target]:
    """Time two wide graphs beside SageMath, and larger ones against T."""
    print_duels(data, ["power-grid", "road-minnesota", "email-Enron"])
    unit = duel(data, "email-Enron")[1].seconds
    print_heading("Graph", "Nodes", "Edges", "δ", "hyptool s", "In T", "hyptool MB")
    with tempfile.TemporaryDirectory() as folder:
        million = Path(folder) / "ba.edgelist"
        generate = [str(HYPTOOL), "generate", "ba", "--nodes", "1000000", "--attach", "3", "-o", str(million)]
        subprocess.run(generate, stderr=subprocess.DEVNULL, check=True)
        results = [
            solve("road-NY", path_of(data, "road-NY"), 0, 2, unit),
            solve("the grid with holes", make_input("holed-grid", folder), 0, 1, unit),
            solve("the strip", make_input("strip", folder), 0, 0.1, unit),
            solve("Barabási–Albert", million, 0, 4, unit),
            solve("com-amazon, `--gap 1`", path_of(data, "com-amazon"), 1, 4, unit),
            solve("com-amazon", path_of(data, "com-amazon"), 0, 1, unit, awaited=4),
        ]
    return [
        Target("times faster than SageMath on power-grid", speedup(data, "power-grid"), 25),
        Target("times faster than SageMath on road-minnesota", speedup(data, "road-minnesota"), 5),
        *(target for target, _ in results),
        Target("4 GB over our most memory on those six", MOST_MEGABYTES / max(size for _, size in results), 1),
    ]
