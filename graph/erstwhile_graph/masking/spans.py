"""Places in a text, and the patterns that find them."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

MASK = "[REDACTED]"  # the checker of prose takes it for a blank

Span = tuple[int, int]
Cue = tuple[int, str]  # where it starts, and the word in lower case
regex = cache(re.compile)  # patterns are compiled on first use, and most notes need few of them


def moved(spans: Iterable[Span], by: int) -> Iterator[Span]:
    """The spans, shifted by some characters."""
    return ((start + by, end + by) for start, end in spans)


def line_end(text: str, at: int) -> int:
    """Where the line that holds this position ends."""
    return end if (end := text.find("\n", at)) >= 0 else len(text)


def lines_after(text: str, end: int) -> Iterator[tuple[int, str]]:
    """The start and the text of each line after the one that ends at `end`."""
    while (start := end + 1) < len(text):
        end = line_end(text, start)
        yield start, text[start:end]
