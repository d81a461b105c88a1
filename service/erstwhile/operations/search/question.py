"""Finds the time that a question asks about: a date in its words, an event, or the present."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from erstwhile_extractors.dates.calendar import DateContext, DateOrder, Lean
from erstwhile_graph.search.scoring import STOP_WORDS, Question
from erstwhile_graph.search.terms import written_words
from erstwhile_graph.times import DAY, Instant, When, end_of, instant_of, start_of

_MAY_HAVE_A_DATE = re.compile(  # the patterns of dates take longer to compile than a search takes
    r"(?i)\b(?:\d{4}|\d\d?(?:st|nd|rd|th|/\d\d?)|[qh]\d|ago|back|(?:to|yester|mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|tonight|tomorrow|(?:last|this|next|past|previous) \w+|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?"
    r"|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_LEAD = re.compile(
    r"(?i)(?:\b(?:(?P<before>before|until|till|prior to)|(?P<since>since|after)|(?:back )?in|on|at|by|of|during|around"
    r"|from|to|between|and|over) )?(?:the )?$"
)
_STRETCH = re.compile(
    r"(?i)\b(?:(?:in|over|during) )?(?:the )?(?:last|past) (?P<count>\d{1,3}|few|couple of|two|three|four|five|six)"
    r" (?P<unit>day|week|month|year)s\b"
)
_SEASON = re.compile(r"(?i)\b(?:(last|this) )?(spring|summer|autumn|fall|winter)\b")
_FIRST_MONTH = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 0}  # in the north; it only orders the hits
_PARTS = {"early|start|beginning": (0, 0.25), "mid|middle": (0.35, 0.65), "late|later|latter": (0.75, 1)}
_DAYS_IN = {"day": 1, "week": 7, "month": 31, "year": 366}
_NOW = re.compile(
    r"(?i)\b(?:(?:right )?now(?:adays)?|currently|current|still|any ?more|these days|at (?:the moment|present)|latest"
    r"|lately|recently|most recent)\b"
)
_PRESENT = re.compile(r"(?i)\b(?:is|are|am|do|does|has|have)\b|^\W*(?:who|what|where|which)(?:['’]s| [a-z]+s\b)")
_PAST = re.compile(r"(?i)\b(?:was|were|did|had|used to|ever)\b|^\W*(?:who|what) (?:[a-z]+ed|led|ran|took|held|kept)\b")
_ANYTHING = frozenset(("happened", "happening", "going", "went", "done", "new", "news", "anything", "up", "notes"))
_AHEAD = re.compile(r"(?i)\b(?:will|due|planned|upcoming)\b")


def question_of(text: str, today: date, order: DateOrder | None) -> Question:
    """Reads a query. A date in it says which time is meant, and is not looked for as words."""
    present = instant_of(today) + 2 * DAY
    context = DateContext(lambda: today, order, Lean.NEAREST if _AHEAD.search(text) else Lean.PAST)
    found = list(_periods(text[:500], today, context)) if _MAY_HAVE_A_DATE.search(text) else []
    if not found:
        is_past = bool(_PAST.search(text))
        is_now = bool(_NOW.search(text) or (_PRESENT.search(text) and not is_past))
        return replace(Question.of(_NOW.sub("", text) or text), is_now=is_now, is_past=is_past, present=present)
    words = text
    for (start, end), _ in reversed(found):
        words = f"{words[:start].rstrip()}{words[end:]}"
    period = min(start for _, (start, _) in found), max(end for _, (_, end) in found)
    question = Question.of(words)
    if all(word in STOP_WORDS or word in _ANYTHING for word in written_words(words)):  # "what happened yesterday"
        question = replace(question, terms=())
    return replace(question, period=period)


_Found = tuple[tuple[int, int], tuple[Instant, Instant]]  # the words' place, and their period


def _periods(text: str, today: date, context: DateContext) -> Iterator[_Found]:
    from erstwhile_extractors.dates.english import number_of
    from erstwhile_extractors.dates.mentions import find_dates

    tomorrow = instant_of(today) + DAY
    if stretch := _STRETCH.search(text):
        count = 3 if stretch["count"].lower() in ("few", "couple of") else number_of(stretch["count"])
        yield stretch.span(), (tomorrow - (count * _DAYS_IN[stretch["unit"].lower()] + 1) * DAY, tomorrow)
        return
    for mention in find_dates(text):
        lead = _LEAD.search(text[: mention.start])
        assert lead, "every part of it is optional"
        season = _SEASON.search(mention.words)
        if mention.weak and not (lead[0].strip() not in ("", "the") or season or " " in mention.words):
            continue
        if season and season[1]:
            period = _season(season[2], today.year)
            if season[1].lower() == "last" and period[1] > tomorrow:
                period = _season(season[2], today.year - 1)
        elif when := mention.read_or_none(context):
            period = _season(season[2], int(when[:4])) if season else _part_of(when, mention.words)
        else:
            continue
        if lead["before"]:
            period = period[0] - DAY, period[0]
        elif lead["since"]:
            period = period[0], max(period[1], tomorrow)
        yield (lead.start(), mention.end), period


def _season(name: str, year: int) -> tuple[Instant, Instant]:
    month = _FIRST_MONTH[name.lower()]
    start = date(year, month, 1) if month else date(year - 1, 12, 1)
    return instant_of(start), instant_of(date(year, month + 3, 1))


def _part_of(when: When, words: str) -> tuple[Instant, Instant]:
    start, length = start_of(when), end_of(when) - start_of(when)
    parts = (part for leads, part in _PARTS.items() if re.search(rf"(?i)\b(?:{leads})\b", words))
    first, last = next(parts, (0, 1))
    return start + int(first * length), start + int(last * length)
