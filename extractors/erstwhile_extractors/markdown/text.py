"""A run of text without its markup, which still knows where its links and code were."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Literal, NamedTuple
from urllib.parse import unquote

from msgspec import Struct

from erstwhile_extractors.markdown.page_names import name_of_path
from erstwhile_extractors.markdown.private import MARK

_WIKILINK = re.compile(r"\[\[([^\[\]\n]{1,300})\]\]|\[([^\[\]\n]{1,300})\]\(([^()\n]{1,500})\)")
_NOTE_SUFFIX = re.compile(r"\.(?:mdx?|markdown)$", re.IGNORECASE)
_IN_LOGSEQ = re.compile(r"pages/[^/]+$|journals/\d{4}_")
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:|//", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"""\{\{ | \}\} | [<{]% | \$\{ | ^\{.*\}$ | \[REDACTED\]
    | (?<!\w\w)<[^\W\d][\w -]*>  # but not List<String>
    | (?:^|[\s`])\$?=\ ?(?:this\.|dv\.) | ^`\$?=[^=\d] | ^\$?=\ ?(?:[\[(]|[a-z]+\()  # Dataview's inline queries
    | \b(?:INPUT|VIEW)\[  # Meta Bind's
    """,
    re.VERBOSE,
)
_IN_A_FORGE = re.compile(r"https?://[^/]+/[^?#]+?/(?:blob|src/branch)/[^/]+/([^?#]+)")
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))  # all that `str.split` splits at


class Span(NamedTuple):
    """The place of a link, of code or of bold words in a `Text`."""

    start: int
    end: int
    kind: Literal["link", "url", "code", "strong"]
    target: str = ""  # the name of the page that a link leads to, or that an address in a repository may


class Text(Struct, frozen=True, gc=False):
    """Plain text, with the spans where its links, code and bold words were."""

    plain: str
    spans: tuple[Span, ...] = ()

    @classmethod
    def of_value(cls, value: str, source: str) -> "Text":
        """Parses a frontmatter value, in which links are the only markup. `source` is the note's path."""
        plain, spans, position, value = "", [], 0, value.replace("\t", " ")
        for link in _WIKILINK.finditer(value):
            destination, _, label = (link[1] or "").partition("|")
            target = wikilink_target(destination, source) if link[1] else file_link_target(link[3], source)
            plain += value[position : link.start()]
            shown = (link[2] or label).strip() or destination.strip()
            if shown:
                spans.append(Span(len(plain), len(plain) + len(shown), "link" if target else "url", target))
            plain, position = plain + shown, link.end()
        return cls(plain + value[position:], tuple(spans)).strip()

    def __bool__(self) -> bool:
        return bool(self.plain)

    @property
    def links(self) -> list[Span]:
        return [span for span in self.spans if span.kind == "link"]

    @property
    def name(self) -> str:
        """The page that it links to, if it is nothing but a link; otherwise its words."""
        link = self.whole("link")
        return link.target if link else " ".join(self.plain.split())

    def whole(self, *kinds: str) -> Span | None:
        """The span of one of these kinds that covers the whole text, if there is one."""
        for span in self.spans:
            if span.start == 0 and span.kind in kinds and span.end >= len(self.plain):
                return span
        return None

    def is_literal(self, offset: int) -> bool:
        """Whether punctuation here belongs to a link or to code, and so separates nothing."""
        return any(span.start <= offset < span.end for span in self.spans if span.kind != "strong")

    def cut(self, start: int, end: int | None = None) -> "Text":
        end = len(self.plain) if end is None else end
        if start == 0 and end == len(self.plain):
            return self
        spans = [
            Span(max(first, start) - start, min(last, end) - start, kind, target)
            for first, last, kind, target in self.spans
            if first < end and last > start
        ]
        return Text(self.plain[start:end], tuple(spans))

    def strip(self, characters: str = "") -> "Text":
        characters += _SPACES
        start, end = len(self.plain) - len(self.plain.lstrip(characters)), len(self.plain.rstrip(characters))
        for span in self.spans:  # the dot of [[Acme Inc.]] is part of its name
            if span.kind == "link" and self.plain[span.start : span.end].strip():
                start, end = min(start, span.start), max(end, span.end)
        return self if (start, end) == (0, len(self.plain)) else self.cut(start, max(start, end))

    def without(self, start: int, end: int) -> "Text":
        before, after = self.cut(0, start), self.cut(end)
        moved = (span._replace(start=span.start + start, end=span.end + start) for span in after.spans)
        return Text(before.plain + after.plain, (*before.spans, *moved))

    def find_all(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """The matches that start outside links and code."""
        return (match for match in pattern.finditer(self.plain) if not self.is_literal(match.start()))

    def find(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return next(self.find_all(pattern), None)

    def around(self, stretches: Iterable[tuple[int, int]]) -> list["Text"]:
        """What lies before, between and after the stretches, even where that is nothing."""
        edges = [0, *(edge for stretch in stretches for edge in stretch), len(self.plain)]
        return [self.cut(start, end).strip() for start, end in zip(edges[::2], edges[1::2], strict=True)]

    def split(self, separator: re.Pattern[str]) -> list["Text"]:
        return [part for part in self.around(match.span() for match in self.find_all(separator)) if part]


@lru_cache(maxsize=1024)
def wikilink_target(destination: str, source: str) -> str:
    """The name of the page that `[[destination]]` leads to, from the note at `source`."""
    page = re.split(r"#\^?(?=\S)", destination.rstrip("\\"))[0].strip()  # a table escapes the bar; `C#` keeps its sign
    if not page or _IN_LOGSEQ.match(source):
        return page  # there a slash marks a namespace, and elsewhere a folder
    return name_of_path(PurePosixPath(page if _NOTE_SUFFIX.search(page) else f"{page}.md"))


def file_link_target(destination: str, source: str) -> str:
    """The name of the page that a markdown link leads to, or "" if it leads to no note."""
    path = destination.strip("<> ").partition("#")[0]
    if _SCHEME.match(path) or _SCHEME.match(path := unquote(path)) or not _NOTE_SUFFIX.search(path):
        return ""
    parts: list[str] = []
    for part in (PurePosixPath(source).parent / path).parts:
        parts = parts[:-1] if part == ".." else [*parts, part]
    return name_of_path(PurePosixPath(*parts))


def address_target(address: str) -> str:
    """The name of the page at an address such as `https://…/blob/main/docs/a.md`, or "". It may be another vault's."""
    path = _IN_A_FORGE.match(address)
    return file_link_target(path[1], "") if path else ""


def is_placeholder(text: str) -> bool:
    """Whether a text holds a template's blank, such as `{{name}}`, a query, or the mark of private text."""
    return MARK in text or bool(_PLACEHOLDER.search(text))
