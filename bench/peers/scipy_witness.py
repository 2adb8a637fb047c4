"""Print the four-point value of four nodes, by SciPy's searches of a graph whose nodes are numbers."""

import json
import sys

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path


def main() -> None:
    path, corners = sys.argv[1], [int(name) for name in sys.argv[2:]]
    ends = np.load(path) if path.endswith(".npy") else np.loadtxt(path, dtype=np.int32).T
    size = int(ends.max()) + 1
    graph = coo_array((np.ones(ends.shape[1]), (ends[0], ends[1])), shape=(size, size)).tocsr()
    d = shortest_path(graph, directed=False, unweighted=True, indices=corners)[:, corners]
    _, middle, largest = sorted([d[0, 1] + d[2, 3], d[0, 2] + d[1, 3], d[0, 3] + d[1, 2]])
    print(json.dumps({"delta": (largest - middle) / 2}))


if __name__ == "__main__":
    main()
