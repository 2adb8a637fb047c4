"""The manual's examples run, and print what it shows."""

import doctest
import re
import subprocess
from pathlib import Path

import nbclient
import nbformat
import pytest

import hyptool

REPOSITORY = Path(__file__).parents[2]
DOCS = REPOSITORY / "docs"


def steps(page):
    """Yields each indented "$ command", with the lines that the page shows below it."""
    for command, shown in re.findall(r"^    \$ (.*)\n((?:    (?!\$ ).*\n)*)", page, re.MULTILINE):
        yield command, shown.splitlines()


def skeleton(line):
    """Times differ from run to run, and fitted figures in their last digits from one processor to another."""
    return " ".join(re.sub(r"\d+\.\d\d+|[\d.]+%|curvature \S+", "#", line).split())


def test_the_tutorial():
    Path("testdata").symlink_to(REPOSITORY / "testdata")
    all_steps = list(steps((DOCS / "tutorial.md").read_text(encoding="utf-8")))
    assert len(all_steps) > 5
    for command, shown in all_steps:
        done = subprocess.run(["bash", "-o", "pipefail", "-c", command], capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        printed = [skeleton(line) for line in (done.stderr + done.stdout).splitlines()]
        for line in shown:
            assert line.strip() == "…" or skeleton(line) in printed, command


def test_the_notebook():
    notebook = nbformat.read(DOCS / "embeddings.ipynb", as_version=4)
    stored = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    nbclient.execute(notebook, cwd=".", timeout=600)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("<iframe" in output.get("data", {}).get("text/html", "") for output in outputs)

    def verdicts(outputs):
        text = "".join(output.get("text", "") for output in outputs)
        # The digits' embeddings change with scikit-learn's release.
        return re.findall(r"(?:noise|hierarchy) +geometry: \w+", text)

    assert verdicts(outputs) == verdicts(stored) != []


@pytest.mark.filterwarnings("ignore::hyptool.Notice")
def test_the_page_on_python():
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text(encoding="utf-8"), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})  # noqa: S102


@pytest.mark.parametrize("module", [hyptool, hyptool._measures, hyptool._generators])
def test_the_docstrings(module):
    failed, tried = doctest.testmod(module)
    assert tried and not failed
