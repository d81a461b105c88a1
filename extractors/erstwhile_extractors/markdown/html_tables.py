"""Reads the rows of HTML tables, which wikis export and people write where a cell needs several lines."""

from contextlib import suppress
from dataclasses import dataclass, field
from html.parser import HTMLParser

from erstwhile_extractors.markdown.text import Span, Text, file_link_target

_MUTING = ("del", "s", "strike", "pre", "script", "style")
_WIDEST = 100  # columns


@dataclass(slots=True)
class HtmlRow:
    """One row, with its lines counted from 1."""

    line: int
    last_line: int
    cells: list[Text] = field(default_factory=list)
    is_head: bool = True  # it has only <th>


def html_tables(source: str, path: str) -> list[list[HtmlRow]]:
    """The tables in some HTML, each with rows of one width. A table inside another is left out."""
    parser = _Parser(path)
    with suppress(AssertionError):  # how the parser refuses a malformed <![…
        parser.feed(source)
    tables = [rows for table in parser.tables if (rows := [row for row in table if row.cells])]
    for rows in tables:
        width = max(len(row.cells) for row in rows)
        for row in rows:
            row.cells += [Text("")] * (width - len(row.cells))
    return tables


class _Parser(HTMLParser):
    def __init__(self, path: str) -> None:
        super().__init__()
        self.path = path
        self.tables: list[list[HtmlRow]] = []
        self.depth = self.muted = 0
        self.cell: dict[str, str | None] | None = None  # the attributes of the open cell
        self.words = ""
        self.links: list[Span] = []
        self.hanging: dict[int, tuple[int, Text]] = {}  # by column: the rows that a cell reaches down to, and its text

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.muted += tag in _MUTING
        if tag == "table":
            self.depth += 1
            if self.depth == 1:
                self.tables.append([])
                self.hanging = {}
        elif self.depth != 1:
            return
        elif tag == "tr":
            self._close_cell()
            self.tables[-1].append(HtmlRow(self.getpos()[0], self.getpos()[0]))
            self._fill_from_above()
        elif tag in ("td", "th") and self.tables[-1]:
            self._close_cell()
            self.cell, self.words, self.links = dict(attrs), "", []
            self.tables[-1][-1].is_head &= tag == "th"
        elif tag in ("br", "li", "p") and self.words.strip() and not self.words.endswith("; "):
            self.words = self.words.rstrip() + "; "
        elif tag == "a":
            target = file_link_target(dict(attrs).get("href") or "", self.path)
            self.links.append(Span(len(self.words), 0, "link" if target else "url", target))

    def handle_endtag(self, tag: str) -> None:
        self.muted = max(0, self.muted - (tag in _MUTING))
        if self.depth == 1 and tag in ("td", "th", "tr", "table"):
            self._close_cell()
        elif tag == "a" and self.links and not self.links[-1].end:
            self.links[-1] = self.links[-1]._replace(end=len(self.words.rstrip()))
        self.depth = max(0, self.depth - (tag == "table"))

    def handle_data(self, data: str) -> None:
        if self.cell is not None and self.depth == 1 and not self.muted:
            gap = " " if data[:1].isspace() and not self.words.endswith(" ") else ""
            self.words += gap + "".join(f"{word} " for word in data.split())
            if not data[-1:].isspace():
                self.words = self.words.removesuffix(" ")

    def _close_cell(self) -> None:
        if self.cell is None:
            return
        rows, text = self.tables[-1], Text(self.words, tuple(s for s in self.links if s.end > s.start)).strip(";")
        row = rows[-1]
        self.hanging[len(row.cells)] = len(rows) + _count(self.cell.get("rowspan")) - 1, text
        row.cells += [text] + [Text("")] * (_count(self.cell.get("colspan")) - 1)
        del row.cells[_WIDEST:]
        row.last_line, self.cell = self.getpos()[0], None
        self._fill_from_above()

    def _fill_from_above(self) -> None:
        rows = self.tables[-1]
        cells = rows[-1].cells
        while len(cells) < _WIDEST and (above := self.hanging.get(len(cells))) and above[0] >= len(rows):
            cells.append(above[1])


def _count(attribute: str | None) -> int:
    return max(1, int(attribute)) if attribute and attribute.isdecimal() and len(attribute) < 4 else 1
