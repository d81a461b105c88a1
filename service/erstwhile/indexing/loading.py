"""Reads a note's file into the one form in which text is stored: composed Unicode, line feeds, nothing private."""

import os
import re
import unicodedata
from dataclasses import dataclass

from erstwhile.core.utf8 import decode, how_to_convert
from erstwhile.core.writing.digest_marks import without_digests
from erstwhile.indexing.scan import NoteFile, unreadable
from erstwhile_extractors.markdown.limits import MAX_NOTE_BYTES
from erstwhile_extractors.markdown.private import Redacted, redact, without_tags
from erstwhile_extractors.note.privacy import is_private
from erstwhile_graph.records import Problem
from erstwhile_graph.store.index_state import UNREAD_PRIVATE
from erstwhile_graph.store.log import digest_of
from erstwhile_graph.store.tombstones import Tombstones

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_READINGS = 4


@dataclass(frozen=True, slots=True)
class Loaded:
    """A note's text as it was read, split into what may be stored and what is private."""

    redacted: Redacted
    digest: str
    whole: str  # with its private text, to recognise a moved note by; never stored

    @property
    def has_private_text(self) -> bool:
        return bool(self.redacted.hidden) or is_private(self.whole)

    def with_text(self, text: str) -> "Loaded":
        return Loaded(self.redacted._replace(text=text), digest_of(text), self.whole)


def load(path: str, file: NoteFile) -> Loaded | Problem:
    """Reads a note's file. If it changes meanwhile it is read again, since half a note would end the other facts."""
    size, modified = file.size, file.modified_ns
    for _ in range(_READINGS):
        try:
            with open(file.location, "rb") as stream:
                data = stream.read(size + 1 if size <= MAX_NOTE_BYTES else 0)
                status = os.fstat(stream.fileno())
        except FileNotFoundError:
            break
        except OSError as error:
            return unreadable(path, error)
        if (status.st_size, status.st_mtime_ns) == (size, modified) and (len(data) == size or size > MAX_NOTE_BYTES):
            return loaded_from(path, data, size)
        size, modified = status.st_size, status.st_mtime_ns
    message = "It changed while it was read, so what was known from it is kept."
    return Problem(path, 1, "unreadable", message, "The next indexing reads it again.")


def admitted(path: str, loaded: Loaded, tombstones: Tombstones) -> Loaded | None:
    """The note without what was purged, or None if all of it was. Every text passes here on its way to the log."""
    spans = loaded.redacted.hidden
    # The log has these as the purge left them, and must redact that form too. The last span may be the unclosed one.
    if blanked := tuple(kept for span in spans if (kept := tombstones.scrubbed(span)) != span):
        loaded = Loaded(loaded.redacted._replace(hidden=(*blanked, *spans)), loaded.digest, loaded.whole)
    text = tombstones.without_purged(path, loaded.redacted.text)
    if text is None:
        return None
    return loaded if text == loaded.redacted.text else loaded.with_text(text)


def loaded_from(path: str, data: bytes, size: int = 0) -> Loaded | Problem:
    """Decodes and normalises a note's bytes. `size` is the file's, if `data` is not all of it."""
    if max(size, len(data)) > MAX_NOTE_BYTES:
        message = f"The note is larger than {MAX_NOTE_BYTES // 1_000_000} MB, so it was not read."
        return Problem(path, 1, "limit", message, "Split it, or add it to `ignore`.")
    try:
        text = decode(data)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        return _not_utf8(path, line, f"it has the byte 0x{error.object[error.start]:02X}", data)
    if "\0" in text and len(_CONTROL.findall(text, 0, 10_000)) > min(len(text), 10_000) // 50:
        return _not_utf8(path, 1, "it is full of zero bytes", data)
    text = text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")
    text = unicodedata.normalize("NFC", text)
    redacted = redact(text)
    redacted = redacted._replace(text=without_digests(redacted.text))
    return Loaded(redacted, digest_of(redacted.text), without_tags(text) if redacted.hidden else text)


def _not_utf8(path: str, line: int, cause: str, data: bytes) -> Problem:
    """The problem of a file that is not UTF-8. Its old facts are kept, so a privacy marker in it must still count."""
    # Markers are ASCII in every encoding.
    ascii_only = decode(re.sub(rb"[\x00\x80-\xff]", b"", data)).replace("\r\n", "\n")
    kind = UNREAD_PRIVATE if is_private(ascii_only) or redact(ascii_only).hidden else "encoding"
    message = f"Its encoding is not UTF-8 ({cause}), so it was not read. What was known from it is kept."
    return Problem(path, line, kind, message, how_to_convert(path))
