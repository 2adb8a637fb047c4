"""Write a seeded input as a .npy file.

This is a process of its own, since a child's peak memory counts its parent's.
"""

import argparse

import numpy as np


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["gaussian", "clusters", "tokens", "edges", "features", "labels"])
    parser.add_argument("path")
    parser.add_argument("nodes", type=int, nargs="?", help="the number of rows of features or labels")
    args = parser.parse_args()
    rng = np.random.default_rng(1)
    match args.kind:
        case "gaussian":
            np.save(args.path, rng.standard_normal((1500, 512)))
        case "clusters":
            noise, centres = rng.standard_normal((1500, 512)), 3 * rng.standard_normal((10, 512))
            np.save(args.path, noise + rng.choice(centres, len(noise)))
        case "tokens":
            np.save(args.path, rng.standard_normal((50_000, 768), dtype=np.float32))
        case "edges":
            np.save(args.path, rng.integers(1_000_000, size=(2, 3_000_000), dtype=np.int32))
        case "features":
            np.save(args.path, rng.standard_normal((args.nodes, 32), dtype=np.float32))
        case "labels":
            np.save(args.path, rng.integers(8, size=args.nodes))


if __name__ == "__main__":
    main()
