"""Arguments as the command's flags, and the flags in its messages as arguments again."""

import numbers
import os
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._errors import InputError

_FLAGS = {"kind": "as", "weight": "weight-column"}
_ARGUMENTS = {flag: argument for argument, flag in _FLAGS.items()}
_YES_OR_NO = {"header", "comments", "node_header", "node_names"}
_SWITCHES = {"weighted", "hierarchy", "parent-first", "keep-shortest", "bipartite", "plain", "learn-curvature"}

# These flags take a word. After another flag, only a number or a placeholder is its value.
_TAKE_WORDS = {
    "as", "metric", "length", "format", "header", "comments", "decimal", "node-header", "node-names", "to", "method",
    "space", "loss", "schedule", "score", "coordinates", "objective", "task", "preset", "head", "device", "view",
}  # fmt: skip
_PROSE = {
    "and", "are", "as", "cannot", "does", "for", "if", "in", "is", "must", "names", "needs", "of", "or", "takes",
    "to", "too", "with",
}  # fmt: skip

_QUOTED = r'"(?:[^"\\]|\\.)*"'
# Quoted text is the user's own, and is matched only to be left alone.
_FLAG = re.compile(rf"{_QUOTED}|(?<![\w-])--([a-z][a-z-]*)(?:([ =])(\w+(?:[,.-]\w+)*))?")

_REWORDINGS = [
    (r" \(see hyptool help\)$", ""),
    (rf"^invalid (?:boolean )?value ({_QUOTED}) for (?:flag )?-([a-z-]+): .*", r"--\2 cannot be \1"),
    (r"^as is ", "--as is "),
    (r"^--[a-z]+ is for one graph, and there are several:", "there are several graphs: put the path in a list, or"),
    (r": check that this is the right file, and all of it$", ""),
    (r" alike in both files", " alike"),
    (r'"hyptool embedding distance"', "distances()"),
    (r"--to npy (?=--coordinates)", ""),
    (r"\bhyptool (report|delta)\b", r"hyptool.\1"),
]


def as_flags(options: Mapping[str, Any]) -> list[str]:
    """Spell options as flags. None leaves one out."""
    flags = []
    for name, value in options.items():
        if value is None:
            continue
        if not isinstance(value, str | os.PathLike | numbers.Real | np.bool_ | list | tuple | range):
            raise InputError(f"{name} must be a number, a word, a list of those or a path, not {type(value).__name__}")
        flag = "--" + _FLAGS.get(name, name.replace("_", "-"))
        if isinstance(value, bool) and name in _YES_OR_NO:
            values = ["yes" if value else "no"]
        elif isinstance(value, list | tuple | range):
            words = [_as_word(item) for item in value]
            # An option of sbatch may have commas of its own.
            values = words if name == "sbatch" else [",".join(words)]
        else:
            values = [_as_word(value)]
        flags += [f"{flag}={word}" for word in values]
    return flags


def _as_word(value: Any) -> str:
    if isinstance(value, os.PathLike):
        return os.path.expanduser(os.fsdecode(value))
    if isinstance(value, float | np.floating):
        # Times and sizes take no exponent, and whole numbers no point.
        return np.format_float_positional(value, trim="-")
    return str(value)


def in_python(message: str) -> str:
    """Reword a message of the command's: ``--as points`` becomes ``kind="points"``."""
    unknown = re.match(r"flag provided but not defined: -(\S*)", message)
    if unknown:
        return "there is no option " + _ARGUMENTS.get(unknown[1], unknown[1].replace("-", "_"))
    for pattern, replacement in _REWORDINGS:
        message = re.sub(pattern, replacement, message)
    return _FLAG.sub(_as_argument, message)


def _as_argument(match: re.Match[str]) -> str:
    flag, joint, word = match.groups("")
    if not flag:
        return match[0]
    argument = _ARGUMENTS.get(flag, flag.replace("-", "_"))
    if word in ("true", "false") and joint == "=":
        return f"{argument}={word.title()}"
    if flag in _SWITCHES and word != "cannot":
        return f"{argument}=True{joint}{word}"
    if word.isupper() or re.fullmatch(r"[\d.]+", word):
        return f"{argument}={word}"
    if word[:1].isdigit() or word and flag in _TAKE_WORDS and word not in _PROSE:
        return f'{argument}="{word}"'
    return f"{argument}{joint}{word}"
