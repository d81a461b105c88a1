"""Turns a caller's words into text for one of Erstwhile's own lines."""

from collections.abc import Callable

from erstwhile_extractors.markdown.private import MARK, redact


def keeping_private(text: str, escape: Callable[[str], str]) -> str:
    """Escapes text for a line of markdown, but keeps its `<private>` tags working."""
    redacted = redact(text.replace(MARK, "").replace("\n", "\v"))  # so that a span of lines leaves one mark
    first, *rest = (part.replace("\v", "\n") for part in redacted.text.split(MARK))
    hidden = (escape(span.replace("\v", "\n")) for span in redacted.hidden)
    pieces = (f"<private>{span}</private>{escape(shown)}" for span, shown in zip(hidden, rest, strict=True))
    return escape(first) + "".join(pieces)
