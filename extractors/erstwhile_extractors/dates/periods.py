"""Reads when something held: "since March", "from 2019 to 2022", "through 3 May", "on Friday"."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from erstwhile_extractors.dates.calendar import DateContext, Lean, UnreadableDateError, period_of
from erstwhile_extractors.dates.mentions import Mention, mention_at
from erstwhile_graph.times import When, day_of

_SINCE = r"since|from|as\s+(?:of|from|at)|(?:with\s+effect|effective|starting|beginning)(?:\s+(?:from|on|in|as\s+of))?"
_OPENER = re.compile(
    rf"(?:(?:ever\s+)?(?P<since>{_SINCE}|between)|(?P<until>(?:up\s+)?(?:until|till|til|through|thru)|up\s+to)"
    r"|(?P<at>(?:back\s+)?(?:on|in|at|during|around))|(?P<bound>by|before|after))\s+",
    re.IGNORECASE,
)
_JOINER = re.compile(r"\s*(?:[-–—→]|\b(?P<word>to|until|till|through|thru|and)\b)\s*", re.IGNORECASE)
_ONGOING = re.compile(r"(?:the\s+)?(?:present|now|date|current|ongoing)\b|\s*(?=\)|$)", re.IGNORECASE)
_CAPITALISED = re.compile(r" [A-Z][a-z]")


class Period(NamedTuple):
    since: When | None = None
    until: When | None = None
    at: When | None = None
    vague: bool = False  # a time was given, but cannot be placed


@dataclass(frozen=True, slots=True)
class PeriodPhrase:
    start: int
    end: int
    since: Mention | None = None
    until: Mention | None = None
    at: Mention | None = None
    inclusive: bool = False  # "through"
    looks_back: bool = False  # "since"

    def read(self, context: DateContext, on_error: Callable[[Mention, UnreadableDateError], None]) -> Period:
        mention = self.at or self.since or self.until
        try:
            if self.at:
                return Period(at=self.at.read(context))
            since = self.since and self.since.read(self._context_of_start(context))
            mention = self.until
            until = self.until and self.until.read(_after(since, context) if self._shares_year() else context)
        except UnreadableDateError as error:
            if mention:
                on_error(mention, error)
            return Period(vague=True)
        if until and until.precision == "day" and (self.inclusive or (self.until and self.until.at_end)):
            until = period_of(day_of(until), "day", 1)
        return Period(since, until, vague=not (since or until))

    def _shares_year(self) -> bool:
        return self.until is not None and not self.until.parts.keys() & {"name", "unit", "step", "year"}

    def _context_of_start(self, context: DateContext) -> DateContext:
        if self.since and self.until and self.until.has_year and not self.since.has_year:
            last = day_of(self.until.read(context))
            return replace(context, today=lambda: last, lean=Lean.PAST)
        return replace(context, lean=Lean.PAST) if self.looks_back else context


def _after(since: When | None, context: DateContext) -> DateContext:
    return replace(context, today=lambda: day_of(since), lean=Lean.FUTURE) if since else context


def period_at(text: str, position: int) -> PeriodPhrase | None:
    """The phrase of time that starts exactly there."""
    bare = mention_at(text, position)
    opener = None if bare else _OPENER.match(text, position)
    first = bare or (opener and mention_at(text, opener.end()))
    if not first or (first.weak and first.words.isalpha() and _CAPITALISED.match(text, first.end)):
        return None  # "from April Chen"
    word = opener[0].lower().split() if opener else []
    if opener and opener["until"]:
        return PeriodPhrase(position, first.end, until=first, inclusive=word[-1] in ("through", "thru"))
    if opener and opener["bound"]:
        return None if first.weak and word == ["by"] and first.words.isalpha() else PeriodPhrase(position, first.end)
    if (joiner := _JOINER.match(text, first.end)) and (joiner["word"] == "and") == (word == ["between"]):
        if (last := mention_at(text, joiner.end())) and (opener or last.weak == first.weak or last.has_year):
            inclusive = joiner["word"] in ("through", "thru")
            return PeriodPhrase(position, last.end, since=first, until=last, inclusive=inclusive)
        if (ongoing := _ONGOING.match(text, joiner.end())) and first.has_year:
            return PeriodPhrase(position, ongoing.end(), since=first)
    if opener and opener["since"]:
        return PeriodPhrase(position, first.end, since=first, looks_back="since" in word)
    return PeriodPhrase(position, first.end, at=first) if opener or not first.weak else None
