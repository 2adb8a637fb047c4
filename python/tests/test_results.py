"""What tree, embed, generate, train, predict and compare return."""

import html
import itertools
import pickle
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
import torch
from torch_geometric.data import Data

import hyptool

pytestmark = pytest.mark.filterwarnings("ignore::hyptool.Notice")

QUICK = {"epochs": 20, "preset": "light"}
REPOSITORY = Path(__file__).parents[2]


def test_results_are_typed_and_keep_fields_that_are_new():
    result = pickle.loads(pickle.dumps(hyptool.delta(nx.cycle_graph(8))))
    assert type(result.delta) is type(result.largest_component.diameter) is float
    assert (result.version, result.file, result.sampled_from) == (hyptool.__version__, None, None)
    assert pd.json_normalize([result.to_dict()])["largest_component.relative_delta"][0] == 1
    assert hyptool.Delta({"later": [{"key": 1}]}).later[0].key == 1


def test_a_report_shows_its_page_with_names_as_text():
    report = hyptool.report(nx.cycle_graph(["<b>", '"', "c", "d"]))
    assert "&lt;b&gt;" in report.html
    assert html.escape(report.html) in report._repr_html_()
    report.save("page.html")
    assert Path("page.html").read_text(encoding="utf-8") == report.html


def test_a_tree_has_the_errors_that_it_states():
    graph = nx.relabel_nodes(nx.grid_2d_graph(4, 5), {(0, 0): "inner1"})
    tree = hyptool.tree(graph, output="tree.nwk")
    fitted = tree.graph.to_networkx()
    assert nx.is_tree(fitted)
    assert set(fitted) - set(graph) == {hyptool.InnerNode(i + 1) for i in range(tree.inner_nodes)}
    ours, true = dict(nx.shortest_path_length(fitted, weight="weight")), dict(nx.shortest_path_length(graph))
    errors = [abs(ours[u][v] - true[u][v]) for u, v in itertools.combinations(graph, 2)]
    assert (np.mean(errors), max(errors)) == pytest.approx((tree.mean_error, tree.max_error))
    assert "'(3, 4)':" in Path("tree.nwk").read_text()


def poincare_distance(x, y):
    return 2 * np.arcsinh(np.linalg.norm(x - y) / np.sqrt((1 - x @ x) * (1 - y @ y)))


def test_an_embedding_matches_the_command(command):
    file = REPOSITORY / "testdata" / "karate.edgelist"
    want = command("embed", file, "-o", "karate.emb")
    command("embedding", "export", "karate.emb", "-o", "karate.npy")
    for data in file, nx.read_edgelist(file):
        embedding = hyptool.embed(data)
        assert (embedding.map, embedding.distortion) == (want["map"], want["distortion"])
        assert embedding.nodes == Path("karate.names.txt").read_text().split()
        assert np.array_equal(embedding.coordinates, np.load("karate.npy"))
        embedding.save("saved.emb")
        assert Path("saved.emb").read_bytes() == Path("karate.emb").read_bytes()


def test_an_embeddings_rows_are_its_nodes():
    edges = np.array([(5, 3), (3, 0), (0, 4), (4, 1), (4, 2), (2, 3)])
    for data in edges, pd.DataFrame(edges):
        embedding = hyptool.embed(data, kind="graph")
        assert embedding.nodes == list(range(6))
        pairs = [(0, 5), (5, 0), (1, 1), (2, 4)]
        points = embedding.coordinates
        assert embedding.distances(pairs) == pytest.approx([poincare_distance(points[u], points[v]) for u, v in pairs])
        assert embedding.export("polar")[:, 0] == pytest.approx([poincare_distance(x, 0 * x) for x in points])
    assert "Zebra" in embedding.plot(color=["Zebra"] * 3 + ["Ant"] * 3, center=3)._repr_svg_()
    assert embedding.plot("map.png").content == Path("map.png").read_bytes()


def test_a_hierarchy_keeps_its_directions():
    tree = nx.balanced_tree(3, 3, nx.DiGraph)
    want = hyptool.embed(tree.reverse(), hierarchy=True, method="nested")
    table = pd.DataFrame([(None, 0), *tree.edges], columns=["parent", "child"])
    for data, options in (tree, {"parent_first": True}), (table, {}):
        assert hyptool.embed(data, hierarchy=True, method="nested", **options).map == want.map == 1
    with pytest.raises(ValueError, match="undirected"):
        hyptool.embed(nx.path_graph(4), hierarchy=True)


def test_points_that_floats_cannot_hold_are_refused_but_measured():
    embedding = hyptool.embed(nx.balanced_tree(2, 5), method="sarkar", edge_length=30)
    with pytest.raises(ValueError, match="float64"):
        embedding.export()
    assert embedding.distances([(0, 1)]) == pytest.approx([30])


def test_generate_matches_the_command(command):
    command("generate", "hrg", "--nodes", 200, "--seed", 3, "-o", "g.txt", "--coordinates", "points.txt")
    graph = hyptool.generate("hrg", nodes=200, seed=3)
    assert np.array_equal(graph.edges, np.loadtxt("g.txt", dtype=int))
    assert np.array_equal(graph.coordinates, np.loadtxt("points.txt")[:, 1:])
    assert len(graph.to_networkx()) == 200
    blocks = hyptool.generate("sbm", sizes=[2, 3], probabilities=[[1, 0], [0, 1]])
    assert (blocks.labels.tolist(), len(blocks.edges)) == ([0, 0, 1, 1, 1], 4)
    assert hyptool.generate("gnm", nodes=3, edges=0).edges.shape == (0, 2)
    with pytest.raises(ValueError, match="^ba needs nodes and attach$"):
        hyptool.generate("ba")


def data_sets(data):
    """One data set in every form. All name node i by its number, so that they train alike."""
    words = np.select(list(data.split.values()), list(data.split), "none")
    parts = {"features": data.features, "labels": data.labels, "split": words}
    backwards = nx.Graph()
    for node in reversed(data.nodes):
        backwards.add_node(node, x=data.features[node], y=int(data.labels[node]), part=words[node])
    backwards.add_edges_from(data.edges.tolist())
    masks = {f"{part}_mask": torch.tensor(mask) for part, mask in data.split.items()}
    tensors = {"x": data.features, "y": data.labels, "edge_index": data.edges.T}
    size = len(data.nodes)
    return {
        "Graph": (data, {}),
        "networkx": (data.to_networkx(), parts | {"features": sp.csr_array(data.features), "split": data.split}),
        "attributes": (backwards, {"features": "x", "labels": "y", "split": "part"}),
        "keys": (
            backwards,
            {
                "features": pd.DataFrame(data.features).sample(frac=1, random_state=1),
                "labels": pd.Series(data.labels)[::-1],
                "split": dict(enumerate(words)),
            },
        ),
        "pandas": (pd.DataFrame(data.edges[::-1]), parts),
        "sparse": (sp.coo_array((np.ones(size - 1), data.edges.T), shape=(size, size)), parts),
        "PyG": (Data(**{name: torch.tensor(array) for name, array in tensors.items()}, **masks), {}),
        "folder": ("set", {}),
        "file": ("set/edges.csv", parts),
    }


def test_training_and_predicting_match_the_command(command):
    command("generate", "treedepth", "--depth", 5, "-o", "set")
    want = command("train", "hypgcn", "set", "--epochs", 20, "--preset", "light", "-o", "model")
    command("predict", "model", "set", "-o", "answers.csv", "--embeddings", "hidden.npy")
    answers = pd.read_csv("answers.csv", index_col="id")
    for name, (data, parts) in data_sets(hyptool.generate("treedepth", depth=5)).items():
        model = hyptool.train("hypgcn", data, **parts, **QUICK)
        assert (model.accuracy, model.curvature) == (want["accuracy"], want["curvature"]), name
        model.save("saved")
        for prediction in model.predict(data, **parts), hyptool.predict("saved", data, **parts):
            nodes = [int(node) for node in prediction.nodes]
            assert nodes == (list(data) if isinstance(data, nx.Graph) else list(range(63))), name
            assert prediction.labels.astype(int).tolist() == answers.label[nodes].tolist(), name
            assert np.array_equal(prediction.probabilities, answers.filter(like="p_").loc[nodes].astype("f4")), name
            assert np.array_equal(prediction.embeddings, np.load("hidden.npy")[nodes]), name
            assert prediction.accuracy == want["accuracy"], name


def test_classes_are_the_users_own_objects():
    graph = nx.relabel_nodes(nx.barbell_graph(10, 0), lambda node: ("n", 19 - node))
    labels = [("left", 1)] * 9 + [None, np.nan] + [2.0] * 9
    prediction = hyptool.train("gcn", graph, labels=labels).predict(graph)
    assert prediction.nodes == list(graph)
    assert set(prediction.classes) == {("left", 1), 2.0}
    assert prediction.labels.tolist() == [prediction.classes[i] for i in prediction.probabilities.argmax(1)]
    assert prediction.labels.tolist()[:9].count(("left", 1)) > 4


@pytest.mark.parametrize("classes", [["None", "NA"], ["1.0", "1"], ["-1", "0"], ["'=a", "nan"], [True, False], [-1, 1]])
def test_no_class_is_respelled_or_taken_for_a_gap(classes):
    graph = nx.barbell_graph(10, 0)
    labels = [classes[0]] * 10 + [classes[1]] * 10
    prediction = hyptool.train("gcn", graph, labels=labels, **QUICK).predict(graph, labels=labels)
    assert sorted(map(repr, prediction.classes)) == sorted(map(repr, classes))
    assert prediction.accuracy == pytest.approx(np.mean(prediction.labels == np.array(labels)))


def test_rows_that_could_belong_to_other_nodes_are_refused():
    for data in nx.Graph([(2, 0), (0, 1)]), pd.DataFrame({"source": ["b", "a"], "target": ["a", "c"]}):
        with pytest.raises(ValueError, match="open which node each row of labels"):
            hyptool.train("gcn", data, labels=[0, 1, 0])
    with pytest.raises(ValueError, match="features has 2 rows for 3 nodes"):
        hyptool.train("gcn", nx.path_graph("abc"), features=np.ones((2, 2)), labels=[0, 1, 0])


def test_points_need_no_graph(command):
    data = hyptool.generate("treedepth", depth=4)
    np.save("x.npy", data.features)
    np.save("y.npy", data.labels)
    want = command("train", "hypmlp", "--features", "x.npy", "--labels", "y.npy", "--epochs", 20, "--preset", "light")
    table = pd.DataFrame(data.features, index=[f"n{i}" for i in data.nodes])
    for points, nodes in (data.features, list(data.nodes)), (table, list(table.index)):
        for given in {"features": points}, {"data": points}:
            model = hyptool.train("hypmlp", labels=data.labels, **given, **QUICK)
            assert (model.accuracy, model.curvature) == (want["accuracy"], want["curvature"])
            assert model.predict(**given).nodes == nodes


def test_links_match_the_command(command):
    graph = nx.relabel_nodes(nx.barabasi_albert_graph(80, 3, seed=1), "n{}".format)
    nx.write_edgelist(graph, "g.txt", data=False)
    Path("pairs.txt").write_text("n7 n1\nn0 n50\nn7 n1\n")
    want = command("train", "gcn", "g.txt", "--task", "link", "--epochs", 20, "--preset", "light", "-o", "model")
    command("predict", "model", "g.txt", "--pairs", "pairs.txt", "-o", "answers.csv")
    model = hyptool.train("gcn", graph, task="link", **QUICK)
    assert model.roc_auc == want["roc_auc"]
    prediction = model.predict(graph, pairs=[("n7", "n1"), ("n0", "n50"), ("n7", "n1")])
    assert np.array_equal(prediction.probabilities, pd.read_csv("answers.csv").probability.astype("f4"))
    assert len(model.predict(graph).embeddings) == 80
    with pytest.raises(ValueError, match="no node 'n99'"):
        model.predict(graph, pairs=[("n0", "n99")])


def test_compare_matches_the_command(command):
    graph = nx.random_labeled_tree(40, seed=1)
    nx.write_graphml(graph, "g.graphml")
    want = command("compare", "g.graphml", "--out", "compared", "--dims", "2,3", "--runs", 2, "--trials", 1)
    for output in None, "kept", "kept":
        result = hyptool.compare(graph, dims=[2, 3], runs=2, trials=1, output=output)
        assert [row.to_dict() for row in result.by_dim] == want["by_dim"]
        assert (result.verdict, result.notices) == (want["verdict"], [])
        assert "<svg" in result.html
    labelled = hyptool.compare(hyptool.generate("treedepth", depth=3), dims=[2], runs=2, trials=1)
    assert labelled.task == "classify"


def test_compare_classifies_points_with_labels():
    points = np.random.default_rng(1).normal(size=(30, 3))
    labels = ["up" if x > 0 else "down" for x in points[:, 0]]
    want = hyptool.delta(points.astype(np.float32), kind="points").delta
    for data in {"data": points, "kind": "points"}, {"features": points}:
        result = hyptool.compare(**data, labels=labels, dims=[2], runs=2, trials=1)
        assert (result.task, result.by_dim[0].hyperbolic_network) == ("classify", "hypmlp")
        assert result.measurement.delta == want
        assert set(result.measurement.witness) <= set(range(30))


def test_labels_of_other_types_are_the_same_classes():
    graph = nx.barbell_graph(10, 0)
    labels = [0] * 10 + [1] * 10
    for given in list(torch.tensor(labels)), list(np.float32(labels)), pd.array([None, *labels[1:]]), iter(labels):
        assert hyptool.train("gcn", graph, labels=given, **QUICK).predict(graph).classes == [0, 1]


def test_predict_knows_the_models_classes_in_any_order():
    graph = nx.barbell_graph(10, 0)
    labels = np.array([1] * 10 + ["1"] * 10, dtype=object)
    prediction = hyptool.train("gcn", graph, labels=labels).predict(graph, labels=labels[::-1])
    assert prediction.accuracy == pytest.approx(np.mean(prediction.labels == labels[::-1]))


def test_rows_beyond_a_matrixs_nodes_are_refused():
    with pytest.raises(ValueError, match="labels has 6 rows for 4 nodes"):
        hyptool.train("gcn", nx.to_scipy_sparse_array(nx.cycle_graph(4)), labels=[0, 1] * 3)


def test_points_keep_names_that_look_like_numbers():
    names = ["1", "1.0", "2.0", "2", "3.0", "a"]
    table = pd.DataFrame(np.eye(6)[:, :4], index=names)
    assert hyptool.train("mlp", features=table, labels=[0, 1] * 3, **QUICK).predict(features=table).nodes == names


def oddly_named_graph():
    odd = [1, "1", (1, 2), frozenset([3]), b"x", "", "a", "a ", "#c", "=d", "'=d", "@e", "-", -4, 'f,"g;', "id", "1.0"]
    return nx.relabel_nodes(nx.barabasi_albert_graph(50, 3, seed=1), lambda i: odd[i] if i < len(odd) else f"n{i}")


def test_splits_of_links_hold_the_users_own_nodes():
    graph = oddly_named_graph()
    drawn = hyptool.train("gcn", graph, task="link", runs=2, write_split=True, **QUICK)
    for split in drawn.splits:
        edges = [pair for part in ("train", "val", "test") for pair in split[part]]
        assert len(edges) == len(graph.edges)
        assert nx.utils.edges_equal(edges, graph.edges)
        assert len(split["test_negatives"]) == len(split["test"])
        assert all(u in graph and v in graph and not graph.has_edge(u, v) for u, v in split["test_negatives"])
    again = hyptool.train("gcn", graph, task="link", runs=2, link_split=drawn.splits, write_split=True, **QUICK)
    assert (again.splits, again.roc_auc) == (drawn.splits, drawn.roc_auc)

    held_out = list(graph.edges("1"))[:3]
    own = hyptool.train("gcn", graph, task="link", link_split={"test": held_out}, write_split=True, **QUICK)
    assert nx.utils.edges_equal(own.splits[0]["test"], held_out)
    with pytest.raises(ValueError, match=r'^link_split: ".*" and ".*" are in another part, or have another mark'):
        hyptool.train("gcn", graph, task="link", link_split={"train": graph.edges, "test": held_out})
    with pytest.raises(ValueError, match="link_split must be"):
        hyptool.train("gcn", graph, task="link", link_split=held_out)


def test_a_split_of_links_gives_what_its_file_gives():
    graph = nx.relabel_nodes(nx.barabasi_albert_graph(50, 3, seed=1), lambda node: (node, "@"))
    hyptool.train("gcn", graph, task="link", write_split="split.csv", **QUICK)
    splits = hyptool.train("gcn", graph, task="link", write_split=True, **QUICK).splits
    results = [hyptool.compare(graph, link_split=given, dims=[2], runs=2, trials=1) for given in ("split.csv", splits)]
    assert results[0].task == "link"
    assert results[0].by_dim[0].to_dict() == results[1].by_dim[0].to_dict()


def test_splits_of_nodes_hold_the_users_own_nodes():
    graph = oddly_named_graph()
    parts = {"labels": [0, 1] * 25, "write_split": True} | QUICK
    drawn = hyptool.train("gcn", graph, **parts)
    assert drawn.splits[0].keys() == set(graph)
    assert hyptool.train("gcn", graph, split=drawn.splits[0], seed=2, **parts).splits == drawn.splits
