"""The README and the docs as a markdown reader sees them: their examples, tables, links and headings."""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(file.relative_to(ROOT).as_posix() for file in (ROOT / "docs").rglob("*.md"))]


@dataclass
class Block:
    """A code block. If the paragraph above ends in "`NAME`:", it is the text of that file."""

    line: int
    anchor: str
    language: str
    text: str
    file: str | None


@dataclass
class Table:
    line: int
    rows: list[list[str]] = field(default_factory=list)  # as markdown, with the head first


@dataclass
class Page:
    parts: list[Block | Table] = field(default_factory=list)
    anchors: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    spans: list[str] = field(default_factory=list)  # of inline code
    html: list[str] = field(default_factory=list)


@cache
def page_named(name):
    return read_page((ROOT / name).read_text("utf-8"))


def read_page(text):
    page, tokens = Page(), MarkdownIt("commonmark").enable("table").parse(text)
    for number, token in enumerate(tokens):
        if token.type in ("fence", "code_block"):
            above = tokens[number - 2].content if tokens[number - 1].type == "paragraph_close" else ""
            file = re.search(r"`([^`]+\.(?:md|toml))`:$", above.replace("\n", " "))
            anchor = page.anchors[-1] if page.anchors else ""
            page.parts.append(Block(token.map[0] + 1, anchor, token.info, token.content, file and file[1]))
        elif token.type == "table_open":
            page.parts.append(Table(token.map[0] + 1))
        elif token.type == "tr_open":
            page.parts[-1].rows.append([])
        elif token.type == "html_block":
            page.html.append(token.content)
        elif token.type == "inline":
            _read_inline(page, token, inside=tokens[number - 1].type)
    page.links += [link for html in page.html for link in re.findall(r'(?:src|href)="([^"]+)"', html)]
    return page


def _read_inline(page, token, inside):
    page.links += [child.attrs[key] for child in token.children for key in ("href", "src") if key in child.attrs]
    page.spans += [child.content for child in token.children if child.type == "code_inline"]
    page.html += [child.content for child in token.children if child.type == "html_inline"]
    if inside in ("th_open", "td_open"):
        page.parts[-1].rows[-1].append(token.content)
    elif inside == "heading_open":  # GitHub's way of naming an anchor
        words = "".join(child.content for child in token.children)
        anchor = re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-")
        repeats = sum(bool(re.fullmatch(rf"{anchor}(-\d+)?", taken)) for taken in page.anchors)
        page.anchors.append(f"{anchor}-{repeats}" if anchor in page.anchors else anchor)
