"""embed, and the queries of its result."""

import functools
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ._call import AnyPath, Call, Row, calling
from ._inputs import send, send_pairs
from ._measures import Kind, Metric
from ._node_data import send_column
from ._nodes import Nodes
from ._process import Progress
from ._result import Outcome


@dataclass(frozen=True)
class Picture:
    """A picture, which a notebook shows."""

    format: Literal["svg", "png"]
    content: bytes = field(repr=False)

    def _repr_svg_(self) -> str | None:
        return self.content.decode() if self.format == "svg" else None

    def _repr_png_(self) -> bytes | None:
        return self.content if self.format == "png" else None


class Embedding(Outcome):
    """What `embed` returns. docs/embedding.md describes the scores.

    It holds the points exactly, as the command's files do. ``coordinates`` has them as floats.
    """

    _shown = ("method", "dim", "map", "mean_rank", "spearman", "distortion")

    nodes: list[Hashable]
    """Your nodes, in the order of the rows of ``coordinates``."""
    method: str
    space: str
    dim: int
    radius: float
    map: float | None
    mean_rank: float | None
    spearman: float | None
    greedy_success: float | None
    distortion: float | None
    scale: float | None
    """Distances in the embedding are about this many times those in the data."""
    holdout: Any = None
    partial: bool

    _stored: bytes
    _names: Nodes
    _order: Sequence[int]

    def _ask(self, call: Call, command: str, *names: str, **own: Any) -> None:
        call.run(["embedding", command], [call.save("embedding", self._stored), *names], **own)

    @functools.cached_property
    def coordinates(self) -> np.ndarray:
        """A row for each of ``nodes``, in the Poincaré ball of curvature −1 unless the space is Euclidean.

        If floats cannot hold the points, this raises an `InputError` that says what `export` can give instead.
        """
        return self.export()

    def export(self, coordinates: Literal["poincare", "polar", "lorentz", "halfspace"] | None = None) -> np.ndarray:
        """Return a row for each of ``nodes``, from which every distance comes out right to 0.01 or better."""
        with calling({"coordinates": coordinates}) as call:
            array = call.folder / "coordinates.npy"
            self._ask(call, "export", output=array)
            return call.one("rows", lambda _: np.asarray(np.load(array)[self._order]))

    def distances(self, pairs: Any) -> np.ndarray:
        """Return the distance of each pair of nodes. These are right however far out the points lie."""
        with calling({}) as call:
            self._ask(call, "distance", pairs=send_pairs(call, pairs, self._names))
            return call.one("distance", lambda _: np.array([row["distance"] for row in call.rows], dtype=float))

    def nearest(self, node: Hashable, count: int = 10) -> list[tuple[Hashable, float]]:
        """Return the nodes that are nearest to one, each with its distance."""
        with calling({"count": count}) as call:
            self._ask(call, "nearest", self._names.name(node))
            return call.one("id2", lambda _: [(self._names.node(r["id2"]), float(r["distance"])) for r in call.rows])

    def plot(
        self, output: AnyPath | None = None, *, color: Any = None, center: Hashable | None = None, **options: Any
    ) -> Picture:
        """Draw an embedding of dimension 2 as a map.

        Args:
            output: Also writes the picture to this file, which ends in ``.svg`` or ``.png``.
            color: A class or a number for each node: a dict, a Series, or in the order of ``nodes``.
            center: The node to put in the middle.
            **options: Such as ``labels=20`` or ``view="disk"``.
        """
        with calling(options) as call:
            if center is not None:
                call.options["center"] = self._names.name(center)
            if color is not None:
                call.options["color"] = send_column(call, "color", color, self._names, Nodes(), self.nodes)
            file = call.folder / "map.svg" if output is None else Path(output).expanduser()
            self._ask(call, "plot", output=file)
            is_png = file.suffix.lower() == ".png"
            return call.one("nodes", lambda _: Picture("png" if is_png else "svg", file.read_bytes()))

    def save(self, path: AnyPath) -> None:
        """Write the file that ``hyptool embedding`` reads. Nodes are stored by their names, as ``str`` gives them."""
        Path(path).expanduser().write_bytes(self._stored)


def embed(
    data: Any,
    *,
    dim: int | None = None,
    hierarchy: bool | None = None,
    method: Literal["map", "family", "rsgd", "nested", "sarkar"] | None = None,
    holdout: float | None = None,
    kind: Kind | None = None,
    metric: Metric | None = None,
    weighted: bool | None = None,
    weight: str | None = None,
    timeout: float | str | None = None,
    progress: Progress = None,
    **options: Any,
) -> Embedding:
    """Place the nodes of a graph or a hierarchy, or points, in hyperbolic space, and score the result.

    ``help(hyptool)`` describes the shared arguments.

    Args:
        dim: The dimension, by default 2.
        hierarchy: Each edge leads from a child to its parent, or with ``parent_first=True`` the other way.
        method: By default ``"map"`` for a graph, and ``"family"`` for a hierarchy.
        holdout: Hides this share of the edges, and scores how well the embedding finds them.
    """
    options.update(kind=kind, metric=metric, weighted=weighted, weight=weight, timeout=timeout, progress=progress)
    options.update(dim=dim, hierarchy=hierarchy, method=method, holdout=holdout)
    with calling(options) as call:
        sent = send(call, data)
        stored = call.folder / "embedding"
        call.run(["embed"], [sent.file], output=stored)

        def build(row: Row) -> Embedding:
            result = Embedding(row | {"file": row["file"] if sent.is_path else None, "output": None, "nodes": None})
            names = _names_in(stored)
            result._stored = stored.read_bytes()
            result._names = sent.nodes
            result._order = sent.nodes.order(names)
            result.nodes = [sent.nodes.node(names[i]) for i in result._order]
            return result

        return call.one("method", build, sent.notices, needs=stored)


def _names_in(embedding: Path) -> list[str]:
    with calling({"progress": False}) as call:
        call.run(["embedding", "nodes"], [str(embedding)])
        if call.rows:
            # That a result is partial has been said already.
            call.rows[0]["notices"].clear()
        return call.one("names", lambda row: list(row["names"]))
