"""Looks into a store and its backups, and harms them, from outside the product."""

import re
import subprocess
import zlib
from contextlib import closing, suppress

import apsw

from erstwhile_graph.store import schema
from erstwhile_graph.store.database import column
from systems import ON_WINDOWS


def store_of(notes):
    return notes.path / ".erstwhile/store.sqlite"


def run_sql(file, sql):
    with closing(apsw.Connection(str(file))) as connection:
        return connection.execute(sql).get


def back_up(notes):
    return notes.context.backups.make(notes.context.now())


def dated_backups(notes):
    return [backup for backup in notes.backups() if backup.name != "latest"]


def damage(notes, table="revisions"):
    notes.close()
    page = run_sql(store_of(notes), f"SELECT rootpage FROM sqlite_schema WHERE name = '{table}'")
    with store_of(notes).open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


def files_with(words, notes):
    """Each file of the store and its backups that holds one of the words, in any case, as it is or packed."""
    wanted = re.compile("|".join(words).encode(), re.IGNORECASE)
    files = [
        file
        for folder in (notes._context.database.file.parent, notes._context.backups.folder)
        for file in folder.rglob("*")
    ]
    # All are read before any is opened as a store, and by another process: closing a file here drops its locks.
    raw = {file: _bytes_of(file) for file in files}
    return sorted(file.name for file in files if any(map(wanted.search, _contents(file, raw[file]))))


def _bytes_of(file):
    return file.read_bytes() if ON_WINDOWS else subprocess.run(["cat", file], capture_output=True, check=True).stdout


def _contents(file, raw):
    """Streams are unpacked wherever they start, in free pages too, and values that span pages are read whole."""
    for data in (raw, *(_values(file) if raw.startswith(b"SQLite format 3") else ())):
        yield data
        for start in re.finditer(rb"\x78\x9c", data):
            yield _unpacked(data[start.start() : start.start() + 100_000])


def _values(file):
    with suppress(apsw.CorruptError), closing(apsw.Connection(str(file))) as db:
        # The word index stores a word as what it adds to the word before.
        for (index,) in db.execute("SELECT name FROM pragma_table_list WHERE type = 'virtual'").fetchall():
            db.execute(f"CREATE VIRTUAL TABLE temp.words_of_{index} USING fts5vocab (main, {index}, row)")
        tables = "SELECT name FROM pragma_table_list WHERE type != 'virtual' OR schema = 'temp'"
        for (table,) in db.execute(tables).fetchall():
            for value in (value for row in db.execute(f"SELECT * FROM {table}") for value in row):
                yield value if isinstance(value, bytes) else str(value).encode()


def _unpacked(data):
    """As much as there is of it."""
    stream, parts = zlib.decompressobj(), []
    with suppress(zlib.error):
        for start in range(0, len(data), 16):
            parts.append(stream.decompress(data[start : start + 16]))
            if stream.eof:
                break
    return b"".join(parts)


def make_older(notes):
    """Builds the store again in the first released format, with the same rows."""
    notes.close()
    newer = store_of(notes).rename(store_of(notes).with_name("newer"))
    with closing(apsw.Connection(str(store_of(notes)))) as db:
        db.execute(schema.MIGRATIONS[4]).fetchall()
        db.execute("ATTACH ? AS newer", (str(newer),))
        for table in column(db, "SELECT name FROM pragma_table_list WHERE schema = 'main' AND strict"):
            columns = ", ".join(column(db, "SELECT name FROM pragma_table_info(?, 'main')", table))
            db.execute(f"INSERT INTO main.{table} SELECT {columns} FROM newer.{table}")
        db.execute("DELETE FROM meta WHERE key = 'derived_by'")
        db.pragma("application_id", schema.APPLICATION_ID)
        db.pragma("user_version", 4)
    newer.unlink()
