"""What a call raises and warns of."""

import inspect
import os
import warnings
from typing import Any


class Notice(UserWarning):
    """Something was dropped, guessed or cut short. A result keeps its own in ``notices``."""


class _WithResult(BaseException):
    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


class Error(_WithResult, Exception):
    """A call has failed.

    ``result`` is what it had by then, or None. For a list of graphs it is a list, with None for those that failed.
    """


class InputError(Error, ValueError):
    """The data or an argument cannot be used."""


class LimitError(Error):
    """``timeout`` or ``memory`` ended a call before it had a result."""


class Interrupted(_WithResult, KeyboardInterrupt):
    """Ctrl-C ended a call. ``result`` is what it had by then, such as proven bounds on δ, or None."""


# A traceback then names them as users import them.
for _public in Notice, Error, InputError, LimitError, Interrupted:
    _public.__module__ = "hyptool"


def warn(notice: str) -> None:
    """Warn of a notice, and blame the line that called this package."""
    package = os.path.dirname(__file__)
    frame, level = inspect.currentframe(), 1
    while frame is not None and os.path.dirname(frame.f_code.co_filename) == package:
        frame = frame.f_back
        level += 1
    warnings.warn(notice, Notice, stacklevel=level)
