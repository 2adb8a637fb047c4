"""The engine's JSON objects as typed attributes."""

import functools
import html
import types
import typing
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar

from ._call import AnyPath


class Result:
    """Each key of the command's ``--json`` is an attribute, also one that its class does not list.

    A figure that is not settled is None.
    """

    _shown: ClassVar[tuple[str, ...]] = ()

    def __init__(self, fields: Mapping[str, Any]) -> None:
        result_type: type = type(self)
        converters = _converters(result_type)
        for name, value in fields.items():
            if value is not None:
                value = converters.get(name, _untyped)(value)
            # "as" and "from" are words of Python's.
            self.__dict__[{"as": "kind", "from": "source", "to": "target"}.get(name, name)] = value

    def to_dict(self) -> dict[str, Any]:
        """Return the attributes, with dicts for nested results. ``pandas.json_normalize`` takes a list of these."""
        return {name: _plain(value) for name, value in vars(self).items() if not name.startswith("_")}

    def __repr__(self) -> str:
        fields = vars(self)
        shown = [name for name in self._shown or fields if fields.get(name) is not None]
        if self._shown and fields.get("partial"):
            shown.append("partial")
        return f"{type(self).__name__}({', '.join(f'{name}={fields[name]!r}' for name in shown)})"


class Outcome(Result):
    """What a call returns."""

    notices: list[str]
    """What was dropped, guessed or cut short. Each was also a warning."""
    version: str


class WithPage(Outcome):
    """A result with a web page, which a notebook shows."""

    _page: str | None = None

    @property
    def html(self) -> str | None:
        """The page, which loads nothing and runs no script. None if there is none, as for one of a list."""
        return self._page

    def save(self, path: AnyPath) -> None:
        """Write the page to a file."""
        if self._page is None:
            raise ValueError("there is no page, since this is one of several results, or was cut short")
        Path(path).expanduser().write_text(self._page, encoding="utf-8")

    def _read_page(self, path: Path) -> None:
        if path.exists():
            self._page = path.read_text(encoding="utf-8", errors="replace")

    def _repr_html_(self) -> str | None:
        if self._page is None:
            return None
        # A frame keeps the page's styles apart from the notebook's.
        style = "width: 100%; height: 720px; border: 0; resize: vertical"
        return f'<iframe sandbox="allow-downloads" style="{style}" srcdoc="{html.escape(self._page)}"></iframe>'


def _plain(value: Any) -> Any:
    if isinstance(value, Result):
        return value.to_dict()
    return [_plain(item) for item in value] if isinstance(value, list) else value


def _untyped(value: Any) -> Any:
    if isinstance(value, dict):
        return Result(value)
    return [_untyped(item) for item in value] if isinstance(value, list) else value


@functools.cache
def _converters(result_type: type) -> dict[str, Callable[[Any], Any]]:
    return {name: _converter(hint) for name, hint in typing.get_type_hints(result_type).items()}


def _converter(hint: Any) -> Callable[[Any], Any]:
    """JSON writes 2.0 as 2, and gives objects no class."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (types.UnionType, typing.Union):
        return _converter(arguments[0])
    if origin is list:
        convert = _converter(arguments[0])
        return lambda items: [convert(item) for item in items]
    if origin is None and isinstance(hint, type) and issubclass(hint, float | Result):
        return hint
    return _untyped
