"""Carries a purge through the store and its backups, and keeps its tombstones where `git clean` does not reach.

The tombstones are written first, to a file that is renamed last, so the next run completes a purge that is killed.
"""

import logging
import secrets
from collections.abc import Collection, Iterable
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from erstwhile.core.files import remove_file, replace_file, write_atomically
from erstwhile.core.store.backups import Backups, is_sound
from erstwhile.core.store.files import remove_store
from erstwhile.core.writing.pending import PendingWrites
from erstwhile.operations.backup.erasure import erase
from erstwhile.operations.backup.hidden import HiddenNote, HiddenRecord, keep_hidden
from erstwhile_graph.errors import StoreError
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.log import Log
from erstwhile_graph.store.tombstones import Tombstone, Tombstones

_logger = logging.getLogger("erstwhile")
_UNDER_WAY, _DONE = ".purging", ".tombstones"


class Purges:
    """Carries out a vault's purges, and remembers them. The caller holds the indexer's lock."""

    def __init__(self, backups: Backups) -> None:
        self.backups, self.database = backups, backups.database

    def remembered(self) -> set[Tombstone]:
        return _read([*self._files(_DONE), *self._files(_UNDER_WAY)])

    def is_under_way(self) -> bool:
        return bool(self._files(_UNDER_WAY))

    def carry_out(self, stones: Collection[Tombstone]) -> None:
        with self.backups.alone():
            self.backups.follow_store()
            self._write(stones, _UNDER_WAY)
            erase(self.database, self.remembered())
            try:
                self._complete()
            except StoreError as error:
                message = f"The text is out of the log, but the purge is not complete. {error.message}"
                raise StoreError(message, f"{error.remedy} The next index completes it.") from error

    def catch_up(self) -> None:
        """Applies the remembered purges before anything is added to a store, which may be new or an old copy."""
        with suppress(OSError):  # an import that was killed may have left what was purged
            remove_store(self.backups.staging_file)
        if self.backups.is_elsewhere():
            with self.backups.alone():
                self.backups.follow_store()
        remembered = self.remembered()
        with self.database.reading() as db:
            stored = Tombstones(db).all
        if stored - remembered:
            with suppress(StoreError):  # a data folder that cannot be written must not stop indexing
                self._write(stored - remembered, _DONE)
        if is_behind := bool(remembered - stored):
            erase(self.database, remembered)
        try:
            if self.is_under_way():
                with self.backups.alone():
                    self._complete()
            elif is_behind:
                self.database.compact()
        except StoreError as error:
            _logger.warning("A purge is not complete. %s", error)

    def _complete(self) -> None:
        self.database.compact()
        with self.database.reading() as db:
            proposals = PendingWrites(self.database.file).covered_by(Tombstones(db))
        with self.backups.explained():
            for file in proposals:
                remove_file(file)
            self.backups.remove_unfinished()
            # It knows lines by their digests, which the purge changes, so the backups take over what it says.
            record = HiddenRecord(self.backups)
            hidden = record.read()
            for file in self.backups.files():
                self._erase_from(file, hidden)
            record.remove()
            for file in self._files(_UNDER_WAY):
                replace_file(file, file.with_suffix(_DONE))

    def _erase_from(self, file: Path, hidden: list[HiddenNote]) -> None:
        """A damaged copy cannot be searched, so it goes whole."""
        if not is_sound(file):
            remove_store(file)
            return
        with closing(Database(file)) as backup:
            with backup.writing() as db:
                keep_hidden(hidden, Log(db))
            erase(backup, self.remembered())
            backup.compact()

    def _write(self, stones: Collection[Tombstone], suffix: str) -> None:
        name = secrets.token_hex(8) + suffix
        with self.backups.explained(), write_atomically(self.backups.prepare() / name) as out:
            out.write(msgspec.json.encode(sorted(stones)))

    def _files(self, suffix: str) -> list[Path]:
        return self.backups.matching(f"*{suffix}")


def _read(files: Iterable[Path]) -> set[Tombstone]:
    stones = set()
    for file in files:
        try:
            stones |= msgspec.json.decode(file.read_bytes(), type=set[Tombstone])
        except (OSError, ValueError, msgspec.MsgspecError) as error:
            remedy = "Mend its permissions, or delete it: the store and its backups have their own copy."
            raise StoreError(f"The record of a purge, {file}, cannot be read ({error}).", remedy) from error
    return stones
