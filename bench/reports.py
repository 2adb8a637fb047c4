"""What a whole report costs, from a small graph to a million nodes."""

import subprocess
import tempfile
from pathlib import Path

from graphs import path_of
from measure import HYPTOOL, Command, Target, make_input, print_heading, print_row, run


def sizes(data: Path) -> list[Target]:
    """Time one report of each input. There is no peer."""
    print_heading("Input", "Rewired copies", "Geometry", "hyptool s", "hyptool MB")
    with tempfile.TemporaryDirectory() as folder:
        edges, points = make_input("edges", folder), make_input("tokens", folder)
        dense = Path(folder) / "dense.txt"
        subprocess.run([HYPTOOL, "generate", "gnm", "--nodes", "3000", "--edges", "900000", "-o", dense], check=True)
        inputs: dict[str, Command] = {
            "cora": [path_of(data, "cora")],
            "com-dblp": [path_of(data, "com-dblp")],
            "G(n,m) of 3,000 nodes and 900,000 edges": [dense],
            "G(n,m) of 1M nodes and 3M edges, `--gap 100`": [edges, "--gap", "100"],
            "50,000 × 768 Gaussian points": [points, "--as", "points"],
        }
        seconds = {}
        for name, arguments in inputs.items():
            report = run([HYPTOOL, "report", "--json", *arguments])
            copies = (report.output["rewiring"] or {}).get("copies", "")
            print_row(name, copies, report.output["geometry"], f"{report.seconds:.1f}", f"{report.megabytes:,.0f}")
            seconds[name] = report.seconds
    return [Target("3 s over the time of a report on cora", 3 / seconds["cora"], 1)]
