"""Write a seeded graph for cliffs.py as a .npy file of edges.

This is a process of its own, since a child's peak memory counts its parent's.
"""

import argparse
import subprocess
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import Delaunay

from measure import HYPTOOL

Edges = NDArray[np.int64]  # a row for each edge


def ring_of_communities(rng: np.random.Generator, count: int, nodes: int) -> Edges:
    """Return Barabási–Albert graphs in a ring, each joined to the next by two edges."""
    parts = []
    for i in range(count):
        command = [str(HYPTOOL), "generate", "ba", "--nodes", str(nodes), "--attach", "3", "--seed", str(i + 1)]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
        parts.append(np.loadtxt(lines, dtype=np.int64) + i * nodes)
        firsts = np.array([i, (i + 1) % count], dtype=np.int64) * nodes
        parts.append(rng.integers(nodes, size=(2, 2), dtype=np.int64) + firsts)
    return np.vstack(parts)


def two_tree(rng: np.random.Generator, nodes: int) -> Edges:
    """Return a graph in which each new node joins both ends of a random edge."""
    edges = [(0, 1)]
    for node in range(2, nodes):
        edges += [(end, node) for end in edges[rng.integers(len(edges))]]
    return np.array(edges)


def ladder(rungs: int) -> Edges:
    """Return two paths, with each node of one joined to its fellow in the other."""
    nodes = np.arange(2 * rungs).reshape(rungs, 2)
    return np.vstack([nodes, np.column_stack([nodes[:-1].ravel(), nodes[1:].ravel()])])


def cycle_with_chord(nodes: int) -> Edges:
    """Return a cycle and the edge 0–2."""
    ends = np.arange(nodes)
    return np.vstack([np.column_stack([ends, np.roll(ends, -1)]), [[0, 2]]])


def mesh(rng: np.random.Generator, nodes: int, like_roads: bool) -> Edges:
    """Return the Delaunay mesh of random points in a square.

    Like roads, it lacks the longest side of each triangle. That is Urquhart's graph, of mean degree 2.6.
    """
    points = rng.random((nodes, 2))
    corners = Delaunay(points).simplices.astype(np.int64)
    following = np.roll(corners, -1, axis=1)
    sides = np.minimum(corners, following) * nodes + np.maximum(corners, following)
    kept = np.unique(sides)
    if like_roads:
        lengths = np.linalg.norm(points[corners] - points[following], axis=2)
        kept = np.setdiff1d(kept, sides[np.arange(len(sides)), lengths.argmax(axis=1)])
    return np.column_stack(np.divmod(kept, nodes))


KINDS: dict[str, Callable[[np.random.Generator], Edges]] = {
    "communities": lambda rng: ring_of_communities(rng, count=3, nodes=10_000),
    "2-tree": lambda rng: two_tree(rng, 10_000),
    "ladder": lambda _: ladder(50_000),
    "cycle": lambda _: cycle_with_chord(140_000),
    "delaunay": lambda rng: mesh(rng, 100_000, like_roads=False),
    "planar": lambda rng: mesh(rng, 1_000_000, like_roads=True),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("path")
    args = parser.parse_args()
    np.save(args.path, np.ascontiguousarray(KINDS[args.kind](np.random.default_rng(1)).T, dtype=np.int32))


if __name__ == "__main__":
    main()
