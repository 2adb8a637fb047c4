"""Write a citation graph as a data set folder without its split. Prints one JSON line."""

import json
import sys
import warnings
from pathlib import Path

import numpy as np
import scipy.sparse as sp

from torch_gcn import planetoid

if __name__ == "__main__":
    warnings.simplefilter("ignore")  # old pickles
    (features, edges, labels, _), folder = planetoid(sys.argv[1]), Path(sys.argv[2])
    sp.save_npz(folder / "features.npz", sp.csr_matrix(features))
    np.savetxt(folder / "edges.csv", edges, fmt="%d", delimiter=",")
    np.save(folder / "labels.npy", labels)
    print(json.dumps({"nodes": len(labels)}))
