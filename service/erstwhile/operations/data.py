"""The methods that carry, restore and erase the user's data."""

import dataclasses
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from erstwhile.core.arguments import Time, path_of, read_place
from erstwhile.core.paths import real_path
from erstwhile.core.store.backups import Backup
from erstwhile.core.store.files import copy_sound_log
from erstwhile.core.store.location import store_inside
from erstwhile.core.writing.pending import PendingWrites
from erstwhile.indexing.indexer import Indexer, IndexReport, Progress
from erstwhile.operations.backup.purge_plan import plan_purge
from erstwhile.operations.backup.purges import Purges
from erstwhile.operations.backup.recovery import restore_marks
from erstwhile.operations.backup.replacing import Relation, Replacement, backup_named, replacement
from erstwhile.operations.backup.reports import ExportFormat, ExportReport, ImportReport, PurgeReport
from erstwhile.operations.export.destination import check_destination, destination, format_of
from erstwhile.operations.export.fact_files import write_facts
from erstwhile.operations.export.log_files import read_log, write_log
from erstwhile.operations.index import Indexing
from erstwhile.operations.mirror.state import load_state
from erstwhile_graph.errors import InvalidArgumentError, StoreError, VaultError
from erstwhile_graph.store.database import DamagedStoreError
from erstwhile_graph.store.index_state import IndexState
from erstwhile_graph.store.parts import flaw_in_log, forget_derived, has_history, log_size


class Custody(Indexing):
    def export(
        self,
        file: str | os.PathLike[str],
        format: ExportFormat | None = None,
        *,
        as_of: Time | None = None,
        known_at: Time | None = None,
        scope: str | None = None,
        include_private: bool = False,
        replace: bool = False,
        overwrite: bool = False,  # another word for `replace`
    ) -> ExportReport:
        """Writes the whole log as JSON Lines, or the facts as CSV or GraphML. The other arguments choose facts."""
        path = path_of("file", file)
        check_destination(path, self._backups, replace or overwrite)
        is_log = (format := format_of(path, format)) == "jsonl"
        if is_log and (as_of, known_at, scope) != (None, None, None):
            raise InvalidArgumentError("A log is exported whole.", "Leave out `as_of`, `known_at` and `scope`.")
        if include_private := include_private or is_log:
            self._require_private("export private notes")
        with self._view(as_of, known_at, scope) as whole, destination(path) as stream:
            db, counts = whole.db, IndexState(whole.db).counts(self._private)
            hidden = counts[0] - IndexState(db).counts(False)[0]
            if is_log:
                if flaw := flaw_in_log(db):
                    raise DamagedStoreError.at(self._database.file, flaw)
                records = write_log(db, stream, self._now())
            else:
                records = write_facts(whole, format, include_private, as_of is None, stream)
        warnings = []
        if include_private and Path(real_path(path)).is_relative_to(self._root):
            warnings.append("The file is in the vault, so git or a sync may copy it, with any private text in it.")
        if is_log and PendingWrites(self._database.file).files():
            warnings.append("Writes that wait for `erstwhile review` are not in the log until they are approved.")
        if not is_log and (counts[2] or counts[3]):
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
        self,
        file: str | os.PathLike[str],
        *,
        replace: bool = False,
        wait: float | None = None,
        progress: Progress | None = None,
    ) -> ImportReport:
        """Takes in an exported log. If the store has another history, `replace` sets that aside."""
        path = path_of("file", file)
        with self._alone_with_log(wait, recovers=not replace), replacement(self._backups) as incoming:
            read_log(path, incoming.staged)
            incoming.leave_out_purged()
            relation = incoming.relation()
            if relation == Relation.DIFFERS and not replace:
                state = "is damaged" if incoming.is_damaged else f"has a history that {path} does not continue"
                remedy = "Pass --replace to set the store aside, among its backups. Nothing was changed."
                raise StoreError(f"The store at {self._database.file} {state}.", remedy)
            report = self._install(incoming, path, replace or relation != Relation.HELD, replace)
        return self._indexed(report, progress)

    def backups(self) -> list[Backup]:
        """Newest first, with the stores that were set aside."""
        return self._backups.listed()

    def restore(
        self,
        backup: str | os.PathLike[str] | None = None,
        *,
        wait: float | None = None,
        progress: Progress | None = None,
    ) -> ImportReport:
        """Brings back a backup, by its name or its file, and sets the store aside.

        With no name it takes the newest, unless the store holds all of that.
        """
        with self._alone_with_log(wait), replacement(self._backups) as incoming:
            path = backup_named(self._backups, None if backup is None else os.fspath(backup))
            incoming.stage_copy_of(path)
            incoming.leave_out_purged()
            is_needed = backup is not None or incoming.relation() != Relation.HELD
            report = self._install(incoming, path, is_needed, True)
            restore_marks(self._backups)
        return self._indexed(report, progress)

    def rebuild(self, *, wait: float | None = None, progress: Progress | None = None) -> IndexReport:
        """Derives everything again from the log. That also mends a store whose damage spared the log."""
        self._require_store()
        with self._alone_with_log(wait), replacement(self._backups) as mended:
            if mended.is_damaged:
                copy_sound_log(self._database, mended.staged)
                mended.install(self._now(), set_aside=True)
            else:
                with self._database.writing() as db:
                    forget_derived(db)
        return self._derive(progress)

    def purge(
        self,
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
        name = None if note is None else read_place(self._root, note, 1)[0]
        if not confirm:
            self._require_private("purge")
            return plan_purge(self._backups, self._root, name, phrase)[1]
        with self._alone_with_log(wait, recovers=True):
            stones, report = plan_purge(self._backups, self._root, name, phrase)
            Purges(self._backups).carry_out(stones)
        with self._database.reading() as db:
            is_in_use, mirror = has_history(db), load_state(db)
        if mirror:
            report.warnings.append(f"The mirror at {mirror.host} keeps the text until `erstwhile mirror sync` runs.")
        for copy in set(store_inside(self._root).parent.glob("store*.sqlite")) - {self._database.file}:
            report.warnings.append(f"{copy} is another store, which keeps the text until you delete it.")
        if is_in_use:
            report.warnings.extend(self._derive(progress).warnings)
        return dataclasses.replace(report, done=True)

    def _require_private(self, action: str) -> None:
        if not self._private:
            raise InvalidArgumentError(
                f"A vault that hides private notes cannot {action}.", "Use include_private=True."
            )

    @contextmanager
    def _alone_with_log(self, wait: float | None, recovers: bool = False) -> Iterator[None]:
        """In the order in which a job takes these locks. Readers go on."""
        self._require_private("replace or erase its log")
        self._prepare_store()
        with self._database.consolidating(wait), self._database.asking(wait), self._database.indexing(wait):
            if recovers:
                self._recover()
            yield

    def _install(self, incoming: Replacement, source: Path, changed: bool, set_aside: bool) -> ImportReport:
        with incoming.staged.reading() as db:
            notes, revisions = log_size(db)
        aside = incoming.install(self._now(), set_aside) if changed else None
        return ImportReport(
            source=source, changed=changed, notes=notes, revisions=revisions, set_aside=aside, warnings=[]
        )

    def _indexed(self, report: ImportReport, progress: Progress | None) -> ImportReport:
        if report.changed and report.revisions:
            report.warnings.extend(self._derive(progress).warnings)
        return report

    def _derive(self, progress: Progress | None) -> IndexReport:
        """The notes are read first if they are there, since text may have become private that the log shows."""
        try:
            return self.index(progress=progress)
        except VaultError as error:
            indexer = Indexer(self._database, self._root, self._settings, progress or (lambda *_: None), True)
            with self._indexing(None):
                report = indexer.derive_only(self._private)
            cause = error.message.removesuffix(" Nothing was changed.")
            report.warnings.append(f"The answers come from the log alone. {cause} {error.remedy}")
            return report
