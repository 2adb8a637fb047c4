"""The images that VGG11 and HypVGG11 train on in a second, beside PyTorch."""

import statistics
import tempfile
from pathlib import Path

from measure import HYPTOOL, Target, print_heading, print_row, run, torch_peer

RECORD_BYTES, BATCH, ROUNDS = 3073, 128, 3
# For each width divisor, the steps that we take and that the peer takes.
STEPS = {1: (10, 4), 8: (70, 30)}
LEAST_RATIO = {"hypvgg": 2, "vgg": 0.7}


def write_head(data: Path, folder: Path, steps: int) -> None:
    """Copy as many images as fill the steps, once a tenth is held out for validation."""
    images = steps * BATCH * 10 // 9 + 10
    records = (data / "cifar10-subset" / "data_batch_1.bin").read_bytes()
    (folder / "data_batch_1.bin").write_bytes(records[: images * RECORD_BYTES])


def one_round(model: str, divisor: int, folder: Path) -> tuple[float, float, float]:
    """Return the pace of the peer, and ours on one thread and on two."""
    batches = str(STEPS[divisor][1])
    peer = torch_peer("torch_vgg.py", "--model", model, "--k", str(divisor), "--epochs", "1", "--batches", batches)
    command = [str(HYPTOOL), "train", model, str(folder), "--width-divisor", str(divisor), "--epochs", "1", "--json"]
    one, two = (run([*command, "--threads", threads]).output["images_per_second"] for threads in "12")
    return peer["train_images_per_s"], one, two


def throughput(data: Path) -> list[Target]:
    """Take each ratio within a round, since the machine's speed drifts, and then the median."""
    print_heading("Model", "Divisor", "PyTorch", "hyptool", "Times faster", "Two threads", "Gain")
    targets = []
    for divisor, (steps, _) in STEPS.items():
        with tempfile.TemporaryDirectory() as folder:
            write_head(data, Path(folder), steps)
            for model, least in LEAST_RATIO.items():
                rounds = [one_round(model, divisor, Path(folder)) for _ in range(ROUNDS)]
                paces = [f"{statistics.median(column):,.0f}" for column in zip(*rounds, strict=True)]
                ratio = statistics.median(one / peer for peer, one, _ in rounds)
                gain = statistics.median(two / one for _, one, two in rounds)
                print_row(model, divisor, paces[0], paces[1], f"{ratio:.2f}", paces[2], f"{gain:.2f}")
                targets.append(Target(f"times faster than PyTorch, {model}, divisor {divisor}", ratio, least))
                targets.append(Target(f"two threads over one, {model}, divisor {divisor}", gain, 1.6))
    return targets
