"""Keeps the store of a synced vault in the data folder: moves it there, and finds it again when the vault has moved."""

import logging
import os
import shutil
import time
from contextlib import closing, suppress
from pathlib import Path

from erstwhile.custody.backups import Backups
from erstwhile.custody.store_files import check_whole, remove_store, scratch_store
from erstwhile.indexing.conflict_copies import is_marked_as_a_copy, is_numbered
from erstwhile.open_files import remove_file, replace_file
from erstwhile.store_location import is_synced, prepare_folder, store_file, store_inside, store_outside
from erstwhile_graph.errors import StoreError
from erstwhile_graph.store.database import Database

# Each machine that keeps a store for the vault leaves an empty file in it, named after that store's folder.
_POINTER = "kept-in-"
_VAULT = "vault"  # a file beside the store, with the vault's path


def settled_store(root: Path, db: str | os.PathLike[str] | None) -> Path:
    """A store that cannot be moved now, because it is in use or damaged, stays where it is until the next start."""
    if not (db or os.environ.get("ERSTWHILE_DB")):
        store_file(root, None)  # refuses links
        try:
            _settle(root, store_inside(root), store_outside(root))
        except (OSError, StoreError) as error:
            logging.getLogger("erstwhile").warning("The store was not moved out of the synced folder. %s", error)
    return store_file(root, db)


def leave_pointer(root: Path, store: Path) -> None:
    """So that the vault is known from its sub-folders, and finds its store after a move."""
    pointer = store_inside(root).with_name(_POINTER + store.parent.name)
    if store == store_outside(root) and not (pointer.exists() and store.with_name(_VAULT).exists()):
        with suppress(OSError, StoreError):  # the vault may be read-only
            store.with_name(_VAULT).write_bytes(os.fsencode(root))
            prepare_folder(pointer)
            pointer.touch()


def _settle(root: Path, inside: Path, outside: Path) -> None:
    if not outside.exists():
        _follow_vault(root, inside.parent, outside)
    copies = [file for file in inside.parent.glob("store*") if is_marked_as_a_copy(file.name) or is_numbered(file.name)]
    if not (copies or (inside.exists() and (outside.exists() or is_synced(root)))):
        return
    prepare_folder(outside)
    with closing(Database(outside)) as store, store.alone("move-lock", "moving this vault's store", None):
        if inside.exists():
            _move(inside, store)
        backups = Backups(store)
        with backups.alone():
            if outside.exists():
                backups.follow_store()
            for copy in filter(Path.is_file, copies):
                if copy.suffix == inside.suffix:
                    backups.take_stray(copy, time.time_ns() // 1000)
        for copy in filter(Path.is_file, copies):  # write-ahead logs that no database goes with
            remove_file(copy)
    leave_pointer(root, outside)


def _move(inside: Path, store: Database) -> None:
    """The old store goes only once the new one is whole. If a kill leaves both, the old is set aside the next time."""
    with closing(old := Database(inside)), old.working(0), old.consolidating(0), old.asking(0), old.indexing(0):
        for beside in (Path(f"{inside}-{name}") for name in ("imports", "pending", "sessions")):
            if beside.exists() and not store.file.with_name(beside.name).exists():
                shutil.move(beside, store.file.with_name(beside.name))
        if store.file.exists():  # another machine has made one, or a move was cut off
            with Backups(store).alone():
                Backups(store).take_stray(inside, time.time_ns() // 1000)
        else:
            with scratch_store(Backups(store).staging_file) as copy:
                copy.overwrite_with(old)
                check_whole(copy)
                copy.close()
                replace_file(copy.file, store.file)
            old.close()
            remove_store(inside)
    for lock in inside.parent.glob(f"{inside.name}*-lock"):
        remove_file(lock)


def _follow_vault(root: Path, folder: Path, outside: Path) -> None:
    """A copy of the vault starts a store of its own, since the original is still there."""
    for pointer in folder.glob(f"{_POINTER}{'[0-9a-f]' * 16}"):
        former = outside.parent.with_name(pointer.name.removeprefix(_POINTER))
        if (former / _VAULT).is_file() and not os.path.exists((former / _VAULT).read_bytes()):
            shutil.rmtree(outside.parent, ignore_errors=True)  # it holds no store
            former.rename(outside.parent)
            remove_file(outside.with_name(_VAULT))
            remove_file(pointer)
            leave_pointer(root, outside)
            return
