"""The records that queries give. They are plain data, and the public ones are exported by `erstwhile`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Generic, Literal, TypeAlias, TypeVar

from erstwhile_graph.decision_lines import Action
from erstwhile_graph.resolve.results import ContradictionKind
from erstwhile_graph.times import When

_Record = TypeVar("_Record")
Method: TypeAlias = Literal["keyword", "semantic", "hybrid"]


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
    commit: str | None = None  # the git commit that added the line
    author: str | None = None  # of that commit


@dataclass(frozen=True, slots=True, kw_only=True)
class Doubt:
    """Why a fact may no longer hold, though no note was understood to end it."""

    reason: Literal["unread", "silent"]  # a later passage tells of a change, or the notes stopped repeating it
    passage: Source | None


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
    doubt: Doubt | None = None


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


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    """A line that was written to the vault, and what came of it."""

    action: Action
    decided_at: datetime
    path: str
    line: int  # deleting it undoes the decision
    text: str
    private: bool  # it rests on something private, so only private readers are bound by it
    facts: list[Fact]  # of that subject and predicate, at any time; for two names, what holds of them now
    contradictions: list[Contradiction]  # that are still open about them


@dataclass(frozen=True, slots=True, kw_only=True)
class Link:
    """A fact that joins two things, whose lines `blame` gives; or what joins a conversation to a file or a name."""

    fact_id: str | None
    subject: str
    predicate: str
    object: str
    qualifier: str | None
    valid_from: When | None
    valid_to: When | None
    disputed: bool
    path: str | None = None  # of the conversation's note


@dataclass(frozen=True, slots=True, kw_only=True)
class Connection:
    """One way from the thing asked about to another."""

    name: str  # where it ends
    distance: int
    path: list[str]  # every name on the way, both ends too
    links: list[Link]  # in the order of the path; several facts may join the same two names


@dataclass(frozen=True, slots=True, kw_only=True)
class Replacement:
    """A remembered line that named what it supersedes."""

    fact_id: str
    text: str
    path: str
    line: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Repeats:
    """How often the same line stands under a date, and the first and the last of those dates."""

    count: int
    first: When
    last: When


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
    possibly_outdated_by: Replacement | None = None  # a later memory that seems to update this one
    parent: str | None = None  # the list item that it stands in, or the line that leads into its list
    children: list[str] = field(default_factory=list)  # the first few blocks beneath it
    repeats: Repeats | None = None  # if it stands for the same line in other notes of a series


class Hits(Page[Hit]):
    """A page of hits, and how they were found."""

    def __init__(
        self, hits: Iterable[Hit] = (), total: int | None = 0, has_more: bool = False, method: Method = "keyword"
    ) -> None:
        super().__init__(hits, total, has_more)
        self.method = method  # the one that was used
        self.notices: list[str] = []  # why meaning counted for less than it could


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    """The reply to a question in plain words."""

    text: str  # all of it, for a person or an agent to read
    facts: list[Fact]  # that it gives
    passages: list[Hit]  # that it quotes from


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


@dataclass(frozen=True, slots=True, kw_only=True)
class NoteLines:
    """A stretch of one note, as it stood at some time."""

    path: str  # relative to the vault
    lines: tuple[int, int]  # first and last, counted from 1
    line_count: int  # of the whole note
    text: str  # the place, the numbered lines, and how to go on


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    """How a job last went, and when it runs next."""

    name: str
    schedule: str
    last_run: datetime | None
    seconds: float | None
    failed: bool
    result: str | None  # None before its first run, and while what it found is withheld
    next_run: datetime | None  # None if it is off; in the past if it is due


@dataclass(frozen=True, slots=True, kw_only=True)
class Proposal:
    """Two names that may stand for one thing. The one that a merge should keep is first."""

    id: str
    names: list[str]
    reason: str
    shared: list[str]  # what the notes say of both
    sides: list[Side]  # the lines that use each name


@dataclass(frozen=True, slots=True, kw_only=True)
class Duplicate:
    """A fact that several notes state, or text that they have in common."""

    statement: str
    fact_id: str | None  # None for text
    passages: int  # how many the same notes share; `sources` are of the longest
    sources: list[Source]  # one in each note


@dataclass(frozen=True, slots=True, kw_only=True)
class Topic:
    """Entities that have more to do with one another than with the rest."""

    name: str
    size: int
    members: list[str]  # the best connected first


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
    description: list[Source]  # the first passages of its page, but for those that its facts quote or outdate
    mentions: list[Source]  # the latest, newest first
    topic: Topic | None = None  # as the job last found it


@dataclass(frozen=True, slots=True, kw_only=True)
class MirrorStatus:
    """How far the mirror lags, as the store knows it."""

    host: str
    database: str
    group_id: str
    in_step: bool
    synced_at: datetime | None
    notes_behind: int  # edited since then
    behind_since: datetime | None  # the first of those edits
    last_error: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class MirrorReport:
    """What a sync or a comparison found, counted in nodes and relationships."""

    group_id: str
    whole: bool  # everything was compared, and not only what had changed
    facts: int  # that were compared
    missing: int
    different: int
    extra: int
    examples: list[str]
    mended: bool
    seconds: float

    @property
    def differences(self) -> int:
        return self.missing + self.different + self.extra


@dataclass(frozen=True, slots=True, kw_only=True)
class MirrorHit:
    """A fact as Graphiti's search found it."""

    fact_id: str
    fact: str
    valid_from: When | None
    valid_to: When | None
    disputed: bool
    quotes: list[str]
    paths: list[str]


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
    jobs: list[Job] = field(default_factory=list)
    mirror: MirrorStatus | None = None  # until a sync is first tried
