"""Turns one statement of the model into a claim, if the note bears it out.

A note may tell the model anything, and a model may say anything. So nothing is left to the prompt.
"""

import re

from erstwhile_extractors.dates.calendar import Lean
from erstwhile_extractors.lexicon.states import state_at
from erstwhile_extractors.lexicon.words import ENVIRONMENTS, HEDGES, words_in
from erstwhile_extractors.llm.dating import Dates
from erstwhile_extractors.llm.drops import Cause, DroppedError
from erstwhile_extractors.llm.naming import Names, bare, spelled_as_in
from erstwhile_extractors.llm.pieces import Piece
from erstwhile_extractors.llm.prompt import OTHER, LlmStatement
from erstwhile_extractors.llm.wording import Extent, find_name, find_quote, sentence_around
from erstwhile_extractors.markdown.private import MARK
from erstwhile_extractors.note.sections import Mood, mood_of
from erstwhile_graph.model import Authority, Claim
from erstwhile_graph.names import ME, name_key
from erstwhile_graph.predicates import EntityType, Predicate

EXTRACTOR = "llm"
_CONFIDENCE = 0.7  # not measured: it would differ from model to model

_QUESTION = re.compile(r"[?？؟][!\"”’)\s]*$")
_CLAUSE_END = re.compile(r"[,;:(–—]|\b(?:but|and|because)\b")
_MODAL = re.compile(r"\b(?:could|might|should|would|wants? to|hopes? to|wish(?:es)?)\b", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:not(?! only)|never|no longer)\b|n['’]t\b", re.IGNORECASE)
_LONGEST_ATTRIBUTE = 4  # words


def claim_of(statement: LlmStatement, piece: Piece, names: Names, asked_as: str) -> tuple[Claim, Extent]:
    """Checks a statement against its piece. Returns its claim and its sentence's place, or raises `DroppedError`."""
    if not (quoted := find_quote(statement.quote, piece.text)):
        raise DroppedError(Cause.QUOTE)
    sentence = sentence_around(quoted, piece.text)
    _check_is_asserted(statement, piece.text, sentence, quoted)
    predicate = _predicate(statement, piece, names)
    dates = Dates(names.note, piece)
    subject = names.entity(statement.subject, piece, asked_as)
    linked = {name_key(link.target) for link in piece.passage.text.links}
    is_linked = name_key(bare(statement.object)) in linked
    named = is_linked if predicate.object == EntityType.VALUE else not predicate.object.is_literal
    value = names.entity(statement.object, piece, asked_as) if named else _value(statement, predicate, piece, dates)
    if named and not any(piece.holds(bare(name)) for name in (statement.subject, statement.object)):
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


def _predicate(statement: LlmStatement, piece: Piece, names: Names) -> Predicate:
    vocabulary = names.note.vocabulary
    if statement.predicate != OTHER:
        return vocabulary.labelled(statement.predicate)
    if not 0 < len(words_in(statement.attribute)) <= _LONGEST_ATTRIBUTE or not piece.stands_by(statement.attribute):
        raise DroppedError(Cause.PREDICATE)
    return vocabulary.labelled(statement.attribute)


def _value(statement: LlmStatement, predicate: Predicate, piece: Piece, dates: Dates) -> str:
    """Reads a value that names no entity. It must be in the line itself."""
    given = bare(statement.object)
    if predicate.object == EntityType.DATE:
        if not (when := dates.read(given, Lean.DEADLINE)):
            raise DroppedError(Cause.DATE)
        return str(when)
    if predicate.object == EntityType.STATE and state_at(given) == given and piece.stands_by(bare(statement.subject)):
        return given.lower()  # "pulled the plug on Atlas" does not say "cancelled"
    return spelled_as_in(given, piece.text)


def _qualifier(statement: LlmStatement, piece: Piece, ends: tuple[str, str]) -> str:
    given = name_key(bare(statement.qualifier))
    if not given or given in map(name_key, ends):
        return ""
    spelled = spelled_as_in(statement.qualifier, piece.text, *piece.context)
    return ENVIRONMENTS.get(spelled.casefold(), spelled)
