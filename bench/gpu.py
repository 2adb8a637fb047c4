"""Check hyptool on this machine's GPU: the kernels against the CPU, then accuracy, and speed beside PyTorch.

It runs in the folder that `make gpu-check` packs, with a Python that has PyTorch, NumPy and SciPy.
It prints Markdown, and the exit status is 1 if a test fails or a target is missed.
"""

import argparse
import importlib.util
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from measure import BENCH, Target, print_heading, print_row, print_targets, run

# The peer's arguments for the networks of --preset thesis.
THESIS = {
    ("pubmed", "hypgcn"): "--head hypmlr --no-relu --lr 0.005 --wd 0.01",
    ("pubmed", "gcn"): "",
    ("treedepth", "hypgcn"): "--head hypmlr --no-relu --lr 0.01 --wd 1e-4 --dropout 0 --features zscore",
    ("treedepth", "gcn"): "--no-relu --lr 0.1 --wd 0 --dropout 0 --features zscore",
}


def ours(*arguments: str | Path) -> dict[str, Any]:
    """Run hyptool train."""
    return run([BENCH / "hyptool", "train", *arguments, "--json"]).output


def theirs(script: str, arguments: str, device: str) -> dict[str, Any]:
    """Run a peer."""
    return run([sys.executable, BENCH / "peers" / script, *arguments.split(), "--device", device]).output


def graphs(folder: Path, a: argparse.Namespace) -> list[Target]:
    """Compare the thesis's networks. The accuracy is within noise if the gap is under two standard errors."""
    sets = {"pubmed": BENCH / "data" / "planetoid" / "ind.pubmed", "treedepth": folder / "tree"}
    depth, epochs, runs = ("5", "3", 2) if a.quick else ("16", "300", 10)
    subprocess.run([BENCH / "hyptool", "generate", "treedepth", "--depth", depth, "-o", folder / "tree"], check=True)
    print_heading("Data", "Model", "CPU accuracy", "GPU accuracy", "PyTorch ms", "hyptool ms", "Times faster")
    targets = []
    for (name, model), settings in THESIS.items():
        if name == "pubmed" and (a.quick or not Path(f"{sets[name]}.graph").exists()):
            if not a.quick:
                targets.append(Target(f"{model} was run on Pubmed", 0, 1))
            continue
        arguments = [model, str(sets[name]), "--preset", "thesis", *(["--epochs", epochs] if a.quick else [])]
        cpu, gpu = (ours(*arguments, "--runs", str(runs), "--device", device) for device in ("cpu", "cuda"))
        noise = 2 * ((cpu["accuracy_sd"] ** 2 + gpu["accuracy_sd"] ** 2) / runs) ** 0.5
        gap = abs(cpu["accuracy"] - gpu["accuracy"])
        targets.append(Target(f"noise less the gap in accuracy, {model}, {name}", noise - gap, 0))
        time = ours(*arguments, "--device", "cuda", "--epochs", epochs, "--patience", "0")["ms_per_epoch"]
        cells = ["no PyTorch Geometric", f"{time:.3f}", ""]
        if model == "hypgcn" or importlib.util.find_spec("torch_geometric"):
            settings += f" --dataset {name} --model {model} --depth {depth} --epochs {epochs} --min-epochs {epochs}"
            peer = theirs("torch_gcn.py", settings + " --warm-up", a.peer_device)["ms_per_epoch"]
            cells = [f"{peer:.2f}", f"{time:.3f}", f"{peer / time:.1f}"]
            if model == "hypgcn":
                targets.append(Target(f"times faster than PyTorch, HypGCN, {name}", peer / time, 5))
        print_row(name, model, f"{cpu['accuracy']:.3f}", f"{gpu['accuracy']:.3f}", *cells)
    return targets


def images(folder: Path, a: argparse.Namespace) -> list[Target]:
    """Time the image networks on noise in CIFAR-10's layout, which costs the same as pictures."""
    cifar, rng = folder / "cifar10-subset", np.random.default_rng(1)
    cifar.mkdir()
    for name, count in {"data_batch_1.bin": 150 if a.quick else 10_000, "test_batch.bin": 10}.items():
        records = rng.integers(256, size=(count, 3073), dtype=np.uint8)
        records[:, 0] = np.arange(count) % 10
        records.tofile(cifar / name)
    os.environ["HYPTOOL_DATA"] = str(folder)
    print_heading("Model", "Divisor", "PyTorch images/s", "hyptool images/s", "Ratio", "Without cuBLAS")
    targets = []
    for model in ("hypvgg", "vgg"):
        for divisor in (32,) if a.quick else (1, 8):
            arguments = ["--width-divisor", str(divisor), "--epochs", "1" if a.quick else "3", "--device", "cuda"]
            pace = ours(model, cifar, *arguments)["images_per_second"]
            os.environ["HYPTOOL_CUBLAS"] = "off"
            plain = ours(model, cifar, *arguments)["images_per_second"]
            del os.environ["HYPTOOL_CUBLAS"]
            peer = theirs("torch_vgg.py", f"--model {model} --k {divisor} --epochs 1 --lr 1e-3", a.peer_device)
            ratio = pace / peer["train_images_per_s"]
            print_row(model, divisor, peer["train_images_per_s"], f"{pace:.0f}", f"{ratio:.2f}", f"{plain:.0f}")
            if (model, divisor) == ("hypvgg", 1):
                targets.append(Target("images a second over PyTorch's, HypVGG at divisor 1", ratio, 1))
    return targets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="use tiny sizes, to try the script itself")
    parser.add_argument("--peer-device", default="cuda", help="run PyTorch here")
    a = parser.parse_args()
    # PyTorch from pip or conda brings cuBLAS, in folders that the loader does not search.
    folders = [Path(sys.prefix, "lib"), *(lib for entry in sys.path for lib in Path(entry).glob("nvidia/*/lib"))]
    with_cublas = [str(lib) for lib in folders if any(lib.glob("libcublas.so.*"))]
    os.environ["LD_LIBRARY_PATH"] = ":".join(filter(None, [os.environ.get("LD_LIBRARY_PATH"), *with_cublas]))
    devices = subprocess.run([BENCH / "hyptool", "devices"], check=True, stdout=subprocess.PIPE, text=True).stdout
    print(devices, flush=True)
    cublas = Target("cuBLAS was found, and so tested", "cuBLAS" in devices, 1)
    if subprocess.run([BENCH / "parity"], env={"HYPTOOL_GPU": "real", **os.environ}, check=False).returncode != 0:
        sys.exit("the GPU does not agree with the CPU")
    os.environ["HYPTOOL_DATA"] = str(BENCH / "data")
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not print_targets([cublas, *graphs(Path(folder), a), *images(Path(folder), a)]))


if __name__ == "__main__":
    main()
