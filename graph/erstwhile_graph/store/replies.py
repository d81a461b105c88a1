"""An LLM's part of the log: each call with its cost, and what its reply said of each piece of text."""

import json
from collections.abc import Iterable
from typing import NamedTuple

import apsw

from erstwhile_graph.model import Revision
from erstwhile_graph.records import LlmUsage
from erstwhile_graph.store.database import rows
from erstwhile_graph.times import Instant

ANSWERED = "answered"
_OPEN = "open"  # under way, or its process died
_LISTED = "IN (SELECT value FROM json_each(?))"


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
