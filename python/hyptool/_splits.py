"""Splits of links on their way to the engine, and the splits that it has used on their way back."""

import csv
import io
import re
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

from ._call import Call
from ._errors import InputError
from ._inputs import is_path, named_pairs, path_for_engine
from ._node_data import PARTS
from ._nodes import Nodes

# Each key of a split of links, with its cells in the columns edge and split of the table in docs/data.md.
_CELLS = {part: ("1", part) for part in PARTS} | {f"{part}_negatives": ("0", part) for part in PARTS}
_KEYS = {cells: key for key, cells in _CELLS.items()}

# The engine puts an apostrophe before a name that a spreadsheet would run.
_GUARD = re.compile(r"^'(?='*(?!-[0-9]*\Z)[-=+@\t\r])")


def send_link_split(call: Call, link_split: Any, nodes: Nodes) -> str | None:
    """Send a dict of pairs, or a list of such dicts."""
    if link_split is None:
        return None
    if is_path(link_split):
        return path_for_engine(link_split)
    splits = link_split if isinstance(link_split, list | tuple) else [link_split]
    if not splits or not all(isinstance(split, Mapping) and split.keys() <= _CELLS.keys() for split in splits):
        raise InputError(f"link_split must be a path, or a dict with pairs of nodes under some of {list(_CELLS)}")
    table = io.StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_ALL)
    writer.writerow(["id1", "id2", "edge", *(f"split{i + 1}" for i in range(len(splits)))])
    for position, split in enumerate(splits):
        for key, pairs in split.items():
            edge, part = _CELLS[key]
            parts = [part if i == position else "none" for i in range(len(splits))]
            writer.writerows([u, v, edge, *parts] for u, v in named_pairs(pairs, nodes, f"link_split[{key!r}]"))
    return call.save("link_split", table.getvalue().encode())


def load_splits(path: Path, nodes: Nodes) -> list[dict[Any, Any]]:
    """Load the split of each run, in the form that ``split`` or ``link_split`` takes."""

    def node(cell: str) -> Hashable:
        return nodes.node(_GUARD.sub("", cell))

    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        headings, *rows = csv.reader(file)
    columns = [column for column, heading in enumerate(headings) if heading.startswith("split")]
    if "edge" not in headings:
        return [{node(row[0]): row[column] for row in rows if row[column] in PARTS} for column in columns]
    splits: list[dict[Any, Any]] = [{key: [] for key in _CELLS} for _ in columns]
    for row in rows:
        pair = node(row[0]), node(row[1])
        for split, column in zip(splits, columns, strict=True):
            if row[column] in PARTS:
                split[_KEYS[row[2], row[column]]].append(pair)
    return splits
