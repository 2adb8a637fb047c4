"""Print the four-point value of four nodes of a weighted graph, of points in the Poincaré ball, or of a matrix."""

import json
import sys

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist


def main() -> None:
    reading, path, corners = sys.argv[1], sys.argv[2], [int(name) for name in sys.argv[3:]]
    if reading == "graph":
        edges = np.loadtxt(path)
        ends = edges[:, :2].astype(np.int32).T
        size = int(ends.max()) + 1
        graph = coo_array((edges[:, 2], (ends[0], ends[1])), shape=(size, size)).tocsr()
        d = dijkstra(graph, directed=False, indices=corners)[:, corners]
    elif reading == "poincare":
        points = np.load(path)[corners]
        # Near the rim, 1 − ‖x‖² loses digits. That moves all three sums alike.
        room = np.sqrt(1 - (points**2).sum(axis=1))
        d = 2 * np.arcsinh(cdist(points, points) / np.outer(room, room))
    else:
        d = np.load(path)[np.ix_(corners, corners)]
    _, middle, largest = sorted([d[0, 1] + d[2, 3], d[0, 2] + d[1, 3], d[0, 3] + d[1, 2]])
    print(json.dumps({"delta": (largest - middle) / 2, "longest": d.max()}))


if __name__ == "__main__":
    main()
