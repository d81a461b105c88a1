"""Brings the store up to date: the indexer's run, and what must happen before and after it."""

import logging
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from erstwhile.core.context import Context
from erstwhile.indexing.deferred import deferred_notes_about, has_deferred_work
from erstwhile.indexing.indexer import IndexReport, Progress, run_indexer
from erstwhile.indexing.record import INDEXED_AT, unindexed_edits
from erstwhile.indexing.scan import require_folder
from erstwhile.operations.backup.hidden import HiddenRecord
from erstwhile.operations.backup.purges import Purges
from erstwhile.operations.backup.replacing import recover
from erstwhile.operations.digest.file import DigestFile
from erstwhile.operations.llm.status import load_status
from erstwhile.operations.search.embedding import embed_after_indexing
from erstwhile_graph.errors import ErstwhileError, StoreBusyError, StoreError
from erstwhile_graph.names import name_key
from erstwhile_graph.store.database import get_meta
from erstwhile_graph.store.index_state import IndexState, Prose
from erstwhile_graph.store.replies import LlmProgress

_ROUND_SECONDS = 3.0  # of deferred work, in a run that need not finish
_NAME_SECONDS = 2.0  # of deferred prose about the names in a query
_NAME_WAIT = 1.5  # seconds for that to get its turn, which is more than a server's round


def index(
    ctx: Context,
    *,
    allow_empty: bool = False,
    git: bool | None = None,
    finish: bool = True,
    download: bool = True,
    wait: float | None = None,
    progress: Progress | None = None,
) -> IndexReport:
    """Reads what changed in the notes. While another process indexes, it waits, for at most `wait` seconds.

    `git=False` leaves the vault's git history alone, from now until a call with `git=True`. With `finish=False`,
    a large amount of prose gets only a few seconds, later calls go on with it, and nothing is fetched or embedded.
    """
    seconds = math.inf if finish else _seconds_to_spare(ctx)
    report = run(ctx, seconds, wait, progress, download and finish, allow_empty=allow_empty, git=git)
    if finish:
        report.warnings.extend(embed_after_indexing(ctx, download, progress))
    return report


def catch_up(ctx: Context, wait: float | None, progress: Progress | None = None) -> IndexReport:
    """Takes in the latest edits, for a caller that is about to ask or write. It fetches no model."""
    return ctx.with_extractors(wait, run, _seconds_to_spare(ctx), wait, progress)


def _seconds_to_spare(ctx: Context) -> float:
    """A server has none, since it does deferred work between its requests."""
    return _ROUND_SECONDS if ctx.reads_deferred and not ctx.in_child else 0


def read_prose_about(ctx: Context, *names: str | None) -> None:
    """Gives a moment to the deferred notes that tell of these names, before a query answers. It looks at no file."""
    if not (any(names) and ctx.reads_deferred and ctx.has_store):
        return
    with ctx.database.reading() as db:
        if not IndexState(db).has_prose(Prose.PUT_OFF):
            return
    with ctx.view() as view:
        keys = {name_key(name.rpartition("/")[2]) for name in names if name}  # a name may be a page's path
        keys.update(*map(view.linker.keys_of, view.linker.entities_for(keys)))
        notes = deferred_notes_about(view.db, keys)
    if notes:
        with suppress(ErstwhileError):  # such as a busy store. The query answers all the same, from what has been read.
            ctx.with_extractors(_NAME_WAIT, read_deferred_notes, notes)


def read_deferred_notes(ctx: Context, notes: Sequence[int]) -> None:
    """The part of `read_prose_about` that needs the extractors."""
    run(ctx, _NAME_SECONDS, _NAME_WAIT, None, read_files=False, only=notes)


def run(
    ctx: Context,
    deferred_seconds: float,
    wait: float | None,
    progress: Progress | None,
    download: bool = False,
    *,
    allow_empty: bool = False,
    git: bool | None = None,
    read_files: bool = True,
    only: Sequence[int] | None = None,
    is_interrupted: Callable[[], bool] = lambda: False,
) -> IndexReport:
    """One run of the indexer, under its lock, with recovery and purges before it, and the backup after it."""
    if read_files:
        require_folder(ctx.root)
    settings, progress = ctx.reload_settings(), progress or (lambda *_: None)
    damaged = ctx.backups.take_if_beyond_mending(ctx.now()) if allow_empty else None
    ctx.prepare_store()
    with ctx.database.indexing(wait):
        notices = [] if allow_empty else recover_lost_store(ctx)
        Purges(ctx.backups).catch_up()
        try:
            report = run_indexer(
                ctx.database,
                ctx.root,
                settings,
                now=ctx.now,
                private=ctx.access.private,
                progress=progress,
                download=download,
                allow_empty=allow_empty,
                git=git,
                deferred_seconds=deferred_seconds,
                read_files=read_files,
                only=only,
                is_interrupted=is_interrupted,
            )
            _count_llm_queue(ctx, progress)
            DigestFile(ctx, ctx.now()).rewrite_if_outdated()
        finally:
            notices += _back_up(ctx)
    if damaged:
        notices.append(f"The damaged store was set aside as {damaged.file}, and a new history begins.")
    for notice in notices:
        logging.getLogger("erstwhile").warning(notice)
    report.warnings.extend(notices)
    if ctx.warnings is not None:
        ctx.warnings += report.warnings
    return report


def recover_lost_store(ctx: Context) -> list[str]:
    """Restores a missing store from its backups, under the indexer's lock. Gives what the user is told."""
    return recover(ctx.backups, ctx.root, ctx.now()) if ctx.backups.outlive_store() else []


def is_indexed(ctx: Context) -> bool:
    """Whether the vault has ever been indexed."""
    if not ctx.has_store:
        return False
    with ctx.database.reading() as db:
        return get_meta(db, INDEXED_AT) is not None


def has_backlog(ctx: Context) -> bool:
    """Whether the indexer has work to do even if no file changes."""
    if not ctx.has_store:
        return False
    with ctx.database.reading() as db:
        return has_deferred_work(db) or bool(IndexState(db).notes_behind())


def refuse_backlog(ctx: Context) -> None:
    """Jobs wait until the index is whole, or they would see a part and then not run again for a day."""
    if has_backlog(ctx):
        raise StoreBusyError("The vault is still being indexed.", "Try again when that has finished.")


def is_complete(ctx: Context) -> bool:
    """Whether everything in the log has been derived. It does not look at the files."""
    if not ctx.has_store:
        return False
    with ctx.database.reading() as db:
        return get_meta(db, INDEXED_AT) is not None and IndexState(db).is_up_to_date()


def is_current(ctx: Context) -> bool:
    """Whether the index is complete, and no note has been edited since."""
    if not is_complete(ctx):
        return False
    with ctx.database.reading() as db:
        return not unindexed_edits(db, ctx.root, ctx.reload_settings(), private=True)


def _count_llm_queue(ctx: Context, progress: Progress) -> None:
    with ctx.database.reading() as db:
        notes = LlmProgress(db).notes_to_survey() if load_status(db) else []
    if notes:
        from erstwhile.operations.llm.queue import update_queue  # it imports the extractors

        update_queue(ctx.database, notes, ctx.settings, partial(progress, "Queueing for the LLM"))


def _back_up(ctx: Context) -> list[str]:
    notices = []
    try:
        ctx.backups.keep_latest(ctx.now())
    except StoreError as error:
        notices.append(f"The history is not backed up. {error}")
    HiddenRecord(ctx.backups).update()
    return notices
