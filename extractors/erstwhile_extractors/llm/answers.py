"""Splits a reply into an answer for each piece that was asked about, and picks the stored answer for a piece."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from erstwhile_extractors.llm.pieces import Chunk, Piece
from erstwhile_extractors.llm.prompt import OTHER, LlmStatement
from erstwhile_extractors.note.model import Note
from erstwhile_extractors.prose.wording import find_quote, sentence_around
from erstwhile_graph.names import ME, WE, name_key


class SourcedStatement(Struct, frozen=True):
    """A statement of the model, with the parts of the note that it rested on when it was made."""

    statement: LlmStatement
    sentence: str = ""  # that held its quote, if any did
    near: tuple[str, ...] = ()  # those of its names that stood in its piece or above it
    rests_on: tuple[str, ...] = ()  # the digests of the pieces that gave the others, as to a pronoun


class Answer(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """All that the model found in one piece, which may be nothing.

    It is stored unchecked, so that better checks apply to old answers too.
    """

    key: str
    page: str  # the note's name at the time
    findings: tuple[SourcedStatement, ...] = ()
    leans_on_page: bool = False  # a name came from what the note is, so the same words elsewhere need their own answer
    # Given by the store:
    id: int = 0
    model: str = ""
    is_own: bool = True  # it was asked for this note


def answers_to(chunk: Chunk, statements: list[LlmStatement], note: Note, organisation: str = "") -> list[Answer]:
    """Splits the statements of a reply into an answer for each piece that the chunk asked about."""
    found: dict[str, list[SourcedStatement]] = {piece.key: [] for piece in chunk.asked}
    if organisation and note.we == WE and not any(piece.stands_by(organisation) for piece in chunk.shown):
        statements = [_with_we_for(organisation, statement, note) for statement in statements]
    for statement in (_with_known_predicate(statement, note) for statement in statements):
        if piece := _source_of(statement, chunk.asked):
            found[piece.key].append(_finding(statement, piece, chunk))
        elif not _source_of(statement, chunk.shown):  # the context has an answer of its own
            piece, statement = _across_lines(statement, chunk.asked)
            found[piece.key].append(_finding(statement, piece, chunk))
    return [
        Answer(key=key, page=note.name, findings=tuple(findings), leans_on_page=_lean_on_page(findings, note))
        for key, findings in found.items()
    ]


def best_answers(note: Note, pieces: list[Piece], stored: Iterable[Answer]) -> dict[str, Answer]:
    """The stored answer that still applies to each piece, by its key. `stored` is oldest first."""
    present = {piece.digest for piece in pieces}
    best: dict[str, Answer] = {}
    for answer in sorted(stored, key=lambda answer: not answer.is_own):
        fits_page = answer.is_own or not answer.leans_on_page or name_key(answer.page) == name_key(note.name)
        if fits_page and all(present.issuperset(finding.rests_on) for finding in answer.findings):
            best.setdefault(answer.key, answer)
    return best


def names_in(statement: LlmStatement) -> list[str]:
    """The subject, object and qualifier of a statement, without those that are blank."""
    return [name for name in (statement.subject, statement.object, statement.qualifier) if name.strip()]


def _with_we_for(organisation: str, statement: LlmStatement, note: Note) -> LlmStatement:
    """A name that only the prompt gave means "we". It is not kept, since it may change or become private."""
    keys = {name_key(organisation)} - {name_key(note.name)}
    subject, value = (WE if name_key(name) in keys else name for name in (statement.subject, statement.object))
    qualifier = "" if name_key(statement.qualifier) in keys else statement.qualifier
    return replace(statement, subject=subject, object=value, qualifier=qualifier)


def _with_known_predicate(statement: LlmStatement, note: Note) -> LlmStatement:
    """Settles the predicate now, since the vocabulary may change. An unknown one becomes an attribute."""
    label = statement.attribute if statement.predicate == OTHER else statement.predicate
    if (name := note.vocabulary.labelled(label).name) in note.vocabulary.known:
        return replace(statement, predicate=name, attribute="")
    return replace(statement, predicate=OTHER, attribute=label)


def _source_of(statement: LlmStatement, pieces: list[Piece]) -> Piece | None:
    """The piece that holds the quote. If several do, the one with most of the statement's names."""
    quoted = (piece for piece in pieces if find_quote(statement.quote, piece.text))
    return max(quoted, key=lambda piece: sum(map(piece.stands_by, names_in(statement))), default=None)


def _across_lines(statement: LlmStatement, pieces: list[Piece]) -> tuple[Piece, LlmStatement]:
    """A quote that runs over several lines is cut to the one with the value. One that is nowhere is kept, to count."""
    quoted = find_quote(statement.quote, "".join(piece.text for piece in pieces))
    if not quoted:
        return pieces[0], statement
    offset = 0
    for piece in pieces:
        part = piece.text[max(0, quoted[0] - offset) : max(0, quoted[1] - offset)]
        if part and piece.holds(statement.object):
            return piece, replace(statement, quote=part)
        offset += len(piece.text)
    return pieces[0], statement


def _finding(statement: LlmStatement, piece: Piece, chunk: Chunk) -> SourcedStatement:
    if not (quoted := find_quote(statement.quote, piece.text)):
        return SourcedStatement(statement)
    start, end = sentence_around(quoted, piece.text)
    near = tuple(name for name in names_in(statement) if piece.stands_by(name))
    place = chunk.shown.index(piece)
    nearest_first = [*reversed(chunk.shown[:place]), *chunk.shown[place + 1 :]]
    far = (name for name in names_in(statement) if name not in near and name_key(name) != ME)
    givers = (next((other for other in nearest_first if other.holds(name)), None) for name in far)
    rests_on = tuple(giver.digest for giver in givers if giver)
    return SourcedStatement(statement, piece.text[start:end].strip(), near, rests_on)


def _lean_on_page(findings: list[SourcedStatement], note: Note) -> bool:
    quoted = (finding for finding in findings if finding.sentence)
    unwritten = (name for finding in quoted for name in names_in(finding.statement) if name not in finding.near)
    return any(name_key(name) in (name_key(note.name), ME) for name in unwritten)
