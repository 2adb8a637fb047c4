import json
import subprocess
import tempfile

import pytest

from _hyptool_command import ENGINE


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Runs each test in an empty folder, and fails one that leaves a temporary file."""
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    yield temporary
    assert not list(temporary.glob("hyptool-*"))


@pytest.fixture
def command():
    """Runs the command, and returns its JSON."""

    def run(*arguments):
        done = subprocess.run([ENGINE, *map(str, arguments), "--json"], capture_output=True, check=True)
        return json.loads(done.stdout)

    return run
