"""Parses a note, and works out its name, its date and its kind."""

import re
from collections.abc import Callable
from datetime import date
from functools import lru_cache
from pathlib import PurePosixPath

from erstwhile_extractors.dates.calendar import UNSET, DateContext, DateOrder, Dating
from erstwhile_extractors.dates.daily import day_named_by
from erstwhile_extractors.dates.languages import in_ascii_digits
from erstwhile_extractors.dates.mentions import Mention, find_dates, mention_at, order_shown_by, whole_date
from erstwhile_extractors.lexicon.words import word_set, words_in
from erstwhile_extractors.markdown.blocks import Block, read_blocks
from erstwhile_extractors.markdown.frontmatter import Entry, Frontmatter, read_frontmatter
from erstwhile_extractors.markdown.page_names import is_generic, name_of_path
from erstwhile_extractors.markdown.text import Text, is_placeholder
from erstwhile_extractors.note.model import PEOPLE, Note, NoteKind, as_written
from erstwhile_extractors.note.own_kinds import own_kind
from erstwhile_graph.model import Flaw
from erstwhile_graph.names import name_key
from erstwhile_graph.predicates import DEFAULT_VOCABULARY, Vocabulary

_DATE_KEYS = ("date", "pub_date", "pubdate", "publish_date", "observed_at", "started_at")
_CREATED_KEYS = ("created", "date_created", "created_at", "creation_date", "created_on")
_JOURNALS = word_set("daily dailies journal journals diary diaries")
_MEETINGS = word_set("""
    1on1 1on1s 1s call calls checkin interview interviews kickoff meeting meetings minutes retro retros retrospective
    session sessions standup standups sync syncs
""")
_PREAMBLE = ("details", "info", "meta", "metadata", "meeting details", "meeting info", "overview", "status")
_TYPES = {"team": "teams", "project": "projects", "service": "services", "company": "companies"}
_DATE_LINE = re.compile(
    r"(?:(?:meeting |decision )?date|datum|fecha|data|дата|日期|日付|날짜) ?::? *(.+)", re.IGNORECASE
)
_PAGE_PROPERTY = re.compile(r"(title|alias|aliases|type|tags|visibility|scope|template) ?:: *(.+)", re.IGNORECASE)
_DATED_FOLDERS = re.compile(r"(?:^|/)([12]\d{3})[/-]([01]\d)(?:[ -][A-Za-z]+)?/([0-3]\d)(?![\d.-]\d|\d)")
_NAMED_MONTH = re.compile(r"(?:^|/)([12]\d{3})/([^\W\d_]{3,12})/([0-3]?\d)\.")
_LONGEST_KEPT = 200_000  # characters of a note whose parse may stay in memory


def parse_note(
    path: str,
    text: str,
    dating: Dating = UNSET,
    written_on: Callable[[str], date | None] = lambda line: None,
    vocabulary: Vocabulary = DEFAULT_VOCABULARY,
) -> Note:
    """Parses a note's text. One of Erstwhile's own notes comes out empty, since those have their own readers."""
    if own_kind(path, text):
        text = ""  # for every extractor, an LLM too
    parse = _last_parsed if len(text) < _LONGEST_KEPT else _parsed
    lines, front, blocks, flaws, order = parse(path, text)
    note = Note(path, lines, front, blocks, order or dating.order, written_on, list(flaws), vocabulary)
    for entry in (*front.entries, *_page_properties(lines, front.line_count)):
        if entry.value:
            note.stated.setdefault(entry.key, []).append(entry)
    _name(note)
    day = day_named_by(in_ascii_digits(path).rpartition(".")[0], dating.daily)
    _date(note, day)
    _classify(note, is_daily=day is not None)
    return note


def _parsed(path: str, text: str) -> tuple[list[str], Frontmatter, list[Block], list[Flaw], DateOrder | None]:
    front, lines = read_frontmatter(text), text.split("\n")
    blocks, flaws = read_blocks("\n".join(lines[front.line_count :]), path, front.line_count + 1)
    return lines, front, blocks, [front.flaw, *flaws] if front.flaw else flaws, order_shown_by(f"{path}\n{text}")


_last_parsed = lru_cache(maxsize=1)(_parsed)  # a note is read for its claims and for search, one after the other


def _page_properties(lines: list[str], first: int) -> list[Entry]:
    """Logseq's page properties: the `key:: value` lines at the top."""
    entries = []
    for number, line in enumerate(lines[first : first + 50], first + 1):
        if "::" not in line and line.strip() and not line.startswith("# "):
            break
        if known := _PAGE_PROPERTY.match(line.lstrip("- ")):
            entries.append(Entry(known[1], known[2].strip(), number, number))
    return entries


def _name(note: Note) -> None:
    note.name = name_of_path(PurePosixPath(note.path))
    first = note.blocks[0] if note.blocks else None
    only_title = sum(block.kind == "heading" and block.level == 1 for block in note.blocks) == 1
    heading = [first.text.name] if first and first.level == 1 and only_title else []
    stated = [Text.of_value(entry.value, note.path).name for entry in note.values("title", "name")]
    titles = (title for title in stated + heading if title and not is_placeholder(title) and not is_generic(title))
    note.titles = list(dict.fromkeys(titles))
    in_root = is_generic(note.name) and "/" not in note.path and " " not in note.name
    note.name = next((title for title in note.titles if in_root or name_key(title) == name_key(note.name)), note.name)


def _date(note: Note, day: date | None) -> None:
    def first_of(entries: list[Entry]) -> tuple[Mention, int] | None:
        mentions = ((mention_at(entry.value.lstrip("[<")), entry.line) for entry in entries)
        return next(((mention, line) for mention, line in mentions if mention and mention.has_year), None)

    if created := first_of(note.values(*_CREATED_KEYS)):
        when = note.read_date(*created)
        note.created = when and as_written(when)
    daily = [Entry("date", day.isoformat(), 1, 1)] if day else []
    if stated := first_of([*note.values(*_DATE_KEYS), *_date_lines(note), *daily]) or _date_in_path(note.path):
        when = note.read_date(*stated)
        note.date, note.undatable = when and as_written(when), when is None


def _date_lines(note: Note) -> list[Entry]:
    """The `Date:` line that dates the whole note, if any. Several, or one under "Launch", date only sections."""
    found, in_a_section = [], False
    for index, block in enumerate(note.blocks):
        if block.kind == "heading" and index:
            in_a_section = in_a_section or block.text.plain.casefold() not in _PREAMBLE
        for number, line in enumerate(block.text.plain.split("\n"), block.line):
            if match := _DATE_LINE.match(line):
                found.append((Entry("date", match[1], number, number), in_a_section))
    if len(found) != 1:
        return []
    entry, in_a_section = found[0]
    return [] if in_a_section or entry.line > note.front.line_count + 30 else [entry]


@lru_cache(maxsize=4096)  # each note is read for search too, and in each of its revisions
def _date_in_path(path: str) -> tuple[Mention, int] | None:
    path = in_ascii_digits(path)
    file = PurePosixPath(path)
    stamp = re.sub(r"(?<!\d)([12]\d{3})([01]\d)([0-3]\d)(?:T?\d{4}(?:\d\d)?)?(?!\d)", r"\1-\2-\3", file.stem)
    in_folders = ["-".join(match.groups()) for match in _DATED_FOLDERS.finditer(path)]
    in_folders += [" ".join(match.groups()) for match in _NAMED_MONTH.finditer(path)]
    years = [f"{file.stem} {part}" for part in file.parent.parts if re.fullmatch(r"[12]\d{3}", part)]
    for text in (stamp, *in_folders, *reversed(file.parent.parts), *years):
        # "2025-03-04-1200" is a day and a time, and "Q3 2024 review" is a page about a period.
        spaced = re.sub(r"(?<=\d{4}-\d\d-\d\d)[-T](?=\d{4}|\d\d[-.]\d\d)", " ", text.replace("_", "-"))
        for mention in find_dates(spaced):
            whole_period = text == stamp and len(mention.words) == len(text) and not mention.weak
            if mention.has_year and (mention.is_calendar_day or whole_period) and _is_plausible(mention):
                return mention, 1
    return None


def _is_plausible(mention: Mention) -> bool:
    """Whether a date in a path is real. A serial number may look like one, and is not reported as a bad date."""
    when = mention.read_or_none(DateContext(order="dmy"))
    return when is not None and when >= "1900"


def _classify(note: Note, is_daily: bool) -> None:
    file = PurePosixPath(note.path)
    types = [Text.of_value(entry.value, note.path).plain for entry in note.values("type", "kind")]
    note.type = next((type_ for type_ in types if not is_placeholder(type_)), "")
    declared = set(words_in(" ".join([*types, *(entry.value for entry in note.values("categories", "category"))])))
    tagged = set(words_in(" ".join(entry.value for entry in note.values("tags")))) & (PEOPLE - {"people", "family"})
    # Only the nearest folder says what a page is about: `people/Ana/Rollout plan.md` is no person.
    folder = words_in(file.parent.name)[-1:] if file.stem.casefold() not in ("readme", "index") else []
    note.labels = frozenset(declared | tagged | set(folder))
    note.type = note.type or next((name for name, plural in _TYPES.items() if note.labels & {name, plural}), "")
    folders = [re.sub(r"\b1[-: ]1s?\b|one.on.ones?", "1on1", part.casefold()) for part in file.parent.parts]
    places = declared | {word for part in folders for word in words_in(part)[-2:]}
    dated = note.date is not None or note.undatable
    named_by_date = dated and (whole_date(file.stem.replace("_", "-")) or file.stem.isdigit())
    is_log_of_meetings = re.search(r"meeting.(?:notes|minutes|log)|\bminutes$|\bmeetings$", file.stem.casefold())
    is_one_meeting = dated and _MEETINGS & set(words_in(" ".join([file.stem, *note.titles])))
    if places & _MEETINGS or is_log_of_meetings or is_one_meeting:
        note.kind = NoteKind.MEETING
    elif is_daily or named_by_date or (places & _JOURNALS and (dated or note.created)):
        note.kind = NoteKind.JOURNAL
    if not dated and (note.kind != NoteKind.PAGE or "claim" in declared):
        note.date = note.created
