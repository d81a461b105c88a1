"""Checks, copies and removes a store as a whole, and opens the small databases beside it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import apsw

from erstwhile.core.files import remove_file
from erstwhile_graph.errors import StoreError
from erstwhile_graph.store.database import DamagedStoreError, Database
from erstwhile_graph.store.parts import check_records, copy_log, flaw_in_log

_SIDE_FILES = ("-wal", "-shm", "-journal")


def check_whole(database: Database) -> None:
    """Raises if a store is damaged. It also looks inside the values, which SQLite's own check does not."""
    database.check()
    with database.reading() as db:
        if flaw := flaw_in_log(db):
            raise DamagedStoreError.at(database.file, flaw)
        check_records(db)


def copy_sound_log(source: Database, target: Database) -> None:
    """Copies the log to a new store, and raises if the log is damaged."""
    with source.reading() as db, target.writing() as copy:
        try:
            copy_log(db, copy)
            flaw = flaw_in_log(copy)
        except (apsw.ConstraintError, apsw.CorruptError, UnicodeError) as error:
            flaw = str(error)
        if flaw:
            raise DamagedStoreError.at(source.file, flaw)


def staging_file(store: Path) -> Path:
    """Where a log is put together before it joins or replaces the store."""
    return Path(f"{store}-incoming")


@contextmanager
def scratch_store(file: Path) -> Iterator[Database]:
    """An empty store that is deleted afterwards. The caller holds a lock, so any file there is a leftover."""
    remove_store(file)
    file.touch(0o600)
    try:
        with closing(Database(file)) as database:
            yield database
    finally:
        remove_store(file)


def copy_store(source: Path, target: Path) -> None:
    """Copies a store's files byte for byte, so nobody may be writing to it."""
    for end in ("", "-wal"):
        if os.path.exists(f"{source}{end}"):
            Path(f"{target}{end}").touch(0o600)
            shutil.copyfile(f"{source}{end}", f"{target}{end}")


def remove_store(file: Path) -> None:
    """Deletes a store with SQLite's side files."""
    for end in (*_SIDE_FILES, ""):
        remove_file(f"{file}{end}")


@contextmanager
def side_database(file: Path | str, subject: str, remedy: str) -> Iterator[apsw.Connection]:
    """Opens a small database beside the store. `subject` names it if SQLite fails."""
    try:
        with closing(apsw.Connection(str(file))) as db:
            db.set_busy_timeout(30_000)
            db.config(apsw.SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0)
            yield db
    except apsw.Error as error:
        raise StoreError(f"{subject} cannot be used ({type(error).__name__}).", remedy) from error
