"""Quoted places in notes."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from erstwhile_graph.times import When


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    """A quoted place in a note."""

    path: str  # relative to the vault
    lines: tuple[int, int]  # first and last, counted from 1
    quote: str
    extractor: str
    rule: str
    says: Literal["holds", "ended", "denied", "mention"]
    dated: When | None  # the date of its note, heading or list item
    recorded_at: datetime
    removed_at: datetime | None  # when an edit took the line out; `lines` are then where it last stood
    commit: str | None = None  # the git commit that added the line
    author: str | None = None  # of that commit
