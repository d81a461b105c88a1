"""Cuts a note into the blocks that search finds. Unlike the extractors, it leaves out no line, and needs no model."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import PurePosixPath

from erstwhile_extractors.dates.calendar import Dating
from erstwhile_extractors.markdown.blocks import LINE_AS_HEADING, Block
from erstwhile_extractors.markdown.limits import MAX_FRONTMATTER_VALUES
from erstwhile_extractors.markdown.private import MARK
from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.note.model import Note, NoteKind
from erstwhile_extractors.note.outline import Passage, read_outline
from erstwhile_extractors.note.own_kinds import CHECKPOINT, CONVERSATION, MEMORY, own_kind
from erstwhile_extractors.note.parsing import parse_note
from erstwhile_extractors.note.privacy import is_private
from erstwhile_extractors.note.scopes import scope_of
from erstwhile_extractors.own_notes.checkpoints import checkpoint_blocks
from erstwhile_extractors.own_notes.conversation_layout import fields_of, paragraphs_of, parts_of
from erstwhile_extractors.own_notes.memories import memory_lines
from erstwhile_graph.conversations import file_name
from erstwhile_graph.markdown_text import plain_text
from erstwhile_graph.memories import bare_name
from erstwhile_graph.predicates import DEFAULT_VOCABULARY
from erstwhile_graph.search.blocks import BlockKind, Facet, NoteBlocks, TextBlock, facet
from erstwhile_graph.times import When

# Each facet, with the frontmatter keys that give it.
_FACET_FIELDS = {"type": ("type", "kind"), "tag": ("tags", "tag"), "workspace": ("workspace",)}
_SPEAKERS = {"user": "User", "assistant": "Assistant"}
_NESTED_FACETS = ("tag", "folder")  # `a` finds `a/b` too
_HASHTAG = re.compile(r"(?<!\S)#(?!\d+\b)(\w[\w/-]*)")
_SESSION_HEADING = re.compile(r"\d\d?:\d\d session (\S+)$", re.IGNORECASE)
_FIELD_KEY = re.compile(r"[\s*>-]*([^\W\d][\w -]{0,30}?)\**::?[\s*]")
_HAS_CONTENT = re.compile(r"[^\W_]|[^\x00-\xff]")
_FENCE = re.compile(r"\s*(?:```|~~~)\s*[\w+-]*\s*$")
_MONTHS = "January February March April May June July August September October November December"
_MOST_LINES = 20  # of code, in one block
_LONGEST_LABEL = 120


def read_for_search(path: str, text: str, dating: Dating) -> NoteBlocks:
    """Cuts a note into search blocks, and lists its facets. Its private parts must already be removed."""
    if (kind := own_kind(path, text)) == CONVERSATION:
        return _conversation(path, text)
    if kind == CHECKPOINT:
        return _checkpoint(path, text)
    if kind:
        return _remembered(path, text) if kind == MEMORY else NoteBlocks()
    note = parse_note(path, text, dating)
    passages = read_outline(note)
    blocks = tuple(_Cutter(note).blocks(passages))
    return NoteBlocks(blocks, _facets(note, passages), note.scope, is_private(text))


def _remembered(path: str, text: str) -> NoteBlocks:
    blocks = []
    for number, _, memory in memory_lines(text):
        if memory and memory.verb == "remember":
            rest = " | ".join(map(_short, (memory.subject, memory.object, *memory.tags, *_in_words(memory.at))))
            context = f"{_short(bare_name(memory.entity))}\n\n{rest}"
            blocks.append(TextBlock(memory.text, context, "memory", memory.at, memory.session, number, number))
    folders = (facet("folder", folder.as_posix()) for folder in PurePosixPath(path).parents[:-1])
    return NoteBlocks(tuple(blocks), frozenset({("type", MEMORY), *folders}), scope_of(text), is_private(text))


def _conversation(path: str, text: str) -> NoteBlocks:
    """The heading of each block says who spoke."""
    fields, parts, blocks = fields_of(text), list(parts_of(text)), []
    titles = (plain_text(part.lines[0][2:]) for part in parts if part.role == "title")
    title, session = _short(next(titles, PurePosixPath(path).stem)), fields.get("session_id", [""])[0]
    began = next((part.at for part in parts if part.at), None)
    for part in parts:
        at, is_title = part.at or began, part.role == "title"
        context = "\n".join([title, _SPEAKERS.get(part.role, ""), *(_in_words(at) or [""])])
        for line, words in paragraphs_of(part, _MOST_LINES):
            if _HAS_CONTENT.search(words.replace(MARK, "")) and not _FENCE.match(words):
                kind: BlockKind = "heading" if is_title else "paragraph"
                blocks.append(TextBlock(words, context, kind, at, session, line, line + words.count("\n")))
    found = _own_facets(CONVERSATION, path, fields) + [("workspace", name) for name in fields.get("project", ())]
    return NoteBlocks(tuple(blocks), _with_wider(found), scope_of(text), is_private(text))


def _checkpoint(path: str, text: str) -> NoteBlocks:
    fields = fields_of(text)
    found = _own_facets(CHECKPOINT, path, fields)
    return NoteBlocks(tuple(checkpoint_blocks(text, fields)), _with_wider(found), scope_of(text), is_private(text))


def _own_facets(kind: str, path: str, fields: dict[str, list[str]]) -> list[Facet]:
    found = [(name, value) for name, keys in _FACET_FIELDS.items() for key in keys for value in fields.get(key, ())]
    return [*found, ("type", kind), ("folder", PurePosixPath(path).parent.as_posix())]


class _Cutter:
    def __init__(self, note: Note) -> None:
        self.note = note
        self.title = next(iter(note.titles), note.name)
        names = (note.name, *(entry.value for entry in note.values("aliases", "alias")[:5]))
        self.other_names = [name for name in names if name != self.title]
        self.date = note.date or (None if note.is_about_one_thing else note.created)
        self.last_date = self.date
        self.session = next((entry.value for entry in note.values("session_id")), "")
        self.headings: list[tuple[int, Passage]] = []

    def blocks(self, passages: list[Passage]) -> Iterator[TextBlock]:
        front = self.note.front
        last = 0 if front.flaw and front.line_count > MAX_FRONTMATTER_VALUES else front.line_count
        starts = [n for n in range(1, last + 1) if re.match(r"[^\s-]|---", self.note.lines[n - 1])]
        for first, following in zip(starts, [*starts[1:], front.line_count + 1], strict=False):
            yield from self._block("field", first, following - 1, self.date)
        done = front.line_count
        for passage in passages:
            first, last = max(passage.lines[0], done + 1), passage.lines[1]
            is_first_row = passage.block.kind == "row" and first - done > 2
            yield from self._unparsed(done + 1, first - (3 if is_first_row else 1))  # a table's head is context
            # Logseq writes its headings as list items.
            if passage.block.kind == "heading" or (passage.block.level and passage.line == passage.block.line):
                level = passage.block.level or LINE_AS_HEADING
                self.headings = [*(outer for outer in self.headings if outer[0] < level), (level, passage)]
            self.last_date = passage.setting.reference_time or self.date
            yield from self._block(passage.block.kind, first, last, self.last_date, list(_labels(passage.block)))
            done = max(done, last)
        yield from self._unparsed(done + 1, len(self.note.lines))

    def _unparsed(self, first: int, last: int) -> Iterator[TextBlock]:
        """Code, HTML, comments, and whatever else gives no facts. It takes the date of the block before it."""
        run: list[int] = []
        for number in range(first, last + 2):
            line = self.note.lines[number - 1] if number <= last else ""
            is_a_break = not line.strip() or _FENCE.match(line)
            if run and (is_a_break or len(run) == _MOST_LINES):
                yield from self._block("code", run[0], run[-1], self.last_date)
                run = []
            if not is_a_break:
                run.append(number)

    def _block(
        self, kind: BlockKind, first: int, last: int, date: When | None, labels: Sequence[str] = ()
    ) -> Iterator[TextBlock]:
        text = "\n".join(self.note.lines[first - 1 : last]).rstrip()
        if not _HAS_CONTENT.search(text.replace(MARK, "")):
            return
        above = [passage.text.plain for _, passage in self.headings if passage.text.plain != self.title]
        sessions = (found[1] for heading in above if (found := _SESSION_HEADING.match(heading)))
        key = _FIELD_KEY.match(text)
        labels = [*labels, *filter(None, map(_predicate_in_words, (*labels, key[1] if key else "")))]
        rest = " | ".join(map(_short, (*self.other_names, *above[:-1], *labels, *_in_words(date))))
        context = "\n".join([_short(self.title), _short(above[-1] if above else ""), rest])
        yield TextBlock(text, context, kind, date, next(sessions, self.session), first, first + text.count("\n"))


def _labels(block: Block) -> Iterator[str]:
    yield from (cell.plain for cell in block.header[:12])
    if block.parent:
        yield block.parent.text.plain


@lru_cache(maxsize=4096)
def _predicate_in_words(label: str) -> str:
    """The predicate that a label stands for, so that a search for "who owns it" finds `owner:`."""
    name = DEFAULT_VOCABULARY.labelled(label).name if len(label) <= 30 else ""
    return name if name in DEFAULT_VOCABULARY.known else ""


def _short(label: str) -> str:
    return " ".join(label[:_LONGEST_LABEL].split())


def _in_words(date: When | None) -> list[str]:
    """A date in words, so that a search for "in March 2025" finds what was written then."""
    parts = re.match(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", date or "")
    if not parts:
        return []
    year, month, day = parts.groups()
    return [f"{int(day) if day else ''} {_MONTHS.split()[int(month) - 1] if month else ''} {year}"]


def _facets(note: Note, passages: list[Passage]) -> frozenset[Facet]:
    found = [("folder", PurePosixPath(note.path).parent.as_posix()), ("type", note.type)]
    if note.kind != NoteKind.PAGE:
        found.append(("type", note.kind.name))
    if note.is_person:
        found.append(("type", "person"))
    for name, keys in _FACET_FIELDS.items():
        values = [Text.of_value(entry.value, note.path).plain for entry in note.values(*keys)]
        if name == "tag":
            values += [tag for value in values for tag in re.split(r"\s*,\s*|\s+(?=#)", value)]
        found += [(name, value) for value in values]
    found += [("tag", tag[1]) for passage in passages for tag in passage.text.find_all(_HASHTAG)]
    return _with_wider(found)


def _with_wider(found: list[Facet]) -> frozenset[Facet]:
    """Adds the parents of nested tags and folders, and the folder name of each workspace."""
    found += [(name, file_name(value.rstrip("/\\"))) for name, value in found if name == "workspace"]
    nested = [(name, value.split("/")) for name, value in found if name in _NESTED_FACETS]
    found += [(name, "/".join(parts[:depth])) for name, parts in nested for depth in range(1, len(parts))]
    return frozenset(facet(name, value) for name, value in found if value)
