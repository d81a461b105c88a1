"""How far the LLM has got with each note. All of it can be worked out again from the log."""

import json
from collections import Counter
from collections.abc import Mapping

import apsw

from erstwhile_graph.store.database import column, rows

_NEVER_SENT = "(n.private OR r.digest IS NULL)"
_NOTES = "notes n JOIN revisions r ON r.id = n.latest"


class LlmProgress:
    """Reads and writes the LLM's queue, the notes with unread answers, and the counts of kept claims."""

    def __init__(self, connection: apsw.Connection) -> None:
        self.db = connection

    def notes_to_survey(self) -> list[int]:
        sql = f"SELECT n.id FROM {_NOTES} LEFT JOIN llm_queue q ON q.note = n.id WHERE q.revision IS NOT n.latest"
        return column(self.db, f"{sql} AND NOT {_NEVER_SENT}")

    def queued(self) -> list[tuple[int, str, int]]:
        """Each note that waits, with its path and its number of chunks. The latest edits come first."""
        sql = f"SELECT n.id, n.path, q.chunks FROM {_NOTES} JOIN llm_queue q ON q.note = n.id WHERE q.chunks"
        return rows(self.db, f"{sql} AND NOT {_NEVER_SENT} ORDER BY r.recorded_at DESC, n.path")

    def set_queued(self, note: int, revision: int, pieces: int, chunks: int) -> None:
        """Stores how much of a note waits. If less waits than before, answers have come, perhaps for another note."""
        sql = "SELECT 1 FROM llm_queue WHERE note = ? AND revision = ? AND pieces > ?"
        if rows(self.db, sql, note, revision, pieces):
            self.mark_unread(note)
        self.db.execute("INSERT OR REPLACE INTO llm_queue VALUES (?, ?, ?, ?)", (note, revision, pieces, chunks))

    def forget_queue(self) -> None:
        self.db.execute("DELETE FROM llm_queue")

    def mark_unread(self, note: int) -> None:
        """Marks a note as having answers that its claims do not show yet."""
        self.db.execute("INSERT OR REPLACE INTO llm_unread (note) VALUES (?)", (note,))

    def unread(self) -> dict[int, int]:
        """Notes and their marks. An answer that comes while its note is being derived leaves a new mark."""
        return dict(rows(self.db, "SELECT note, mark FROM llm_unread"))

    def clear_mark(self, mark: int) -> None:
        self.db.execute("DELETE FROM llm_unread WHERE mark = ?", (mark,))

    def set_tally(self, note: int, kept: int, dropped: Mapping[str, int]) -> None:
        self.db.execute("DELETE FROM llm_tallies WHERE note = ?", (note,))
        if kept or dropped:
            self.db.execute("INSERT INTO llm_tallies VALUES (?, ?, ?)", (note, kept, json.dumps(dropped)))

    def tally(self, private: bool) -> tuple[int, dict[str, int]]:
        """The claims that the notes as they are now bear out, and the others by cause."""
        sql = "SELECT kept, dropped FROM llm_tallies t JOIN notes n ON n.id = t.note WHERE ? OR NOT n.private"
        found, dropped = rows(self.db, sql, private), Counter[str]()
        for _, causes in found:
            dropped.update(json.loads(causes))
        return sum(kept for kept, _ in found), dict(sorted(dropped.items()))
