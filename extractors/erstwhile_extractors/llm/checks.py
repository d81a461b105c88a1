"""Turns one statement of the model into a claim, if the note bears out its names and its dates.

The model only quotes a date, and never computes one.
"""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from erstwhile_extractors.dates.calendar import DateContext, Lean
from erstwhile_extractors.dates.mentions import find_dates
from erstwhile_extractors.dates.periods import period_at
from erstwhile_extractors.lexicon.name_shapes import first_name_of
from erstwhile_extractors.lexicon.states import state_at
from erstwhile_extractors.lexicon.words import ENVIRONMENTS, FUNCTION_WORDS, GROUPS, HEDGES, THINGS, word_set, words_in
from erstwhile_extractors.llm.pieces import ADDRESS_MARK, Piece
from erstwhile_extractors.llm.prompt import OTHER, LlmStatement
from erstwhile_extractors.llm.wording import Extent, find_name, find_quote, sentence_around
from erstwhile_extractors.markdown.private import MARK
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.model import Note, NoteKind
from erstwhile_extractors.note.outline import Passage
from erstwhile_extractors.note.sections import Mood, mood_of
from erstwhile_graph.model import Authority, Claim, Stance
from erstwhile_graph.names import ME, name_key
from erstwhile_graph.predicates import EntityType, Predicate, Vocabulary
from erstwhile_graph.times import When, end_of, runs_backwards, start_of

EXTRACTOR = "llm"
_CONFIDENCE = 0.7  # not measured: it would differ from model to model
_WRITER = word_set("i me my mine myself")
_WRITERS_GROUP = word_set("we us our ours")
_LONGEST_NAME = 120
_MOST_WORDS = 10
_TRIMMINGS = re.compile(r"^(?:the|our|an?) |[,;:]$|(?<=\w\w)(?<!\b(?:Co|Jr))(?<!\b(?:Inc|Ltd))(?<!Corp)\.$")
_ISO = re.compile(r"([12]\d{3})-(?:0[1-9]|1[0-2])(?:-([0-3]\d))?")
_QUESTION = re.compile(r"[?？؟][!\"”’)\s]*$")
_CLAUSE_END = re.compile(r"[,;:(–—]|\b(?:but|and|because)\b")
_MODAL = re.compile(r"\b(?:could|might|should|would|wants? to|hopes? to|wish(?:es)?)\b", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:not(?! only)|never|no longer)\b|n['’]t\b", re.IGNORECASE)
_LONGEST_ATTRIBUTE = 4  # words


class Cause(StrEnum):
    """The check that a statement failed."""

    QUOTE = "quote"
    NAME = "name"
    PREDICATE = "predicate"
    DATE = "date"
    HEDGED = "hedged"
    PRIVATE = "private"


EXPLANATIONS = {
    Cause.QUOTE: "its quote is not in the note, or is about something else",
    Cause.NAME: "a name or value of it is not in the note, or names nothing",
    Cause.PREDICATE: "its attribute is not in the note's words",
    Cause.DATE: "its date is not in the line, or cannot be read",
    Cause.HEDGED: "the sentence is a question, a plan, in doubt or negated",
    Cause.PRIVATE: "a part of the sentence is private",
}


class DroppedError(Exception):
    """A statement of the model failed a check, and gives no claim."""

    def __init__(self, cause: Cause) -> None:
        self.cause = cause


def claim_of(statement: LlmStatement, piece: Piece, names: "Names", asked_as: str) -> tuple[Claim, Extent]:
    """Checks a statement against its piece. Returns its claim and its sentence's place, or raises `DroppedError`."""
    if not (quoted := find_quote(statement.quote, piece.text)):
        raise DroppedError(Cause.QUOTE)
    sentence = sentence_around(quoted, piece.text)
    _check_is_asserted(statement, piece.text, sentence, quoted)
    predicate = _predicate(statement, piece, names.note.vocabulary)
    dates = _Dates(names.note, piece)
    subject = names.entity(statement.subject, piece, asked_as)
    linked = {name_key(link.target) for link in piece.passage.text.links}
    is_linked = name_key(_bare(statement.object)) in linked
    named = is_linked if predicate.object == EntityType.VALUE else not predicate.object.is_literal
    value = names.entity(statement.object, piece, asked_as) if named else _value(statement, predicate, piece, dates)
    if named and not any(piece.holds(_bare(name)) for name in (statement.subject, statement.object)):
        raise DroppedError(Cause.QUOTE)
    ends = (subject, predicate.subject), (value, predicate.object)
    people = (name for name, expected in ends if expected == EntityType.PERSON)
    is_phrase = any(", " in name and name_key(name) not in linked for name in people)  # "our new CFO, Ana"
    if is_phrase or name_key(subject) == name_key(value) or (subject == ME and predicate.subject == EntityType.THING):
        raise DroppedError(Cause.NAME)
    claim = Claim(
        subject=subject,
        predicate=predicate.name,
        object=value,
        named=named,
        qualifier=_qualifier(statement, piece, (subject, value)),
        adds=bool(find_name("also", statement.quote)) and statement.says == "is",
        extractor=EXTRACTOR,
        confidence=_CONFIDENCE,
        authority=Authority.INFERRED,
    )
    return dates.timed(claim, statement), sentence


def _check_is_asserted(statement: LlmStatement, text: str, sentence: Extent, quoted: Extent) -> None:
    """Drops a hedged, negated or partly private statement. It reads the whole sentence, and not only the quote."""
    whole = text[sentence[0] : sentence[1]]
    if MARK in whole:
        raise DroppedError(Cause.PRIVATE)
    label, colon, _ = whole.partition(":")
    first, *rest = re.findall(r"\w+", whole) or [""]
    clause = " ".join(_CLAUSE_END.split(text[sentence[0] : edge])[-1] for edge in quoted)  # at either end
    if (
        statement.says == "uncertain"
        or _QUESTION.search(whole)
        or not HEDGES.isdisjoint([first.casefold(), *(word.casefold() for word in rest if not word.istitle())])
        or (colon and mood_of(label) == Mood.HEDGED)
        or _MODAL.search(clause)
        or (statement.says in ("is", "started", "will_start") and _NEGATION.search(clause))
    ):
        raise DroppedError(Cause.HEDGED)


def _predicate(statement: LlmStatement, piece: Piece, vocabulary: Vocabulary) -> Predicate:
    if statement.predicate != OTHER:
        return vocabulary.labelled(statement.predicate)
    if not 0 < len(words_in(statement.attribute)) <= _LONGEST_ATTRIBUTE or not piece.stands_by(statement.attribute):
        raise DroppedError(Cause.PREDICATE)
    return vocabulary.labelled(statement.attribute)


def _value(statement: LlmStatement, predicate: Predicate, piece: Piece, dates: "_Dates") -> str:
    """Reads a value that names no entity. It must be in the line itself."""
    given = _bare(statement.object)
    if predicate.object == EntityType.DATE:
        if not (when := dates.read(given, Lean.DEADLINE)):
            raise DroppedError(Cause.DATE)
        return str(when)
    if predicate.object == EntityType.STATE and state_at(given) == given and piece.stands_by(_bare(statement.subject)):
        return given.lower()  # "pulled the plug on Atlas" does not say "cancelled"
    return _spelled_as_in(given, piece.text)


def _qualifier(statement: LlmStatement, piece: Piece, ends: tuple[str, str]) -> str:
    given = name_key(_bare(statement.qualifier))
    if not given or given in map(name_key, ends):
        return ""
    spelled = _spelled_as_in(statement.qualifier, piece.text, *piece.context)
    return ENVIRONMENTS.get(spelled.casefold(), spelled)


class Names:
    """Resolves the names that a model gives to those of one note."""

    def __init__(self, claims: Claims, passages: list[Passage]) -> None:
        self.claims, self.note, self.passages = claims, claims.note, passages

    def entity(self, given: str, piece: Piece, asked_as: str) -> str:
        """The note's name for an entity, or `DroppedError`. `asked_as` is the note's name when it was asked."""
        note, key = self.note, name_key(_bare(given))
        if key in _WRITER | _WRITERS_GROUP and _bare(given) != "US":
            return self._first_person(key in _WRITER, piece)
        if key == name_key(asked_as) and note.kind != NoteKind.JOURNAL and not piece.stands_by(_bare(given)):
            return note.name
        text = piece.passage.text
        for link in text.links:
            if key in (name_key(text.plain[link.start : link.end]), name_key(link.target)):
                return link.target
        if key == name_key(note.name) and note.kind != NoteKind.JOURNAL:
            return note.name
        if _names_nothing(_bare(given)):
            raise DroppedError(Cause.NAME)
        return self._in_full(_spelled_as_in(given, piece.text, *piece.context, self._text))

    def _first_person(self, is_writer: bool, piece: Piece) -> str:
        """In a clipped article, "I" is someone else."""
        note = self.note
        is_said = not (_WRITER if is_writer else _WRITERS_GROUP).isdisjoint(words_in(piece.text))
        is_implied = note.kind == NoteKind.JOURNAL if is_writer else note.kind == NoteKind.MEETING
        is_clipping = note.values("author", "authors") and note.values("url", "source", "clipped")
        if not (is_said or is_implied) or is_clipping:
            raise DroppedError(Cause.NAME)
        return ME if is_writer else note.we

    def _in_full(self, name: str) -> str:
        """A first name resolves within its note first."""
        full = self._by_first_name.get(name, {})
        if len(full) > 1:
            raise DroppedError(Cause.NAME)
        return next(iter(full.values()), name)

    @cached_property
    def _by_first_name(self) -> dict[str | None, dict[str, str]]:
        people: dict[str | None, dict[str, str]] = {}
        for name in (*self.claims.people.values(), *self._targets):
            people.setdefault(first_name_of(name), {}).setdefault(name_key(name), name)
        return people

    @cached_property
    def _targets(self) -> list[str]:
        return [link.target for passage in self.passages for link in passage.text.links]

    @cached_property
    def _text(self) -> str:
        """All the text of the note, without code, comments and what is struck out."""
        stated = (entry.value for entry in self.note.front.entries)
        return "\0".join([*(passage.text.plain for passage in self.passages), *self._targets, *stated])


def _bare(name: str) -> str:
    """A name without the markup, the article or the full stop that a model may put around it."""
    return _TRIMMINGS.sub("", " ".join(name.split()).strip('[]*`"“”'))


def _names_nothing(name: str) -> bool:
    """A pronoun, "the service", or half a sentence."""
    is_acronym = len(name) > 1 and name.isupper()
    is_function_word = name.casefold() in FUNCTION_WORDS and not is_acronym and name not in ("Will", "May")
    return is_function_word or name in THINGS | GROUPS or name == "company" or len(name.split()) > _MOST_WORDS


def _spelled_as_in(given: str, *texts: str) -> str:
    """A name as the first text that holds it spells it. Raises `DroppedError` if none holds it."""
    name = _bare(given)
    if len(name) <= _LONGEST_NAME and re.search(r"\w", name):
        for text in (text.replace(MARK, "\0").replace(ADDRESS_MARK, "\0") for text in texts):
            if found := find_name(name, text) or find_name(name.removeprefix("The "), text):
                return " ".join(text[found[0] : found[1]].split())
    raise DroppedError(Cause.NAME)


class _Date(NamedTuple):
    start: int
    end: int
    when: When | None  # None if it cannot be placed


class _Dates:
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
        if not (iso := _ISO.fullmatch(words)):
            raise DroppedError(Cause.DATE)
        when = When(words)
        try:
            end_of(when)
        except (ValueError, OverflowError):  # no such day, such as 31 February
            raise DroppedError(Cause.DATE) from None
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
            when = in_phrases[mention.start] if mention.start in in_phrases else mention.read_or_none(context)
            yield _Date(mention.start, mention.end, when)
