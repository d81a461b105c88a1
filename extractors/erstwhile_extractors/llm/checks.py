"""Turns one statement of an LLM into a relation for the checker, if its quote and its dates are in the note."""

import re

from erstwhile_extractors.dates.calendar import DateContext
from erstwhile_extractors.dates.mentions import find_dates, whole_date
from erstwhile_extractors.lexicon.states import state_at
from erstwhile_extractors.llm.answers import Answer
from erstwhile_extractors.llm.pieces import Piece
from erstwhile_extractors.llm.prompt import OTHER, LlmStatement
from erstwhile_extractors.note.model import Note, NoteKind
from erstwhile_extractors.prose.names import NO_NAME, bare
from erstwhile_extractors.prose.relations import DroppedError, Relation
from erstwhile_extractors.prose.timing import NO_DATE
from erstwhile_extractors.prose.wording import find_name, find_quote
from erstwhile_graph.names import name_key
from erstwhile_graph.times import start_of

EXTRACTOR = "llm"
_CONFIDENCE = 0.7  # not measured: it would differ from model to model
_ISO = re.compile(r"([12]\d{3})-(?:0[1-9]|1[0-2])(?:-([0-3]\d))?")
_NO_QUOTE = "quote", "Its quote is not in the note, or is about something else."
# What `health` counts a dropped claim as, by the checker's reason. All others are "name".
_CAUSES = {
    **dict.fromkeys(("hedged", "question", "not yet"), "hedged"),
    **{cause: cause for cause in ("quote", "predicate", "private")},
    "unreadable date": "date",
}


def cause_of(error: DroppedError) -> str:
    """The check that a statement failed."""
    return _CAUSES.get(error.reason, "name")


def relation_of(statement: LlmStatement, piece: Piece, note: Note, answer: Answer) -> Relation:
    """Raises `DroppedError` where the statement has made something up."""
    if not (quoted := find_quote(statement.quote, piece.text)):
        raise DroppedError(*_NO_QUOTE)
    if statement.predicate == OTHER and not piece.stands_by(statement.attribute):
        raise DroppedError("predicate", "Its attribute is not in the note's words.")
    subject, value = bare(statement.subject), bare(statement.object)
    predicate = statement.attribute if statement.predicate == OTHER else statement.predicate
    is_named = note.vocabulary.labelled(predicate).object.is_named
    if is_named and not (piece.holds(subject) or piece.holds(value)):
        raise DroppedError(*_NO_QUOTE)
    if not is_named and not (piece.stands_by(value) or piece.stands_by(f"{value}s") or state_at(value) == value):
        raise DroppedError(*NO_NAME)

    def renamed(name: str) -> str:
        """The note may have had another name when it was asked about."""
        is_the_page = name_key(name) == name_key(answer.page) and note.kind != NoteKind.JOURNAL
        return note.name if is_the_page and not piece.stands_by(name) else name

    within = piece.text[slice(*quoted)]
    edges = [quoted[0] + edge for name in (subject, value) for edge in find_name(name, within) or ()]
    return Relation(
        passage=piece.passage,
        evidence=(min(edges), max(edges)) if edges else quoted,
        subject=renamed(subject),
        predicate=predicate,
        object=renamed(value),
        says=statement.says,
        since=_date_words(statement.since.strip(), piece, note),
        until=_date_words(statement.until.strip(), piece, note),
        qualifier=statement.qualifier,
        adds=bool(find_name("also", statement.quote)) and statement.says == "is",
        confidence=_CONFIDENCE,
        rule=answer.model,
    )


def _date_words(words: str, piece: Piece, note: Note) -> str:
    """A date as the line spells it. One that the model wrote out in ISO form counts if the line bears it out."""
    if not words:
        return ""
    if found := find_name(words, piece.text):
        return piece.passage.text.plain[slice(*found)]
    iso, mention = _ISO.fullmatch(words), whole_date(words)
    if not (iso and mention and (when := mention.read_or_none(DateContext()))):
        raise DroppedError(*NO_DATE)
    reference_time = piece.passage.setting.reference_time or note.date
    context = note.dates_at(reference_time, piece.passage.line)
    written = {each.words: read for each in find_dates(piece.text) if (read := each.read_or_none(context))}
    numbers = set(map(int, re.findall(r"\d{1,4}", piece.text)))
    has_its_numbers = int(iso[1]) in numbers and (not iso[2] or int(iso[2]) in numbers)
    if has_its_numbers and all(other.precision == "year" for other in written.values()):
        return words  # in a language whose dates cannot be read
    if same := [spelled for spelled, other in written.items() if start_of(other) == start_of(when)]:
        return same[0]
    if reference_time and reference_time.startswith(words) and not written:
        return ""  # the note's own date, which the line does not state
    raise DroppedError(*NO_DATE)
