"""Maps of networks, scored by peers/score_map.py and set beside the best figures of three other tools."""

import resource
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from measure import BENCH, HYPTOOL, Command, Run, Target, print_heading, print_row, run

SCORER: Command = [sys.executable, BENCH / "peers" / "score_map.py"]
# The edges that the scorer hides depend on the order of the rows. The peers' figures go with networkx's order.
# It runs in a process of its own, since a child's peak memory counts its parent's.
LARGEST_COMPONENT = """
import sys, networkx as nx
graph = nx.read_edgelist(sys.argv[1])
nx.write_edgelist(graph.subgraph(max(nx.connected_components(graph), key=len)), sys.argv[2], data=False)
"""


@dataclass(frozen=True)
class Scores:
    routing: float
    precision: float
    auc: float


# The best of Mercator, CLOVE and the embedder of Bläsius et al. in each measure, by the same scorer.
# They were measured once, elsewhere: this script does not run those tools.
PEERS = {
    "bio-diseasome": Scores(routing=0.33, precision=0.85, auc=0.981),
    "bio-yeast": Scores(routing=0.22, precision=0.77, auc=0.895),
    "cora": Scores(routing=0.20, precision=0.63, auc=0.923),
    "airport": Scores(routing=0.80, precision=0.57, auc=0.991),
    "power-grid": Scores(routing=0.02, precision=0.72, auc=0.960),
    "as20000102": Scores(routing=0.78, precision=0.71, auc=0.962),
}
AUC_MARGIN = 0.005


def embed(edges: Path, *flags: str | Path) -> Run:
    """Run the whole command, scoring included. The seconds are the processor's."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    result = run([HYPTOOL, "embed", edges, *flags, "--json"])
    return replace(result, seconds=spent() - before)


def score(edges: Path, *flags: str | Path) -> tuple[dict[str, float], Run]:
    """Map a graph, export it as a user would, and hand it to the scorer."""
    stored, points = edges.with_suffix(".emb"), edges.with_suffix(".csv")
    result = embed(edges, "-o", stored)
    run([HYPTOOL, "embedding", "export", stored, "--coordinates", "poincare", "-o", points, "--json"])
    return run([*SCORER, edges, points, *flags]).output, result


def compare(name: str, source: Path, folder: Path) -> list[Target]:
    edges = folder / f"{name}.txt"
    subprocess.run([sys.executable, "-c", LARGEST_COMPONENT, source, edges], check=True)
    whole, result = score(edges)
    subprocess.run([*SCORER, edges, "--split", folder / name], check=True)
    held_out, _ = score(folder / f"{name}.train", "--held-out", folder / f"{name}.test")
    ours = Scores(routing=whole["greedy_success"], precision=whole["map"], auc=held_out["auc"])
    best = PEERS[name]
    print_row(
        name,
        f"{result.output['nodes']:,}",
        f"{ours.routing:.2f} ({best.routing:.2f})",
        f"{ours.precision:.2f} ({best.precision:.2f})",
        f"{ours.auc:.3f} ({best.auc:.3f})",
        f"{whole['stretch']:.2f}",
        f"{result.seconds:.1f}",
    )
    return [
        Target(f"{name}: greedy routing", ours.routing, best.routing),
        Target(f"{name}: MAP", ours.precision, best.precision),
        Target(f"{name}: ROC AUC in %", 100 * ours.auc, round(100 * (best.auc - AUC_MARGIN), 1)),
    ]


def maps(data: Path) -> list[Target]:
    """Score the six graphs, and time the default against rsgd and on a large graph."""

    def graph(name: str) -> Path:
        return data / "graphs" / f"{name}.edgelist.gz"

    print_heading("Graph", "Nodes", "Routing (best peer)", "MAP", "ROC AUC", "Stretch", "Processor seconds")
    with tempfile.TemporaryDirectory() as folder:
        targets = [target for name in PEERS for target in compare(name, graph(name), Path(folder))]

    print_heading("Graph", "Method", "Routing", "MAP", "Processor seconds", "MB")

    def timed(name: str, method: str) -> Run:
        result = embed(graph(name), "--method", method)
        scores = (f"{result.output[key]:.2f}" for key in ("greedy_success", "map"))
        print_row(name, method, *scores, f"{result.seconds:.1f}", f"{result.megabytes:.0f}")
        return result

    quick, slow, large = timed("as20000102", "map"), timed("as20000102", "rsgd"), timed("com-dblp", "map")
    return [
        *targets,
        Target("as20000102: rsgd's processor time over the map's", slow.seconds / quick.seconds, 10),
        Target("com-dblp: five minutes over its processor time", 300 / large.seconds, 1),
        Target("com-dblp: 4 GB over its memory", 4000 / large.megabytes, 1),
    ]
