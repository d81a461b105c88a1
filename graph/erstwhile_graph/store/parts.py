"""Tells the log from what is derived, and copies, compares and empties each as a whole."""

import operator
import zlib
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import apsw

from erstwhile_graph.store.blocks import SEARCH_TABLES, BlockIndex
from erstwhile_graph.store.codec import decode
from erstwhile_graph.store.database import column, rows
from erstwhile_graph.store.lifetimes import Lifetimes
from erstwhile_graph.store.log import digest_of

# Any other table counts as log, so that a new one is backed up even if nobody thought of it.
DERIVED = (
    *("files", "progress", "problems", "claims", "excerpts", "excerpt_words", "shifts", "resolutions", "touched"),
    *("llm_queue", "llm_unread", "llm_tallies", "job_runs", "job_results", "parses"),
    *("disputes", "dispute_counts"),
    *SEARCH_TABLES,
    *("vectors", "vector_progress"),
    *("mirror_cursor", "mirror_queue", "mirror_pasts"),
)
DECISIONS_META = ("rulings_checked_at", "merges_in_force", "public_merges_in_force")
DERIVED_META: tuple[str, ...] = ("derived_by", "plugins", "vocabulary", "has_public_view", *DECISIONS_META)
DERIVED_META += ("deleted_shared_for", "gitignored_notes")
# These tell of files around the store, so they stay with it when its log is replaced, and are not exported.
LOCAL_META = ("backed_up_from", "digest_since", "digest_made_at", "digest_written_at", "mirror")
# Of the log's large tables, these only gain rows, and in these a row may change too.
_GROWING, _UPDATED = ("revisions", "commit_edits", "llm_answers"), ("notes", "commits", "llm_calls")


def log_tables(db: apsw.Connection) -> list[str]:
    """The names of the tables that cannot be derived again, and so are backed up."""
    sql = "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name NOT GLOB 'sqlite_*'"
    return sorted(set(column(db, sql)) - set(DERIVED))


def has_history(db: apsw.Connection) -> bool:
    """Whether the log has any revision."""
    return bool(db.execute("SELECT EXISTS (SELECT * FROM revisions)").get)


def log_size(db: apsw.Connection) -> tuple[int, int]:
    """The number of existing notes, and that of revisions."""
    standing = "SELECT count(r.digest) FROM notes n JOIN revisions r ON r.id = n.latest"
    return db.execute(standing).get, db.execute("SELECT count(*) FROM revisions").get


def copy_log(source: apsw.Connection, target: apsw.Connection) -> None:
    """Copies the log into a new store, and nothing that is derived."""
    target.execute("PRAGMA defer_foreign_keys = ON")
    with references_indexed(target):
        for table in log_tables(target):
            marks = ", ".join("?" * len(rows(target, "SELECT * FROM pragma_table_info(?)", table)))
            target.executemany(f"INSERT INTO {table} VALUES ({marks})", source.execute(f"SELECT * FROM {table}"))
    forget_derived(target)


class Extent(NamedTuple):
    """How far a log has grown."""

    last_revision: tuple[int, int, int] | None  # its id, its note and its time
    tombstones: int
    last_ids: tuple[int, ...]  # in its other tables


def extent_of(db: apsw.Connection) -> Extent:
    """How far this store's log has grown."""
    last = db.execute("SELECT id, note, recorded_at FROM revisions ORDER BY id DESC LIMIT 1").get
    ids = (db.execute(f"SELECT coalesce(max(id), 0) FROM {table}").get for table in (*_GROWING, *_UPDATED))
    return Extent(last, db.execute("SELECT count(*) FROM tombstones").get, tuple(ids))


def goes_on_from(db: apsw.Connection, earlier: Extent) -> bool:
    """Whether the log has only grown since it had that extent, with no purge in between."""
    now, sql = extent_of(db), "SELECT 1 FROM revisions WHERE (id, note, recorded_at) = (?, ?, ?)"
    has_all = now.tombstones == earlier.tombstones and all(map(operator.ge, now.last_ids, earlier.last_ids))
    return has_all and (earlier.last_revision is None or bool(rows(db, sql, *earlier.last_revision)))


def extend_log(copy: apsw.Connection, store: Path) -> None:
    """Brings a copy up to the log that goes on from it. The connection is good for nothing else afterwards."""
    copy.execute("PRAGMA defer_foreign_keys = ON; ATTACH ? AS store", (str(store),))
    new_texts = "SELECT digest FROM store.revisions WHERE id > (SELECT coalesce(max(id), 0) FROM main.revisions)"
    copy.execute(f"INSERT OR IGNORE INTO main.texts SELECT * FROM store.texts WHERE digest IN ({new_texts})")
    for table in set(log_tables(copy)) - {"texts"}:
        insert = f"INSERT INTO main.{table} SELECT * FROM store.{table}"
        if table in _GROWING:
            copy.execute(f"{insert} WHERE id > (SELECT coalesce(max(id), 0) FROM main.{table})")
        elif table in _UPDATED:
            names = column(copy, "SELECT name FROM pragma_table_info(?) WHERE name != 'id'", table)
            update = ", ".join(f"{name} = excluded.{name}" for name in names)
            copy.execute(f"{insert} EXCEPT SELECT * FROM main.{table} WHERE true ON CONFLICT DO UPDATE SET {update}")
        else:
            copy.execute(f"DELETE FROM main.{table}; {insert}")
    copy.executemany("DELETE FROM main.meta WHERE key = ?", [(key,) for key in DERIVED_META])


@contextmanager
def references_indexed(db: apsw.Connection) -> Iterator[None]:
    """Indexes the log's foreign keys for a part of one transaction.

    Otherwise, for each row that goes or comes late, SQLite would read all that could refer to it.
    """
    sql = 'SELECT "from" FROM pragma_foreign_key_list(?)'
    references = [(table, key) for table in log_tables(db) for key in column(db, sql, table)]
    for table, key in references:
        db.execute(f"CREATE INDEX passing_{table}_{key} ON {table} ({key})")
    yield
    for table, key in references:
        db.execute(f"DROP INDEX passing_{table}_{key}")


def forget_derived(db: apsw.Connection) -> None:
    """Empties all that can be derived from the log, so that the next indexing makes it again.

    The parses stay: they are costly, and each is found by the digest of its text.
    """
    Lifetimes(db).forget_all()
    BlockIndex(db).forget_all()
    for table in set(DERIVED) - {"excerpt_words", "touched", "job_runs", "job_results", "parses", *SEARCH_TABLES}:
        db.execute(f"DELETE FROM {table}")
    db.execute("DELETE FROM job_results WHERE findings IS NOT NULL")  # when and how the jobs ran cannot be derived
    db.execute("DELETE FROM touched WHERE key != ''")
    db.executemany("DELETE FROM meta WHERE key = ?", [(key,) for key in DERIVED_META])


def flaw_in_log(db: apsw.Connection) -> str | None:
    """Describes the first fault in the log that SQLite's own check cannot see, or gives None."""
    if broken := rows(db, "SELECT * FROM pragma_foreign_key_check LIMIT 1"):
        return f"one of its {broken[0][0]} refers to {broken[0][2]} that are not there"
    if rows(db, "SELECT 1 FROM notes n WHERE latest IS NOT (SELECT max(id) FROM revisions WHERE note = n.id) LIMIT 1"):
        return "a note lacks its latest revision"
    for digest, packed in db.execute("SELECT digest, zlib FROM texts"):
        try:
            if digest_of(zlib.decompress(packed).decode()) != digest:
                return "a text does not match its digest"
        except (zlib.error, UnicodeError):
            return "a text cannot be unpacked"
    return None


def check_records(db: apsw.Connection) -> None:
    """Raises if a stored claim or resolution cannot be decoded."""
    for (payload,) in db.execute("SELECT payload FROM claims UNION ALL SELECT payload FROM resolutions"):
        decode(payload, object)


def entries(db: apsw.Connection) -> set[Hashable]:
    """The log's entries. A log only grows, so it is an earlier state of another if its entries are a subset."""
    return {
        *db.execute("SELECT id, note, recorded_at, digest FROM revisions WHERE digest IS NOT NULL"),
        *db.execute("SELECT id, note, recorded_at FROM revisions WHERE digest IS NULL"),
        *db.execute("SELECT id, at, model FROM llm_calls"),
        *db.execute("SELECT id, key FROM llm_answers"),
    }
