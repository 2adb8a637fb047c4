"""delta, report and tree, which take one input or a list of them."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, Literal, TypeVar, overload

from ._call import AnyPath, Call, Row, calling
from ._graph import Graph, InnerNode, load_graph
from ._inputs import Sent, as_list, path_for_engine, send, send_all
from ._process import Progress
from ._result import Outcome, Result, WithPage

Kind = Literal["graph", "points", "distances", "correlations"]
Metric = Literal["euclidean", "angular", "poincare"]
T = TypeVar("T")

_PAGE = "report.html"


class Component(Result):
    """The largest component of a graph, or all points."""

    nodes: int
    edges: int
    delta: float
    upper_bound: float
    diameter: float | None
    relative_delta: float | None
    """2δ / diameter, from 0 for a tree to 1."""


class Measurement(Result):
    """δ, as the largest four-point value in any component. Some papers quote twice that."""

    _shown = ("delta", "exact", "upper_bound", "witness", "nodes", "edges")

    delta: float
    """The largest value found: δ itself if ``exact``, and else a proven lower bound."""
    exact: bool
    upper_bound: float
    witness: list[Hashable]
    """Four of your nodes that attain ``delta``; empty if it is 0."""
    nodes: int
    edges: int
    components: int
    largest_component: Component
    size_weighted_delta: float | None
    sampled_from: int | None = None
    """With ``sample``, the number of points that it was drawn from. All else describes the sample."""
    file: str | None
    seconds: float | None


class Delta(Measurement, Outcome):
    """What `delta` returns."""


class Interval(Result):
    """An estimate, with its 95% interval."""

    value: float
    low: float
    high: float


class Fit(Result):
    """How well one geometry gives the distances."""

    model: str
    dim: int | None
    error: float
    """The root-mean-square error over the mean distance, with its 95% interval ``low`` to ``high``."""
    low: float
    high: float
    curvature: float | None


class WitnessPair(Result):
    """Two of the witness's nodes, and in a graph a shortest path between them."""

    source: Hashable
    target: Hashable
    distance: float
    path: list[Hashable] | None = None


class Report(WithPage):
    """What `report` returns. docs/report.md describes each attribute, and docs/statistics.md each figure."""

    _shown = ("geometry", "verdict", "explanation")

    geometry: Literal["tree", "hyperbolic", "flat", "spherical", "none"] | None
    verdict: Literal["more tree-like", "less tree-like", "like chance"] | None
    explanation: str | None
    measurement: Measurement
    fits: list[Fit] | None
    witness_distances: list[WitnessPair] | None
    mean: Interval | None
    """The mean four-point value."""
    sampled_max: float | None
    base_point: Hashable | None
    base_point_delta: float | None
    suggested_curvature: float | None
    null_model: Any
    rewiring: Any
    batches: Any
    scale_curve: list[Any] | None
    distribution: list[Any] | None
    partial: bool


class TreeErrors(Result):
    """The gaps between distances in a tree and in the data."""

    mean_error: float | None
    rms_error: float | None
    max_error: float | None
    distortion: float | None
    """The mean of the error over the distance."""


class Tree(TreeErrors, Outcome):
    """What `tree` returns."""

    _shown = ("graph", "mean_error", "max_error", "max_error_floor")

    graph: Graph
    """The tree, with lengths. It has your nodes first, and then each `InnerNode`."""
    nodes: int
    inner_nodes: int
    max_error_floor: float | None
    """δ/2. No tree has a smaller ``max_error``."""
    delta: float | None
    delta_exact: bool
    neighbour_joining: TreeErrors | None
    sampled: bool
    partial: bool


def own_measurement(row: Row, sent: Sent) -> Row:
    """Put the user's nodes in the place of their names, and forget a temporary file."""
    row["witness"] = [sent.nodes.node(name) for name in row["witness"] or ()]
    if not sent.is_path:
        row["file"] = row["format"] = None
    return row


def _measure(
    command: str,
    data: Any,
    options: dict[str, Any],
    key: str,
    build: Callable[[Row, Sent, Call], T],
    own: Callable[[Call], dict[str, Any]] = lambda call: {},
) -> T | list[T]:
    """Run a command on one input with our own options, or on several without. A row with the key is a result."""
    data, is_several = as_list(data)
    if is_several and not data:
        return []
    with calling(options) as call:
        if is_several or call.options.keys() & {"group_by", "window"} and "select" not in call.options:
            all_sent = send_all(call, data if is_several else [data])
            is_collection = not all_sent[0].is_path and all_sent[0].file == all_sent[-1].file
            call.run([command], [all_sent[0].file] if is_collection else [sent.file for sent in all_sent])
            return _results(call, all_sent, is_collection, key, build)
        sent = send(call, data)
        call.run([command], [sent.file], **own(call))
        if call.rows and "group" in call.rows[0]:
            return _results(call, [sent], False, key, build)
        return call.one(key, lambda row: build(row, sent, call), sent.notices)


def _results(
    call: Call, all_sent: list[Sent], is_collection: bool, key: str, build: Callable[[Row, Sent, Call], T]
) -> list[T]:
    """Match each row with its input: by its group in our collection of graphs, or else by its file."""
    by_file = {sent.file: sent for sent in all_sent}
    results, subjects = [], []
    for row in call.rows:
        sent = by_file.get(row.get("file", ""), all_sent[0])
        subject = f"{sent.file}, group {row['group']}" if "group" in row else sent.file
        if is_collection and ("group" in row or len(all_sent) == 1):
            position = int(row.pop("group", 1)) - 1
            sent, subject = all_sent[position], f"data[{position}]"
        row["notices"][:0] = sent.notices
        subjects.append(subject)
        results.append(build(row, sent, call) if key in row else None)
    return call.many(results, subjects)


@overload
def delta(data: list[Any] | Iterator[Any], **options: Any) -> list[Delta]: ...
@overload
def delta(data: Any, **options: Any) -> Delta: ...
def delta(
    data: Any,
    *,
    kind: Kind | None = None,
    metric: Metric | None = None,
    weighted: bool | None = None,
    weight: str | None = None,
    timeout: float | str | None = None,
    gap: float | None = None,
    sample: int | None = None,
    progress: Progress = None,
    **options: Any,
) -> Delta | list[Delta]:
    """Compute the exact δ of a graph, of points or of distances.

    A list of inputs is measured in one process and gives a list, as does a file of several graphs.
    ``help(hyptool)`` describes the shared arguments.

    Args:
        timeout: Ends the search with proven bounds, and ``exact`` false.
        gap: Ends it once the bounds are at most this far apart.
        sample: Measures only so many random points, which gives a lower bound for them all.

    >>> delta([("a", "b"), ("b", "c"), ("c", "d"), ("d", "a")])
    Delta(delta=1.0, exact=True, upper_bound=1.0, witness=['a', 'b', 'c', 'd'], nodes=4, edges=4)
    """
    options.update(kind=kind, metric=metric, weighted=weighted, weight=weight, timeout=timeout, progress=progress)
    options.update(gap=gap, sample=sample)
    return _measure("delta", data, options, "delta", lambda row, sent, _: Delta(own_measurement(row, sent)))


@overload
def report(data: list[Any] | Iterator[Any], **options: Any) -> list[Report]: ...
@overload
def report(data: Any, **options: Any) -> Report: ...
def report(
    data: Any,
    *,
    kind: Kind | None = None,
    metric: Metric | None = None,
    weighted: bool | None = None,
    weight: str | None = None,
    timeout: float | str | None = None,
    sample: int | None = None,
    progress: Progress = None,
    **options: Any,
) -> Report | list[Report]:
    """Say which geometry the data has: tree, hyperbolic, flat, spherical or none.

    It fits each to the distances of all points, or of a graph's largest component, and sets the fits against
    matched noise. A notebook shows the result as a page, which ``save`` writes. A list of inputs gives a list of
    reports without pages. ``help(hyptool)`` describes the shared arguments.

    Args:
        timeout: The search for δ gets half of it, or else a minute. 0 lets it finish.
        sample: The points whose δ is measured: by default all of up to 4,096, or else 2,048.
    """
    options.update(kind=kind, metric=metric, weighted=weighted, weight=weight, timeout=timeout, progress=progress)
    options.update(sample=sample)
    return _measure("report", data, options, "measurement", _report_of, lambda call: {"html": call.folder / _PAGE})


def _report_of(row: Row, sent: Sent, call: Call) -> Report:
    node = sent.nodes.node
    row["file"] = own_measurement(row["measurement"], sent)["file"]
    if row["base_point"] is not None:
        row["base_point"] = node(row["base_point"])
    for pair in row["witness_distances"] or ():
        pair.update({"from": node(pair["from"]), "to": node(pair["to"])})
        if pair.get("path"):
            pair["path"] = [node(name) for name in pair["path"]]
    result = Report(row)
    result._read_page(call.folder / _PAGE)
    return result


def tree(
    data: Any,
    *,
    kind: Kind | None = None,
    metric: Metric | None = None,
    weighted: bool | None = None,
    weight: str | None = None,
    objective: Literal["mean", "rms", "max"] | None = None,
    output: AnyPath | None = None,
    timeout: float | str | None = None,
    progress: Progress = None,
    **options: Any,
) -> Tree:
    """Fit the nearest tree to a graph, points or distances, and say how near it is.

    ``help(hyptool)`` describes the shared arguments.

    Args:
        objective: The error to make small. The default is the mean absolute error.
        output: Also writes the tree to this file: Newick as ``.nwk``, a picture as ``.svg``, or a graph.
    """
    options.update(kind=kind, metric=metric, weighted=weighted, weight=weight, timeout=timeout, progress=progress)
    options.update(objective=objective)
    with calling(options) as call:
        sent = send(call, data)
        arrays = call.folder / "tree.npz"
        if output is None:
            call.run(["tree"], [sent.file], output=arrays)
        else:
            call.run(["tree"], [sent.file], output=path_for_engine(output), also=arrays)

        def build(row: Row) -> Tree:
            graph = load_graph(arrays)
            own = [sent.nodes.node(str(name)) for name in graph.nodes[: row["nodes"]]]
            graph.nodes = own + [InnerNode(i + 1) for i in range(len(graph.nodes) - len(own))]
            if not sent.is_path:
                row["file"] = row["format"] = None
            return Tree(row | {"graph": graph, "output": None if output is None else row.get("output")})

        return call.one("mean_error", build, sent.notices, needs=arrays)
