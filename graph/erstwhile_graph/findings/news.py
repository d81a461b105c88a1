"""What a digest reports: how the facts of now differ from those of an earlier time, and which need a look."""

from bisect import insort
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from erstwhile_graph.names import value_key
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View
from erstwhile_graph.resolve.results import ResolvedContradiction, ResolvedFact
from erstwhile_graph.times import DAY, MAX_INSTANT, Instant, When, end_of, start_of

SOON_DAYS = 14
UNCONFIRMED_DAYS = 180

_Item = TypeVar("_Item")
_SHOWN = 20  # in each section

# What tends to change without anyone writing it down. A birthplace or an accepted decision needs no confirming.
_PERISHABLE = {"works_at", "role", "reports_to", "lives_in", "owned_by", "led_by", "runs_on", "version"}
_UNDER_WAY = {"active", "in progress", "ongoing", "doing", "blocked", "paused", "in review", "proposed", "planned"}
_OVER = {"done", "cancelled", "shipped", "closed", "archived"}


class Section(Generic[_Item]):
    """A part of the digest. It counts all its items and keeps the first few, since at first every fact is news."""

    def __init__(self) -> None:
        self.count = 0
        self._ranked: list[tuple[Any, int, _Item]] = []

    def add(self, item: _Item, rank: int | str = 0) -> None:
        """Adds an item. The lowest rank is shown first, and among equals the first to be added."""
        self.count += 1
        insort(self._ranked, (rank, self.count, item))
        del self._ranked[_SHOWN:]

    @property
    def shown(self) -> list[_Item]:
        return [item for _, _, item in self._ranked]


@dataclass(slots=True)
class News:
    """The sections of a digest."""

    changed: Section[tuple[ResolvedFact, list[ResolvedFact]]] = field(default_factory=Section)  # and what it replaced
    ended: Section[ResolvedFact] = field(default_factory=Section)
    learned: Section[ResolvedFact] = field(default_factory=Section)
    withdrawn: int = 0  # only counted, since their lines were deleted
    contradictions: Section[ResolvedContradiction] = field(default_factory=Section)
    ending: Section[ResolvedFact] = field(default_factory=Section)
    unconfirmed: Section[ResolvedFact] = field(default_factory=Section)


def news(view: View, since: Instant) -> News:
    """What has changed since a transaction time, and which facts need a look.

    In each section the latest edit, the nearest end or the latest confirmation is first.
    """
    found, before = News(), view.known_at(since)
    edited = dict.fromkeys(e for _, key in view.claims.edits(since, MAX_INSTANT) for e in view.entities_for([key]))
    for entity in dict.fromkeys((*edited, *view.subjects())):
        resolution, show = view.read(entity), Presenter(view)
        facts = [fact for fact in resolution.facts if not fact.echo]
        disputes = [c for c in resolution.contradictions if c.opens_at <= view.as_of and not c.echo]
        formers = before.entities_for(view.linker.keys_of(entity)) if entity in edited or disputes else []
        earlier = list(map(before.read, formers))
        old = [f for each in earlier for f in each.facts if not f.echo] if entity in edited else facts
        _compare(found, view, old, facts, since)
        for fact in facts:
            if end := _near_end(fact, facts, view.as_of):
                found.ending.add(fact, end)
            if last := _overdue_confirmation(fact, show):
                found.unconfirmed.add(fact, -last)
        known = {c.id for each in earlier for c in each.contradictions if c.opens_at <= before.as_of}
        for dispute in disputes:
            if dispute.id not in known:
                found.contradictions.add(dispute, entity)
    return found


def _compare(found: News, view: View, old: list[ResolvedFact], new: list[ResolvedFact], since: Instant) -> None:
    """By value and not by id, which a rename or a mended date changes."""

    def value(fact: ResolvedFact) -> tuple[str, str, str]:
        return fact.predicate, view.value_of(fact), fact.qualifier

    known, held = set(map(value, old)), {value(fact) for fact in old if fact.holds_at(since)}
    holding = {value(fact) for fact in new if fact.holds_at(view.as_of)}
    ended = {value(f): f for f in new if value(f) in held - holding and f.window[0] <= view.as_of}
    replaced: set[str] = set()
    for fact in new:
        began = fact.holds_at(view.as_of) and value(fact) not in held
        by_id = {other.id: other for other in new} if began and fact.supersedes else {}
        if earlier := [by_id[id_] for id_ in fact.supersedes if id_ in by_id and value(by_id[id_]) in ended]:
            found.changed.add((fact, earlier))
            replaced.update(fact.supersedes)
        elif began or (value(fact) not in known and still_stands(view, fact)):
            found.learned.add(fact, not fact.holds_at(view.as_of))
    for fact in ended.values():
        if fact.id not in replaced:
            found.ended.add(fact)
    if old is not new:
        found.withdrawn += len(known - set(map(value, new)))


def still_stands(view: View, fact: ResolvedFact) -> bool:
    """Whether one of its lines is still in a note."""
    return any(not placed.tracked.withdrawn_at for placed in view.claims.placed(fact.rows).values())


def _near_end(fact: ResolvedFact, siblings: list[ResolvedFact], now: Instant) -> Instant | None:
    if not fact.holds_at(now):
        return None
    end = fact.window[1] if fact.valid_to else MAX_INSTANT
    if fact.predicate == "due":
        states = {value_key(other.object) for other in siblings if other.predicate == "status" and other.holds_at(now)}
        try:
            end = MAX_INSTANT if states & _OVER else end_of(When(fact.object_name))
        except ValueError:  # a deadline in words
            return None
    return end if now < end <= now + (SOON_DAYS + 1) * DAY else None


def _overdue_confirmation(fact: ResolvedFact, show: Presenter) -> Instant | None:
    """When a fact that tends to change was last confirmed, if that is too long ago."""
    now = show.view.as_of
    is_perishable = fact.predicate in _PERISHABLE or (fact.predicate == "status" and fact.object in _UNDER_WAY)
    if not is_perishable or fact.valid_to or not fact.holds_at(now):
        return None
    last = show.last_confirmed(fact)
    return start_of(last) if last and end_of(last) <= now - UNCONFIRMED_DAYS * DAY else None
