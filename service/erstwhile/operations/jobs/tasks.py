"""What each job does. Each gives one result for those who may see private notes, and one for those who may not."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from erstwhile.core.settings.vault import Settings
from erstwhile.core.store.backups import Backups
from erstwhile.core.wording import counted
from erstwhile.indexing.loading import Loaded, admitted, load
from erstwhile.indexing.record import INDEXED_AT
from erstwhile.indexing.scan import scan_vault
from erstwhile.operations.digest.file import DigestFile, keep_start, next_start
from erstwhile.operations.digest.markdown import Digest
from erstwhile.operations.importing.job import Outcome
from erstwhile.operations.llm.report import InferReport
from erstwhile_extractors.note.own_kinds import DIGEST_FILE
from erstwhile_extractors.note.privacy import is_private
from erstwhile_graph.errors import ErstwhileError, StoreBusyError
from erstwhile_graph.findings.communities import communities
from erstwhile_graph.findings.duplicates import duplicates
from erstwhile_graph.findings.proposals import proposals
from erstwhile_graph.queries.view import View
from erstwhile_graph.store.blocks import Shelf
from erstwhile_graph.store.claims import Filter
from erstwhile_graph.store.codec import encode
from erstwhile_graph.store.database import Database, get_meta
from erstwhile_graph.store.index_state import IndexState
from erstwhile_graph.store.job_results import JobResults, Result, groundless
from erstwhile_graph.store.log import Log
from erstwhile_graph.store.tombstones import Tombstones
from erstwhile_graph.times import Instant

Results: TypeAlias = dict[bool, Result]  # by whether private notes are in view

_ANYTHING_PRIVATE = "SELECT EXISTS (SELECT 1 FROM notes WHERE private UNION ALL SELECT 1 FROM claims WHERE private)"


@dataclass(slots=True, kw_only=True)
class Tasks:
    """For one round of jobs. A dry run changes nothing, in the store or out of it."""

    database: Database
    backups: Backups
    root: Path
    settings: Settings
    now: Callable[[], Instant]
    index: Callable[[], object]
    infer: Callable[[], InferReport] | None
    take_imports: Callable[[], Outcome]
    dry_run: bool
    write_digest: bool
    _revision_before: int | None = field(default=None, init=False)

    def catch_up(self) -> None:
        if self.dry_run:
            return
        if self._revision_before is None:
            self._revision_before = 0
            if self.database.file.exists():
                with self.database.reading() as db:
                    self._revision_before = JobResults(db).basis(True).newest_revision
        self.index()

    def has_index(self) -> bool:
        if not self.database.file.exists():
            return False
        with self.database.reading() as db:
            return get_meta(db, INDEXED_AT) is not None

    def rescan(self) -> Results:
        if self.dry_run:
            return self._in_each_view(lambda view: f"Would pick up {counted(self._unseen_edits(view), 'note')}.", False)
        report = self.infer() if self.infer else None
        if report and (why := report.stopped or next((problem.message for problem in report.problems), None)):
            raise ErstwhileError(
                f"Edits were picked up, but the LLM's queue is not done: {why}", "See `erstwhile infer`."
            )
        answered = f" The LLM answered {counted(report.answered, 'chunk')}." if report else ""

        def summary(view: View) -> str:
            edited = JobResults(view.db).notes_changed_since(self._revision_before or 0, view.filter.private)
            return (f"Picked up {counted(len(edited), 'note')}." if edited else "No edit was missed.") + answered

        return self._in_each_view(summary)

    def imports(self) -> Results:
        try:
            outcome = self.take_imports()
        except StoreBusyError:
            return dict.fromkeys((True, False), groundless("Another import is running."))
        if outcome.notes and not self.dry_run:
            with suppress(StoreBusyError):  # the watcher goes on with a long backlog
                self.index()
        if outcome.faults:
            raise ErstwhileError(outcome.faults[0], "All else was imported.")
        # A count could tell of a private conversation.
        return {True: groundless(outcome.summary(self.dry_run)), False: groundless("Looked for new transcripts.")}

    def names(self) -> Results:
        return self._in_each_view(lambda view: f"{counted(proposals(view, 0, 0).total or 0, 'open proposal')}.")

    def duplicates(self) -> Results:
        return self._in_each_view(lambda view: f"{counted(duplicates(view, 0, 0).total or 0, 'repeated statement')}.")

    def topics(self) -> Results:
        def find(view: View) -> tuple[str, bytes]:
            found = communities(view)
            return f"{counted(len(found), 'topic')}, of {counted(sum(map(len, found)), 'name')}.", encode(found)

        return self._in_each_view(find)

    def digest(self) -> Results:
        now = self.now()
        with self.database.reading() as db:
            since = next_start(db, now)
        written = f" {'Would write' if self.dry_run else 'Wrote'} {DIGEST_FILE}." if self.write_digest else ""
        results = self._in_each_view(lambda view: Digest(view, since).summary() + written)
        if self.dry_run:
            if self.write_digest:
                DigestFile(self.database, self.root, now).check()
            return results
        with self.database.writing() as db:
            keep_start(db, since, now)
        if self.write_digest:
            self.index()  # if this fails, text may have become private unseen
            with self.database.indexing(wait=None):
                DigestFile(self.database, self.root, now).write()
        return results

    def upkeep(self) -> Results:
        if self.dry_run:
            self.database.check()
            backed_up, where = "It would be optimised and backed up", f" in {self.backups.folder}"
        else:
            made = self.backups.make(self.now())  # which checks the store first
            self._optimise()
            backed_up = "It was optimised and backed up" if made else "It has no history to back up"
            where = f" as {made.file}" if made else ""
        return self._in_each_view(lambda view: f"The store is sound. {backed_up}{where * view.filter.private}.", False)

    def _optimise(self) -> None:
        """The word indexes are merged in small steps, so that no writer waits long."""
        for index in ("excerpt_words", *Shelf):
            is_merged = False
            while not is_merged:
                with self.database.writing() as db:
                    before = db.total_changes()
                    db.execute(f"INSERT INTO {index} ({index}, rank) VALUES ('merge', -200)")
                    is_merged = db.total_changes() - before < 2
        with self.database.writing() as db:
            db.execute("PRAGMA optimize = 0x10002").fetchall()

    def _unseen_edits(self, view: View) -> int:
        scan, signatures = scan_vault(self.root, self.settings.ignore), IndexState(view.db).signatures()
        known = {revision.path: revision.digest for revision in Log(view.db).standing_revisions(view.filter.private)}
        edits, tombstones = sum(not scan.may_still_hold(path) for path in known), Tombstones(view.db)
        for path, file in scan.files.items():
            text = load(path, file) if signatures.get(path) != file.signature else None
            if isinstance(text, Loaded) and (kept := admitted(path, text, tombstones)):
                edits += kept.digest != known.get(path) and (view.filter.private or not is_private(text.whole))
        return edits

    def _in_each_view(self, find: Callable[[View], str | tuple[str, bytes]], costly: bool = True) -> Results:
        """What is `costly` must come from the store alone, so that it is found only once if no note is private."""
        results = {}
        with self.database.reading() as db:
            has_private_notes = db.execute(_ANYTHING_PRIVATE).get
            for private in (True, False):
                if private or has_private_notes or not costly:
                    found = find(View(db, Filter(private=private), self.now()))
                summary, findings = (found, None) if isinstance(found, str) else found
                results[private] = Result(JobResults(db).basis(private), summary, findings)
        return results
