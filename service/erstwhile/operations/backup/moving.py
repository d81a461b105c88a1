"""Moves the store of a synced vault to the data folder."""

import logging
import os
import shutil
import time
from contextlib import closing
from pathlib import Path

from erstwhile.core.files import remove_file, replace_file
from erstwhile.core.settings import environment
from erstwhile.core.store.backups import Backups
from erstwhile.core.store.files import check_whole, remove_store, scratch_store
from erstwhile.core.store.location import (
    is_synced,
    leave_pointer,
    prepare_folder,
    refuse_links,
    store_file,
    store_inside,
    store_outside,
)
from erstwhile.indexing.conflict_copies import is_marked_as_a_copy, is_numbered
from erstwhile_graph.errors import StoreError
from erstwhile_graph.store.database import Database


def settled_store(root: Path, db: str | os.PathLike[str] | None) -> Path:
    """The store's path, once the store has been moved out of a synced vault.

    One that cannot be moved now, because it is in use or damaged, stays where it is until the next start.
    """
    if not (db or environment.variable("ERSTWHILE_DB")):
        refuse_links(root)
        try:
            _settle(root, store_inside(root), store_outside(root))
        except (OSError, StoreError) as error:
            logging.getLogger("erstwhile").warning("The store was not moved out of the synced folder. %s", error)
    return store_file(root, db)


def _settle(root: Path, inside: Path, outside: Path) -> None:
    others = [file for file in inside.parent.glob("store*.sqlite*") if not file.name.startswith(inside.name)]
    has_conflict = any(is_marked_as_a_copy(file.name) or is_numbered(file.name) for file in others)
    is_left = others or inside.exists() or Backups(Database(inside)).files()
    if not (is_left and (has_conflict or outside.exists() or is_synced(root))):
        return
    prepare_folder(outside)
    with closing(Database(outside)) as store, store.alone("move-lock", "moving this vault's store", None):
        backups = Backups(store)
        if inside.exists():
            _move(inside, backups)
        with backups.alone():
            if outside.exists():
                backups.follow_store()
            backups.take_over_from(inside)
            for copy in filter(Path.is_file, others):
                if copy.suffix == inside.suffix:
                    backups.take_stray(copy, time.time_ns() // 1000)
        for copy in filter(Path.is_file, others):
            if copy.name.endswith(("-wal", "-shm")):  # no database goes with it
                remove_file(copy)
    leave_pointer(root, outside)


def _move(inside: Path, backups: Backups) -> None:
    """The old store goes only once the new one is whole. If a kill leaves both, the old is set aside the next time."""
    store = backups.database
    with closing(old := Database(inside)), old.working(0), old.consolidating(0), old.asking(0), old.indexing(0):
        for beside in (Path(f"{inside}-{name}") for name in ("imports", "pending", "sessions")):
            if beside.exists() and not store.file.with_name(beside.name).exists():
                shutil.move(beside, store.file.with_name(beside.name))
        if store.file.exists():  # another machine has made one, or a move was cut off
            with backups.alone():
                backups.take_stray(inside, time.time_ns() // 1000)
        else:
            with scratch_store(backups.staging_file) as copy:
                copy.overwrite_with(old)
                check_whole(copy)
                copy.close()
                replace_file(copy.file, store.file)
            old.close()
            remove_store(inside)
    for lock in inside.parent.glob(f"{inside.name}*-lock"):
        remove_file(lock)
