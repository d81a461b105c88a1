"""What has been imported, so that a note or a line that the user deleted stays away. It holds only digests and times.

The notes themselves say how far they reach, so losing this file repeats nothing that is still in the vault.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

import apsw

from erstwhile.core.store.backups import Backups
from erstwhile.core.store.files import side_database


class Marks:
    """The record of imports, as keys and values. In a dry run, new marks stay in memory."""

    def __init__(self, db: apsw.Connection, dry_run: bool) -> None:
        self._db, self._dry_run = db, dry_run
        self._unsaved: dict[str, str] = {}

    def get(self, key: str) -> str | None:
        return self._unsaved.get(key) or self._db.execute("SELECT value FROM marks WHERE key = ?", (key,)).get

    def put(self, marks: Mapping[str, str]) -> None:
        if self._dry_run:
            self._unsaved.update(marks)
            return
        with self._db:
            self._db.executemany("INSERT OR REPLACE INTO marks VALUES (?, ?)", marks.items())


@contextmanager
def marks_beside(backups: Backups, dry_run: bool) -> Iterator[Marks]:
    """Opens the marks that lie beside the store, and backs them up afterwards.

    Without that copy, an import after `git clean` would bring back what was deleted or made private.
    """
    file = backups.marks_file
    remedy = f"Delete {file.name} beside the store. Imported notes that you deleted may then come back."
    with side_database(":memory:" if dry_run and not file.exists() else file, "The record of imports", remedy) as db:
        db.execute("CREATE TABLE IF NOT EXISTS marks (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT")
        yield Marks(db, dry_run)
    if not dry_run:
        with suppress(OSError):
            backups.keep_marks()
