"""What the memory verbs give. A field that has a default is left out of a JSON reply while it has that value."""

from dataclasses import dataclass, fields
from typing import Any, Literal

from erstwhile_graph.memories import Kind
from erstwhile_graph.queries.memories import State
from erstwhile_graph.records import Contradiction, Fact

Visibility = Literal["world", "private"]
MatchKind = Literal["alias_hit", "exact_title_match", "high_vector_match", "keyword_exact", "weak_semantic"]
CreateSafety = Literal["exists", "probable", "unknown"]  # whether the vault has a page for the query already


@dataclass(frozen=True, slots=True, kw_only=True)
class RecalledFact:
    """Something that was remembered, or a fact that the notes state."""

    id: int  # the protocol's older id, which `forget` takes too
    fact_id: str
    fact: str
    kind: Kind
    provenance: str
    entity_slug: str | None
    valid_from: str | None = None
    valid_until: str | None
    visibility: Visibility
    confidence: float = 1.0
    state: State = "current"
    extracted: bool = False  # a note states it, and nobody asked to have it remembered
    outdated: bool = False  # later lines have ended some of what it says
    possibly_outdated_by: tuple[str, ...] = ()  # later memories that seem to update it
    doubt: str | None = None  # why a fact that it states may be out of date
    disputed: bool = False
    pinned: bool = False
    superseded_by: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    source_session: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class EarlierMemory:
    """A current memory that a new one may update or repeat."""

    id: str
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Remembered:
    """What `remember` did: the memory's id and place, its facts, and what it superseded or contradicts."""

    id: str
    status: Literal["inserted", "duplicate", "superseded"]
    status_text: str
    entity_slug: str | None
    valid_until: str | None
    degraded_dedup: bool  # `may_replace` went by words alone, and not by meaning
    may_replace: list[EarlierMemory]
    path: str | None = None
    line: int | None = None
    facts: list[Fact]
    superseded: list[RecalledFact]
    contradictions: list[Contradiction]


@dataclass(frozen=True, slots=True, kw_only=True)
class Forgotten:
    """What `forget` did."""

    id: str
    expired: bool
    restored: bool
    reason: str | None
    status_text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class RecalledPassage:
    """A block of a note that matches a query or a task."""

    slug: str
    title: str | None
    chunk: str
    evidence: MatchKind
    create_safety: CreateSafety
    provenance: str
    path: str
    lines: tuple[int, int]
    heading: str | None  # "Considered options" changes what a line means
    date: str | None
    outdated: bool
    replaced_by: tuple[str, ...] = ()
    fact_id: str | None = None  # if it was remembered


@dataclass(frozen=True, slots=True, kw_only=True)
class Budgeted:
    """How a reply spent its token budget, if it was given one."""

    budget_tokens: int | None = None
    budget_used: int | None = None
    dropped_count: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Recall(Budgeted):
    """The facts and passages that `recall` found."""

    facts: list[RecalledFact]
    total: int
    next_offset: int | None = None
    results: list[RecalledPassage] | None = None
    search_degraded: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class OpenThread:
    """A commitment, or something recent, about an entity."""

    kind: Literal["commitment", "recent_event"]
    text: str
    date: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class PackedCard:
    """The short form of an entity's card, in a context pack."""

    slug: str
    title: str
    type: str | None
    summary: str
    open_threads: list[OpenThread]
    backlink_count: int


@dataclass(frozen=True, slots=True, kw_only=True)
class ContextPack(Budgeted):
    """Cards and facts about some entities. `text` has them ready for a prompt."""

    entities: list[str]
    cards: list[PackedCard]
    open_threads: list[OpenThread]
    facts: list[RecalledFact]
    text: str
    degraded_reason: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ChangedPage:
    """A note that was added or edited."""

    slug: str
    title: str
    path: str
    updated_at: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Cursor:
    """Where the next `delta` starts: pass these as `since` and `since_slug`."""

    since: str
    slug: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Delta(Budgeted):
    """The notes and facts that were recorded after a cursor."""

    since: str
    pages: list[ChangedPage]
    facts: list[RecalledFact]
    threads: list[OpenThread]
    has_more: bool
    next_cursor: Cursor


def as_fields(value: Any) -> Any:
    """A record of this module as a dict, without the fields that have their default. Other values stay as they are."""
    if isinstance(value, list):
        return list(map(as_fields, value))
    if type(value).__module__ != __name__:
        return value
    own = ((field, getattr(value, field.name)) for field in fields(value))
    return {field.name: as_fields(item) for field, item in own if item != field.default}
