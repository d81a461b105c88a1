"""An LLM's part of the store: each call with its cost and its answers, and how far it has got with each note.

The calls and the answers belong to the log. The progress can be worked out again from them.
"""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import apsw

from erstwhile_graph.model import Revision
from erstwhile_graph.records import LlmUsage
from erstwhile_graph.store.database import column, rows
from erstwhile_graph.times import Instant

ANSWERED = "answered"
_OPEN = "open"  # under way, or its process died
_LISTED = "IN (SELECT value FROM json_each(?))"
_NEVER_SENT = "(n.private OR r.digest IS NULL)"
_NOTES = "notes n JOIN revisions r ON r.id = n.latest"


class Charge(NamedTuple):
    """The tokens and the cost of one call to an LLM."""

    input_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0.0
    estimated: bool = False


class StoredAnswer(NamedTuple):
    """What an LLM said of one piece of text, with the note and the model that it came from."""

    id: int
    note: int
    model: str
    payload: bytes


class Replies:
    """Reads and writes an LLM's calls, answers and failures."""

    def __init__(self, connection: apsw.Connection) -> None:
        self.db = connection

    def exist(self) -> bool:
        return bool(self.db.execute("SELECT EXISTS (SELECT * FROM llm_answers)").get)

    def with_keys(self, keys: list[str]) -> list[StoredAnswer]:
        return self._answers(f"a.key {_LISTED}", json.dumps(keys))

    def with_ids(self, ids: list[int]) -> list[StoredAnswer]:
        return self._answers(f"a.id {_LISTED}", json.dumps(ids))

    def asked_for(self, revision: Revision) -> list[StoredAnswer]:
        return self._answers("c.revision = ?", revision.id)

    def failures(self, keys: list[str]) -> dict[str, int]:
        return dict(rows(self.db, f"SELECT key, times FROM llm_failures WHERE key {_LISTED}", json.dumps(keys)))

    def open_call(self, revision: Revision, model: str, at: Instant, most: Charge) -> int:
        """Records a call at its highest cost before it is made, so that a killed process leaves nothing uncounted."""
        values = at, revision.note, revision.id, model, _OPEN, *most
        self.db.execute("INSERT INTO llm_calls VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)
        return self.db.last_insert_rowid()

    def close_call(self, call: int, outcome: str, charge: Charge) -> bool:
        """Records a call's outcome and real cost. False if the store was replaced meanwhile, and has no such call."""
        self.db.execute(
            "UPDATE llm_calls SET outcome = ?, input_tokens = ?, output_tokens = ?, cost = ?, estimated = ? "
            "WHERE id = ? AND outcome = ?",
            (outcome, *charge, call, _OPEN),
        )
        return self.db.changes() > 0

    def keep(self, call: int, answers: dict[str, bytes]) -> None:
        self.db.executemany("INSERT INTO llm_answers VALUES (NULL, ?, ?, ?)", [(call, *a) for a in answers.items()])
        self.db.execute(f"DELETE FROM llm_failures WHERE key {_LISTED}", (json.dumps(list(answers)),))

    def count_failure(self, keys: Iterable[str]) -> None:
        sql = "INSERT INTO llm_failures VALUES (?, 1) ON CONFLICT DO UPDATE SET times = times + 1"
        self.db.executemany(sql, [(key,) for key in keys])

    def spent(self) -> float:
        return float(self.db.execute("SELECT total(cost) FROM llm_calls WHERE cost > 0").get)

    def ledger(self) -> list[LlmUsage]:
        sql = f"""SELECT strftime('%Y-%m', at / 1000000, 'unixepoch') AS month, model, count(*),
                count(*) FILTER (WHERE outcome NOT IN ('{ANSWERED}', '{_OPEN}')), sum(estimated),
                sum(input_tokens), sum(output_tokens), round(total(cost), 9)
            FROM llm_calls GROUP BY month, model ORDER BY month DESC, model"""
        return [LlmUsage(*row) for row in rows(self.db, sql)]

    def _answers(self, condition: str, value: str | int) -> list[StoredAnswer]:
        sql = "SELECT a.id, c.note, c.model, a.payload FROM llm_answers a JOIN llm_calls c ON c.id = a.call"
        return [StoredAnswer(*row) for row in rows(self.db, f"{sql} WHERE {condition} ORDER BY a.id", value)]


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
