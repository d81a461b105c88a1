"""The revision log: every version of every note, with when it was recorded."""

import zlib
from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple

import apsw

from erstwhile_graph.model import Revision
from erstwhile_graph.store.database import column, rows
from erstwhile_graph.times import Instant

# The flags in a note's column `private`. Either hides the note, with its past, from all but its owner.
PRIVATE = 1  # it says so itself
WITHHELD = 2  # it is deleted or ignored, or may have become private while it cannot be read

_NEARBY = 2_000  # revisions. Those recorded together have neighbouring ids, and no index has their time.
_COLUMNS = "r.id, r.note, r.path, r.digest, r.recorded_at, r.modified_at, r.conceals, r.resumes"


class Redaction(NamedTuple):
    """Hides a line of a note's earlier revisions, whose text has since been made private. Its table is `veils`."""

    line: str  # its digest
    shown: str  # what stands in its place
    anchor: str  # the digest of the line whose return to the open lifts the redaction
    through: int  # the last revision that it covers


def digest_of(text: str) -> str:
    """The digest by which the log knows a text or a line."""
    return blake2b(text.encode(), digest_size=16).hexdigest()


class Log:
    """Reads and appends revisions, and keeps each note's privacy flags and redactions."""

    def __init__(self, connection: apsw.Connection) -> None:
        self.db = connection

    def latest_revisions(self, after: int = 0) -> list[Revision]:
        """One for each note with a revision later than `after`, deleted notes too, oldest first."""
        return self._revisions("JOIN notes n ON n.id = r.note AND n.latest = r.id WHERE r.id > ? ORDER BY r.id", after)

    def standing_revisions(self, private: bool) -> list[Revision]:
        """The latest of each note that is not deleted, by path."""
        clause = "JOIN notes n ON n.latest = r.id WHERE r.digest IS NOT NULL AND (? OR NOT n.private) ORDER BY r.path"
        return self._revisions(clause, private)

    def revisions_of(self, note: int) -> list[Revision]:
        return self._revisions("WHERE r.note = ? ORDER BY r.id", note)

    def revision_at(self, note: int, known_at: Instant) -> Revision | None:
        clause = "WHERE r.note = ? AND r.recorded_at <= ? AND r.digest IS NOT NULL ORDER BY r.recorded_at DESC LIMIT 1"
        return next(iter(self._revisions(clause, note, known_at)), None)

    def revisions_at(self, known_at: Instant) -> list[Revision]:
        """The latest of each note at that time, deleted notes too."""
        latest = "SELECT max(id) FROM revisions WHERE recorded_at <= ? GROUP BY note"
        return self._revisions(f"WHERE r.id IN ({latest}) ORDER BY r.id", known_at)

    def recorded_with(self, revision: Revision, limit: int) -> list[Revision]:
        """Itself, and some texts of public notes from the same indexing or commit. Paths with a year come first."""
        clause = f"""JOIN notes n ON n.id = r.note
            WHERE r.id BETWEEN ?1 - {_NEARBY} AND ?1 + {_NEARBY} AND r.recorded_at = ?2 AND r.digest IS NOT NULL
                AND (r.id = ?1 OR NOT n.private & {PRIVATE})
            ORDER BY r.id != ?1, r.path NOT GLOB '*[12][0-9][0-9][0-9]*', r.path LIMIT ?3"""
        return self._revisions(clause, revision.id, revision.recorded_at, limit)

    def latest_of(self, note: int) -> Revision:
        return self._revisions("JOIN notes n ON n.latest = r.id WHERE n.id = ?", note)[0]

    def changes_of_branch(self) -> set[Instant]:
        return set(column(self.db, "SELECT DISTINCT recorded_at FROM revisions WHERE resumes IS NOT NULL"))

    def newest_revision(self) -> int:
        return int(self.db.execute("SELECT coalesce(max(id), 0) FROM revisions").get)

    def first_recorded_at(self) -> Instant | None:
        at: Instant | None = self.db.execute("SELECT recorded_at FROM revisions ORDER BY id LIMIT 1").get
        return at

    def last_recorded_at(self) -> Instant | None:
        at: Instant | None = self.db.execute("SELECT recorded_at FROM revisions ORDER BY id DESC LIMIT 1").get
        return at

    def text(self, digest: str | None) -> str:
        """A text as it was recorded. Whatever reaches a reader goes through `visible_text` instead."""
        if digest is None:
            return ""
        try:
            return zlib.decompress(self.db.execute("SELECT zlib FROM texts WHERE digest = ?", (digest,)).get).decode()
        except (zlib.error, UnicodeError) as error:
            raise apsw.CorruptError("a text cannot be unpacked") from error

    def line_digests(self, revisions: Iterable[Revision]) -> set[str]:
        """The digest of each line that any of the revisions has."""
        texts = map(self.text, {revision.digest for revision in revisions})
        return {digest_of(line) for text in texts for line in text.split("\n")}

    def visible_text(self, revision: Revision, *, masked: bool) -> str:
        """A revision's text without what has become private since. For all but its owner, secrets are `masked` too."""
        text = self.text(revision.digest)
        covering = (each for each in self.redactions(revision.note) if revision.id <= each.through)
        if shown := {each.line: each.shown for each in covering}:
            text = "\n".join(shown.get(digest_of(line), line) for line in text.split("\n"))
        if not masked:
            return text
        from erstwhile_graph.masking.secrets import mask_secrets  # a query seldom needs it

        return mask_secrets(text)

    def redactions(self, note: int) -> set[Redaction]:
        sql = "SELECT line, shown, anchor, through FROM veils WHERE note = ?"
        return {Redaction(*row) for row in rows(self.db, sql, note)}

    def set_redactions(self, note: int, redactions: set[Redaction]) -> None:
        self.db.execute("DELETE FROM veils WHERE note = ?", (note,))
        self.db.executemany("INSERT INTO veils VALUES (?, ?, ?, ?, ?)", [(note, *each) for each in redactions])

    def is_private(self, note: int) -> bool:
        return bool(self.db.execute(f"SELECT private & {PRIVATE} FROM notes WHERE id = ?", (note,)).get)

    def set_private(self, note: int, private: bool) -> bool:
        """Returns whether that changed it."""
        return self._set_flag(note, PRIVATE, private)

    def hidden_notes(self) -> set[int]:
        """Those that only their owner sees."""
        return set(column(self.db, "SELECT id FROM notes WHERE private"))

    def withheld_notes(self) -> set[int]:
        return set(column(self.db, f"SELECT id FROM notes WHERE private AND private & {WITHHELD}"))

    def set_withheld(self, note: int, withheld: bool) -> bool:
        """Returns whether that changed it."""
        return self._set_flag(note, WITHHELD, withheld)

    def add_text(self, text: str) -> str:
        digest = digest_of(text)
        self.db.execute("INSERT OR IGNORE INTO texts VALUES (?, ?)", (digest, zlib.compress(text.encode())))
        return digest

    def append(
        self,
        note: int | None,
        path: str,
        text: str | None,
        at: Instant,
        modified_at: Instant | None = None,
        conceals: bool = False,
        resumes: Instant | None = None,
    ) -> int:
        """Records a new note, a new text or path of a known one, or with no text its deletion. Returns the note."""
        digest = None if text is None else self.add_text(text)
        if note is None:
            self.db.execute("INSERT INTO notes VALUES (NULL, ?, 0, 0)", (path,))
            note = self.db.last_insert_rowid()
        values = note, path, digest, at, modified_at, conceals, resumes
        self.db.execute("INSERT INTO revisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values)
        self.db.execute("UPDATE notes SET path = ?, latest = last_insert_rowid() WHERE id = ?", (path, note))
        return note

    def _set_flag(self, note: int, flag: int, is_set: bool) -> bool:
        sql = "UPDATE notes SET private = (private & ~?2) | ?3 WHERE id = ?1 AND private & ?2 != ?3"
        self.db.execute(sql, (note, flag, flag if is_set else 0))
        return self.db.changes() > 0

    def _revisions(self, clause: str, *values: int) -> list[Revision]:
        found = rows(self.db, f"SELECT {_COLUMNS} FROM revisions r {clause}", *values)
        return [
            Revision(id_, note, path, digest, at, modified_at, bool(conceals), resumes)
            for id_, note, path, digest, at, modified_at, conceals, resumes in found
        ]
