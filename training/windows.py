"""The package's windows of a note, and how a label refers to one."""

from collections.abc import Iterator
from hashlib import blake2b

from erstwhile_extractors.fields.extractor import read_fields
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.outline import read_outline
from erstwhile_extractors.note.parsing import parse_note
from erstwhile_extractors.prose.windows import Window, windows_in


def windows_of(path: str, text: str) -> Iterator[Window]:
    """The windows of all that a note's fields leave to be read as prose."""
    note = parse_note(path, text)
    outline = read_outline(note)
    return windows_in(note, outline, read_fields(Claims(note), outline))


def words_of(window: Window) -> str:
    """All that a label may copy from."""
    return " ¶ ".join([*window.context, window.before, window.text])


def pointer_of(window: Window) -> str:
    """Its first line and a digest, which find it again in its note without holding its text."""
    return f"{window.lines[0]} {blake2b(words_of(window).encode(), digest_size=3).hexdigest()}"
