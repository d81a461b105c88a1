"""What each job does. Each gives one result for those who may see private notes, and one for those who may not."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeAlias

from erstwhile.core.context import Context
from erstwhile.core.wording import counted
from erstwhile.indexing.indexer import Progress
from erstwhile.indexing.record import unindexed_edits
from erstwhile.operations.digest.file import DigestFile, keep_start, next_start
from erstwhile.operations.digest.markdown import Digest
from erstwhile.operations.importing.job import import_configured
from erstwhile.operations.index import index, refuse_backlog
from erstwhile.operations.infer import infer
from erstwhile_extractors.note.own_kinds import DIGEST_FILE
from erstwhile_graph.errors import ErstwhileError, StoreBusyError
from erstwhile_graph.findings.communities import communities
from erstwhile_graph.findings.duplicates import duplicates
from erstwhile_graph.findings.proposals import proposals
from erstwhile_graph.queries.view import View
from erstwhile_graph.store.blocks import Shelf
from erstwhile_graph.store.claims import Filter
from erstwhile_graph.store.codec import encode
from erstwhile_graph.store.job_results import JobResults, Result, groundless

Results: TypeAlias = dict[bool, Result]  # by whether private notes are in view

_ANYTHING_PRIVATE = "SELECT EXISTS (SELECT 1 FROM notes WHERE private UNION ALL SELECT 1 FROM claims WHERE private)"


@dataclass(slots=True)
class Tasks:
    """One round of jobs, each a method of its name. A dry run changes nothing, in the store or out of it."""

    ctx: Context
    dry_run: bool
    infer: bool
    write_digest: bool
    unattended: bool
    wait: float | None
    progress: Progress | None
    _revision_before: int = field(default=0, init=False)

    def catch_up(self) -> None:
        if self.dry_run:
            return
        if self.ctx.has_store:
            with self.ctx.database.reading() as db:
                self._revision_before = JobResults(db).basis(True).newest_revision
        self.index()

    def index(self) -> None:
        """Unattended, it holds the lock only briefly, since a server's replies wait for that."""
        is_attended = not self.unattended
        index(self.ctx, download=is_attended, finish=is_attended, wait=self.wait, progress=self.progress)
        if self.unattended:
            refuse_backlog(self.ctx)

    def rescan(self) -> Results:
        if self.dry_run:
            return self._in_each_view(self._would_pick_up, False)
        answered = ""
        if self.infer:
            report = infer(self.ctx, unattended=self.unattended, wait=self.wait, progress=self.progress)
            if why := report.stopped or next((problem.message for problem in report.problems), None):
                message = f"Edits were picked up, but the LLM's queue is not done: {why}"
                raise ErstwhileError(message, "See `erstwhile infer`.")
            answered = f" The LLM answered {counted(report.answered, 'chunk')}."

        def summary(view: View) -> str:
            edited = JobResults(view.db).notes_changed_since(self._revision_before, view.filter.private)
            return (f"Picked up {counted(len(edited), 'note')}." if edited else "No edit was missed.") + answered

        return self._in_each_view(summary)

    def imports(self) -> Results:
        try:
            outcome = import_configured(self.ctx, self.dry_run, self.wait, self.progress)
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
        now = self.ctx.now()
        with self.ctx.database.reading() as db:
            since = next_start(db, now)
        written = f" {'Would write' if self.dry_run else 'Wrote'} {DIGEST_FILE}." if self.write_digest else ""
        results = self._in_each_view(lambda view: Digest(view, since).summary() + written)
        if self.dry_run:
            if self.write_digest:
                DigestFile(self.ctx, now).check()
            return results
        with self.ctx.database.writing() as db:
            keep_start(db, since, now)
        if self.write_digest:
            self.index()  # if this fails, text may have become private unseen
            with self.ctx.database.indexing(wait=None):
                DigestFile(self.ctx, now).write()
        return results

    def upkeep(self) -> Results:
        if self.dry_run:
            self.ctx.database.check()
            backed_up, where = "It would be optimised and backed up", f" in {self.ctx.backups.folder}"
        else:
            made = self.ctx.backups.make(self.ctx.now())  # which checks the store first
            self._optimise()
            backed_up = "It was optimised and backed up" if made else "It has no history to back up"
            where = f" as {made.file}" if made else ""
        summary = f"The store is sound. {backed_up}"
        return self._in_each_view(lambda view: f"{summary}{where if view.filter.private else ''}.", costly=False)

    def _optimise(self) -> None:
        """The word indexes are merged in small steps, so that no writer waits long."""
        for table in ("excerpt_words", *Shelf):
            is_merged = False
            while not is_merged:
                with self.ctx.database.writing() as db:
                    before = db.total_changes()
                    db.execute(f"INSERT INTO {table} ({table}, rank) VALUES ('merge', -200)")
                    is_merged = db.total_changes() - before < 2
        with self.ctx.database.writing() as db:
            db.execute("PRAGMA optimize = 0x10002").fetchall()

    def _would_pick_up(self, view: View) -> str:
        edits = unindexed_edits(view.db, self.ctx.root, self.ctx.settings, view.filter.private)
        return f"Would pick up {counted(edits, 'note')}."

    def _in_each_view(self, find: Callable[[View], str | tuple[str, bytes]], costly: bool = True) -> Results:
        """What is `costly` must come from the store alone, so that it is found only once if no note is private."""
        results = {}
        with self.ctx.database.reading() as db:
            has_private_notes = db.execute(_ANYTHING_PRIVATE).get
            for private in (True, False):
                if private or has_private_notes or not costly:
                    found = find(View(db, Filter(private=private), self.ctx.now()))
                summary, findings = (found, None) if isinstance(found, str) else found
                results[private] = Result(JobResults(db).basis(private), summary, findings)
        return results
