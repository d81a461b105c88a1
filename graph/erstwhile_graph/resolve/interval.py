"""One value over one stretch of valid time, while the sweep is still building it."""

from dataclasses import dataclass, field
from typing import final

from erstwhile_graph.model import Stance
from erstwhile_graph.resolve.evidence import Evidence
from erstwhile_graph.times import MAX_INSTANT, MIN_INSTANT, Instant, When, is_finer, overlap


@final
@dataclass(slots=True, eq=False)
class ValidInterval:
    """One value over one stretch of valid time, with the evidence for it. It becomes a fact."""

    value: str
    qualifier: str
    opened: Instant  # where the sweep met it
    begins: Instant  # earlier than `opened` once it has reached back
    ends: Instant = MAX_INSTANT
    valid_to: When | None = None
    support: list[Evidence] = field(default_factory=list)  # claims that say that it holds
    endings: list[Evidence] = field(default_factory=list)  # claims that say that it ended, or deny it
    start: Evidence | None = None  # the first stated start, at its finest
    newest_start: Evidence | None = None  # the stated start that was said last
    end: Evidence | None = None  # the stated end that counts
    start_clash: Evidence | None = None  # a stated start that cannot be the same as `start`
    end_clash: Evidence | None = None  # likewise
    successors: list["ValidInterval"] = field(default_factory=list)
    last_word: Instant = MIN_INSTANT  # the latest reference time in its support
    rank: float = 0  # of the claims that it is made of
    backing: list[Evidence] = field(default_factory=list)  # claims of a lower rank that agree, and change nothing
    objections: list[Evidence] = field(default_factory=list)  # newer ones that would have ended it
    goes_on: bool = False  # it stops only because a higher interval of its value takes over
    forgotten: bool = False  # it stops only because someone asked for that
    only_on_pages: bool = True  # nothing but undated lines supports it
    kept_until: Instant = MIN_INSTANT  # while any page still states it
    statements: dict[tuple[int, str], Instant] = field(default_factory=dict)  # each until it was withdrawn
    pages: dict[int, Instant] = field(default_factory=dict)  # notes with an undated line for it, likewise

    @classmethod
    def at(cls, instant: Instant, piece: Evidence) -> "ValidInterval":
        return cls(piece.value, piece.qualifier, instant, instant, rank=piece.rank)

    @property
    def is_open(self) -> bool:
        return self.ends == MAX_INSTANT

    @property
    def is_weak(self) -> bool:
        return self.rank < 0

    @property
    def evidence(self) -> list[Evidence]:
        return self.support + self.endings

    @property
    def opener(self) -> Evidence:
        """The piece that best shows that it began."""
        return self.newest_start or self.evidence[0]

    @property
    def valid_from(self) -> When | None:
        if self.start and self.start.begins <= self.opened:
            return self.start.claim.valid_from
        if self.begins < self.opened or self.opened >= self.ends or not self.support:
            return None
        first = self.support[0]
        return first.reference_date if first.claim.stance == Stance.HOLDS else first.claim.valid_from

    def meets_qualifier(self, qualifier: str) -> bool:
        """Whether it can meet a value with this qualifier: the two are the same, or one has none."""
        return not self.qualifier or not qualifier or self.qualifier == qualifier

    def is_wholly_met_by(self, ending: Evidence) -> bool:
        """Whether an ending covers all of it. "Not in staging" does not end what holds in general.

        A role with no firm named is the exception: leaving the firm ends it.
        """
        return bool(self.qualifier) or not ending.qualifier or ending.claim.predicate == "role"

    def competes_with(self, other: "ValidInterval") -> bool:
        return self.value != other.value and self.meets_qualifier(other.qualifier)

    def pages_at(self, instant: Instant) -> set[int]:
        return {note for note, until in self.pages.items() if until > instant}

    def is_named_with(self, other: "ValidInterval", instant: Instant) -> bool:
        fewer, more = sorted((self.statements, other.statements), key=len)
        return any(min(until, more.get(statement, MIN_INSTANT)) > instant for statement, until in fewer.items())

    def take(self, piece: Evidence) -> None:
        """Adds a piece of evidence to its support."""
        self.support.append(piece)
        self.qualifier = self.qualifier or piece.qualifier
        self.last_word = max(self.last_word, piece.reference_time)
        self.only_on_pages &= piece.undated
        until = piece.withdrawn_at
        for statement in piece.statements:
            self.statements[statement] = max(self.statements.get(statement, MIN_INSTANT), until)
        if piece.undated:
            self.pages[piece.tracked.note] = max(self.pages.get(piece.tracked.note, MIN_INSTANT), until)
        if piece.claim.editable or piece.claim.reference_time is None:
            self.kept_until = max(self.kept_until, until)
        if piece.has_start:
            self._take_start(piece)

    def close(self, instant: Instant, valid_to: When | None) -> None:
        self.ends, self.valid_to = instant, valid_to

    def _take_start(self, piece: Evidence) -> None:
        if self.newest_start is None or piece.reference_time > self.newest_start.reference_time:
            self.newest_start = piece
        new = piece.claim.valid_from
        known = self.start and self.start.claim.valid_from
        if new is None or known is None:
            self.start = piece
        elif piece.claim.implied:
            pass  # reporting a change again says only that it had happened by then
        elif not overlap(new, known):
            self.start_clash = self.start_clash or piece
        elif is_finer(new, known) and piece.begins <= self.opened:
            self.start = piece
