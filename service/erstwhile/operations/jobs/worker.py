"""Watches a vault and runs its jobs. Of all the workers on one store one does so, and the rest wait to take over."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from importlib import import_module
from threading import Event, Thread
from typing import Any

from erstwhile.core.context import Context
from erstwhile.core.settings.llm import load_config
from erstwhile.core.settings.mirror import is_configured
from erstwhile.core.settings.schedules import ROUND
from erstwhile.core.settings.search import has_runtime, is_meaning_wanted
from erstwhile.core.store.location import prepare_folder
from erstwhile.operations.index import catch_up, has_backlog, refuse_backlog
from erstwhile.operations.infer import infer as ask_llm
from erstwhile.operations.jobs.consolidate import consolidate, due_jobs, jobs, run_mirror_job
from erstwhile.operations.jobs.rounds import StoppedError
from erstwhile.operations.search.embedding import embed_unattended
from erstwhile_graph.errors import ErstwhileError, StoreBusyError, StoreError, VaultError
from erstwhile_graph.records import Job
from erstwhile_graph.times import datetime_of

_logger = logging.getLogger("erstwhile")
# All in seconds.
RETRY = 2.0  # after another process was in the way
# Timers stand still while a laptop sleeps, and other processes run jobs too, so the stored runs are read this often.
RECHECK = 5.0
_AFTER_A_FAULT, _AFTER_A_COSTLY_FAULT = 60.0, 900.0
_GRACE = 3.0  # for work that is under way when the worker stops


def worker(
    ctx: Context,
    stop: Event | None = None,
    *,
    infer: bool = False,
    write_digest: bool = False,
    report: Callable[[Job], None] | None = None,
) -> None:
    """Follows edits and runs each job when it is due, until `stop` is set. It stands by while another does so."""
    running = Worker(ctx, stop or Event(), infer, write_digest, report)
    running.start()
    try:
        while not running.stopped.wait(1):  # on Windows, Ctrl-C does not end a wait
            pass
    finally:
        running.stop()


@dataclass
class Worker:
    """A thread that watches for edits, and a scheduler for the jobs, the embedding, the LLM and the mirror."""

    ctx: Context
    stopped: Event
    infer: bool
    write_digest: bool
    report: Callable[[Job], None] | None = None
    _is_in_charge: bool = field(default=False, init=False)
    _has_indexed: bool = field(default=False, init=False)
    _faults: dict[str, str] = field(default_factory=dict, init=False)
    _running: set[str] = field(default_factory=set, init=False)

    def start(self) -> None:
        """The libraries of the optional parts are imported here, so that no two threads import one at once."""
        self._scheduler = _new_scheduler()
        self._schedule("Running the jobs", self._run_jobs, RETRY, _AFTER_A_FAULT)
        if self.infer:
            load_config({}).require_endpoint()
            import_module("erstwhile.operations.llm.run")
            self._schedule("Asking the LLM", self._ask_llm, 5, _AFTER_A_COSTLY_FAULT)
        if is_configured():
            with suppress(ImportError):  # the job says what is missing
                import_module("erstwhile_graph.mirror.server")
            self._schedule("Syncing the mirror", self._sync_mirror, 1, _AFTER_A_FAULT)
        if has_runtime():
            with suppress(ErstwhileError):  # the job tells of a wrong setting
                if is_meaning_wanted():
                    import_module("numpy")  # which the prose reader imports too
            self._schedule("Embedding", self._embed, 3, _AFTER_A_COSTLY_FAULT)
        self._scheduler.start()
        self._watcher = Thread(target=self._watch_when_in_charge, name="watcher", daemon=True)
        self._watcher.start()

    def stop(self) -> None:
        self.stopped.set()
        self._scheduler.shutdown(wait=False)
        deadline = time.monotonic() + _GRACE
        self._watcher.join(_GRACE)
        while self._running and time.monotonic() < deadline:
            time.sleep(0.02)

    def _schedule(self, what: str, work: Callable[[], float], delay: float, after_fault: float) -> None:
        """Runs `work` after `delay` seconds, and then again after as many as it returns."""

        def run() -> None:
            self._running.add(what)
            pause = self._attempt(what, work, after_fault)
            self._running.discard(what)
            if not self.stopped.is_set():
                self._schedule(what, work, pause, after_fault)

        self._scheduler.add_job(run, "date", name=what, run_date=datetime.now(UTC) + timedelta(seconds=delay))

    def _attempt(self, what: str, work: Callable[[], float], after_fault: float) -> float:
        """Gives the seconds until the next attempt. A fault is logged once, however often it comes back."""
        try:
            pause = work()
        except (StoreBusyError, StoppedError):
            return RETRY
        except Exception as error:
            if self._faults.get(what) != str(error):
                _logger.error("%s failed: %s", what, error, exc_info=not isinstance(error, ErstwhileError | OSError))
            self._faults[what] = str(error)
            return after_fault
        self._faults.pop(what, None)
        return pause

    def _run_jobs(self) -> float:
        """Runs those that are due by their stored runs, and gives the time until the next is."""
        if not (self._is_in_charge or self.write_digest):
            return RETRY
        names = list(ROUND) if self._is_in_charge else ["digest"]  # the one in charge may not have been asked for it
        options: dict[str, Any] = {"write_digest": self.write_digest, "wait": 0, "progress": self._check_stopped}
        for job in self._reported(consolidate(self.ctx, names, due=True, unattended=True, **options)):
            if job.failed and due_jobs(self.ctx, [job.name], self.write_digest):  # or it would run with no pause
                raise StoreError(f"The failure of {job.name} could not be stored.", job.result or "")
        now = datetime_of(self.ctx.now())
        waits = [(job.next_run - now).total_seconds() for job in jobs(self.ctx) if job.next_run and job.name in names]
        return max(min([RECHECK, *waits]), RETRY)

    def _ask_llm(self) -> float:
        refuse_backlog(self.ctx)
        report = ask_llm(self.ctx, unattended=True, wait=0, progress=self._check_stopped)
        return _AFTER_A_COSTLY_FAULT if report.stopped else 30

    def _sync_mirror(self) -> float:
        if not self._has_indexed:  # a note may have become private while nothing watched
            with suppress(VaultError):
                self._index()
            self._has_indexed = True
        self.ctx.reload_settings()  # a worker that stands by never indexes
        self._reported(run_mirror_job(self.ctx, due=True, dry_run=False, wait=0, progress=self._check_stopped))
        return 1

    def _embed(self) -> float:
        embed_unattended(self.ctx, self._check_stopped)
        return 3

    def _watch_when_in_charge(self) -> None:
        while not self.stopped.is_set():
            self.stopped.wait(self._attempt("Starting the jobs", self._take_charge, _AFTER_A_FAULT))

    def _take_charge(self) -> float:
        """Holds the workers' lock and watches, until the worker stops or the lock is deleted with the store."""
        if not self.ctx.root.is_dir():  # or making the store's folder would put one where a drive is not mounted
            return RETRY
        prepare_folder(self.ctx.database.file)
        with self.ctx.database.working(wait=0):
            lock, watch_at = self._lock_identity(), 0.0

            def holds_lock() -> bool:
                return not self.stopped.is_set() and self._lock_identity() == lock

            self._is_in_charge = True
            while holds_lock():
                if time.monotonic() >= watch_at:
                    pause = self._attempt("Watching for edits", lambda: self._watch(holds_lock), _AFTER_A_FAULT)
                    watch_at = time.monotonic() + pause
                self.stopped.wait(RETRY)
            self._is_in_charge = False
        return 0

    def _watch(self, holds_lock: Callable[[], bool]) -> float:
        from erstwhile.operations.jobs.watcher import edits  # no query pays for importing watchfiles

        is_behind = False
        for is_settled in edits(self.ctx.root, self.stopped):
            if not holds_lock():
                break
            if is_behind or is_settled:  # another indexer may have scanned before the edit, so a busy store is retried
                is_behind = self._attempt("Indexing", self._index, after_fault=0) > 0
        return 0

    def _index(self) -> float:
        catch_up(self.ctx, 0, self._check_stopped)
        return RETRY if self.ctx.reads_deferred and has_backlog(self.ctx) else 0

    def _reported(self, runs: list[Job]) -> list[Job]:
        if self.report:
            for job in runs:
                self.report(job)
        return runs

    def _check_stopped(self, *_: object) -> None:
        if self.stopped.is_set():
            raise StoppedError

    def _lock_identity(self) -> int | None:
        with suppress(OSError):
            return os.stat(f"{self.ctx.database.file}-work-lock").st_ino
        return None


def _new_scheduler() -> Any:
    from apscheduler.executors.debug import DebugExecutor  # type: ignore[import-untyped]
    from apscheduler.schedulers.background import BackgroundScheduler  # type: ignore[import-untyped]

    class DaemonThreads(DebugExecutor):  # type: ignore[misc]
        """At exit Python would wait for a pool's threads, and an LLM's call may take minutes."""

        def _do_submit_job(self, *run: object) -> None:
            Thread(target=super()._do_submit_job, args=run, daemon=True).start()

    defaults = {"misfire_grace_time": None}  # or a run that is over a second late would be dropped
    return BackgroundScheduler(timezone=UTC, executors={"default": DaemonThreads()}, job_defaults=defaults)
