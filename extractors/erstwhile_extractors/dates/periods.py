"""Reads when something held: "since March", "from 2019 to 2022", "through 3 May", "on Friday"."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from erstwhile_extractors.dates.calendar import DateContext, Lean, UnreadableDateError, period_of
from erstwhile_extractors.dates.english import compiled
from erstwhile_extractors.dates.forms import BEGINNING
from erstwhile_extractors.dates.languages import in_ascii_digits
from erstwhile_extractors.dates.lookalikes import are_amounts, is_fraction
from erstwhile_extractors.dates.mentions import Mention, mention_at
from erstwhile_extractors.dates.stretches import Stretch, stretch_at
from erstwhile_graph.times import When, day_of

_SINCE = r"since|from|as\s+(?:of|from|at)|(?:with\s+effect|effective|starting|beginning)(?:\s+(?:from|on|in|as\s+of))?"
_OPENER = re.compile(
    rf"(?:(?:ever\s+)?(?P<since>{_SINCE}|between)|(?P<until>(?:up\s+)?(?:until|till|til|through|thru)|up\s+to)"
    r"|(?P<at>(?:back\s+)?(?:on|in|at|during|around|circa)|(?:mid|half|part)way\s+through|ca?\.|for(?=\s+the\s+\d))|(?P<bound>by|before|after))"
    r"(?:\s+|(?<=\.))",
    re.IGNORECASE,
)
_JOINER = re.compile(r"\s*(?:[-–—→]|(?:,\s*)?\b(?:up\s+)?(?P<word>to|until|till|through|thru|and)\b)\s*", re.IGNORECASE)
_ONGOING = re.compile(r"(?:the\s+)?(?:present(?:\s+day)?|now|date|current|ongoing)\b|\s*(?=\)|$)", re.IGNORECASE)
_ONWARDS = re.compile(r"\s+onwards?\b|", re.IGNORECASE)
# What may stand between a preposition and its date.
_FILLER = compiled(
    r"(?:(?:about|around|approximately|circa|roughly|at least) |ca?\. ?|(?:his|her|its|their) (?:death|retirement"
    r"|resignation|dismissal|defeat|departure|divorce|dissolution|abolition|closure|founding|foundation|formation"
    r"|creation|launch|inception|establishment) (?:in|on) )?"
)
_EVENT_OF_A_YEAR = re.compile(
    r"(?i:in|at|during|for) the (?P<year>[12]\d{3}) (?:[\w-]+ ){0,3}?(?i:by-election|elections?|draft|season|summer)\b"
)
_CAPITALISED = re.compile(r" [A-Z][a-z]")


class Period(NamedTuple):
    """The valid time that a phrase gives: a start, an end, both, or one point."""

    since: When | None = None
    until: When | None = None
    at: When | None = None
    vague: bool = False  # a time was given, but cannot be placed


@dataclass(frozen=True, slots=True)
class PeriodPhrase:
    """A phrase of time as it stands in a text. `read` resolves it to a `Period`."""

    start: int
    end: int
    since: Mention | None = None
    until: Mention | None = None
    at: Mention | None = None
    inclusive: bool = False  # "through"
    looks_back: bool = False  # "since"
    within: bool = False  # "in the 1994–95 season": a state fills the stretch, but a change only falls in it
    at_latest: bool = False  # "by 1961"

    @property
    def is_narrative(self) -> bool:
        return any(mention and mention.form.narrative for mention in (self.at, self.since, self.until))

    def read(self, context: DateContext, on_error: Callable[[Mention, UnreadableDateError], None]) -> Period:
        """Resolves the phrase. An unreadable date goes to `on_error`, and makes the period vague."""
        mention = self.at or self.since or self.until
        if self.at_latest and context.lean != Lean.PAST:
            return Period(vague=True)  # a deadline says nothing of when a thing will begin
        if context.lean != Lean.NEAREST and self.is_narrative:
            return Period(vague=True)  # with a tense, "a year later" counts from some other event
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
        return self.until is not None and not self.until.parts.keys() & {"name", "unit", "step", "year", "week"}

    def _context_of_start(self, context: DateContext) -> DateContext:
        if self.since and self.until and self.until.has_year and not self.since.has_year:
            last = day_of(self.until.read(context))
            return replace(context, today=lambda: last, lean=Lean.PAST)
        return replace(context, lean=Lean.PAST) if self.looks_back else context


def _after(since: When | None, context: DateContext) -> DateContext:
    return replace(context, today=lambda: day_of(since), lean=Lean.FUTURE) if since else context


def period_at(text: str, position: int) -> PeriodPhrase | None:
    """The phrase of time that starts exactly at `position`, if any does."""
    text = in_ascii_digits(text)
    bare = stretch_at(text, position) if BEGINNING.match(text, position) else None
    opener = None if bare else _OPENER.match(text, position)
    word = opener[0].lower().split()[-1] if opener else ""
    stretch = bare or (opener and _stretch_after(text, opener.end(), between=word == "between"))
    if not stretch:
        return None
    first = stretch.first
    if first.weak and first.words.isalpha() and _CAPITALISED.match(text, first.end):
        return None  # "from April Chen"
    if opener and opener["until"]:
        phrase = PeriodPhrase(position, stretch.end, until=stretch.last, inclusive=word in ("through", "thru"))
    elif opener and opener["bound"]:
        phrase = _bounded(position, word, stretch)
    elif opener and word == "for" and not stretch.season:
        return None
    else:
        phrase = _joined(text, position, word, stretch) or _alone(text, position, opener, stretch)
    is_a_name = word == "by" and first.weak and first.words.isalpha()
    lacks_a_preposition = phrase.at and first.weak and not opener
    # "As at 2020" and "starting on 2020" are dates, though "at 2020" is none.
    preposition = "since" if opener and opener["since"] and len(opener[0].split()) > 1 else word
    return None if is_a_name or lacks_a_preposition or _is_no_date(text, phrase, first, preposition) else phrase


def _stretch_after(text: str, position: int, between: bool = False) -> Stretch | None:
    filler = _FILLER.match(text, position)
    starts = dict.fromkeys((position, filler.end() if filler else position))
    return next(filter(None, (stretch_at(text, start, between) for start in starts)), None)


def _bounded(position: int, word: str, stretch: Stretch) -> PeriodPhrase:
    """Most bounds place nothing. But transfers are made just before and after a season."""
    if word == "by" and stretch.last.has_year:
        return PeriodPhrase(position, stretch.end, at=stretch.first, at_latest=True)
    edge = stretch.first if word == "before" else stretch.last
    return PeriodPhrase(position, stretch.end, at=edge if stretch.season else None)


def _joined(text: str, position: int, word: str, stretch: Stretch) -> PeriodPhrase | None:
    first, joiner = stretch.first, _JOINER.match(text, stretch.end)
    if not joiner or ((joiner["word"] or "").lower() == "and") != (word == "between"):
        return None
    if (other := _stretch_after(text, joiner.end())) and (word or other.last.weak == first.weak or other.last.has_year):
        inclusive = (joiner["word"] or "").lower() in ("through", "thru")
        return PeriodPhrase(position, other.end, since=first, until=other.last, inclusive=inclusive)
    ongoing = _ONGOING.match(text, joiner.end())
    return PeriodPhrase(position, ongoing.end(), since=first) if ongoing and first.has_year else None


def _alone(text: str, position: int, opener: re.Match[str] | None, stretch: Stretch) -> PeriodPhrase:
    opens = (opener["since"] or "").lower() if opener else ""
    onwards = _ONWARDS.match(text, stretch.end)
    end = onwards.end() if onwards else stretch.end
    is_range = not stretch.is_single and (opens in ("", "between") or (opens == "from" and not stretch.season))
    if is_range and end == stretch.end:
        within = not stretch.exact and not opens and bool(opener or not stretch.first.weak)
        return PeriodPhrase(position, end, stretch.first, stretch.last, inclusive=stretch.inclusive, within=within)
    if opens or end > stretch.end:
        return PeriodPhrase(position, end, since=stretch.first, looks_back=opens == "since")
    return PeriodPhrase(position, end, at=stretch.first)


def _is_no_date(text: str, phrase: PeriodPhrase, first: Mention, preposition: str) -> bool:
    if preposition in ("in", "during", "at") and first.weak and first.parts.keys() == {"day"}:
        return True  # "in the 5th Division"
    mentions = [mention for mention in (first, phrase.until) if mention]
    if not all(mention.weak and mention.words[0].isdigit() for mention in mentions):
        return False
    if "first" in first.parts:
        return is_fraction(text, phrase.end, preposition)
    years = [int(mention.parts["year"]) for mention in mentions if mention.parts.keys() == {"year"}]
    return len(years) == len(mentions) and are_amounts(text, (phrase.start, phrase.end), preposition, years)


def year_of_an_event(text: str, position: int) -> PeriodPhrase | None:
    """The year of an event that starts at `position`: "in the 1955 general election"."""
    event = _EVENT_OF_A_YEAR.match(text, position)
    year = event and mention_at(text[: event.end("year")], event.start("year"))
    return PeriodPhrase(position, event.end(), at=year) if event and year else None
