"""What the Python package adds to the command's time."""

import gzip
import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

from graphs import path_of
from measure import BENCH, Target, print_heading, print_row

PYTHON = os.environ.get("PACKAGER", BENCH.parent / ".tools" / "python" / "bin" / "python")
MOST_SECONDS_FOR_SMALL_GRAPHS = 5
CALLS = {
    "packed": "`hyptool delta` on email-Enron's file, which is gzipped",
    "plain": "`hyptool delta` on that file unpacked",
    "matrix": "`hyptool.delta` on its SciPy matrix",
    "small": "`hyptool.delta` on 10,000 networkx graphs of 10 to 40 nodes",
}


def overhead(data: Path) -> list[Target]:
    """Install the package into a new folder, and time it there."""
    packed = path_of(data, "email-Enron")
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder) / "email-Enron.edgelist"
        plain.write_bytes(gzip.decompress(packed.read_bytes()))
        install = ["-m", "pip", "install", "--quiet", "--no-index", "--no-build-isolation", "--no-deps"]
        subprocess.run([PYTHON, *install, "--target", f"{folder}/site", BENCH.parent], check=True)
        calls = [PYTHON, BENCH / "from_python_calls.py", packed, plain]
        times = json.loads(subprocess.check_output(calls, env={**os.environ, "PYTHONPATH": f"{folder}/site"}))

    seconds = {name: statistics.median(elapsed for elapsed, _ in runs) for name, runs in times.items()}
    print_heading("Call", "Elapsed s", "Processor s")
    for name, call in CALLS.items():
        print_row(call, f"{seconds[name]:.3f}", f"{statistics.median(used for _, used in times[name]):.3f}")
    return [
        Target("the command's time on email-Enron over Python's", seconds["packed"] / seconds["matrix"], 1),
        Target("5 s over the time for 10,000 small graphs", MOST_SECONDS_FOR_SMALL_GRAPHS / seconds["small"], 1),
    ]
