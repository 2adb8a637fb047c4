"""Bad input, notices, limits, progress and Ctrl-C."""

import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import hyptool
from hyptool import _process

RING = nx.cycle_graph("abcd")
POINTS = np.random.default_rng(1).normal(size=(9, 4))

BAD = [
    (np.ones((4, 4)), {}, 'give kind="graph"'),
    (np.array([[0, 1], [1, 2], [2, 3]]), {}, 'kind="points"'),
    (np.ones(6), {}, "squareform"),
    (np.ones((0, 3)), {}, r"shape \(0, 3\)"),
    (POINTS * 1j, {}, "only numbers.*complex"),
    (np.ma.masked_less(POINTS, 0), {}, "masked"),
    (POINTS * np.nan, {}, "^data: .*NaN"),
    (POINTS, {"kind": "distances"}, 'give kind="points"'),
    (POINTS, {"kind": "vectors"}, "kind is 'vectors'"),
    (POINTS, {"metric": "cosine"}, '^metric is "cosine": give euclidean'),
    (POINTS, {"sample": 2}, "^sample is 2"),
    ([[1.5, 2], [3]], {}, "rows of one length"),
    (RING, {"kind": "points"}, "drop kind"),
    (RING, {"metric": "angular"}, 'give kind="points" too'),
    (RING, {"weighted": True}, "edges without 'weight'"),
    (RING, {"timeout": "soon"}, '^timeout is "soon"'),
    (RING, {"threads": "many"}, '^threads cannot be "many"$'),
    (RING, {"colour": 1}, "^there is no option colour$"),
    ([RING, RING], {"select": 2}, "select is for files"),
    (POINTS, {"kind": "graph"}, "no adjacency matrix"),
    (nx.karate_club_graph(), {"gap": -1}, "gap"),
    (RING, {"seed": {}}, "seed must be a number"),
    (RING, {"csv": True}, "no option csv"),
    (nx.Graph(), {}, "no nodes"),
    (nx.Graph([((0, 1), "--as", {"weight": -1})]), {"weighted": True}, r'from "\(0, 1\)" to "--as" has weight -1'),
    (nx.Graph([(0, 1, {"weight": "far"})]), {"weighted": True}, "only numbers"),
    (nx.MultiGraph([(0, 1, {"weight": 1}), (0, 1, {"weight": 2})]), {"weighted": True}, "give keep_shortest=True"),
    (pd.DataFrame({"a": ["x"], "b": ["y"], "c": ["z"]}), {}, r"columns=\(A, B\)"),
    (pd.DataFrame({"source": ["x", None], "target": ["y", "z"]}), {}, "gaps in the column 'source'"),
    ([("a", "b"), ("b", np.nan)], {}, "gap for an end of edge 1"),
    (np.array([["a", "b"], ["b", "c"], [None, "a"]]), {}, "gap for an end of edge 2"),
    (nx.Graph([(0, 1, {"weight": np.ones(2)})]), {"weighted": True}, "2 weights for 1 edges"),
    (nx.to_numpy_array(RING, nonedge=np.inf), {"kind": "graph"}, "infinite: write 0"),
    (nx.to_scipy_sparse_array(RING) * np.inf, {}, "infinite: write 0"),
    (nx.to_pandas_adjacency(RING, nonedge=np.inf), {"kind": "graph"}, "infinite: write 0"),
    (RING, {"weight": True}, "^weight is True"),
    (RING, {"bipartite": True}, "apart already"),
    ({"a": ["b"]}, {}, "type dict"),
    (None, {}, "type NoneType"),
    ("missing.csv", {}, "^missing.csv: no such file"),
    ([RING, "file.csv"], {}, "mixes paths and objects"),
    ([RING, np.ones((4, 4))], {}, r"^data\[1\] is a square array"),
]


@pytest.mark.parametrize(("data", "options", "message"), BAD, ids=range(len(BAD)))
def test_bad_input_names_pythons_arguments(data, options, message):
    with pytest.raises(ValueError, match=message) as caught:
        hyptool.delta(data, **options)
    assert "hyptool-" not in str(caught.value)


def test_a_bad_graph_in_a_list_loses_no_other():
    with pytest.raises(ValueError, match=r"^data\[1\]: the graph has no nodes") as caught:
        hyptool.delta([RING, nx.Graph(), nx.cycle_graph(8)])
    again = pickle.loads(pickle.dumps(caught.value))
    assert [one and one.delta for one in again.result] == [1, None, 2]


def test_notices_are_warnings_at_the_callers_line():
    looped = nx.Graph([(0, 1), (1, 1)])
    with pytest.warns(hyptool.Notice, match="^dropped 1 loop$") as caught:
        assert hyptool.delta(looped).notices == ["dropped 1 loop"]
    assert [warning.filename for warning in caught] == [__file__]
    with pytest.warns(hyptool.Notice) as caught:
        hyptool.delta([RING, looped, looped, looped])
    assert [str(warning.message) for warning in caught] == ["data[1] and 2 more: dropped 1 loop"]


def hard_graph():
    """A long ring with shortcuts, which takes far longer than any test waits."""
    nodes = np.arange(60_000)
    shortcuts = np.random.default_rng(1).integers(len(nodes), size=(3000, 2))
    return hyptool.Graph(range(len(nodes)), np.concatenate([np.column_stack([nodes, np.roll(nodes, 1)]), shortcuts]))


def assert_no_child():
    with pytest.raises(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)


def test_a_timeout_gives_bounds_and_shows_progress(capsys, monkeypatch):
    monkeypatch.setattr(_process, "_QUIET_SECONDS", 0)
    with pytest.warns(hyptool.Notice, match="stopped by timeout with"):
        result = hyptool.delta(hard_graph(), timeout=2, progress=True)
    assert not result.exact
    assert 0 < result.delta < result.upper_bound
    shown = capsys.readouterr().err
    assert "s\r" in shown or "s \r" in shown
    assert shown.endswith(" \r")


@pytest.fixture
def ctrl_c():
    """Lets SIGINT through, which a process that a shell starts in the background ignores."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.mark.usefixtures("ctrl_c")
def test_ctrl_c_gives_the_bounds_so_far():
    def interrupt(stage):
        if "≤ δ ≤" in stage:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt, match="≤ δ ≤") as caught:
        hyptool.delta(hard_graph(), progress=interrupt)
    result = caught.value.result
    assert 0 < result.delta < result.upper_bound
    assert len(result.witness) == 4
    assert_no_child()


@pytest.mark.filterwarnings("ignore::hyptool.Notice")
def test_ctrl_c_gives_the_model_so_far():
    def interrupt(stage):
        if "epoch" in stage and "epoch 1," not in stage:
            raise KeyboardInterrupt

    data = hyptool.generate("treedepth", depth=5)
    with pytest.raises(hyptool.Interrupted) as caught:
        hyptool.train("gcn", data, epochs=10**6, patience=0, progress=interrupt)
    assert caught.value.result.predict(data).partial


def test_an_error_in_the_callback_ends_the_engine():
    with pytest.raises(ZeroDivisionError):
        hyptool.delta(hard_graph(), progress=lambda _: 1 / 0)
    assert_no_child()


def test_the_engine_does_not_outlive_a_python_that_is_killed():
    np.save("hard.npy", hard_graph().edges)
    # The engine inherits a copy of Python's standard output.
    script = """
import hyptool, os, subprocess, functools
subprocess.Popen = functools.partial(subprocess.Popen, pass_fds=[os.dup(1)])
hyptool.delta("hard.npy", progress=lambda _: os.kill(os.getpid(), 9))
"""
    # This returns once every process that holds standard output has ended.
    environment = {**os.environ, "TMPDIR": str(Path.cwd())}
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60, env=environment, check=False)
    assert done.returncode == -signal.SIGKILL, done.stderr


def test_a_python_that_is_terminated_leaves_no_file(scratch):
    np.save("hard.npy", hard_graph().edges)
    script = 'import hyptool, signal; hyptool.delta("hard.npy", progress=lambda _: signal.raise_signal(signal.SIGTERM))'
    environment = {**os.environ, "TMPDIR": str(scratch)}
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60, env=environment, check=False)
    assert done.returncode == -signal.SIGTERM, done.stderr
    assert not list(scratch.iterdir())


def test_calls_in_threads_and_the_handler_of_sigterm():
    before = signal.getsignal(signal.SIGTERM)
    with ThreadPoolExecutor(2) as pool:
        assert [one.delta for one in pool.map(hyptool.delta, [RING, nx.cycle_graph(8)])] == [1, 2]
    hyptool.delta(RING)
    assert signal.getsignal(signal.SIGTERM) == before
