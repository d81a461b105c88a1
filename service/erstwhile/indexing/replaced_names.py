"""Tells a name that was replaced everywhere from a value that changed: nobody records news by editing old entries."""

from functools import cached_property

from erstwhile.indexing.moves import replaces_name
from erstwhile_extractors.dates.calendar import Dating
from erstwhile_extractors.note.model import NoteKind
from erstwhile_extractors.note.outline import read_outline
from erstwhile_extractors.note.parsing import parse_note
from erstwhile_graph.model import Revision
from erstwhile_graph.store.log import Log
from erstwhile_graph.times import end_of
from erstwhile_graph.track import GRACE

_MOST_NOTES = 50  # of those edited together, that are looked at


class ReplacedNames:
    """Looks at the edits that were recorded together with one revision."""

    def __init__(self, log: Log, revision: Revision, dating: Dating) -> None:
        self._log, self._revision, self._dating = log, revision, dating

    def has(self, old: str, new: str) -> bool:
        """Whether one name was put for the other in an old journal entry, meeting note or dated line."""
        return any(
            replaces_name(before, after, old, new) and replaces_name(self._old_entries(path, before), after, old, new)
            for path, before, after in self._edits
        )

    @cached_property
    def _edits(self) -> list[tuple[str, str, str]]:
        log = self._log
        return [
            (edit.path, log.text(last.digest), log.text(edit.digest))
            for edit in log.recorded_with(self._revision, _MOST_NOTES)
            if (last := log.revision_at(edit.note, edit.recorded_at - 1))
        ]

    def _old_entries(self, path: str, text: str) -> str:
        """The lines that tell of an earlier day. A task is left out, since it is kept up wherever it stands."""
        note, lines = parse_note(path, text, self._dating), []
        for passage in read_outline(note):
            when = passage.setting.reference_time or (None if note.kind == NoteKind.PAGE else note.date)
            if when and not passage.task and end_of(when) + GRACE < self._revision.recorded_at:
                lines += note.lines[passage.lines[0] - 1 : passage.lines[1]]
        return "\n".join(lines)
