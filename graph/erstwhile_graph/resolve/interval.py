"""One value over one stretch of valid time, while the sweep is still building it."""

from dataclasses import dataclass, field
from typing import final

from erstwhile_graph.model import Stance
from erstwhile_graph.resolve.evidence import Evidence
from erstwhile_graph.times import MAX_INSTANT, MIN_INSTANT, Instant, When, is_finer, overlap


@final
@dataclass(slots=True, eq=False)
class ValidInterval:
    value: str
    qualifier: str
    opened: Instant  # where the sweep met it
    begins: Instant  # earlier than `opened` once it has reached back
    ends: Instant = MAX_INSTANT
    valid_to: When | None = None
    support: list[Evidence] = field(default_factory=list)
    endings: list[Evidence] = field(default_factory=list)  # claims that say that it ended, or deny it
    start: Evidence | None = None  # the first stated start, at its finest
    news: Evidence | None = None  # the stated start that was said last
    end: Evidence | None = None  # the stated end that counts
    start_clash: Evidence | None = None
    end_clash: Evidence | None = None
    successors: list["ValidInterval"] = field(default_factory=list)
    last_word: Instant = MIN_INSTANT
    rank: float = 0  # of the claims that it is made of
    backing: list[Evidence] = field(default_factory=list)  # claims of a lower rank that agree, and change nothing
    objections: list[Evidence] = field(default_factory=list)  # newer ones that would have ended it
    goes_on: bool = False  # it stops only because a higher spell of its value takes over
    forgotten: bool = False  # it stops only because someone asked for that
    only_on_pages: bool = True  # nothing but undated lines supports it
    kept_until: Instant = MIN_INSTANT  # while any page still states it
    statements: dict[tuple[int, str], Instant] = field(default_factory=dict)  # each until it was withdrawn
    pages: dict[int, Instant] = field(default_factory=dict)  # notes with an undated line for it, likewise

    @classmethod
    def at(cls, instant: Instant, evidence: Evidence) -> "ValidInterval":
        return cls(evidence.value, evidence.qualifier, instant, instant, rank=evidence.rank)

    @property
    def is_open(self) -> bool:
        return self.ends == MAX_INSTANT

    @property
    def is_weak(self) -> bool:
        return self.rank < 0

    @property
    def all_evidence(self) -> list[Evidence]:
        return self.support + self.endings

    @property
    def valid_from(self) -> When | None:
        if self.start and self.start.begins <= self.opened:
            return self.start.claim.valid_from
        if self.begins < self.opened or self.opened >= self.ends or not self.support:
            return None
        first = self.support[0]
        return first.spoken if first.claim.stance == Stance.HOLDS else first.claim.valid_from

    def shares_ground_with(self, qualifier: str) -> bool:
        """Values with different qualifiers do not meet; one with none meets all."""
        return not self.qualifier or not qualifier or self.qualifier == qualifier

    def is_wholly_met_by(self, ending: Evidence) -> bool:
        """ "Not in staging" leaves what holds in general. A role with no firm named is another matter."""
        return bool(self.qualifier) or not ending.qualifier or ending.claim.predicate == "role"

    def competes_with(self, other: "ValidInterval") -> bool:
        return self.value != other.value and self.shares_ground_with(other.qualifier)

    def pages_at(self, instant: Instant) -> set[int]:
        return {note for note, until in self.pages.items() if until > instant}

    def is_named_with(self, other: "ValidInterval", instant: Instant) -> bool:
        fewer, more = sorted((self.statements, other.statements), key=len)
        return any(min(until, more.get(statement, MIN_INSTANT)) > instant for statement, until in fewer.items())

    def take(self, evidence: Evidence) -> None:
        self.support.append(evidence)
        self.qualifier = self.qualifier or evidence.qualifier
        self.last_word = max(self.last_word, evidence.reference_time)
        self.only_on_pages &= evidence.undated
        until = evidence.withdrawn
        for statement in evidence.statements:
            self.statements[statement] = max(self.statements.get(statement, MIN_INSTANT), until)
        if evidence.undated:
            self.pages[evidence.tracked.note] = max(self.pages.get(evidence.tracked.note, MIN_INSTANT), until)
        if evidence.claim.editable or evidence.claim.reference_time is None:
            self.kept_until = max(self.kept_until, until)
        if evidence.stated:
            self._take_start(evidence)

    def close(self, instant: Instant, valid_to: When | None) -> None:
        self.ends, self.valid_to = instant, valid_to

    def _take_start(self, evidence: Evidence) -> None:
        if self.news is None or evidence.reference_time > self.news.reference_time:
            self.news = evidence
        new, known = evidence.claim.valid_from, self.start and self.start.claim.valid_from
        if new is None or known is None:
            self.start = evidence
        elif evidence.claim.implied:
            pass  # reporting a change again says only that it had happened by then
        elif not overlap(new, known):
            self.start_clash = self.start_clash or evidence
        elif is_finer(new, known) and evidence.begins <= self.opened:
            self.start = evidence
