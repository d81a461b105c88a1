"""The methods that bring in transcripts and other memory stores."""

import os
from collections.abc import Callable
from contextlib import nullcontext
from copy import copy
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path

from erstwhile.core.arguments import path_of
from erstwhile.core.settings.imports import Folder, SourceKind, read_kind
from erstwhile.core.settings.vault import load_settings
from erstwhile.indexing.indexer import Progress
from erstwhile.indexing.scan import require_folder
from erstwhile.operations.importing.job import Outcome, has_sources, import_waiting
from erstwhile.operations.importing.queue import waiting
from erstwhile.operations.importing.report import SourceReport
from erstwhile.operations.index import Indexing
from erstwhile_graph.errors import ErstwhileError, NotFoundError
from erstwhile_graph.model import DEFAULT_SCOPE
from erstwhile_graph.names import name_key
from erstwhile_graph.queries.view import View
from erstwhile_graph.records.jobs import Job
from erstwhile_graph.store.claims import Filter
from erstwhile_graph.store.tombstones import Tombstones


class Importing(Indexing):
    def import_from(
        self,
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
        from erstwhile.core.settings.imports import Folder, as_configured, folders_for
        from erstwhile.operations.importing.run import files_of  # no query pays for importing the readers

        kind, source = read_kind(kind), path_of("path", path)
        if not (files := files_of(kind, source)):
            remedy = "Name the file itself, or see docs/importing.md for where each program keeps them."
            raise NotFoundError(f"{source} holds no file of {kind}.", remedy)
        configured = as_configured(Folder(kind, source, scope, private), folders_for(self.path))
        scope, private = configured.scope, configured.private
        if index and not dry_run and kind == "mcp-memory":
            self.index(wait=wait, progress=progress)  # to know the names that the vault has pages for
        report = self._import_files(kind, source, files, scope, private, wait, progress, dry_run=dry_run, again=again)
        if index and not dry_run and (report.created or report.extended):
            try:
                report.warnings.extend(self.index(wait=wait, progress=progress).warnings)
            except ErstwhileError as error:
                report.warnings.append(f"The notes are written, but not indexed yet. {error}")
        return report

    def _import_files(
        self,
        kind: SourceKind,
        source: Path,
        files: list[Path],
        scope: str | None,
        private: bool,
        wait: float | None,
        progress: Progress | None,
        *,
        dry_run: bool = False,
        again: bool = False,
        only_changed: bool = False,
    ) -> SourceReport:
        from erstwhile.operations.importing.marks import marks_beside
        from erstwhile.operations.importing.run import import_files
        from erstwhile.operations.importing.target import Target

        require_folder(self._root)
        self._settings = load_settings(self._root, self._date_order)
        if not dry_run:
            if self._backups.outlive_store():  # it knows what was purged
                self.index(wait=wait, progress=progress)
            self._prepare_store()
        with (
            nullcontext() if dry_run else self._database.alone("import-lock", "importing into this vault", wait),
            marks_beside(self._backups, dry_run) as marks,
        ):
            target = Target(
                root=self._root,
                ignore=self._settings.ignore,
                marks=marks,
                writing=partial(self._writing, None),
                is_purged=self._is_purged,
                without_purged=self._without_purged(),
                page_for=self._page_for,
                scope=self._scope_of(scope) or DEFAULT_SCOPE,
                private=private,
                dry_run=dry_run,
                again=again,
            )
            target.readers()  # a scope that cannot be written is refused before anything is
            return import_files(kind, source, files, target, only_changed, progress or (lambda *_: None))

    def _has_imports(self) -> bool:
        return self._writes != "none" and has_sources(self._root)

    def _imports_job(self, job: Job) -> Job | None:
        """It is listed only where there is something to import, or was. What a hook has queued does not wait long."""
        if not self._has_imports():
            return replace(job, next_run=None, schedule="nothing to import") if job.last_run else None
        if job.next_run and job.last_run and any(not queued.failure for queued in waiting(self._root)):
            return replace(job, next_run=min(job.next_run, job.last_run + timedelta(minutes=1)))
        return job

    def _import_waiting(self, dry_run: bool, wait: float | None, progress: Progress | None) -> Outcome:
        """The user asked for these, so the limits that a server sets its clients do not hold for them."""
        from erstwhile.operations.importing.run import files_of

        vault = copy(self)
        vault._restrict(None, "made")

        def take(source: Folder) -> SourceReport:
            kind, path, scope, private = source
            return vault._import_files(
                kind, path, files_of(kind, path), scope, private, wait, progress, dry_run=dry_run, only_changed=True
            )

        return import_waiting(self._root, dry_run, take)

    def _page_for(self, name: str) -> str:
        if not self._database.file.exists():
            return name
        with self._database.reading() as db:
            linker = View(db, Filter(private=False), self._now()).linker  # a private name must not show in a file's
            entity = linker.entity(name)
            return name if entity == name_key(name) else linker.display(entity) or name

    def _without_purged(self) -> Callable[[str], str]:
        if not self._database.file.exists():
            return str
        with self._database.reading() as db:
            return tombstones.scrubbed if (tombstones := Tombstones(db)).all else str

    def _is_purged(self, path: str) -> bool:
        if not self._database.file.exists():
            return False
        with self._database.reading() as db:
            return Tombstones(db).bars(path)
