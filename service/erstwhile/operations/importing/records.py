"""Reads what another program wrote: JSON in which any line may be broken, and text that may hold secrets."""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeAlias

from erstwhile.core.utf8 import decode, without_surrogates
from erstwhile.operations.importing.turns import Tally
from erstwhile_extractors.markdown.private import MARK, redact
from erstwhile_graph.markdown_text import LINE_BREAK
from erstwhile_graph.masking.secrets import mask_secrets
from erstwhile_graph.masking.spans import MASK
from erstwhile_graph.times import Instant, instant_of

Record: TypeAlias = dict[str, Any]

LONGEST_RECORD = 32_000_000  # bytes; a line with several pictures has some millions
_LAST = instant_of(datetime(9000, 1, 1, tzinfo=UTC))
_UNSEEN = re.compile(
    r"\x1b\[[0-?]{0,30}[@-~]|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff"
    r"\ufffe\uffff\U000e0000-\U000e007f]"
)
_MASKED_LINES = re.compile(rf"{re.escape(MASK)}(?:\n{re.escape(MASK)})+")  # a private key counts as one secret


def records_in(file: Path, tally: Tally, longest: int = LONGEST_RECORD) -> Iterator[Record]:
    """The objects in a file of JSON Lines, one in memory at a time. Broken and overlong lines are counted."""
    with file.open("rb") as stream:
        while line := stream.readline(longest):
            tally.on_read(len(line))
            if len(line) == longest:
                while line and not line.endswith(b"\n"):
                    line = stream.readline(1_000_000)
                    tally.on_read(len(line))
                tally.broken += 1
            elif not line.isspace() and (record := record_of(line, tally)) is not None:
                yield record


def record_of(data: object, tally: Tally) -> Record | None:
    """The JSON object in bytes or a text. Anything else is counted as broken, and gives None."""
    with suppress(ValueError, RecursionError):
        text = decode(data) if isinstance(data, bytes) else text_of(data)
        if isinstance(record := json.loads(text, strict=False), dict):
            return record
    tally.broken += 1
    return None


def text_of(value: object) -> str:
    """The value if it is a text, or else ""."""
    return value if isinstance(value, str) else ""


def key_of(value: object) -> str:
    """An id, as text that can be stored."""
    text = str(value) if type(value) is int else text_of(value)
    return without_surrogates(text[:200])


def object_of(value: object) -> Record:
    """The value if it is an object, or else an empty one."""
    return value if isinstance(value, dict) else {}


def objects_of(value: object) -> list[Record]:
    """The objects in a value that should be a list."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def texts_of(value: object) -> list[str]:
    """The texts in a value that should be a list."""
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def time_of(value: object) -> Instant | None:
    """The instant that ISO text or milliseconds since 1970 give. None for anything else."""
    with suppress(ValueError, OverflowError):
        if isinstance(value, int | float) and not isinstance(value, bool):
            at = int(value * 1000)
        else:
            at = instant_of(datetime.fromisoformat(text_of(value)))
        return at if 0 < at < _LAST else None
    return None


def time_or_last(value: object, last: Instant | None, file: Path) -> Instant:
    """A record's own time, or else that of the one before it, or else its file's."""
    return time_of(value) or last or time_of(file.stat().st_mtime * 1000) or 1


def scrub(text: str, tally: Tally | None = None) -> str:
    """The text without private spans, secrets and invisible characters, and with line feeds as its only breaks.

    An unclosed `<private>` takes the rest of this text, and no more.
    """
    tally = tally or Tally()
    redacted = redact(unicodedata.normalize("NFC", _UNSEEN.sub("", LINE_BREAK.sub("\n", text))))
    text = re.sub(rf"{MARK}(?:\n+{MARK})+", MARK, redacted.text) if redacted.hidden else redacted.text
    before = text.count(MASK)
    text = _MASKED_LINES.sub(MASK, mask_secrets(text))
    tally.private += len(redacted.hidden)
    tally.secrets += max(0, text.count(MASK) - before)
    return text.strip()
