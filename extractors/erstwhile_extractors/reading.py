"""The way in: `NoteReader.read` turns one revision of one note into claims, excerpts and flaws."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import NamedTuple, Protocol

from erstwhile_extractors.dates.calendar import UNSET, Dating
from erstwhile_extractors.fields.extractor import mark_sides_of_merges, read_fields
from erstwhile_extractors.fields.frontmatter import unread_predicates
from erstwhile_extractors.markdown.blocks import Block
from erstwhile_extractors.markdown.frontmatter import Entry
from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.model.base import ModelMissingError
from erstwhile_extractors.model.reader import TrainedReader
from erstwhile_extractors.note.claims import Claims, quote_of
from erstwhile_extractors.note.imported import with_imported_as_inferred
from erstwhile_extractors.note.model import Note, NoteKind
from erstwhile_extractors.note.other_names import read_other_names
from erstwhile_extractors.note.outline import Passage, Setting, read_outline
from erstwhile_extractors.note.own_kinds import CONVERSATION, DECISIONS, MEMORY, own_kind
from erstwhile_extractors.note.parsing import parse_note
from erstwhile_extractors.note.privacy import is_private, unusual_marker
from erstwhile_extractors.note.unread_lines import remark_on_unread_lines
from erstwhile_extractors.own_notes.conversations import read_conversation
from erstwhile_extractors.own_notes.decisions import read_decisions
from erstwhile_extractors.own_notes.memories import read_memories
from erstwhile_extractors.prose.duplicates import without_second_readings
from erstwhile_extractors.prose.extractor import read_prose
from erstwhile_graph.model import Excerpt, Reading, Remark
from erstwhile_graph.names import name_key
from erstwhile_graph.predicates import DEFAULT_VOCABULARY, Vocabulary


class AddedExtractor(Protocol):
    """A plug-in or the LLM. It runs after the fields and the prose, and changes nothing that they found."""

    name: str

    def read(self, claims: Claims, passages: list[Passage]) -> bool:
        """Adds to `claims`. Returns False if it failed, so that what it found in the note before is kept."""


class _Found(NamedTuple):
    claims: Claims
    passages: list[Passage]
    prose_pending: bool


@dataclass(frozen=True)
class NoteReader:
    """Runs all the extractors over a note: fields, then prose, then the added ones."""

    model: TrainedReader
    dating: Dating = UNSET
    vocabulary: Vocabulary = DEFAULT_VOCABULARY
    added: tuple[AddedExtractor, ...] = ()
    explaining: bool = False  # whether to collect remarks
    defers_prose: bool = False

    @cached_property
    def without_prose(self) -> "NoteReader":
        """A faster reader, which reads the fields and leaves the prose pending."""
        return replace(self, model=TrainedReader(lambda: None), defers_prose=True)

    def read(self, path: str, text: str, written_on: Callable[[str], date | None] = lambda line: None) -> Reading:
        """Reads a note whose private parts are already removed.

        `written_on` gives the day on which a line was added. Relative dates in an undated note count from it.
        """
        if (kind := own_kind(path, text)) == DECISIONS:
            return read_decisions(text, self.explaining)
        if kind == MEMORY:
            return read_memories(text, self.model, self.vocabulary, self.dating.order, self.explaining)
        if kind == CONVERSATION:
            return read_conversation(path, text, self.model, self.vocabulary, self.dating.order, self.explaining)
        if kind:
            whole = Remark((1, text.count("\n") + 1), "digest", "Erstwhile wrote this note, and does not read it back.")
            return Reading(private=is_private(text), remarks=(whole,) if self.explaining else ())
        claims, passages, pending = self._find(parse_note(path, text, self.dating, written_on, self.vocabulary))
        failed = tuple(extractor.name for extractor in self.added if not extractor.read(claims, passages))
        mark_sides_of_merges(claims)
        if self.explaining:
            remark_on_unread_lines(claims)
        note = claims.note
        flaws = {*note.flaws, *filter(None, [unusual_marker(text)])}
        return Reading(
            page=claims.page,
            scope=note.scope,
            private=is_private(text),
            created=note.created,
            updated=note.updated,
            claims=tuple(dict.fromkeys(with_imported_as_inferred(without_second_readings(claims.found), text))),
            excerpts=tuple(_excerpts(note, passages)),
            flaws=tuple(sorted(flaws, key=lambda flaw: (flaw.line, flaw.message))),
            frontmatter_broken=note.front.flaw is not None,
            unread_predicates=unread_predicates(note),
            prose_pending=pending,
            failed=failed,
            remarks=tuple(dict.fromkeys(claims.remarks)),
        )

    def _find(self, note: Note) -> _Found:
        if note.date or not note.created or note.undatable or note.is_about_one_thing:
            return self._extract(note)
        # `created` dates a note unless it is a page about one thing, which shows only in what it says.
        dated = replace(note, date=note.created, flaws=list(note.flaws))
        living = self._extract(note)
        names = {name_key(name) for name in (note.name, *note.titles)}
        stated = (claim for claim in living.claims.found if not claim.is_naming and not claim.is_weak)
        about_itself = any(names & {name_key(claim.subject), name_key(claim.object)} for claim in stated)
        return living if about_itself else self._extract(dated)

    def _extract(self, note: Note) -> _Found:
        claims = Claims(note, self.explaining)
        passages = read_outline(note)
        stated = _statements(note)
        prose = [*stated, *read_fields(claims, passages)]
        read_other_names(claims, passages)
        if self.defers_prose and any(passage.block.kind != "heading" for passage in prose):
            return _Found(claims, passages, prose_pending=True)
        from_fields = len(claims.found)
        try:
            read_prose(claims, prose, [*stated, *passages], self.model)
        except ModelMissingError:
            del claims.found[from_fields:]
            for passage in prose:
                claims.remark(passage.lines, "no model", "The prose of this note waits for the model.")
            return _Found(claims, passages, prose_pending=True)
        return _Found(claims, passages, prose_pending=False)


def _statements(note: Note) -> list[Passage]:
    """The `statement` values of the frontmatter, as prose. mneme keeps a claim's sentence there."""
    setting = Setting(undatable=note.undatable, adrift=True)
    return [_as_passage(note, entry, setting) for entry in filter(note.front.is_sound, note.values("statement"))]


def _as_passage(note: Note, entry: Entry, setting: Setting) -> Passage:
    text = Text.of_value(entry.value, note.path)
    return Passage(text, entry.line, Block("paragraph", text, entry.line), setting)


def _excerpts(note: Note, passages: list[Passage]) -> Iterator[Excerpt]:
    in_front = [_as_passage(note, entry, Setting()) for entry in note.front.entries if "[[" in entry.value]
    for passage in (*in_front, *_statements(note), *passages):
        text = passage.text
        if not re.search(r"\w", text.plain):
            continue
        links = tuple(dict.fromkeys(link.target for link in text.links))
        # An entry under a date on a thing's own page is about that thing, though it does not name it.
        is_dated_entry = note.kind == NoteKind.PAGE and passage.setting.reference_time
        topic = passage.setting.topic or (note.topic if is_dated_entry else None)
        unnamed = [name for name in (*links, topic) if name and name not in text.plain]
        is_date_heading = passage.block.kind == "heading" and passage.setting.reference_time and not links
        words = " | ".join([text.plain, *([] if is_date_heading else unnamed)])
        quote, when = quote_of(note, passage.lines), passage.setting.reference_time or note.date
        yield Excerpt(quote=quote, words=words, links=links, reference_time=when, lines=passage.lines)
