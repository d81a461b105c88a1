"""Splits a note into the pieces that an LLM answers for, and gathers the unanswered ones into chunks to send."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from itertools import accumulate

from erstwhile_extractors.fields.decision_records import RecordStatus
from erstwhile_extractors.fields.extractor import read_fields
from erstwhile_extractors.markdown.blocks import LINE_AS_HEADING, Block
from erstwhile_extractors.markdown.private import MARK
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.model import Note
from erstwhile_extractors.note.outline import Passage
from erstwhile_extractors.note.sections import Mood
from erstwhile_extractors.note.validity import split_validity
from erstwhile_extractors.prose.wording import find_name, sentences_in

LONGEST_PIECE = 2000  # characters
_LONGEST_CONTEXT = 200  # of one heading or parent item
ADDRESS_MARK = "⟦url⟧"
_ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+.-]{1,20}://\S*[^\s.,;:!?)\]\"'”’。]")
_LEAD_UP = 400  # characters of what comes before a changed piece, for its pronouns
_TITLE = "title"  # the key of the first heading, which is shown with each chunk and never asked about


@dataclass(frozen=True, slots=True)
class Piece:
    """The unit that an LLM answers for: a passage, with the headings and list items above it."""

    key: str
    passage: Passage
    context: tuple[str, ...]  # its headings and parent items, outermost first
    is_prose: bool  # the others, which are the title and fields, are not asked about

    @property
    def text(self) -> str:
        return _without_addresses(self.passage.text.plain).replace("\n", " ")

    @property
    def digest(self) -> str:
        """A hash of its words alone. Its `key` covers its context too."""
        return _digest(self.text)

    def holds(self, name: str) -> bool:
        targets = (link.target for link in self.passage.text.links)
        return any(find_name(name, text) for text in (self.text, *targets))

    def stands_by(self, name: str) -> bool:
        """Whether the name is in it, or in what it stands under."""
        return self.holds(name) or any(find_name(name, text) for text in self.context)


def pieces_of(note: Note, passages: list[Passage]) -> list[Piece]:
    """Splits a note into pieces, leaving out tasks, templates, hedged sections and undecided proposals."""
    fields = Claims(replace(note, flaws=[]))
    prose = {passage.line for passage in read_fields(fields, passages)}
    record = RecordStatus(fields, passages)
    titles = (replace(each, text=each.text.cut(0, _LONGEST_CONTEXT)) for each in passages[:1] if _is_title(each, note))
    pieces = [Piece(_TITLE, title, (), False) for title in titles]
    seen: Counter[str] = Counter()
    for passage, context in _in_context(note, passages):
        if passage.task or record.mood_of(passage) == Mood.HEDGED or _has_validity(passage, note):
            continue
        for part in _parts(passage):
            words = _digest(*context, " ".join(part.text.plain.split()))
            seen[words] += 1  # "She left." may be said twice, of two people
            pieces.append(Piece(_digest(words, str(seen[words])), part, context, passage.line in prose))
    return pieces


def _in_context(note: Note, passages: list[Passage]) -> Iterator[tuple[Passage, tuple[str, ...]]]:
    headings: dict[int, str] = {}
    for passage in passages:
        block = passage.block
        if block.kind != "heading":
            yield passage, (*headings.values(), *_parents(block))
        elif not _is_title(passage, note):  # it is in no key, so that a new title costs nothing
            level = block.level or LINE_AS_HEADING
            headings = {outer: text for outer, text in headings.items() if outer < level} | {level: _short(block)}


def _is_title(passage: Passage, note: Note) -> bool:
    block = passage.block
    return block.kind == "heading" and block.level == 1 and block.line == note.blocks[0].line


def _parents(block: Block) -> list[str]:
    return [*_parents(block.parent), _short(block.parent)] if block.parent else []


def _short(block: Block) -> str:
    return " ".join(_without_addresses(block.text.plain)[:_LONGEST_CONTEXT].split())


def _without_addresses(text: str) -> str:
    """An address may hold a token, or a meeting's password. Each other word keeps its place."""
    return _ADDRESS.sub(lambda address: ADDRESS_MARK.ljust(len(address[0])), text)


def _has_validity(passage: Passage, note: Note) -> bool:
    """Such a line has a time of its own, in a notation that the rules read."""
    return split_validity(passage, replace(note, flaws=[]))[0] is not passage.text if passage.category else False


def _parts(passage: Passage) -> Iterator[Passage]:
    plain = _without_addresses(passage.text.plain)
    for start, end in sentences_in(plain) if len(plain) > LONGEST_PIECE else [(0, len(plain))]:
        words = plain[start:end].replace(MARK, "").replace(ADDRESS_MARK, "")
        if end - start <= LONGEST_PIECE and re.search(r"[^\W\d_]", words):
            yield replace(passage, text=passage.text.cut(start, end), line=passage.line_at(start))


def _digest(*parts: str) -> str:
    return blake2b("\n".join(parts).encode(), digest_size=16).hexdigest()


@dataclass(slots=True)
class Chunk:
    """The pieces of a note that go to the model in one call."""

    asked: list[Piece] = field(default_factory=list)
    shown: list[Piece] = field(default_factory=list)  # those, the note's title and the prose around them
    failures: int = 0  # the most that one of its pieces has met with

    @property
    def text(self) -> str:
        """What the model reads. `>` marks what is asked about and `|` its context, and no piece can fake a mark."""
        lines: list[str] = []
        above: tuple[str, ...] = ()
        asked = {piece.key for piece in self.asked}
        for piece in self.shown:
            for depth, text in enumerate(piece.context):
                if above[: depth + 1] != piece.context[: depth + 1]:
                    lines.append(f"| {'  ' * depth}{text}")
            mark = ">" if piece.key in asked else "|"
            lines.append(f"{mark} {'  ' * len(piece.context)}{' '.join(piece.text.split())}")
            above = (*piece.context, piece.text)
        return "\n".join(lines)


def chunks_of(pieces: list[Piece], answered: Collection[str], failures: Mapping[str, int]) -> list[Chunk]:
    """Groups the unanswered prose pieces into chunks, each an unbroken run of the note's prose under its title.

    Each time that a piece's reply is refused or cut off, its chunk is halved, so that in the end it goes alone.
    """
    title = [piece for piece in pieces[:1] if piece.key == _TITLE]
    prose = [piece for piece in pieces if piece.is_prose]
    offsets = [0, *accumulate(len(piece.text) for piece in prose)]
    runs: list[tuple[Chunk, int, int]] = []  # each with its start and end in `prose`
    for index, piece in enumerate(prose):
        if piece.key in answered:
            continue
        failed = failures.get(piece.key, 0)
        if runs and offsets[index + 1] - offsets[runs[-1][1]] <= _room(max(failed, runs[-1][0].failures)):
            chunk, start, _ = runs.pop()
        else:
            chunk, start = Chunk(), _lead_up(prose, index)
        chunk.asked.append(piece)
        chunk.failures = max(chunk.failures, failed)
        runs.append((chunk, start, index + 1))
    for chunk, first, after in runs:
        # The room that is left goes to answered lines: a few that follow, and then those before.
        start, end, room = first, after, _room(chunk.failures)
        last = min(offsets[end] + _LEAD_UP, offsets[start] + room)
        while end < len(prose) and prose[end].key in answered and offsets[end + 1] <= last:
            end += 1
        while start and prose[start - 1].key in answered and offsets[end] - offsets[start - 1] <= room:
            start -= 1
        chunk.shown = [*title, *prose[start:end]]
    return [chunk for chunk, _, _ in runs]


def _room(failures: int) -> int:
    return LONGEST_PIECE >> failures


def _lead_up(prose: list[Piece], index: int) -> int:
    """Where a chunk starts at the latest: up to two pieces earlier, if they are short and under the same headings."""
    start, room = index, _LEAD_UP
    for earlier in reversed(prose[max(0, index - 2) : index]):
        room -= len(earlier.text)
        if earlier.context != prose[index].context or (start < index and room < 0):
            break
        start -= 1
    return start
