"""Cuts a note's prose into windows: what a labeller is shown, and what the model learns from and reads.

The labels in `training/real` count their offsets in these words, so they must be written again after any change.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from erstwhile_extractors.markdown.blocks import LINE_AS_HEADING, Block
from erstwhile_extractors.note.model import Note
from erstwhile_extractors.note.outline import Passage
from erstwhile_extractors.prose.wording import Extent, sentences_in

_WINDOW_WORDS = 60
_CONTEXT_WORDS = 24  # of one heading or parent item, and of the sentence before
_ADDRESS = re.compile(r"\b\w+://\S+")


@dataclass(frozen=True, slots=True)
class Window:
    """Whole sentences of one passage, with what stands above and before them."""

    lines: tuple[int, int]
    kind: str  # of its note
    context: tuple[str, ...]  # the title, headings and parent items
    before: str
    text: str  # with single spaces, and "URL" for each address
    passage: Passage = field(compare=False)
    extent: Extent = field(compare=False)  # in the passage's text

    def in_passage(self, offset: int) -> int:
        """Where a character of its text stands in the passage's."""
        before = self.text[:offset].split(" ")
        word = list(re.finditer(r"\S+", self.passage.text.plain[slice(*self.extent)]))[len(before) - 1]
        return self.extent[0] + min(word.start() + len(before[-1]), word.end())


def windows_in(note: Note, outline: list[Passage], prose: list[Passage]) -> Iterator[Window]:
    """The windows of the `prose`, which is what the fields left of the `outline`."""
    left_at = {passage.line: passage for passage in prose}
    headings, before = {0: title_of(note)}, ""
    for passage in outline:
        block = passage.block
        if block.kind == "heading":
            level, before = block.level or LINE_AS_HEADING, ""
            headings = {outer: words for outer, words in headings.items() if outer < level}
            headings[level] = _short(block.text.plain)
        elif block.kind != "row" and (left := left_at.get(passage.line)):
            context = tuple(dict.fromkeys([*headings.values(), *_parents(block)]))
            for start, last, end in _runs(left.text.plain):
                window = window_of(note, left, (start, end), context, "" if before in context else before)
                if re.search(r"[^\W\d_]", window.text):
                    yield window
                    before = _short(left.text.plain[last:end])


def window_of(note: Note, passage: Passage, extent: Extent, context: tuple[str, ...], before: str = "") -> Window:
    """The window of a part of a passage."""
    words = passage.text.plain[slice(*extent)]
    lines = passage.line_at(extent[0]), passage.line_at(extent[0] + len(words.rstrip()))
    kind = "person" if note.is_person else note.kind.name.lower()
    return Window(lines, kind, context, before, _clean(words), passage, extent)


def title_of(note: Note) -> str:
    """What stands first in each window's context."""
    return _short(note.titles[0] if note.titles else note.name)


def _runs(text: str) -> Iterator[tuple[int, int, int]]:
    """Groups sentences. Gives the start of each group, the start of its last sentence, and its end."""
    first = last = 0
    for start, end in sentences_in(text):
        if start > first and len(text[first:end].split()) > _WINDOW_WORDS:
            yield first, last, start
            first = start
        last = start
    yield first, last, len(text)


def _parents(block: Block) -> list[str]:
    return [*_parents(block.parent), _short(block.parent.text.plain)] if block.parent else []


def _clean(text: str) -> str:
    return " ".join((_ADDRESS.sub("URL", text) if "://" in text else text).split())


def _short(text: str) -> str:
    return " ".join(_clean(text).split()[:_CONTEXT_WORDS])
