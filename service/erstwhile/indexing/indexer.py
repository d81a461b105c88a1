"""One run of the indexer: files and commits → log → words and claims → facts.

Each stage commits what the next needs, so a run that is killed is completed by the next.
"""

import logging
import math
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from erstwhile.core.settings.vault import Settings
from erstwhile.indexing import language_model
from erstwhile.indexing.deferred import NoteTask, deferred_prose, plan_tasks
from erstwhile.indexing.outdated import code_digest, prepare_reader
from erstwhile.indexing.record import ChangeRecorder, Changes
from erstwhile.indexing.scan import Scan, gitignored_notes
from erstwhile.indexing.search_index import index_blocks, index_past_blocks
from erstwhile.indexing.worker_pool import WorkerConfig, WorkerPool
from erstwhile_extractors.prose.grammar.language import English
from erstwhile_graph.records import Problem
from erstwhile_graph.store.database import Database, get_meta, set_meta
from erstwhile_graph.store.index_state import IndexState
from erstwhile_graph.store.parses import StoredParses
from erstwhile_graph.store.resolutions import refresh_resolutions
from erstwhile_graph.times import Instant

# The extractors are imported once there is a note to read, so that a query of an unchanged vault starts quickly.
if TYPE_CHECKING:
    from erstwhile_extractors.reading import NoteReader

Progress: TypeAlias = Callable[[str, int, int], None]  # a stage, how much of it is done, and of how much

_logger = logging.getLogger("erstwhile")
_GITIGNORED = "gitignored_notes"
_WORTH_WORKERS = 400  # revisions to derive, beyond which starting other processes pays
_ROUND_SECONDS = 5.0  # of deferred prose between two looks at the files, in a run that finishes
_PAST_SHARE = 0.2  # of a round, for the search index of earlier revisions


@dataclass(frozen=True, slots=True, kw_only=True)
class IndexReport:
    """What one indexing found."""

    notes: int
    added: int
    edited: int
    moved: int
    deleted: int
    problems: list[Problem]
    warnings: list[str]
    commits: int = 0  # taken in from git


def run_indexer(
    database: Database,
    root: Path,
    settings: Settings,
    *,
    now: Callable[[], Instant],
    private: bool,
    progress: Progress,
    download: bool,
    allow_empty: bool = False,
    git: bool | None = None,
    deferred_seconds: float = math.inf,
    read_files: bool = True,
) -> IndexReport:
    """Brings the store up to date with the vault. The caller holds the indexer's lock.

    Edits are always taken in. `deferred_seconds` is the time for one round of deferred work after that: with 0 there
    is none, and with infinity the rounds go on until all is done. `read_files=False` derives from the log alone.
    `private` says whether the report may tell of private notes, and `download` whether the model may be fetched.
    """
    if read_files and settings.model:
        language_model.find_model(settings)  # a wrong setting is reported even if no note needs it yet
    will_finish = deferred_seconds == math.inf
    run = _Run(database, settings, progress, download, will_finish)
    recorder = ChangeRecorder(database, root, settings, allow_empty, progress, run.expect)
    with closing(run.workers):
        while True:
            if read_files:
                recorder.record(now(), git)
            tasks = run.plan()
            run.index_words(tasks)  # first, since it is quick, and search then answers while the claims are derived
            run.derive_claims(tasks)
            refresh_resolutions(database, partial(progress, "Resolving facts"))
            may_have_more = deferred_seconds > 0 and run.do_deferred_work(deferred_seconds)
            if not (may_have_more and will_finish):
                return run.report(recorder.changes, private)


def awaiting_model(notes: int, why: str = "it is missing or damaged") -> str:
    """The warning that the prose of some notes is unread until the English model is there."""
    subject = "1 note" if notes == 1 else f"{notes} notes"
    return f"The prose of {subject} is unread for want of the English model ({why}). {language_model.HOW_TO_GET_IT}"


class _Run:
    """The stages of `run_indexer`, and what they share."""

    def __init__(
        self, database: Database, settings: Settings, progress: Progress, download: bool, will_finish: bool
    ) -> None:
        self._database, self._settings, self._progress = database, settings, progress
        self._download, self._will_finish = download, will_finish
        self._parses = StoredParses(database)
        self._english = English(self._locate_model, self._parses)
        self._reader: NoteReader | None = None
        self._why_no_model = "it is not installed"
        self._most_deferred = 0  # notes, for the progress over all rounds
        self.workers = WorkerPool(self._parses)

    def expect(self, changes: int) -> None:
        """Starts the workers early if there will be much to derive, so that they load while the log is written."""
        if changes > _WORTH_WORKERS:
            self.workers.start(for_prose=self._will_finish)

    def plan(self) -> list[NoteTask]:
        """Finds the notes to derive, and sets the workers to them if they are many."""
        self._reader = self._reader or prepare_reader(self._database, self._settings, self._english)
        if not self._reader:
            return []
        with self._database.reading() as db:
            tasks, earlier = plan_tasks(db, self._will_finish), IndexState(db).earlier_revisions_behind()
        afresh = [task for task in tasks if not task.after]
        # Plug-ins were not written to run in several processes.
        if afresh and len(afresh) + earlier > _WORTH_WORKERS and not self._reader.added:
            settings, model = self._settings, language_model.find_model(self._settings)
            config = WorkerConfig(self._database.file, model, settings.date_order, settings.vocabulary, code_digest())
            self.workers.assign(config, afresh)
        else:
            self.workers.close()
        return tasks

    def index_words(self, tasks: list[NoteTask]) -> None:
        left_to_tasks = {task.note for task in tasks if task.indexes_words}
        report = partial(self._progress, "Indexing words")
        index_blocks(self._database, self._settings.date_order, report, but=left_to_tasks)

    def derive_claims(self, tasks: list[NoteTask]) -> None:
        if tasks:
            self._derive(tasks, partial(self._progress, "Finding claims"))
        self.workers.close()

    def do_deferred_work(self, seconds: float) -> bool:
        """One round of prose or, once all is read, of earlier revisions' words. Returns whether it read prose."""
        with self._database.reading() as db:
            tasks = deferred_prose(db)
        if not tasks:
            report = partial(self._progress, "Indexing earlier words")
            index_past_blocks(self._database, self._settings.date_order, report, seconds * _PAST_SHARE)
            return False
        total = self._most_deferred = max(self._most_deferred, len(tasks))

        def report_prose(done: int, _: int) -> None:
            self._progress("Reading prose (field facts are ready)", total - len(tasks) + done, total)

        self._derive(tasks, report_prose, _ROUND_SECONDS if self._will_finish else seconds)
        refresh_resolutions(self._database, lambda *_: None)
        return True

    def report(self, changes: Changes, private: bool) -> IndexReport:
        with self._database.reading() as db:
            notes, _, _, awaiting = IndexState(db).counts(private)
            problems = IndexState(db).problems(private)
        warnings = [awaiting_model(awaiting, self._english.fault or self._why_no_model)] if awaiting else []
        warnings += changes.warnings
        if self._will_finish and private and changes.scan:
            warnings += self._news_of_gitignored(changes.scan)
        for warning in warnings:
            _logger.warning(warning)
        return IndexReport(
            notes=notes,
            added=changes.added,
            edited=changes.edited,
            moved=changes.moved,
            deleted=changes.deleted,
            problems=problems,
            warnings=warnings,
            commits=changes.commits,
        )

    def _derive(self, tasks: list[NoteTask], report: Callable[[int, int], None], seconds: float = math.inf) -> None:
        from erstwhile.indexing.derive import derive

        assert self._reader is not None, "there is one wherever there are tasks"
        derive(self._database, self._reader, self._parses, self.workers.take, tasks, report, seconds)

    def _news_of_gitignored(self, scan: Scan) -> list[str]:
        """The notice that git ignores some notes, if their number has changed since it was last given."""
        count, notice = gitignored_notes(scan)
        with self._database.reading() as db:
            if count == (get_meta(db, _GITIGNORED) or 0):
                return []
        with self._database.writing() as db:
            set_meta(db, _GITIGNORED, count)
        return [notice] if count else []

    def _locate_model(self) -> Path | None:
        found = language_model.find_model(self._settings)
        if found or self._settings.offline or not self._download:
            return found
        try:
            return language_model.download_model(partial(self._progress, "Fetching the English model"))
        except language_model.DownloadError as error:
            self._why_no_model = f"it could not be fetched: {error}"
            return None
