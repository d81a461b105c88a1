"""The indexer's bookkeeping: which files it has seen, how far it has derived each note, and what went wrong."""

from collections.abc import Iterable
from dataclasses import astuple
from enum import IntEnum

import apsw

from erstwhile_graph.records import Problem
from erstwhile_graph.store.database import column, rows
from erstwhile_graph.store.mirror_queue import Changed, MirrorQueue
from erstwhile_graph.times import MAX_INSTANT

OF_EXTRACTORS = 0  # in place of a note, for the problems of other packages' extractors
# Kinds of problem.
CONFLICT_COPY = "conflict-copy"
UNREAD_PRIVATE = "private-encoding"  # a file that is not UTF-8, and is marked private in whole or in part
IDLE_PATTERN = "ignore"
DOUBTFUL_TEMPLATE = "template"  # it was not read, so it may be private

_BEHIND = "FROM notes n LEFT JOIN progress p ON p.note = n.id WHERE p.revision IS NOT n.latest"
_IN_STATE = "prose_pending > 0 AND prose_pending = ?"  # the first half lets SQLite use its partial index


class Prose(IntEnum):
    """Whether a note's prose has been read, and if not, why."""

    READ = 0
    AWAITS_MODEL = 1
    PUT_OFF = 2  # so that search and the fields are there first


class IndexState:
    """Reads and writes the indexer's file signatures, progress and problems."""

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

    def revisions_behind(self) -> int:
        each = "SELECT count(*) FROM revisions WHERE note = n.id AND id > coalesce(p.revision, 0)"
        return int(self.db.execute(f"SELECT total(({each})) {_BEHIND}").get)

    def packed_size(self, note: int) -> int:
        """The bytes that a note's revisions take in the log."""
        sql = "SELECT total(length(zlib)) FROM revisions JOIN texts USING (digest) WHERE note = ?"
        return int(self.db.execute(sql, (note,)).get)

    def has_prose(self, state: Prose) -> bool:
        return bool(column(self.db, f"SELECT 1 FROM progress WHERE {_IN_STATE} LIMIT 1", state))

    def is_put_off(self, note: int) -> bool:
        return bool(column(self.db, f"SELECT 1 FROM progress WHERE note = ? AND {_IN_STATE}", note, Prose.PUT_OFF))

    def notes_put_off(self) -> list[int]:
        """The notes whose prose is deferred: the newest first, by its own date or else its last change.

        Deleted notes come last. A note's own date is that of its first block in the search index.
        """
        dated = f"SELECT starts FROM blocks WHERE note = p.note AND place = 0 AND known_to = {MAX_INSTANT}"
        sql = f"""SELECT p.note FROM progress p JOIN revisions r ON r.id = p.revision WHERE {_IN_STATE}
            ORDER BY r.digest IS NULL, coalesce(({dated}), r.modified_at, r.recorded_at) DESC, p.note"""
        return column(self.db, sql, Prose.PUT_OFF)

    def pages_of(self, key: str) -> list[int]:
        """The notes that are the page of a name."""
        return column(self.db, "SELECT DISTINCT note FROM claims WHERE page = ?", key)

    def move_prose(self, old: Prose, new: Prose) -> None:
        self.db.execute("UPDATE progress SET prose_pending = ? WHERE prose_pending = ?", (new, old))

    def set_progress(self, note: int, revision: int, prose: Prose) -> None:
        self.db.execute(
            "INSERT INTO progress VALUES (?1, ?2, ?3) "
            "ON CONFLICT DO UPDATE SET revision = ?2, prose_pending = max(prose_pending, ?3)",
            (note, revision, prose),
        )
        MirrorQueue(self.db).add(Changed.NOTE, [str(note)])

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
            WHERE ? OR NOT (kind IN (?, ?, ?)
                OR coalesce(n.private, (SELECT max(private) FROM notes WHERE path = p.path), 0))
            ORDER BY p.path, line"""
        for_the_owner = UNREAD_PRIVATE, IDLE_PATTERN, DOUBTFUL_TEMPLATE
        problems = [Problem(*row) for row in rows(self.db, sql, private, *for_the_owner)]
        if private or all(problem.kind != CONFLICT_COPY for problem in problems):
            return problems
        # A copy's name begins with that of its note.
        hidden = tuple(path.rpartition(".")[0] for path in column(self.db, "SELECT path FROM notes WHERE private"))
        return [each for each in problems if not (each.kind == CONFLICT_COPY and each.path.startswith(hidden))]

    def is_up_to_date(self) -> bool:
        """Whether `counts` would find nothing left to derive, at a fraction of its cost."""
        sql = f"SELECT 1 FROM progress WHERE prose_pending > 0 UNION ALL SELECT 1 {_BEHIND} LIMIT 1"
        return not column(self.db, sql)

    def counts(self, private: bool) -> tuple[int, int, int, int]:
        """Notes, revisions, notes still to derive, and notes whose prose awaits the model."""
        sql = """SELECT count(*) FILTER (WHERE r.digest IS NOT NULL),
                (SELECT count(*) FROM revisions) - (SELECT count(*) FROM revisions
                    WHERE NOT ?1 AND note IN (SELECT id FROM notes WHERE private)),
                count(*) FILTER (WHERE p.revision IS NOT n.latest OR p.prose_pending = ?2),
                count(*) FILTER (WHERE p.prose_pending = ?3)
            FROM notes n JOIN revisions r ON r.id = n.latest LEFT JOIN progress p ON p.note = n.id
            WHERE ?1 OR NOT n.private"""
        notes, revisions, behind, awaiting = rows(self.db, sql, private, Prose.PUT_OFF, Prose.AWAITS_MODEL)[0]
        return notes, revisions, min(behind, max(notes, 1)), awaiting  # deleted notes are derived too
