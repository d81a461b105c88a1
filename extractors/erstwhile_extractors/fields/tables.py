"""Tables: a row for each thing, a row for each field of the page, or a row for each date."""

from dataclasses import replace

from erstwhile_extractors.dates.mentions import whole_date
from erstwhile_extractors.dates.periods import Period
from erstwhile_extractors.fields.frontmatter import is_persons_page
from erstwhile_extractors.fields.keys import Meaning, is_about_a_person, meaning_of
from erstwhile_extractors.fields.writer import Field, write_field
from erstwhile_extractors.lexicon.words import ENVIRONMENTS, THINGS, word_set
from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.model import NoteKind, as_written
from erstwhile_extractors.note.outline import Passage
from erstwhile_graph.names import snake_case
from erstwhile_graph.predicates import BUILT_IN
from erstwhile_graph.times import When

_PEOPLE = word_set("person people who member employee contact stakeholder")
_TASKS = word_set("task action action_item item todo deliverable what")
_NAMES = _PEOPLE | _TASKS | THINGS | word_set("name team client customer vendor company host milestone adr")
_STEPS = word_set("milestone phase stage deliverable")
_KEYS = word_set("field key property attribute setting fact detail item")
_COUNTERS = word_set("no nr number id n")
_SINCE = word_set("from since start started start_date valid_from effective joined")
_UNTIL = word_set("to until end ended end_date valid_to left")
_WHEN = word_set("date when day as_of")
_LONGEST_OPEN_VALUE = 5  # words


def read_table(claims: Claims, rows: list[Passage]) -> None:
    """Adds the claims of one table."""
    header = [snake_case(cell.plain) for cell in rows[0].block.header]
    note, setting = claims.note, rows[0].setting
    topic = setting.topic or (None if setting.adrift or note.kind != NoteKind.PAGE else note.name)
    first_column = [meaning_of(row.block.cells[0].plain, vocabulary=note.vocabulary) for row in rows]
    known = sum(bool(meaning and meaning.is_known) for meaning in first_column)
    keyed = header[0] in _KEYS | {""} and header[-1] in ("value", "details", "detail", "info", "")
    if len(header) == 2 and (keyed or 2 * known >= len(rows)):
        if topic and (known or header[0] in ("field", "property")):
            _read_fields_of(claims, topic, rows)
        else:
            lines = rows[0].line, rows[-1].line
            claims.remark(lines, "no subject", "The table lists keys and values, but not clearly of one named thing.")
        return
    table = _Table(claims, rows[0].block.header, header, topic)
    for row in rows:
        table.read(row)


def _read_fields_of(claims: Claims, topic: str, rows: list[Passage]) -> None:
    person = topic == claims.note.name and is_persons_page(claims.note)
    pairs = [(row.block.cells, row.lines) for row in rows]
    head = meaning_of(rows[0].block.header[0].plain, vocabulary=claims.note.vocabulary)
    if head and head.is_known:  # the writer had no header to give
        pairs.insert(0, (rows[0].block.header, (rows[0].line - 2, rows[0].line - 2)))
    for (key, value), lines in pairs:
        meaning = meaning_of(key.plain, person, vocabulary=claims.note.vocabulary)
        if meaning and (meaning.is_known or len(value.plain.split()) <= _LONGEST_OPEN_VALUE):
            write_field(claims, Field(topic, meaning, value, "table", lines, rows[0].setting))


class _Table:
    def __init__(self, claims: Claims, labels: list[Text], header: list[str], topic: str | None) -> None:
        if not _STEPS.isdisjoint(header):  # there a date is a deadline, and not the day of an entry
            labels = [Text("due") if key in _WHEN else label for key, label in zip(header, labels, strict=True)]
            header = ["due" if key in _WHEN else key for key in header]
        self.claims, self.header, self.topic = claims, header, topic
        skipped = _COUNTERS | _WHEN | _SINCE | _UNTIL | {"environment", "env", ""}
        self.lead = next((i for i, key in enumerate(header) if key not in skipped), 0)
        if header[self.lead] in ("author", "authors") and "title" in header:
            self.lead = header.index("title")
        lead = header[self.lead]
        personal = any(is_about_a_person(key, claims.note.vocabulary) for key in header[self.lead + 1 :])
        self.people = lead in _PEOPLE or (lead in ("name", "full_name") and personal)
        self.meanings = [
            None if key in skipped else self._meaning(label.plain, lead)
            for key, label in zip(header, labels, strict=True)
        ]
        # With a date or an environment in each row and no column of names, the rows describe the page.
        leading = self.meanings[self.lead]
        circumstantial = not set(header).isdisjoint(skipped - _COUNTERS - {""})
        self.of_the_page = circumstantial and bool(leading and leading.is_known) and lead not in _NAMES - {"company"}
        self.of_the_page |= circumstantial and lead in ("company", "organisation", "organization") and "role" in header
        if self.of_the_page and topic == claims.note.name and claims.note.may_be_person:
            self.meanings = [
                m and meaning_of(key, may_be_person=True, vocabulary=claims.note.vocabulary)
                for m, key in zip(self.meanings, header, strict=True)
            ]

    def _meaning(self, label: str, lead: str) -> Meaning | None:
        if lead in _TASKS and snake_case(label) in ("owner", "who", "responsible"):
            return Meaning(BUILT_IN["assigned_to"])
        return meaning_of(label, person=self.people, vocabulary=self.claims.note.vocabulary)

    def read(self, row: Passage) -> None:
        cells = dict(zip(self.header, row.block.cells, strict=False))
        name = row.block.cells[self.lead]
        subject = self.topic if self.of_the_page else name.name
        known = any(meaning and meaning.is_known for i, meaning in enumerate(self.meanings) if i != self.lead)
        named = name.whole("link") or self.header[self.lead] in _NAMES
        if not subject or not (known or self.of_the_page or name.whole("link")) or len(subject) > 120:
            detail = "No column is a known predicate of something that the row names."
            self.claims.remark(row.lines, "unknown key", detail)
            return
        if self.header[self.lead] in _STEPS and self.topic and " " not in subject and not name.links:
            subject = f"{self.topic}/{subject}"  # every project has its own "Launch"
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
            if not meaning or (index == self.lead and not self.of_the_page):
                continue
            if meaning.is_known or (named and len(cell.plain.split()) <= _LONGEST_OPEN_VALUE):
                # In a wide table, "Start" is when the thing started, not when each cell became true.
                is_narrow = len(facts) == 1 or self.of_the_page
                bounded = meaning.is_known and is_narrow and meaning.predicate.name != "status"
                field = Field(subject, meaning, cell, "table", row.lines, setting)
                write_field(self.claims, replace(field, period=Period(since, until)) if bounded else field)

    def _date(self, cell: Text, row: Passage) -> When | None:
        note, mention = self.claims.note, whole_date(cell.plain)
        return mention and note.read_date(mention, row.line, note.dates_at(row.setting.reference_time, row.line))
