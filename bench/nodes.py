"""An epoch of the graph networks beside PyTorch's, and on ever larger graphs."""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import BENCH, HYPTOOL, Target, print_heading, print_row, run, torch_peer

# Our arguments, and the peer's for the same network.
NETWORKS = {
    "HypGCN, thesis": ("hypgcn --preset thesis", "--model hypgcn --head hypmlr --no-relu --lr 0.005 --wd 0.01"),
    "HypGCN, regular": (
        "hypgcn --preset regular",
        "--model hypgcn --aggregate rowsum --out-bias --no-learn-alpha --c 0.001",
    ),
    "GCN": ("gcn --preset regular", "--model gcn"),
}
# These are timed on Pubmed alone, where an epoch over the whole graph has its own target.
LAYERS = {
    name: (f"{model} --preset regular", f"--model {model}")
    for name, model in {"HGCN": "hgcn", "HGCN, flat": "hgcn-flat", "Lorentz": "lorentz", "Lorentz, flat": "lorentz-flat"}.items()
}
EPOCHS = "200"


def epoch(*arguments: str | Path, epochs: str = EPOCHS) -> float:
    """Return the milliseconds of a training step and its validation."""
    result = run([HYPTOOL, "train", *arguments, "--epochs", epochs, "--patience", "0", "--json"])
    return float(result.output["ms_per_epoch"])


def beside_torch(data: Path, folder: Path) -> list[Target]:
    """Time one thread of each. With a 60/20/20 split, we too must pass over nearly the whole graph."""
    print_heading("Data", "Network", "PyTorch ms", "hyptool ms", "Times faster", "Whole graph ms", "Times faster")
    targets = []
    for name in ("cora", "pubmed"):
        torch_peer("torch_export.py", name, folder)
        for network, (ours, theirs) in (NETWORKS | LAYERS if name == "pubmed" else NETWORKS).items():
            arguments, planetoid = [*ours.split(), "--threads", "1"], data / "planetoid" / f"ind.{name}"
            times = [epoch(*arguments, planetoid) for _ in range(3)]
            result = torch_peer("torch_gcn.py", "--dataset", name, *theirs.split(), "--min-epochs", EPOCHS)
            peer = result["ms_per_epoch"]
            time = statistics.median(times + [epoch(*arguments, planetoid) for _ in range(2)])
            whole = statistics.median(epoch(*arguments, folder) for _ in range(3))
            print_row(name, network, *(f"{x:.2f}" for x in (peer, time, peer / time, whole, peer / whole)))
            if network.startswith("Hyp"):
                targets.append(Target(f"times faster than PyTorch, {network}, {name}", peer / time, 3))
            if network in LAYERS:
                targets.append(Target(f"times faster than PyTorch, {network}, all of {name}", peer / whole, 5))
    return targets


def search(data: Path) -> list[Target]:
    """Time a default run on Cora, and one that does not try the self weights."""
    command: list[str | Path] = [HYPTOOL, "train", "hypgcn", data / "planetoid" / "ind.cora", "--threads", "1", "--json"]
    rounds = [(run(command).seconds, run([*command, "--self-weight", "shared"]).seconds) for _ in range(5)]
    print_heading("Default run on Cora, s", "With --self-weight shared, s")
    print_row(*(f"{statistics.median(times):.2f}" for times in zip(*rounds)))
    share = statistics.median(shared / default for default, shared in rounds)
    return [Target("time of the three presets alone, as a share of a default run on Cora", share, 1 / 3)]


def growth(folder: Path) -> list[Target]:
    """Time Barabási–Albert graphs with 32 features and 8 classes, all nodes labelled."""
    print_heading("Nodes", "One thread ms", "All cores ms")
    times = []
    for nodes in (100_000, 1_000_000):
        graph = ["generate", "ba", "--nodes", str(nodes), "--attach", "3", "-o", str(folder / "edges.csv")]
        subprocess.run([str(HYPTOOL), *graph], check=True, stderr=subprocess.DEVNULL)
        for kind in ("features", "labels"):
            subprocess.run([sys.executable, BENCH / "inputs.py", kind, folder / f"{kind}.npy", str(nodes)], check=True)
        arguments = ["hypgcn", str(folder), "--preset", "regular"]
        one, every = (
            statistics.median(epoch(*arguments, "--threads", threads, epochs="10") for _ in range(3))
            for threads in ("1", "0")
        )
        print_row(f"{nodes:,}", f"{one:.0f}", f"{every:.0f}")
        times.append(every)
    return [Target("nodes a second at 10⁶ nodes, as a share of that at 10⁵", 10 * times[0] / times[1], 0.5)]


def epochs(data: Path) -> list[Target]:
    """Run the comparisons."""
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        return beside_torch(data, Path(first)) + search(data) + growth(Path(second))
