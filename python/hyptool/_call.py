"""One call of the engine: its temporary files, its options, and what it printed."""

import contextlib
import json
import os
import re
import shutil
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ._errors import Error, InputError, Interrupted, LimitError, warn
from ._libraries import as_numbers
from ._process import BAD_INPUT, DONE, INTERRUPTED, LIMIT, Ending, run_engine
from ._spelling import as_flags, in_python

T = TypeVar("T")
Row = dict[str, Any]
AnyPath = str | os.PathLike[str]

# Further notices about a list of graphs are only counted.
_MOST_WARNINGS = 10


@contextlib.contextmanager
def calling(options: Mapping[str, Any]) -> Iterator["Call"]:
    """Give a call a folder, which is removed whatever happens."""
    folder = tempfile.TemporaryDirectory(prefix="hyptool-")
    with _removed_if_terminated(folder.name), folder:
        yield Call(Path(folder.name), options)


@contextlib.contextmanager
def _removed_if_terminated(folder: str) -> Iterator[None]:
    """SIGTERM ends Python without any tidying, and a multiprocessing pool sends it to its workers after Ctrl-C."""
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    owner = os.getpid()

    def remove_and_end(*_: object) -> None:
        # A process that another thread forks inherits this handler.
        if os.getpid() == owner:
            shutil.rmtree(folder, ignore_errors=True)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTERM)

    signal.signal(signal.SIGTERM, remove_and_end)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


class Call:
    """A file of the user's data is named after its argument, so the engine's messages name that."""

    def __init__(self, folder: Path, options: Mapping[str, Any]) -> None:
        self.folder = folder
        self.options = {name: value for name, value in options.items() if value is not None}
        self.rows: list[Row] = []
        self._ending = Ending()

    def save(self, name: str, content: bytes | np.ndarray | Mapping[str, Any]) -> str:
        """Write a file for the engine, and return its path."""
        path = self.folder / name
        with path.open("wb") as file:
            if isinstance(content, bytes):
                file.write(content)
            elif isinstance(content, np.ndarray):
                np.save(file, content, allow_pickle=False)
            else:
                np.savez(file, **content)
        return str(path)

    def run(self, command: Sequence[str], files: Sequence[str] = (), **own: Any) -> None:
        """Run the engine with the user's options and our own, and keep the objects that it prints."""
        if not all(isinstance(word, str) for word in command):
            raise InputError(f"the first argument of {command[0]} must be the name of a model")
        own["json"] = True
        taken = self.options.keys() & {*own, "csv", "help", "h"}
        if taken:
            raise InputError(f"there is no option {min(taken)}: use the result's attributes, or its save()")
        progress = self.options.pop("progress", None)
        for name, value in self.options.items():
            if isinstance(value, np.ndarray):
                value = self.options[name] = value.tolist()
            if isinstance(value, list | tuple) and any(isinstance(row, list | tuple | np.ndarray) for row in value):
                self.options[name] = self.save(name, as_numbers(value, name))

        output = self.folder / "results.json"
        self._ending = run_engine([*command, *as_flags(self.options | own), "--", *files], output, progress)
        # An engine that was killed may have left half a line.
        self.rows = [json.loads(line) for line in output.read_bytes().split(b"\n")[:-1]]
        for row in self.rows:
            row["notices"] = [self._reworded(notice) for notice in row["notices"]]

    def _reworded(self, message: str) -> str:
        return in_python(self._without_folder(message))

    def _without_folder(self, text: str) -> str:
        folder = f"{self.folder}{os.sep}"
        return text.replace(f"{folder}data.npz", "data").replace(folder, "")

    def one(self, key: str, build: Callable[[Row], T], notices: Sequence[str] = (), needs: Path | None = None) -> T:
        """Return the result, or raise why it is not whole. There is one if its row has the key, and its file exists."""
        row = self.rows[0] if self.rows else {"notices": []}
        row["notices"][:0] = notices
        error = self._error_of(row, row.get("file", ""))
        result = build(row) if key in row and (needs is None or needs.exists()) else None
        self._finish(result, row["notices"], error if result is None or "error" in row else None)
        assert result is not None
        return result

    def many(self, results: list[T | None], subjects: Sequence[str]) -> list[T]:
        """Return the rows' results, or raise why one is None. A subject says which input a row is about."""
        subjects = [self._without_folder(subject) for subject in subjects]
        rows = list(zip(self.rows, subjects, strict=True))
        notices = _summary([(subject, notice) for row, subject in rows for notice in row["notices"]])
        errors = [self._error_of(*rows[i]) for i, result in enumerate(results) if result is None]
        if not results:
            errors = [self._last_words()]
        if len(errors) > 1:
            errors[0] += f" ({len(errors)} of {len(results)} have no result; the exception's result has the others)"
        whole = [result for result in results if result is not None]
        self._finish(results if whole else None, notices, errors[0] if errors else None)
        return whole

    def _error_of(self, row: Row, subject: str) -> str:
        if "error" not in row:
            return self._last_words()
        error = self._reworded(row["error"])
        if subject.startswith(str(self.folder)):
            # The user has never seen the lines of a table that we wrote.
            error = re.sub(r"^line \d+: | on line \d+(?=, or)", "", error)
        return f"{self._without_folder(subject)}: {error}" if "file" in row else error

    def _last_words(self) -> str:
        said = self._reworded("\n".join(self._ending.messages))
        return said or f"the engine ended with status {self._ending.status}; -9 often means that memory ran out"

    def _finish(self, result: Any, notices: Sequence[str], error: str | None) -> None:
        status = self._ending.status
        if status == INTERRUPTED:
            told = [notice for notice in notices if "interrupted" in notice]
            raise Interrupted(told[0] if told else "interrupted", result)
        # Where warnings are errors, they would hide why there is no result.
        for notice in notices if error is None or result is not None else ():
            warn(notice)
        if error is not None or status not in (DONE, LIMIT):
            failure = {BAD_INPUT: InputError, LIMIT: LimitError}.get(status, Error)
            raise failure(error or self._last_words(), result)


def _summary(notices: Sequence[tuple[str, str]]) -> list[str]:
    """Tell each notice once, however many inputs it is about."""
    subjects: dict[str, list[str]] = {}
    for subject, notice in notices:
        subjects.setdefault(notice, []).append(subject)
    lines = [
        f"{first} and {len(more)} more: {notice}" if more else f"{first}: {notice}"
        for notice, (first, *more) in subjects.items()
    ]
    if len(lines) > _MOST_WARNINGS:
        lines[_MOST_WARNINGS:] = [f"{len(lines) - _MOST_WARNINGS} more notices are in the results"]
    return lines
