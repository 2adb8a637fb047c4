"""Time one of networkx's generators, and print one JSON line. The flags are those of hyptool generate."""

import argparse
import json
import os
import time

import networkx as nx


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=["ba", "nws", "sbm"])
    for flag in ("--nodes", "--attach", "--neighbors", "--blocks"):
        parser.add_argument(flag, type=int)
    for flag in ("--p", "--p-in", "--p-out"):
        parser.add_argument(flag, type=float)
    args = parser.parse_args()
    start = time.perf_counter()
    match args.model:
        case "ba":
            graph = nx.barabasi_albert_graph(args.nodes, args.attach, seed=1)
        case "nws":
            graph = nx.newman_watts_strogatz_graph(args.nodes, args.neighbors, args.p, seed=1)
        case _:
            graph = nx.planted_partition_graph(args.blocks, args.nodes // args.blocks, args.p_in, args.p_out, seed=1)
    built = time.perf_counter()
    nx.write_edgelist(graph, os.devnull, data=False)
    seconds = {"build_seconds": built - start, "wall_seconds": time.perf_counter() - start}
    print(json.dumps({"edges": graph.number_of_edges(), **seconds}))


if __name__ == "__main__":
    main()
