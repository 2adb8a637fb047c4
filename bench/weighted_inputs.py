"""Write a seeded input of weighted.py: a graph as an edge list with lengths, or a matrix as a .npy file.

This is a process of its own, since a child's peak memory counts its parent's.
"""

import argparse
import gzip
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order
from scipy.spatial.distance import pdist

Matrix = NDArray[np.float64]
COMPLETE_NODES = 2000
POINTS = 1500


def roads(path: Path) -> Matrix:
    """Return the roads of a TNTP file, each with the length of its shorter direction."""
    lengths: dict[tuple[int, int], float] = {}
    with gzip.open(path, "rt") as lines:
        for fields in map(str.split, lines):
            if fields and fields[0].isdigit():
                low, high = sorted(map(int, fields[:2]))
                lengths[low, high] = min(lengths.get((low, high), np.inf), float(fields[3]))
    return np.array([(*ends, length) for ends, length in lengths.items()])


def new_york(rng: np.random.Generator, data: Path, nodes: int | None = None) -> Matrix:
    """Return road-NY with random lengths, or so many of its nodes around a random one."""
    ends = np.loadtxt(data / "graphs" / "road-NY.edgelist.gz", dtype=np.int32)
    if nodes:
        size = int(ends.max()) + 1
        graph = coo_array((np.ones(len(ends)), ends.T), shape=(size, size)).tocsr()
        near = breadth_first_order(graph, rng.choice(ends[:, 0]), directed=False)[0][:nodes]
        ends = ends[np.isin(ends, near).all(axis=1)]
    return np.column_stack([ends, rng.uniform(1, 10, len(ends))])


def cycle(rng: np.random.Generator, nodes: int, chords: int) -> Matrix:
    """Return a cycle with random lengths, and chords between random nodes."""
    ring = np.arange(nodes)
    ends = np.vstack([np.column_stack([ring, np.roll(ring, 1)]), rng.choice(nodes, (chords, 2), replace=False)])
    return np.column_stack([ends, rng.uniform(0.5, 1.5, len(ends))])


def complete(lengths: Matrix) -> Matrix:
    """Return the complete graph, given its lengths in the order of pdist."""
    return np.column_stack([*np.triu_indices(COMPLETE_NODES, 1), lengths])


def correlations(rng: np.random.Generator) -> Matrix:
    """Return 1 − |r| for signals that share ten sources."""
    signals = 0.3 * rng.standard_normal((COMPLETE_NODES, 10)) @ rng.standard_normal((10, 200))
    return np.asarray(1 - abs(1 - pdist(signals + rng.standard_normal(signals.shape), "correlation")))


def disk(rng: np.random.Generator, radius: float) -> Matrix:
    """Return points that are uniform in a hyperbolic disk."""
    depth = np.arccosh(1 + rng.random(POINTS) * (np.cosh(radius) - 1))
    points = np.tanh(depth / 2) * np.exp(2j * np.pi * rng.random(POINTS))
    return np.column_stack([points.real, points.imag])


def tree(rng: np.random.Generator) -> Matrix:
    """Return the distances of a random tree, rounded to float32."""
    distances = np.zeros((POINTS, POINTS))
    for node in range(1, POINTS):
        distances[node, :node] = distances[:node, node] = distances[rng.integers(node), :node] + rng.random()
    return distances.astype(np.float32).astype(np.float64)


KINDS: dict[str, Callable[[np.random.Generator, Path], Matrix]] = {
    "chicago": lambda _, data: roads(data / "roads" / "ChicagoRegional_net.tntp.gz"),
    "philadelphia": lambda _, data: roads(data / "roads" / "Philadelphia_net.tntp.gz"),
    "district": lambda rng, data: new_york(rng, data, nodes=33_000),
    "new-york": new_york,
    "cycle": lambda rng, _: cycle(rng, 5000, chords=0),
    "chords": lambda rng, _: cycle(rng, 5000, chords=5),
    "uniform": lambda rng, _: complete(rng.random(COMPLETE_NODES * (COMPLETE_NODES - 1) // 2)),
    "correlations": lambda rng, _: complete(correlations(rng)),
    "euclidean": lambda rng, _: complete(pdist(rng.random((COMPLETE_NODES, 3)))),
    "disk": lambda rng, _: disk(rng, radius=8),
    "wide-disk": lambda rng, _: disk(rng, radius=15),
    "tree": lambda rng, _: tree(rng),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("data", type=Path, help="the folder that holds graphs/ and roads/")
    parser.add_argument("path", type=Path)
    args = parser.parse_args()
    matrix = KINDS[args.kind](np.random.default_rng(1), args.data)
    if args.path.suffix == ".npy":
        np.save(args.path, matrix)
    else:
        np.savetxt(args.path, matrix, fmt="%d %d %.17g")


if __name__ == "__main__":
    main()
