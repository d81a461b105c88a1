"""Facts, and how they disagree and change."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from erstwhile_graph.records.sources import Source
from erstwhile_graph.resolve.results import ContradictionKind
from erstwhile_graph.times import When


@dataclass(frozen=True, slots=True, kw_only=True)
class Fact:
    """One value over one stretch of time, with every line that bears on it."""

    id: str
    subject: str
    predicate: str
    object: str
    qualifier: str | None  # an environment or an organisation
    valid_from: When | None
    valid_to: When | None
    state: Literal["current", "ended", "future"]  # at the query's `as_of`
    recorded_at: datetime
    retracted_at: datetime | None
    last_confirmed: When | None  # when a line last said that it holds
    disputed: bool
    confidence: float
    supersedes: list[str]
    superseded_by: list[str]
    sources: list[Source]
    source_count: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Side:
    """What some lines say in a contradiction."""

    says: str
    fact_id: str | None
    sources: list[Source]
    source_count: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Contradiction:
    """Lines that cannot all be right. In a `stale` one, the first side is the line to update."""

    id: str
    kind: ContradictionKind
    subject: str
    predicate: str
    sides: list[Side]
    side_count: int


@dataclass(frozen=True, slots=True, kw_only=True)
class TimelineEntry:
    """A fact, or a dated line that mentions the subject."""

    kind: Literal["fact", "mention"]
    when: When | None
    fact: Fact | None
    mention: Source | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Blame:
    """Where a fact came from. Both chains start with the nearest."""

    fact: Fact
    replaced: list[Fact]
    replaced_by: list[Fact]
    contradictions: list[Contradiction]


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """What one indexing did to one fact."""

    kind: Literal["learned", "ended", "corrected"]
    recorded_at: datetime
    fact: Fact  # with `retracted_at` set, if the correction took it back
    before: Fact | None  # where the fact stays but its dates changed
