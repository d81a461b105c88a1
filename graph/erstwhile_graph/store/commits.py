"""What the log knows of git: its commits, the lines that each added, and the branches that were left."""

from collections.abc import Collection, Iterable
from typing import NamedTuple
from zlib import crc32

import apsw

from erstwhile_graph.store.database import rows
from erstwhile_graph.times import Instant

_CHECKSUM_BYTES = 4


class Authorship(NamedTuple):
    """The commit that added a line, and its author."""

    commit: str
    author: str


class LeftBranch(NamedTuple):
    """A branch's last commit, and the transaction time at which another was checked out."""

    tip: str
    left_at: Instant


class Commits:
    """Reads and writes the log's tables about git."""

    def __init__(self, connection: apsw.Connection) -> None:
        self.db = connection

    def recorded_at(self, commit: str) -> Instant | None:
        at: Instant | None = self.db.execute("SELECT recorded_at FROM commits WHERE hash = ?", (commit,)).get
        return at

    def add(self, commit: str, author: str, at: Instant) -> int:
        """Stores a commit and returns its id. One that is met again, on another branch, keeps its first time."""
        sql = "INSERT INTO commits VALUES (NULL, ?, ?, ?, NULL) ON CONFLICT DO UPDATE SET hash = hash RETURNING id"
        return int(rows(self.db, sql, commit, author, at)[0][0])

    def add_lines(self, note: int, commit: int, at: Instant, lines: Iterable[str]) -> None:
        if checksums := b"".join(sorted(_checksums(lines))):
            self.db.execute("INSERT INTO commit_edits VALUES (NULL, ?, ?, ?, ?)", (note, commit, at, checksums))

    def drop_all_but(self, kept: Collection[str], at: Instant) -> None:
        standing = rows(self.db, "SELECT id, hash FROM commits WHERE dropped_at IS NULL")
        dropped = [(at, id_) for id_, commit in standing if commit not in kept]
        self.db.executemany("UPDATE commits SET dropped_at = ? WHERE id = ?", dropped)

    def authorship(self, note: int, quote: str, recorded_at: Instant, known_at: Instant) -> Authorship | None:
        """The first commit to add a quoted line once it was recorded. One that a rebase replaced comes last."""
        sql = """SELECT c.hash, c.author, e.at, e.lines, coalesce(c.dropped_at <= ?3, 0)
            FROM commit_edits e JOIN commits c ON c.id = e.commit_id
            WHERE e.note = ?1 AND e.at BETWEEN ?2 AND ?3 ORDER BY e.at, e.id"""
        wanted, replaced, brought_it = _checksums(quote.split("\n")), None, None
        for commit, author, at, added, is_dropped in rows(self.db, sql, note, recorded_at, known_at):
            if any(_holds(added, checksum) for checksum in wanted):
                if not is_dropped:
                    return Authorship(commit, author)
                replaced = replaced or Authorship(commit, author)
            elif at == recorded_at:  # a quote from a very long line is only a part of it
                brought_it = Authorship(commit, author)
        return replaced or brought_it

    def leave(self, branch: str, left: LeftBranch) -> None:
        self.db.execute("INSERT OR REPLACE INTO branches VALUES (?, ?, ?)", (branch, *left))

    def left(self, branch: str) -> LeftBranch | None:
        found = rows(self.db, "SELECT tip, left_at FROM branches WHERE name = ?", branch)
        return LeftBranch(*found[0]) if found else None

    def renew_lines(self, note: int, renewed: Iterable[tuple[str, str]]) -> None:
        """Keeps the commit of each line that a purge rewrote. `renewed` has each line before and after."""
        after = {checksum: _checksums([new]) for old, new in renewed for checksum in _checksums([old])}
        for id_, added in rows(self.db, "SELECT id, lines FROM commit_edits WHERE note = ?", note):
            before = (added[start : start + _CHECKSUM_BYTES] for start in range(0, len(added), _CHECKSUM_BYTES))
            checksums = b"".join(sorted({new for old in before for new in after.get(old, [old])}))
            self.db.execute("UPDATE commit_edits SET lines = ? WHERE id = ?", (checksums, id_))


def _checksums(lines: Iterable[str]) -> set[bytes]:
    return {crc32(line.strip().encode()).to_bytes(_CHECKSUM_BYTES) for line in lines if line.strip()}


def _holds(checksums: bytes, checksum: bytes) -> bool:
    position = checksums.find(checksum)
    while position > 0 and position % _CHECKSUM_BYTES:
        position = checksums.find(checksum, position + 1)
    return position >= 0
