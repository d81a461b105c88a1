"""Finds the dates in a text, including those that count from another, as "two days before 3 May" does."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import lru_cache, partial
from typing import NamedTuple, final

from erstwhile_extractors.dates import calendar
from erstwhile_extractors.dates.calendar import DateContext, DateOrder, UnreadableDateError
from erstwhile_extractors.dates.english import COUNT, FULL_WEEKDAY, ORDINAL, UNIT, WEEKDAYS, compiled, number_of
from erstwhile_extractors.dates.forms import BEGINNING, FORMS, LONE_FORMS, Form
from erstwhile_extractors.dates.languages import in_ascii_digits, is_weekday
from erstwhile_extractors.dates.lookalikes import is_labelled, is_modal_may
from erstwhile_extractors.dates.readers import Parts
from erstwhile_graph.times import When, day_of, is_coarse, start_of, when_of

_END_OF = re.compile(r"(?:the\s+)?end\s+of\s+", re.IGNORECASE)
_NUMERIC = re.compile(r"(?=\d)(?<![\d./-])([0-3]?\d)(\u200f?[-/.]|\. )([0-3]?\d)(?:\2[12]\d{3}|/\d\d)(?![\d./-]\d|\d)")
# Anything that a date must contain. Most lines have none of it.
_HINT = re.compile(
    r"\d|day|week|month|quarter|year|night|morrow|morning|noon|evening|ago\b|back\b|spring|summer|autumn|fall|winter"
    r"|point|time|christmas|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)",
    re.IGNORECASE,
)
_FIRST_WORD = re.compile(r"([^\s,]{4,14}),? (?:de[nr] |le |el )?(?=\d)")
_TRAILING = re.compile(
    r"[\s,.(@-]*(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\)?)?\s*(?:(?:at )?\d\d?[:.]\d\d.{0,20})?", re.IGNORECASE
)
_LONGEST_LONE_DATE = 30
_LONGEST_KEPT = 80


@final
@dataclass(frozen=True, slots=True)
class Mention:
    """A date as it stands in a text. `read` resolves it to the time that it means."""

    start: int
    end: int
    words: str
    form: Form = field(repr=False)
    parts: Parts = field(repr=False)
    at_end: bool = False  # "the end of March"

    @property
    def weak(self) -> bool:
        """Whether it is a date only where one is expected, as a bare "2019" is."""
        return self.form.weak and not self.at_end

    @property
    def has_year(self) -> bool:
        return self.parts.get("year", "").lstrip("'’").isdigit()

    @property
    def is_calendar_day(self) -> bool:
        return "first" in self.parts or {"day", "month"} <= self.parts.keys()

    def read(self, context: DateContext) -> When:
        """Resolves the date, or raises `UnreadableDateError`."""
        try:
            when = self.form.read(self.parts, context)
            start_of(when)  # near the ends of the calendar, a form may spell a period that there is not
        except UnreadableDateError:
            raise
        except (ValueError, OverflowError) as error:
            raise UnreadableDateError("impossible") from error
        if not (self.at_end and is_coarse(when)):
            return when
        last_day = calendar.last_day_of(when)
        return calendar.period_of(last_day, "month" if when.precision == "year" else "day")

    def read_or_none(self, context: DateContext) -> When | None:
        try:
            return self.read(context)
        except UnreadableDateError:
            return None

    def reckoned(self, reckon: Callable[[When], When]) -> "Mention":
        """The date that follows from this one by some arithmetic."""
        form = Form("", lambda _, context: reckon(self.read(context)), narrative=self.form.narrative)
        return replace(self, form=form, at_end=False)


def find_dates(text: str) -> Iterator[Mention]:
    """Yields each date in a text, from left to right."""
    if not _HINT.search(text):
        return
    reached = 0
    for start in dict.fromkeys([0, *(beginning.start() for beginning in BEGINNING.finditer(text))]):
        if start >= reached and (mention := mention_at(text, start)):
            reached = mention.end
            yield mention


def whole_date(text: str) -> Mention | None:
    """The date, if a text is nothing but one. A weekday or a time of day may follow it."""
    text = text.strip(" \t<>[]()")
    if not (mention := mention_at(text)):
        return None
    rest = in_ascii_digits(text)[mention.end :]
    return mention if _TRAILING.fullmatch(rest) or is_weekday(rest.strip(" ,()")) else None


def order_shown_by(text: str) -> DateOrder | None:
    """The order of day and month, if the numeric dates that can be read only one way all agree."""
    if not text.isascii():
        text = "\n".join(map(in_ascii_digits, text.split("\n")))  # by line, since few of a long note's need it
    pairs = [(int(match[1]), int(match[3])) for match in _NUMERIC.finditer(text)]
    day_first, month_first = any(a > 12 >= b for a, b in pairs), any(b > 12 >= a for a, b in pairs)
    return None if day_first == month_first else "dmy" if day_first else "mdy"


def mention_at(text: str, position: int = 0, forms: tuple[Form, ...] = FORMS) -> Mention | None:
    """The longest date that starts exactly at `position`, if any does."""
    is_a_value = forms is FORMS and len(text) <= _LONGEST_KEPT
    return _kept_mention_at(text, position) if is_a_value else _mention_at(text, position, forms)


def _mention_at(text: str, position: int, forms: tuple[Form, ...] = FORMS) -> Mention | None:
    plain = in_ascii_digits(text)
    weekday = _FIRST_WORD.match(plain) if position == 0 else None
    start = weekday.end() if weekday and is_weekday(weekday[1]) else position
    mention = None
    if BEGINNING.match(plain, start) and _HINT.search(plain, start, start + 40):
        mention = _longest(_simple(plain, start, forms), *_compounds(plain, start, forms))
    if position == 0 and len(plain) <= _LONGEST_LONE_DATE and any(map(str.isdigit, plain)):
        mention = _longest(mention, _simple(plain, start, LONE_FORMS))
    return mention and replace(mention, start=position, words=text[position : mention.end])


# Values, headings and folders recur in many notes, and in each revision of one.
_kept_mention_at = lru_cache(maxsize=16_384)(_mention_at)


def parts_of(match: re.Match[str]) -> Parts:
    """The named groups that a date's pattern matched, in lower case."""
    return {name: " ".join(value.lower().split()) for name, value in match.groupdict().items() if value}


def _longest(*mentions: Mention | None) -> Mention | None:
    return max(filter(None, mentions), key=lambda mention: mention.end, default=None)


def _simple(text: str, position: int, forms: tuple[Form, ...], within: bool = False) -> Mention | None:
    """The longest date that one form matches. With `within`, the words before it pick out a part of it."""
    end_of = _END_OF.match(text, position)
    start = end_of.end() if end_of else position
    matches = [
        (match, form)
        for form in forms
        if (match := form.pattern.match(text, start)) and (not form.accepts or form.accepts(match))
    ]
    if not matches:
        return None
    match, form = max(matches, key=lambda pair: pair[0].end())
    parts = parts_of(match)
    if form.weak and "unit" in parts and not (end_of or within):
        return None  # "the year" is a date only in "the end of the year"
    could_be_code = (
        match[0][0].isdigit()
        and "clock" not in parts
        and (form.weak or parts.get("gap") == "." or not parts.keys() & {"day", "first"})
    )
    if (could_be_code and is_labelled(text, start)) or ("day" in parts and is_modal_may(text, *match.span())):
        return None
    return Mention(position, match.end(), text[position : match.end()], form, parts, bool(end_of))


class _Compound(NamedTuple):
    """One way to reckon a date from another: the words that lead to it, and the arithmetic."""

    lead: re.Pattern[str]  # the words before the other date
    reckon: Callable[[Parts, When], When]
    takes: frozenset[str]  # a weak date follows only if it has one of these parts


def _compounds(text: str, position: int, forms: tuple[Form, ...]) -> Iterator[Mention]:
    for compound in _COMPOUNDS:
        lead = compound.lead.match(text, position)
        base = lead and _simple(text, lead.end(), forms, within=True)
        if lead and base and (not base.weak or compound.takes & base.parts.keys()):
            yield base.reckoned(partial(compound.reckon, parts_of(lead)))


def _away_from(parts: Parts, base: When) -> When:
    if is_coarse(base):
        raise UnreadableDateError("vague")
    count = number_of(parts.get("count", "1")) * (-1 if "before" in parts else 1)
    return when_of(calendar.moved(day_of(base), parts["unit"], count))


def _nth_of(parts: Parts, base: When) -> When:
    if not is_coarse(base):
        raise UnreadableDateError("vague")
    first, unit = day_of(base), parts.get("unit", "day")
    days = [first + timedelta(days=offset) for offset in range((calendar.last_day_of(base) - first).days + 1)]
    precision = "day" if unit.endswith("day") else unit
    candidates = list(dict.fromkeys(calendar.period_of(day, precision) for day in days if _counts(day, unit)))
    number = number_of(parts["number"])
    if not 0 < abs(number) <= len(candidates):
        raise UnreadableDateError("impossible")
    return candidates[number - 1 if number > 0 else number]


def _counts(day: date, unit: str) -> bool:
    """As in ISO years, a week belongs to the month of its Thursday."""
    weekday = "thu" if unit == "week" else unit[:3] if unit.endswith("day") else ""
    return weekday not in WEEKDAYS or WEEKDAYS[day.weekday()] == weekday


_A_DAY = frozenset({"weekday", "holiday", "day"})
_COMPOUNDS = (
    _Compound(compiled(rf"{COUNT} {UNIT} (?:(?P<before>before|prior to)|after) "), _away_from, _A_DAY),
    _Compound(compiled(r"the (?P<unit>day) (?:(?P<before>before)|after) "), _away_from, _A_DAY),
    # "Away two weeks from 3 May" gives a length, not a day.
    _Compound(compiled(rf"(?<!for\s)(?:in )?{COUNT} {UNIT} from (?=to[dm]|yest|{FULL_WEEKDAY})"), _away_from, _A_DAY),
    _Compound(
        compiled(
            rf"(?:the )?(?P<number>{ORDINAL}|last|final) (?P<unit>{FULL_WEEKDAY}|day|week|month|quarter) of (?!\d\d?\b)"
        ),
        _nth_of,
        frozenset({"month", "year", "unit", "part"}),
    ),
    _Compound(compiled(rf"(?:the )?(?P<number>{ORDINAL}) (?:of )?(?=(?:last|this|next) month)"), _nth_of, frozenset()),
)
