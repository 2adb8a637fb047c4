"""Write a seeded input as a .npy file, or as text.

This is a process of its own, since a child's peak memory counts its parent's.
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

KINDS = ["gaussian", "clusters", "tokens", "edges", "features", "labels", "holed-grid", "strip"]
KINDS += ["grouped-csv", "graph6", "edge-list"]


def holed_grid(rng: np.random.Generator, side: int) -> NDArray[np.int32]:
    """Return the edges of a square grid, less a random tenth."""
    nodes = np.arange(side * side, dtype=np.int32).reshape(side, side)
    edges = np.hstack([[nodes[:-1].ravel(), nodes[1:].ravel()], [nodes[:, :-1].ravel(), nodes[:, 1:].ravel()]])
    return edges[:, np.sort(rng.permutation(edges.shape[1])[edges.shape[1] // 10 :])]


def strip(rng: np.random.Generator, nodes: int, aspect: float, degree: float) -> NDArray[np.int32]:
    """Return the edges of a random geometric graph in a narrow rectangle."""
    points = rng.random((nodes, 2)) * [aspect, 1]
    radius = np.sqrt(degree * aspect / (np.pi * nodes))
    return np.asarray(KDTree(points).query_pairs(radius, output_type="ndarray").T, dtype=np.int32)


def small_graphs(rng: np.random.Generator) -> NDArray[np.bool_]:
    """Return for each of 10,000 graphs which of the pairs of its 30 nodes are its 60 edges."""
    return rng.permuted(np.tile(np.arange(30 * 29 // 2) < 60, (10_000, 1)), axis=1)


def grouped_rows(graphs: NDArray[np.bool_]) -> NDArray[np.int64]:
    graph, pair = np.nonzero(graphs)
    later, earlier = np.tril_indices(30, -1)
    return np.column_stack([graph, earlier[pair], later[pair]])


def graph6(graphs: NDArray[np.bool_]) -> bytes:
    """Return a line for each graph: its count of nodes, then its pairs in bytes of six bits."""
    bits = np.pad(graphs, ((0, 0), (0, -graphs.shape[1] % 6))).reshape(len(graphs), -1, 6)
    sixes = bits @ (1 << np.arange(6)[::-1])
    return b"".join(bytes(63 + value for value in (30, *row)) + b"\n" for row in sixes.tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("path")
    parser.add_argument("nodes", type=int, nargs="?", help="the number of rows of features or labels")
    args = parser.parse_args()
    rng = np.random.default_rng(1)
    match args.kind:
        case "gaussian":
            np.save(args.path, rng.standard_normal((1500, 512)))
        case "clusters":
            noise, centres = rng.standard_normal((1500, 512)), 3 * rng.standard_normal((10, 512))
            np.save(args.path, noise + rng.choice(centres, len(noise)))
        case "tokens":
            np.save(args.path, rng.standard_normal((50_000, 768), dtype=np.float32))
        case "edges":
            np.save(args.path, rng.integers(1_000_000, size=(2, 3_000_000), dtype=np.int32))
        case "features":
            np.save(args.path, rng.standard_normal((args.nodes, 32), dtype=np.float32))
        case "labels":
            np.save(args.path, rng.integers(8, size=args.nodes))
        case "holed-grid":
            np.save(args.path, holed_grid(rng, 300))
        case "strip":
            np.save(args.path, strip(rng, 16_000, aspect=20, degree=8))
        case "grouped-csv":
            np.savetxt(args.path, grouped_rows(small_graphs(rng)), "%d", ",", header="graph,source,target", comments="")
        case "graph6":
            Path(args.path).write_bytes(graph6(small_graphs(rng)))
        case "edge-list":
            np.savetxt(args.path, rng.integers(600_000, size=(3_000_000, 2)), "%d")


if __name__ == "__main__":
    main()
