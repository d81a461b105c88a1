"""Dates that keep their precision, and the number line on which they are compared.

The graph is bi-temporal. Valid time is when something is true (`valid_from`, `valid_to`, `as_of`). Transaction time is
when the log recorded it (`recorded_at`, `known_from`, `known_to`, `known_at`). Both lie on this line.

A calendar day lies on the line as if it were in UTC, so no answer depends on the machine's time zone.
"""

import re
from calendar import monthrange
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Literal, TypeAlias

Instant: TypeAlias = int  # microseconds since 1970
Precision: TypeAlias = Literal["year", "half", "quarter", "month", "week", "day", "instant"]

HOUR = 3_600_000_000
DAY = 24 * HOUR
SECONDS_IN = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}  # by a unit's first letter
MIN_INSTANT = -(2**62)
MAX_INSTANT = 2**62

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_PERIOD = re.compile(r"(\d{4})(?:-([HQW]?)(\d\d?))?")
_MONTHS_IN: dict[str | None, tuple[Precision, int]] = {
    None: ("year", 12),
    "H": ("half", 6),
    "Q": ("quarter", 3),
    "": ("month", 1),
}


def instant_of(moment: date) -> Instant:
    """The instant of a date or a datetime. A date counts from its start, and a time with no zone as UTC."""
    if not isinstance(moment, datetime):
        return (moment.toordinal() - _EPOCH.toordinal()) * DAY
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // timedelta(microseconds=1)


def datetime_of(instant: Instant) -> datetime:
    """An instant as a datetime in UTC."""
    return _EPOCH + timedelta(microseconds=instant)


class When(str):
    """A date as ISO text at its precision: `2024`, `2024-Q3`, `2024-03`, `2024-03-05` or an instant."""

    __slots__ = ()

    @property
    def precision(self) -> Precision:
        return _extent(self)[0]


def when_of(moment: date) -> When:
    """A date as a day, or a datetime as an instant to the second."""
    if isinstance(moment, datetime):
        return When(moment.isoformat(timespec="seconds").replace("+00:00", "Z"))
    return When(moment.isoformat())


@lru_cache(maxsize=4096)  # where one value ends, the next starts
def when_at(instant: Instant) -> When:
    """An instant as a `When`: just the day, if it is midnight in UTC."""
    moment = datetime_of(instant)
    return when_of(moment if instant % DAY else moment.date())


def start_of(when: When) -> Instant:
    """The first instant of the period."""
    return _extent(when)[1]


def end_of(when: When) -> Instant:
    """The first instant after the period."""
    return _extent(when)[2]


def day_of(when: When) -> date:
    """The first day of a period, or an instant's day as it was written."""
    return date.fromisoformat(when[:10]) if when.precision == "instant" else datetime_of(start_of(when)).date()


def is_coarse(when: When) -> bool:
    """Whether it is a period longer than a day."""
    return when.precision not in ("day", "instant")


def closing_of(valid_to: When) -> Instant:
    """Where a fact stops. "Until 3 May" excludes that day, but "to 2022" may hold at any time in 2022."""
    return end_of(valid_to) if is_coarse(valid_to) else start_of(valid_to)


def overlap(one: When, other: When) -> bool:
    """Whether two periods share an instant."""
    return start_of(one) < end_of(other) and start_of(other) < end_of(one)


def is_finer(one: When, other: When) -> bool:
    """Whether the first period is shorter than the other."""
    return end_of(one) - start_of(one) < end_of(other) - start_of(other)


def runs_backwards(valid_from: When, valid_to: When) -> bool:
    """Whether an interval would end before it starts."""
    return end_of(valid_to) <= start_of(valid_from)


@lru_cache(maxsize=65536)
def _extent(text: str) -> tuple[Precision, Instant, Instant]:
    if period := _PERIOD.fullmatch(text):
        year, unit, number = int(period[1]), period[2], int(period[3] or 1)
        if unit == "W":
            monday = instant_of(date.fromisocalendar(year, number, 1))
            return "week", monday, monday + 7 * DAY
        precision, months = _MONTHS_IN[unit]
        last = number * months
        first_day, last_day = date(year, last - months + 1, 1), date(year, last, monthrange(year, last)[1])
        return precision, instant_of(first_day), instant_of(last_day) + DAY
    if len(text) == len("2024-03-05"):
        start = instant_of(date.fromisoformat(text))
        return "day", start, start + DAY
    start = instant_of(datetime.fromisoformat(text))
    return "instant", start, start + 1
