"""One run of the indexer: files and commits → log → words and claims → facts.

Each stage commits what the next needs, so a run that is killed is completed by the next.
"""

import logging
import math
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from erstwhile.core.settings.vault import Settings
from erstwhile.indexing import language_model
from erstwhile.indexing.deferred import NoteTask, has_more_text, plan_tasks
from erstwhile.indexing.outdated import code_digest, prepare_reader
from erstwhile.indexing.record import ChangeRecorder, Changes
from erstwhile.indexing.scan import Scan, gitignored_notes
from erstwhile.indexing.search_index import index_blocks, index_past_blocks
from erstwhile.indexing.worker_pool import WorkerConfig, WorkerPool
from erstwhile_extractors.model.reader import TrainedReader
from erstwhile_graph.records import Problem
from erstwhile_graph.store.database import Database, get_meta, set_meta
from erstwhile_graph.store.index_state import IndexState, Prose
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
_PROSE_WORTH_WORKERS = 60_000  # characters, likewise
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
    only: Sequence[int] | None = None,
    is_interrupted: Callable[[], bool] = lambda: False,
) -> IndexReport:
    """Brings the store up to date with the vault. The caller holds the indexer's lock.

    Edits are always taken in. `deferred_seconds` is the time for one round of deferred work after that: with 0 there
    is none, and with infinity the rounds go on until all is done. A round reads `only` those notes, if any are given,
    and ends early once `is_interrupted`. `read_files=False` derives from the log alone. `private` says whether the
    report may tell of private notes, and `download` whether the model is fetched once search and fields are stored.
    """
    if read_files and settings.model:
        language_model.find_model(settings)  # a wrong setting is reported even if no note needs it yet
    will_finish = deferred_seconds == math.inf
    run = _Run(database, settings, progress, will_finish)
    recorder = ChangeRecorder(database, root, settings, allow_empty, progress, run.expect)
    with closing(run.workers):
        while True:
            if read_files:
                recorder.record(now(), git)
            tasks = run.plan()
            run.index_words(tasks)  # first, since it is quick, and search then answers while the claims are derived
            run.derive_claims(tasks)
            refresh_resolutions(database, partial(progress, "Resolving facts"))
            if download and lacks_model(database, settings):
                download = False
                run.fetch_model()
                continue
            may_have_more = deferred_seconds > 0 and run.do_deferred_work(deferred_seconds, only, is_interrupted)
            if not (may_have_more and will_finish):
                return run.report(recorder.changes, private)


def lacks_model(database: Database, settings: Settings) -> bool:
    """Whether some prose waits for a model that is missing or damaged, and may be fetched."""
    with database.reading() as db:
        return not (settings.offline or settings.model) and IndexState(db).has_prose(Prose.AWAITS_MODEL)


def awaiting_model(notes: int, settings: Settings, why: str = "") -> str:
    """The warning that the prose of some notes is unread until the model is there."""
    subject, why = "1 note" if notes == 1 else f"{notes} notes", why or "it has not been fetched, or is damaged"
    remedy = language_model.how_to_get_it(settings)
    return f"The prose of {subject} is unread for want of the model ({why}). {remedy} Fields are indexed meanwhile."


class _Run:
    """The stages of `run_indexer`, and what they share."""

    def __init__(self, database: Database, settings: Settings, progress: Progress, will_finish: bool) -> None:
        self._database, self._settings, self._progress = database, settings, progress
        self._will_finish = will_finish
        self._parses = StoredParses(database)
        self._download_fault = ""
        self._most_deferred = 0  # notes, for the progress over all rounds
        self.workers = WorkerPool()
        self._reset_reader()

    def _reset_reader(self) -> None:
        """A reader looks for the model only once."""
        self._model = TrainedReader(self._locate_model, self._parses)
        self._reader: NoteReader | None = None

    def expect(self, changes: int) -> None:
        """Starts the workers early if there will be much to derive, so that they load while the log is written."""
        if changes > _WORTH_WORKERS:
            self.workers.start()

    def plan(self) -> list[NoteTask]:
        """Finds the notes to derive, and sets the workers to them if they are many."""
        self._reader = self._reader or prepare_reader(self._database, self._settings, self._model)
        if not self._reader:
            return []
        with self._database.reading() as db:
            tasks, revisions = plan_tasks(db), IndexState(db).revisions_behind()
        if revisions > _WORTH_WORKERS and (afresh := [task for task in tasks if not task.after]):
            self._share_out(afresh)
        return tasks

    def index_words(self, tasks: list[NoteTask]) -> None:
        left_to_tasks = {task.note for task in tasks if task.indexes_words}
        report = partial(self._progress, "Indexing words")
        index_blocks(self._database, self._settings.dating, report, but=left_to_tasks)

    def derive_claims(self, tasks: list[NoteTask]) -> None:
        if tasks:
            self._derive(tasks, partial(self._progress, "Finding claims"))
        if self._reader and not self._locate_model():
            with self._database.writing() as db:
                IndexState(db).move_prose(Prose.PUT_OFF, Prose.AWAITS_MODEL)

    def fetch_model(self) -> None:
        try:
            language_model.download_model(partial(self._progress, "Fetching the model"))
        except language_model.DownloadError as error:
            self._download_fault = f"it could not be fetched: {error}"
        self.workers.close()  # they may have given up on a damaged model
        self._reset_reader()

    def do_deferred_work(self, seconds: float, only: Sequence[int] | None, is_interrupted: Callable[[], bool]) -> bool:
        """One round of prose or, once all is read, of earlier revisions' words. Returns whether it read prose."""
        with self._database.reading() as db:
            state = IndexState(db)
            notes = state.notes_put_off() if only is None else list(filter(state.is_put_off, only))
            # A single round would be over before a worker has loaded the model.
            is_shared = self._will_finish and has_more_text(db, dict.fromkeys(notes, 0), _PROSE_WORTH_WORKERS)
        if not notes:
            report = partial(self._progress, "Indexing earlier words")
            index_past_blocks(self._database, self._settings.dating, report, seconds * _PAST_SHARE)
            return False
        tasks = [NoteTask(note) for note in notes]
        if is_shared:
            self._share_out(tasks)
        total = self._most_deferred = max(self._most_deferred, len(tasks))

        def report_prose(done: int, _: int) -> None:
            self._progress("Reading prose (field facts are ready)", total - len(tasks) + done, total)

        end = time.monotonic() + min(seconds, _ROUND_SECONDS)
        self._derive(tasks, report_prose, lambda: time.monotonic() >= end or is_interrupted())
        refresh_resolutions(self._database, lambda *_: None)
        return True

    def report(self, changes: Changes, private: bool) -> IndexReport:
        with self._database.reading() as db:
            notes, _, _, awaiting = IndexState(db).counts(private)
            problems = IndexState(db).problems(private)
        why = ", and ".join(filter(None, (self._model.fault, self._download_fault)))
        warnings = [awaiting_model(awaiting, self._settings, why)] if awaiting else []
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

    def _share_out(self, tasks: list[NoteTask]) -> None:
        if self._reader and self._reader.added:  # plug-ins were not written to run in several processes
            return
        settings, model = self._settings, self._locate_model()
        config = WorkerConfig(self._database.file, model, settings.dating, settings.vocabulary, code_digest())
        with self._database.reading() as db:
            self.workers.assign(config, tasks, IndexState(db).packed_size)

    def _derive(
        self, tasks: list[NoteTask], report: Callable[[int, int], None], is_over: Callable[[], bool] = lambda: False
    ) -> None:
        from erstwhile.indexing.derive import derive

        assert self._reader is not None, "there is one wherever there are tasks"
        derive(self._database, self._reader, self._parses, self.workers.take, tasks, report, is_over)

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
        return language_model.find_model(self._settings)
