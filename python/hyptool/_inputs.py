"""Hands the user's data to the engine, as binary arrays whose meaning is settled."""

import numbers
import os
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, ValuesView
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._call import Call
from ._errors import InputError
from ._graph import Graph
from ._libraries import (
    Converted,
    Wants,
    as_array,
    as_numbers,
    convert,
    dropped,
    end_columns,
    from_entries,
    from_pairs,
    from_table,
    is_a,
    is_gap,
    is_sparse,
    weight_column,
    without_tensors,
)
from ._nodes import NAMES_ARRAY, Nodes, NumberedNodes, ObjectNodes, text_array

_KINDS = ("graph", "points", "distances", "correlations")


@dataclass
class Sent:
    """An input on its way to the engine."""

    file: str
    nodes: Nodes
    notices: list[str] = field(default_factory=list)
    is_path: bool = False

    @property
    def files(self) -> list[str]:
        """The file, unless features stand alone."""
        return [self.file] if self.file else []


@dataclass
class _Matrix:
    """An array, dense or sparse, that the engine takes as it is."""

    values: Any
    kind: str
    row_names: Sequence[Any] | None = None


def is_path(value: Any) -> bool:
    """Test for the name of a file."""
    return isinstance(value, str | os.PathLike)


def path_for_engine(path: Any) -> str:
    """Spell a path so that the engine takes it for a file, and a dash not for standard input."""
    name = os.path.expanduser(os.fsdecode(path))
    return os.path.join(os.curdir, name) if name == "-" else name


def as_list(data: Any) -> tuple[Any, bool]:
    """Return the data with any iterator unrolled, and whether it is several inputs and not the rows of one."""
    if is_a(data, "networkx.classes.reportviews", "OutMultiEdgeView"):
        # Its third items are keys, and no weights.
        data = data()
    is_view = is_a(data, "networkx.classes.reportviews", "OutEdgeView", "OutEdgeDataView")
    if is_view or isinstance(data, Iterator | ValuesView) or is_a(data, "torch_geometric.data", "Dataset"):
        data = list(data)
    if not isinstance(data, list | tuple):
        return data, False
    if not data:
        return data, True
    first = data[0]
    if isinstance(first, list):
        # An edge between tuples is a tuple itself, so this is a list of edges or of rows.
        return data, bool(first) and isinstance(first[0], list | tuple)
    return data, not (isinstance(first, tuple | numbers.Number) or getattr(first, "ndim", 2) < 2)


def send(call: Call, data: Any) -> Sent:
    """Send one input, and settle the options that say how to read it."""
    data, is_several = as_list(data)
    if is_several:
        raise InputError("data is a list, and this function takes one input")
    return send_all(call, [data], is_list=False)[0]


def send_all(call: Call, inputs: Sequence[Any], *, is_list: bool = True) -> list[Sent]:
    """Send several inputs. Graphs share one file, in which the engine measures small ones side by side."""
    kind = call.options.get("kind")
    if kind is not None and kind not in _KINDS:
        raise InputError(f"kind is {kind!r}: give one of {', '.join(map(repr, _KINDS))}")
    arguments = [f"data[{i}]" for i in range(len(inputs))] if is_list else ["data"]
    paths = [Sent(path_for_engine(data), Nodes(), is_path=True) for data in inputs if is_path(data)]
    if len(paths) == len(inputs):
        return paths
    if paths:
        raise InputError("data mixes paths and objects: measure them in two calls")

    wants = _take_wants(call.options)
    prepared = [_prepare(data, wants, call.options, name) for data, name in zip(inputs, arguments, strict=True)]
    kinds = {item.kind if isinstance(item, _Matrix) else "graph" for item in prepared}
    if len(kinds) > 1:
        raise InputError(f"data mixes the kinds {sorted(kinds)}: give kind, or measure them in separate calls")
    call.options["kind"] = kinds.pop()

    if call.options["kind"] == "graph" and (is_list or call.options.get("bipartite")):
        # Converting keeps the two sides apart.
        call.options.pop("bipartite", None)
        prepared = [_as_edges(item, wants, name) for item, name in zip(prepared, arguments, strict=True)]
    graphs = [item for item in prepared if isinstance(item, Converted)]
    if graphs:
        return _send_graphs(call, graphs, arguments)
    matrices = [item for item in prepared if isinstance(item, _Matrix)]
    return [_send_matrix(call, matrix, wants, name) for matrix, name in zip(matrices, arguments, strict=True)]


def _take_wants(options: dict[str, Any]) -> Wants:
    """Take out the options that are about the user's object, and not about the arrays that are made of it."""
    for name in ("group_by", "window"):
        if name in options:
            raise InputError(f"{name} is for files: pass a list, such as [part for _, part in table.groupby(...)]")
    if "select" in options:
        raise InputError("select is for files: pass the graph or the array itself")
    weight = options.pop("weight", options.pop("weight_column", None))
    if isinstance(weight, bool) or not isinstance(weight, Hashable):
        raise InputError(f"weight is {weight!r}: give the name of an attribute or a column, or weighted=True")
    if weight is not None:
        options["weight"] = "edge_weight"
    elif options.get("weighted") or options.keys() & {"length", "threshold", "knn"}:
        weight = "weight"
    columns = options.pop("columns", None)
    if isinstance(columns, str):
        columns = columns.split(",")
    if columns is not None:
        columns = list(columns) if isinstance(columns, Iterable) else [columns]
    return Wants(weight, columns, bool(options.get("hierarchy")), bool(options.get("bipartite")))


def _prepare(data: Any, wants: Wants, options: Mapping[str, Any], argument: str) -> Converted | _Matrix:
    kind = options.get("kind")
    if is_a(data, "pandas", "DataFrame"):
        return _prepare_table(data, wants, options, argument)
    if wants.columns is not None:
        raise InputError(f"columns is for pandas tables and files, and {argument} is neither")
    if isinstance(data, list | tuple) and data and isinstance(data[0], tuple):
        data = [tuple(without_tensors(row)) if isinstance(row, tuple) else row for row in data]
    elif isinstance(data, list | tuple):
        data = [without_tensors(row) if isinstance(row, list) else row for row in data]
    if isinstance(data, list | tuple) and _are_edges(data, kind):
        return _from_rows(data, wants, argument)

    converted = convert(data, wants, argument)
    if converted is not None and kind not in (None, "graph"):
        raise InputError(f'{argument} is a graph, and kind is "{kind}": drop kind')
    if converted is not None and wants.is_bipartite:
        raise InputError(f"bipartite=True is for matrices and edges: {argument} keeps its nodes apart already")
    if converted is not None:
        return converted
    if is_sparse(data):
        return _prepare_sparse(data, wants, options, argument)
    is_sparse_tensor = is_a(data, "torch", "Tensor") and str(data.layout) != "torch.strided"
    if is_sparse_tensor and kind in (None, "graph") and "metric" not in options and not wants.is_bipartite:
        return _from_sparse_tensor(data, wants, argument)
    if not hasattr(data, "__array__") and not isinstance(data, list | tuple):
        raise InputError(
            f"{argument} is of the type {type(data).__name__}: give a networkx, igraph or PyTorch Geometric graph, "
            "a sparse matrix, a pandas table, an array, a tensor or a path"
        )
    if isinstance(data, np.ndarray) and data.ndim == 2 and data.dtype.kind in "USO" and _are_edges(data.tolist(), kind):
        return _from_rows(data.tolist(), wants, argument)
    values = _need_rows(as_numbers(data, argument), argument)
    return _Matrix(values, kind or _kind_of_dense(values, options, argument))


def _are_edges(rows: Sequence[Any], kind: str | None) -> bool:
    """Tell a list of edges from the rows of a matrix."""
    if kind == "graph" and all(isinstance(row, tuple) and len(row) in (2, 3) for row in rows):
        return True
    return kind in (None, "graph") and any(
        isinstance(row, list | tuple) and not all(isinstance(cell, numbers.Number) for cell in row) for row in rows
    )


def _from_rows(rows: Sequence[Any], wants: Wants, argument: str) -> Converted:
    widths = {len(row) if isinstance(row, list | tuple) else 1 for row in rows}
    if widths not in ({2}, {3}):
        raise InputError(f"{argument} must be rows of numbers, or edges that are all (u, v) or all (u, v, weight)")
    for position, row in enumerate(rows):
        if is_gap(row[0]) or is_gap(row[1]):
            raise InputError(f"{argument} has a gap for an end of edge {position}: fill it in, or leave the edge out")
    weights = [row[2] for row in rows] if widths == {3} else None
    return from_pairs((row[:2] for row in rows), weights, wants, argument)


def _need_rows(values: Any, argument: str) -> Any:
    if values.ndim != 2 or 0 in values.shape:
        hint = "; scipy.spatial.distance.squareform makes them of condensed distances" if values.ndim == 1 else ""
        raise InputError(f"{argument} has the shape {values.shape}, and must have rows and columns{hint}")
    return values


def _kind_of_dense(values: np.ndarray, options: Mapping[str, Any], argument: str) -> str:
    """Return the only kind that an array can be."""
    rows, columns = values.shape
    if "metric" in options:
        return "points"
    if options.get("bipartite") or options.get("hierarchy"):
        return "graph"
    if rows == columns:
        raise InputError(
            f'{argument} is a square array: give kind="graph" if it is an adjacency matrix, kind="distances", '
            'kind="correlations", or kind="points" if each row is a point'
        )
    ends = values if rows == 2 else values[:, :2]
    if (rows == 2 or columns in (2, 3)) and (ends.dtype.kind != "f" or (ends == np.round(ends)).all()):
        raise InputError(
            f'{argument} is whole numbers in the shape {values.shape}: give kind="graph" if they are edges, '
            'or kind="points" if each row is a point'
        )
    return "points"


def _prepare_sparse(matrix: Any, wants: Wants, options: Mapping[str, Any], argument: str) -> Converted | _Matrix:
    rows, columns = _need_rows(matrix, argument).shape
    kind = options.get("kind") or ("graph" if rows == columns or options.get("bipartite") else "points")
    matrix = _Matrix(canonical(matrix), kind)
    # The engine would take a matrix without entries for a file that is cut short.
    return _as_edges(matrix, wants, argument) if kind == "graph" and matrix.values.nnz == 0 else matrix


def canonical(matrix: Any) -> Any:
    """Return compressed rows in which SciPy has added up any repeated entries."""
    matrix = matrix.tocsr()
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return matrix


def _from_sparse_tensor(tensor: Any, wants: Wants, argument: str) -> Converted:
    _need_square(tensor.shape, argument)
    entries = tensor.detach().cpu().to_sparse_coo().coalesce()
    rows, columns = as_array(entries.indices())
    return from_entries(range(len(tensor)), rows, columns, as_numbers(entries.values(), argument), wants, argument)


def _need_square(shape: Sequence[int], argument: str) -> None:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise InputError(
            f'{argument} has the shape {tuple(shape)}, and is no adjacency matrix: give kind="points" if each row is '
            "a point, or bipartite=True if its rows and columns are two kinds of node"
        )


def _prepare_table(frame: Any, wants: Wants, options: Mapping[str, Any], argument: str) -> Converted | _Matrix:
    kind = options.get("kind")
    is_square = frame.index.is_unique and len(frame) == frame.shape[1] and set(frame.index) == set(frame.columns)
    if kind is None and "metric" in options:
        kind = "points"
    if kind in (None, "graph") and end_columns(frame, wants) is not None:
        return from_table(frame, wants, argument)
    if kind is None and all(dtype.kind in "biuf" for dtype in frame.dtypes):
        ends = frame.dtypes.drop([weight_column(frame, wants)], errors="ignore")
        if not is_square and len(ends) == 2 and all(dtype.kind in "iu" for dtype in ends):
            return from_table(frame, wants, argument)
        kind = _kind_of_dense(_need_rows(as_numbers(frame, argument), argument), options, argument)
    if kind is None or kind == "graph" and not is_square:
        return from_table(frame, wants, argument)

    if wants.columns is not None:
        lacking = [column for column in wants.columns if column not in frame.columns]
        if lacking:
            raise InputError(f"columns names {lacking}, which {argument} lacks")
        frame = frame[wants.columns]
    elif is_square and kind != "points":
        frame = frame[list(frame.index)]
    values = _need_rows(as_numbers(frame, argument), argument)
    if not frame.index.is_unique:
        raise InputError(f"the index of {argument} repeats a label: use reset_index(drop=True)")
    matrix = _Matrix(values, kind, frame.index.tolist())
    return _as_edges(matrix, wants, argument) if kind == "graph" else matrix


def _as_edges(item: Converted | _Matrix, wants: Wants, argument: str) -> Converted:
    """Convert a matrix that is a graph, for a file that it shares or that names its nodes."""
    if isinstance(item, Converted):
        return item
    values = item.values
    rows, columns = values.shape
    could_be_edges = not is_sparse(values) and rows != columns and (rows == 2 or columns in (2, 3))
    if could_be_edges and not (wants.is_bipartite and np.isin(values, (0, 1)).all()):
        edges = values.T if rows == 2 else values
        if not np.isfinite(edges[:, :2]).all() or (edges[:, :2] != np.round(edges[:, :2])).any():
            raise InputError(f'{argument} has edges whose ends are no whole numbers: give kind="points"')
        weights = edges[:, 2] if edges.shape[1] == 3 else None
        return from_pairs(((int(u), int(v)) for u, v in edges[:, :2].tolist()), weights, wants, argument)
    nodes = item.row_names or range(rows)
    first_column = 0
    if wants.is_bipartite:
        nodes = [("left", row) for row in nodes] + [("right", column) for column in item.row_names or range(columns)]
        first_column = rows
    else:
        _need_square(values.shape, argument)
    if is_sparse(values):
        entries = values.tocoo()
        at_rows, at_columns = entries.row, entries.col
        cells = as_numbers(entries.data, argument)
    else:
        at_rows, at_columns = np.nonzero(values)
        cells = values[at_rows, at_columns]
    return from_entries(nodes, at_rows, first_column + at_columns, cells, wants, argument)


def sparse_arrays(matrix: Any, argument: str) -> dict[str, Any]:
    """Return the arrays of compressed rows, as ``scipy.sparse.save_npz`` names them."""
    data = as_numbers(matrix.data, argument)
    return {"indptr": matrix.indptr, "indices": matrix.indices, "shape": matrix.shape, "data": data}


def _send_sparse(call: Call, matrix: _Matrix, wants: Wants, argument: str) -> Sent:
    arrays = sparse_arrays(matrix.values, argument)
    rows, columns = matrix.values.shape
    entries = arrays["data"]
    is_unweighted_graph = matrix.kind == "graph" and rows == columns and wants.weight is None
    if not (is_unweighted_graph and len(entries) < 2**31 and 0 < entries.min() and entries.max() < np.inf):
        return Sent(call.save(argument, arrays), NumberedNodes(rows))
    # Every entry is an edge, so the engine needs only these two, and can keep them as they are.
    pattern = {name: arrays[name].astype(np.int32, copy=False) for name in ("indptr", "indices")}
    return Sent(call.save(argument, pattern), NumberedNodes(rows), dropped(wants, bool((entries != 1).any())))


def _send_matrix(call: Call, matrix: _Matrix, wants: Wants, argument: str) -> Sent:
    if is_sparse(matrix.values):
        return _send_sparse(call, matrix, wants, argument)
    rows, columns = matrix.values.shape
    if matrix.kind == "graph" and columns in (2, 3) and rows not in (2, columns):
        # Each row is an edge, which the engine need not guess.
        call.options["columns"] = "1,2"
    elif matrix.kind == "graph" and rows != 2:
        _need_square((rows, columns), argument)
    if matrix.row_names is None:
        are_edges = matrix.kind == "graph" and rows != columns
        return Sent(call.save(argument, matrix.values), NumberedNodes(None if are_edges else rows))
    nodes = ObjectNodes(matrix.row_names)
    return Sent(call.save(argument, {"features": matrix.values, NAMES_ARRAY: text_array(nodes.names)}), nodes)


def _send_graphs(call: Call, graphs: Sequence[Converted], arguments: Sequence[str]) -> list[Sent]:
    is_numbered = all(_is_numbered(item.graph.nodes) for item in graphs)
    named = [] if is_numbered else [ObjectNodes(item.graph.nodes, is_ordered=item.is_ordered) for item in graphs]
    for item, argument in zip(graphs, arguments, strict=True):
        _check(item.graph, argument)
    names = None if is_numbered else [name for nodes in named for name in nodes.names]
    file = call.save("data", graph_arrays([item.graph for item in graphs], names))
    return [
        Sent(file, NumberedNodes(len(item.graph.nodes)) if is_numbered else named[i], item.notices)
        for i, item in enumerate(graphs)
    ]


def _is_numbered(nodes: Sequence[Any]) -> bool:
    return isinstance(nodes, range) and nodes == range(len(nodes))


def _check(graph: Graph, argument: str) -> None:
    """Check the shapes, since the arrays of all graphs are joined."""
    if np.ndim(graph.edges) != 2 or np.shape(graph.edges)[1] != 2:
        raise InputError(f"the edges of {argument} have the shape {np.shape(graph.edges)}: give each two ends")
    if graph.lengths is not None and graph.lengths.size != len(graph.edges):
        raise InputError(f"{argument} has {graph.lengths.size} weights for {len(graph.edges)} edges: give each one")


def graph_arrays(graphs: Sequence[Graph], names: Iterable[str] | None) -> dict[str, Any]:
    """Return the arrays of a file of counted graphs."""
    arrays = {
        "num_nodes_list": np.array([len(graph.nodes) for graph in graphs]),
        "num_edges_list": np.array([len(graph.edges) for graph in graphs]),
        "edge_index": np.concatenate([graph.edges for graph in graphs]).T,
    }
    lengths = [graph.lengths.ravel() for graph in graphs if graph.lengths is not None]
    if lengths:
        arrays["edge_weight"] = np.concatenate(lengths)
    if names is not None:
        arrays[NAMES_ARRAY] = text_array(names)
    return arrays


def send_pairs(call: Call, pairs: Any, nodes: Nodes) -> str:
    """Send pairs of nodes, in their order and with their repeats."""
    if is_path(pairs):
        return path_for_engine(pairs)
    rows = named_pairs(pairs, nodes, "pairs")
    if not rows:
        raise InputError("pairs is empty: give one at least")
    graph = from_pairs(rows, None, Wants(), "pairs").graph
    return call.save("pairs", graph_arrays([graph], map(str, graph.nodes)))


def named_pairs(pairs: Any, nodes: Nodes, argument: str) -> list[list[str]]:
    """Return the engine's names of pairs of nodes."""
    if is_a(pairs, "pandas", "DataFrame"):
        # One array of both columns would make floats of integers.
        pairs = pairs.astype(object)
    if hasattr(pairs, "__array__"):
        pairs = as_array(pairs).tolist()
    rows = without_tensors(pairs) if isinstance(pairs, Iterable) else [pairs]
    if not all(isinstance(row, list | tuple | np.ndarray) and len(row) == 2 for row in rows):
        raise InputError(f"{argument} must have two nodes in each row; transpose an edge_index")
    return [[nodes.name(node) for node in without_tensors(row)] for row in rows]
