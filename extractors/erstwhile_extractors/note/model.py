"""One parsed note: its name, its kind and its date."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from enum import Enum, auto
from functools import lru_cache
from pathlib import PurePosixPath

from erstwhile_extractors.dates.calendar import DateContext, Lean, UnreadableDateError
from erstwhile_extractors.dates.mentions import Mention
from erstwhile_extractors.lexicon.name_shapes import could_be_person, first_name_of
from erstwhile_extractors.lexicon.words import word_set
from erstwhile_extractors.markdown.blocks import Block
from erstwhile_extractors.markdown.frontmatter import Entry, Frontmatter
from erstwhile_extractors.markdown.page_names import is_generic, page_path
from erstwhile_extractors.note.sections import only_divides
from erstwhile_graph.model import DEFAULT_SCOPE, Flaw
from erstwhile_graph.names import ME, WE
from erstwhile_graph.predicates import Vocabulary
from erstwhile_graph.times import When, datetime_of, day_of, end_of, is_coarse, start_of

PEOPLE = word_set("person persons people contact contacts colleague colleagues friend friends family employee")
_OUTSIDERS = word_set("client clients customer customers vendor vendors company companies tool tools")
_SUBJECTS = PEOPLE | _OUTSIDERS | word_set("project projects service services team teams system systems product")
_ABOUT_RULES = re.compile(r"(?:policy|process|handbook|rules|principles)$", re.IGNORECASE)
_ABOUT_ME = re.compile(r"about[ _-]me|(?:my[ _-])?(?:cv|r[eé]sum[eé]|curriculum[ _-]vitae|bio)|now|uses", re.IGNORECASE)
_DATE_ADVICE = {
    "ambiguous": ("could have its day or its month first", "Write it as YYYY-MM-DD, or set `date_order`."),
    "impossible": ("is not a day of the calendar", "Correct it."),
    "unclear": ("names a month that is another in Croatian than in Polish or Czech", "Write it as YYYY-MM-DD."),
    "unanchored": ("depends on when it was written, which the note does not say", "Add the year, or date the note."),
}


class NoteKind(Enum):
    """Whether a note is a journal entry, the notes of a meeting, or any other page."""

    PAGE = auto()
    JOURNAL = auto()
    MEETING = auto()


@dataclass(slots=True)
class Note:
    """A parsed note, as `parse_note` makes it and every extractor reads it."""

    path: str
    lines: list[str]
    front: Frontmatter
    blocks: list[Block]
    calendar: DateContext  # how its dates are written
    written_on: Callable[[str], date | None]  # the day on which a line was added, where the log knows it
    flaws: list[Flaw]
    vocabulary: Vocabulary
    stated: dict[str, list[Entry]] = field(default_factory=dict)  # frontmatter and Logseq's page properties, by key
    name: str = ""
    titles: list[str] = field(default_factory=list)
    kind: NoteKind = NoteKind.PAGE
    type: str = ""
    labels: frozenset[str] = frozenset()  # the words of its type, categories and folders
    date: When | None = None
    created: When | None = None
    updated: When | None = None
    undatable: bool = False  # it has a date, which cannot be read

    @property
    def is_person(self) -> bool:
        return self.kind == NoteKind.PAGE and bool(self.labels & PEOPLE)

    @property
    def may_be_person(self) -> bool:
        other = self.kind != NoteKind.PAGE or self.labels & _SUBJECTS
        return self.is_person or (not other and could_be_person(self.name) and not is_generic(self.name))

    @property
    def is_about_one_thing(self) -> bool:
        has_aliases = self.kind == NoteKind.PAGE and bool(self.stated.keys() & {"aliases", "alias"})
        return self.is_declared_a_thing or has_aliases

    @property
    def is_declared_a_thing(self) -> bool:
        return self.kind == NoteKind.PAGE and bool(self.labels & _SUBJECTS)

    @property
    def is_about_me(self) -> bool:
        """Whether it is an "About me", "Now" or CV page, or an agent's `USER.md`."""
        return self.kind == NoteKind.PAGE and _is_named_about_me(self.path)

    @property
    def scope(self) -> str:
        stated = self.values(*self.scope_keys)
        return stated[0].value if stated else DEFAULT_SCOPE

    @property
    def scope_keys(self) -> tuple[str, ...]:
        """The keys that give its scope. `project` does so in mneme's notes, and is a field elsewhere."""
        return ("scope", "project") if self.values("schema_version", "session_id", "claim_key") else ("scope",)

    @property
    def topic(self) -> str | None:
        """What a line without a subject is about."""
        if self.kind == NoteKind.JOURNAL or self.is_about_me:
            return ME
        living = self.kind == NoteKind.PAGE and self.date is None and not self.undatable
        return self.name if self.is_about_one_thing or (living and not is_generic(self.name)) else None

    @property
    def we(self) -> str:
        """Whom "we" stands for: the page's subject if that is a team or a project, and otherwise `WE`."""
        ours = self.topic == self.name and not self.labels & (PEOPLE | _OUTSIDERS) and len(self.name.split()) <= 4
        named_like_one = not (first_name_of(self.name) or only_divides(self.name) or _ABOUT_RULES.search(self.name))
        return self.name if ours and (self.is_about_one_thing or named_like_one) else WE

    def values(self, *keys: str) -> list[Entry]:
        """The entries of the frontmatter and the page properties that have one of these keys."""
        return [entry for key in keys for entry in self.stated.get(key, ())]

    def dates_at(self, reference_time: When | None, line: int, lean: Lean = Lean.NEAREST) -> DateContext:
        """The context for a line's relative dates: its reference time, the note's date, or the day it was written."""
        reference_time = reference_time or self.date
        if reference_time is None and self.undatable:
            return replace(self.calendar, lean=lean)
        if reference_time is None:
            return replace(self.calendar, today=lambda: self.written_on(self.lines[line - 1]), lean=lean)
        if not is_coarse(reference_time):
            return replace(self.calendar, today=lambda: day_of(reference_time), lean=lean)
        middle = datetime_of((start_of(reference_time) + end_of(reference_time)) // 2).date()
        return replace(self.calendar, today=lambda: middle, lean=lean, rough=True)

    def report_date(self, mention: Mention, error: UnreadableDateError, line: int) -> None:
        if error.kind in _DATE_ADVICE:
            cause, remedy = _DATE_ADVICE[error.kind]
            self.flaws.append(Flaw(line, f"{error.kind}-date", f"The date “{mention.words}” {cause}.", remedy))

    def read_date(self, mention: Mention, line: int, context: DateContext | None = None) -> When | None:
        """Resolves a date. If it cannot be read, reports that as a flaw and returns None."""
        try:
            return mention.read(context or self.calendar)
        except UnreadableDateError as error:
            self.report_date(mention, error, line)
            return None


@lru_cache(maxsize=64)
def _is_named_about_me(path: str) -> bool:
    stem = page_path(PurePosixPath(path)).stem
    return stem == "USER" or bool(_ABOUT_ME.fullmatch(stem))


def as_written(when: When) -> When:
    """A time without its UTC offset, so that a line is dated to the day that its writer saw."""
    return When(when[: len("2024-03-05T10:30:00")])
