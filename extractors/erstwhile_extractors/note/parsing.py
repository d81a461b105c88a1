"""Parses a note, and works out its name, its date and its kind."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import lru_cache
from pathlib import PurePosixPath

from erstwhile_extractors.dates.calendar import UNSET, DateContext, Dating
from erstwhile_extractors.dates.daily import day_named_by
from erstwhile_extractors.dates.languages import in_ascii_digits, looks_croatian
from erstwhile_extractors.dates.mentions import Mention, mention_at, order_shown_by, whole_date
from erstwhile_extractors.dates.stamps import date_in_path, is_only_a_day, spelled_out
from erstwhile_extractors.lexicon.words import word_set, words_in
from erstwhile_extractors.markdown.blocks import Block, read_blocks, without_drawing
from erstwhile_extractors.markdown.frontmatter import Entry, read_frontmatter
from erstwhile_extractors.markdown.merges import merge_conflicts, without_markers
from erstwhile_extractors.markdown.page_names import ID, is_generic, name_of_path
from erstwhile_extractors.markdown.text import Text, is_placeholder
from erstwhile_extractors.note.dialects import Source, as_markdown
from erstwhile_extractors.note.header_table import dates_in_table
from erstwhile_extractors.note.model import PEOPLE, Note, NoteKind, as_written
from erstwhile_extractors.note.own_kinds import own_kind
from erstwhile_graph.model import Flaw
from erstwhile_graph.names import name_key
from erstwhile_graph.predicates import DEFAULT_VOCABULARY, Vocabulary

_DATE_KEYS = ("date", "pub_date", "pubdate", "publish_date", "observed_at", "started_at")
_CREATED_KEYS = ("created", "date_created", "created_at", "creation_date", "created_on")
_UPDATED_KEYS = word_set("""
    date_modified date_updated edited last_edited last_edited_time last_modified last_modified_at last_updated lastmod
    modification_date modified modified_at updated updated_at updated_on
""")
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
_UPDATED_LINE = re.compile(r"(?:last )?(?:updated|modified|edited)(?: time| at| on)? ?::? *(.+)", re.IGNORECASE)
_CREATED_LINE = re.compile(r"(?:created(?: at| on| time)?|date created|creation date) ?::? *(.+)", re.IGNORECASE)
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
    lines, source, blocks, flaws, shown = parse(path, text)
    front, calendar = source.front, replace(shown, order=shown.order or dating.order)
    note = Note(path, lines, front, blocks, calendar, written_on, list(flaws), vocabulary)
    for entry in (*front.entries, *source.properties, *_page_properties(lines, front.line_count)):
        if entry.value:
            note.stated.setdefault(entry.key, []).append(entry)
    _name(note)
    day = day_named_by(in_ascii_digits(path).rpartition(".")[0], dating.daily)
    _date(note, source.file, day)
    _classify(note, source.file, is_daily=day is not None)
    _rename(note, source.name)
    return note


def _parsed(path: str, text: str) -> tuple[list[str], Source, list[Block], list[Flaw], DateContext]:
    lines, conflicts = text.split("\n"), merge_conflicts(text)
    merged = without_markers(lines, conflicts)
    front = read_frontmatter("\n".join(merged))
    source = as_markdown(path, front, "\n".join(merged[front.line_count :]))
    blocks, flaws = read_blocks(source.body, path, front.line_count + 1)
    if any(entry.key == "excalidraw_plugin" for entry in front.entries):
        blocks = without_drawing(blocks)
    flaws += [*front.flaws, *(conflict.flaw for conflict in conflicts)]
    shown = DateContext(order=order_shown_by(f"{source.file}\n{text}"), is_croatian=looks_croatian(path + text))
    return lines, source, blocks, flaws, shown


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


def _rename(note: Note, name: str) -> None:
    """Gives a page the name that it has in its app. Links still use the file's, so that stays as a title."""
    is_usable = name.rpartition("/")[2] in note.titles or name in note.titles
    if is_usable and name_key(name) != name_key(note.name) and (note.kind == NoteKind.PAGE or re.match(ID, note.name)):
        note.titles.append(note.name)
        note.name = name


def _date(note: Note, file: PurePosixPath, day: date | None) -> None:
    def first_of(entries: list[Entry]) -> tuple[Mention, int] | None:
        mentions = ((mention_at(spelled_out(entry.value.lstrip("[<@"))), entry.line) for entry in entries)
        return next(((mention, line) for mention, line in mentions if mention and mention.has_year), None)

    on_a_line = first_of(_date_lines(note, _CREATED_LINE))
    on_a_line = on_a_line if on_a_line and on_a_line[0].is_calendar_day else None  # "Created: 2019" is of its subject
    if created := first_of(note.values(*_CREATED_KEYS)) or on_a_line:
        when = note.read_date(*created)
        note.created = when and as_written(when)
    if updated := first_of([*note.values(*sorted(_UPDATED_KEYS)), *_date_lines(note, _UPDATED_LINE)]):
        note.updated = note.read_date(*updated)
    daily = [Entry("date", day.isoformat(), 1, 1)] if day else []
    stated = first_of([*note.values(*_DATE_KEYS), *_date_lines(note, _DATE_LINE), *daily])
    if not stated and (in_path := date_in_path(str(file), bool(_places(file) & (_JOURNALS | _MEETINGS)))):
        stated = in_path, 1
    if stated:
        when = note.read_date(*stated)
        note.date, note.undatable = when and as_written(when), when is None


def _date_lines(note: Note, pattern: re.Pattern[str]) -> list[Entry]:
    """The line, such as `Date:`, that dates the whole note. Several, or one under "Launch", date only sections."""
    found, in_a_section = [], False
    for index, block in enumerate(note.blocks):
        if block.kind == "heading" and index:
            in_a_section = in_a_section or block.text.plain.casefold() not in _PREAMBLE
        lines = list(enumerate(block.text.plain.split("\n"), block.line))
        if block.kind == "row" and not in_a_section:
            lines = [(block.line, line) for line in dates_in_table(note.blocks, index)]
        for number, line in lines:
            if match := pattern.match(line):
                found.append((Entry("date", match[1], number, number), in_a_section))
    if len(found) != 1:
        return []
    entry, in_a_section = found[0]
    return [] if in_a_section or entry.line > note.front.line_count + 30 else [entry]


def _places(file: PurePosixPath) -> set[str]:
    """The words by which folders say what they hold."""
    folders = [re.sub(r"\b1[-: ]1s?\b|one.on.ones?", "1on1", part.casefold()) for part in file.parent.parts]
    return {word for part in folders for word in words_in(part)[-2:]}


def _classify(note: Note, file: PurePosixPath, is_daily: bool) -> None:
    types = [Text.of_value(entry.value, note.path).plain for entry in note.values("type", "kind")]
    note.type = next((type_ for type_ in types if not is_placeholder(type_)), "")
    declared = set(words_in(" ".join([*types, *(entry.value for entry in note.values("categories", "category"))])))
    tagged = set(words_in(" ".join(entry.value for entry in note.values("tags")))) & (PEOPLE - {"people", "family"})
    # Only the nearest folder says what a page is about: `people/Ana/Rollout plan.md` is no person.
    page = file.parent if file.stem.casefold() == "index" else file
    folder = words_in(page.parent.name)[-1:] if file.stem.casefold() != "readme" else []
    note.labels = frozenset(declared | tagged | set(folder))
    note.type = note.type or next((name for name, plural in _TYPES.items() if note.labels & {name, plural}), "")
    places = declared | _places(file)
    dated = note.date is not None or note.undatable
    named_by_date = dated and (whole_date(file.stem.replace("_", "-")) or is_only_a_day(file.stem))
    is_log_of_meetings = re.search(r"meeting.(?:notes|minutes|log)|\bminutes$|\bmeetings$", file.stem.casefold())
    is_one_meeting = dated and _MEETINGS & set(words_in(" ".join([file.stem, *note.titles])))
    if places & _MEETINGS or is_log_of_meetings or is_one_meeting:
        note.kind = NoteKind.MEETING
    elif is_daily or named_by_date or (places & _JOURNALS and (dated or note.created)):
        note.kind = NoteKind.JOURNAL
    if not dated and (note.kind != NoteKind.PAGE or "claim" in declared):
        note.date = note.created
