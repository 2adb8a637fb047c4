"""Every kind of input gives what the command gives on a text file of the same data."""

import itertools
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
import torch
from scipy.spatial.distance import cdist
from torch_geometric.data import Data

import hyptool

NODES = 40
RANDOM = np.random.default_rng(1)
# Nodes first appear in the order of their numbers, so that all kinds number them alike.
CHORDS = [(0, 17), (3, 30), (8, 21), (12, 39), (25, 33)]
EDGES = np.array([(i, i + 1) for i in range(NODES - 1)] + CHORDS)
LENGTHS = RANDOM.integers(1, 20, len(EDGES)) / 4
ROWS = [(u, v, w) for (u, v), w in zip(EDGES.tolist(), LENGTHS.tolist())]
UPPER = sp.coo_array((LENGTHS, EDGES.T), shape=(NODES, NODES))
MATRIX = (UPPER + UPPER.T).tocsr()
POINTS = (RANDOM.integers(-60, 60, size=(30, 5)) + 0.5) / 256
DISTANCES = cdist(POINTS, POINTS)


def networkx_graph(kind=nx.Graph):
    graph = kind()
    graph.add_weighted_edges_from(ROWS)
    return graph


def geometric_data():
    both = np.concatenate([EDGES, EDGES[:, ::-1]])
    return Data(edge_index=torch.tensor(both.T), edge_weight=torch.tensor(np.tile(LENGTHS, 2)), num_nodes=NODES)


GRAPHS = {
    "networkx": (networkx_graph(), {}),
    "networkx, directed": (networkx_graph(nx.DiGraph), {}),
    "networkx, multigraph": (networkx_graph(nx.MultiGraph), {}),
    "igraph": (igraph.Graph(NODES, EDGES.tolist(), edge_attrs={"weight": LENGTHS}), {}),
    "csr_array": (MATRIX, {}),
    "csc_matrix": (sp.csc_matrix(MATRIX), {}),
    "one triangle": (UPPER, {}),
    "lil_array": (MATRIX.tolil(), {}),
    "pandas": (pd.DataFrame(ROWS, columns=["source", "target", "weight"]), {}),
    "pandas, other headings": (pd.DataFrame(ROWS, columns=["a", "b", "weight"]), {}),
    "pandas, more columns": (pd.DataFrame(ROWS, columns=["a", "b", "weight"]).assign(c=1), {"columns": ("a", "b")}),
    "pandas, adjacency": (pd.DataFrame(MATRIX.toarray()).iloc[:, ::-1], {"kind": "graph"}),
    "PyG": (geometric_data(), {}),
    "dense": (MATRIX.toarray(), {"kind": "graph"}),
    "array of edges": (np.array(ROWS), {"kind": "graph"}),
    "list of edges": (ROWS, {"kind": "graph"}),
    "tensor": (torch.tensor(MATRIX.toarray(), requires_grad=True), {"kind": "graph"}),
    "sparse tensor": (torch.tensor(MATRIX.toarray()).to_sparse(), {}),
    "Graph": (hyptool.Graph(range(NODES), EDGES, LENGTHS), {}),
    "str": ("graph.txt", {}),
    "Path": (Path("graph.txt"), {}),
}

MATRICES = {
    "array": lambda values: values,
    "Fortran order": np.asfortranarray,
    "view": lambda values: np.repeat(values, 2, axis=1)[:, ::2],
    "lists": lambda values: values.tolist(),
    "list of rows": list,
    "tensor": lambda values: torch.tensor(values, requires_grad=True),
    "pandas": pd.DataFrame,
    "sparse": sp.csr_array,
    "path": lambda _: "matrix.txt",
}

# These say where the data came from, and how long it took.
INCIDENTAL = {"file", "format", "seconds", "embedding_seconds", "notices", "output"}
RENAMED = {"as": "kind", "from": "source", "to": "target"}
NODE_KEYS = {"witness", "base_point", "source", "target", "path"}


def figures(value, key=""):
    if isinstance(value, hyptool.Result):
        value = value.to_dict()
    if isinstance(value, dict):
        fields = {RENAMED.get(name, name): item for name, item in value.items() if name not in INCIDENTAL}
        return {name: figures(item, name) for name, item in fields.items()}
    if isinstance(value, list):
        return [figures(item, key) for item in value]
    return str(value) if key in NODE_KEYS else value


def write_graph():
    Path("graph.txt").write_text("source target weight\n" + "".join(f"{u} {v} {w}\n" for u, v, w in ROWS))


@pytest.mark.filterwarnings("ignore::hyptool.Notice")
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("name", GRAPHS)
def test_graphs_match_the_command(name, weighted, command):
    write_graph()
    data, options = GRAPHS[name]
    want = figures(command("delta", "graph.txt", f"--weighted={weighted}"))
    result = hyptool.delta(data, weighted=weighted, **options)
    assert figures(result) == want
    assert any("weighted=True" in notice for notice in result.notices) != weighted
    assert all(type(node) is (str if name in ("str", "Path") else int) for node in result.witness)
    assert [figures(one) for one in hyptool.delta([data, data], weighted=weighted, **options)] == [want, want]


@pytest.mark.filterwarnings("ignore:(read columns|took line 1)")
@pytest.mark.parametrize("name", ["networkx", "csr_array", "pandas", "PyG", "Path"])
def test_reports_and_trees_match_the_command(name, command):
    write_graph()
    data, _ = GRAPHS[name]
    want = command("report", "graph.txt", "--weighted", "--null-models", 2)
    assert figures(hyptool.report(data, weighted=True, null_models=2)) == figures(want)
    tree = figures(hyptool.tree(data, weighted=True))
    del tree["graph"]
    assert tree == figures(command("tree", "graph.txt", "--weighted"))


@pytest.mark.filterwarnings("ignore::hyptool.Notice")
@pytest.mark.parametrize("name", MATRICES)
@pytest.mark.parametrize(
    ("values", "options"),
    [
        (POINTS, {"kind": "points"}),
        (POINTS, {"kind": "points", "metric": "angular"}),
        (POINTS, {"kind": "points", "metric": "poincare"}),
        (POINTS, {"kind": "points", "knn": 3}),
        (DISTANCES, {"kind": "distances"}),
        (np.corrcoef(POINTS), {"kind": "correlations"}),
    ],
)
def test_matrices_match_the_command(name, values, options, command):
    np.savetxt("matrix.txt", values, fmt="%.17g")
    flags = [f"--{'as' if key == 'kind' else key}={value}" for key, value in options.items()]
    assert figures(hyptool.delta(MATRICES[name](values), **options)) == figures(command("delta", "matrix.txt", *flags))


def test_small_floats_and_edge_indices():
    want = hyptool.delta(POINTS).delta
    for data in POINTS.astype(np.float16), POINTS.astype(">f4"), torch.tensor(POINTS).bfloat16():
        assert hyptool.delta(data).delta == want
    want = hyptool.delta(nx.Graph(EDGES.tolist())).delta
    for data in MATRIX != 0, UPPER != 0:
        assert hyptool.delta(data).delta == want
    for data in EDGES, EDGES.T, torch.tensor(EDGES.T), EDGES.astype(str).astype(object), nx.Graph(EDGES.tolist()).edges:
        assert hyptool.delta(data, kind="graph").delta == want


def four_point_value(distance, a, b, c, d):
    sums = sorted([distance[a][b] + distance[c][d], distance[a][c] + distance[b][d], distance[a][d] + distance[b][c]])
    return (sums[2] - sums[1]) / 2


class Opaque:
    def __str__(self):
        return "the same"


ODD_NODES = [
    [1, "1", (1,), "(1,)"],
    ["", " ", "a\n", "a\0"],
    ["1", "'1'", 1, "1#2"],
    ["1.0", "2.0", "3.0", "4.0"],
    ["é", "e\u0301", "\udcff", b"\xff"],
    [1.5, frozenset([1]), True, "--as points"],
    ["x" * 300 + last for last in "abcd"],
    [Opaque() for _ in range(4)],
]


@pytest.mark.parametrize("nodes", ODD_NODES, ids=range(len(ODD_NODES)))
def test_results_hold_the_users_own_nodes(nodes):
    graph = nx.cycle_graph(nodes)
    result = hyptool.delta(graph)
    assert (result.nodes, result.delta) == (4, 1)
    assert {id(node) for node in result.witness} == {id(node) for node in nodes}
    report = hyptool.report(graph)
    assert report.base_point is nodes[0]
    assert all(nx.is_path(graph, pair.path) and pair.path[0] is pair.source for pair in report.witness_distances)
    assert set(hyptool.tree(graph).graph.nodes[:4]) == set(nodes)
    embedding = hyptool.embed(graph)
    assert embedding.nodes == nodes
    assert embedding.coordinates.shape == (4, 2)
    assert embedding.nearest(nodes[0], 1)[0][0] in (nodes[1], nodes[3])
    table = pd.DataFrame({"source": nodes, "target": nodes[1:] + nodes[:1]}, dtype=object)
    assert set(hyptool.delta(table).witness) == set(nodes)


def test_a_list_matches_brute_force():
    graphs = [nx.gnm_random_graph(9, edges, seed=edges) for edges in range(20)]
    graphs = [nx.relabel_nodes(graph, lambda node, i=i: (i, node)) for i, graph in enumerate(graphs)]
    for graph, result in zip(graphs, hyptool.delta(iter(graphs)), strict=True):
        distance = dict(nx.shortest_path_length(graph))
        sets = [four for part in nx.connected_components(graph) for four in itertools.combinations(part, 4)]
        assert result.delta == max((four_point_value(distance, *four) for four in sets), default=0)
        assert result.nodes == 9
        assert result.delta == 0 or four_point_value(distance, *result.witness) == result.delta


def test_lists_of_other_things():
    assert hyptool.delta([]) == []
    assert [one.delta for one in hyptool.delta([nx.cycle_graph(8)])] == [2]
    mixed = [nx.cycle_graph("abcd"), igraph.Graph.Ring(8), sp.csr_array((3, 3))]
    assert [(one.delta, one.nodes) for one in hyptool.delta(mixed)] == [(1, 4), (2, 8), (0, 3)]
    assert [one.nodes for one in hyptool.delta([POINTS, POINTS[:9]])] == [30, 9]
    lines = [nx.to_graph6_bytes(graph, header=False) for graph in (nx.cycle_graph(8), nx.path_graph(5))]
    Path("two.g6").write_bytes(b"".join(lines))
    assert [(one.group, one.delta) for one in hyptool.delta("two.g6")] == [("1", 2), ("2", 0)]
    assert [one.html for one in hyptool.report(["two.g6"])] == [None, None]


def test_names_of_rows_and_vertices():
    names = [f"p{i}" for i in range(len(POINTS))]
    want = [names[row] for row in hyptool.delta(POINTS).witness]
    assert hyptool.delta(pd.DataFrame(POINTS, index=names)).witness == want
    shuffled = pd.DataFrame(DISTANCES, index=names, columns=names)[sorted(names)]
    assert set(hyptool.delta(shuffled, kind="distances").witness) == set(want)
    assert set(hyptool.delta(igraph.Graph.TupleList(["ab", "bc", "cd", "da"])).witness) == set("abcd")


def test_repeated_entries_of_a_sparse_matrix_add_up():
    ring = sp.csr_array(([1, 1, 2, 2, 2], [1, 1, 2, 3, 0], [0, 2, 3, 4, 5]))
    assert hyptool.delta(ring, weighted=True).delta == 2
    assert ring.nnz == 5


def test_lengths_by_name_and_strengths():
    graph = nx.cycle_graph(4)
    nx.set_edge_attributes(graph, 4, "km")
    assert hyptool.delta(graph, weight="km").delta == 4
    assert hyptool.delta(graph, weight="km", length="inverse").delta == 0.25
    for table in nx.to_pandas_edgelist(graph), nx.to_pandas_edgelist(graph, "a", "b"):
        assert hyptool.delta(table, weight="km").delta == 4
    assert hyptool.delta(graph.edges(data="km"), kind="graph", weighted=True).delta == 4


def test_a_column_named_weight_makes_no_edges_of_points():
    table = pd.DataFrame(POINTS[:, :3], columns=["height", "age", "weight"])
    assert hyptool.delta(table).delta == hyptool.delta(POINTS[:, :3]).delta > 0


def test_a_file_may_have_any_name():
    for name in "-", "--json":
        Path(name).write_text("a b\nb c\nc d\nd a\n")
        assert hyptool.delta(name).delta == 1


def test_tensors_inside_lists_count_as_their_numbers():
    want = hyptool.delta(EDGES, kind="graph")
    result = hyptool.delta(list(zip(*torch.tensor(EDGES.T))), kind="graph")
    assert (result.nodes, result.delta, result.witness) == (NODES, want.delta, want.witness)
    points = torch.tensor(POINTS[:, :3], requires_grad=True)
    for data in list(points), list(points.bfloat16()), [list(row) for row in points]:
        assert hyptool.delta(data).delta == hyptool.delta(POINTS[:, :3]).delta
    assert hyptool.delta(points.to_sparse(), metric="angular").delta == hyptool.delta(points, metric="angular").delta


def test_weights_are_found_and_keys_are_none():
    ring = [(0, 1), (1, 2), (2, 3), (3, 0)]
    assert hyptool.delta(pd.DataFrame(ring, columns=["Source", "Target"]).assign(Weight=3), weighted=True).delta == 3
    assert hyptool.delta(pd.DataFrame([(3, *edge) for edge in ring]), weight=0, columns=(1, 2)).delta == 3
    with pytest.raises(ValueError, match="edges without 'weight'"):
        hyptool.delta(nx.MultiGraph(ring).edges, kind="graph", weighted=True)


@pytest.mark.parametrize("shape", [(2, 6), (6, 3), (5, 5), (6, 7)])
def test_two_kinds_of_node_stay_apart(shape):
    matrix = np.ones(shape, dtype=int) - np.eye(*shape, dtype=int)
    edges = np.argwhere(matrix)
    graph = nx.Graph((("left", u), ("right", v)) for u, v in edges.tolist())
    distance = dict(nx.shortest_path_length(graph))
    want = max(four_point_value(distance, *four) for four in itertools.combinations(graph, 4))
    for data in matrix, sp.csr_array(matrix), torch.tensor(matrix).to_sparse(), edges, pd.DataFrame(edges):
        result = hyptool.delta(data, bipartite=True)
        assert (result.nodes, result.edges, result.delta) == (sum(shape), len(edges), want)
        assert four_point_value(distance, *result.witness) == want
