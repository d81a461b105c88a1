"""Parses a note's body into headings, paragraphs, list items and table rows. Code and struck-out text are left out."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import accumulate, takewhile
from textwrap import dedent
from typing import Any, Literal

from pyromark import Markdown, Options

from erstwhile_extractors.markdown.comments import without_comments
from erstwhile_extractors.markdown.html_tables import html_tables
from erstwhile_extractors.markdown.limits import MAX_LINE_CHARACTERS, MAX_NESTING
from erstwhile_extractors.markdown.text import Span, Text, address_target, file_link_target, wikilink_target
from erstwhile_graph.model import Flaw

LINE_AS_HEADING = 7  # the level of a line that only serves as a heading, as a bold one does

_LONGEST_OPENING = 20 * MAX_NESTING
# pulldown-cmark, which reads a thousand notes about a hundred times as fast as markdown-it-py.
_PARSER = Markdown(
    options=Options.ENABLE_TABLES | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_WIKILINKS | Options.ENABLE_FOOTNOTES
)
_CALLOUT = re.compile(r"\[!([\w-]+)\][+-]? *")
_MUTING_TAG = re.compile(r"<(/?)(?:del|s|strike|code|pre|script|style)\b", re.IGNORECASE)
_PLACEHOLDER_TAG = re.compile(r"</?(?!(?:a|b|i|u|em|strong|span|font|mark|img|su[bp]|small|kbd|ins|div|p)\b)", re.I)
_TYPE_PARAMETER = re.compile(r"<[A-Z]>")  # Option<S>
_ODD_SPACE = re.compile(r"[\n\t\xa0]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[mK]")  # pasted from a terminal
_DRAWING = ("Excalidraw Data", "Text Elements", "Drawing")
_INLINE = ("Emphasis", "Strong", "Strikethrough", "Link", "Image", "Superscript", "Subscript")


@dataclass(slots=True, eq=False)
class Block:
    """One heading, paragraph, list item or table row."""

    kind: Literal["heading", "paragraph", "item", "row"]
    text: Text
    line: int
    parent: "Block | None" = None  # the list item that holds it, or the line that leads into its list
    level: int = 0  # of a heading
    quoted: str = ""  # "quote", or the type of its callout
    cells: list[Text] = field(default_factory=list)
    header: list[Text] = field(default_factory=list)  # one list, shared by the rows of a table

    @property
    def last_line(self) -> int:
        return self.line + self.text.plain.count("\n")


def read_blocks(body: str, path: str, first_line: int) -> tuple[list[Block], list[Flaw]]:
    """Parses a note's body into blocks. The flaws tell where a limit was exceeded."""
    builder = _Builder(path)
    builder.read(_trimmed(without_comments(body)), first_line)
    return builder.blocks, builder.flaws


def without_drawing(blocks: list[Block]) -> list[Block]:
    """The blocks of an Excalidraw file that stand before its drawing. Only those are shown as a note."""
    return list(takewhile(lambda block: block.kind != "heading" or block.text.plain not in _DRAWING, blocks))


def lines_of_kind(body: str, kinds: tuple[str, ...], first_line: int) -> dict[int, str]:
    """Finds the lines in some of the parser's kinds of block, such as `CodeBlock`. Maps each to its kind."""
    source = _trimmed(body)
    found: dict[int, str] = {}
    line_starts = _line_starts(source.encode())
    for event, extent in _PARSER.events_with_range(source):
        name, content = _unpack(event)
        if name == "Start" and (kind := _unpack(content)[0]) in kinds:
            first, last = (first_line + bisect_right(line_starts, at) for at in (extent["start"], extent["end"] - 1))
            found.update(dict.fromkeys(range(first, last + 1), kind))
    return found


def _trimmed(body: str) -> str:
    """The body as the parser gets it: without colour codes, and without trailing blanks, which break a table."""
    lines = (line.rstrip() for line in _COLOUR_CODE.sub("", body).split("\n"))
    return "\n".join(line if len(line) <= MAX_LINE_CHARACTERS else _defused(line) for line in lines)


def _defused(line: str) -> str:
    """Replaces a line with far too much markup by a plain overlong one. The parser takes 1 kB for each mark."""
    opening = line[: len(line) - len(line.lstrip(" \t>*+-.)0123456789"))]
    if len(opening) < _LONGEST_OPENING and sum(map(line.count, "*_`<>[]~&\\|$^")) < 2 * MAX_LINE_CHARACTERS:
        return line
    return opening[:_LONGEST_OPENING] + "x" * (MAX_LINE_CHARACTERS + 1)


def _line_starts(data: bytes) -> list[int]:
    return list(accumulate(len(line) + 1 for line in data.split(b"\n")))


class _Builder:
    def __init__(self, path: str) -> None:
        self.path = path
        self.blocks: list[Block] = []
        self.flaws: list[Flaw] = []
        self.items: list[Block | None] = []  # the open list items, each once it has text
        self.lead_in: Block | None = None
        self.quotes: list[str] = []
        self.header: list[Text] = []
        self.cells: list[Text] = []
        self.level = 0
        self.html: tuple[int, int, int] | None = None  # the start, end and line of HTML that is yet to be read
        self._start_text()

    def read(self, source: str, first_line: int) -> None:
        data = source.encode()
        line_starts = _line_starts(data)
        for event, extent in _PARSER.events_with_range(source):
            if isinstance(event, str):
                continue  # a line break or a rule
            start, ((name, content),) = extent["start"], event.items()
            line = first_line + bisect_right(line_starts, start)
            if name == "End":
                self._close(_unpack(content)[0], line)
            elif name != "Start":
                self._leaf(name, content, line)
            else:
                # A blank line cuts a table's HTML into several blocks, and an indented one of them looks like code.
                if content == "HtmlBlock" and not self.quotes and not self.items:
                    first, _, first_at = self.html or (start, 0, line)
                    self.html = first, extent["end"], first_at
                elif self.html and content != {"CodeBlock": "Indented"}:
                    self._read_html(data)
                self._open(*_unpack(content), data[start : start + 2], line)
                if content == {"CodeBlock": "Indented"}:
                    self._read_outline(data, start, extent["end"], line)
                if len(self.items) + len(self.quotes) > MAX_NESTING:
                    message = f"Lists or quotes nest more than {MAX_NESTING} deep, so the note was read only this far."
                    self.flaws.append(Flaw(line, "limit", message, "Flatten them."))
                    return
        self._read_html(data)

    def _read_html(self, data: bytes) -> None:
        if not self.html:
            return
        (start, end, line), self.html = self.html, None
        source = data[start:end].decode()
        for rows in html_tables(source, self.path) if "<table" in source.lower() else ():
            header = rows.pop(0).cells if rows[0].is_head else [Text("")] * len(rows[0].cells)
            for row in rows:
                self._add_row(row.cells, header, line + row.line - 1, row.last_line - row.line)

    def _add_row(self, cells: list[Text], header: list[Text], line: int, breaks: int = 0) -> None:
        text = Text(" | ".join(cell.plain for cell in cells) + "\n" * breaks, _joined_spans(cells))
        self._add(Block("row", text, line, cells=cells, header=header))

    def _read_outline(self, data: bytes, start: int, end: int, line: int) -> None:
        """Logseq indents bullets with tabs even under a heading, where markdown sees code."""
        source = data[data.rfind(b"\n", 0, start) + 1 : end].decode()
        if re.match(r"\t+- ", source) and (flush := dedent(source)) != source:
            self.muted = 0
            inner = _Builder(self.path)
            inner.lead_in = self._parent()
            inner.items = [None for _ in range(len(self.items) + 1)]
            inner.read(flush, line)
            self.blocks += inner.blocks
            self.flaws += inner.flaws
            self.muted = 1

    def _start_text(self) -> None:
        self.pieces: list[str] = []
        self.length = self.line = self.breaks = self.muted = 0
        self.spans: list[Span] = []
        self.opened: list[Span | str] = []

    def _write(self, piece: str, line: int) -> None:
        if self.muted:
            return
        self.line = self.line or line
        # Counted from the source, since code or a tag may have swallowed a line break.
        piece = "\n" * (line - self.line - self.breaks) + _ODD_SPACE.sub(" ", piece)
        self.breaks = max(self.breaks, line - self.line)
        self.pieces.append(piece)
        self.length += len(piece)

    def _leaf(self, name: str, content: Any, line: int) -> None:
        if name == "Text":
            self._write(content, line)
        elif name == "Code" and not self.muted:
            self._write(content, line)
            self.spans.append(Span(self.length - len(content), self.length, "code"))
        elif name == "InlineHtml":
            if _TYPE_PARAMETER.fullmatch(content) and self.pieces and self.pieces[-1][-1:].isalnum():
                self._write(content, line)
            elif muting := _MUTING_TAG.match(content):
                self.muted = max(0, self.muted + (-1 if muting[1] else 1))
            elif content.lower().startswith("<br"):
                self._write("; ", line)
            elif _PLACEHOLDER_TAG.match(content) and not content.startswith("</"):
                self._write(content, line)

    def _open(self, tag: str, detail: Any, opening: bytes, line: int) -> None:
        if tag in _INLINE:
            self._open_inline(tag, detail, opening, line)
            return
        self._flush()
        if tag == "Item":
            self.items.append(None)
        elif tag == "List" and not self.items:
            last = self.blocks[-1] if self.blocks else None
            self.lead_in = last if last and last.kind == "paragraph" and _leads_in(last, line) else None
        elif tag == "BlockQuote":
            self.quotes.append(self.quotes[-1] if self.quotes else "quote")
        elif tag == "Heading":
            self.level = int(detail["level"][1])
        elif tag == "CodeBlock":
            self.muted = 1

    def _open_inline(self, tag: str, detail: Any, opening: bytes, line: int) -> None:
        self._write("", line)
        if tag == "Image" or (tag == "Strikethrough" and opening == b"~~"):
            self.muted += 1
            self.opened.append("muted")
        elif tag == "Link":
            address, wiki = detail["dest_url"], "WikiLink" in detail["link_type"]
            target = wikilink_target(address, self.path) if wiki else file_link_target(address, self.path)
            self.opened.append(Span(self.length, 0, "link" if target else "url", target or address_target(address)))
        elif tag == "Strikethrough":  # a single tilde means "about"
            self._write("~", line)
            self.opened.append("tilde")
        else:
            self.opened.append(Span(self.length, 0, "strong") if tag == "Strong" else "")

    def _close(self, tag: str, line: int) -> None:
        if tag in _INLINE:
            opened = self.opened.pop() if self.opened else ""
            if isinstance(opened, Span) and self.length > opened.start:
                self.spans.append(opened._replace(end=self.length))
            elif opened == "muted":
                self.muted = max(0, self.muted - 1)
            elif opened == "tilde":
                self._write("~", line)
        elif tag == "TableCell":
            self.cells.append(self._take(line).strip())
        elif tag == "TableHead":
            self.header, self.cells = self.cells, []
        elif tag == "TableRow":
            self._add_row(self.cells, self.header, line)
            self.cells = []
        else:
            self._flush()
            if tag in ("Item", "BlockQuote"):
                (self.items if tag == "Item" else self.quotes).pop()

    def _take(self, line: int) -> Text:
        text = Text("".join(self.pieces), tuple(sorted(self.spans)))
        self._start_text()
        if len(text.plain) <= MAX_LINE_CHARACTERS or max(map(len, text.plain.split("\n"))) <= MAX_LINE_CHARACTERS:
            return text
        message = f"This paragraph has more than {MAX_LINE_CHARACTERS:,} characters on a line, so it was not read."
        self.flaws.append(Flaw(line, "limit", message, "Break it up, or put it in a code block."))
        return Text("")

    def _flush(self) -> None:
        line, level, self.level = self.line, self.level, 0
        if not self.pieces:
            self._start_text()
            return
        text = self._take(line)
        if self.quotes and (callout := _CALLOUT.match(text.plain)):
            self.quotes[-1] = callout[1].lower()
            text = text.cut(callout.end())
        line += text.plain[: len(text.plain) - len(text.plain.lstrip())].count("\n")
        if not (text := text.strip()):
            return
        if self.items and self.items[-1] is None:
            self.items[-1] = self._add(Block("item", text, line, level=level))
        elif level and not self.items and "\n" not in text.plain:
            self._add(Block("heading", text, line, level=level))
        else:
            self._add(Block("paragraph", text, line))

    def _parent(self) -> Block | None:
        return next((item for item in reversed(self.items) if item), self.lead_in) if self.items else None

    def _add(self, block: Block) -> Block:
        block.parent = self._parent()
        block.quoted = self.quotes[-1] if self.quotes else ""
        self.blocks.append(block)
        return block


def _unpack(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def _leads_in(paragraph: Block, list_line: int) -> bool:
    text = paragraph.text
    return text.plain.endswith(":") or bool(text.whole("link", "strong")) or paragraph.last_line + 1 == list_line


def _joined_spans(cells: list[Text]) -> tuple[Span, ...]:
    offsets = accumulate((len(cell.plain) + len(" | ") for cell in cells), initial=0)
    pairs = zip(cells, offsets, strict=False)
    return tuple(s._replace(start=s.start + at, end=s.end + at) for cell, at in pairs for s in cell.spans)
