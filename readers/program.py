"""Runs the hyptool under test, which the variable HYPTOOL names."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

REFUSED = 2


def run(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    """Runs a command, which may succeed or refuse."""
    result = subprocess.run([os.environ["HYPTOOL"], *arguments], capture_output=True, text=True, check=False)
    if result.returncode not in (0, REFUSED):
        raise AssertionError(result.stderr)
    return result


def output(*arguments: str | Path) -> str:
    """Runs a command that must succeed."""
    result = run(*arguments)
    if result.returncode != 0:
        raise AssertionError(result.stderr)
    return result.stdout


class FolderTest(unittest.TestCase):
    """Gives each test an empty folder."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
