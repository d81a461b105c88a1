"""Reads a daily note's path by the format that its owner chose, which is written in moment.js's tokens."""

import re
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache

from erstwhile_extractors.dates.calendar import DailyFormat, DateOrder
from erstwhile_extractors.dates.languages import WORD, month_named

_TOKEN = re.compile(r"\[[^\[\]]*\]|\\.|[MDwWQd]o|([YMDdgGwWQEeHhmsAa])\1*|.", re.DOTALL)
# Nothing here gives back what it has matched, so no format can make a match slow.
_NUMBER, _NAME = r"\d{1,2}+", rf"(?>{WORD})\.?"
_ORDINAL = rf"{_NUMBER}(?:st|nd|rd|th|er|[.ºe])?+"
_PARTS = {
    **dict.fromkeys(("YYYY", "Y"), ("year", r"\d{4}")),
    "YY": ("short year", r"\d\d"),
    **dict.fromkeys(("MMM", "MMMM"), ("month name", _NAME)),
    **dict.fromkeys(("M", "MM"), ("month", _NUMBER)),
    **dict.fromkeys(("D", "DD"), ("day", _NUMBER)),
    "Mo": ("month", _ORDINAL),
    "Do": ("day", _ORDINAL),
    **dict.fromkeys(("DDD", "DDDD"), ("day of year", r"\d{1,3}+")),
    # The rest add nothing to the day.
    **dict.fromkeys(("gggg", "GGGG"), ("", r"\d{4}")),
    **dict.fromkeys(("dd", "ddd", "dddd", "A", "a"), ("", rf"(?>[^\W\d_]+(?:-feira)?|{WORD})\.?")),
    **dict.fromkeys(("d", "e", "E", "Q"), ("", r"\d")),
    **dict.fromkeys(("gg", "GG", "w", "ww", "W", "WW", "H", "HH", "h", "hh", "m", "mm", "s", "ss"), ("", _NUMBER)),
    **dict.fromkeys(("wo", "Wo", "Qo", "do"), ("", _ORDINAL)),
}


def day_named_by(path: str, formats: tuple[DailyFormat, ...]) -> date | None:
    """The day of the daily note at a path, given without its suffix. None if no format fits it."""
    for folder, written in formats:
        if folder and not path.casefold().startswith(f"{folder.casefold()}/"):
            continue
        for tokens in (written, written.rpartition("/")[2]):  # the folders may have been arranged otherwise since
            pattern, parts = _compiled(tokens)
            if match := pattern.search(path):
                with suppress(KeyError, ValueError, OverflowError):
                    return _day(dict(zip(parts, match.groups(), strict=True)))
    return None


def order_of(formats: tuple[DailyFormat, ...]) -> DateOrder | None:
    """The order of day and month in the formats that begin with those in digits, if they all agree."""
    names = (name for _, written in formats for name in (written, written.rpartition("/")[2]))
    openings = {tuple(filter(None, _compiled(name)[1]))[:2] for name in names}
    day_first, month_first = ("day", "month") in openings, ("month", "day") in openings
    return None if day_first == month_first else "dmy" if day_first else "mdy"


@lru_cache(maxsize=32)
def _compiled(written: str) -> tuple[re.Pattern[str], list[str]]:
    """A format's pattern, and what each of its groups holds."""
    tokens = [match[0] for match in _TOKEN.finditer(written)]
    pieces = (f"({_PARTS[token][1]})" if token in _PARTS else re.escape(token.strip("[]\\")) for token in tokens)
    parts = [_PARTS[token][0] for token in tokens if token in _PARTS]
    return re.compile(rf"(?:^|/){''.join(pieces)}$", re.IGNORECASE), parts


def _day(parts: dict[str, str]) -> date:
    numbers = {part: int(digits[0]) for part, text in parts.items() if (digits := re.match(r"\d+", text))}
    year = numbers.get("year") or numbers["short year"] + (2000 if numbers["short year"] < 69 else 1900)
    if "day" not in numbers:
        return date(year, 1, 1) + timedelta(days=numbers["day of year"] - 1)
    return date(year, numbers.get("month") or month_named(parts["month name"].rstrip(".")) or 0, numbers["day"])
