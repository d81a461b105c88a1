"""Brings the history back when the store is gone, as it is after `git clean`."""

import os
from contextlib import closing
from pathlib import Path

from erstwhile.core.files import write_atomically
from erstwhile.core.store.backups import Backups
from erstwhile.indexing.git.repository import Repository
from erstwhile.operations.backup.replacing import replacement
from erstwhile_extractors.note.own_kinds import OWN_NAMES
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.log import Log
from erstwhile_graph.times import Instant, datetime_of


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
