"""`import_from`, which brings in transcripts and other memory stores."""

import os
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from erstwhile.core.arguments import path_of
from erstwhile.core.context import Access, Context
from erstwhile.core.settings.imports import Folder, SourceKind, as_configured, folders_for, read_kind
from erstwhile.core.writing.note_writer import NoteWriter
from erstwhile.indexing.indexer import Progress
from erstwhile.indexing.scan import require_folder
from erstwhile.operations.importing.job import Outcome, import_waiting
from erstwhile.operations.importing.marks import marks_beside
from erstwhile.operations.importing.report import SourceReport
from erstwhile.operations.index import index as run_index
from erstwhile.operations.write import writing
from erstwhile_graph.errors import ErstwhileError, NotFoundError
from erstwhile_graph.model import DEFAULT_SCOPE
from erstwhile_graph.names import name_key
from erstwhile_graph.queries.view import View
from erstwhile_graph.store.claims import Filter
from erstwhile_graph.store.tombstones import Tombstones


def import_from(
    ctx: Context,
    kind: SourceKind,
    path: str | os.PathLike[str],
    *,
    dry_run: bool = False,
    scope: str | None = None,
    private: bool = False,
    again: bool = False,
    index: bool = True,
    wait: float | None = None,
    progress: Progress | None = None,
) -> SourceReport:
    """Writes as notes what a file, or a folder of them, has that the vault has not. The source is only read.

    `again` also writes the notes and facts that were imported before and then deleted.
    """
    from erstwhile.operations.importing.run import files_of  # no query pays for importing the readers

    kind, path = read_kind(kind), path_of("path", path)
    if not (files := files_of(kind, path)):
        remedy = "Name the file itself, or see docs/importing.md for where each program keeps them."
        raise NotFoundError(f"{path} holds no file of {kind}.", remedy)
    source = as_configured(Folder(kind, path, scope, private), folders_for(ctx.root))._replace(path=path)
    if index and not dry_run and kind == "mcp-memory":
        run_index(ctx, wait=wait, progress=progress)  # to know the names that the vault has pages for
    report = _import_files(ctx, source, files, wait, progress, dry_run=dry_run, again=again)
    if index and not dry_run and (report.created or report.extended):
        try:
            report.warnings.extend(run_index(ctx, wait=wait, progress=progress).warnings)
        except ErstwhileError as error:
            report.warnings.append(f"The notes are written, but not indexed yet. {error}")
    return report


def _import_files(
    ctx: Context,
    source: Folder,
    files: list[Path],
    wait: float | None,
    progress: Progress | None,
    *,
    dry_run: bool = False,
    again: bool = False,
    only_changed: bool = False,
) -> SourceReport:
    from erstwhile.operations.importing.run import import_files
    from erstwhile.operations.importing.target import Target

    require_folder(ctx.root)
    ctx.reload_settings()
    if not dry_run:
        if ctx.backups.outlive_store():  # it knows what was purged
            run_index(ctx, wait=wait, progress=progress)
        ctx.prepare_store()
    with (
        nullcontext() if dry_run else ctx.database.alone("import-lock", "importing into this vault", wait),
        marks_beside(ctx.backups, dry_run) as marks,
    ):
        target = Target(
            root=ctx.root,
            ignore=ctx.settings.ignore,
            marks=marks,
            # A dry run only reads, and taking the writer's lock would make a folder in the vault.
            writing=lambda: nullcontext(NoteWriter(ctx.root)) if dry_run else writing(ctx, None),
            is_purged=partial(_is_purged, ctx),
            without_purged=_without_purged(ctx),
            page_for=partial(_page_for, ctx),
            scope=ctx.scope_of(source.scope) or DEFAULT_SCOPE,
            private=source.private,
            dry_run=dry_run,
            again=again,
        )
        target.readers()  # a scope that cannot be written is refused before anything is
        return import_files(source.kind, source.path, files, target, only_changed, progress or (lambda *_: None))


def import_configured(ctx: Context, dry_run: bool, wait: float | None, progress: Progress | None) -> Outcome:
    """Imports the configured folders and the hooks' queue. A server's limits do not hold for what the user set up."""
    from erstwhile.operations.importing.run import files_of

    owner = ctx.with_access(Access(private=ctx.access.private))

    def take(source: Folder) -> SourceReport:
        files = files_of(source.kind, source.path)
        return _import_files(owner, source, files, wait, progress, dry_run=dry_run, only_changed=True)

    return import_waiting(ctx.root, dry_run, take)


def _page_for(ctx: Context, name: str) -> str:
    if not ctx.has_store:
        return name
    with ctx.database.reading() as db:
        linker = View(db, Filter(private=False), ctx.now()).linker  # a private name must not name a file
        entity = linker.entity(name)
        return name if entity == name_key(name) else linker.display(entity) or name


def _without_purged(ctx: Context) -> Callable[[str], str]:
    if not ctx.has_store:
        return str
    with ctx.database.reading() as db:
        return tombstones.scrubbed if (tombstones := Tombstones(db)).all else str


def _is_purged(ctx: Context, path: str) -> bool:
    if not ctx.has_store:
        return False
    with ctx.database.reading() as db:
        return Tombstones(db).bars(path)
