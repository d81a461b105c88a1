"""What the resolver gives for one subject. The store keeps these as they are."""

from typing import Literal, TypeAlias, final

from msgspec import Struct, field

from erstwhile_graph.times import MIN_INSTANT, Instant, When

ContradictionKind: TypeAlias = Literal["value", "polarity", "date", "interval", "stale", "cycle"]
Window: TypeAlias = tuple[Instant, Instant]


@final
class ResolvedFact(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A fact as it is stored: its claims are rows, which a `Presenter` turns into quoted sources."""

    id: str
    subject: str  # an entity
    subject_name: str
    predicate: str
    object: str  # an entity, or the key of a plain value
    object_name: str
    named: bool = False
    qualifier: str = ""
    valid_from: When | None = None
    valid_to: When | None = None
    start_stated: bool = False
    window: Window  # where `as_of` finds it; empty for a fact of which only the past tense is known
    rows: tuple[int, ...]  # its claims
    implied: tuple[int, ...] = ()  # of those, the ones that state what took its place
    backing: tuple[int, ...] = ()  # claims of a lower authority that agree, and the decisions that shaped it
    # The decisions that shaped it, and name a side that is not in view.
    partial_decisions: tuple[int, ...] = field(default=(), name="partial_rulings")
    confidence: float = 1.0
    disputed: bool = False
    was_disputed: tuple[Window, ...] = ()  # where pages disagreed that agree by now
    supersedes: tuple[str, ...] = ()
    superseded_by: tuple[str, ...] = ()
    echo: bool = False  # the same fact is listed under its other end

    @property
    def own_rows(self) -> set[int]:
        """The rows of the claims and decisions that are about it."""
        return {*self.rows, *self.backing} - {*self.implied}

    def holds_at(self, instant: Instant) -> bool:
        return self.window[0] <= instant < self.window[1]

    def touches(self, other: "ResolvedFact") -> bool:
        """Whether their valid times overlap or meet."""
        return self.window[0] <= other.window[1] and other.window[0] <= self.window[1]

    def is_disputed_at(self, instant: Instant) -> bool:
        return self.disputed or any(start <= instant < end for start, end in self.was_disputed)


class ResolvedSide(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One side of a stored contradiction."""

    says: str
    rows: tuple[int, ...]
    fact_id: str | None = None
    rivals: tuple[int, ...] = ()  # the sides that it disputes; empty for all the others


class ResolvedContradiction(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A contradiction as it is stored."""

    id: str
    kind: ContradictionKind
    subject: str
    subject_name: str
    predicate: str
    sides: tuple[ResolvedSide, ...]
    opens_at: Instant = MIN_INSTANT  # a page is not stale before its successor starts
    echo: bool = False  # also listed under another subject


class Resolution(Struct, frozen=True):
    """All the facts and contradictions of one subject."""

    facts: list[ResolvedFact]
    contradictions: list[ResolvedContradiction]
