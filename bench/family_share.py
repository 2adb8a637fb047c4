"""Print the share of nodes whose nearest is a parent, a child or a sibling, from an exported Poincaré ball.

Usage: family_share.py EXPORT.npy PARENTS.csv.gz
"""

import csv
import gzip
import json
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

QUERIED_NODES = 2000


def read_parents(path: Path) -> dict[str, set[str]]:
    """Read rows of a child and a parent, after the headings."""
    parents = defaultdict(set)
    with gzip.open(path, "rt") as file:
        for child, parent in list(csv.reader(file))[1:]:
            parents[child].add(parent)
    return parents


def family_share(export: Path, parents: dict[str, set[str]]) -> float:
    """Try a sample of the nodes, each against all others."""
    points = np.load(export)
    names = export.with_suffix(".names.txt").read_text().splitlines()
    margins = 1 - (points**2).sum(axis=1)
    found = 0
    sample = np.random.default_rng(1).choice(len(names), min(len(names), QUERIED_NODES), replace=False)
    for node in sample:
        # This rises with the distance from the node.
        gaps = ((points - points[node]) ** 2).sum(axis=1) / margins
        gaps[node] = np.inf
        name, nearest = names[node], names[gaps.argmin()]
        found += nearest in parents[name] or name in parents[nearest] or bool(parents[name] & parents[nearest])
    return found / len(sample)


if __name__ == "__main__":
    print(json.dumps({"share": family_share(Path(sys.argv[1]), read_parents(Path(sys.argv[2])))}))
