"""Runs a write through all its checks, and keeps what it would have put on disk."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from erstwhile.core.writing.note_writer import NoteWriter

_Method = TypeVar("_Method", bound=Callable[..., Any])

REVIEWABLE: set[str] = set()


class Draft(NamedTuple):
    path: str
    before: bytes | None
    after: bytes


class Rehearsed(Exception):  # noqa: N818
    """Ends the method that wrote, which would otherwise look for its lines in the vault."""

    def __init__(self, drafts: list[Draft]) -> None:
        self.drafts = drafts


class RehearsingWriter(NoteWriter):
    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self.drafts: dict[str, Draft] = {}

    def read(self, path: str) -> bytes | None:
        return self.drafts[path].after if path in self.drafts else super().read(path)

    def _extend(self, path: str, data: bytes) -> None:
        self._put(path, (self.read(path) or b"") + data)

    def _put(self, path: str, data: bytes) -> None:
        self.drafts[path] = Draft(path, super().read(path), data)


def reviewable(method: _Method) -> _Method:
    """Marks a method of `Vault` that writes within one `_writing`, and that MCP gives only what JSON can hold."""
    REVIEWABLE.add(method.__name__)

    @wraps(method)
    def write(vault: Any, *arguments: Any, **named: Any) -> Any:
        if vault._writes != "held":
            return method(vault, *arguments, **named)
        from erstwhile.operations.review import propose  # which needs the vault's classes

        _, *given = inspect.signature(method).bind(vault, *arguments, **named).arguments.items()
        return propose(vault, method.__name__, dict(given))

    return cast(_Method, write)
