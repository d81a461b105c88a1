"""Turns a caller's words into text for one of Erstwhile's own lines."""

import json
from collections.abc import Callable

from erstwhile.core.utf8 import without_surrogates
from erstwhile_extractors.markdown.private import MARK, redact


def keeping_private(text: str, escape: Callable[[str], str]) -> str:
    """Escapes text for a line of markdown, but keeps its `<private>` tags working."""
    redacted = redact(text.replace(MARK, "").replace("\n", "\v"))  # so that a span of lines leaves one mark
    first, *rest = (part.replace("\v", "\n") for part in redacted.text.split(MARK))
    hidden = (escape(span.replace("\v", "\n")) for span in redacted.hidden)
    pieces = (f"<private>{span}</private>{escape(shown)}" for span, shown in zip(hidden, rest, strict=True))
    return escape(first) + "".join(pieces)


def yaml_text(value: str) -> str:
    """A value for the frontmatter. `<` is escaped, since it could open a `<private>` tag."""
    return json.dumps(without_surrogates(value), ensure_ascii=False).replace("<", "\\u003c")
