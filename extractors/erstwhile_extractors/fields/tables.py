"""Tables: a row for each thing, a row for each field of the page, or a row for each date."""

import re
from dataclasses import replace

from erstwhile_extractors.dates.mentions import whole_date
from erstwhile_extractors.dates.periods import Period
from erstwhile_extractors.fields.frontmatter import is_persons_page
from erstwhile_extractors.fields.keys import Meaning, is_about_a_person, meaning_of
from erstwhile_extractors.fields.name_lists import without_handle
from erstwhile_extractors.fields.tasks import CLOSED_STATE
from erstwhile_extractors.fields.writer import Field, write_field
from erstwhile_extractors.lexicon.words import ENVIRONMENTS, THINGS, word_set
from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.header_table import is_header_table
from erstwhile_extractors.note.model import NoteKind, as_written
from erstwhile_extractors.note.outline import Passage, Setting
from erstwhile_graph.model import Naming
from erstwhile_graph.names import snake_case
from erstwhile_graph.predicates import BUILT_IN
from erstwhile_graph.times import When

_PEOPLE = word_set("person people who member employee contact stakeholder")
_TASKS = word_set("task action action_item item todo deliverable what")
_DOERS = word_set("assignee owner responsible who")
_POSTS = word_set("office position role")
_NAMES = _PEOPLE | _TASKS | THINGS | word_set("name team client customer vendor company host milestone adr")
_STEPS = word_set("milestone phase stage deliverable")
_KEYS = word_set("field key property attribute setting fact detail item")
_COUNTERS = word_set("no nr number id n")
_SINCE = word_set("from since start started start_date valid_from effective joined")
_UNTIL = word_set("to until end ended end_date valid_to left")
_WHEN = word_set("date when day as_of")
_UNNAMED = re.compile(r"(?:Unnamed: |Column ?)\d+")  # what pandas and spreadsheets call a column with no header
_DETAILS = re.compile(r"(?:[^\s–—]+ ){2,}[^\s–—]+(?= [–—] )")  # a task, with its details after a dash
_LONGEST_OPEN_VALUE = 5  # words


def read_table(claims: Claims, rows: list[Passage]) -> None:
    """Adds the claims of one table."""
    if not (rows := _below_the_real_header(claims, rows)):
        return
    header = [snake_case(cell.plain) for cell in rows[0].block.header]
    note, setting = claims.note, rows[0].setting
    topic = setting.topic or (None if setting.adrift or note.kind != NoteKind.PAGE else note.name)
    # In a section, one row with a date is the start of a history.
    if topic and is_header_table([row.block for row in rows]) and ("date" not in header or note.date):
        pairs = zip(rows[0].block.header, rows[0].block.cells, strict=False)
        _read_pairs(claims, topic, [(key, value, rows[0].lines) for key, value in pairs], setting)
        return
    first_column = [meaning_of(row.block.cells[0].plain, vocabulary=note.vocabulary) for row in rows]
    known = sum(bool(meaning and meaning.is_known) for meaning in first_column)
    keyed = header[0] in _KEYS | {""} and header[-1] in ("value", "details", "detail", "info", "")
    if len(header) == 2 and (keyed or 2 * known >= len(rows)) and header[0] not in _POSTS:
        if topic and (known or header[0] in ("field", "property")):
            _read_fields_of(claims, topic, rows)
        else:
            lines = rows[0].line, rows[-1].line
            claims.remark(lines, "no subject", "The table lists keys and values, but not clearly of one named thing.")
        return
    table = _Table(claims, rows[0].block.header, header, topic)
    for row in rows:
        table.read(row)


def _below_the_real_header(claims: Claims, rows: list[Passage]) -> list[Passage]:
    """The rows with data. Where the header is empty or a title, the row that names the columns becomes their header."""
    header, rows = rows[0].block.header, [row for row in rows if any(row.block.cells)]
    if _is_a_title(header):
        first = next((i for i, row in enumerate(rows) if not _is_a_title(row.block.cells)), None)
        if first is not None and _names_columns(claims, rows[first].block.cells):
            header = rows[first].block.cells
            claims.remark((rows[0].line, rows[first].lines[1]), "heading", "It names the columns of a table.")
            rows = [replace(row, block=replace(row.block, header=header)) for row in rows[first + 1 :]]
    labels = [cell.plain for cell in header]
    return [row for row in rows if [cell.plain for cell in row.block.cells] != labels]  # a long table repeats it


def _is_a_title(cells: list[Text]) -> bool:
    return len({cell.plain for cell in cells if cell and not _UNNAMED.fullmatch(cell.plain)}) <= 1


def _names_columns(claims: Claims, cells: list[Text]) -> bool:
    meanings = [meaning_of(cell.plain, may_be_person=True, vocabulary=claims.note.vocabulary) for cell in cells]
    known = [bool(meaning and meaning.is_known) for meaning in meanings]
    is_a_pair = len(cells) == 2 and known[0] and snake_case(cells[0].plain) not in _NAMES  # "Role | Lead"
    return any(known[1:]) and not is_a_pair


def _read_fields_of(claims: Claims, topic: str, rows: list[Passage]) -> None:
    pairs = [(row.block.cells[0], row.block.cells[1], row.lines) for row in rows]
    head = meaning_of(rows[0].block.header[0].plain, vocabulary=claims.note.vocabulary)
    if head and head.is_known:  # the writer had no header to give
        line = max(1, rows[0].line - 2)
        pairs.insert(0, (rows[0].block.header[0], rows[0].block.header[1], (line, line)))
    _read_pairs(claims, topic, pairs, rows[0].setting)


def _read_pairs(claims: Claims, topic: str, pairs: list[tuple[Text, Text, tuple[int, int]]], setting: Setting) -> None:
    person = topic == claims.note.name and is_persons_page(claims.note)
    for key, value, lines in pairs:
        meaning = meaning_of(key.plain, person, vocabulary=claims.note.vocabulary)
        if meaning and (meaning.is_known or len(value.plain.split()) <= _LONGEST_OPEN_VALUE):
            write_field(claims, Field(topic, meaning, value, "table", lines, setting))


class _Table:
    def __init__(self, claims: Claims, labels: list[Text], header: list[str], topic: str | None) -> None:
        if header[0] in _POSTS and len(header) > 1 and header[1] in _PEOPLE | {"name", "holder"}:
            labels, header = [Text("role"), *labels[1:]], ["role", "person", *header[2:]]
        if not _STEPS.isdisjoint(header):  # there a date is a deadline, and not the day of an entry
            labels = [Text("due") if key in _WHEN else label for key, label in zip(header, labels, strict=True)]
            header = ["due" if key in _WHEN else key for key in header]
        self.claims, self.header, self.topic = claims, header, topic
        skipped = _COUNTERS | _WHEN | _SINCE | _UNTIL | {"environment", "env", ""}
        self.lead = next((i for i, key in enumerate(header) if key not in skipped), 0)
        if header[self.lead] in ("author", "authors") and "title" in header:
            self.lead = header.index("title")
        if header[self.lead] in _DOERS and (tasks := [key for key in header if key in _TASKS]):
            self.lead = header.index(tasks[0])
        if header[:2] == ["role", "person"]:
            self.lead = 1
        lead = header[self.lead]
        personal = any(is_about_a_person(key, claims.note.vocabulary) for key in header[self.lead + 1 :])
        self.people = lead in _PEOPLE or (lead in ("name", "full_name") and personal)
        self.meanings = [
            None if key in skipped else self._meaning(label.plain, lead)
            for key, label in zip(header, labels, strict=True)
        ]
        # With a date or an environment in each row and no column of names, the rows describe the page.
        leading = self.meanings[self.lead]
        self.opens_with_a_field = bool(leading and leading.is_known) and lead not in _NAMES - {"company"}
        circumstantial = not set(header).isdisjoint(skipped - _COUNTERS - {""})
        self.of_the_page = circumstantial and self.opens_with_a_field
        self.of_the_page |= circumstantial and lead in ("company", "organisation", "organization") and "role" in header
        if self.of_the_page and topic == claims.note.name and claims.note.may_be_person:
            self.meanings = [
                m and meaning_of(key, may_be_person=True, vocabulary=claims.note.vocabulary)
                for m, key in zip(self.meanings, header, strict=True)
            ]

    def _meaning(self, label: str, lead: str) -> Meaning | None:
        if lead in _TASKS and snake_case(label) in _DOERS:
            return Meaning(BUILT_IN["assigned_to"])
        return meaning_of(label, person=self.people, vocabulary=self.claims.note.vocabulary)

    def read(self, row: Passage) -> None:
        cells = dict(zip(self.header, row.block.cells, strict=False))
        name = row.block.cells[self.lead]
        if self.header[self.lead] in _TASKS and (dash := _DETAILS.match(name.plain)):
            name = name.cut(0, dash.end())
        page = self._page_of(row)
        subject = page or (self.topic if self.of_the_page else without_handle(name).name)
        # Beside a link to the row's page, the first column may be a field like the others.
        is_a_field = self.of_the_page or (page and self.opens_with_a_field)
        known = any(m and m.is_known for i, m in enumerate(self.meanings) if i != self.lead or is_a_field)
        named = page or name.whole("link") or self.header[self.lead] in _NAMES
        if not subject or not (known or self.of_the_page or name.whole("link")) or len(subject) > 120:
            detail = "No column is a known predicate of something that the row names."
            self.claims.remark(row.lines, "unknown key", detail)
            return
        if self.header[self.lead] in _STEPS and self.topic and " " not in subject and not (name.links or page):
            subject = f"{self.topic}/{subject}"  # every project has its own "Launch"
        if page and name and not name.links and self.header[self.lead] in ("title", "name"):
            self.claims.name(Naming.TITLE, page, name.name, row.line)
        is_a_task = self.header[self.lead] in _TASKS - {"item", "what"} or "assignee" in cells
        state = cells.get("status") or cells.get("state") or Text("")
        over = is_a_task and bool(CLOSED_STATE.fullmatch(state.plain))
        setting = row.setting
        if stamped := next((cells[key] for key in cells if key in _WHEN and cells[key]), None):
            when = self._date(stamped, row)
            setting = replace(setting, reference_time=when and as_written(when), undatable=when is None)
        environment = (cells.get("environment") or cells.get("env") or Text("")).plain.casefold()
        setting = replace(setting, qualifier=ENVIRONMENTS.get(environment, environment) or setting.qualifier)
        since = next((self._date(cells[key], row) for key in cells if key in _SINCE), None)
        until = next((self._date(cells[key], row) for key in cells if key in _UNTIL), None)
        facts = [m for m in self.meanings[self.lead + (not self.of_the_page) :] if m and m.is_known]
        for index, (meaning, cell) in enumerate(zip(self.meanings, row.block.cells, strict=False)):
            if not meaning or (index == self.lead and not is_a_field):
                continue
            if meaning.is_known or (named and len(cell.plain.split()) <= _LONGEST_OPEN_VALUE):
                # In a wide table, "Start" is when the thing started, not when each cell became true.
                is_narrow = len(facts) == 1 or self.of_the_page
                bounded = meaning.is_known and is_narrow and meaning.predicate.name != "status"
                field = Field(subject, meaning, cell, "table", row.lines, setting, over=over)
                write_field(self.claims, replace(field, period=Period(since, until)) if bounded else field)

    def _page_of(self, row: Passage) -> str:
        """The page that an index's row links to by its number, or at an address that has the number in its name."""
        cells = row.block.cells[: self.lead + 1]
        keys = [cell for key, cell in zip(self.header, cells, strict=False) if key in _COUNTERS | {""} and cell]
        if not keys and re.fullmatch(r"(?:[A-Z]+[- ]?)?\d+", cells[-1].plain):
            keys = cells[-1:]
        number = re.search(r"(?!0)\d+", keys[0].plain) if keys else None
        if not number or re.match(r"\d{4}-\d\d", keys[0].plain):
            return ""
        for cell in (keys[0], cells[-1]):
            link = cell.whole("link", "url")
            has_the_number = link and re.search(rf"(?<!\d)0*{number[0]}(?!\d)", link.target)
            if link and (has_the_number or (link.kind == "link" and cell is keys[0])):
                return link.target
        return ""

    def _date(self, cell: Text, row: Passage) -> When | None:
        note, mention = self.claims.note, whole_date(cell.plain)
        return mention and note.read_date(mention, row.line, note.dates_at(row.setting.reference_time, row.line))
