"""The graph that calls return, and that every kind of graph becomes on its way to the engine."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ._nodes import NAMES_ARRAY, texts


@dataclass(frozen=True)
class InnerNode:
    """A node that `tree` has added. It equals none of yours."""

    number: int

    def __str__(self) -> str:
        return f"inner{self.number}"


@dataclass(eq=False, repr=False)
class Graph:
    """A graph as arrays. Every function takes one as its data."""

    nodes: Sequence[Hashable]
    edges: np.ndarray
    """A row for each edge, with the positions of its ends in ``nodes``."""
    lengths: np.ndarray | None = None
    """One for each edge. They count only with ``weighted=True``."""
    features: np.ndarray | None = None
    labels: np.ndarray | None = None
    split: dict[str, np.ndarray] | None = None
    """The masks ``"train"``, ``"val"`` and ``"test"``."""
    coordinates: np.ndarray | None = None
    """Of a hyperbolic random graph: each node's true radius and angle."""

    def __repr__(self) -> str:
        return f"Graph({len(self.nodes)} nodes, {len(self.edges)} edges)"

    def to_networkx(self) -> Any:
        """Return a ``networkx.Graph``, with any lengths as the attribute ``weight``."""
        import networkx

        graph = networkx.Graph()
        graph.add_nodes_from(self.nodes)
        ends = [(self.nodes[u], self.nodes[v]) for u, v in self.edges.tolist()]
        if self.lengths is None:
            graph.add_edges_from(ends)
        else:
            graph.add_weighted_edges_from((*edge, w) for edge, w in zip(ends, self.lengths.tolist(), strict=True))
        return graph


def load_graph(path: Path) -> Graph:
    """Load a graph that the engine has written. Its nodes are their names, unless they are numbered."""
    with np.load(path) as arrays:
        masks = {part: arrays[f"{part}_mask"] for part in ("train", "val", "test") if f"{part}_mask" in arrays}
        return Graph(
            nodes=texts(arrays[NAMES_ARRAY]) if NAMES_ARRAY in arrays else range(arrays["num_nodes_list"][0]),
            edges=arrays["edge_index"].reshape(2, -1).T.astype(np.int64),
            lengths=arrays.get("edge_weight"),
            features=arrays.get("features"),
            labels=arrays.get("labels"),
            split=masks or None,
            coordinates=arrays.get("coordinates"),
        )
