"""What each session has been given already. It holds only times and digests, and losing it only repeats things."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import apsw

from erstwhile.core.store.files import side_database
from erstwhile_graph.store.database import column, rows
from erstwhile_graph.store.log import digest_of
from erstwhile_graph.times import DAY, Instant

_KEPT = 90 * DAY
_TABLES = """
CREATE TABLE IF NOT EXISTS cursors (session TEXT PRIMARY KEY, used_at INTEGER, at INTEGER, slug TEXT);
CREATE TABLE IF NOT EXISTS given (session TEXT, used_at INTEGER, digest TEXT, PRIMARY KEY (session, digest));
"""


@dataclass(frozen=True, slots=True)
class Session:
    """An agent's session: its cursor for `delta`, and the digests of what `recall` gave it."""

    store: Path
    key: str  # its id, with all that decides what it is shown
    now: Instant

    def cursor(self) -> tuple[Instant, str] | None:
        """A time, and the digest of the last slug that was given for it."""
        with self._open() as db:
            return next(iter(rows(db, "SELECT at, slug FROM cursors WHERE session = ?", digest_of(self.key))), None)

    def move_to(self, at: Instant, slug_digest: str) -> None:
        with self._open() as db:
            values = digest_of(self.key), self.now, at, slug_digest
            db.execute("INSERT OR REPLACE INTO cursors VALUES (?, ?, ?, ?)", values)

    def given(self) -> set[str]:
        with self._open() as db:
            return set(column(db, "SELECT digest FROM given WHERE session = ?", digest_of(self.key)))

    def give(self, digests: Iterable[str]) -> None:
        with self._open() as db:
            db.execute("DELETE FROM given WHERE used_at < ?", (self.now - _KEPT,))
            values = [(digest_of(self.key), self.now, digest) for digest in digests]
            db.executemany("INSERT OR REPLACE INTO given VALUES (?, ?, ?)", values)

    @contextmanager
    def _open(self) -> Iterator[apsw.Connection]:
        file = Path(f"{self.store}-sessions")
        remedy = f"Delete {file.name} beside the store, or leave `session_id` out."
        with side_database(file, "The record of sessions", remedy) as db:
            db.execute(f"BEGIN IMMEDIATE; {_TABLES}")
            yield db
            db.execute("COMMIT")
