"""The default layout of WordNet's nouns: its scores, its export, and which nodes it puts nearest."""

import sys
import tempfile
from pathlib import Path

from measure import BENCH, HYPTOOL, Target, print_heading, print_row, run

# The best of the poster for Yu and De Sa's paper (NeurIPS 2019), by dimension.
POSTER_MAP = {2: 0.413, 5: 0.869, 10: 0.888}
SCORED_NODES = 5000


def nouns(data: Path) -> list[Target]:
    """Embed the closure on one thread in each of the poster's dimensions."""
    parents = data / "wordnet" / "nouns_direct.csv.gz"
    closure = data / "wordnet" / "nouns_closure.csv.gz"
    targets = []
    print_heading("Dimension", "MAP", "Mean rank", "Spearman", "Family nearest", "Radius", "Export's error", "Seconds")
    with tempfile.TemporaryDirectory() as folder:
        stored, export = Path(folder) / "nouns.emb", Path(folder) / "nouns.npy"
        for dim, poster in POSTER_MAP.items():
            flags = ["--hierarchy", "--dim", str(dim), "--score", str(SCORED_NODES), "--threads", "1"]
            scores = run([HYPTOOL, "embed", closure, *flags, "-o", stored, "--json"]).output
            error = run([HYPTOOL, "embedding", "export", stored, "-o", export, "--json"]).output["max_error"]
            share = run([sys.executable, BENCH / "family_share.py", export, parents]).output["share"]
            print_row(
                dim,
                f"{scores['map']:.3f}",
                f"{scores['mean_rank']:.1f}",
                f"{scores['spearman']:.3f}",
                f"{share:.1%}",
                f"{scores['radius']:.1f}",
                f"{error:.1g}",
                f"{scores['embedding_seconds']:.1f}",
            )
            targets += [
                Target(f"MAP of the nouns in dimension {dim}", scores["map"], poster),
                Target(f"Spearman of the nouns in dimension {dim}", scores["spearman"], 0.7),
                Target(f"Nouns nearest to their families in dimension {dim}", share, 0.9),
            ]
    return targets
