"""An exported embedding must give its readers the distances, within the error that it states."""

import csv
import io
import itertools
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from gensim.models.poincare import PoincareKeyedVectors

from program import REFUSED, FolderTest, output, run

MOST_ERROR = 0.01

Distance = Callable[[str, str], float]

FORMULAS: dict[str, Callable[[Any, Any], float]] = {
    "poincare": lambda x, y: 2 * np.arcsinh(np.linalg.norm(x - y) / np.sqrt((1 - x @ x) * (1 - y @ y))),
    "halfspace": lambda x, y: 2 * np.arcsinh(np.linalg.norm(x - y) / (2 * np.sqrt(x[-1] * y[-1]))),
    "lorentz": lambda x, y: np.arccosh(x[0] * y[0] - x[1:] @ y[1:]),
}


def read_export(path: Path, model: str) -> Distance:
    if path.suffix == ".word2vec":
        points = PoincareKeyedVectors.load_word2vec_format(path)
        if model == "poincare":
            return lambda a, b: float(points.distance(a, b))
    elif path.suffix == ".npy":
        points = dict(zip(path.with_suffix(".names.txt").read_text().split(), np.load(path)))
    else:
        table = pd.read_csv(path, index_col="id", float_precision="round_trip")
        points = dict(zip(map(str, table.index), table.to_numpy()))
    return lambda a, b: float(FORMULAS[model](points[a], points[b]))


class ExportTest(FolderTest):
    def test_exports_hold_or_name_a_form_that_does(self) -> None:
        tree, embedding, pairs = (self.folder / name for name in ("tree.txt", "tree.emb", "pairs.txt"))
        output("generate", "balanced", "--depth", "4", "-o", tree)
        pairs.write_text("".join(f"{a} {b}\n" for a, b in itertools.combinations(range(31), 2)))
        outcomes = set()
        # The leaves lie from 6 to 48 from the origin, which crosses the limit of each form.
        for length in ("1.5", "2.5", "3.5", "5", "7", "9", "12"):
            output("embed", tree, "--method", "sarkar", "--edge-length", length, "-o", embedding)
            exact = list(csv.DictReader(io.StringIO(output("embedding", "distance", embedding, "--pairs", pairs))))
            for form, model in itertools.product(("word2vec", "npy", "csv"), FORMULAS):
                with self.subTest(length=length, form=form, model=model):
                    outcomes.add((form, self.check(embedding, exact, form, model)))
        self.assertEqual(len(outcomes), 6, "each format should be both written and refused")

    def check(self, embedding: Path, exact: list[dict[str, str]], form: str, model: str) -> bool:
        """Returns whether the export was written."""
        path = self.folder / f"out.{form}"
        path.unlink(missing_ok=True)
        result = run("embedding", "export", embedding, "-o", path, "--to", form, "--coordinates", model, "--json")
        if result.returncode == REFUSED:
            self.assertFalse(path.exists())
            remedy = re.search(r"--to (\w+) --coordinates (\w+)", result.stderr)
            if remedy:
                self.assertTrue(self.check(embedding, exact, remedy[1], remedy[2]))
            else:
                self.assertIn("hyptool embedding distance", result.stderr)
            return False
        distance = read_export(path, model)
        error = np.max([abs(distance(row["id1"], row["id2"]) - float(row["distance"])) for row in exact])
        self.assertLessEqual(error, MOST_ERROR)
        # A reader may round in another order than hyptool does, so only the size of the errors can agree.
        self.assertLessEqual(error, 2 * json.loads(result.stdout)["max_error"])
        return True
