"""Cuts a note's prose into windows: what a labeller is shown, and what the model learns from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import blake2b

from erstwhile_extractors.fields.extractor import read_fields
from erstwhile_extractors.llm.wording import sentences_in
from erstwhile_extractors.markdown.blocks import LINE_AS_HEADING, Block
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.outline import read_outline
from erstwhile_extractors.note.parsing import parse_note
from erstwhile_graph.predicates import DEFAULT_VOCABULARY

WINDOW_WORDS = 60
CONTEXT_WORDS = 24  # of one heading or parent item, and of the sentence before
_ADDRESS = re.compile(r"\w+://\S+")


@dataclass(frozen=True, slots=True)
class Window:
    """Whole sentences of one passage, with what stands above and before them."""

    lines: tuple[int, int]
    kind: str  # of its note
    context: tuple[str, ...]  # the title, headings and parent items
    before: str
    text: str

    @property
    def words(self) -> str:
        """All that a label may copy from."""
        return " ¶ ".join([*self.context, self.before, self.text])

    @property
    def pointer(self) -> str:
        """Its first line and a digest, which find it again in its note without holding its text."""
        return f"{self.lines[0]} {blake2b(self.words.encode(), digest_size=3).hexdigest()}"

    def __str__(self) -> str:
        before = f" ({self.before})" if self.before else ""
        return f"[{self.kind}: {' > '.join(self.context)}]{before} » {self.text}"


def windows_of(path: str, text: str) -> Iterator[Window]:
    """The windows of all that a note's fields leave to be read as prose."""
    note = parse_note(path, text, None, lambda line: None, DEFAULT_VOCABULARY)
    outline = read_outline(note)
    prose = {passage.line: passage for passage in read_fields(Claims(note), outline)}
    kind = "person" if note.is_person else note.kind.name.lower()
    headings, before = {0: _short(note.titles[0] if note.titles else note.name)}, ""
    for passage in outline:
        block = passage.block
        if block.kind == "heading":
            level, before = block.level or LINE_AS_HEADING, ""
            headings = {outer: words for outer, words in headings.items() if outer < level}
            headings[level] = _short(block.text.plain)
        elif block.kind != "row" and (left := prose.get(passage.line)):
            context, plain = tuple(dict.fromkeys([*headings.values(), *_parents(block)])), left.text.plain
            for start, last, end in _runs(plain):
                if re.search(r"[^\W\d_]", words := _clean(plain[start:end])):
                    lines = left.line_at(start), left.line_at(start + len(plain[start:end].rstrip()))
                    yield Window(lines, kind, context, "" if before in context else before, words)
                    before = _short(plain[last:end])


def _runs(text: str) -> Iterator[tuple[int, int, int]]:
    """Groups sentences. Gives the start of each group, the start of its last sentence, and its end."""
    first = last = 0
    for start, end in sentences_in(text):
        if start > first and len(text[first:end].split()) > WINDOW_WORDS:
            yield first, last, start
            first = start
        last = start
    yield first, last, len(text)


def _parents(block: Block) -> list[str]:
    return [*_parents(block.parent), _short(block.parent.text.plain)] if block.parent else []


def _clean(text: str) -> str:
    return " ".join(_ADDRESS.sub("URL", text).split())


def _short(text: str) -> str:
    return " ".join(_clean(text).split()[:CONTEXT_WORDS])
