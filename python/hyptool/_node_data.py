"""Hands features, labels and splits to the engine, each row under its node's name."""

from collections.abc import Hashable, Iterator, Mapping, Sequence, ValuesView
from typing import Any

import numpy as np

from ._call import Call
from ._errors import InputError
from ._graph import Graph
from ._inputs import Sent, canonical, is_path, path_for_engine, send, sparse_arrays
from ._libraries import as_array, as_numbers, is_a, is_gap, is_sparse, without_tensors
from ._nodes import NAMES_ARRAY, Classes, Nodes, NumberedNodes, ObjectNodes, text_array

PARTS = ("train", "val", "test")


def send_data_set(
    call: Call, data: Any, features: Any, labels: Any, split: Any, known_classes: Nodes | None = None
) -> tuple[Sent, Nodes]:
    """Send a graph and what is known of its nodes. Return it with the classes, which have names as nodes do.

    Classes that a model knows keep their names.
    """
    if data is None:
        keys, _ = _by_node(features)
        sent = Sent("", NumberedNodes() if keys is None else ObjectNodes(keys))
    else:
        sent = send(call, data)
    own_features, own_labels, own_split = _carried_by(data)
    features = _attribute(data, own_features if features is None else features, "features")
    labels = _attribute(data, own_labels if labels is None else labels, "labels")
    split = _attribute(data, own_split if split is None else split, "split")

    classes = known_classes.copy() if isinstance(known_classes, Classes) else Classes()
    if features is not None:
        call.options["features"] = _send_features(call, features, sent.nodes)
    if labels is not None:
        call.options["labels"] = send_column(call, "labels", labels, sent.nodes, classes)
    if isinstance(split, Mapping) and not all(isinstance(part, str) or is_gap(part) for part in split.values()):
        call.options["split"] = _send_masks(call, split, sent.nodes)
    elif split is not None:
        call.options["split"] = send_column(call, "split", split, sent.nodes, Nodes())
    return sent, classes if classes.objects else Nodes()


def _carried_by(data: Any) -> tuple[Any, Any, Any]:
    if isinstance(data, Graph):
        return data.features, data.labels, data.split
    if not is_a(data, "torch_geometric.data", "Data"):
        return None, None, None
    masks = {part: data[f"{part}_mask"] for part in PARTS if f"{part}_mask" in data}
    # The y of a graph among many is about all of it.
    labels = data.y if data.y is not None and np.shape(data.y)[:1] == (data.num_nodes,) else None
    return data.x, labels, masks or None


def _attribute(data: Any, value: Any, argument: str) -> Any:
    """Look up a string among the attributes of a graph's nodes."""
    if not isinstance(value, str):
        return value
    found: Any
    if is_a(data, "networkx", "Graph"):
        found = {node: item for node, item in data.nodes(data=value) if item is not None}
    elif is_a(data, "igraph", "Graph"):
        found = data.vs[value] if value in data.vertex_attributes() else None
    else:
        return value
    if not found:
        raise InputError(f"{argument} is {value!r}, and no node has that attribute; for a file, give a pathlib.Path")
    return found


def _by_node(value: Any) -> tuple[Sequence[Hashable] | None, Any]:
    """Split a dict or a pandas object into its nodes and its rows. Other rows are in the order of the nodes."""
    if isinstance(value, Mapping):
        return list(value), list(value.values())
    if is_a(value, "pandas", "Series", "DataFrame"):
        return value.index.tolist(), value
    return None, value


def _row_names(keys: Sequence[Hashable] | None, rows: int, nodes: Nodes, argument: str) -> dict[str, np.ndarray]:
    """Return the array that names the rows, or none if row i is node i."""
    if keys is not None:
        return {NAMES_ARRAY: text_array(nodes.name(key, is_new=True) for key in keys)}
    miscount = f"{argument} has {rows} rows for {nodes.count} nodes: give one for each, or a dict"
    if not isinstance(nodes, ObjectNodes):
        # The engine would take further rows for nodes without edges.
        if nodes.count is not None and rows > nodes.count:
            raise InputError(miscount)
        return {}
    names = nodes.names[: nodes.count]
    are_numbers = all(name.isdecimal() for name in names)
    if not nodes.is_ordered and are_numbers:
        return {}
    numbers = [str(row) for row in range(len(names))]
    if not nodes.is_ordered or names != numbers and set(names) == set(numbers):
        raise InputError(
            f"it is open which node each row of {argument} belongs to, since the nodes are not listed in order: "
            "give a dict or a pandas object with the nodes as its keys"
        )
    if rows != len(names):
        raise InputError(miscount)
    return {NAMES_ARRAY: text_array(names)}


def _send_features(call: Call, features: Any, nodes: Nodes) -> str:
    if is_path(features):
        return path_for_engine(features)
    keys, rows = _by_node(features)
    rows = canonical(rows) if is_sparse(rows) else as_numbers(rows, "features")
    if rows.ndim not in (1, 2):
        raise InputError(f"features has the shape {rows.shape}: give a row for each node")
    arrays = sparse_arrays(rows, "features") if is_sparse(rows) else {"features": rows}
    return call.save("features", arrays | _row_names(keys, rows.shape[0], nodes, "features"))


def send_column(
    call: Call, argument: str, column: Any, nodes: Nodes, classes: Nodes, order: Sequence[Hashable] | None = None
) -> str:
    """Send a value for each node, such as its class. None and NaN are no value.

    The order, if there is one, is that of the nodes in a column without keys.
    """
    if is_path(column):
        return path_for_engine(column)
    keys, cells = _by_node(column)
    if is_a(cells, "pandas", "Series", "DataFrame"):
        cells = cells.astype(object).where(cells.notna(), None)
    elif is_a(cells, "pandas.api.extensions", "ExtensionArray") or isinstance(cells, Iterator | ValuesView):
        cells = list(cells)
    elif is_a(cells, "networkx.classes.reportviews", "DiDegreeView", "NodeDataView"):
        keys, cells = _by_node(dict(cells))
    if not isinstance(cells, list | tuple):
        cells = as_array(cells)
        if cells.ndim == 0 or cells.size != len(cells):
            raise InputError(f"{argument} has the shape {cells.shape}: give one value for each node, as argmax does")
        cells = cells.ravel().tolist()
    try:
        words = ["" if is_gap(cell) else classes.name(cell, is_new=True) for cell in without_tensors(cells)]
    except (TypeError, InputError) as error:
        raise InputError(f"{argument} must have one value for each node: {error}") from None
    if keys is None and order is not None:
        if len(order) != len(words):
            raise InputError(f"{argument} has {len(words)} values for {len(order)} nodes: give one for each, or a dict")
        keys = order
    name = "split" if argument == "split" else "labels"
    return call.save(argument, {name: text_array(words)} | _row_names(keys, len(words), nodes, argument))


def _send_masks(call: Call, split: Mapping[str, Any], nodes: Nodes) -> str:
    if any(is_a(mask, "pandas", "Series") for mask in split.values()):
        raise InputError('split has Series as masks: give one Series of "train", "val" and "test" instead')
    advice = 'split must have "train", "val" or "test" for each node, or masks of booleans under those three keys'
    try:
        masks = {f"{part}_mask": as_array(mask) for part, mask in split.items()}
    except ValueError:
        raise InputError(advice) from None
    if split.keys() - PARTS or any(mask.dtype != bool or mask.ndim == 0 for mask in masks.values()):
        raise InputError(advice)
    rows = len(next(iter(masks.values())))
    return call.save("split", masks | _row_names(None, rows, nodes, "split"))
