"""The ways in which a date is written, each with how it is read. A new spelling is one entry."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import TypeAlias

from erstwhile_extractors.dates.calendar import DateContext, Lean, UnreadableDateError, period_of
from erstwhile_graph.times import When, datetime_of, day_of, end_of

Parts: TypeAlias = dict[str, str]

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4}
_DAYS_AWAY = {"yesterday": -1, "last night": -1, "tomorrow": 1, "day before yesterday": -2, "day after tomorrow": 2}
_STEPS = {"last": -1, "previous": -1, "past": -1, "this": 0, "next": 1, "coming": 1}

_MONTH_NAME = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_MONTH = rf"(?P<month>{_MONTH_NAME})"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>[12]\d{3})"
_ANY_YEAR = r"(?P<year>[12]\d{3}|['’]\d\d|(?:last|this|next) year)"
_WEEKDAY_NAME = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)"
_WEEKDAY = rf"(?P<weekday>{_WEEKDAY_NAME})"
_ON_WEEKDAY = rf"(?:{_WEEKDAY_NAME}\.?,? )?"
_COUNT = rf"(?P<count>\d{{1,3}}|an?|{'|'.join(_COUNTS)})"
_UNIT = r"(?P<unit>day|week|fortnight|month|quarter|year)s?"
_STEP = rf"(?P<step>{'|'.join(_STEPS)})"
_CLOCK = r"(?P<clock>[0-2]?\d:[0-5]\d(?::[0-5]\d(?:\.\d{1,9})?)?)(?: ?(?P<half>[ap]m))?"
_ZONE = r"(?: ?(?P<zone>z|utc|[+-][01]\d:?[0-5]\d))?"
_ROUGHLY = r"(?:(?:early|late|mid)[ -]|(?:the )?(?:start|beginning|middle) of )?"
_SEASON = r"(?:spring|summer|autumn|fall|winter)"


@dataclass(frozen=True, slots=True)
class Form:
    pattern: re.Pattern[str]
    read: Callable[[Parts, DateContext], When]
    weak: bool = False  # a date only where one is expected: "in 2019", but not "Expo 2019"


def _year(text: str, context: DateContext) -> int:
    if text.endswith("year"):
        return context.anchor.year + _STEPS[text.split()[0]]
    year = int(text.lstrip("'’"))
    return year if year >= 100 else year + (2000 if year < 69 else 1900)


def _month(text: str) -> int:
    return int(text) if text.isdigit() else _MONTHS.index(text[:3]) + 1


def _in_year(parts: Parts, context: DateContext, when: Callable[[int], When]) -> When:
    if "year" in parts:
        return when(_year(parts["year"], context))
    return context.choose(lambda offset: when(context.anchor.year + offset))


def _day(parts: Parts, context: DateContext) -> When:
    day = _in_year(parts, context, lambda year: When.of(date(year, _month(parts["month"]), int(parts["day"]))))
    if "clock" not in parts:
        return day
    hour, _, rest = parts["clock"].partition(":")
    hours = int(hour) % 12 + 12 * (parts["half"] == "pm") if "half" in parts else int(hour)
    zone = parts.get("zone", "").replace("utc", "z").upper()
    moment = datetime.fromisoformat(f"{day}T{hours:02}:{rest}{zone}")
    # Site generators stamp plain days with midnight.
    return day if moment.time() == datetime.min.time() else When.of(moment)


def _numeric_day(parts: Parts, context: DateContext) -> When:
    first, second = int(parts["first"]), int(parts["second"])
    if max(first, second) <= 12 and first != second and context.order is None:
        raise UnreadableDateError("ambiguous")
    day_first = first > 12 or (second <= 12 and context.order != "mdy")
    day, month = (first, second) if day_first else (second, first)
    return _day({**parts, "day": str(day), "month": str(month)}, context)


def _whole_month(parts: Parts, context: DateContext) -> When:
    return _in_year(parts, context, lambda year: period_of(date(year, _month(parts["month"]), 1), "month"))


def _part_of_year(parts: Parts, context: DateContext) -> When:
    letter, number = parts["part"][0].upper(), _ORDINALS.get(parts["number"]) or int(parts["number"])
    if letter == "W":
        return _in_year(parts, context, lambda year: period_of(date.fromisocalendar(year, number, 1), "week"))
    if number > (4 if letter == "Q" else 2):
        raise UnreadableDateError("impossible")
    return _in_year(parts, context, lambda year: When(f"{year}-{letter}{number}"))


def _whole_year(parts: Parts, context: DateContext) -> When:
    return When(str(_year(parts["year"], context)))


def _named_day(parts: Parts, context: DateContext) -> When:
    return period_of(context.exact_anchor, "day", _DAYS_AWAY.get(parts["name"], 0))


def _counted(parts: Parts, context: DateContext) -> When:
    text, unit = parts["count"], parts["unit"]
    count = int(text) if text.isdigit() else _COUNTS.index(text) + 1 if text in _COUNTS else 1
    days = {"day": 1, "week": 7, "fortnight": 14}.get(unit)
    count *= -1 if "ago" in parts else 1
    return period_of(context.exact_anchor, "day", count * days) if days else period_of(context.anchor, unit, count)


def _stepped(parts: Parts, context: DateContext) -> When:
    return period_of(context.anchor, parts["unit"], _STEPS[parts.get("step", "this")])


def _shifted(parts: Parts, context: DateContext, unit: str) -> DateContext:
    """ "Last March" is never the March that we are in."""
    if not (step := _STEPS.get(parts.get("step", ""), 0)):
        return context
    today = day_of(period_of(context.anchor, unit, step))
    return replace(context, today=lambda: today, lean=Lean.PAST if step < 0 else Lean.FUTURE)


def _stepped_month(parts: Parts, context: DateContext) -> When:
    return _whole_month(parts, _shifted(parts, context, "month"))


def _without_grace(context: DateContext) -> DateContext:
    """ "Friday" and "the 3rd" come round so often that one has always only just gone by."""
    return replace(context, lean=Lean.FUTURE) if context.lean in (Lean.DEADLINE, Lean.SOON) else context


def _weekday(parts: Parts, context: DateContext) -> When:
    context = _shifted(parts, context, "day")
    day = context.exact_anchor + timedelta(days=_WEEKDAYS.index(parts["weekday"][:3]) - context.anchor.weekday())
    if "week" in parts:
        return period_of(day, "day", 7 * _STEPS[parts["week"]])
    return _without_grace(context).choose(lambda offset: period_of(day, "day", 7 * offset))


def _day_of_month(parts: Parts, context: DateContext) -> When:
    return _without_grace(context).choose(
        lambda offset: When.of(day_of(period_of(context.anchor, "month", offset)).replace(day=int(parts["day"])))
    )


def last_day_of(period: When) -> When:
    return When.of(datetime_of(end_of(period) - 1).date())


def _vague(parts: Parts, context: DateContext) -> When:
    raise UnreadableDateError("vague")


def _form(pattern: str, read: Callable[[Parts, DateContext], When], weak: bool = False) -> Form:
    spaced = re.sub(r" (?![^\[]*\])", r"(?:\\s{1,3})", pattern)
    # Not inside a version, a path or a longer number.
    return Form(re.compile(rf"(?:{spaced})(?![^\W_]|[./:]\d|%)", re.IGNORECASE), read, weak)


FORMS = (
    _form(rf"{_ON_WEEKDAY}{_YEAR}(?P<gap>[-/._])(?P<month>[01]?\d)(?P=gap){_DAY}(?:(?:t|,? ){_CLOCK}{_ZONE})?", _day),
    _form(rf"{_YEAR}(?P<month>0[1-9]|1[0-2])(?P<day>[0-3]\d)", _day, weak=True),
    _form(rf"{_YEAR} ?[年년] ?(?P<month>[01]?\d) ?[月월] ?(?P<day>[0-3]?\d) ?[日일]", _day),
    _form(rf"{_YEAR}[ -]{_MONTH}[ -]{_DAY}", _day),
    _form(rf"{_ON_WEEKDAY}(?P<first>[0-3]?\d)(?P<gap>[-/.])(?P<second>[0-3]?\d)(?P=gap){_YEAR}", _numeric_day),
    _form(rf"{_ON_WEEKDAY}(?P<first>[0-3]?\d)/(?P<second>[0-3]?\d)/(?P<year>\d\d)", _numeric_day),
    _form(r"(?P<first>[0-3]?\d)/(?P<second>[0-3]?\d)", _numeric_day, weak=True),
    _form(rf"{_ON_WEEKDAY}(?:the )?{_DAY}\.? ?(?:of )?{_MONTH}(?:\.?,? ?{_ANY_YEAR})?", _day),
    _form(rf"{_DAY}(?P<gap>[-/]){_MONTH}(?P=gap)(?P<year>(?:[12]\d)?\d\d)", _day),
    _form(rf"{_ON_WEEKDAY}{_MONTH}\.? (?:the )?{_DAY}(?:(?:,? |,){_ANY_YEAR})?", _day),
    _form(rf"{_ROUGHLY}{_MONTH}\.?(?:,? (?:of )?|-){_ANY_YEAR}", _whole_month),
    _form(rf"{_YEAR}[-/](?P<month>0[1-9]|1[0-2])(?!-\d)", _whole_month),
    _form(rf"(?P<month>0?[1-9]|1[0-2])/{_YEAR}", _whole_month),
    _form(rf"{_ROUGHLY}{_MONTH}", _whole_month, weak=True),
    _form(rf"{_STEP} {_MONTH}", _stepped_month),
    _form(rf"{_ROUGHLY}(?P<part>[qh])(?P<number>[1-4])(?:,? (?:of )?|[-/]){_ANY_YEAR}", _part_of_year),
    _form(rf"{_YEAR}[ -]?(?P<part>[qh]|w(?=\d\d))(?P<number>\d\d?)", _part_of_year),
    _form(rf"{_ROUGHLY}(?P<part>[qh]|week )(?P<number>\d\d?)(?:,? (?:of )?{_YEAR})?", _part_of_year, weak=True),
    _form(rf"(?:the )?(?P<number>{'|'.join(_ORDINALS)}) (?P<part>quarter|half) (?:of )?{_ANY_YEAR}", _part_of_year),
    # Seasons differ between the hemispheres, so only the year is kept.
    _form(rf"{_ROUGHLY}(?:(?:the )?(?:{_SEASON}|year) (?:of )?)?(?P<year>(?:1[5-9]|20)\d\d)", _whole_year, weak=True),
    _form(r"(?:the )?(?P<name>day before yesterday|day after tomorrow)", _named_day),
    _form(r"(?P<name>today|tonight|yesterday|tomorrow|last night|this (?:morning|afternoon|evening))", _named_day),
    _form(rf"(?:about |around )?{_COUNT} {_UNIT} (?:(?P<ago>ago|back)|from (?:now|today))", _counted),
    _form(rf"in {_COUNT} {_UNIT}(?:['’]s? time)?", _counted),
    _form(rf"(?:earlier |later |the )?{_ROUGHLY}{_STEP} (?P<unit>week|month|quarter|year)", _stepped),
    _form(r"(?:the )?(?P<unit>week|month|quarter|year)", _stepped, weak=True),
    _form(rf"{_STEP} {_WEEKDAY}", _weekday),
    _form(rf"{_WEEKDAY} (?:of )?(?P<week>last|this|next) week", _weekday),
    _form(_WEEKDAY, _weekday, weak=True),
    _form(r"the (?P<day>[0-3]?\d)(?:st|nd|rd|th)(?! (?:floor|time|try|attempt|team))", _day_of_month, weak=True),
    _form(rf"(?:{_STEP}|(?:in|over|during|since|until) the) (?:{_SEASON}|weekend)", _vague),
    _form(r"(?:(?:a few|a couple(?: of)?|several|some|many) )?(?:days|weeks|months|years|ages) (?:ago|back)", _vague),
    _form(r"a while (?:ago|back)|long ago|the other (?:day|week)|at some point|back then|at the time", _vague),
)

# What the forms can begin with, so that most words are passed over without trying any.
BEGINNING = re.compile(
    rf"(?<![^\W_])(?<!\d[./:])(?<![$€£#])(?:\d|[qh]\d|(?:{_MONTH_NAME}|{_WEEKDAY_NAME}|{_SEASON}|{'|'.join(_COUNTS)}"
    rf"|{'|'.join(_STEPS)}|the|an?|in|at|to(?:day|night|morrow)|yesterday|earl(?:y|ier)|later?|mid|middle|start"
    r"|beginning|end|first|second|third|fourth|(?:day|week|month|quarter|year|age)s?|about|around|over|during|since"
    r"|until|several|some|many|long|back)\b)",
    re.IGNORECASE,
)
