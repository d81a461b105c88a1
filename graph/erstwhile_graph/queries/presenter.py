"""Turns resolved facts into records, with the quoted lines behind them."""

from collections.abc import Iterable
from functools import cache, cached_property
from typing import Literal

from erstwhile_graph.memories import quote_of
from erstwhile_graph.model import Revision, Stance, TrackedClaim
from erstwhile_graph.queries.view import View
from erstwhile_graph.records import Contradiction, Fact, Side, Source
from erstwhile_graph.resolve.kinds import stored_as
from erstwhile_graph.resolve.results import ResolvedContradiction, ResolvedFact, ResolvedSide
from erstwhile_graph.store.claims import LATEST, Placed, PlacedExcerpt
from erstwhile_graph.store.commits import Commits
from erstwhile_graph.store.database import column
from erstwhile_graph.store.lifetimes import Table, lines_at
from erstwhile_graph.store.log import Log
from erstwhile_graph.times import Instant, When, datetime_of, start_of, when_of

SAYS: dict[Stance, Literal["holds", "ended", "denied"]] = {
    Stance.HOLDS: "holds",
    Stance.PAST: "holds",
    Stance.ENDED: "ended",
    Stance.DENIED: "denied",
    Stance.NEVER: "denied",
    Stance.CALLED_OFF: "denied",
    Stance.STAYS: "holds",
}


class Presenter:
    """Makes the public records of one view's facts, contradictions and mentions."""

    def __init__(self, view: View) -> None:
        self.view, self.log = view, Log(view.db)
        self.revision_of = cache(self._revision_of)
        self.notes: dict[str, int] = {}  # by path, those that were shown
        self._fetched: dict[int, Placed] = {}

    def fetch(self, rows: Iterable[int]) -> dict[int, Placed]:
        """Loads the claims that will be shown. One query for a page costs far less than one for each fact."""
        wanted = sorted(set(rows))
        if missing := [row for row in wanted if row not in self._fetched]:
            self._fetched |= self.view.claims.placed(missing)
        return {row: self._fetched[row] for row in wanted if row in self._fetched}

    def fact(self, fact: ResolvedFact, retracted_at: Instant | None = None) -> Fact:
        placed, as_of = self._placed(fact.rows), self.view.as_of
        own = _own(fact, placed)
        sources = self._sources(placed, ending=fact.implied)
        if fact.backing:
            shown = {(source.path, source.lines) for source in sources}
            sources += [s for s in self._sources(self._placed(fact.backing)) if (s.path, s.lines) not in shown]
        return Fact(
            id=fact.id,
            subject=fact.subject_name,
            predicate=fact.predicate,
            object=fact.object_name,
            qualifier=fact.qualifier or None,
            valid_from=fact.valid_from,
            valid_to=fact.valid_to,
            state=_state_of(fact, as_of),
            recorded_at=datetime_of(min(tracked.recorded_at for tracked in own)),
            retracted_at=None if retracted_at is None else datetime_of(retracted_at),
            last_confirmed=_last_confirmed(own),
            disputed=fact.is_disputed_at(as_of),
            confidence=fact.confidence,
            supersedes=list(fact.supersedes),
            superseded_by=list(fact.superseded_by),
            sources=sources,
            source_count=len(sources),
        )

    def last_confirmed(self, fact: ResolvedFact) -> When | None:
        return _last_confirmed(_own(fact, self._placed(fact.rows)))

    def contradiction(self, found: ResolvedContradiction) -> Contradiction:
        sides = [self.side(side) for side in found.sides]
        return Contradiction(
            id=found.id,
            kind=found.kind,
            subject=found.subject_name,
            predicate=found.predicate,
            sides=sides,
            side_count=len(sides),
        )

    def mention(self, found: PlacedExcerpt) -> Source:
        commit, author = self._authorship(found.note, found.excerpt.quote, found.recorded_at)
        return Source(
            path=self.revision_of(found.note).path,
            lines=self._lines("excerpts", found.note, found.lines, found.known_to),
            quote=found.excerpt.quote,
            extractor="text",
            rule="mention",
            says="mention",
            dated=found.excerpt.reference_time,
            recorded_at=datetime_of(found.recorded_at),
            removed_at=None,
            commit=commit,
            author=author,
        )

    def side(self, side: ResolvedSide) -> Side:
        sources = self._sources(self._placed(side.rows))
        return Side(says=side.says, fact_id=side.fact_id, sources=sources, source_count=len(sources))

    def _placed(self, rows: tuple[int, ...]) -> list[Placed]:
        return list(self.fetch(rows).values())

    def _sources(self, placed: list[Placed], ending: tuple[int, ...] = ()) -> list[Source]:
        """Lines that still stand come first, the oldest of them leading."""

        def order(source: Source) -> tuple[object, ...]:
            said_at = start_of(source.dated or when_of(source.recorded_at))
            return source.says != "holds", bool(source.removed_at), said_at, source.path, source.lines, source.rule

        sources = sorted((self._source(each, each.tracked.row in ending) for each in placed), key=order)
        return list({(s.path, s.lines, s.quote, s.says): s for s in sources}.values())

    def _source(self, placed: Placed, ends: bool) -> Source:
        tracked, claim = placed.tracked, placed.tracked.claim
        commit, author = self._authorship(tracked.note, claim.quote, tracked.recorded_at)
        lines = placed.lines
        if not tracked.withdrawn_at:
            lines = self._lines("claims", tracked.note, lines, placed.known_to)
        return Source(
            path=self.revision_of(tracked.note).path,
            lines=lines,
            quote=quote_of(claim),
            extractor=claim.extractor,
            rule=claim.rule,
            says="ended" if ends else SAYS[claim.stance],
            dated=claim.reference_time,
            recorded_at=datetime_of(tracked.recorded_at),
            removed_at=datetime_of(tracked.withdrawn_at) if tracked.withdrawn_at else None,
            commit=commit,
            author=author,
        )

    @cached_property
    def _has_commits(self) -> bool:
        return bool(column(self.view.db, "SELECT 1 FROM commit_edits LIMIT 1"))

    def _authorship(self, note: int, quote: str, recorded_at: Instant) -> tuple[str | None, str | None]:
        if not self._has_commits:
            return None, None
        return Commits(self.view.db).authorship(note, quote, recorded_at, self.view.filter.known_at) or (None, None)

    def _revision_of(self, note: int) -> Revision:
        revision = self.log.revision_at(note, self.view.filter.known_at)
        assert revision is not None, "what a view shows was recorded by its time"
        self.notes[revision.path] = note
        return revision

    def _lines(self, table: Table, note: int, last_stood: tuple[int, int], known_to: Instant) -> tuple[int, int]:
        known_at = self.view.filter.known_at
        return last_stood if known_at == LATEST else lines_at(self.view.db, table, note, last_stood, known_at, known_to)


def _state_of(fact: ResolvedFact, as_of: Instant) -> Literal["current", "ended", "future"]:
    if fact.holds_at(as_of):
        return "current"
    return "future" if as_of < fact.window[0] and fact.valid_from else "ended"


def _own(fact: ResolvedFact, placed: list[Placed]) -> list[TrackedClaim]:
    own = [p.tracked for p in placed if p.tracked.claim.predicate in stored_as(fact.predicate)]
    return [tracked for tracked in own if tracked.row not in fact.implied] or [p.tracked for p in placed]


def _last_confirmed(own: list[TrackedClaim]) -> When | None:
    holding = (tracked for tracked in own if tracked.claim.stance == Stance.HOLDS)
    days = (tracked.claim.reference_time or when_of(datetime_of(tracked.written_at).date()) for tracked in holding)
    return max(days, key=start_of, default=None)
