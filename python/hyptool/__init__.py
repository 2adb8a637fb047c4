"""Exact Gromov δ-hyperbolicity, the geometry of data, hyperbolic embeddings and networks.

>>> import hyptool, networkx as nx
>>> hyptool.delta(nx.grid_2d_graph(6, 6)).delta
5.0

Each function runs the command of the same name, which this package carries. They share these arguments:

data
    A networkx or igraph graph, a SciPy sparse matrix, a pandas table, a PyTorch Geometric ``Data``, a NumPy
    array, a torch tensor, a list of edges, a `Graph`, or the path of a file in any format that the command reads.
kind
    ``"graph"``, ``"points"``, ``"distances"`` or ``"correlations"``. Only an array that could be several
    of these needs it, and a file that is no graph.
metric
    The distance of points: ``"euclidean"``, ``"angular"`` or ``"poincare"``.
weighted, weight
    Edges have length 1 unless ``weighted=True``. ``weight`` names the attribute or column of the lengths,
    if that is not ``"weight"``.
timeout
    Seconds, or a time such as ``"10m"``. What there is by then is returned, with a `Notice`.
progress
    True, False, or a function that takes a line of text. By default a long call shows a line on a
    terminal and in a notebook.
**options
    Any other flag of the command, with underscores for dashes: ``seed=2``, ``threads=4``, ``memory="4GiB"``,
    ``knn=10``. ``hyptool delta --help`` lists them.

Bad input raises `InputError`, which is a ValueError. Ctrl-C raises `Interrupted`, which has the result so far.
"""

from importlib.metadata import version as _version

from ._embeddings import Embedding, Picture, embed
from ._errors import Error, InputError, Interrupted, LimitError, Notice
from ._generators import generate
from ._graph import Graph, InnerNode
from ._measures import Delta, Report, Tree, delta, report, tree
from ._networks import Comparison, Model, Prediction, compare, predict, train
from ._result import Result

__version__ = _version("hyptool")

__all__ = [
    "Comparison", "Delta", "Embedding", "Error", "Graph", "InnerNode", "InputError", "Interrupted", "LimitError",
    "Model", "Notice", "Picture", "Prediction", "Report", "Result", "Tree",
    "compare", "delta", "embed", "generate", "predict", "report", "train", "tree",
]  # fmt: skip
