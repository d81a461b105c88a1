"""A state or a deadline written beside a name: "Phase 2 ✅", "Completed: the audit", "Q4 report (due 7 December)"."""

import re
from collections.abc import Iterator

from erstwhile_extractors.dates.calendar import Lean
from erstwhile_extractors.dates.mentions import mention_at
from erstwhile_extractors.note.sections import is_name_like
from erstwhile_extractors.prose.lists.entries import ListEntry, ListFact

_STEP = r"(?:Phase|Sprint|Milestone|Stage|Epic) \d[\w.]*"
_DONE = r"(?P<state>✅|(?i:completed?|done))"
_MARKED_STEP = re.compile(rf"(?P<name>{_STEP})\b[^✅]*?(?:[(←–—-] *)?(?<![a-z] ){_DONE}[ )✅]*")
_COMPLETED = re.compile(r"[-–— ]*(?P<state>Completed|Finished|Shipped|Cancelled): (?P<name>[^.:;,]{3,50})")
_DUE = re.compile(r"(?P<name>[^():]{3,70}?) \(due(?: on| by)?:? ")


def read_mark(entry: ListEntry) -> Iterator[ListFact]:
    """Yields the status or the deadline that an entry writes beside a name."""
    plain, note, setting = entry.text.plain, entry.referents.note, entry.passage.setting
    if step := _MARKED_STEP.fullmatch(plain):
        # Every project has its own "Phase 2".
        name = f"{note.name}/{step['name']}"
        yield ListFact(name, "status", "done" if step["state"] == "✅" else step["state"].lower(), "marked as done")
    elif (done := _COMPLETED.fullmatch(plain)) and is_name_like(done["name"]):
        yield ListFact(done["name"], "status", done["state"].lower(), "marked as done")
    elif (due := _DUE.match(plain)) and entry.passage.block.kind == "item" and (date := mention_at(plain, due.end())):
        line = entry.passage.line
        if when := note.read_date(date, line, note.dates_at(setting.reference_time or note.date, line, Lean.DEADLINE)):
            yield ListFact(entry.text.cut(0, due.end("name")).name, "due", when, "name (due date)")
