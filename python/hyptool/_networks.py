"""train, predict and compare."""

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ._call import AnyPath, Row, calling
from ._errors import InputError
from ._inputs import is_path, path_for_engine, send_pairs
from ._libraries import IGNORED_WEIGHTS
from ._measures import Interval, Kind, Measurement, Metric, own_measurement
from ._node_data import send_data_set
from ._nodes import NAMES_ARRAY, Nodes, texts
from ._process import Progress
from ._result import Outcome, Result, WithPage
from ._splits import load_splits, send_link_split


class Scores(Outcome):
    """The scores of a network, as fractions."""

    model: str
    curvature: float | None
    """c, for curvature −c. A win at c near 0 is no evidence for curvature."""
    accuracy: float | None
    balanced_accuracy: float | None
    macro_f1: float | None
    majority_accuracy: float | None
    """That of always guessing the commonest class."""


class Prediction(Scores):
    """What `predict` returns. Its scores are those of the test nodes, or else of all with a label."""

    _shown = ("model", "rows", "accuracy")

    nodes: list[Hashable]
    """Your nodes, or the names of images, in the order of the rows."""
    classes: list[Hashable]
    """Empty for a model of links."""
    labels: np.ndarray
    """Each node's likeliest class."""
    probabilities: np.ndarray
    """A row for each node, and a column for each class. For a model of links, one number for each pair."""
    embeddings: np.ndarray | None
    """For a model of graphs, each node's last hidden layer."""
    rows: int
    scored: int
    scored_set: str
    partial: bool


class Model(Scores):
    """What `train` returns: a network, and its scores on the test set as means over the runs."""

    _shown = ("model", "task", "accuracy", "roc_auc", "curvature")

    task: str
    roc_auc: float | None = None
    average_precision: float | None = None
    accuracy_sd: float | None = None
    validation_accuracy: float | None
    by_run: list[Any]
    splits: list[dict[Any, Any]] | None = None
    """With ``write_split=True``, that of each run, as ``split`` or ``link_split`` takes it."""

    _stored: bytes
    _classes: Nodes

    def predict(self, data: Any = None, **options: Any) -> Prediction:
        """Apply the model, as `hyptool.predict` does."""
        return predict(self, data, **options)

    def save(self, path: AnyPath) -> None:
        """Write the safetensors file that `predict` and the command read."""
        Path(path).expanduser().write_bytes(self._stored)


class AtDimension(Result):
    """The mean test scores of both sides at one dimension."""

    dim: int
    hyperbolic: float
    euclidean: float
    advantage: Interval
    """Above 0 it favours the hyperbolic model."""
    verdict: str
    curvature: float | None
    nearly_flat: bool


class Comparison(WithPage):
    """What `compare` returns. docs/compare.md describes each attribute."""

    _shown = ("task", "verdict", "explanation")

    verdict: Literal["hyperbolic", "euclidean", "no difference"] | None
    explanation: str | None
    task: str
    score: str
    by_dim: list[AtDimension]
    breakpoint_dim: int | None
    measurement: Measurement | None
    mean_delta: float | None


def train(
    model: str,
    data: Any = None,
    *,
    features: Any = None,
    labels: Any = None,
    split: Any = None,
    link_split: Any = None,
    write_split: bool | AnyPath | None = None,
    task: Literal["classify", "link"] | None = None,
    runs: int | None = None,
    timeout: float | str | None = None,
    progress: Progress = None,
    **options: Any,
) -> Model:
    """Train a network to classify nodes or to predict links, and score it on held-out data.

    ``help(hyptool)`` describes the shared arguments.

    Args:
        model: One that ``hyptool train --help`` lists, such as ``"hypgcn"`` or ``"gcn"``. ``"hypmlp"`` and
            ``"mlp"`` need no graph, only features. ``"hypvgg"`` takes a folder of images.
        data: A graph, or the path or name of a data set. PyTorch Geometric's ``Data`` brings its x, y and masks.
        features: A row of numbers for each node, dense or sparse. This and the next two are in the order of
            the graph's nodes, or a dict or pandas object with the nodes as keys, or the name of a node attribute.
        labels: Each node's class, or None or NaN.
        split: ``"train"``, ``"val"`` or ``"test"`` for each node, or a dict of those three masks.
            By default each class is divided 60/20/20.
        link_split: For ``task="link"``, a dict with pairs of nodes under ``"train"``, ``"val"``, ``"test"``, or
            ``"test_negatives"`` and its like; what it lacks is drawn. A list has such a dict for each run.
        write_split: True keeps each run's split in the result's ``splits``. A path writes them to a CSV file.
        runs: Trains so many times. The result holds the run with the best validation score.
    """
    options.update(task=task, runs=runs, timeout=timeout, progress=progress)
    with calling(options) as call:
        sent, classes = send_data_set(call, data, features, labels, split)
        stored = call.folder / "model"
        splits = call.folder / "splits.csv"
        call.options["link_split"] = send_link_split(call, link_split, sent.nodes)
        call.options["write_split"] = splits if write_split is True else write_split or None
        call.run(["train", model], sent.files, output=stored)

        def build(row: Row) -> Model:
            result = Model(row | {"data": row["data"] if sent.is_path else None})
            result._stored = stored.read_bytes()
            result._classes = classes
            if splits.exists():
                result.splits = load_splits(splits, sent.nodes)
            return result

        return call.one("model", build, _for_a_network(sent.notices), needs=stored)


def predict(
    model: Model | AnyPath,
    data: Any = None,
    *,
    features: Any = None,
    labels: Any = None,
    split: Any = None,
    pairs: Any = None,
    coordinates: Literal["ball", "poincare", "tangent"] | None = None,
    **options: Any,
) -> Prediction:
    """Apply a model, or the file of one, to data of the kind that it was trained on.

    Args:
        data, features, labels, split: As for `train`. Labels and a split serve only for the scores.
        pairs: For a model of links, the pairs of nodes to judge.
        coordinates: Those of ``embeddings``: the model's own ball, the unit Poincaré ball, or the tangent space.
    """
    if not isinstance(model, Model) and not is_path(model):
        raise InputError(f"model is of the type {type(model).__name__}: give the result of train, or a path")
    with calling(options | {"coordinates": coordinates}) as call:
        if isinstance(model, Model):
            file, known_classes = call.save("model", model._stored), model._classes
        else:
            file, known_classes = path_for_engine(model), None
        sent, classes = send_data_set(call, data, features, labels, split, known_classes)
        if pairs is not None:
            call.options["pairs"] = send_pairs(call, pairs, sent.nodes)
        arrays = call.folder / "prediction.npz"
        call.run(["predict"], [file, *sent.files], output=arrays)
        notices = _for_a_network(sent.notices)
        return call.one("rows", lambda row: _prediction_of(row, arrays, sent.nodes, known_classes or classes), notices)


def _for_a_network(notices: Sequence[str]) -> list[str]:
    return ["ignored the weights, which no network uses" if notice == IGNORED_WEIGHTS else notice for notice in notices]


def _prediction_of(row: Row, path: Path, nodes: Nodes, classes: Nodes) -> Prediction:
    result = Prediction(row | {"output": None})
    with np.load(path) as arrays:
        names = texts(arrays[NAMES_ARRAY])
        order = nodes.order(names)
        result.nodes = [nodes.node(names[i]) for i in order]
        result.classes = [classes.node(name) for name in texts(arrays["classes"])]
        result.embeddings = arrays["embeddings"][order] if "embeddings" in arrays else None
        result.probabilities = arrays["probabilities"]
        result.labels = arrays["labels"]
    if result.classes:
        result.probabilities = result.probabilities[order]
        result.labels = _as_vector(result.classes)[result.labels[order]]
    return result


def _as_vector(items: Sequence[Hashable]) -> np.ndarray:
    """NumPy would make text of 1 beside "a", and a row of a tuple."""
    if len(set(map(type, items))) == 1 and np.isscalar(items[0]):
        return np.array(items)
    return np.fromiter(items, dtype=object)


def compare(
    data: Any = None,
    *,
    task: Literal["classify", "link", "distortion"] | None = None,
    features: Any = None,
    labels: Any = None,
    split: Any = None,
    link_split: Any = None,
    dims: Sequence[int] | None = None,
    runs: int | None = None,
    output: AnyPath | None = None,
    kind: Kind | None = None,
    metric: Metric | None = None,
    timeout: float | str | None = None,
    progress: Progress = None,
    **options: Any,
) -> Comparison:
    """Find out whether a hyperbolic model beats its Euclidean twin on your data.

    Both get the same splits, seeds and number of trials. A notebook shows the result as a page.
    ``help(hyptool)`` describes the shared arguments.

    Args:
        task: By default ``"classify"`` if there are labels, and else ``"distortion"`` of held-out distances.
        features, labels, split, link_split: As for `train`. Points with labels need no graph.
        dims: The dimensions to compare at: by default 2, 4, 8 and 16.
        runs: The number of seeds, by default 10.
        output: A folder that keeps each job's result, so that the same call goes on after a stop.
    """
    options.update(task=task, dims=dims, runs=runs, kind=kind, metric=metric, timeout=timeout, progress=progress)
    with calling(options) as call:
        sent, _ = send_data_set(call, data, features, labels, split)
        call.options["link_split"] = send_link_split(call, link_split, sent.nodes)
        if sent.file and not sent.is_path:
            # Under any other name, the engine would say that it has not looked for labels in the file.
            sent.file = str(Path(sent.file).rename(f"{sent.file}.npz"))
        folder = call.folder / "comparison" if output is None else Path(output).expanduser()
        call.run(["compare"], sent.files, output=folder)

        def build(row: Row) -> Comparison:
            if row["measurement"] is not None:
                own_measurement(row["measurement"], sent)
            result = Comparison(row)
            result._read_page(folder / "report.html")
            return result

        return call.one("by_dim", build, sent.notices)
