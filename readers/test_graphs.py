"""Each reader must get the edges, names and weights of the graphs that hyptool writes."""

import ast
import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import igraph
import networkx as nx
import pandas as pd
import scipy.io

from program import REFUSED, FolderTest, output, run

# An edge's ends, and its weight or None.
Edge = tuple[str, str, float | None]


@dataclass
class Graph:
    edges: list[Edge]
    isolated: list[str] = field(default_factory=list)

    def names(self) -> list[str]:
        return list(dict.fromkeys([name for a, b, _ in self.edges for name in (a, b)] + self.isolated))

    def is_weighted(self) -> bool:
        return any(weight is not None for _, _, weight in self.edges)


def graph_of(nodes: Iterable[Any], edges: Iterable[tuple[Any, Any, Any]]) -> Graph:
    """Puts a graph in the one order in which graphs are compared. Repeated edges stay."""
    rows: list[Edge] = [(min(str(a), str(b)), max(str(a), str(b)), w and float(w)) for a, b, w in edges]
    return Graph(sorted(rows), sorted(set(map(str, nodes)) - set(Graph(rows).names())))


def from_networkx(g: Any) -> Graph:
    return graph_of(g, g.edges(data="weight"))


def from_igraph(g: Any) -> Graph:
    key = next((key for key in ("name", "id") if key in g.vs.attributes()), None)
    names = g.vs[key] if key else range(g.vcount())
    return graph_of(names, [(names[e.source], names[e.target], e.attributes().get("weight")) for e in g.es])


def unguarded(name: str) -> str:
    """Takes off the apostrophe that keeps a spreadsheet from running a name."""
    return re.sub(r"^'(?='*[-=+@\t])", "", name)


def from_pandas(path: Path) -> Graph:
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    rows = list(zip(table["source"], table["target"], table.get("weight", [None] * len(table))))
    return graph_of(map(unguarded, table["source"]), [(unguarded(a), unguarded(b), w) for a, b, w in rows if a != b])


def from_scipy(path: Path) -> Graph:
    """Takes the names from the comments, which SciPy skips, so that the rows can be compared."""
    text = path.read_text(encoding="utf-8")
    matrix = scipy.io.mmread(path, spmatrix=False)
    quoted = re.findall(r"^% node \d+: (.*)$", text, re.MULTILINE)
    names = [ast.literal_eval(name) for name in quoted] or range(1, matrix.shape[0] + 1)
    weights = [None] * matrix.nnz if text.split()[3] == "pattern" else matrix.data
    return graph_of(names, [(names[a], names[b], w) for a, b, w in zip(matrix.row, matrix.col, weights) if a < b])


READERS: dict[str, dict[str, Callable[[Path], Graph]]] = {
    "edgelist": {
        "read_edgelist": lambda path: from_networkx(nx.read_edgelist(path, data=[("weight", float)])),
        "read_weighted_edgelist": lambda path: from_networkx(nx.read_weighted_edgelist(path)),
        "split at spaces": lambda path: from_networkx(nx.read_weighted_edgelist(path, delimiter=" ")),
        "Read_Ncol": lambda path: from_igraph(igraph.Graph.Read_Ncol(str(path), directed=False)),
    },
    "csv": {"read_csv": from_pandas},
    "graphml": {
        "read_graphml": lambda path: from_networkx(nx.read_graphml(path)),
        "Read_GraphML": lambda path: from_igraph(igraph.Graph.Read_GraphML(str(path))),
    },
    "dot": {
        "nx_pydot": lambda path: from_networkx(nx.nx_pydot.read_dot(path)),
        "nx_agraph": lambda path: from_networkx(nx.nx_agraph.read_dot(path)),
    },
    "mtx": {"mmread": from_scipy},
}

HELD_BY_ALL = [
    *["a", "é", "😀", "\ufeffa", "a,b", "a;b", "a:b", "a%", "a'b", "a\\b", "a\\\\", "\\n", "a&b", "&amp;", "<a>"],
    *["(a", "[a]", "{}", "```", "a--b", "//a", "/*a", "-", "-1", "-1.5", "7", "na", "x" * 16_000],
]

# Each name has the formats that refuse it. No other may.
REFUSED_BY = {
    **dict.fromkeys(HELD_BY_ALL, ""),
    **dict.fromkeys(["#a", "C#", "# isolated: x", "a b", " a", "a ", "a\tb", "a\xa0b", "a\u2028b"], "edgelist"),
    **dict.fromkeys(["=a", "-a", "+a", "@a", "'=a", "NA", "null", "None", "nan"], ""),
    **dict.fromkeys(["%a", '"a"', 'a"b', '"', "a\\", "x" * 20_000], "dot"),
    " a&b ": "edgelist",
    "a\x7f": "edgelist",
    "a\x01": "edgelist graphml",
    "#N/A": "edgelist",
    "a\nb": "edgelist csv",
    "a\rb": "edgelist csv dot",
}

WEIGHTS = [1.5, 2.0, 1 / 3, 0.1 + 0.2, 1e-7, 1e21, 1e-300, 1e300, 0.00012345678901234567]


class GraphTest(FolderTest):
    def check(self, graph: Graph, refusing: str = "") -> None:
        source = self.folder / "in.json"
        nodes = [{"id": name} for name in graph.names()]
        links = [{"source": a, "target": b} | ({"weight": w} if w else {}) for a, b, w in graph.edges]
        source.write_text(json.dumps({"nodes": nodes, "links": links}))
        flags = ["--weighted"] if graph.is_weighted() else []
        want = graph_of(graph.isolated, graph.edges)
        for form, readers in READERS.items():
            path = self.folder / f"out.{form}"
            result = run("convert", source, path, *flags)
            with self.subTest(form, graph=ascii(graph)[:100]):
                self.assertEqual(result.returncode == REFUSED, form in refusing.split(), result.stderr)
            if result.returncode == REFUSED:
                continue
            for label, read in readers.items():
                with self.subTest(label, graph=ascii(graph)[:100]):
                    self.assertEqual(read(path), Graph(want.edges) if form == "edgelist" else want)
            with self.subTest(f"hyptool, from {form}", graph=ascii(graph)[:100]):
                output("convert", path, self.folder / "back.mtx", *flags)
                self.assertEqual(from_scipy(self.folder / "back.mtx"), want)

    def test_names(self) -> None:
        for name, refusing in REFUSED_BY.items():
            # The name is at the start of one row, and at the end of another.
            self.check(Graph([("p", name, None), (name, "q", None), ("q", "r", None)]), refusing)

    def test_names_beside_weights(self) -> None:
        self.check(Graph([("hub", name, 2.5) for name in HELD_BY_ALL], ["alone"]))

    def test_weights(self) -> None:
        self.check(Graph([("hub", f"n{i}", weight) for i, weight in enumerate(WEIGHTS)]))

    def test_first_edge_like_headings(self) -> None:
        for a, b in [("source", "target"), ("graph", "{"), ("node", "edge"), ("*Vertices", "2"), ("p", "edge")]:
            self.check(Graph([(a, b, None), ("x", "y", None)]))

    def test_isolated_nodes(self) -> None:
        self.check(Graph([("a", "b", None)], ["z", "5", "two words", "#c", "é"]))
        self.check(Graph([("1", "2", 0.5)], ["3", "4"]))
        self.check(Graph([("a", "b", None)], ["graph"]), "dot")

    def test_columns_of_numbers(self) -> None:
        self.check(Graph([("1.0", "2.0", None), ("2.0", "0.5", None)]))
        self.check(Graph([("1", "123456789012345678901234567890", None), ("1", "-3", None)]))
        self.check(Graph([("a", "007", None), ("a", "b", None)]))
        self.check(Graph([("007", "8", None)]))
        self.check(Graph([("1", "1.0", None)]), "csv")

    def test_generated_edge_list(self) -> None:
        path, whole = self.folder / "g.edgelist", self.folder / "g.graphml"
        for destination in (path, whole):
            output("generate", "gnm", "--nodes", "200", "--edges", "80", "-o", destination)
        want = from_networkx(nx.read_graphml(whole))
        self.assertGreater(len(want.isolated), 0)
        readers = READERS["edgelist"] | {
            "defaults": lambda path: from_networkx(nx.read_edgelist(path)),
            "Read_Edgelist": lambda path: from_igraph(igraph.Graph.Read_Edgelist(str(path), directed=False)),
            "pandas": lambda path: from_networkx(nx.from_pandas_edgelist(pd.read_csv(path, sep=" ", header=None), 0, 1)),
        }
        for label, read in readers.items():
            with self.subTest(label):
                got = read(path)
                self.assertEqual(got.edges, want.edges)
                self.assertLessEqual(set(got.isolated), set(want.isolated))
