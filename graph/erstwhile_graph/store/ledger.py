"""The indexer's bookkeeping: which files it has seen, how far it has derived each note, and what went wrong."""

from collections.abc import Iterable
from dataclasses import astuple

import apsw

from erstwhile_graph.records.health import Problem
from erstwhile_graph.store.database import column, rows

OF_EXTRACTORS = 0  # in place of a note, for the problems of other packages' extractors

_BEHIND = "FROM notes n LEFT JOIN progress p ON p.note = n.id WHERE p.revision IS NOT n.latest"


class Ledger:
    def __init__(self, connection: apsw.Connection) -> None:
        self.db = connection

    def signatures(self) -> dict[str, str]:
        return dict(rows(self.db, "SELECT path, signature FROM files"))

    def update_signatures(self, seen: dict[str, str], gone: Iterable[str]) -> None:
        self.db.executemany("DELETE FROM files WHERE path = ?", [(path,) for path in gone])
        self.db.executemany("INSERT OR REPLACE INTO files VALUES (?, ?)", seen.items())

    def notes_behind(self) -> list[tuple[int, int]]:
        """Each note with revisions still to derive, and the last that was."""
        return rows(self.db, f"SELECT n.id, coalesce(p.revision, 0) {_BEHIND} ORDER BY n.id")

    def notes_awaiting_model(self) -> list[int]:
        return column(self.db, "SELECT note FROM progress WHERE prose_pending")

    def set_progress(self, note: int, revision: int, prose_pending: bool) -> None:
        self.db.execute(
            "INSERT INTO progress VALUES (?1, ?2, ?3) "
            "ON CONFLICT DO UPDATE SET revision = ?2, prose_pending = prose_pending OR ?3",
            (note, revision, prose_pending),
        )

    def file_problems(self) -> list[Problem]:
        sql = "SELECT path, line, kind, message, remedy FROM problems WHERE note IS NULL ORDER BY rowid"
        return [Problem(*row) for row in rows(self.db, sql)]

    def has_problems(self, note: int) -> bool:
        return bool(column(self.db, "SELECT 1 FROM problems WHERE note = ? LIMIT 1", note))

    def set_problems(self, note: int | None, problems: Iterable[Problem]) -> None:
        self.db.execute("DELETE FROM problems WHERE note IS ?", (note,))
        self.db.executemany("INSERT INTO problems VALUES (?, ?, ?, ?, ?, ?)", [(note, *astuple(p)) for p in problems])

    def problems(self, private: bool) -> list[Problem]:
        sql = """SELECT p.path, line, kind, message, remedy FROM problems p LEFT JOIN notes n ON n.id = p.note
            WHERE ? OR NOT coalesce(n.private, (SELECT max(private) FROM notes WHERE path = p.path), 0)
            ORDER BY p.path, line"""
        return [Problem(*row) for row in rows(self.db, sql, private)]

    def counts(self, private: bool) -> tuple[int, int, int, int]:
        """Notes, revisions, notes still to derive, and notes whose prose awaits the model."""
        sql = """SELECT count(*) FILTER (WHERE r.digest IS NOT NULL),
                coalesce(sum((SELECT count(*) FROM revisions WHERE note = n.id)), 0),
                count(*) FILTER (WHERE p.revision IS NOT n.latest), count(*) FILTER (WHERE p.prose_pending)
            FROM notes n JOIN revisions r ON r.id = n.latest LEFT JOIN progress p ON p.note = n.id
            WHERE ? OR NOT n.private"""
        notes, revisions, behind, awaiting = rows(self.db, sql, private)[0]
        return notes, revisions, behind, awaiting
