"""The operations that carry, restore and erase the user's data."""

import dataclasses
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from erstwhile.core.arguments import Time, path_of, read_place
from erstwhile.core.context import Context
from erstwhile.core.files import os_errors_as, write_atomically
from erstwhile.core.paths import real_path
from erstwhile.core.store.backups import Backup
from erstwhile.core.store.files import copy_sound_log
from erstwhile.core.store.location import store_inside
from erstwhile.core.writing.pending import PendingWrites
from erstwhile.indexing.indexer import IndexReport, Progress
from erstwhile.operations.backup.purge_plan import plan_purge
from erstwhile.operations.backup.purges import Purges
from erstwhile.operations.backup.replacing import Relation, Replacement, backup_named, replacement, restore_marks
from erstwhile.operations.backup.reports import ExportFormat, ExportReport, ImportReport, PurgeReport
from erstwhile.operations.export.destination import check_destination, format_of
from erstwhile.operations.export.fact_files import write_facts
from erstwhile.operations.export.log_files import read_log, write_log
from erstwhile.operations.index import index, recover_lost_store, run
from erstwhile.operations.mirror.state import load_state
from erstwhile_graph.errors import InvalidArgumentError, StoreError, VaultError
from erstwhile_graph.store.database import DamagedStoreError
from erstwhile_graph.store.index_state import IndexState
from erstwhile_graph.store.parts import flaw_in_log, forget_derived, has_history, log_size


def export(
    ctx: Context,
    file: str | os.PathLike[str],
    format: ExportFormat | None = None,
    *,
    as_of: Time | None = None,
    known_at: Time | None = None,
    scope: str | None = None,
    include_private: bool = False,
    replace: bool = False,
) -> ExportReport:
    """Writes the whole log as JSON Lines, or the facts as CSV or GraphML. The other arguments choose facts."""
    path = path_of("file", file)
    check_destination(path, ctx.backups, replace)
    format = format_of(path, format)
    is_log = format == "jsonl"
    if is_log and (as_of, known_at, scope) != (None, None, None):
        raise InvalidArgumentError("A log is exported whole.", "Leave out `as_of`, `known_at` and `scope`.")
    if include_private := include_private or is_log:
        _require_private(ctx, "export private notes")
    with (
        ctx.view(as_of, known_at, scope) as whole,
        os_errors_as(InvalidArgumentError, f"{path} cannot be written", "Check that its folder exists, and has room."),
        write_atomically(path) as stream,
    ):
        db, state = whole.db, IndexState(whole.db)
        notes, _, underived, awaiting_model = state.counts(ctx.access.private)
        hidden = notes - state.counts(private=False)[0]
        if is_log:
            if flaw := flaw_in_log(db):
                raise DamagedStoreError.at(ctx.database.file, flaw)
            records = write_log(db, stream, ctx.now())
        else:
            records = write_facts(whole, format, include_private, as_of is None, stream)
    warnings = []
    if include_private and Path(real_path(path)).is_relative_to(ctx.root):
        warnings.append("The file is in the vault, so git or a sync may copy it, with any private text in it.")
    if is_log and PendingWrites(ctx.database.file).files():
        warnings.append("Writes that wait for `erstwhile review` are not in the log until they are approved.")
    if not is_log and (underived or awaiting_model):
        warnings.append("The index is incomplete, so facts may be missing.")
    return ExportReport(
        file=path,
        format=format,
        records=records,
        private_notes=hidden,
        includes_private=include_private,
        warnings=warnings,
    )


def import_(
    ctx: Context,
    file: str | os.PathLike[str],
    *,
    replace: bool = False,
    wait: float | None = None,
    progress: Progress | None = None,
) -> ImportReport:
    """Takes in an exported log. If the store has another history, `replace` sets that aside."""
    path = path_of("file", file)
    with _alone_with_log(ctx, wait, recovers=not replace), replacement(ctx.backups) as incoming:
        read_log(path, incoming.staged)
        incoming.leave_out_purged()
        relation = incoming.relation()
        if relation == Relation.DIFFERS and not replace:
            state = "is damaged" if incoming.is_damaged else f"has a history that {path} does not continue"
            remedy = "Pass --replace to set the store aside, among its backups. Nothing was changed."
            raise StoreError(f"The store at {ctx.database.file} {state}.", remedy)
        report = _install(ctx, incoming, path, replace or relation != Relation.HELD, replace)
    return _indexed(ctx, report, progress)


def backups(ctx: Context) -> list[Backup]:
    """The backups and the stores that were set aside, newest first."""
    return ctx.backups.listed()


def restore(
    ctx: Context,
    backup: str | os.PathLike[str] | None = None,
    *,
    wait: float | None = None,
    progress: Progress | None = None,
) -> ImportReport:
    """Brings back a backup, by its name or its file, and sets the store aside.

    With no name it takes the newest, unless the store holds all of that.
    """
    with _alone_with_log(ctx, wait), replacement(ctx.backups) as incoming:
        path = backup_named(ctx.backups, None if backup is None else os.fspath(backup))
        incoming.stage_copy_of(path)
        incoming.leave_out_purged()
        is_needed = backup is not None or incoming.relation() != Relation.HELD
        report = _install(ctx, incoming, path, is_needed, set_aside=True)
        restore_marks(ctx.backups)
    return _indexed(ctx, report, progress)


def rebuild(ctx: Context, *, wait: float | None = None, progress: Progress | None = None) -> IndexReport:
    """Derives everything again from the log. That also mends a store whose damage spared the log."""
    ctx.require_store()
    with _alone_with_log(ctx, wait), replacement(ctx.backups) as mended:
        if mended.is_damaged:
            copy_sound_log(ctx.database, mended.staged)
            mended.install(ctx.now(), set_aside=True)
        else:
            with ctx.database.writing() as db:
                forget_derived(db)
    return _derive(ctx, progress)


def purge(
    ctx: Context,
    note: str | os.PathLike[str] | None = None,
    *,
    phrase: str | None = None,
    confirm: bool,
    wait: float | None = None,
    progress: Progress | None = None,
) -> PurgeReport:
    """Erases a note or a phrase from the store and its backups, for good. Unless `confirm`, it only says what."""
    if (note is None) == (phrase is None):
        raise InvalidArgumentError("A purge takes either a note or a phrase.", "Give a path, or --phrase TEXT.")
    if not isinstance(confirm, bool):
        raise InvalidArgumentError(f"`confirm` is {confirm!r}.", "Give True to erase, or False for a preview.")
    name = None if note is None else read_place(ctx.root, note, 1)[0]
    if not confirm:
        _require_private(ctx, "purge")
        return plan_purge(ctx, name, phrase)[1]
    with _alone_with_log(ctx, wait, recovers=True):
        stones, report = plan_purge(ctx, name, phrase)
        Purges(ctx.backups).carry_out(stones)
    with ctx.database.reading() as db:
        is_in_use, mirror = has_history(db), load_state(db)
    if mirror:
        report.warnings.append(f"The mirror at {mirror.host} keeps the text until `erstwhile mirror sync` runs.")
    for copy in set(store_inside(ctx.root).parent.glob("store*.sqlite")) - {ctx.database.file}:
        report.warnings.append(f"{copy} is another store, which keeps the text until you delete it.")
    if is_in_use:
        report.warnings.extend(_derive(ctx, progress).warnings)
    return dataclasses.replace(report, done=True)


def _require_private(ctx: Context, action: str) -> None:
    if not ctx.access.private:
        raise InvalidArgumentError(f"A vault that hides private notes cannot {action}.", "Use include_private=True.")


@contextmanager
def _alone_with_log(ctx: Context, wait: float | None, recovers: bool = False) -> Iterator[None]:
    """Takes every writer's lock, in the order in which a job takes them. Readers go on."""
    _require_private(ctx, "replace or erase its log")
    ctx.prepare_store()
    with ctx.database.consolidating(wait), ctx.database.asking(wait), ctx.database.indexing(wait):
        if recovers:
            recover_lost_store(ctx)
        yield


def _install(ctx: Context, incoming: Replacement, source: Path, changed: bool, set_aside: bool) -> ImportReport:
    with incoming.staged.reading() as db:
        notes, revisions = log_size(db)
    aside = incoming.install(ctx.now(), set_aside) if changed else None
    return ImportReport(source=source, changed=changed, notes=notes, revisions=revisions, set_aside=aside, warnings=[])


def _indexed(ctx: Context, report: ImportReport, progress: Progress | None) -> ImportReport:
    if report.changed and report.revisions:
        report.warnings.extend(_derive(ctx, progress).warnings)
    return report


def _derive(ctx: Context, progress: Progress | None) -> IndexReport:
    """Indexes after the log changed. It reads the notes if it can, since text in the log may have become private."""
    try:
        return index(ctx, progress=progress)
    except VaultError as error:
        report = run(ctx, math.inf, None, progress, download=True, read_files=False)
        cause = error.message.removesuffix(" Nothing was changed.")
        report.warnings.append(f"The answers come from the log alone. {cause} {error.remedy}")
        return report
