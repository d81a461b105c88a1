"""Finds the dates in a text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import final

from erstwhile_extractors.dates.calendar import DateContext, DateOrder, UnreadableDateError, period_of
from erstwhile_extractors.dates.forms import BEGINNING, FORMS, Form, last_day_of
from erstwhile_graph.times import When, day_of, is_coarse

_END_OF = re.compile(r"(?:the\s+)?end\s+of\s+", re.IGNORECASE)
_NUMERIC = re.compile(r"(?<![\d./-])([0-3]?\d)([-/.])([0-3]?\d)(?:\2[12]\d{3}|(?<=\d)/\d\d)(?![\d./-]\d|\d)")
# Anything that a date must contain. Most lines have none of it.
_HINT = re.compile(
    r"\d|day|week|month|quarter|year|night|morrow|morning|noon|evening|ago\b|back\b|spring|summer|autumn|fall|winter"
    r"|point|time|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)",
    re.IGNORECASE,
)


@final
@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    words: str
    form: Form = field(repr=False)
    parts: dict[str, str] = field(repr=False)
    at_end: bool = False  # "the end of March"

    @property
    def weak(self) -> bool:
        return self.form.weak and not self.at_end

    @property
    def has_year(self) -> bool:
        return self.parts.get("year", "").lstrip("'’").isdigit()

    @property
    def is_calendar_day(self) -> bool:
        return "first" in self.parts or {"day", "month"} <= self.parts.keys()

    def read(self, context: DateContext) -> When:
        try:
            when = self.form.read(self.parts, context)
        except UnreadableDateError:
            raise
        except (ValueError, OverflowError) as error:
            raise UnreadableDateError("impossible") from error
        if not (self.at_end and is_coarse(when)):
            return when
        last_day = last_day_of(when)
        return period_of(day_of(last_day), "month") if when.precision == "year" else last_day


def mention_at(text: str, position: int = 0) -> Mention | None:
    """The longest date that starts exactly there."""
    end_of = _END_OF.match(text, position)
    start = end_of.end() if end_of else position
    if not BEGINNING.match(text, start) or not _HINT.search(text, start, start + 30):
        return None
    matches = ((match, form) for form in FORMS if (match := form.pattern.match(text, start)))
    if not (longest := max(matches, key=lambda pair: pair[0].end(), default=None)):
        return None
    match, form = longest
    parts = {name: " ".join(value.lower().split()) for name, value in match.groupdict().items() if value}
    if form.weak and "unit" in parts and not end_of:
        return None  # "the year" is a date only in "the end of the year"
    return Mention(position, match.end(), text[position : match.end()], form, parts, bool(end_of))


def find_dates(text: str) -> Iterator[Mention]:
    reached = 0
    for beginning in BEGINNING.finditer(text) if _HINT.search(text) else ():
        if beginning.start() >= reached and (mention := mention_at(text, beginning.start())):
            reached = mention.end
            yield mention


def whole_date(text: str) -> Mention | None:
    """The date that a value consists of. A weekday or a time of day may follow it."""
    text = text.strip(" \t<>[]()")
    mention = mention_at(text)
    rest = text[mention.end :] if mention else ""
    trailing = r"[\s,.(@-]*(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\)?)?\s*(?:(?:at )?\d\d?[:.]\d\d.{0,20})?"
    return mention if re.fullmatch(trailing, rest, re.IGNORECASE) else None


def order_shown_by(text: str) -> DateOrder | None:
    """The order of day and month, if the numeric dates that can be read only one way all agree."""
    pairs = [(int(match[1]), int(match[3])) for match in _NUMERIC.finditer(text)]
    day_first, month_first = any(a > 12 >= b for a, b in pairs), any(b > 12 >= a for a, b in pairs)
    return None if day_first == month_first else "dmy" if day_first else "mdy"
