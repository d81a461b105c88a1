"""Calendar arithmetic for dates that leave something unsaid, such as the year or the order of day and month."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from enum import Enum, auto
from typing import Literal, NamedTuple, TypeAlias

from erstwhile_graph.times import DAY, When, datetime_of, day_of, end_of, instant_of, start_of, when_of

DateOrder: TypeAlias = Literal["dmy", "mdy"]

DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


class DailyFormat(NamedTuple):
    """Where an editor keeps daily notes, and how it names them."""

    folder: str
    written: str  # in moment.js's tokens, such as `DD-MM-YYYY`


class Dating(NamedTuple):
    """What a vault's settings say about its dates."""

    order: DateOrder | None = None
    daily: tuple[DailyFormat, ...] = ()


UNSET = Dating()


class Lean(Enum):
    """Which way to look for a date that has no year."""

    PAST = auto()
    FUTURE = auto()
    NEAREST = auto()
    SOON = auto()  # ahead, or within the last week: "starts on 3 March"
    DEADLINE = auto()  # ahead, unless it has only just gone by


class UnreadableDateError(ValueError):
    """The words are a date, but which day they mean cannot be told."""

    def __init__(self, kind: Literal["ambiguous", "impossible", "unanchored", "unclear", "vague"]) -> None:
        self.kind = kind


@dataclass(frozen=True, slots=True)
class DateContext:
    """What it takes to resolve an incomplete date: today's date, the order of day and month, and a direction."""

    today: Callable[[], date | None] = lambda: None  # looked up only for a relative date
    order: DateOrder | None = None
    lean: Lean = Lean.NEAREST
    rough: bool = False  # `today` only stands in for a month or a year
    is_croatian: bool | None = None  # where the note's letters tell, since its "listopad" is October

    @property
    def anchor(self) -> date:
        if (today := self.today()) is None:
            raise UnreadableDateError("unanchored")
        return today

    @property
    def exact_anchor(self) -> date:
        if self.rough:
            raise UnreadableDateError("vague")
        return self.anchor

    def choose(self, candidate: Callable[[int], When]) -> When:
        """Of the dates that `candidate` gives for the offsets around zero, the one that the tense means."""
        now, candidates = instant_of(self.anchor), []
        for offset in range(-4, 5):  # far enough for 29 February
            try:
                candidates.append(candidate(offset))
            except UnreadableDateError:
                raise
            except ValueError:
                continue
        if self.lean == Lean.PAST:
            candidates = [when for when in candidates if start_of(when) <= now]
        elif self.lean != Lean.NEAREST:
            earliest = now - {Lean.DEADLINE: 45, Lean.SOON: 7}.get(self.lean, 0) * DAY
            candidates = [when for when in candidates if end_of(when) > earliest][:1]
        if not candidates:
            raise UnreadableDateError("impossible")
        return min(candidates, key=lambda when: max(start_of(when) - now, now - end_of(when) + DAY))


def period_of(day: date, unit: str, offset: int = 0) -> When:
    """The day, week, month, quarter or year that lies `offset` such periods from a day."""
    if unit == "day":
        return when_of(day + timedelta(days=offset))
    if unit == "week":
        year, week, _ = (day + timedelta(weeks=offset)).isocalendar()
        return When(f"{year:04}-W{week:02}")
    year, month = divmod(day.year * 12 + day.month - 1 + offset * _MONTHS_IN[unit], 12)
    date(year, 1, 1)  # raises past the ends of the calendar
    return When(
        {"month": f"{year:04}-{month + 1:02}", "quarter": f"{year:04}-Q{month // 3 + 1}"}.get(unit, f"{year:04}")
    )


def last_day_of(period: When) -> date:
    """The last day of a week, month, quarter or year."""
    return datetime_of(end_of(period) - 1).date()


def moved(day: date, unit: str, count: int) -> date:
    """The day `count` units after a day. A month after 31 January is the last day of February."""
    if unit in DAYS_IN:
        return day + timedelta(days=count * DAYS_IN[unit])
    month = period_of(day, "month", count * _MONTHS_IN[unit])
    return min(day_of(month) + timedelta(days=day.day - 1), last_day_of(month))
