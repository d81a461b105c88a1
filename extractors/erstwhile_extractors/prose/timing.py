"""Gives a relation its stance and its valid time. A reader only points at the words of a date, which are read here."""

import re
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from erstwhile_extractors.dates.calendar import DateContext, Lean, UnreadableDateError
from erstwhile_extractors.dates.mentions import find_dates, mention_at, whole_date
from erstwhile_extractors.dates.periods import Period, PeriodPhrase, period_at, year_of_an_event
from erstwhile_extractors.note.model import Note, NoteKind
from erstwhile_extractors.note.sections import Mood, mood_of
from erstwhile_extractors.note.validity import split_validity
from erstwhile_extractors.prose.assertion import stays
from erstwhile_extractors.prose.relations import ENDING, DroppedError, Relation
from erstwhile_extractors.prose.wording import Extent, sentence_around
from erstwhile_graph.model import Claim, Stance
from erstwhile_graph.times import When, day_of, end_of, is_coarse, runs_backwards, start_of

_CALLED_OFF = re.compile(r"after all|called off|fell through|\b(?:will not|won['’]t)|(?:not|n['’]t|no longer) \w+ing\b")
_NOT_COMING = re.compile(r"\bno longer (?:be )?(?:taking|joining|moving|switching|migrating|becoming)\b")
_NEXT_CLAUSE = re.compile(r";|\b(?:but|while|whereas|who|which)\b|, and\b")
_THEN = re.compile(r"\buntil\b.*\b(?:then|when)\b")  # the end of one thing is the start of the next
_PAST_TENSE = re.compile(r"\b(?:was|were)\b|ed on\b")
_AGAIN = re.compile(r"(?i)\bre-?(?:appointed|elected)\b")  # which starts nothing
_FOR_A_WHILE = re.compile(
    r"(?i)\b(?:temporarily|briefly|as a stopgap|for (?:an?|one|the|a few|two) (?:day|hour|night|week|weekend)s?)\b"
)
_JOINED = re.compile(r"\b(?:became|joined|was (?:elected|hired))\b")
_HAS_LEFT = re.compile(r",? (?:and|but) (?:\w+ ){0,4}(?:leav|left|resign|step)")
_SEATS = ("led_by", "member_of", "role")  # which, unlike a job, need no notice
_ANNOUNCED = ("led_by", "member_of", "replaced_by", "role", "status", "works_at")
_LEANS = {
    "started": Lean.PAST,
    "ended": Lean.PAST,
    "was": Lean.PAST,
    "will_start": Lean.FUTURE,
    "will_end": Lean.FUTURE,
}

NOT_YET = "not yet", "It tells of a plan or a passing event, or cannot be placed in time."
NO_DATE = "unreadable date", "Its date is not in the line, or cannot be read."


class Timing:
    """Places one relation in time."""

    def __init__(self, note: Note, relation: Relation, sentence: Extent, mood: Mood, in_a_story: bool) -> None:
        self.note, self.relation, self.sentence, self.mood = note, relation, sentence, mood
        self.text, self.line = relation.passage.text.plain, relation.passage.line_at(relation.evidence[0])
        self.reference_time = relation.passage.setting.reference_time or note.date
        self.is_long_ago = in_a_story and not self.reference_time

    def date_in(self, words: str) -> When:
        """The date that is a relation's value, such as a deadline. Raises `DroppedError` if there is none."""
        has_happened = self.relation.predicate != "due" and _PAST_TENSE.search(self.text, *self.relation.evidence)
        lean = Lean.PAST if self.relation.says == "was" or has_happened else Lean.DEADLINE
        told = self.text[self.sentence[0] : self.relation.evidence[1]]
        at = told.rfind(words)
        around = (each for each in find_dates(told) if each.start < at < each.end)  # the "in" of "in two weeks"
        for mention in filter(None, [*around, whole_date(words), *find_dates(words)]):
            if words in self.text and (when := self.note.read_date(mention, self.line, self._context(lean))):
                return when
        raise DroppedError(*NO_DATE)

    def timed(self, claim: Claim) -> Claim:
        """The claim with its stance and its valid time. Raises `DroppedError` for a mere plan."""
        says, period = self.relation.says, self._period(claim)
        since = period.since or period.at
        until = period.until or (self.reference_time if since and self._dates_its_start else None)
        if not (since or until):
            self._check_is_settled(claim, period.vague)
        if self._is_passing(claim, until):
            raise DroppedError(*NOT_YET)
        # A date that cannot be placed still shows that the change was not on the line's own day.
        implied = None if since or until or period.vague else self.reference_time
        is_ahead = says.startswith("will") and not implied
        if says in ENDING and not (since or until) and _NOT_COMING.search(self.text, *self.relation.evidence):
            return replace(claim, stance=Stance.CALLED_OFF)
        if claim.predicate == "version" and says == "will_start" and not (since and not is_coarse(since)):
            raise DroppedError(*NOT_YET)  # releases slip
        if says == "started" and _AGAIN.search(self.text, *self.sentence) and not until:
            return claim
        if says == "is_not":
            return self._denied(claim, period)
        if says != "is" and since and until:
            return replace(claim, valid_from=since, valid_to=until, past=says in ("ended", "was"), ahead=is_ahead)
        if says in ENDING or (says == "was" and until):
            when = until or since or implied
            return replace(claim, stance=Stance.ENDED, valid_to=when, implied=bool(implied), past=not is_ahead)
        if says == "was" and period.since:
            return replace(claim, valid_from=since, past=True)
        if says == "was" or (says == "started" and self.is_long_ago and not since):
            return replace(claim, stance=Stance.PAST, valid_from=since, past=True)
        if says == "is" and stays(self.text[slice(*self.sentence)]):
            return replace(claim, stance=Stance.STAYS)
        if (
            says == "is"
            and until
            and not since
            and self.reference_time
            and end_of(until) <= start_of(self.reference_time)
        ):
            return replace(claim, stance=Stance.ENDED, valid_to=until, past=True)
        if says == "is":
            return replace(claim, valid_from=since, valid_to=until)
        return replace(claim, valid_from=since or implied, valid_to=until, implied=bool(implied), ahead=is_ahead)

    @property
    def _dates_its_start(self) -> bool:
        """In "joined in 2013, and has now stepped down", the ending is the line's own news."""
        before, _, after = self.text[slice(*self.sentence)].partition(self.relation.since or "\0")
        has_left = self.relation.says == "ended" and _HAS_LEFT.match(after) and not _HAS_LEFT.search(before)
        return bool(has_left and _JOINED.search(before))

    def _is_passing(self, claim: Claim, until: When | None) -> bool:
        """A stopgap ends nothing, and with no end of its own it would hold for ever. An interim post is a post."""
        says, words = self.relation.says, self.text[slice(*self.sentence)]
        if says == "was" or claim.predicate in ("member_of", "role", "status", "works_at"):
            return False
        is_brief = _FOR_A_WHILE.search(words) and (says != "is" or "while" in words)
        return bool(is_brief) if says in ENDING else bool(is_brief or self.relation.is_stopgap) and not until

    def _denied(self, claim: Claim, period: Period) -> Claim:
        words = self.text[slice(*self.sentence)]
        if _CALLED_OFF.search(words) and not re.search(r"\b(?:us|runn|work|liv|report)ing\b", words):
            return replace(claim, stance=Stance.CALLED_OFF)
        if re.search(r"(?i)\bnever\b", words):
            return replace(claim, stance=Stance.NEVER)
        # "Not for sessions" and "not today" deny only a part.
        if (self.relation.qualifier and not claim.qualifier) or (period.at and not is_coarse(period.at)):
            raise DroppedError(*NOT_YET)
        return replace(
            claim, stance=Stance.DENIED, valid_from=period.since or period.at, valid_to=period.until or period.at
        )

    def _check_is_settled(self, claim: Claim, is_vague: bool) -> None:
        says, note = self.relation.says, self.note
        if claim.predicate in ("assigned_to", "due", "decided"):
            return
        # A post that says "Ana is stepping down" tells of what is settled, as of its day.
        is_announced = note.kind == NoteKind.PAGE and note.date and claim.predicate in _ANNOUNCED
        is_minuted = note.kind == NoteKind.MEETING and says == "will_end" and claim.predicate in _SEATS  # so do minutes
        if says.startswith("will") and (is_vague or not (self.mood == Mood.DECIDED or is_announced or is_minuted)):
            raise DroppedError(*NOT_YET)
        label = self.relation.passage.setting.label
        if says == "is" and mood_of(label) == Mood.PLANNED and label not in note.titles and label != "Agenda":
            raise DroppedError(*NOT_YET)  # minutes often stand under their agenda
        if is_vague and self.relation.until and says in ("is", "started"):
            raise DroppedError(*NO_DATE)  # or it would hold for ever

    def _period(self, claim: Claim) -> Period:
        relation = self.relation
        validity = split_validity(relation.passage, self.note)[1]
        if validity is None:
            raise DroppedError(*NOT_YET)
        if any(validity) or claim.predicate == "due" or self.note.vocabulary.named(claim.predicate).object == "date":
            return validity
        lean = Lean.PAST if claim.predicate == "created_by" else _LEANS.get(relation.says)
        start = self._pointed(relation.since, lean or (Lean.NEAREST if relation.until else Lean.PAST))
        end = self._pointed(relation.until, lean if lean and relation.says != "started" else Lean.FUTURE)
        if start is None and lean and (end is None or relation.since) and (phrase := self._own_phrase):
            start = self._read(phrase, lean)
        start, end = start or Period(), end or Period()
        since, until = start.since or start.at or end.since, end.until or end.at or start.until
        if (start.at and not until) or (start.since and start.until):
            return start
        if since and until and runs_backwards(since, until):  # not the note's slip, which would be one phrase
            raise DroppedError(*NO_DATE)
        if until and not since and _THEN.search(self.text, self.sentence[0], relation.evidence[1]):
            return Period(until)
        if end.since and not end.until and not start.since:  # "leaves from 1 May"
            since, until = start.at, end.since
        return Period(since, until, vague=start.vague or end.vague)

    def _pointed(self, words: str, lean: Lean) -> Period | None:
        """The time in whose phrase the words stand. None if there are no words."""
        if not words:
            return None
        if not (places := [match.start() for match in re.finditer(re.escape(words), self.text)]):
            mention = mention_at(words)  # an LLM may write out a date of another language
            return (
                Period(at=mention.read_or_none(DateContext()))
                if mention and words[:4].isdigit()
                else Period(vague=True)
            )
        own = [at for at in places if self.sentence[0] <= at < self.sentence[1]]
        if not own and self._own_phrase:  # a change is seldom dated by another sentence, if its own has a date
            if words == self.relation.since:
                return None
            if self.relation.says in ENDING and not self.relation.since:
                raise DroppedError(*NO_DATE)
        at = min(own or places, key=lambda at: abs(at - self.relation.evidence[1]))
        phrases = list(_phrases_in(self.text, sentence_around((at, at + 1), self.text)))
        ends = self.relation.since, self.relation.until
        whole = (each for each in phrases if all(end and end in self.text[each.start : each.end] for end in ends))
        around = (each for each in phrases if each.start < at + len(words) and each.end > at)
        if phrase := next(whole, None) or next(around, None):
            return self._read(phrase, lean)
        mention = mention_at(self.text, at)
        when = mention and self.note.read_date(mention, self.line, self._context(lean))
        return Period(at=when, vague=not when and words.casefold() not in ("now", "immediately", "recently"))

    @cached_property
    def _own_phrase(self) -> PeriodPhrase | None:
        """The one phrase of time in a change's clause, which a reader may have passed over."""
        (start, end), first = self.relation.evidence, self.sentence[0]
        edges = [match.start() for match in _NEXT_CLAUSE.finditer(self.text, *self.sentence)]
        opens = max((edge for edge in edges if edge < end), default=first)
        closes = min((edge for edge in edges if edge >= end), default=self.sentence[1])
        own = [
            p
            for p in _phrases_in(self.text, self.sentence)
            if opens <= p.start < closes and self.text[p.start : p.end] not in self.relation.object
        ]
        if len(own) != 1 or own[0].start == start:
            return None
        is_a_lifespan = own[0].end < end and self.text.startswith(")", own[0].end)
        return None if is_a_lifespan else own[0]

    def _read(self, phrase: PeriodPhrase, lean: Lean) -> Period:
        if phrase.is_narrative:
            return self._counted_on(phrase)
        period = phrase.read(
            self._context(lean), lambda mention, error: self.note.report_date(mention, error, self.line)
        )
        is_a_change = self.relation.says not in ("is", "was", "is_not")
        if phrase.within and is_a_change:  # "joined in the 1994–95 season"
            return Period(at=period.until if self.relation.says in ENDING else period.since)
        return period

    def _counted_on(self, phrase: PeriodPhrase) -> Period:
        """ "Two years later" counts from the last date that its paragraph gave."""
        earlier = [m for m in find_dates(self.text[: phrase.start]) if m.has_year or m.form.narrative]
        if not phrase.at or not earlier or earlier[-1].form.narrative:
            return Period(vague=True)
        try:
            anchor = earlier[-1].read(DateContext())
            when = phrase.at.read(DateContext(lambda: day_of(anchor)))
        except UnreadableDateError:
            return Period(vague=True)
        counts_months = when.precision != "year" and "month" not in phrase.at.parts
        return Period(vague=True) if counts_months and anchor.precision == "year" else Period(at=when)

    def _context(self, lean: Lean) -> DateContext:
        return self.note.dates_at(self.reference_time, self.line, lean)


def _phrases_in(text: str, sentence: Extent) -> Iterator[PeriodPhrase]:
    reached = 0
    for word in re.compile(r"\w+").finditer(text, *sentence):
        if word.start() >= reached and (
            phrase := year_of_an_event(text, word.start()) or period_at(text, word.start())
        ):
            reached = phrase.end
            yield phrase
