"""Finds the time that a question asks about: a date in its words, an event, or the present."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import partial
from typing import NamedTuple

from erstwhile_extractors.dates.calendar import DateContext, DateOrder, Lean
from erstwhile_extractors.dates.english import FULL_WEEKDAY, MONTH_NAME, SEASON, number_of
from erstwhile_graph.search.scoring import STOP_WORDS, Question
from erstwhile_graph.search.terms import written_words
from erstwhile_graph.times import DAY, Instant, When, day_of, end_of, instant_of, start_of

_MAY_HAVE_A_DATE = re.compile(  # the patterns of dates take longer to compile than a search takes
    rf"(?i)\b(?:\d{{4}}|\d\d?(?:st|nd|rd|th|/\d\d?)|[qh]\d|ago|back|today|yesterday|{FULL_WEEKDAY}"
    rf"|tonight|tomorrow|(?:last|this|next|past|previous) \w+|{MONTH_NAME})\b"
)
_LEAD = re.compile(
    r"(?i)(?:\b(?:(?P<before>before|until|till|prior to)|(?P<since>since|after)|(?P<at>(?:back )?in|on|during|around)"
    r"|(?P<range>from|between|to|and)|at|by|of|over) )?(?:the )?$"
)
_NOUN_FOLLOWS = re.compile(r" (?!I\b)([^\W\d]+)")
_STRETCH = re.compile(
    r"(?i)\b(?:(?:in|over|during) )?(?:the )?(?:last|past) (?P<count>\d{1,3}|few|couple of|two|three|four|five|six)"
    r" (?P<unit>day|week|month|year)s\b"
)
_SEASON = re.compile(rf"(?i)\b(?:(last|this) )?({SEASON})\b")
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
_WHEN = re.compile(r"(?i)\W*(?:when|where|what time|what(?: is|['’]s) on|do (?:i|we) have)\b")
_AHEAD = re.compile(r"(?i)\b(?:will|due|planned|upcoming)\b")


class _Found(NamedTuple):
    """A time in a question."""

    start: int  # of its words
    end: int
    period: tuple[Instant, Instant]
    spellings: tuple[str, ...] = ()


def question_of(text: str, today: date, order: DateOrder | None) -> Question:
    """Reads a query. A date in it says which time is meant, and is looked for only as a whole."""
    is_past = bool(_PAST.search(text))
    is_now = bool(_NOW.search(text) or (_PRESENT.search(text) and not is_past))
    lean = Lean.SOON if _AHEAD.search(text) or (is_now and _WHEN.match(text)) else Lean.PAST
    found = list(_times(text[:500], DateContext(lambda: today, order, lean))) if _MAY_HAVE_A_DATE.search(text) else []
    if not found:
        question = Question.of(_NOW.sub("", text) or text)
        return replace(question, is_now=is_now, is_past=is_past, present=instant_of(today) + 2 * DAY)
    for each in found:
        text = f"{text[: each.start].rstrip()}{text[each.end :]}"
    question = Question.of(text)
    if all(word in STOP_WORDS or word in _ANYTHING for word in written_words(text)):  # "what happened yesterday"
        question = replace(question, terms=())
    period = min(each.period[0] for each in found), max(each.period[1] for each in found)
    return replace(question, period=period, dates=tuple({date for each in found for date in each.spellings}))


def _times(text: str, context: DateContext) -> Iterator[_Found]:
    """From the last to the first, since "March" in "between March and May 2025" counts back from May."""
    from erstwhile_extractors.dates.mentions import find_dates

    today = context.exact_anchor
    tomorrow = instant_of(today) + DAY
    if stretch := _STRETCH.search(text):
        count = 3 if stretch["count"].lower() in ("few", "couple of") else number_of(stretch["count"])
        yield _Found(*stretch.span(), (tomorrow - (count * _DAYS_IN[stretch["unit"].lower()] + 1) * DAY, tomorrow))
        return
    mentions = list(find_dates(text))
    for mention in reversed(mentions):
        lead, season = _LEAD.search(text[: mention.start]), _SEASON.search(mention.words)
        assert lead, "every part of it is optional"
        is_led = lead["before"] or lead["since"] or lead["at"] or (lead["range"] and len(mentions) > 1)
        if mention.weak and " " not in mention.words and (not is_led or _names_more(text, mention.end)):
            continue
        when = None if season and season[1] else mention.read_or_none(_for_weekdays(context, mention.parts))
        if season and (when or season[1]):
            period = _season(season[2], int(when[:4]) if when else today.year)
            if (season[1] or "").lower() == "last" and period[1] > tomorrow:
                period = _season(season[2], today.year - 1)
        elif when:
            period = _part_of(when, mention.words)
        else:
            continue
        if when and mention.has_year:
            context = DateContext(partial(day_of, when), context.order, Lean.PAST)
        if lead["before"]:
            period = period[0] - DAY, period[0]
        elif lead["since"]:
            period = period[0], max(period[1], tomorrow)
        written = [mention.words.casefold()] if mention.has_year or mention.is_calendar_day else []
        written += [when] if when and when.precision == "day" else []
        yield _Found(lead.start(), mention.end, period, tuple(written))


def _names_more(text: str, end: int) -> bool:
    """Whether a lone year or month is rather an amount or a first name: "in 2000 ms", "after April Chen"."""
    following = _NOUN_FOLLOWS.match(text, end)
    return following is not None and following[1].lower() not in STOP_WORDS | _ANYTHING | {"until", "till"}


def _for_weekdays(context: DateContext, parts: dict[str, str]) -> DateContext:
    """A plan "on Friday" is the coming one, though a date that has only just gone by is this year's."""
    return replace(context, lean=Lean.FUTURE) if context.lean == Lean.SOON and parts.keys() == {"weekday"} else context


def _season(name: str, year: int) -> tuple[Instant, Instant]:
    month = _FIRST_MONTH[name.lower()]
    start = date(year, month, 1) if month else date(year - 1, 12, 1)
    return instant_of(start), instant_of(date(year, month + 3, 1))


def _part_of(when: When, words: str) -> tuple[Instant, Instant]:
    start, length = start_of(when), end_of(when) - start_of(when)
    parts = (part for leads, part in _PARTS.items() if re.search(rf"(?i)\b(?:{leads})\b", words))
    first, last = next(parts, (0, 1))
    return start + int(first * length), start + int(last * length)
