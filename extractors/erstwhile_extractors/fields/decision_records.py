"""Whether a note is a decision record, and how much of it is true, given its status."""

import re

from erstwhile_extractors.fields.frontmatter import DECISION_FOLDERS
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.outline import Passage
from erstwhile_extractors.note.sections import Mood
from erstwhile_graph.names import name_key

_UNDECIDED = re.compile(
    r"propos(?:ed|al)|draft|rejected|declined|withdrawn|idea|rfc|open|pending|(?:under|in) (?:review|discussion)",
    re.IGNORECASE,
)
_ACCEPTED = re.compile(r"accepted|approved|adopted|decided", re.IGNORECASE)
_RECORD_HEADING = re.compile(r"decision(?: outcome)?|consequences|considered options", re.IGNORECASE)
_CONTEXT = re.compile(r"context|background|problem|motivation", re.IGNORECASE)


class RecordStatus:
    """Whether a note is a decision record (an ADR), and whether it was accepted."""

    def __init__(self, fields: Claims, passages: list[Passage]) -> None:
        note = fields.note
        stated = [c for c in fields.found if c.predicate == "status" and name_key(c.subject) == name_key(note.name)]
        latest = max((c.valid_from or c.reference_time or "" for c in stated if not c.editable), default="")
        own = [c.object for c in stated if c.editable or (c.valid_from or c.reference_time or "") == latest]
        headings = (passage.text.plain for passage in passages if passage.block.kind == "heading")
        self.is_a_record = bool(note.labels & DECISION_FOLDERS) or any(map(_RECORD_HEADING.fullmatch, headings))
        self.is_undecided = any(map(_UNDECIDED.fullmatch, own))
        self.is_an_accepted_record = self.is_a_record and any(map(_ACCEPTED.fullmatch, own))

    def mood_of(self, passage: Passage) -> Mood:
        """A passage's mood. In a record that was not accepted, all but the context is hedged."""
        setting = passage.setting
        is_proposed = setting.mood == Mood.DECIDED or (self.is_a_record and not _CONTEXT.search(setting.label))
        return Mood.HEDGED if self.is_undecided and is_proposed else setting.mood
