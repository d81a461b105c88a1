"""Gives a statement its valid time. The model only quotes a date's words, and the date rules resolve them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from erstwhile_extractors.dates.calendar import DateContext, Lean, UnreadableDateError
from erstwhile_extractors.dates.mentions import Mention, find_dates
from erstwhile_extractors.dates.periods import period_at
from erstwhile_extractors.llm.drops import Cause, DroppedError
from erstwhile_extractors.llm.pieces import Piece
from erstwhile_extractors.llm.prompt import LlmStatement
from erstwhile_extractors.llm.wording import find_name
from erstwhile_extractors.note.model import Note
from erstwhile_extractors.note.sections import Mood
from erstwhile_graph.model import Claim, Stance
from erstwhile_graph.times import When, runs_backwards, start_of

_ISO = re.compile(r"([12]\d{3})-(?:0[1-9]|1[0-2])(?:-([0-3]\d))?")


class _Date(NamedTuple):
    start: int
    end: int
    when: When | None  # None if it cannot be placed


class Dates:
    """Resolves the dates of the statements about one piece."""

    def __init__(self, note: Note, piece: Piece) -> None:
        self.note, self.text, self.line = note, piece.text, piece.passage.line
        self.mood = piece.passage.setting.mood
        self.reference_time = piece.passage.setting.reference_time or note.date

    def timed(self, claim: Claim, statement: LlmStatement) -> Claim:
        """The claim with the stance and the valid time that the statement gives it."""
        says, is_ahead = statement.says, statement.says.startswith("will")
        since = self.read(statement.since, Lean.FUTURE if is_ahead else Lean.PAST)
        until = self.read(statement.until, Lean.PAST if says in ("ended", "was") else Lean.FUTURE, is_end=True)
        # A date that cannot be placed still shows that the change was not the line's own day's.
        is_vague = any(words.strip() and find_name(words, self.text) for words in (statement.since, statement.until))
        implied = None if since or until or is_vague else self.reference_time
        if since and until and runs_backwards(since, until):
            raise DroppedError(Cause.DATE)
        self._check_is_settled(claim, statement, dated=bool(since or until))
        if says in ("ended", "was") and since and until:
            return replace(claim, valid_from=since, valid_to=until, past=True)
        if says in ("ended", "will_end") or (says == "was" and until):
            when = until or since or implied
            return replace(claim, stance=Stance.ENDED, valid_to=when, implied=bool(implied), past=not is_ahead)
        if says == "was":
            return replace(claim, stance=Stance.PAST, valid_from=since, past=True)
        if until is None and statement.until.strip() and find_name(statement.until, self.text):
            raise DroppedError(Cause.DATE)  # or it would hold for ever
        if says in ("is", "is_not"):
            stance = Stance.HOLDS if says == "is" else Stance.DENIED
            return replace(claim, stance=stance, valid_from=since, valid_to=until)
        return replace(claim, valid_from=since or implied, valid_to=until, implied=bool(implied), ahead=is_ahead)

    def read(self, words: str, lean: Lean, is_end: bool = False) -> When | None:
        """Resolves the words that the model gave for a date. None if they are blank or cannot be placed."""
        if not (words := words.strip()):
            return None
        dates = list(self._dates(self.note.dates_at(self.reference_time, self.line, lean)))
        if found := find_name(words, self.text):
            inside = [date.when for date in dates if date.start < found[1] and date.end > found[0]]
            return inside[-1 if is_end else 0] if inside else None
        return self._worked_out(words, [date.when for date in dates if date.when])

    def _check_is_settled(self, claim: Claim, statement: LlmStatement, dated: bool) -> None:
        is_planned = self.mood == Mood.PLANNED and claim.predicate not in ("assigned_to", "due")
        is_undecided = statement.says.startswith("will") and self.mood != Mood.DECIDED
        if not dated and (is_undecided or (is_planned and statement.says not in ("started", "ended", "was"))):
            raise DroppedError(Cause.HEDGED)

    def _worked_out(self, words: str, written: list[When]) -> When | None:
        """A model may give a date in ISO form. It counts if the line bears it out."""
        try:
            iso = _ISO.fullmatch(words)
            when = When(words) if iso else None
        except ValueError:
            when = None
        if not (iso and when):
            raise DroppedError(Cause.DATE)
        numbers = set(map(int, re.findall(r"\d{1,4}", self.text)))
        has_its_numbers = int(iso[1]) in numbers and (not iso[2] or int(iso[2]) in numbers)
        if has_its_numbers and all(other.precision == "year" for other in written):
            return when  # in a language that the rules cannot read
        if same := [other for other in written if start_of(other) == start_of(when)]:
            return same[0]
        if self.reference_time and self.reference_time.startswith(words) and not written:
            return None  # the note's own date, which the line does not state
        raise DroppedError(Cause.DATE)

    def _dates(self, context: DateContext) -> Iterator[_Date]:
        """Each within its phrase, for "from March to May 2024" and "through Friday"."""
        in_phrases: dict[int, When | None] = {}
        reached = 0
        for word in re.finditer(r"\w+", self.text):
            if word.start() >= reached and (phrase := period_at(self.text, word.start())):
                period, reached = phrase.read(context, lambda *_: None), phrase.end
                ends = (phrase.since, period.since), (phrase.until, period.until), (phrase.at, period.at)
                in_phrases |= {mention.start: when for mention, when in ends if mention}
        for mention in find_dates(self.text):
            when = in_phrases[mention.start] if mention.start in in_phrases else _alone(mention, context)
            yield _Date(mention.start, mention.end, when)


def _alone(mention: Mention, context: DateContext) -> When | None:
    with suppress(UnreadableDateError):
        return mention.read(context)
    return None
