"""What has changed since the mirror's last sync. Nothing is queued for a store that has no mirror."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

import apsw

from erstwhile_graph.errors import StoreBusyError
from erstwhile_graph.store.database import column, rows
from erstwhile_graph.store.lifetimes import Lifetimes


class Changed(StrEnum):
    """What a key in the mirror's queue stands for."""

    SUBJECT = "subject"
    NAME = "name"  # it may stand for another entity now
    NOTE = "note"


class Cursor(NamedTuple):
    """The token of the last sync, and whether that sync ended."""

    run: str  # the server holds the same token, unless it was wiped, restored or written by another store
    is_complete: bool


class MirrorQueue:
    """Reads and writes the mirror's queue, its cursor and the long pasts that are kept for it."""

    def __init__(self, connection: apsw.Connection) -> None:
        self.db = connection

    def cursor(self) -> Cursor | None:
        found = rows(self.db, "SELECT run, complete FROM mirror_cursor")
        return Cursor(found[0][0], bool(found[0][1])) if found else None

    def begin(self, run: str) -> None:
        self.db.execute("DELETE FROM mirror_cursor; INSERT INTO mirror_cursor VALUES (?, 0)", (run,))

    def complete(self, run: str, through: int) -> None:
        """Marks a sync as ended. If a purge or a rebuild dropped the cursor meanwhile, it stays dropped."""
        self.db.execute("UPDATE mirror_cursor SET complete = 1 WHERE run = ?", (run,))
        self.db.execute("DELETE FROM mirror_queue WHERE sequence <= ?", (through,))

    def add(self, kind: Changed, keys: Iterable[str]) -> None:
        if self.cursor():
            sql = "INSERT OR REPLACE INTO mirror_queue VALUES (NULL, ?, ?)"
            self.db.executemany(sql, [(kind.value, key) for key in keys])

    def start_over(self) -> None:
        """The next sync compares everything."""
        self.db.execute("DELETE FROM mirror_cursor; DELETE FROM mirror_queue")

    def last(self) -> int:
        return int(self.db.execute("SELECT coalesce(max(sequence), 0) FROM mirror_queue").get)

    def keys(self, kind: Changed) -> list[str]:
        return column(self.db, "SELECT key FROM mirror_queue WHERE kind = ?", kind.value)

    def is_in_step(self) -> bool:
        cursor = self.cursor()
        return bool(cursor and cursor.is_complete) and not self.last()

    def refuse_half_an_index(self) -> None:
        """Raises while all is derived afresh, since the mirror would lose facts that are about to come back."""
        if Lifetimes(self.db).is_all_touched():
            raise StoreBusyError("The vault is still being indexed.", "Run `erstwhile index`, and sync again.")

    def past(self, entity: str) -> bytes | None:
        payload: bytes | None = self.db.execute("SELECT payload FROM mirror_pasts WHERE entity = ?", (entity,)).get
        return payload

    def keep_pasts(self, run: str, pasts: dict[str, bytes]) -> None:
        """Stores subjects' pasts, unless a purge has dropped the cursor since they were read."""
        sql = "INSERT OR REPLACE INTO mirror_pasts SELECT ?, ? FROM mirror_cursor WHERE run = ?"
        self.db.executemany(sql, [(entity, payload, run) for entity, payload in pasts.items()])
