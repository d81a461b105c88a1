"""Turns the parts that a form has matched into the date that they mean."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import TypeAlias

from erstwhile_extractors.dates.calendar import DAYS_IN, DateContext, Lean, UnreadableDateError, moved, period_of
from erstwhile_extractors.dates.english import HOLIDAYS, STEPS, WEEKDAYS, number_of
from erstwhile_extractors.dates.languages import is_shared_month, month_named, shared_month
from erstwhile_graph.times import When, day_of, when_of

Parts: TypeAlias = dict[str, str]

_DAYS_AWAY = {"yesterday": -1, "last night": -1, "tomorrow": 1, "day before yesterday": -2, "day after tomorrow": 2}
_SEASON_STARTS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9}  # in the north


def _year(text: str, context: DateContext) -> int:
    if text.endswith("year"):
        return context.anchor.year + STEPS.get(text.split()[0], 0)
    year = int(text.lstrip("'’"))
    return year if year >= 100 else year + (2000 if year < 69 else 1900)


def _month(parts: Parts, context: DateContext) -> int:
    text = parts["month"]
    if not is_shared_month(text):
        return int(text) if text.isdigit() else month_named(text) or month_named(text[:3]) or 0
    month = shared_month(text, parts.get("after_day"), context.is_croatian)
    if month is None:
        raise UnreadableDateError("unclear")
    return month


def _in_year(parts: Parts, context: DateContext, when: Callable[[int], When]) -> When:
    if "year" in parts:
        return when(_year(parts["year"], context))
    return context.choose(lambda offset: when(context.anchor.year + offset))


def calendar_day(parts: Parts, context: DateContext) -> When:
    """Resolves a day of a month, with its year and time if given: "3 May", "2024-05-03 10:30"."""
    day = _in_year(parts, context, lambda year: when_of(date(year, _month(parts, context), number_of(parts["day"]))))
    if "clock" not in parts:
        return day
    hour, _, rest = parts["clock"].partition(":")
    hours = int(hour) % 12 + (12 if parts["half"] == "pm" else 0) if "half" in parts else int(hour)
    zone = parts.get("zone", "").replace("utc", "z").upper()
    moment = datetime.fromisoformat(f"{day}T{hours:02}:{rest}{zone}")
    # Site generators stamp plain days with midnight.
    return day if moment.time() == datetime.min.time() else when_of(moment)


def numeric_day(parts: Parts, context: DateContext) -> When:
    """Resolves a day in digits whose order may be in doubt: "3/5/2024"."""
    first, second = int(parts["first"]), int(parts["second"])
    if max(first, second) <= 12 and first != second and context.order is None:
        raise UnreadableDateError("ambiguous")
    day_first = first > 12 or (second <= 12 and context.order != "mdy")
    day, month = (first, second) if day_first else (second, first)
    return calendar_day({**parts, "day": str(day), "month": str(month)}, context)


def whole_month(parts: Parts, context: DateContext) -> When:
    """Resolves a month: "May 2024", "May"."""
    return _in_year(parts, context, lambda year: period_of(date(year, _month(parts, context), 1), "month"))


def part_of_year(parts: Parts, context: DateContext) -> When:
    """Resolves a quarter, a half or a numbered week: "Q3 2024", "H1", "week 12"."""
    letter, number = parts["part"][0].upper(), number_of(parts["number"])
    if letter == "W":
        return _in_year(parts, context, lambda year: period_of(date.fromisocalendar(year, number, 1), "week"))
    if number > (4 if letter == "Q" else 2):
        raise UnreadableDateError("impossible")
    return _in_year(parts, context, lambda year: When(f"{year}-{letter}{number}"))


def whole_year(parts: Parts, context: DateContext) -> When:
    """Resolves a year."""
    return When(str(_year(parts["year"], context)))


def named_day(parts: Parts, context: DateContext) -> When:
    """Resolves "today", "yesterday", "tomorrow" and the like."""
    return period_of(context.exact_anchor, "day", _DAYS_AWAY.get(parts["name"], 0))


def counted(parts: Parts, context: DateContext) -> When:
    """Resolves a distance from today: "three weeks ago", "in two months"."""
    count, unit = number_of(parts["count"]) * (-1 if "ago" in parts else 1), parts["unit"]
    if unit not in DAYS_IN:
        return period_of(context.anchor, unit, count)
    day = moved(context.exact_anchor, unit, count)
    return when_of(_in_week_of(day, parts["weekday"]) if "weekday" in parts else day)


def _in_week_of(day: date, weekday: str) -> date:
    return day + timedelta(days=WEEKDAYS.index(weekday[:3]) - day.weekday())


def stepped(parts: Parts, context: DateContext) -> When:
    """Resolves "last week", "this quarter", "next month on the 3rd" and the like."""
    step = STEPS[parts.get("step", "this")] * (2 if "twice" in parts else 1)
    when = period_of(context.exact_anchor if parts["unit"] == "day" else context.anchor, parts["unit"], step)
    return when_of(day_of(when).replace(day=number_of(parts["day"]))) if "day" in parts else when


def holiday(parts: Parts, context: DateContext) -> When:
    """Resolves a holiday with a fixed day: "Christmas 2024", "last Boxing Day"."""
    month, day = HOLIDAYS[parts["holiday"].replace("’", "'")]
    return calendar_day({**parts, "month": str(month), "day": str(day)}, _shifted(parts, context, "day"))


def season(parts: Parts, context: DateContext) -> When:
    """Resolves "last summer" to its year, where that is plain: in December, it may be either of two."""
    first_month, step, today = _SEASON_STARTS[parts["season"]], STEPS[parts["step"]], context.exact_anchor
    if today.month >= first_month + 3 if step < 0 else today.month < first_month:
        raise UnreadableDateError("vague")
    return period_of(today, "year", step)


def _shifted(parts: Parts, context: DateContext, unit: str) -> DateContext:
    """Moves today by one unit for "last" or "next", since "last March" is never the March that we are in."""
    if not (step := STEPS.get(parts.get("step", ""), 0)):
        return context
    today = day_of(period_of(context.anchor, unit, step))
    return replace(context, today=lambda: today, lean=Lean.PAST if step < 0 else Lean.FUTURE)


def stepped_month(parts: Parts, context: DateContext) -> When:
    """Resolves "last March" or "next March"."""
    return whole_month(parts, _shifted(parts, context, "month"))


def _without_grace(context: DateContext) -> DateContext:
    """Makes a deadline look only ahead, since some "Friday" or "3rd" has always only just gone by."""
    return replace(context, lean=Lean.FUTURE) if context.lean in (Lean.DEADLINE, Lean.SOON) else context


def weekday(parts: Parts, context: DateContext) -> When:
    """Resolves a weekday: "Friday", "last Friday", "Friday next week"."""
    context = _shifted(parts, context, "day")
    day = _in_week_of(context.exact_anchor, parts["weekday"])
    if "week" in parts:
        return period_of(day, "day", 7 * STEPS[parts["week"]])
    return _without_grace(context).choose(lambda offset: period_of(day, "day", 7 * offset))


def day_of_month(parts: Parts, context: DateContext) -> When:
    """Resolves a day with no month: "the 3rd"."""
    return _without_grace(context).choose(
        lambda offset: when_of(day_of(period_of(context.anchor, "month", offset)).replace(day=number_of(parts["day"])))
    )


def vague(parts: Parts, context: DateContext) -> When:
    """Raises `UnreadableDateError` for a time that cannot be placed: "a while ago"."""
    raise UnreadableDateError("vague")
