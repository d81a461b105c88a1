"""`import_from`, which brings in transcripts and other memory stores."""

import os
from contextlib import nullcontext
from pathlib import Path

from erstwhile.core.arguments import path_of
from erstwhile.core.context import Context
from erstwhile.core.settings.imports import Folder, SourceKind, as_configured, folders_for, read_kind
from erstwhile.indexing.indexer import Progress
from erstwhile.indexing.scan import require_folder
from erstwhile.operations.importing.marks import marks_beside
from erstwhile.operations.importing.report import SourceReport
from erstwhile.operations.index import index as run_index
from erstwhile_graph.errors import ErstwhileError, NotFoundError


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
    report = import_source(ctx, source, files, wait, progress, dry_run=dry_run, again=again)
    if index and not dry_run and (report.created or report.extended):
        try:
            report.warnings.extend(run_index(ctx, wait=wait, progress=progress).warnings)
        except ErstwhileError as error:
            report.warnings.append(f"The notes are written, but not indexed yet. {error}")
    return report


def import_source(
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
    """Imports the files of one source, under the lock for importing."""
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
        target = Target(ctx, source, marks, dry_run, again)
        target.readers()  # a scope that cannot be written is refused before anything is
        return import_files(source.kind, source.path, files, target, only_changed, progress or (lambda *_: None))
