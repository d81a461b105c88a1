"""What a digest reports: how the facts of now differ from those of an earlier time, and which need a look."""

from dataclasses import dataclass, field

from erstwhile_graph.names import value_key
from erstwhile_graph.queries.facts import contradictions_of
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View
from erstwhile_graph.resolve.results import ResolvedContradiction, ResolvedFact
from erstwhile_graph.times import DAY, FOREVER, Instant, When, end_of, start_of

SOON_DAYS = 14
UNCONFIRMED_DAYS = 180

# What tends to change without anyone writing it down. A birthplace or an accepted decision needs no confirming.
_PERISHABLE = {"works_at", "role", "reports_to", "lives_in", "owned_by", "led_by", "runs_on", "version"}
_UNDER_WAY = {"active", "in progress", "ongoing", "doing", "blocked", "paused", "in review", "proposed", "planned"}
_OVER = {"done", "cancelled", "shipped", "closed", "archived"}


@dataclass(slots=True)
class News:
    changed: list[tuple[ResolvedFact, list[ResolvedFact]]] = field(default_factory=list)  # and what it replaced
    ended: list[ResolvedFact] = field(default_factory=list)
    learned: list[ResolvedFact] = field(default_factory=list)
    withdrawn: int = 0  # only counted, since their lines were deleted
    contradictions: list[ResolvedContradiction] = field(default_factory=list)
    ending: list[ResolvedFact] = field(default_factory=list)
    unconfirmed: list[ResolvedFact] = field(default_factory=list)


def news(view: View, since: Instant) -> News:
    """In each list the latest edit, the nearest end or the freshest lapse is first."""
    found, before, show = News(), view.known_at(since), Presenter(view)
    edited = list(dict.fromkeys(e for _, key in view.claims.edits(since, FOREVER) for e in view.entities_for([key])))
    is_edited, lapses, ends = set(edited), [], []
    for entity in dict.fromkeys((*edited, *view.subjects())):
        facts = [fact for fact in view.resolution(entity).facts if not fact.echo]
        formers = before.entities_for(view.linker.keys_of(entity)) if entity in is_edited else None
        old = facts if formers is None else [f for e in formers for f in before.resolution(e).facts if not f.echo]
        _compare(found, view, old, facts, since)
        ends += [(end, fact) for fact in facts if (end := _near_end(fact, facts, view.as_of))]
        lapses += [(last, fact) for fact in facts if (last := _lapsed(fact, show))]
    found.learned.sort(key=lambda fact: not fact.holds_at(view.as_of))
    found.ending = [fact for _, fact in sorted(ends, key=lambda end: end[0])]
    found.unconfirmed = [fact for _, fact in sorted(lapses, key=lambda lapse: -lapse[0])]
    for entity in view.subjects_that_may_disagree():
        known = {c.id for c in contradictions_of(before, before.entities_for(view.linker.keys_of(entity)))}
        found.contradictions += [c for c in contradictions_of(view, [entity]) if c.id not in known and not c.echo]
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
            found.changed.append((fact, earlier))
            replaced.update(fact.supersedes)
        elif began or (value(fact) not in known and still_stands(view, fact)):
            found.learned.append(fact)
    found.ended += [fact for fact in ended.values() if fact.id not in replaced]
    if old is not new:
        found.withdrawn += len(known - set(map(value, new)))


def still_stands(view: View, fact: ResolvedFact) -> bool:
    """Whether one of its lines is still in a note."""
    return any(not placed.tracked.withdrawn_at for placed in view.claims.placed(fact.rows).values())


def _near_end(fact: ResolvedFact, siblings: list[ResolvedFact], now: Instant) -> Instant | None:
    if not fact.holds_at(now):
        return None
    end = fact.window[1] if fact.valid_to else FOREVER
    if fact.predicate == "due":
        states = {value_key(other.object) for other in siblings if other.predicate == "status" and other.holds_at(now)}
        try:
            end = FOREVER if states & _OVER else end_of(When(fact.object_name))
        except ValueError:  # a deadline in words
            return None
    return end if now < end <= now + (SOON_DAYS + 1) * DAY else None


def _lapsed(fact: ResolvedFact, show: Presenter) -> Instant | None:
    now = show.view.as_of
    is_perishable = fact.predicate in _PERISHABLE or (fact.predicate == "status" and fact.object in _UNDER_WAY)
    if not is_perishable or fact.valid_to or not fact.holds_at(now):
        return None
    last = show.fact(fact).last_confirmed
    return start_of(last) if last and end_of(last) <= now - UNCONFIRMED_DAYS * DAY else None
