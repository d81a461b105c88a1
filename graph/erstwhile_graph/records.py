"""What queries return. Python, the command line and MCP all give these same records."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, Literal, TypeVar

from erstwhile_graph.resolve.results import ContradictionKind
from erstwhile_graph.times import When

_Record = TypeVar("_Record")


class Page(list[_Record], Generic[_Record]):
    """A list that knows whether `limit` cut it short."""

    def __init__(self, records: Iterable[_Record] = (), total: int | None = 0, has_more: bool = False) -> None:
        super().__init__(records)
        self.total = total  # None where counting would cost as much as listing
        self.has_more = has_more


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
class Entity:
    """What is known about one name."""

    name: str
    found: bool
    type: str | None
    aliases: list[str]
    path: str | None  # of its own page
    facts: list[Fact]
    incoming: list[Fact]  # of which it is the object
    contradictions: list[Contradiction]
    backlink_count: int
    updated_at: datetime | None
    last_mentioned: When | None
    suggestions: list[str]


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


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """What an extractor took from a line, with names as they are written there."""

    subject: str
    predicate: str
    object: str
    qualifier: str | None
    says: Literal["holds", "ended", "denied"]
    valid_from: When | None
    valid_to: When | None
    extractor: str
    rule: str
    confidence: float
    fact_id: str | None  # None if it is part of no fact that a query would show


@dataclass(frozen=True, slots=True)
class Reason:
    """Why a line, or a part of it, gave no fact."""

    kind: str
    message: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    """What became of one line of a note."""

    path: str
    line: int
    text: str
    findings: list[Finding]
    reasons: list[Reason]


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that kept a note, or a part of one, from being read."""

    path: str
    line: int
    kind: str
    message: str
    remedy: str


@dataclass(frozen=True, slots=True)
class LlmUsage:
    """The calls to one model in one month."""

    month: str
    model: str
    calls: int
    failed: int
    estimated: int  # calls whose figures are not the server's
    input_tokens: int
    output_tokens: int
    cost: float


@dataclass(frozen=True, slots=True, kw_only=True)
class LlmHealth:
    """How far the LLM has got, what came of it, and what it cost."""

    queued: int
    claims: int
    dropped: dict[str, int]
    spent: float
    cap: float | None
    ledger: list[LlmUsage]
    last_error: str | None
    retry_at: datetime | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Health:
    """The state of the index."""

    complete: bool
    indexed_at: datetime | None
    format_version: int
    notes: int
    revisions: int
    notes_to_index: int
    notes_awaiting_model: int
    problems: list[Problem]
    problem_count: int
    llm: LlmHealth | None = None  # until an LLM is first used
