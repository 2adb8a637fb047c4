"""generate."""

from typing import Any

from ._call import calling
from ._graph import Graph, load_graph


def generate(model: str, *, seed: int | None = None, **options: Any) -> Graph:
    """Make a seeded graph, whose nodes are numbered from 0. A seed gives the same graph in every release.

    ============= ==============================================================================
    ``ba``        ``nodes``, ``attach``
    ``nws``       ``nodes``, ``neighbors``, ``p``
    ``sbm``       ``nodes``, ``blocks``, ``p_in``, ``p_out``; or ``sizes``, ``probabilities``. It has ``labels``
    ``tree``      ``nodes``, ``extra_edges``
    ``balanced``  ``depth``, ``branching``
    ``grid``      ``rows``, ``columns``
    ``cycle``     ``nodes``
    ``gnm``       ``nodes``, ``edges``
    ``hrg``       ``nodes``, ``degree``, ``exponent``, ``temperature``. It has ``coordinates``
    ``treedepth`` ``depth``, ``branching``, ``features``. It has ``features``, ``labels`` and ``split``
    ============= ==============================================================================

    >>> generate("grid", rows=3, columns=4)
    Graph(12 nodes, 17 edges)
    """
    with calling(options | {"seed": seed}) as call:
        arrays = call.folder / "graph.npz"
        call.run(["generate", model], output=arrays)
        return call.one("nodes", lambda _: load_graph(arrays))
