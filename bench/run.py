"""Time hyptool beside its peers, and print Markdown tables.

Run it with a Python that has the peers, as `make bench` does. The exit status is 1 if a target is missed.
"""

import argparse
import os
import sys
from pathlib import Path

import cliffs
import embeddings
import files
import from_python
import generators
import graphs
import hard
import hierarchies
import images
import maps
import nodes
import points
import reports
import trees
import weighted
from measure import print_targets

PARTS = {
    "headline": graphs.headline,
    "corpus": graphs.corpus,
    "large": graphs.large,
    "hard": hard.hard,
    "cliffs": cliffs.cliffs,
    "scale": cliffs.scale,
    "weighted": weighted.weighted,
    "files": files.reading,
    "points": points.clouds,
    "reports": reports.sizes,
    "python": from_python.overhead,
    "generators": generators.models,
    "gcn": nodes.epochs,
    "vgg": images.throughput,
    "rsgd": embeddings.rsgd,
    "trees": trees.fits,
    "maps": maps.maps,
    "hierarchies": hierarchies.nouns,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds graphs/")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no part is called {unknown.pop()}: choose from {', '.join(PARTS)}")
    if not (args.data / "graphs").is_dir():
        parser.error(f"{args.data} has no graphs/ folder: set HYPTOOL_DATA, as docs/performance.md says")
    os.environ["HYPTOOL_DATA"] = str(args.data)

    sys.exit(not print_targets([target for part in args.parts or PARTS for target in PARTS[part](args.data)]))


if __name__ == "__main__":
    main()
