"""Dates a question that names an event in place of a day, as "before the move" does."""

import re
from dataclasses import replace
from typing import NamedTuple

from erstwhile.core.arguments import Time
from erstwhile.core.context import Context
from erstwhile.operations.search.search import models_for
from erstwhile_graph.queries.entities import is_known
from erstwhile_graph.queries.matter import slots_asked
from erstwhile_graph.queries.search import Search
from erstwhile_graph.records import Fact, Hit
from erstwhile_graph.search.scoring import Question, Scorer
from erstwhile_graph.store.block_lookup import Narrowing
from erstwhile_graph.times import DAY, Instant, When, end_of, start_of

_EVENT = re.compile(r"(?i)\b(?P<side>before|after) (?P<event>[^,;?]{3,120})")
_AROUND = 45 * DAY  # that the question is taken to be about
_ALL_WORDS = 0.9  # of the event's, by their rarity


class Dated(NamedTuple):
    """A question without its event and with the period that that gave, and where the date came from."""

    question: Question
    at: Instant  # at which its facts are looked up
    event: str
    when: When
    place: str  # a path and a line


def dated_by_event(ctx: Context, question: Question, known_at: Time | None, scope: str | None) -> Dated | None:
    """None unless the date is plain. The event may also be an earlier answer: "who led it after Kim"."""
    named = _EVENT.search(question.text)
    if not (named and question.is_past) or question.period:
        return None
    event, is_before = named["event"].strip(" ."), named["side"].lower() == "before"
    rest = Question.of(question.text.replace(named[0], ""))
    with ctx.view(None, known_at, scope) as view:
        search = Search(view, Narrowing())
        found = _by_answer(search, rest, event, is_before) if is_known(view, event) else _by_passage(ctx, search, event)
    if not (found and rest.terms):
        return None
    start, end = start_of(found[0]), end_of(found[0])
    period, at = ((start - _AROUND, start), start - 1) if is_before else ((start, end + _AROUND), end)
    return Dated(replace(rest, period=period), at, event, *found)


def _by_answer(search: Search, rest: Question, name: str, is_before: bool) -> tuple[When, str] | None:
    """When that answer to the rest of the question began, or ended."""
    view, entities = search.presenter.view, search.presenter.view.meant_by(name)
    for slot in slots_asked(view, search.scorer(rest), None):
        for fact in slot.facts:
            when = fact.valid_from if is_before else fact.valid_to
            if when and (fact.subject if slot.is_reversed else fact.object) in entities:
                source = search.presenter.fact(fact).sources[0 if is_before else -1]
                return when, f"{source.path}:{source.lines[0]}"
    return None


def _by_passage(ctx: Context, search: Search, event: str) -> tuple[When, str] | None:
    """The start or the end of a fact that tells of the event, or else the one date of the passages that do."""
    scorer = search.scorer(Question.of(event))
    meaning = models_for(ctx, search, scorer.question).meaning
    found = search.best(scorer, 5, meaning, reranked=5)
    telling = [each for each in found if scorer.worth(each.block.text) >= _ALL_WORDS]
    hits = [search.hit(each, scorer) for each in telling]
    dates = [(when, hit) for hit in hits for fact in hit.facts if (when := _change_in(hit, fact, scorer))]
    if not dates and len({hit.date for hit in hits}) == 1 and (telling[0].relevance or 0) >= 0:
        dates = [(hit.date, hit) for hit in hits if hit.date]
    return next(((when, f"{hit.path}:{hit.lines[0]}") for when, hit in dates), None)


def _change_in(hit: Hit, fact: Fact, scorer: Scorer) -> When | None:
    """When a fact began or ended, if the hit's own sentence for it has the event's words."""
    for source in fact.sources:
        if source.path == hit.path and hit.lines[0] <= source.lines[0] <= hit.lines[1]:
            when = fact.valid_to if source.says == "ended" else fact.valid_from
            is_just_when_read = not source.dated and (when or "").startswith(source.recorded_at.date().isoformat())
            return when if scorer.worth(source.quote) >= _ALL_WORDS and not is_just_when_read else None
    return None
