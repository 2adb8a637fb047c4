"""Print the elapsed and processor seconds of calls of the package and of its command. Usage: PACKED-EDGES PLAIN-EDGES"""

import json
import resource
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable

import networkx as nx
import numpy as np
import scipy.sparse

import hyptool
from _hyptool_command import ENGINE


def command(file: str) -> float:
    return float(json.loads(subprocess.check_output([ENGINE, "delta", "--json", file]))["delta"])


def clocks() -> np.ndarray:
    """Return the elapsed time, and the processor time of this process and its children."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return np.array([time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime])


def main() -> None:
    packed, plain = sys.argv[1:]
    ids, ends = np.unique(np.loadtxt(plain, dtype=np.int64), return_inverse=True)
    rows, columns = ends.reshape(-1, 2).T.astype(np.int32)
    half = scipy.sparse.coo_array((np.ones(len(rows)), (rows, columns)), shape=(len(ids), len(ids)))
    matrix = (half + half.T).tocsr()
    sizes = np.random.default_rng(1).integers(10, 41, size=10_000).tolist()
    small = [nx.gnm_random_graph(size, size * 3 // 2, seed=seed) for seed, size in enumerate(sizes)]

    seconds = defaultdict(list)

    def timed(name: str, call: Callable[[], float]) -> float:
        before = clocks()
        result = call()
        seconds[name].append((clocks() - before).tolist())
        return result

    # They take turns, so that drift affects all.
    for _ in range(41):
        deltas = {
            timed("packed", lambda: command(packed)),
            timed("plain", lambda: command(plain)),
            timed("matrix", lambda: hyptool.delta(matrix).delta),
        }
        if len(deltas) > 1:
            sys.exit(f"the calls disagree on δ: {deltas}")
    for _ in range(3):
        timed("small", lambda: len(hyptool.delta(small)))
    print(json.dumps(seconds))


if __name__ == "__main__":
    main()
