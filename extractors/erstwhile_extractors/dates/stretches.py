"""Finds the stretches whose two ends are written as one: "1990–95", "3–7 May", "the 1994/95 season"."""

import re
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from erstwhile_extractors.dates import readers
from erstwhile_extractors.dates.calendar import DAYS_IN, UnreadableDateError, last_day_of, moved, period_of
from erstwhile_extractors.dates.english import COUNT, ENDS, ROUGHLY, SEASON, STEP, UNIT, compiled, number_of
from erstwhile_extractors.dates.forms import PHRASE_FORMS, Form
from erstwhile_extractors.dates.mentions import Mention, mention_at, parts_of
from erstwhile_graph.times import When, day_of, is_coarse, when_of

_YEARS = compiled(
    rf"(?:(?:the )?(?:(?P<start>start|beginning)|(?P<end>end|close)) of )?(?P<lead>{ROUGHLY}(?:the )?(?:{SEASON} of )?)"
    r"(?P<first>(?:1\d|20)\d\d)(?:(?P<gap>[-–—/]| [-–/] (?=\d+ (?:\)|season)))(?P<last>(?:1\d|20)?\d\d))?"
    rf"(?P<season> (?-i:[A-Z][\w.]* ){{0,4}}(?:season|(?:academic|school|financial|fiscal|tax) year))?{ENDS}(?!-\d)"
)
_TO = r"(?:[-–—]| (?:[–—]|to|until|through|(?P<both>and)) )"
_FIRST_DAY = compiled(rf"(?:the )?(?P<day>[0-3]?\d)(?:st|nd|rd|th)?{_TO}(?=\d|the \d)")
_LAST_DAY = compiled(
    rf"{_TO}(?P<day>[0-3]?\d)(?:st|nd|rd|th)?(?:(?: ?,)? (?P<year>[12]\d{{3}})|(?! \w+s\b)){ENDS}(?!-)"
)
_EDGE_OF = compiled(rf"(?:the )?(?P<edge>first|last) {COUNT} {UNIT} of ")
_LASTING = compiled(
    rf"(?:(?P<for>for) )?{COUNT} {UNIT},? (?:(?:starting|beginning)(?: (?:on|from|in))?|(?(for)from|$)) "
)
_WORKING_WEEK = compiled(rf"{STEP} work(?:ing)? ?(?P<unit>week)\b")
_WEEK_OF = compiled(r"the week of ")
_GOES_ON = compiled(r" ?(?:[-–—]|(?:to|until|till|through)\b)")
_YEAR = Form("", readers.whole_year, weak=True)


class Stretch(NamedTuple):
    """A range of dates in a text, or a single date."""

    first: Mention
    last: Mention  # the same, for a single date
    end: int
    season: bool = False
    exact: bool = False  # something lasts just so long, rather than happening within it
    inclusive: bool = False

    @property
    def is_single(self) -> bool:
        return self.first is self.last


def stretch_at(text: str, position: int, between: bool = False) -> Stretch | None:
    """The range or single date that starts at `position`. `text` must be in ASCII digits.

    With `between`, two days may be joined by "and".
    """
    mention = mention_at(text, position, PHRASE_FORMS)
    if (years := _years(text, position)) and (not mention or years.end > mention.end):
        return years  # "2003-04" is a month, unless it is called a season
    if mention and "day" in mention.parts and not mention.has_year and (days := _days_after(text, mention, between)):
        return days
    other = _days_before(text, position, between) or _measured(text, position) or _week(text, position)
    return other or (mention and Stretch(mention, mention, mention.end))


def _years(text: str, position: int) -> Stretch | None:
    match = _YEARS.match(text, position)
    if not match or not (match["last"] or match["season"]):
        return None
    if match["lead"].strip().lower() == "the" and not match["season"]:
        return None  # "the 1990–95 war"
    first = last = int(match["first"])
    if written := match["last"]:
        last = int(written) if len(written) == 4 else first + (int(written) - first) % 100
        rolls_over = len(written) == 2 and last // 100 > first // 100
        longest = 1 if "/" in match["gap"] or match["season"] else 25 if rolls_over else 999
        later = mention_at(text, match.start("last"))
        if not 0 < last - first <= longest or (later and later.end > match.end()):
            return None
    form = replace(_YEAR, weak=False) if match["season"] else _YEAR
    one, other = (Mention(position, match.end(), match[0], form, {"year": str(year)}) for year in (first, last))
    if match["end"]:
        one = other
    return Stretch(one, one if match["start"] or first == last else other, match.end(), bool(match["season"]))


def _days_before(text: str, position: int, between: bool) -> Stretch | None:
    """ "3–7 May"."""
    lead = _FIRST_DAY.match(text, position)
    last = mention_at(text, lead.end()) if lead and bool(lead["both"]) == between else None
    if not lead or not last or not last.parts.get("month", "").isalpha() or "day" not in last.parts:
        return None
    first = replace(last, start=position, parts={**last.parts, "day": lead["day"]})
    return _in_order(first, last, last.end, lead)


def _days_after(text: str, first: Mention, between: bool) -> Stretch | None:
    """ "May 3–7, 1990"."""
    rest = _LAST_DAY.match(text, first.end)
    if not rest or bool(rest["both"]) != between or not first.parts.get("month", "").isalpha():
        return None
    if not first.words[0].isalpha() or mention_at(text, rest.start("day")):
        return None
    last = replace(first, end=rest.end(), parts=first.parts | parts_of(rest))
    return _in_order(replace(last, parts={**last.parts, "day": first.parts["day"]}), last, rest.end(), rest)


def _in_order(first: Mention, last: Mention, end: int, joiner: re.Match[str]) -> Stretch | None:
    rises = number_of(first.parts["day"]) < number_of(last.parts["day"])
    return Stretch(first, last, end, exact=True, inclusive="through" in joiner[0].lower()) if rises else None


def _measured(text: str, position: int) -> Stretch | None:
    """ "The first ten days of May", "for two weeks from Monday"."""
    lead = _EDGE_OF.match(text, position) or _LASTING.match(text, position)
    base = lead and mention_at(text, lead.end(), PHRASE_FORMS)
    if not lead or not base or _GOES_ON.match(text, base.end):
        return None
    parts = parts_of(lead)
    count, unit, edge = number_of(parts["count"]), parts["unit"], parts.get("edge")

    def start(when: When) -> When:
        if not edge:
            return when
        day = day_of(when) if edge == "first" else moved(last_day_of(when) + timedelta(days=1), unit, -count)
        return when_of(day)

    def finish(when: When) -> When:
        first = start(when)
        if not is_coarse(first):
            return when_of(moved(day_of(first), unit, count))
        if unit in DAYS_IN or first.precision not in ("month", unit):
            raise UnreadableDateError("vague")
        return period_of(moved(day_of(first), unit, count), first.precision)

    return Stretch(base.reckoned(start), base.reckoned(finish), base.end, exact=not edge)


def _week(text: str, position: int) -> Stretch | None:
    if match := _WORKING_WEEK.match(text, position):
        week = Mention(position, match.end(), match[0], Form("", readers.stepped), parts_of(match))
        saturday = week.reckoned(lambda when: period_of(day_of(when), "day", 5))
        return Stretch(week.reckoned(lambda when: when_of(day_of(when))), saturday, week.end)
    day = (lead := _WEEK_OF.match(text, position)) and mention_at(text, lead.end())
    if not day or not day.is_calendar_day:
        return None
    week = day.reckoned(lambda when: period_of(day_of(when), "week"))
    return Stretch(week, week, week.end)
