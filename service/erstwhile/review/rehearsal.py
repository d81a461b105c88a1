"""Runs a write through all its checks, and stops where it would touch the disk."""

from collections.abc import Callable
from typing import Any, TypeVar

from erstwhile.note_writer import NoteWriter

_Method = TypeVar("_Method", bound=Callable[..., Any])

REVIEWABLE: set[str] = set()


class Rehearsed(Exception):  # noqa: N818
    def __init__(self, path: str, before: bytes | None, after: bytes) -> None:
        self.path, self.before, self.after = path, before, after


class RehearsingWriter(NoteWriter):
    def _extend(self, path: str, data: bytes) -> None:
        before = self.read(path)
        raise Rehearsed(path, before, (before or b"") + data)

    def _put(self, path: str, data: bytes) -> None:
        raise Rehearsed(path, self.read(path), data)


def reviewable(method: _Method) -> _Method:
    """Marks a method of `Vault` that makes one write through `_writing`, and takes only what JSON can hold."""
    REVIEWABLE.add(method.__name__)
    return method
