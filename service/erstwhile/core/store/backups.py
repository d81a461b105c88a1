"""Keeps copies of a store's log in the user's data folder, where `git clean` does not reach."""

import os
import re
import time
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import blake2b
from pathlib import Path
from typing import Literal, TypeAlias, cast

import apsw

from erstwhile.core.files import os_errors_as, replace_file, write_atomically
from erstwhile.core.paths import real_path
from erstwhile.core.settings.environment import data_folder
from erstwhile.core.store.files import (
    check_whole,
    copy_sound_log,
    copy_store,
    remove_store,
    scratch_store,
    staging_file,
)
from erstwhile_graph.errors import StoreBusyError, StoreError
from erstwhile_graph.store.database import DamagedStoreError, Database, get_meta, set_meta
from erstwhile_graph.store.parts import Extent, entries, extend_log, extent_of, goes_on_from, has_history, log_size
from erstwhile_graph.times import Instant, datetime_of, instant_of

Kind: TypeAlias = Literal["backup", "set-aside", "damaged"]

KEPT = 7
_BACKED_UP_FROM = "backed_up_from"
RESTORE_OR_START_ANEW = (
    "Run `erstwhile restore` to bring it back, or `erstwhile index --allow-empty` to start a new history."
)
_STAMP = "%Y-%m-%dT%H%M%SZ"
_NAME = re.compile(r"(\d{4}-\d\d-\d\dT\d{6}Z)-(backup|set-aside|damaged)\.sqlite")
_UNFINISHED = "unfinished.sqlite"
_MARKS = "imports"
_LATEST = "latest.sqlite"  # which each indexing extends; the others stay as they were made


@dataclass(frozen=True, slots=True, kw_only=True)
class Backup:
    """A copy of the log, or a store that a restore or an import replaced."""

    name: str
    kind: Kind
    made_at: datetime
    file: Path
    notes: int | None  # None if it cannot be read
    revisions: int | None


class Backups:
    """The backups of one store: a latest one that each indexing extends, and dated ones that never change."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self._kept: Extent | None = None  # what this process last saw in the latest backup

    @property
    def folder(self) -> Path:
        """Where they lie. It is named after the store's path, since nothing else is left when the store is gone."""
        return _folder_for(self.database.file)

    def alone(self, wait: float | None = None) -> AbstractContextManager[None]:
        """The lock for changing the backups."""
        return self.database.alone("backup-lock", "working on this vault's backups", wait)

    def keep_latest(self, now: Instant) -> None:
        """Adds to the latest backup what the log has gained. The caller holds the indexer's lock."""
        with self.database.reading() as db:
            extent, latest = extent_of(db), self.folder / _LATEST
        if not extent.last_revision or (extent == self._kept and latest.exists()):
            return
        with suppress(StoreBusyError), self.alone(wait=0), self.explained():  # another backup is being made
            if not (latest.exists() and self._extend(latest, extent, now)):
                self._copy_to(latest)
            self._kept = extent

    def set_latest_aside(self, now: Instant) -> Path:
        """Dates the latest backup, whose history is not the store's any more. The caller holds the lock."""
        latest = self.folder / _LATEST
        with self.explained():
            last = next((file for file in self._dated() if _parts_of(file)[1] == "set-aside"), None)
            if not (last and is_sound(last) and _extent_in(last) == _extent_in(latest)):
                copy_store(latest, last := self._new_file(now, "set-aside"))
            remove_store(latest)
        return last

    def make(self, now: Instant) -> Backup | None:
        """Makes a dated backup, or none if there is no history. A damaged store raises, and changes no backup."""
        if not self.database.file.exists():
            return None
        with self.alone():
            self.database.check()
            if made := self.copy(now, "backup"):
                self._rotate(made)
            if (latest := self.folder / _LATEST).exists() and not is_sound(latest):
                self._copy_to(latest)
            return made

    def copy(self, now: Instant, kind: Kind) -> Backup | None:
        """Copies the log to a new dated file, if it has a history. The caller holds the lock."""
        with self.database.reading() as db:
            if not has_history(db):
                return None
        self.follow_store()
        self._copy_to(file := self._new_file(now, kind))
        return _described(file)

    def take_damaged(self, now: Instant) -> Backup:
        """Moves the store's files here as they are, for whoever wants to salvage them."""
        with self.explained():
            self.prepare()
            target = self._new_file(now, "damaged")
            copy_store(self.database.file, target)
            self.database.close()
            try:
                remove_store(self.database.file)
            except PermissionError as error:
                message = f"The damaged store at {self.database.file} cannot be set aside: {error.strerror}."
                raise StoreError(message, "Stop any server or worker that uses it, and try again.") from error
        return _described(target)

    def take_stray(self, file: Path, now: Instant) -> None:
        """Moves another copy of the store here, where a purge reaches it."""
        with self.explained():
            self.prepare()
            copy_store(file, self._new_file(now, "set-aside"))
            remove_store(file)

    def take_if_beyond_mending(self, now: Instant) -> Backup | None:
        """Sets a damaged store aside to make way for a new history, unless `rebuild` could save this one."""
        if not self.database.file.exists() or is_sound(self.database.file):
            return None
        with self.database.indexing(None), self.alone(), self.explained(), scratch_store(self.staging_file) as trial:
            try:
                copy_sound_log(self.database, trial)
            except DamagedStoreError:
                return self.take_damaged(now)
        return None

    def remedy_for_damage(self) -> str:
        if newest := self.newest():
            otherwise = f"`erstwhile restore` brings back {newest.name}, with all the history until then"
        else:
            otherwise = "there is no backup, and `erstwhile index --allow-empty` starts a new history from the notes"
        return (
            f"Run `erstwhile rebuild`, which loses nothing if the damage spared the log. If that fails, {otherwise}. "
            f"Either way the damaged store is set aside in {self.folder}."
        )

    def listed(self) -> list[Backup]:
        """Newest first."""
        return [_described(file) for file in self.files()]

    def newest(self) -> Backup | None:
        """The newest that can be read. A store that was set aside was not wanted, so it comes last."""
        in_order = sorted(self.listed(), key=lambda backup: backup.kind != "backup")
        return next((backup for backup in in_order if backup.revisions and is_sound(backup.file)), None)

    def files(self) -> list[Path]:
        return [*self.matching(_LATEST), *self._dated()]

    def matching(self, pattern: str) -> list[Path]:
        return list(self.folder.glob(pattern)) if os.path.isdir(self.folder) else []

    def remove_unfinished(self) -> None:
        """Deletes what a killed process left of a backup, an import or a restore."""
        remove_store(self.folder / _UNFINISHED)
        remove_store(self.staging_file)

    @property
    def staging_file(self) -> Path:
        return staging_file(self.database.file)

    @property
    def marks_file(self) -> Path:
        """The record of what has been imported, which lies beside the store."""
        return Path(f"{self.database.file}-{_MARKS}")

    @property
    def marks_copy(self) -> Path:
        return self.folder / _MARKS

    def keep_marks(self) -> None:
        self.prepare()
        with write_atomically(self.marks_copy) as copy:
            copy.write(self.marks_file.read_bytes())

    def _is_store_missing(self) -> bool:
        if not self.database.file.exists():
            return True
        with self.database.reading() as db:
            return not has_history(db) and get_meta(db, "indexed_at") is None

    def outlive_store(self) -> bool:
        """Whether there are backups although the store is missing or empty."""
        return self._is_store_missing() and bool(self.files())

    def offer_if_store_is_missing(self) -> None:
        """Raises if the store is missing and a backup could bring it back."""
        if self._is_store_missing() and (newest := self.newest()):
            raise StoreError(
                f"The store at {self.database.file} is missing, but there is a backup of "
                f"{newest.made_at:%Y-%m-%d %H:%M} UTC.",  # and no size, which would count private notes for an agent
                RESTORE_OR_START_ANEW,
            )

    def follow_store(self) -> None:
        """Takes the backups along if the vault was moved, or a purge would miss them. A copy starts its own."""
        if not self.is_elsewhere():
            return
        with self.database.reading() as db:
            former = get_meta(db, _BACKED_UP_FROM)
        if isinstance(former, bytes) and not os.path.exists(former):
            self.take_over_from(Path(os.fsdecode(former)))
        with self.database.writing() as db:
            set_meta(db, _BACKED_UP_FROM, os.fsencode(real_path(self.database.file)))

    def take_over_from(self, former: Path) -> None:
        """Moves here the backups of the store at that path, which is gone."""
        with self.explained():
            if (old := _folder_for(former) / _LATEST).exists() and (self.folder / _LATEST).exists():
                self.take_stray(old, time.time_ns() // 1000)
            for file in old.parent.glob("*"):
                replace_file(file, self.prepare() / file.name)
            with suppress(FileNotFoundError):
                old.parent.rmdir()

    def is_elsewhere(self) -> bool:
        """Whether the store is not at the path that it was last backed up from."""
        with self.database.reading() as db:
            return bool(get_meta(db, _BACKED_UP_FROM) != os.fsencode(real_path(self.database.file)))

    def prepare(self) -> Path:
        self.folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        self.folder.mkdir(exist_ok=True, mode=0o700)  # it holds the text of private notes
        return self.folder

    def explained(self) -> AbstractContextManager[None]:
        """Turns an `OSError` into a message that names the folder."""
        remedy = "Check that folder's permissions and free space, or set ERSTWHILE_DATA to another."
        return os_errors_as(StoreError, f"The backups in {self.folder} cannot be written", remedy)

    def _dated(self) -> list[Path]:
        return sorted((file for file in self.matching("*.sqlite") if _NAME.fullmatch(file.name)), reverse=True)

    def _copy_to(self, file: Path) -> None:
        with self.explained(), scratch_store(self.prepare() / _UNFINISHED) as unfinished:
            copy_sound_log(self.database, unfinished)
            unfinished.close()
            remove_store(file)
            replace_file(unfinished.file, file)

    def _extend(self, latest: Path, extent: Extent, now: Instant) -> bool:
        """False if it has to be made anew."""
        try:
            if (kept := _extent_in(latest)) == extent:
                return True
            with self.database.reading() as db:
                goes_on = goes_on_from(db, kept)
            if goes_on:
                with closing(Database(latest)) as backup, backup.writing() as copy:
                    extend_log(copy, self.database.file)
            else:
                self.set_latest_aside(now)
        except (DamagedStoreError, apsw.ConstraintError):
            return False
        return goes_on

    def _new_file(self, now: Instant, kind: Kind) -> Path:
        """Names give the order, even within one second or after the clock was set back."""
        earliest = (instant_of(_parts_of(file)[0]) + 1_000_000 for file in self._dated()[:1])
        return self.folder / f"{datetime_of(max([now, *earliest])):{_STAMP}}-{kind}.sqlite"

    def _rotate(self, newest: Backup) -> None:
        """Only what the newest holds in full may go, so a new or a shrunken history never pushes out the old."""
        older = [file for file in self._dated() if _parts_of(file)[1] == "backup"][KEPT:]
        with closing(Database(newest.file)) as database, database.reading() as db:
            held = entries(db)
        for file in older:
            with suppress(StoreError), self.explained():
                with closing(Database(file)) as database, database.reading() as db:
                    is_held = entries(db) <= held
                if is_held:
                    remove_store(file)


def is_sound(file: Path) -> bool:
    """Whether a store or a backup is undamaged. One that is locked, or from a newer release, raises."""
    if _NAME.fullmatch(file.name) and _parts_of(file)[1] == "damaged":
        return False
    try:
        with closing(Database(file)) as database:
            check_whole(database)
    except DamagedStoreError:
        return False
    return True


def _folder_for(store: Path) -> Path:
    store = Path(real_path(store))
    label = re.sub(r"[^\w-]+", "-", store.parent.parent.name, flags=re.ASCII).strip("-")[:40] or "vault"
    return data_folder() / "backups" / f"{label}-{blake2b(os.fsencode(store), digest_size=8).hexdigest()}"


def _parts_of(file: Path) -> tuple[datetime, Kind]:
    stamp, _, kind = file.stem.partition("Z-")
    return datetime.strptime(f"{stamp}Z", _STAMP).replace(tzinfo=UTC), cast(Kind, kind)


def _extent_in(file: Path) -> Extent:
    with closing(Database(file)) as database, database.reading() as db:
        return extent_of(db)


def _described(file: Path) -> Backup:
    made_at, kind = (datetime_of(0), "backup") if file.name == _LATEST else _parts_of(file)
    notes = revisions = None
    if kind != "damaged":
        with suppress(apsw.Error), closing(apsw.Connection(str(file), apsw.SQLITE_OPEN_READWRITE)) as db:
            notes, revisions = log_size(db)
            if file.name == _LATEST:
                made_at = datetime_of(get_meta(db, "indexed_at") or 0)
    return Backup(name=file.stem, kind=cast(Kind, kind), made_at=made_at, file=file, notes=notes, revisions=revisions)
