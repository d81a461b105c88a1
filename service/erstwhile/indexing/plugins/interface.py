"""All that another package's extractor is given, and all that it gives back."""

import datetime
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Protocol

from erstwhile_graph.times import When


@dataclass(frozen=True, slots=True, kw_only=True)
class Note:
    """One revision of a note."""

    path: str  # relative to the vault
    text: str  # without its private parts, and with its lines where they were
    name: str
    date: When | None  # None for a living page


@dataclass(frozen=True, slots=True)
class Statement:
    """What some lines of a note say."""

    subject: str
    predicate: str  # by its name or a synonym
    object: str
    lines: int | tuple[int, int]  # one, or the first and the last, counted from 1
    _: KW_ONLY
    valid_from: datetime.date | str | None = None
    valid_to: datetime.date | str | None = None
    ended: bool = False  # they say that it no longer holds
    confidence: float = 1.0


class Extractor(Protocol):
    """A module, an object, or a class that takes no arguments. Its name is that of its entry point."""

    @property
    def version(self) -> str:
        """When it changes, every note is read again."""

    def extract(self, note: Note) -> Iterable[Statement]:
        """It must depend on nothing but the note."""
