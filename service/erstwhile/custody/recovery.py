"""Brings the history back when the store is gone, as it is after `git clean`."""

import os
from contextlib import closing, suppress
from pathlib import Path

from erstwhile.custody.backups import Backup, Backups
from erstwhile.custody.replacing import replacement
from erstwhile.indexing.git.repository import Repository
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.log import Log
from erstwhile_graph.times import Instant


def recover(backups: Backups, root: Path, now: Instant) -> str | None:
    """Gives what the user must be told. The caller holds the indexer's lock, and found the store missing."""
    backup = backups.newest()
    if backup is None or backup.kind != "backup":
        return None
    if _is_of_this_folder(backup, root):
        with replacement(backups) as incoming:
            incoming.stage_copy_of(backup.file)
            incoming.leave_out_purged()
            incoming.install(now, set_aside=False)
        return f"The store was missing, so its history was restored as of {backup.made_at:%Y-%m-%d %H:%M} UTC."
    with backups.alone():
        name = backups.set_latest_aside(now).stem if backup.name == "latest" else backup.name
    return (
        "This folder is newer than the history that was kept for its path, so a new one begins. "
        f"If it is the same vault, `erstwhile restore {name}` brings the old one back."
    )


def _is_of_this_folder(backup: Backup, root: Path) -> bool:
    """A folder that was made anew in the same place may be another vault. It has nothing as old as the backup."""
    with closing(Database(backup.file)) as database, database.reading() as db:
        notes = [root / revision.path for revision in Log(db).standing_revisions(private=True)]
    witnesses = [note for note in notes if os.path.isfile(note)]
    if (repository := Repository.around(root)) and (witnesses or repository.top == root):
        witnesses += [repository.common / name for name in ("config", "description")]
    made = backup.file.stat().st_mtime_ns
    for file in witnesses:
        with suppress(OSError):
            if file.stat().st_ctime_ns <= made:
                return True
    return False
