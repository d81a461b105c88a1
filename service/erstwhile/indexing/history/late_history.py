"""Puts a repository's earlier commits in front of a log that was begun without git, or in a shallow clone."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import dropwhile, islice

import apsw
from msgspec import structs

from erstwhile.core.store.files import scratch_store, staging_file
from erstwhile.indexing.git import Commit, Head
from erstwhile.indexing.history.position import Position
from erstwhile.indexing.history.replay import Replay
from erstwhile.indexing.redactions import widen_redactions
from erstwhile_graph.store.database import column, get_meta, rows, set_meta
from erstwhile_graph.store.log import Log
from erstwhile_graph.store.parts import forget_derived, references_indexed
from erstwhile_graph.store.tombstones import Tombstones
from erstwhile_graph.times import MIN_INSTANT, Instant

_SECOND = 1_000_000  # git keeps no finer time
_CUT = "git_cut"  # the first commit of the log, where that was the first of a shallow clone
_REFERENCES = {
    "revisions": (("notes", "latest"), ("veils", "through"), ("llm_calls", "revision")),
    "commits": (("commit_edits", "commit_id"),),
    "commit_edits": (),
}


def take_in_earlier_commits(replay: Replay, head: Head, position: Position) -> tuple[Position, int]:
    """Takes in the commits from before the log began. Returns the position to go on from, and their number."""
    history = replay.repository.first_parents(head.tip)
    if position.tip is None:
        position, count = _put_in_front(replay, head, position, history)
    else:
        with replay.database.reading() as db:
            cut = get_meta(db, _CUT)
        # Once the clone is deepened, there are commits behind the cut.
        behind = list(islice(dropwhile(lambda commit: commit.hash != cut, history), 1, None)) if cut else []
        if not behind:
            return position, 0
        position, count = _put_in_front(replay, head, position, behind)
    oldest = list(replay.repository.first_parents(head.tip))[-1:] if replay.repository.is_shallow else []
    with replay.database.writing() as db:
        set_meta(db, _CUT, oldest[0].hash if oldest else "")
    return position, count


def _put_in_front(replay: Replay, head: Head, position: Position, commits: Iterable[Commit]) -> tuple[Position, int]:
    """The commits are replayed into a scratch store, and joined on in one transaction."""
    with replay.database.reading() as db:
        began = Log(db).first_recorded_at()
        tombstones = Tombstones(db).all
    if began is None:
        return position, 0
    if not (last := next((commit for commit in commits if commit.time < began - _SECOND), None)):
        return position, 0
    with scratch_store(staging_file(replay.database.file)) as scratch:
        with scratch.writing() as db:
            Tombstones(db, tombstones).save()
        earlier = replace(replay, database=scratch, versions={}, written=set())
        earlier.run(Head(head.branch, last.hash), Position(), "", MIN_INSTANT, began - 2)
        replay.missing += earlier.missing
        with scratch.writing() as first, replay.database.writing() as db:
            if Log(first).newest_revision():
                _join(first, db, began)
                if position.tip is None:
                    position = structs.replace(Position.load(first), overlaps=True)
                    position.save(db)
                else:  # what is new at the cut has an age now
                    db.execute("UPDATE revisions SET modified_at = NULL WHERE modified_at = ?", (began,))
                    set_meta(db, _CUT, "")
    return position, earlier.commits


def _join(first: apsw.Connection, db: apsw.Connection, began: Instant) -> None:
    """Puts the log of `first` in front. Each of its notes goes on as the note that first had its last path."""
    sql = "SELECT path, note, recorded_at FROM revisions WHERE id IN (SELECT min(id) FROM revisions GROUP BY note)"
    heirs = {path: (note, at) for path, note, at in rows(db, f"{sql} ORDER BY id DESC")}
    notes: dict[int, int | None] = {}
    for last in sorted(Log(first).latest_revisions(), key=lambda revision: (not revision.digest, -revision.id)):
        notes[last.note], seen_at = heirs.pop(last.path, (None, None))
        if last.digest and seen_at != began:
            Log(first).append(last.note, last.path, None, began - 1)
    db.execute("PRAGMA defer_foreign_keys = ON")
    with references_indexed(db):
        _make_room(db, first)
        for note, *row in rows(first, "SELECT id, path, private, latest FROM notes"):
            if notes[note] is None:
                notes[note] = db.execute("INSERT INTO notes VALUES (NULL, ?, ?, ?) RETURNING id", row).get
        for table in ("texts", "revisions", "veils", "commits", "commit_edits"):  # `veils` holds the redactions
            names = column(db, "SELECT name FROM pragma_table_info(?)", table)
            for row in first.execute(f"SELECT * FROM {table}"):
                values = [notes[value] if name == "note" else value for name, value in zip(names, row, strict=True)]
                db.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(names))})", values)
    for note in column(db, "SELECT DISTINCT note FROM veils"):
        widen_redactions(Log(db), note)
    forget_derived(db)


def _make_room(db: apsw.Connection, first: apsw.Connection) -> None:
    """Frees the lowest ids for the rows of `first`. Rows are in the order of their ids, which must stay unique."""
    for table, references in _REFERENCES.items():
        room = first.execute(f"SELECT coalesce(max(id), 0) FROM {table}").get
        db.execute(f"UPDATE {table} SET id = -id; UPDATE {table} SET id = ? - id", (room,))
        for other, name in references:
            db.execute(f"UPDATE {other} SET {name} = {name} + ?", (room,))
