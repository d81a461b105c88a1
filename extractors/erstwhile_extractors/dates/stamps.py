"""Finds the dates that programs stamp on a note: in its path, or as a number."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import PurePosixPath

from erstwhile_extractors.dates.calendar import DateContext, DateOrder
from erstwhile_extractors.dates.english import WEEKDAY_NAME, WEEKDAYS
from erstwhile_extractors.dates.languages import in_ascii_digits, is_shared_month, is_weekday, month_named
from erstwhile_extractors.dates.mentions import Mention, find_dates, mention_at
from erstwhile_graph.times import day_of

_EPOCH = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")  # seconds or milliseconds, from 2001 to 2033
_COMPACT = re.compile(r"(?<!\d)([12]\d{3})([01]\d)([0-3]\d)(?:T?\d{4}(?:\d\d)?)?(?!\d)")
_SPACED = re.compile(r"(?<!\d)(?:[12]\d{3} [01]\d [0-3]\d|[0-3]\d [0-3]\d [12]\d{3})(?!\d)")
_DATED_FOLDERS = re.compile(r"(?:^|/)([12]\d{3})[/-]([01]\d)(?:[ ._-]+[^\W\d_]+)?/([0-3]\d)(?![\d._-]\d|\d)")
_NAMED_MONTH = re.compile(r"(?:^|/)([12]\d{3})/([^\W\d_]{3,12})/([0-3]?\d)[ ._-](?!\d)")
_DAY_AND_MONTH = re.compile(r"[^\W\d_]*[ ,-]*([0-3]\d)[ ._-]([0-3]\d)(?![._-]?\d)")
_WEEKDAY = re.compile(rf"(?<![a-z]){WEEKDAY_NAME}(?![a-z])", re.IGNORECASE)
_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy")


def spelled_out(value: str) -> str:
    """A value as an ISO date if it is a Unix time or a run of digits such as `202503041030`, or else as it is."""
    if epoch := _EPOCH.fullmatch(value):
        return datetime.fromtimestamp(int(epoch[1]), UTC).isoformat()
    return _COMPACT.sub(r"\1-\2-\3", value)


@lru_cache(maxsize=4096)  # each note is read for search too, and in each of its revisions
def date_in_path(path: str, is_in_a_log: bool) -> Mention | None:
    """The date in a note's name or folders. `is_in_a_log` says that its folder holds journals or meetings."""
    path = in_ascii_digits(path)
    file = PurePosixPath(path)
    stamp = _SPACED.sub(lambda day: day[0].replace(" ", "-"), _COMPACT.sub(r"\1-\2-\3", file.stem))
    in_folders = ["-".join(match.groups()) for match in _DATED_FOLDERS.finditer(path)]
    in_folders += [f"{day} {month} {year}" for year, month, day in _NAMED_MONTH.findall(path)]
    for text in (stamp, *in_folders, *reversed(file.parent.parts), *_with_year_of_folder(file, is_in_a_log)):
        # "2025-03-04-1200" is a day and a time, and "Q3 2024 review" is a page about a period.
        spaced = re.sub(r"(?<=\d{4}-\d\d-\d\d)[-T](?=\d{4}|\d\d[-.]\d\d)", " ", text.replace("_", "-"))
        for mention in find_dates(spaced):
            whole_period = text == stamp and len(mention.words) == len(text) and not mention.weak
            if mention.has_year and (mention.is_calendar_day or whole_period) and _is_plausible(mention):
                return _settled(mention, file)
    return None


def is_only_a_day(name: str) -> bool:
    """Whether a name holds nothing but numbers and a weekday."""
    words = re.findall(r"\d+|[^\W\d_]+", name)
    return all(word.isdigit() or _WEEKDAY.fullmatch(word) or is_weekday(word) for word in words)


def _with_year_of_folder(file: PurePosixPath, is_in_a_log: bool) -> Iterator[str]:
    """Two numbers are a day only in a log, or with at most a weekday beside them: `2026/01-02 Intro.md` may be none."""
    pair = _DAY_AND_MONTH.match(file.stem)
    for year in (part for part in file.parent.parts if re.fullmatch(r"[12]\d{3}", part)):
        if pair and (is_in_a_log or is_only_a_day(file.stem)):
            yield f"{pair[1]}-{pair[2]}-{year}"
        yield f"{file.stem} {year}"


def _is_plausible(mention: Mention) -> bool:
    """Whether a date in a path is real. A serial number may look like one, and is not reported as a bad date."""
    when = mention.read_or_none(DateContext(order="dmy"))
    return is_shared_month(mention.parts.get("month", "")) or (when is not None and when >= "1900")


def _settled(mention: Mention, file: PurePosixPath) -> Mention:
    """A weekday in the name, or a folder for the month, may tell 3 April from 4 March."""
    if "first" not in mention.parts:
        return mention
    days = {day_of(when) for order in _ORDERS if (when := mention.read_or_none(DateContext(order=order)))}
    if weekday := _WEEKDAY.search(file.stem):
        days = {day for day in days if WEEKDAYS[day.weekday()] == weekday[0][:3].lower()}
    folder = re.fullmatch(r"(?:\d{4}-)?(\d\d)\D*|(\D+)", file.parent.name)
    if folder and re.search(r"[12]\d{3}", str(file.parent)):
        month = int(folder[1]) if folder[1] else month_named(folder[2])
        days = {day for day in days if month in (None, day.month)}
    return (len(days) == 1 and mention_at(days.pop().isoformat())) or mention
