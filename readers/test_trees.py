"""Biopython must find every node in the Newick that hyptool writes, at the distances that hyptool has scored."""

import itertools
import json
from typing import Any

import networkx as nx
import numpy as np
from Bio import Phylo

from program import REFUSED, FolderTest, output, run

NAMES = [
    *["a b", " a", "a_b", "it's", "a''b", "a'", '"a"', "(a)", "[a]", "a]", "a:1", "a,b", "a;", "a\tb", "a\\b", "a\\"],
    *["a \\\\", "é😀", "7", "1.5", "nan", "inner1", "x#H1"],
]


def read_trees(path: Any) -> list[Any]:
    with path.open(encoding="utf-8") as file:
        return list(Phylo.parse(file, "newick"))


class TreeTest(FolderTest):
    def save(self, graph: Any) -> Any:
        path = self.folder / "in.json"
        path.write_text(json.dumps(nx.node_link_data(graph, edges="links")))
        return path

    def check(self, graph: Any, *flags: str) -> dict[str, Any]:
        """Measures the written trees against networkx's distances, and returns what hyptool printed."""
        path = self.folder / "out.nwk"
        printed: dict[str, Any] = json.loads(output("tree", self.save(graph), "-o", path, "--json", *flags))
        distances = dict(nx.all_pairs_dijkstra_path_length(graph))
        names, pairs = [], []
        for tree in read_trees(path):
            tips = tree.get_terminals()
            names.append(sorted(tip.name for tip in tips))
            pairs += [(tree.distance(a, b), distances[a.name][b.name]) for a, b in itertools.combinations(tips, 2)]
        self.assertCountEqual(names, [sorted(component) for component in nx.connected_components(graph)])

        in_tree, in_data = np.array(pairs).T
        gaps = np.abs(in_tree - in_data)
        self.assertEqual(printed["pairs"], len(gaps))
        self.assertAlmostEqual(printed["mean_error"], gaps.mean(), places=10)
        self.assertAlmostEqual(printed["rms_error"], np.sqrt((gaps**2).mean()), places=10)
        self.assertAlmostEqual(printed["max_error"], gaps.max(), places=10)
        self.assertAlmostEqual(printed["distortion"], (gaps / in_data).mean(), places=10)
        return printed

    def test_names(self) -> None:
        for graph in nx.cycle_graph(NAMES), nx.path_graph(NAMES):
            self.check(graph)

    def test_objectives(self) -> None:
        for objective in "mean", "rms", "max":
            printed = self.check(nx.les_miserables_graph(), "--weighted", "--objective", objective)
            key = f"{objective}_error"
            self.assertLess(printed[key], printed["neighbour_joining"][key])

    def test_components_and_numbers_inside_a_tree(self) -> None:
        graph = nx.disjoint_union_all([nx.grid_2d_graph(4, 5), nx.balanced_tree(2, 3), nx.empty_graph(1), nx.path_graph(2)])
        self.check(nx.relabel_nodes(graph, str))

    def test_convert_names_inner_nodes(self) -> None:
        graph = nx.Graph()
        graph.add_weighted_edges_from([("a b", "it's", 0.1), ("it's", "[c]", 1e-7), ("[c]", "d_e", 3), ("[c]", "f", 1e21)])
        output("convert", self.save(graph), self.folder / "out.nwk", "--weighted")
        [tree] = read_trees(self.folder / "out.nwk")
        for a, b, weight in graph.edges(data="weight"):
            ends = [next(clade for clade in tree.find_clades() if clade.name == name) for name in (a, b)]
            self.assertEqual(tree.distance(*ends), weight)

    def test_names_that_biopython_misreads_are_told(self) -> None:
        for name, status, message in ("a b\\", REFUSED, "backslash"), ("'a", 0, "leading quote"), ("a\nb", 0, "line break"):
            result = run("tree", self.save(nx.path_graph([name, "x"])), "-o", self.folder / "out.nwk")
            self.assertEqual(result.returncode, status)
            self.assertIn(message, result.stderr)
