"""A note's lines as they are on disk and as the indexer sees them, and the headings among them."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from erstwhile.core.writing.digest_marks import without_digests
from erstwhile_extractors.markdown.comments import without_comments
from erstwhile_extractors.markdown.private import redact
from erstwhile_graph.masking.secrets import mask_secrets

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class Heading(NamedTuple):
    first: int  # lines count from 0 here
    body: int  # the line after it
    level: int
    name: str  # without markup, case or spacing


class Layout:
    def __init__(self, text: str) -> None:
        self.lines: list[str] = _LINE.findall(text)  # each with its own ending
        whole = "\n".join(line.rstrip("\r\n") for line in self.lines).encode(errors="replace").decode()
        self._whole = unicodedata.normalize("NFC", whole)
        self._redacted = redact(self._whole).text

    @property
    def line_end(self) -> str:
        endings = Counter(line[len(line.rstrip("\r\n")) :] for line in self.lines)
        return max(("\n", "\r\n", "\r"), key=endings.__getitem__)

    @cached_property
    def read(self) -> list[str]:
        """Each line without its private parts and comments. The frontmatter is blank."""
        from erstwhile_extractors.markdown.frontmatter import read_frontmatter

        text = without_digests(self._redacted)
        front = read_frontmatter(text).line_count
        body = without_comments("\n".join(text.split("\n")[front:])).split("\n")
        return ([""] * front + body + [""] * len(self.lines))[: len(self.lines)]

    @cached_property
    def private_lines(self) -> set[int]:
        return self._lines_unlike(self._redacted)

    @cached_property
    def hidden_lines(self) -> set[int]:
        """Those that an agent is not shown whole, and so could not write back."""
        return self._lines_unlike(mask_secrets(self._redacted))

    def _lines_unlike(self, text: str) -> set[int]:
        pairs = zip(self._whole.split("\n"), text.split("\n"), strict=True)
        return {number for number, (whole, shown) in enumerate(pairs) if whole != shown}

    @cached_property
    def headings(self) -> list[Heading]:
        """One in a list, a quote, code or a comment divides nothing."""
        from pyromark import Markdown  # no query pays for importing it

        source = "\n".join(self.read)
        starts = list(accumulate(len(line.encode()) + 1 for line in self.read))
        found, depth, words = [], 0, ""
        for event, extent in Markdown().events_with_range(source):
            match event:
                case {"Start": _}:
                    depth, words = depth + 1, words if depth else ""
                case {"Text": str(text)} | {"Code": str(text)}:
                    words += text
                case {"End": {"Heading": level}} if depth == 1:
                    first, last = (bisect_right(starts, at) for at in (extent["start"], extent["end"] - 1))
                    found.append(Heading(first, last + 1, int(str(level)[1]), " ".join(words.casefold().split())))
                    depth -= 1
                case {"End": _}:
                    depth -= 1
        return found
