"""Opens the store, brings its format up to date, and lends out connections for transactions."""

import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from queue import Empty, LifoQueue
from typing import Any, Self

import apsw

from erstwhile_graph.errors import StoreBusyError, StoreError
from erstwhile_graph.store import schema

_TIMEOUT = 30  # seconds. Writes are short, so waiting longer means that something is stuck.
_LONG_WAL = 64_000_000  # bytes
_MOMENT = 500  # milliseconds to wait for readers before a long write-ahead log is left as it is
# In kibibytes. A batch of a large vault changes pages all over its indexes, and with less writes many of them twice.
_WRITERS_CACHE, _READERS_CACHE = 32_000, 2_000


class DamagedStoreError(StoreError):
    """The store is corrupt. Unlike one that is too new or locked, it may be replaced."""

    @classmethod
    def at(cls, file: Path, cause: object) -> Self:
        remedy = "Try `erstwhile rebuild`, and then `erstwhile restore`. `erstwhile doctor` names the backup."
        return cls(f"The store at {file} is damaged ({cause}).", remedy)


class Database:
    """One SQLite store, with its pool of connections and the locks beside it."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._identity: tuple[int, int] | None = None
        self._wal_limit = _LONG_WAL
        self._idle: LifoQueue[apsw.Connection] = LifoQueue()  # so that a server fills the caches of only a few

    def close(self) -> None:
        with suppress(Empty):
            while True:
                self._idle.get_nowait().close()

    def check(self) -> None:
        """Raises if SQLite finds the store damaged.

        It takes a new connection: a used one holds FTS5's old layout against another's writes, and finds that damaged.
        """
        with closing(Database(self.file)) as anew, anew.reading() as connection:
            if (verdict := connection.execute("PRAGMA quick_check(1)").get) != "ok":
                raise apsw.CorruptError(verdict)

    def overwrite_with(self, other: "Database") -> None:
        """Copies another store over this one, in one transaction and in place, so that open connections stay good."""
        with (
            other.reading() as source,
            self._explained(),
            closing(self._connect()) as target,
            target.backup("main", source, "main") as copy,
        ):
            copy.step()

    def compact(self) -> None:
        """Rewrites the file, so that no byte of a deleted row stays in a free page or in the write-ahead log."""
        with self._explained(), closing(self._connect()) as connection:
            connection.execute("VACUUM")
            connection.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)

    def reading(self) -> AbstractContextManager[apsw.Connection]:
        """A read transaction: one snapshot, however many statements read it."""
        return self._transaction("BEGIN")

    @contextmanager
    def writing(self) -> Iterator[apsw.Connection]:
        with self._transaction("BEGIN IMMEDIATE", _WRITERS_CACHE) as connection:
            yield connection
        if self._wal_size() > self._wal_limit:
            self._empty_wal()
            self._wal_limit = self._wal_size() + _LONG_WAL  # so that a long reader holds up few writes

    def indexing(self, wait: float | None) -> AbstractContextManager[None]:
        return self.alone("lock", "indexing this vault", wait)

    def asking(self, wait: float | None) -> AbstractContextManager[None]:
        """Apart from the indexer's lock, since a call may take minutes."""
        return self.alone("llm-lock", "asking the LLM about this vault", wait)

    def working(self, wait: float | None) -> AbstractContextManager[None]:
        """Held for as long as a process watches the vault and keeps its schedule."""
        return self.alone("work-lock", "working on this vault", wait)

    def consolidating(self, wait: float | None) -> AbstractContextManager[None]:
        return self.alone("jobs-lock", "running this vault's jobs", wait)

    @contextmanager
    def alone(self, name: str, work: str, wait: float | None) -> Iterator[None]:
        """One process at a time. The lock is SQLite's, so it works on every system and dies with its process."""
        deadline = None if wait is None else time.monotonic() + wait
        with self._explained(), closing(apsw.Connection(f"{self.file}-{name}")) as lock:
            while not _succeeds(lock, "PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE"):
                if deadline is not None and time.monotonic() >= deadline:
                    raise StoreBusyError(f"Another process is {work}.", "Try again when it has finished.")
                time.sleep(0.05)
            yield

    @contextmanager
    def _transaction(self, begin: str, cache: int | None = None) -> Iterator[apsw.Connection]:
        with self._explained():
            self._let_go_if_replaced()
            try:
                connection = self._idle.get_nowait()
            except Empty:
                connection = self._connect()
                self._identity = self._identity or _identity_of(self.file)
            identity = self._identity
            try:
                connection.execute(begin)
                if cache:
                    connection.pragma("cache_size", -cache)
                self._version(connection)  # a newer release may have migrated it since this process began
                yield connection
                connection.execute("COMMIT")
                if cache:
                    connection.pragma("cache_size", -_READERS_CACHE)
            finally:
                if connection.in_transaction:
                    connection.execute("ROLLBACK")
                if identity == self._identity:
                    self._idle.put(connection)
                else:
                    connection.close()

    def _wal_size(self) -> int:
        try:
            return os.stat(f"{self.file}-wal").st_size
        except OSError:
            return 0

    def _empty_wal(self) -> None:
        """SQLite reuses it only when nobody reads, so beside busy readers it would grow with every page written."""
        # The write has been made, so a failure here is none of the caller's.
        with suppress(apsw.Error, StoreError), closing(self._connect()) as connection:
            connection.set_busy_timeout(_MOMENT)
            connection.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)

    def _let_go_if_replaced(self) -> None:
        """The store may be deleted at any time, and a running server must not go on with the deleted file."""
        if self._identity != (identity := _identity_of(self.file)):
            self.close()
            self._identity = identity

    def _connect(self) -> apsw.Connection:
        connection = apsw.Connection(str(self.file))
        try:
            connection.set_busy_timeout(_TIMEOUT * 1000)
            connection.config(apsw.SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0)  # a vault, with its store, may be a stranger's
            if self._version(connection) < schema.FORMAT:
                self._migrate(connection)
            connection.execute("PRAGMA foreign_keys = ON; PRAGMA secure_delete = FAST")
        except BaseException:
            connection.close()
            raise
        return connection

    def _version(self, connection: apsw.Connection) -> int:
        owner, version, tables = connection.execute(
            "SELECT * FROM pragma_application_id, pragma_user_version, (SELECT count(*) FROM sqlite_schema)"
        ).get
        if tables and owner != schema.APPLICATION_ID:
            raise StoreError(f"{self.file} is the database of some other program.", "Give --db another path.")
        if version > schema.FORMAT:
            raise StoreError(
                f"The store at {self.file} has format {version}, from a newer Erstwhile; "
                f"this one reads up to format {schema.FORMAT}.",
                "Upgrade Erstwhile. The store was not changed.",
            )
        if 0 < version < min(schema.MIGRATIONS):
            raise StoreError(
                f"The store at {self.file} has format {version}, from before the first release of Erstwhile.",
                "Move it away, and run `erstwhile index` to start a new one. The store was not changed.",
            )
        return int(version)

    def _migrate(self, connection: apsw.Connection) -> None:
        deadline = time.monotonic() + _TIMEOUT
        # SQLite does not wait for this lock by itself.
        while not _succeeds(connection, "PRAGMA journal_mode = WAL") and time.monotonic() < deadline:
            time.sleep(0.02)
        connection.execute("BEGIN IMMEDIATE")
        version = self._version(connection)  # another process may have migrated it meanwhile
        for leads_to, step in schema.MIGRATIONS.items():
            if leads_to > version:
                connection.execute(step).fetchall()
        connection.pragma("application_id", schema.APPLICATION_ID)
        connection.pragma("user_version", schema.FORMAT)
        connection.execute("COMMIT")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (apsw.CorruptError, apsw.NotADBError) as error:
            raise DamagedStoreError.at(self.file, error) from error
        except apsw.BusyError as error:
            raise StoreBusyError(f"Another process has locked the store at {self.file}.", "Try again.") from error
        except apsw.FullError as error:
            raise StoreError(f"The disk of {self.file} is full.", "Free some space, and index again.") from error
        except (apsw.CantOpenError, apsw.ReadOnlyError, apsw.PermissionsError, apsw.IOError) as error:
            remedy = "Check its permissions and free space, or keep it elsewhere with --db."
            raise StoreError(f"The store at {self.file} cannot be used ({error}).", remedy) from error


def _identity_of(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _succeeds(connection: apsw.Connection, sql: str) -> bool:
    try:
        connection.execute(sql).fetchall()
    except apsw.BusyError:
        return False
    return True


def rows(connection: apsw.Connection, sql: str, *values: Any) -> list[Any]:
    """All the rows of a query."""
    return connection.execute(sql, values).fetchall()


def column(connection: apsw.Connection, sql: str, *values: Any) -> list[Any]:
    """The first column of each row of a query."""
    return [row[0] for row in rows(connection, sql, *values)]


def get_meta(connection: apsw.Connection, key: str) -> Any:
    """The value of a key in the table `meta`, or None."""
    return connection.execute("SELECT value FROM meta WHERE key = ?", (key,)).get


def set_meta(connection: apsw.Connection, key: str, value: str | int | bytes) -> None:
    """Sets a key in the table `meta`."""
    connection.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))
