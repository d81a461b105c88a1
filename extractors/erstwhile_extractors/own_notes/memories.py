"""Reads a note of remembered facts. Each line is read by itself, so that no text in one can bear on another."""

import dataclasses
import re
from collections.abc import Iterator

from msgspec.structs import replace

from erstwhile_extractors.dates.calendar import DateOrder, Dating
from erstwhile_extractors.markdown.blocks import read_blocks
from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.model.base import ModelMissingError
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.model import NoteKind
from erstwhile_extractors.note.outline import Passage, Setting
from erstwhile_extractors.note.parsing import parse_note
from erstwhile_extractors.note.privacy import is_private
from erstwhile_extractors.note.scopes import scope_of
from erstwhile_extractors.own_notes.decisions import body_lines
from erstwhile_extractors.prose.extractor import read_prose
from erstwhile_extractors.prose.relations import ProseReader
from erstwhile_graph.memories import EXTRACTOR, Memory, bare_name, carriers_of, key_of, read_memory
from erstwhile_graph.model import Claim, Excerpt, Flaw, Naming, Reading, Remark, Stance
from erstwhile_graph.names import ME, WE, name_key
from erstwhile_graph.predicates import Vocabulary

_MEANT_AS_ONE = re.compile(r"[\s*+>-]*\d{4}-\d\d-\d\dT")
_LABELLED = re.compile(r"\W*(\w[\w -]{0,40}?) ?[:|](?: [^\s|]+){1,3}(?: \|)?")
_DAMAGED = "This line cannot be read, so it counts for nothing. It was edited, or a newer Erstwhile wrote it."
_REMEDY = "Undo the edit, or delete the line and remember it again."
_MOST_KEPT = 4096
# Each new line makes a new revision of its note, and the earlier ones need not be read again.
_kept: dict[tuple[Memory, Vocabulary, DateOrder | None], list[Claim]] = {}


def memory_lines(text: str) -> Iterator[tuple[int, str, Memory | None]]:
    """Yields the number, the text and the memory of each line that is meant as one. If damaged, it has None."""
    for number, line in body_lines(text):
        if _MEANT_AS_ONE.match(line):
            yield number, line.strip(), read_memory(line)


def read_memories(
    text: str, model: ProseReader, vocabulary: Vocabulary, order: DateOrder | None, explaining: bool
) -> Reading:
    """Reads each memory into claims: those that carry its line, and those that its text states."""
    claims: list[Claim] = []
    flaws, remarks, excerpts, pending = [], [], {}, False
    for number, line, memory in memory_lines(text):
        if memory is None:
            flaws.append(Flaw(number, "damaged-memory", _DAMAGED, _REMEDY))
            continue
        claims += carriers_of(memory, line, number)
        if memory.verb != "remember":
            remarks.append(Remark((number, number), "decision", "It rules on another line, and gives no fact itself."))
            continue
        excerpts[memory.id] = _excerpt(memory, number)
        try:
            stated = _stated(memory, model, vocabulary, order)
        except ModelMissingError:
            stated, pending = _read(memory, None, vocabulary, order), True
        claims += [c if c.is_naming else replace(c, quote=line, lines=(number, number)) for c in stated]
    return Reading(
        scope=scope_of(text),
        private=is_private(text),
        claims=tuple(dict.fromkeys(claims)),
        excerpts=tuple(excerpts.values()),
        flaws=tuple(flaws),
        prose_pending=pending,
        remarks=tuple(remarks) if explaining else (),
    )


def _excerpt(memory: Memory, number: int) -> Excerpt:
    text = Text.of_value(" ".join(memory.text.split()), "")
    links = tuple(dict.fromkeys(link.target for link in text.links))
    names = (*links, bare_name(memory.entity), memory.object, *memory.tags)
    words = " | ".join([text.plain, *(name for name in names if name and name not in text.plain)])
    return Excerpt(
        quote=memory.text, words=words, links=links, reference_time=memory.at, lines=(number, number), memory=memory.id
    )


def _stated(memory: Memory, model: ProseReader, vocabulary: Vocabulary, order: DateOrder | None) -> list[Claim]:
    if (found := _kept.get((memory, vocabulary, order))) is None:
        if len(_kept) >= _MOST_KEPT:
            _kept.clear()
        found = _kept[memory, vocabulary, order] = _read(memory, model, vocabulary, order)
    return found


def _read(memory: Memory, model: ProseReader | None, vocabulary: Vocabulary, order: DateOrder | None) -> list[Claim]:
    """The text is read only as prose, so that nothing in it is a field, a heading or a date of the note."""
    text = " ".join(memory.text.split())  # an indented sentence is no code block
    blocks = read_blocks(text, "", 1)[0]
    empty = parse_note("Memory.md", "", Dating(order), vocabulary=vocabulary)
    note = dataclasses.replace(empty, lines=[text], blocks=blocks, kind=NoteKind.MEETING, date=memory.local_time)
    if topic := bare_name(memory.entity) or None:  # so that a sentence with no subject is about it
        note = dataclasses.replace(note, name=topic, kind=NoteKind.PAGE)
    claims = Claims(note)
    setting = Setting(reference_time=memory.local_time, topic=topic, topic_is_marked=bool(topic), adrift=not topic)
    is_prose = memory.kind != "belief" and "\n" not in memory.text.strip() and not _looks_like_a_field(text, vocabulary)
    if model and is_prose:
        passages = [Passage(block.text, 1, block, setting) for block in blocks if block.kind == "paragraph"]
        read_prose(claims, passages, passages, model)
    if memory.subject:
        given = _given(memory, vocabulary)
        claims.found[:] = _ended_for(given, claims.found)
        claims.add(given, setting, (1, 1), "", is_field=False)
    found = [_in_utc(claim, memory) for claim in claims.found]
    people = [replace(claim, page="") for claim in found if claim.predicate == Naming.PERSON]
    return people + [_placed(claim, memory) for claim in found if not claim.is_naming]


def _looks_like_a_field(text: str, vocabulary: Vocabulary) -> bool:
    """The model would read "Owner: Ana" as the field that it is not."""
    field = _LABELLED.fullmatch(text)
    return "::" in text or bool(field and vocabulary.labelled(field[1]).object.is_named)


def _given(memory: Memory, vocabulary: Vocabulary) -> Claim:
    predicate = vocabulary.labelled(memory.predicate)
    named = predicate.object.is_named
    return Claim(
        subject=bare_name(memory.subject),
        predicate=predicate.name or "value",
        object=bare_name(memory.object) if named else memory.object,
        named=named,
        extractor=EXTRACTOR,
        rule="remember",
    )


def _ended_for(given: Claim, read: list[Claim]) -> list[Claim]:
    """The values that the text ends to make room for the given one, as in "switched from X to Y"."""
    value = name_key(given.object)
    alike = [claim for claim in read if claim.predicate == given.predicate]
    # The text may call the subject "we" or "I", which shows where that takes the given value.
    takers = {name_key(c.subject) for c in alike if c.stance == Stance.HOLDS and name_key(c.object) == value}
    subjects = {name_key(given.subject), *(takers & {ME, WE})}
    ended = [c for c in alike if c.stance != Stance.HOLDS and name_key(c.object) not in ("", value)]
    return [replace(claim, subject=given.subject) for claim in ended if name_key(claim.subject) in subjects]


def _in_utc(claim: Claim, memory: Memory) -> Claim:
    """The text was read by its writer's clock, but the line's time is stored as it is written."""
    times = ("reference_time", "valid_from", "valid_to")
    return replace(claim, **{name: memory.at for name in times if getattr(claim, name) == memory.local_time})


def _placed(claim: Claim, memory: Memory) -> Claim:
    if claim.stance == Stance.HOLDS and (memory.valid_from or memory.valid_to):
        since, until = memory.valid_from or claim.valid_from, memory.valid_to or claim.valid_to
        claim = replace(claim, valid_from=since, valid_to=until, implied=claim.implied and not memory.valid_from)
    elif memory.subject and memory.valid_from and claim.stance == Stance.ENDED and claim.implied:
        claim = replace(claim, valid_to=memory.valid_from, implied=False)  # where the given value starts
    claim = replace(claim, valid_from=memory.as_begun(claim.valid_from), valid_to=memory.as_begun(claim.valid_to))
    statement = f"{memory.id} {claim.statement}"
    return replace(claim, page=key_of(memory.id), statement=statement, expires=memory.expires, editable=False)
