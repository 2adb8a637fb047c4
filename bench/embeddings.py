"""Riemannian SGD beside gensim's, on the closure of WordNet's verbs."""

from pathlib import Path

from measure import BENCH, GENSIM, HYPTOOL, Target, print_heading, print_row, run

SPACES = ["poincare", "lorentz", "halfspace", "ltiling", "htiling", "euclidean"]
SETTINGS = ["--dim", "4", "--negatives", "50", "--burn-in", "0"]
# The first epochs are our slowest, since every negative is still near.
EPOCHS = 5


def epoch_seconds(closure: Path, space: str, threads: int) -> float:
    """Time some epochs, reading and setting up included. 0 threads are all cores."""
    flags = ["--hierarchy", "--method", "rsgd", "--space", space, "--epochs", str(EPOCHS), "--threads", str(threads)]
    output = run([HYPTOOL, "embed", closure, *flags, *SETTINGS, "--score", "none", "--json"]).output
    return float(output["embedding_seconds"]) / EPOCHS


def rsgd(data: Path) -> list[Target]:
    """Time every space on one thread before gensim, and on all cores after it."""
    closure = data / "wordnet" / "verbs_closure.csv.gz"
    alone = {space: epoch_seconds(closure, space, 1) for space in SPACES}
    script = BENCH / "peers" / "gensim_poincare.py"
    peer = run([GENSIM, script, closure, *SETTINGS, "--epochs", "1", "--no-eval"]).output
    edges, theirs = peer["edges"], peer["wall_seconds_per_epoch"]

    print_heading("Space", "Edges a second, one thread", "Times gensim", "All cores", "Times gensim")
    print_row(peer["peer"], f"{edges / theirs:,.0f}", 1, "", "")
    for space in SPACES:
        times = (alone[space], epoch_seconds(closure, space, 0))
        print_row(space, *(cell for t in times for cell in (f"{edges / t:,.0f}", f"{theirs / t:.0f}")))
    return [
        Target("RSGD in the ball, times gensim's edges a second, one thread", theirs / alone["poincare"], 20),
        Target("3 over H-tiling's time in units of the ball's", 3 * alone["poincare"] / alone["htiling"], 1),
    ]
