"""Dates a question that names an event in place of a day, as "before the move" does."""

import re
from dataclasses import replace
from typing import NamedTuple

from erstwhile.core.context import Context
from erstwhile.operations.search.search import models_for
from erstwhile_graph.queries.search import Search
from erstwhile_graph.records import Fact, Hit
from erstwhile_graph.search.scoring import Question, Scorer
from erstwhile_graph.times import DAY, When, end_of, start_of

_EVENT = re.compile(r"(?i)\b(?P<side>before|after) (?P<event>[^,;?]{3,120})")
_AROUND = 45 * DAY  # that the question is taken to be about
_ALL_WORDS = 0.9  # of the event's, by their rarity


class Dated(NamedTuple):
    """A question with the period that its event gave, and where that came from."""

    question: Question
    at: int  # the instant at which its facts are looked up
    event: str
    when: When
    hit: Hit


def dated_by_event(ctx: Context, search: Search, question: Question) -> Dated | None:
    """Its date is the start or the end of a fact that tells of it, or else the one date of the passages that do."""
    named = _EVENT.search(question.text)
    if not (named and question.is_past) or question.period:
        return None
    scorer = search.scorer(Question.of(named["event"]))
    meaning = models_for(ctx, search, scorer.question).meaning
    found = search.best(scorer, 5, "hybrid" if meaning else "keyword", meaning)
    telling = [each for each in found if scorer.worth(each.block.text) >= _ALL_WORDS]
    hits = [search.hit(each, scorer) for each in telling]
    dates = [(when, hit) for hit in hits for fact in hit.facts if (when := _change_in(hit, fact, scorer))]
    if not dates and len({hit.date for hit in hits}) == 1 and (telling[0].relevance or 0) >= 0:
        dates = [(hit.date, hit) for hit in hits if hit.date]
    if not dates:
        return None
    (when, hit), is_before = dates[0], named["side"].lower() == "before"
    start, end = start_of(when), end_of(when)
    period, at = ((start - _AROUND, start), start - 1) if is_before else ((start, end + _AROUND), end)
    return Dated(replace(question, period=period), at, named["event"].strip(" ."), when, hit)


def _change_in(hit: Hit, fact: Fact, scorer: Scorer) -> When | None:
    """When a fact began or ended, if the hit's own sentence for it has the event's words."""
    for source in fact.sources:
        if source.path == hit.path and hit.lines[0] <= source.lines[0] <= hit.lines[1]:
            is_told = scorer.worth(source.quote) >= _ALL_WORDS
            return (fact.valid_to if source.says == "ended" else fact.valid_from) if is_told else None
    return None
