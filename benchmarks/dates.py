"""Scores the date reader on sentences that hold one date or range: `{text, reference, start, end}`.

The reader gets `text` alone, and the date context of a note whose frontmatter is `date: <reference>`.

1. `period_at` is tried at the start of each word, as it is in prose, and the first phrase that has a date is taken.
   If there is none, the first mention that `find_dates` gives is taken, as it is in a file name.
2. No tense is known, so a date with no year is the nearest one, and "later" counts from the note's day. In prose the
   verb decides both.
3. A single date runs from its first day to the day after its last, at the precision that it was read with. A range
   runs from its start to where a fact with that end would close. An open end is a miss.

A case is right only if both days equal `start` and `end`, which is exclusive.
"""

import re
from datetime import timedelta

from scoring import Row, Score, ratio

from erstwhile_extractors.dates.mentions import find_dates
from erstwhile_extractors.dates.periods import PeriodPhrase, period_at
from erstwhile_extractors.note.parsing import parse_note
from erstwhile_graph.times import closing_of, datetime_of, day_of, end_of, is_coarse


def score_dates(rows: list[Row]) -> Score:
    misses = [
        f"{row['text']!r} on {row['reference']}: {row['start']} to {row['end']} got {got}"
        for row in rows
        if (got := days_in(row["text"], row["reference"])) != (row["start"], row["end"])
    ]
    return Score({"cases": len(rows), "accuracy": ratio(len(rows) - len(misses), len(rows))}, misses)


def days_in(text: str, reference: str) -> tuple[str, str] | None:
    note = parse_note("Note.md", f"---\ndate: {reference}\n---\n")
    if note.date is None:
        raise ValueError(f"the reference {reference!r} is not a date")
    if not (phrase := _first_phrase(text)):
        return None
    period = phrase.read(note.dates_at(note.date, 1), lambda mention, error: None)
    if period.at and not is_coarse(period.at):
        return str(day_of(period.at)), str(day_of(period.at) + timedelta(days=1))
    if period.at:
        return str(day_of(period.at)), str(datetime_of(end_of(period.at)).date())
    if period.since and period.until:
        return str(day_of(period.since)), str(datetime_of(closing_of(period.until)).date())
    return None


def _first_phrase(text: str) -> PeriodPhrase | None:
    for word in re.finditer(r"\w+(?:[-./]\w+)*", text):
        if (phrase := period_at(text, word.start())) and (phrase.at or phrase.since or phrase.until):
            return phrase
    return next((PeriodPhrase(mention.start, mention.end, at=mention) for mention in find_dates(text)), None)
