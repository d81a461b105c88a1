"""What a search finds."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from erstwhile_graph.records.facts import Fact
from erstwhile_graph.records.pages import Page
from erstwhile_graph.times import When

Method: TypeAlias = Literal["keyword", "semantic", "hybrid"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Replacement:
    """A remembered line that named what it supersedes."""

    fact_id: str
    text: str
    path: str
    line: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit:
    """One block of a note: a paragraph, a list item, a table row, a field, a heading or a piece of code."""

    path: str  # relative to the vault
    lines: tuple[int, int]  # first and last, counted from 1
    text: str
    title: str  # of its note
    heading: str | None
    folder: str  # empty at the top of the vault
    date: When | None  # of its note, heading or list item
    matched: Literal["words", "meaning", "filters"]
    outdated: bool  # it says that something holds which has ended by the query's `as_of`
    replaced_by: list[Fact]
    replaced_by_memory: Replacement | None
    facts: list[Fact]  # that it states


class Hits(Page[Hit]):
    """A page of hits, and how they were found."""

    def __init__(
        self, hits: Iterable[Hit] = (), total: int | None = 0, has_more: bool = False, method: Method = "keyword"
    ) -> None:
        super().__init__(hits, total, has_more)
        self.method = method  # the one that was used
        self.notices: list[str] = []  # why meaning counted for less than it could
