"""Checks what callers pass to an operation. Each `read_` function gives the clean value, or says what is wrong."""

import math
import os
import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar, get_args

from erstwhile.core.utf8 import without_surrogates
from erstwhile_extractors.dates.calendar import DateContext, DateOrder, Lean, UnreadableDateError
from erstwhile_extractors.markdown.private import MARK, redact
from erstwhile_graph.errors import InvalidArgumentError, ProvenanceError
from erstwhile_graph.markdown_text import on_one_line, printable
from erstwhile_graph.times import (
    SECONDS_IN,
    Instant,
    When,
    datetime_of,
    day_of,
    end_of,
    instant_of,
    is_coarse,
    start_of,
    when_of,
)

Time: TypeAlias = date | datetime | str

_Choice = TypeVar("_Choice")

DEEPEST = 6

_EXAMPLES = "Write it as 2025-03-01, 2025-03, 2025-03-01T09:30Z, “yesterday” or “last March”."
_AGO = re.compile(r"(\d{1,4}) ?(m|mins?|minutes?|h|hours?|d|w)(?: ago)?", re.IGNORECASE)
_LONGEST_TEXT = 1000
_LONGEST_FACT = 10_000
_LONGEST_PROVENANCE = 500
_LONGEST_NAME = 300
_TTL = re.compile(r"([0-9]{1,9}) ?(s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?|w|weeks?)", re.IGNORECASE)
_TTL_REMEDY = "Write it as 30d, 12h or 45m, or as a time such as 2030-01-31T09:00:00Z."


def read_time(name: str, value: Time, edge: Literal["start", "end"], now: Instant, order: DateOrder | None) -> Instant:
    """The instant that a date, ISO text or a phrase such as "last March" stands for.

    A day, a month or a year is a period, and `edge` says whether its first or its last instant is meant.
    """
    if isinstance(value, datetime):
        return instant_of(value)
    if isinstance(value, int) and not isinstance(value, bool):
        value = str(value)  # a year
    if not isinstance(value, date | str):
        raise InvalidArgumentError(f"`{name}` is a {type(value).__name__}, not a time.", _EXAMPLES)
    text = value.isoformat() if isinstance(value, date) else value.strip()
    if text.casefold() == "now":
        return now
    if ago := _AGO.fullmatch(text):
        return now - int(ago[1]) * SECONDS_IN[ago[2][0].lower()] * 1_000_000
    try:
        if re.match(r"\d{4}-\d\d-\d\d[T ]\d", text):
            return instant_of(datetime.fromisoformat(text))
        when = _period(text, datetime_of(now).date(), order)
        start, end = start_of(when), end_of(when) - 1
    except (ValueError, OverflowError) as error:
        ambiguous = isinstance(error, UnreadableDateError) and error.kind == "ambiguous"
        cause = "could have its day or its month first" if ambiguous else "is not a time that can be read"
        raise InvalidArgumentError(f"`{name}` “{text[:80]}” {cause}.", _EXAMPLES) from error
    if edge == "start":
        return start
    return now if is_coarse(when) and start <= now < end else end  # "as of this year" is not next December


def read_when(name: str, value: Time, now: When, order: DateOrder | None) -> When:
    """A date that keeps the precision with which it was given. "Yesterday" counts from `now` in its own zone."""
    start = read_time(name, value, "start", start_of(now), order)
    if start >= instant_of(date(date.max.year, 1, 1)) or start < instant_of(date.min):
        raise InvalidArgumentError(f"`{name}` is at the end of the calendar.", _EXAMPLES)
    if not isinstance(value, datetime):
        with suppress(ValueError):
            if (when := _period(str(value).strip(), day_of(now), order)).precision != "instant":
                return when
    return when_of(datetime_of(start))


def _period(text: str, today: date, order: DateOrder | None) -> When:
    from erstwhile_extractors.dates.mentions import mention_at

    if re.fullmatch(r"\d{4}(?:-\d\d-\d\d)?", text):
        return When(text)
    mention = mention_at(text)
    if not mention or mention.end != len(text):
        raise ValueError(text)
    return mention.read(DateContext(lambda: today, order, Lean.PAST))


def read_text(name: str, value: str, if_blank: str = "It is required, so give one.") -> str:
    """Required text, trimmed. A `[[wikilink]]` gives its target."""
    if not isinstance(value, str) or not value.strip() or len(value) > _LONGEST_TEXT:
        remedy = "Give it as text." if not isinstance(value, str) else "Shorten it." if value.strip() else if_blank
        raise InvalidArgumentError(f"`{name}` must be text of 1 to {_LONGEST_TEXT} characters.", remedy)
    text = without_surrogates(value.strip())
    is_link = text.startswith("[[") and text.endswith("]]")
    return (text[2:-2].partition("|")[0] or text) if is_link else text


def read_optional_text(name: str, value: str | None) -> str | None:
    """As `read_text`, but it may be left out."""
    return None if value is None else read_text(name, value, "Give one, or leave it out.")


def read_choice(name: str, value: _Choice, choices: Any) -> _Choice:
    """One of the values of the `Literal` type `choices`."""
    if value not in get_args(choices):
        raise InvalidArgumentError(f"`{name}` is “{str(value)[:80]}”.", f"Use one of {', '.join(get_args(choices))}.")
    return value


def read_scope(value: str | None) -> str | None:
    """A scope's name, or None for every scope, which `*` means too."""
    return None if value == "*" else read_optional_text("scope", value)


def read_reason(value: str | None) -> str:
    """The reason for a decision, or empty text if none is given."""
    if value is not None and (not isinstance(value, str) or len(value) > _LONGEST_TEXT):
        raise InvalidArgumentError(f"`reason` must be text of at most {_LONGEST_TEXT} characters.", "Shorten it.")
    return value or ""


def read_depth(value: int | None) -> int | None:
    """How many links to follow from an entity."""
    if value is not None and (isinstance(value, bool) or not isinstance(value, int) or not 1 <= value <= DEEPEST):
        raise InvalidArgumentError(f"`depth` is {value!r}.", f"Give a whole number from 1 to {DEEPEST}.")
    return value


def read_confidence(value: float) -> float:
    """The least confidence that a fact must have, from 0 to 1."""
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise InvalidArgumentError(f"`min_confidence` is {value!r}.", "Give a number from 0 to 1.")
    return value


def read_place(root: Path, note: str | os.PathLike[str], line: int | None) -> tuple[str, int | None]:
    """A note's path within the vault, and the line that `line` or `NOTE:LINE` gives. No note is opened."""
    name = read_text("note", os.fspath(note) if isinstance(note, os.PathLike) else note)
    if line is None and (numbered := re.fullmatch(r"(.+):(\d{1,9})(?:-\d+)?", name)):
        name, line = numbered[1], int(numbered[2])
    if line is not None and (isinstance(line, bool) or not isinstance(line, int) or line < 1):
        raise InvalidArgumentError(f"`line` is {line!r}.", "Lines are counted from 1.")
    path = Path(os.path.normpath(root / name))
    if not path.is_relative_to(root):
        raise InvalidArgumentError(f"“{name[:200]}” is outside the vault.", "Give a path from the vault's folder.")
    return unicodedata.normalize("NFC", path.relative_to(root).as_posix()), line


def check_paging(limit: int | None, offset: int) -> None:
    """Refuses a `limit` below 1 or an `offset` below 0."""
    for name, value, least in (("limit", 1 if limit is None else limit, 1), ("offset", offset, 0)):
        if not isinstance(value, int) or not least <= value < 2**31:
            is_huge = isinstance(value, int) and value > least
            remedy = "Give a smaller number." if is_huge else f"Give a whole number of at least {least}."
            raise InvalidArgumentError(f"`{name}` is {value!r}.", remedy)


def path_of(name: str, value: str | os.PathLike[str]) -> Path:
    """The absolute path that the argument `name` gives, with `~` expanded."""
    text = os.fspath(value) if isinstance(value, str | os.PathLike) else ""
    if text in ("", "-") or "\0" in text:
        raise InvalidArgumentError(f"`{name}` is not the path of a file.", "Give one, such as notes.jsonl.")
    return Path(os.path.expanduser(text)).absolute()


def read_fact(value: str, name: str = "fact") -> str:
    """Free text, such as a fact or a question, without control characters."""
    if not isinstance(value, str) or not (text := printable(value)).strip():
        raise InvalidArgumentError(f"`{name}` must be text that is not blank.", "Say it in a sentence.")
    if len(text) > _LONGEST_FACT:
        message = f"`{name}` is longer than {_LONGEST_FACT:,} characters."
        raise InvalidArgumentError(message, "Say one thing at a time, or write a note.")
    return text


def read_provenance(value: str) -> str:
    """Where a remembered fact comes from, on one line."""
    remedy = "Say where the fact comes from, such as “the user, in chat” or a file's path."
    if not isinstance(value, str) or len(value) > _LONGEST_PROVENANCE:
        raise InvalidArgumentError(f"`provenance` must be text of at most {_LONGEST_PROVENANCE} characters.", remedy)
    if not (text := on_one_line(value)):
        raise ProvenanceError("`provenance` is blank.", remedy)
    return text


def read_name(name: str, value: str | None) -> str:
    """A short name on one line, with no private part. It is empty if it was left out."""
    if value is None or (isinstance(value, str) and not on_one_line(value)):
        return ""
    text = on_one_line(read_text(name, value))
    if len(text) > _LONGEST_NAME:
        raise InvalidArgumentError(f"`{name}` is longer than {_LONGEST_NAME} characters.", "Put the rest in `fact`.")
    if redact(text).hidden or MARK in text:
        raise InvalidArgumentError(f"`{name}` cannot be private in part.", "Set `visibility` to private instead.")
    return text


def read_ttl(value: Time | None, now: Instant) -> Instant | None:
    """The time of expiry that a duration such as `30d`, or an ISO time, gives."""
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
    """A limit or a budget. MEMORY_VERBS allows any number here, and one that is not above zero counts as none."""
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
        raise InvalidArgumentError(f"`{name}` is {str(value)[:80]}.", "Give a whole number.")
    return max(1, min(int(value), 2**31)) if value > 0 else None


def read_names(value: str | list[str] | None, most: int) -> list[str]:
    """The first `most` distinct names of a list, or of text with commas."""
    names = value.split(",") if isinstance(value, str) else [] if value is None else value
    if not isinstance(names, list | tuple):
        raise InvalidArgumentError("`entities` must be names.", "Put commas between them.")
    return list(dict.fromkeys(filter(None, (read_name("entities", name) for name in names))))[:most]
