"""Checks what callers pass to a query, and reads times from dates, ISO text and phrases."""

import os
import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar, get_args

from erstwhile_extractors.dates.calendar import DateContext, DateOrder, Lean, UnreadableDateError
from erstwhile_graph.errors import InvalidArgumentError
from erstwhile_graph.times import (
    SECONDS_IN,
    Instant,
    When,
    datetime_of,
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
_LONGEST_NAME = 1000


def read_time(name: str, value: Time, edge: Literal["start", "end"], now: Instant, order: DateOrder | None) -> Instant:
    """A day, a month or a year is a period, and `edge` says which end of it is meant. The end is its last instant."""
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
        when = _period(text, now, order)
        start, end = start_of(when), end_of(when) - 1
    except (ValueError, OverflowError) as error:
        ambiguous = isinstance(error, UnreadableDateError) and error.kind == "ambiguous"
        cause = "could have its day or its month first" if ambiguous else "is not a time that can be read"
        raise InvalidArgumentError(f"`{name}` “{text[:80]}” {cause}.", _EXAMPLES) from error
    # "As of this year" does not mean next December.
    return start if edge == "start" else now if is_coarse(when) and start <= now < end else end


def read_when(name: str, value: Time, now: Instant, order: DateOrder | None) -> When:
    """A date that keeps the precision with which it was given."""
    start = read_time(name, value, "start", now, order)
    if start >= instant_of(date(date.max.year, 1, 1)) or start < instant_of(date.min):
        raise InvalidArgumentError(f"`{name}` is at the end of the calendar.", _EXAMPLES)
    if not isinstance(value, datetime):
        with suppress(ValueError):
            if (when := _period(str(value).strip(), now, order)).precision != "instant":
                return when
    return when_of(datetime_of(start))


def _period(text: str, now: Instant, order: DateOrder | None) -> When:
    from erstwhile_extractors.dates.mentions import mention_at

    if re.fullmatch(r"\d{4}(?:-\d\d-\d\d)?", text):
        return When(text)
    mention = mention_at(text)
    if not mention or mention.end != len(text):
        raise ValueError(text)
    return mention.read(DateContext(lambda: datetime_of(now).date(), order, Lean.PAST))


def read_text(name: str, value: str, if_blank: str = "It is required, so give one.") -> str:
    if not isinstance(value, str) or not value.strip() or len(value) > _LONGEST_NAME:
        remedy = "Give it as text." if not isinstance(value, str) else "Shorten it." if value.strip() else if_blank
        raise InvalidArgumentError(f"`{name}` must be text of 1 to {_LONGEST_NAME} characters.", remedy)
    text = value.strip().encode(errors="replace").decode()
    return text[2:-2].partition("|")[0] or text if text.startswith("[[") and text.endswith("]]") else text


def read_optional_text(name: str, value: str | None) -> str | None:
    return None if value is None else read_text(name, value, "Give one, or leave it out.")


def read_choice(name: str, value: _Choice, choices: Any) -> _Choice:
    if value not in get_args(choices):
        raise InvalidArgumentError(f"`{name}` is “{str(value)[:80]}”.", f"Use one of {', '.join(get_args(choices))}.")
    return value


def read_scope(value: str | None) -> str | None:
    """None is every scope."""
    return None if value == "*" else read_optional_text("scope", value)


def read_reason(value: str | None) -> str:
    if value is not None and (not isinstance(value, str) or len(value) > _LONGEST_NAME):
        raise InvalidArgumentError(f"`reason` must be text of at most {_LONGEST_NAME} characters.", "Shorten it.")
    return value or ""


def read_depth(value: int | None, default: int) -> int:
    if value is not None and (isinstance(value, bool) or not isinstance(value, int) or not 1 <= value <= DEEPEST):
        raise InvalidArgumentError(f"`depth` is {value!r}.", f"Give a whole number from 1 to {DEEPEST}.")
    return value or default


def read_confidence(value: float) -> float:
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
