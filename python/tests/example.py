"""What a new user runs first. CI runs it in each clean environment."""

import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np

import hyptool

assert Path(hyptool.__file__).is_relative_to(sys.prefix), "another copy of the package was imported"

result = hyptool.delta(nx.grid_2d_graph(6, 6))
assert (result.delta, result.exact, result.upper_bound) == (5, True, 5)
assert set(result.witness) == {(0, 0), (0, 5), (5, 0), (5, 5)}

embeddings = np.random.default_rng(1).normal(size=(100, 3))
report = hyptool.report(embeddings, kind="points", metric="angular")
assert (report.geometry, report.verdict) == ("spherical", "less tree-like")

assert subprocess.check_output(["hyptool", "--version"], text=True) == f"hyptool version {hyptool.__version__}\n"
print(result, report, sep="\n")
