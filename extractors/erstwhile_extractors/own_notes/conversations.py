"""Reads an imported conversation.

Each turn is read by itself and only as prose, so that nothing in it is taken for a field, for a date of the
note, or for another speaker's words.
"""

import dataclasses
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from erstwhile_extractors.dates.calendar import DateOrder, Dating
from erstwhile_extractors.markdown.blocks import read_blocks
from erstwhile_extractors.markdown.page_names import name_of_path
from erstwhile_extractors.model.base import ModelMissingError
from erstwhile_extractors.note.claims import Claims, quote_of
from erstwhile_extractors.note.model import Note, NoteKind
from erstwhile_extractors.note.outline import Passage, read_outline
from erstwhile_extractors.note.parsing import parse_note
from erstwhile_extractors.note.privacy import is_private
from erstwhile_extractors.note.scopes import scope_of
from erstwhile_extractors.own_notes.conversation_layout import Part, fields_of, parts_of, without_pastes
from erstwhile_extractors.prose.extractor import read_prose
from erstwhile_extractors.prose.relations import ProseReader
from erstwhile_graph.conversations import CONVERSATION, MENTIONS, TOUCHED, tie
from erstwhile_graph.model import Authority, Claim, Excerpt, Naming, Reading, Remark
from erstwhile_graph.names import ME, WE, name_key
from erstwhile_graph.predicates import Vocabulary

_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
# In a note "the project" is the thing just named, but in a conversation it is the workspace.
_THE_WORKSPACE = re.compile(
    r"\b(?:the|this|our|your) (?:project|repo|repository|codebase)"
    r"(?=['’]s\b| (?:is|was|has|uses|used|runs|depends|requires|now|no longer|also|currently|already|still)\b)",
    re.IGNORECASE,
)
_STAND_IN = "OurProject"  # the model reads a name there, but not "we runs on"
# What follows such a line was pasted or is quoted, and nothing tells where it ends.
_PASTE = re.compile(
    r"\b(?:from (?:the|their|his|her|an?)|says?|said|wrote|writes|past(?:e|ed|ing)|readme|docs|article|e-?mail|message|"
    r"error|output|logs?|issue|ticket|transcript|text|translate|summari[sz]e|proofread)\b[^.!?]{0,80}:\W{0,9}$"
    r"|<pasted",
    re.IGNORECASE,
)
_MOST_KEPT, _MOST_CHARACTERS_KEPT = 4096, 2_000_000
_LONGEST_EXCERPT = 600


class _Said(NamedTuple):
    """What was read from one turn. Its line numbers count from the turn's first line."""

    claims: list[Claim]
    excerpts: list[Excerpt]
    remarks: list[Remark]
    is_pending: bool


# A conversation that grows makes a new revision of its note, and the earlier turns need not be read again.
_kept: dict[tuple[Part, Vocabulary, DateOrder | None], _Said] = {}
_sizes: list[int] = []


def read_conversation(
    path: str, text: str, model: ProseReader, vocabulary: Vocabulary, order: DateOrder | None, explaining: bool
) -> Reading:
    """Reads the claims and excerpts of each turn, and ties the conversation to the names and files in it."""
    fields, name = fields_of(text), name_of_path(PurePosixPath(path))
    workspace, project = (fields.get(key, [""])[0] for key in ("workspace", "project"))
    claims = [tie(name, CONVERSATION, name, None, 1)]
    excerpts, remarks, pending = [], [], False
    ties: dict[tuple[str, str], Claim] = {}

    def join(kind: str, other: str, part: Part, line: int) -> None:
        if other and other not in (ME, WE):
            ties.setdefault((kind, name_key(other)), tie(name, kind, other, part.at, line))

    for part in parts_of(text):
        if part.role == "title":
            continue
        join(MENTIONS, project, part, 1)
        for file in part.files:
            join(TOUCHED, file if _ABSOLUTE.match(file) or not workspace else f"{workspace}/{file}", part, part.line)
        if part.role == "files":
            continue
        said = _said(part, model, vocabulary, order, explaining)
        pending |= said.is_pending
        remarks += [replace(remark, lines=_moved(remark.lines, part)) for remark in said.remarks]
        for excerpt in said.excerpts:
            excerpts.append(replace(excerpt, lines=_moved(excerpt.lines, part)))
            for link in excerpt.links:
                join(MENTIONS, link, part, excerpts[-1].lines[0])
        for claim in _weighed(said.claims, part, project):
            claims.append(claim)
            if not (claim.is_naming or claim.is_weak):
                join(MENTIONS, claim.subject, part, claim.lines[0])
                if claim.named:
                    join(MENTIONS, claim.object, part, claim.lines[0])
    return Reading(
        scope=scope_of(text),
        private=is_private(text),
        claims=tuple(dict.fromkeys((*claims, *ties.values()))),
        excerpts=tuple(excerpts),
        prose_pending=pending,
        remarks=tuple(remarks),
    )


def _weighed(claims: list[Claim], part: Part, project: str) -> Iterator[Claim]:
    is_the_users = part.role in ("user", "own")
    for claim in claims:
        # An assistant's "I" is not the vault's writer, and it names nobody.
        if not is_the_users and (claim.is_naming or ME in (claim.subject, claim.object)):
            continue
        if claim.predicate == Naming.RENAMED and WE in (claim.subject, claim.object):
            continue
        subject, value = (project if project and name == WE else name for name in (claim.subject, claim.object))
        if not (claim.named and name_key(subject) == name_key(value)):
            yield replace(
                claim,
                subject=subject,
                object=value,
                page="",
                lines=_moved(claim.lines, part),
                statement=claim.statement and f"{part.at} {claim.statement}",
                editable=False,
                authority=Authority.STATED if is_the_users else Authority.INFERRED,
            )


def _moved(lines: tuple[int, int], part: Part) -> tuple[int, int]:
    return lines[0] + part.line - 1, lines[1] + part.line - 1


def _said(part: Part, model: ProseReader, vocabulary: Vocabulary, order: DateOrder | None, explaining: bool) -> _Said:
    if explaining:
        return _read(part, model, vocabulary, order, True)
    key = part._replace(line=0), vocabulary, order
    if (said := _kept.get(key)) is None:
        if len(_kept) >= _MOST_KEPT or sum(_sizes) > _MOST_CHARACTERS_KEPT:
            _kept.clear()
            _sizes.clear()
        said = _read(part, model, vocabulary, order, False)
        if not said.is_pending:
            _kept[key] = said
            _sizes.append(sum(map(len, part.lines)))
    return said


def _read(part: Part, model: ProseReader, vocabulary: Vocabulary, order: DateOrder | None, explaining: bool) -> _Said:
    whole = _as_a_note(list(part.lines), part, vocabulary, order)
    outline = read_outline(whole)
    excerpts = [_excerpt(whole, passage) for passage in outline if re.search(r"\w", passage.text.plain)]
    note = whole
    if (typed := without_pastes("\n".join(part.lines)).split("\n")) != whole.lines:
        note = _as_a_note(typed, part, vocabulary, order)
        outline = read_outline(note)
    claims, last = Claims(note, explaining), _last_own_line(whole.lines, typed)
    for is_pasted, run in groupby(range(1, len(typed) + 1), key=lambda n: typed[n - 1] != whole.lines[n - 1]):
        if is_pasted:
            numbers = list(run)
            claims.remark((numbers[0], numbers[-1]), "quotation", "It was pasted.")
    if last < len(typed):
        claims.remark((last + 1, len(typed)), "quotation", "It follows a line that brings in another's text.")
    prose = [p for p in outline if p.line <= last and p.block.kind != "row" and not p.task and "::" not in p.text.plain]
    try:
        read_prose(claims, prose, prose, model)
    except ModelMissingError:
        return _Said([], excerpts, [], is_pending=True)
    own = [_as_ours(claim) for claim in claims.found if claim.lines[1] <= last]
    return _Said(own, excerpts, claims.remarks, is_pending=False)


def _as_a_note(lines: list[str], part: Part, vocabulary: Vocabulary, order: DateOrder | None) -> Note:
    blocks = read_blocks(_THE_WORKSPACE.sub(f"[[{_STAND_IN}]]", "\n".join(lines)), "", 1)[0]
    empty = parse_note("Session.md", "", Dating(order), vocabulary=vocabulary)
    return dataclasses.replace(empty, lines=lines, blocks=blocks, kind=NoteKind.MEETING, date=part.at)


def _last_own_line(lines: list[str], typed: list[str]) -> int:
    """The number of the line that brings in another's text with no tags to show its end, or else of the last line."""
    for number, line in enumerate(typed, 1):
        if _PASTE.search(line):
            following = next((n for n in range(number, len(lines)) if lines[n].strip()), None)
            if following is None or typed[following] == lines[following]:
                return number
    return len(lines)


def _as_ours(claim: Claim) -> Claim:
    subject, value = (name.replace(_STAND_IN, WE) for name in (claim.subject, claim.object))
    return replace(claim, subject=subject, object=value, qualifier=claim.qualifier.replace(_STAND_IN, "").strip())


def _excerpt(note: Note, passage: Passage) -> Excerpt:
    plain, lines = passage.text.plain.replace(_STAND_IN, WE), passage.lines
    links = [WE if link.target == _STAND_IN else link.target for link in passage.text.links]
    words = " | ".join([plain, *(link for link in links if link not in plain)])
    quote = quote_of(note, lines)[:_LONGEST_EXCERPT]
    return Excerpt(quote=quote, words=words, links=tuple(dict.fromkeys(links)), reference_time=note.date, lines=lines)
