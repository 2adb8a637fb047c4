"""Runs the engine, shows its progress, and stops it."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from _hyptool_command import ENGINE

Progress = bool | Callable[[str], object] | None

# The engine's exit statuses.
DONE, FAILED, BAD_INPUT, LIMIT, INTERRUPTED = 0, 1, 2, 3, 130

# A call that is over sooner shows no progress.
_QUIET_SECONDS = 1
# A search stops within a second, but a model is first scored and saved, and a Slurm array cancelled.
_SECONDS_TO_STOP = 30


@dataclass
class Ending:
    """How the engine ended, and what else than progress it said on standard error."""

    status: int = FAILED
    messages: list[str] = field(default_factory=list)


class _ProgressLine:
    """One line on standard error, which is drawn again and again."""

    def __init__(self) -> None:
        self.start = time.monotonic()
        self.width = 0

    def show(self, stage: str) -> None:
        seconds = time.monotonic() - self.start
        if seconds >= _QUIET_SECONDS:
            # A line that wraps cannot be drawn again.
            line = f"{stage}  {seconds:.0f}s"[: shutil.get_terminal_size().columns - 1]
            self.width = max(self.width, len(line))
            print("\r" + line.ljust(self.width), end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self.width:
            print("\r" + " " * self.width + "\r", end="", file=sys.stderr, flush=True)


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or sys.stderr is not None and sys.stderr.isatty()


def run_engine(arguments: Sequence[str], output: Path, progress: Progress) -> Ending:
    """Run a command to its end, with standard output in a file. Ctrl-C gives the status INTERRUPTED."""
    line = _ProgressLine()
    show: Callable[[str], object] | None = None
    if callable(progress):
        show = progress
    elif progress or progress is None and _is_watched():
        show = line.show

    ending = Ending()
    with output.open("wb") as stdout, _start(arguments, stdout) as engine:
        try:
            _listen(engine, ending, show)
            ending.status = engine.wait()
        except KeyboardInterrupt:
            _stop(engine)
            ending.status = INTERRUPTED
        except BaseException:
            _stop(engine)
            raise
        finally:
            line.clear()
    return ending


def _start(arguments: Sequence[str], stdout: IO[bytes]) -> subprocess.Popen[bytes]:
    # In a group of its own, the engine hears of Ctrl-C once, from us. If we die, its input ends, and so does it.
    return subprocess.Popen(
        [ENGINE, *arguments],
        stdin=subprocess.PIPE,
        stdout=stdout,
        stderr=subprocess.PIPE,
        env={**os.environ, "HYPTOOL_SUPERVISED": "1"},
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _listen(engine: subprocess.Popen[bytes], ending: Ending, show: Callable[[str], object] | None) -> None:
    assert engine.stderr is not None
    for line in engine.stderr:
        if not line.startswith(b'{"progress":'):
            ending.messages.append(line.decode(errors="replace").removeprefix("hyptool: ").rstrip())
        elif show is not None:
            stage = json.loads(line)["progress"]
            if stage:
                show(stage)


def _stop(engine: subprocess.Popen[bytes]) -> None:
    """Ask the engine to finish with what it has. A second Ctrl-C kills it."""
    try:
        with contextlib.suppress(KeyboardInterrupt, subprocess.TimeoutExpired):
            engine.communicate(b"\n", timeout=_SECONDS_TO_STOP)
    finally:
        engine.kill()
        engine.wait()
