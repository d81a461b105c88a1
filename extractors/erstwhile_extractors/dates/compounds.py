"""Dates that are reckoned from another: "two weeks before 3 May", "the last Friday of March"."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

from erstwhile_extractors.dates.calendar import UnreadableDateError, last_day_of, moved, period_of
from erstwhile_extractors.dates.english import COUNT, FULL_WEEKDAY, ORDINAL, UNIT, WEEKDAYS, compiled, number_of
from erstwhile_extractors.dates.readers import Parts
from erstwhile_graph.times import When, day_of, is_coarse, when_of


class Compound(NamedTuple):
    """One way to reckon a date from another: the words that lead to it, and the arithmetic."""

    lead: re.Pattern[str]  # the words before the other date
    reckon: Callable[[Parts, When], When]
    takes: frozenset[str]  # a weak date follows only if it has one of these parts


def _away_from(parts: Parts, base: When) -> When:
    if is_coarse(base):
        raise UnreadableDateError("vague")
    count = number_of(parts.get("count", "1")) * (-1 if "before" in parts else 1)
    return when_of(moved(day_of(base), parts["unit"], count))


def _nth_of(parts: Parts, base: When) -> When:
    if not is_coarse(base):
        raise UnreadableDateError("vague")
    first, unit = day_of(base), parts.get("unit", "day")
    days = [first + timedelta(days=offset) for offset in range((last_day_of(base) - first).days + 1)]
    candidates = list(dict.fromkeys(_unit_at(day, unit) for day in days if _counts(day, unit)))
    number = number_of(parts["number"])
    if not 0 < abs(number) <= len(candidates):
        raise UnreadableDateError("impossible")
    return candidates[number - 1 if number > 0 else number]


def _counts(day: date, unit: str) -> bool:
    """As in ISO years, a week belongs to the month of its Thursday."""
    weekday = "thu" if unit == "week" else unit[:3] if unit.endswith("day") else ""
    return weekday not in WEEKDAYS or WEEKDAYS[day.weekday()] == weekday


def _unit_at(day: date, unit: str) -> When:
    return period_of(day, "day" if unit.endswith("day") else unit)


_A_DAY = frozenset({"weekday", "holiday", "day"})
COMPOUNDS = (
    Compound(compiled(rf"{COUNT} {UNIT} (?:(?P<before>before|prior to)|after) "), _away_from, _A_DAY),
    Compound(compiled(r"the (?P<unit>day) (?:(?P<before>before)|after) "), _away_from, _A_DAY),
    # "Away two weeks from 3 May" gives a length, not a day.
    Compound(compiled(rf"(?<!for\s)(?:in )?{COUNT} {UNIT} from (?=to[dm]|yest|{FULL_WEEKDAY})"), _away_from, _A_DAY),
    Compound(
        compiled(
            rf"(?:the )?(?P<number>{ORDINAL}|last|final) (?P<unit>{FULL_WEEKDAY}|day|week|month|quarter) of (?!\d\d?\b)"
        ),
        _nth_of,
        frozenset({"month", "year", "unit", "part"}),
    ),
    Compound(compiled(rf"(?:the )?(?P<number>{ORDINAL}) (?:of )?(?=(?:last|this|next) month)"), _nth_of, frozenset()),
)
