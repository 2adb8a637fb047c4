"""The engine knows nodes by names, which are text. These classes turn the user's objects into names, and back."""

import functools
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ._errors import InputError

# An array of names has room for the longest in each.
_LONGEST_NAME = 200

# The arrays that the engine reads and writes are described in docs/input.md.
NAMES_ARRAY = "node_names_list"


class Nodes:
    """The nodes of a file, which are their names."""

    count: int | None = None
    """How many the data has, if that is known. Features and labels may name more."""

    def node(self, name: str) -> Hashable:
        """Return the node that the engine means."""
        return name

    def name(self, node: Hashable, *, is_new: bool = False) -> str:
        """Return the engine's name of a node. With is_new, it need not be known yet."""
        return node if isinstance(node, str) and node else _spelled(node)

    def order(self, names: Sequence[str]) -> Sequence[int]:
        """Return the positions of the engine's rows, in the order that the user expects."""
        return range(len(names))


class NumberedNodes(Nodes):
    """The rows of an array, or the numbers in an array of edges."""

    def __init__(self, count: int | None = None) -> None:
        self.count = count

    def node(self, name: str) -> Hashable:
        return int(name) if name.removeprefix("-").isdecimal() else name

    def order(self, names: Sequence[str]) -> Sequence[int]:
        numbers = {row: node for row, node in enumerate(map(self.node, names)) if isinstance(node, int)}
        return sorted(numbers, key=numbers.__getitem__) if len(numbers) == len(names) else range(len(names))


class ObjectNodes(Nodes):
    """Any objects. A name is what ``str`` gives, as far as that is fit to print and tells them apart."""

    def __init__(self, objects: Sequence[Hashable], *, is_ordered: bool = True) -> None:
        self.objects = list(objects)
        self.count = len(self.objects)
        # The nodes of a table of edges have no order that a user would know.
        self.is_ordered = is_ordered
        self.names = [_spelled(node) for node in self.objects]
        if len(set(self.names)) < len(self.names):
            self._tell_apart()

    def _tell_apart(self) -> None:
        counts = Counter(self.names)
        taken = {name for name, count in counts.items() if count == 1}
        for position, (node, name) in enumerate(zip(self.objects, self.names, strict=True)):
            if counts[name] > 1:
                # So 1 and "1" get the same names whichever comes first.
                name = _unused(repr(name) if isinstance(node, str) else name, taken, position)
                self.names[position] = name
                taken.add(name)

    @functools.cached_property
    def _position_of_name(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.names)}

    @functools.cached_property
    def _position_of_node(self) -> dict[Hashable, int]:
        return {node: position for position, node in enumerate(self.objects)}

    def node(self, name: str) -> Hashable:
        position = self._position_of_name.get(name)
        # Features may add numbered nodes to a table of edges, and a model may know further classes.
        if position is None:
            return int(name) if name.isdecimal() and self._are_integers else name
        return self.objects[position]

    def name(self, node: Hashable, *, is_new: bool = False) -> str:
        if not isinstance(node, Hashable):
            raise InputError(f"{node!r} cannot be a node or a class, since it is of the type {type(node).__name__}")
        if node not in self._position_of_node:
            if not is_new:
                raise InputError(f"the data has no node {node!r}")
            name = _unused(self._new_name(node), self._position_of_name, len(self.names))
            self._position_of_node[node] = self._position_of_name[name] = len(self.names)
            self.objects.append(node)
            self.names.append(name)
        return self.names[self._position_of_node[node]]

    def _new_name(self, node: Hashable) -> str:
        return _spelled(node)

    @functools.cached_property
    def _are_integers(self) -> bool:
        return all(isinstance(node, int | np.integer) for node in self.objects)

    def order(self, names: Sequence[str]) -> Sequence[int]:
        rows = range(len(names))
        if self.is_ordered:
            return sorted(rows, key=lambda row: self._position_of_name.get(names[row], len(names)))
        if all(name.isdecimal() for name in names):
            return sorted(rows, key=lambda row: int(names[row]))
        return rows


class Classes(ObjectNodes):
    """The classes of labels, which get their names as they come."""

    def __init__(self) -> None:
        super().__init__([])

    def copy(self) -> "Classes":
        """Return the same classes under the same names, to which others may be added."""
        same = Classes()
        for item in self.objects:
            same.name(item, is_new=True)
        return same

    def _new_name(self, node: Hashable) -> str:
        name = _spelled(node)
        # In a file these mean no label, or another spelling of one.
        is_respelled = re.fullmatch(r"(?i)#?n/?a|<na>|nan|null|none|\?|-1|-?\d+[.,]\d*(e.*)?|'.*", name)
        return f"({name})" if isinstance(node, str) and is_respelled else name


def _spelled(node: Hashable) -> str:
    # To Python 1.0 is 1, and pandas makes floats of a column of integers that has a gap.
    name = str(int(node)) if isinstance(node, float | np.floating) and node.is_integer() else str(node)
    return (name if name and name.isprintable() else repr(name))[:_LONGEST_NAME]


def _unused(name: str, taken: set[str] | Mapping[str, int], position: int) -> str:
    while name in taken:
        name += f"#{position}"
    return name


def text_array(names: Iterable[str]) -> np.ndarray:
    """Return names as an array of UTF-8, which is a quarter the size of NumPy's own text."""
    return np.array([name.encode() for name in names], dtype=bytes)


def texts(array: Any) -> list[str]:
    """Return the names that the engine wrote, which are bytes if a file's were not UTF-8."""
    return [name if isinstance(name, str) else name.decode(errors="replace") for name in array.tolist()]
