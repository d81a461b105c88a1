"""Checks what callers pass to the memory verbs."""

import math
import re
from datetime import datetime

from erstwhile.core.arguments import Time, read_text
from erstwhile_extractors.markdown.private import MARK, redact
from erstwhile_graph.errors import InvalidArgumentError, ProvenanceError
from erstwhile_graph.markdown_text import on_one_line, printable
from erstwhile_graph.times import SECONDS_IN, Instant, instant_of

LONGEST_FACT = 10_000
_LONGEST_PROVENANCE = 500
_LONGEST_NAME = 300
_TTL = re.compile(r"([0-9]{1,9}) ?(s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?|w|weeks?)", re.IGNORECASE)
_TTL_REMEDY = "Write it as 30d, 12h or 45m, or as a time such as 2030-01-31T09:00:00Z."


def read_fact(value: str, name: str = "fact") -> str:
    if not isinstance(value, str) or not (text := printable(value)).strip():
        raise InvalidArgumentError(f"`{name}` must be text that is not blank.", "Say it in a sentence.")
    if len(text) > LONGEST_FACT:
        message = f"`{name}` is longer than {LONGEST_FACT:,} characters."
        raise InvalidArgumentError(message, "Say one thing at a time, or write a note.")
    return text


def read_provenance(value: str) -> str:
    remedy = "Say where the fact comes from, such as “the user, in chat” or a file's path."
    if not isinstance(value, str) or len(value) > _LONGEST_PROVENANCE:
        raise InvalidArgumentError(f"`provenance` must be text of at most {_LONGEST_PROVENANCE} characters.", remedy)
    if not (text := on_one_line(value)):
        raise ProvenanceError("`provenance` is blank.", remedy)
    return text


def read_name(name: str, value: str | None) -> str:
    """Empty if it was left out."""
    if value is None or (isinstance(value, str) and not on_one_line(value)):
        return ""
    text = on_one_line(read_text(name, value))
    if len(text) > _LONGEST_NAME:
        raise InvalidArgumentError(f"`{name}` is longer than {_LONGEST_NAME} characters.", "Put the rest in `fact`.")
    if redact(text).hidden or MARK in text:
        raise InvalidArgumentError(f"`{name}` cannot be private in part.", "Set `visibility` to private instead.")
    return text


def read_ttl(value: Time | None, now: Instant) -> Instant | None:
    if value is None:
        return None
    text = str(value).strip()
    try:
        if span := _TTL.fullmatch(text):
            expires = now + int(span[1]) * SECONDS_IN[span[2][0].lower()] * 1_000_000
        elif re.match(r"\d{4}-\d\d-\d\d", text):
            expires = instant_of(datetime.fromisoformat(text.upper()))
        else:
            raise ValueError(text)
    except (ValueError, OverflowError) as error:
        raise InvalidArgumentError(f"`ttl` “{text[:80]}” cannot be read.", _TTL_REMEDY) from error
    if not instant_of(datetime(2, 1, 1)) < expires < instant_of(datetime(9999, 1, 1)):  # noqa: DTZ001
        raise InvalidArgumentError("`ttl` is at the end of the calendar.", "Leave it out for a fact that stays.")
    return expires


def read_count(name: str, value: float | None) -> int | None:
    """The protocol has these as numbers, and ignores one that is not above zero."""
    if value is not None and (
        isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value)
    ):
        raise InvalidArgumentError(f"`{name}` is {str(value)[:80]}.", "Give a whole number.")
    return max(1, min(int(value), 2**31)) if value is not None and value > 0 else None


def read_names(value: str | list[str] | None, most: int) -> list[str]:
    names = value.split(",") if isinstance(value, str) else [] if value is None else value
    if not isinstance(names, list | tuple):
        raise InvalidArgumentError("`entities` must be names.", "Put commas between them.")
    return list(dict.fromkeys(filter(None, (read_name("entities", name) for name in names))))[:most]
