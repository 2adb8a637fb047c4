"""The graphs and arrays of other libraries, none of which is imported here."""

import itertools
import sys
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._errors import InputError
from ._graph import Graph

IGNORED_WEIGHTS = "ignored the weights: weighted=True takes them as lengths"

_END_HEADINGS = [("source", "target"), ("from", "to"), ("src", "dst"), ("child", "parent")]


def is_a(value: Any, module: str, *classes: str) -> bool:
    """Test for a class of a library. If that was never imported, nothing can be of its classes."""
    return any(isinstance(value, getattr(sys.modules.get(module), name, ())) for name in classes)


def is_sparse(value: Any) -> bool:
    """Test for a sparse matrix or array of SciPy's."""
    return is_a(value, "scipy.sparse", "spmatrix", "sparray")


def as_array(value: Any) -> np.ndarray:
    """Return a tensor, or whatever NumPy takes, as an array."""
    if is_a(value, "torch", "Tensor"):
        value = value.detach().cpu().to_dense()
        # NumPy has no bfloat16.
        return np.asarray(value.float() if value.is_floating_point() and value.element_size() < 4 else value)
    if isinstance(value, list | tuple) and value and is_a(value[0], "torch", "Tensor"):
        return np.asarray([as_array(row) for row in value])
    if np.ma.isMaskedArray(value) and np.ma.is_masked(value):
        raise InputError("an array has masked entries: fill them in, or leave their rows out")
    return np.asarray(value)


def without_tensors(items: Iterable[Any]) -> list[Any]:
    """Return the items with numbers or lists for tensors, since two tensors are two keys even if they are equal."""
    tensor: Any = getattr(sys.modules.get("torch"), "Tensor", ())
    return [item.tolist() if isinstance(item, tensor) else item for item in items]


def is_gap(cell: Any) -> bool:
    """Test for None, NaN, and pandas' marks of a missing value."""
    if isinstance(cell, float | np.floating):
        return bool(cell != cell)  # noqa: PLR0124
    return cell is None or type(cell).__name__ in ("NAType", "NaTType")


def as_numbers(value: Any, argument: str) -> np.ndarray:
    """Return an array of a type that the engine reads."""
    try:
        array = as_array(value)
        if array.dtype.kind in "biuf" and array.itemsize <= 8:
            return array
        if array.dtype.kind in "fO":
            return array.astype(float)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{argument} must hold only numbers, in rows of one length: {error}") from None
    raise InputError(f"{argument} must hold only numbers, and has the type {array.dtype}")


@dataclass(frozen=True)
class Wants:
    """What the options of a call ask of a graph."""

    weight: Hashable | None = None
    """The attribute or column of the weights, if they are used."""
    columns: Sequence[Hashable] | None = None
    is_hierarchy: bool = False
    is_bipartite: bool = False

    @property
    def weight_key(self) -> Hashable:
        """Where the weights are, whether they are used or not."""
        return "weight" if self.weight is None else self.weight


@dataclass
class Converted:
    """A graph, and what its conversion has dropped."""

    graph: Graph
    notices: list[str] = field(default_factory=list)
    is_ordered: bool = True
    """Whether the user knows the order of the nodes."""


def convert(data: Any, wants: Wants, argument: str) -> Converted | None:
    """Convert an object that can only be a graph. Anything else gives None."""
    if is_a(data, "networkx", "Graph"):
        return _from_networkx(data, wants, argument)
    if is_a(data, "igraph", "Graph"):
        return _from_igraph(data, wants, argument)
    if is_a(data, "torch_geometric.data", "Data"):
        return _from_geometric(data, wants, argument)
    if isinstance(data, Graph):
        lengths = _weights(data.lengths, wants, argument)
        return Converted(Graph(data.nodes, data.edges, lengths), dropped(wants, data.lengths is not None))
    return None


def dropped(wants: Wants, has_weights: bool, is_directed: bool = False) -> list[str]:
    """Return the notices of what a graph has and the call does not use."""
    notices = []
    if has_weights and wants.weight is None:
        notices.append(IGNORED_WEIGHTS)
    if is_directed and not wants.is_hierarchy:
        notices.append("ignored the directions of the edges")
    return notices


def _weights(values: Any, wants: Wants, argument: str) -> np.ndarray | None:
    if wants.weight is None:
        return None
    if values is None or isinstance(values, list) and any(value is None for value in values):
        raise InputError(
            f"{argument} has edges without {wants.weight!r}: name another attribute with weight, or drop weighted=True"
        )
    return as_numbers(values, f"{wants.weight!r} of {argument}")


def _need_directions(is_directed: bool, wants: Wants, argument: str) -> None:
    if wants.is_hierarchy and not is_directed:
        raise InputError(f"hierarchy=True needs edges that lead from child to parent, and {argument} is undirected")


def _from_networkx(graph: Any, wants: Wants, argument: str) -> Converted:
    _need_directions(graph.is_directed(), wants, argument)
    nodes = list(graph)
    position = {node: i for i, node in enumerate(nodes)}
    # One pass, since a view of the edges is slow to make and to count.
    ends: list[int] = []
    weights = []
    for u, v, weight in graph.edges(data=wants.weight_key):
        ends += position[u], position[v]
        weights.append(weight)
    edges = np.array(ends, dtype=np.int32).reshape(-1, 2)
    has_weights = any(weight is not None for weight in weights)
    notices = dropped(wants, has_weights, graph.is_directed())
    return Converted(Graph(nodes, edges, _weights(weights, wants, argument)), notices)


def _from_igraph(graph: Any, wants: Wants, argument: str) -> Converted:
    _need_directions(graph.is_directed(), wants, argument)
    nodes: Sequence[Hashable] = range(graph.vcount())
    notices = dropped(wants, "weight" in graph.edge_attributes(), graph.is_directed())
    if graph.is_named() and len(set(graph.vs["name"])) == len(nodes):
        nodes = graph.vs["name"]
    elif graph.is_named():
        notices.append("numbered the nodes, since some share a name")
    weights = graph.es[wants.weight] if wants.weight in graph.edge_attributes() else None
    edges = np.array(graph.get_edgelist(), dtype=np.int32).reshape(-1, 2)
    return Converted(Graph(nodes, edges, _weights(weights, wants, argument)), notices)


def _from_geometric(data: Any, wants: Wants, argument: str) -> Converted:
    if data.edge_index is None:
        raise InputError(f'{argument} has no edge_index: for its features, pass its x with kind="points"')
    weights = getattr(data, "edge_weight" if wants.weight_key == "weight" else str(wants.weight), None)
    graph = Graph(range(data.num_nodes), as_array(data.edge_index).T, _weights(weights, wants, argument))
    return Converted(graph, dropped(wants, weights is not None))


def end_columns(frame: Any, wants: Wants) -> Sequence[Hashable] | None:
    """Return the columns of a pandas table that are said to be the ends of its edges, by the user or by name."""
    if wants.columns is not None:
        return wants.columns
    headings = {str(column).lower(): column for column in frame.columns}
    for first, second in _END_HEADINGS:
        if first in headings and second in headings:
            return headings[first], headings[second]
    return None


def weight_column(frame: Any, wants: Wants) -> Hashable:
    """Return the column of a pandas table that has any weights. As in a file, its heading may have capitals."""
    if wants.weight_key != "weight" or "weight" in frame.columns:
        return wants.weight_key
    return next((column for column in frame.columns if str(column).lower() == "weight"), "weight")


def from_table(frame: Any, wants: Wants, argument: str) -> Converted:
    """Convert a pandas table with an edge in each row."""
    weight = weight_column(frame, wants)
    ends = end_columns(frame, wants) or [column for column in frame.columns if column != weight]
    if len(ends) != 2 or not all(list(frame.columns).count(end) == 1 for end in ends):
        raise InputError(
            f"{argument} has the columns {list(frame.columns)[:10]}: say which two are the ends of an edge with "
            'columns=(A, B), or give kind="points" if each row is a point'
        )
    roots = []
    if wants.is_hierarchy:
        # A root has no parent.
        is_whole = frame[list(ends)].notna().all(axis=1)
        roots = [node for end in ends for node in frame.loc[~is_whole, end].dropna().tolist()]
        frame = frame[is_whole]
    for end in ends:
        if frame[end].isna().any():
            raise InputError(f"{argument} has gaps in the column {end!r}: fill them in, or use dropna()")
    weights = frame[weight] if weight in frame.columns else None
    pairs = zip(frame[ends[0]].tolist(), frame[ends[1]].tolist(), strict=True)
    return from_pairs(pairs, weights, wants, argument, roots)


def from_pairs(
    pairs: Iterable[Sequence[Hashable]], weights: Any, wants: Wants, argument: str, more_nodes: Sequence[Hashable] = ()
) -> Converted:
    """Convert the ends of edges. Nodes are numbered as they first appear, as in a file."""
    if wants.is_bipartite:
        pairs = ((("left", u), ("right", v)) for u, v in pairs)
    position: dict[Hashable, int] = {}
    try:
        ends = [position.setdefault(node, len(position)) for node in itertools.chain.from_iterable(pairs)]
    except TypeError as error:
        raise InputError(f"{argument} has a node that cannot be one: {error}") from None
    for node in more_nodes:
        position.setdefault(node, len(position))
    graph = Graph(list(position), np.array(ends, dtype=np.int32).reshape(-1, 2), _weights(weights, wants, argument))
    return Converted(graph, dropped(wants, weights is not None), is_ordered=False)


def from_entries(
    nodes: Sequence[Hashable], rows: np.ndarray, columns: np.ndarray, values: np.ndarray, wants: Wants, argument: str
) -> Converted:
    """Convert the stored entries of an adjacency matrix. As in a file, a stored 0 is an edge only among lengths."""
    if not np.isfinite(values[rows != columns]).all():
        raise InputError(f"{argument} has an entry that is NaN or infinite: write 0 where there is no edge")
    edges = np.column_stack([rows, columns])
    notices = dropped(wants, bool(((values != 0) & (values != 1)).any()))
    zeros = int(np.count_nonzero((values == 0) & (rows != columns)))
    is_weighted = wants.weight is not None
    if zeros:
        meaning = "length 0" if is_weighted else "no edge"
        notices.append(f"took {zeros} stored zero{'s' * (zeros > 1)} as {meaning}")
    return Converted(Graph(nodes, edges, values) if is_weighted else Graph(nodes, edges[values != 0]), notices)
