"""Removes `<private>` text. This runs before anything is parsed, stored or logged."""

import re
from typing import NamedTuple

MARK = "⟦private⟧"

# An opener counts even before its ">" is typed. `<private-key>` and `<private/>` are other tags.
_TAG = re.compile(
    r"<\s{0,20}(?:(?P<closer>/\s{0,20}private\s{0,20}\\?>)|private(?=[\s>]|\\>|$)(?:[^<>\n]{0,500}>)?)", re.IGNORECASE
)


class Redacted(NamedTuple):
    """A text with its `<private>` parts replaced by `MARK`, and the parts that were removed."""

    text: str  # with as many lines as before, so that line numbers stay true
    hidden: tuple[str, ...]  # never to be stored
    unclosed_line: int | None


def redact(text: str) -> Redacted:
    """Removes the `<private>` parts of a text. A tag that is never closed hides all the rest."""
    kept: list[str] = []
    hidden: list[str] = []
    depth = start = position = 0
    for tag in _TAG.finditer(text):
        if not tag["closer"]:
            start = start if depth else tag.start()
            depth += 1
        elif depth and (depth := depth - 1) == 0:
            hidden.append(text[start : tag.end()])
            kept += text[position:start], _blank(hidden[-1])
            position = tag.end()
    if depth:
        hidden.append(text[start:])
        kept += text[position:start], _blank(hidden[-1])
        position = len(text)
    unclosed_line = text.count("\n", 0, start) + 1 if depth else None
    return Redacted("".join(kept) + text[position:], tuple(map(without_tags, hidden)), unclosed_line)


def without_tags(text: str) -> str:
    """Removes the `<private>` tags themselves, and keeps the text between them."""
    return _TAG.sub(lambda tag: "\n" * tag[0].count("\n"), text)


def _blank(span: str) -> str:
    # Both ends are marked: what is left of a line must not be read as if it were whole.
    breaks = span.count("\n")
    return MARK + "\n" * breaks + (MARK if breaks and not span.endswith("\n") else "")
