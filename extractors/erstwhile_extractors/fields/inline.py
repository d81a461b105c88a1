"""Dataview's bracketed fields: `[key:: value]` and `(key:: value)`."""

import re
from collections.abc import Iterator

from erstwhile_extractors.markdown.text import Text

_OPENING = re.compile(r"([\[(])([^\[\]():\n]{1,60}?) ?:: *")
_LONGEST = 500


def inline_fields(text: Text) -> list[tuple[str, Text]]:
    """The key and the value of each bracketed field in a text."""
    return [(opening[2], text.cut(opening.end(), end)) for opening, end in _find(text)]


def without_inline_fields(text: Text) -> Text:
    """The text with its bracketed fields cut out."""
    for opening, end in reversed(list(_find(text))):
        text = text.without(opening.start(), end + 1)
    return text.strip()


def _find(text: Text) -> Iterator[tuple[re.Match[str], int]]:
    reached = 0
    for opening in text.find_all(_OPENING) if "::" in text.plain else ():
        if opening.start() < reached:
            continue
        opener, depth = opening[1], 1
        closer = "]" if opener == "[" else ")"
        for offset, character in enumerate(text.plain[opening.end() : opening.end() + _LONGEST], opening.end()):
            depth += (character == opener) - (character == closer)
            if depth == 0:
                reached = offset
                yield opening, offset
                break
