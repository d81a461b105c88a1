"""Puts another log in the place of a store's own: for a restore, for an import, or because the store is gone.

The caller holds the locks, and nothing is ever thrown away.
"""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import Enum, auto
from pathlib import Path

from erstwhile.core.arguments import path_of
from erstwhile.core.files import os_errors_as, write_atomically
from erstwhile.core.paths import real_path
from erstwhile.core.store.backups import Backup, Backups, is_sound
from erstwhile.core.store.files import copy_store, scratch_store
from erstwhile.indexing.git import Repository
from erstwhile.operations.backup.erasure import erase
from erstwhile.operations.backup.hidden import HiddenNote, HiddenRecord, hidden_in, keep_hidden
from erstwhile.operations.backup.purges import Purges
from erstwhile_extractors.note.own_kinds import OWN_NAMES
from erstwhile_graph.errors import InvalidArgumentError, NotFoundError, StoreError
from erstwhile_graph.store.database import Database, get_meta, set_meta
from erstwhile_graph.store.log import Log
from erstwhile_graph.store.parts import LOCAL_META, entries, forget_derived, has_history
from erstwhile_graph.store.tombstones import Tombstones
from erstwhile_graph.times import Instant, datetime_of


class Relation(Enum):
    """How an incoming log stands to the store's: the store holds all of it, it continues that, or neither."""

    HELD = auto()
    CONTINUES = auto()
    DIFFERS = auto()


class Replacement:
    """An incoming log, staged in a scratch store until it is installed."""

    def __init__(self, backups: Backups, staged: Database) -> None:
        self.backups, self.store, self.staged = backups, backups.database, staged
        self.is_damaged = self.store.file.exists() and not is_sound(self.store.file)

    def stage_copy_of(self, file: Path) -> None:
        """Stages a backup. The file itself is never opened, since that would bring its format up to date."""
        remedy = "Choose one from `erstwhile backups`. For an export, use `import`. Nothing was changed."
        try:
            copy_store(file, self.staged.file)
            if is_usable := is_sound(self.staged.file):
                with self.staged.reading() as db:
                    is_usable = has_history(db)
        except OSError as error:
            message = f"{file} cannot be copied to {self.staged.file.parent}: {error.strerror}."
            raise StoreError(message, "Check the permissions and free space. Nothing was changed.") from error
        except StoreError as error:
            raise StoreError(error.message.replace(str(self.staged.file), str(file)), remedy) from error
        if not is_usable:
            raise StoreError(f"{file} is damaged, or is no backup.", remedy)

    def leave_out_purged(self) -> None:
        stones = Purges(self.backups).remembered()
        for database in (self.staged, *([self.store] if self._is_readable() else [])):
            with database.reading() as db:
                stones |= Tombstones(db).all
        if stones:
            erase(self.staged, stones)
            self.staged.compact()

    def relation(self) -> Relation:
        if not self._is_readable():
            return Relation.DIFFERS if self.is_damaged else Relation.CONTINUES
        with self.store.reading() as present, self.staged.reading() as incoming:
            ours, theirs = entries(present), entries(incoming)
            if theirs <= ours and Tombstones(incoming).all <= Tombstones(present).all:
                return Relation.HELD
        return Relation.CONTINUES if ours <= theirs else Relation.DIFFERS

    def install(self, now: Instant, set_aside: bool) -> Backup | None:
        """Overwrites the store with the staged log. Gives the old store, if that was set aside."""
        hidden = self._hidden()
        aside = None
        if self.is_damaged:
            aside = self.backups.take_damaged(now)
        elif set_aside and self._is_readable():
            aside = self.backups.copy(now, "set-aside")
        with self.staged.writing() as db:
            forget_derived(db)
            db.execute("DELETE FROM parses")  # nothing but the log is taken from another store
            for key, value in self._local_state().items():
                set_meta(db, key, value)
            keep_hidden(hidden, log := Log(db))
            for revision in log.latest_revisions():  # an export does not say
                log.set_withheld(revision.note, revision.digest is None)
        self.store.overwrite_with(self.staged)
        return aside

    def _hidden(self) -> list[HiddenNote]:
        record = HiddenRecord(self.backups)
        if not self._is_readable():
            return record.read()
        with self.store.reading() as db:
            return [*record.apart_from(Log(db)), *hidden_in(Log(db))]

    def _local_state(self) -> dict[str, int | bytes]:
        if not self._is_readable():
            return {}
        with self.store.reading() as db:
            return {key: value for key in LOCAL_META if (value := get_meta(db, key)) is not None}

    def _is_readable(self) -> bool:
        return self.store.file.exists() and not self.is_damaged


@contextmanager
def replacement(backups: Backups) -> Iterator[Replacement]:
    """Locks the backups, and gives a `Replacement` with an empty staging store."""
    remedy = "Check its permissions and free space. Nothing was changed."
    explained = os_errors_as(StoreError, f"{backups.staging_file.parent} cannot be written", remedy)
    with explained, backups.alone(), scratch_store(backups.staging_file) as staged:
        yield Replacement(backups, staged)


def backup_named(backups: Backups, name: str | None) -> Path:
    """The file of the backup with that name or path, or with no name the newest."""
    if name is None:
        found = [backup.file for backup in [backups.newest()] if backup]
    else:
        found = [file for file in backups.files() if name in (file.stem, file.name)] or [path_of("backup", name)]
    if not (found and os.path.isfile(found[0])):
        cause = f"There is no backup “{name}”" if name else f"There is no backup in {backups.folder} that can be read"
        raise NotFoundError(f"{cause}.", "`erstwhile backups` shows what there is; a file's path works too.")
    if real_path(found[0]) == real_path(backups.database.file):
        raise InvalidArgumentError(f"{found[0]} is the store itself.", "Name a backup.")
    return found[0]


def recover(backups: Backups, root: Path, now: Instant) -> list[str]:
    """Restores the newest backup if it is this vault's, and gives what the user must be told.

    The caller holds the indexer's lock, and found the store missing.
    """
    backup = backups.newest()
    if backup is None or backup.kind != "backup":
        return []
    with closing(Database(backup.file)) as database, database.reading() as db:
        paths = [revision.path for revision in Log(db).standing_revisions(private=True)]
        last = datetime_of(Log(db).last_recorded_at() or now)
    left = {path for path in paths if os.path.isfile(root / path)}
    if not _is_same_vault(root, paths, left, backup.file):
        with backups.alone():
            name = backups.set_latest_aside(now).stem if backup.name == "latest" else backup.name
        return [
            "This folder does not look like the one whose history was kept for its path, so a new one begins. "
            f"If it is the same vault, `erstwhile restore {name}` brings the old one back."
        ]
    with replacement(backups) as incoming:
        incoming.stage_copy_of(backup.file)
        incoming.leave_out_purged()
        incoming.install(now, set_aside=False)
    restore_marks(backups)
    notices = [f"The store was missing, so its history was restored as of {backup.made_at:%Y-%m-%d %H:%M} UTC."]
    if len(left) < len(paths):
        notices.append(
            "Notes that went missing with it, such as uncommitted memories, are not written again. "
            f"`erstwhile search --known-at {last:%Y-%m-%dT%H:%M:%S.%fZ}` shows what they said."
        )
    return notices


def restore_marks(backups: Backups) -> None:
    """Brings back the record of what has been imported, if it is missing."""
    if backups.marks_copy.exists() and not backups.marks_file.exists():
        with backups.explained(), write_atomically(backups.marks_file) as file:
            file.write(backups.marks_copy.read_bytes())


def _is_same_vault(root: Path, paths: list[str], left: set[str], backup: Path) -> bool:
    """Another folder in its place lacks most of the user's notes, or has nothing as old as the backup."""
    users = {path for path in paths if OWN_NAMES.isdisjoint(path.split("/"))}
    if len(users & left) * 2 < len(users):
        return False
    witnesses = [root / path for path in left]
    if repository := Repository.around(root):
        witnesses += [repository.common / name for name in ("config", "description")]
    made = backup.stat().st_mtime_ns
    return any(os.path.exists(file) and file.stat().st_ctime_ns <= made for file in witnesses)
