"""The methods that run jobs, and report on the state of the index."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import cache, partial
from threading import Event

from erstwhile.core.settings.llm import load_config
from erstwhile.core.settings.mirror import is_configured, load_address
from erstwhile.core.settings.schedules import IMPORTS, MIRROR, ROUND, read_jobs
from erstwhile.core.settings.vault import load_settings
from erstwhile.core.store.backups import RESTORE_OR_START_ANEW
from erstwhile.core.store.location import prepare_folder
from erstwhile.indexing.indexer import Progress
from erstwhile.indexing.scan import require_folder
from erstwhile.operations.digest.file import is_unwritten
from erstwhile.operations.importing.import_from import Importing
from erstwhile.operations.jobs.chores import EMBEDDING, INFERRING, MIRRORING
from erstwhile.operations.jobs.rounds import StoppedError, run_round
from erstwhile.operations.jobs.status import statuses
from erstwhile.operations.jobs.tasks import Tasks
from erstwhile.operations.mirror.sync import Mirroring
from erstwhile.operations.search.search import Searching
from erstwhile_graph.errors import StoreBusyError, StoreError, VaultError
from erstwhile_graph.records.health import Health, Problem
from erstwhile_graph.records.jobs import Job
from erstwhile_graph.store.blocks import BlockIndex
from erstwhile_graph.store.index_state import IndexState
from erstwhile_graph.store.log import Log
from erstwhile_graph.times import datetime_of


class Upkeep(Importing, Mirroring, Searching):
    def consolidate(
        self,
        jobs: Sequence[str] | None = None,
        *,
        dry_run: bool = False,
        due: bool = False,
        infer: bool = False,
        write_digest: bool = False,
        unattended: bool = False,
        wait: float | None = None,
        progress: Progress | None = None,
    ) -> list[Job]:
        """Runs the named jobs, or all that are not off. A job that fails says so in its record, and raises nothing."""
        require_folder(self._root)
        self._settings = load_settings(self._root, self._date_order)
        names = read_jobs(jobs) if jobs else [job for job in ROUND if not self._settings.schedules[job].is_off]
        if IMPORTS in names and not (self._has_imports() if due or not jobs else self._writes != "none"):
            names.remove(IMPORTS)
        if MIRROR in names:
            load_address()
        wants_mirror = MIRROR in names if jobs else is_configured() and not self._settings.schedules[MIRROR].is_off
        names = [name for name in names if name != MIRROR]
        ran = self._run_jobs(names, dry_run, due, infer, write_digest, unattended, wait, progress) if names else []
        if wants_mirror and not (ran or dry_run):
            self._index_for_jobs(unattended, wait, progress)
        return ran + (self._run_mirror_job(due, dry_run, wait, progress) if wants_mirror else [])

    def _run_jobs(
        self,
        names: list[str],
        dry_run: bool,
        due: bool,
        infer: bool,
        write_digest: bool,
        unattended: bool,
        wait: float | None,
        progress: Progress | None,
    ) -> list[Job]:
        if infer:
            load_config({}).require_endpoint()
        if due and not self._due(names, write_digest):
            return []
        if dry_run:
            self._require_store()
        else:
            prepare_folder(self._database.file)
        tasks = Tasks(
            database=self._database,
            backups=self._backups,
            root=self._root,
            settings=self._settings,
            now=self._now,
            index=partial(self._index_for_jobs, unattended, wait, progress),
            infer=partial(self.infer, unattended=unattended, wait=wait, progress=progress) if infer else None,
            take_imports=partial(self._import_waiting, dry_run, wait, progress),
            dry_run=dry_run,
            write_digest=write_digest,
        )
        with nullcontext() if dry_run else self._database.consolidating(wait):
            names = self._due(names, write_digest) if due else names  # another process may just have run them
            return run_round(tasks, names, self._private, progress or (lambda *_: None)) if names else []

    def worker(
        self,
        stop: Event | None = None,
        *,
        infer: bool = False,
        write_digest: bool = False,
        report: Callable[[Job], None] | None = None,
    ) -> None:
        """Follows edits and runs each job when it is due, until `stop` is set. It stands by while another does so."""
        from erstwhile.operations.jobs.worker import Worker  # no query pays for importing a scheduler and a watcher

        stopped = stop or Event()

        def check_stopped(stage: str, done: int, total: int) -> None:
            if stopped.is_set():
                raise StoppedError

        def run_due(jobs: list[str] | None = None) -> None:
            for job in self.consolidate(
                jobs or ROUND, due=True, write_digest=write_digest, unattended=True, wait=0, progress=check_stopped
            ):
                if report:
                    report(job)
                if job.failed and self._due([job.name], write_digest):  # or it would be tried again without a pause
                    raise StoreError(f"The failure of {job.name} could not be stored.", job.result or "")

        index = partial(self.index, download=False, finish=False, wait=0, progress=check_stopped)

        @cache
        def catch_up() -> None:
            """Once, since a note may have become private while nothing watched."""
            with suppress(VaultError):
                index()

        def run_mirror() -> None:
            catch_up()
            self._settings = load_settings(self._root, self._date_order)  # a worker that stands by never indexes
            for job in self._run_mirror_job(due=True, dry_run=False, wait=0, progress=check_stopped):
                if report:
                    report(job)

        def ask_llm() -> bool:
            self._refuse_backlog()
            return not self.infer(unattended=True, wait=0, progress=check_stopped).stopped

        worker = Worker(
            database=self._database,
            root=self._root,
            stop=stopped,
            index=index,
            run_due=run_due,
            stand_by=partial(run_due, ["digest"]) if write_digest else lambda: None,
        )
        if infer:
            load_config({}).require_endpoint()
        with (
            INFERRING.meanwhile(ask_llm, stopped) if infer else nullcontext(),
            MIRRORING.meanwhile(run_mirror, stopped) if is_configured() else nullcontext(),
            EMBEDDING.meanwhile(partial(self._embed_unattended, check_stopped), stopped),
        ):
            worker.run()

    def jobs(self) -> list[Job]:
        """The last result and the next run of each job. This works before there is a store, too."""
        with self._database.reading() if self._database.file.exists() else nullcontext() as db:
            jobs = statuses(db, self._settings.schedules, self._now(), self._private)
        listed = (self._imports_job(job) if job.name == IMPORTS else job for job in jobs)
        return [*filter(None, listed), *self._mirror_jobs()]

    def health(self) -> Health:
        """How far indexing has got, each problem that it met, and the jobs. This works before there is a store, too."""
        health = replace(self._index_health(), jobs=self.jobs(), mirror=self.mirror_status())
        if health.indexed_at is None and not health.revisions and (backup := self._backups.newest()):
            message = f"The store is missing, but there is a backup of {backup.made_at:%Y-%m-%d %H:%M} UTC."
            problem = Problem(".erstwhile", 1, "missing-store", message, RESTORE_OR_START_ANEW)
            return replace(health, problems=[problem], problem_count=1)
        return self._within_scope(health) if self._scope and health.indexed_at else health

    def _within_scope(self, health: Health) -> Health:
        """Without the paths, counts and findings that come from other scopes."""
        with self._view(None, None, None) as view:
            notes = view.claims.notes_in_scope()
            revisions = sum(len(Log(view.db).revisions_of(note)) for note in notes)
        paths = set(notes.values())
        problems = [problem for problem in health.problems if problem.path in paths]
        jobs = [replace(job, result=None) for job in health.jobs]
        counts = replace(health, notes=len(notes), revisions=revisions, problem_count=len(problems))
        return replace(counts, problems=problems, jobs=jobs, llm=None, mirror=None)

    def _index_for_jobs(self, unattended: bool, wait: float | None, progress: Progress | None) -> None:
        """Unattended, it never holds the indexer's lock for long, since a server's replies wait for that."""
        self.index(download=not unattended, finish=not unattended, wait=wait, progress=progress)
        if unattended:
            self._refuse_backlog()

    def _has_backlog(self) -> bool:
        if not self._database.file.exists():
            return False
        with self._database.reading() as db:
            is_behind = not IndexState(db).is_up_to_date() and IndexState(db).counts(True)[2]
            return bool(is_behind or BlockIndex(db).notes_without_past())

    def _refuse_backlog(self) -> None:
        if self._has_backlog():
            raise StoreBusyError("The vault is still being indexed.", "Try again when that has finished.")

    def _due(self, names: list[str], write_digest: bool) -> list[str]:
        jobs = [job for job in self.jobs() if job.name in names and job.next_run]
        now, wants_file = datetime_of(self._now()), write_digest and is_unwritten(self._database)
        return [job.name for job in jobs if (job.next_run or now) <= now or (wants_file and job.name == "digest")]

    def _has_worker(self) -> bool:
        try:
            with self._database.working(wait=0):
                return False
        except StoreError as error:
            return isinstance(error, StoreBusyError)
