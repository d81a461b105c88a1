"""Watches a vault and keeps its schedule. Of all the workers on one store one does so, and the rest stand by."""

import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC
from pathlib import Path
from threading import Event

from apscheduler.executors.debug import DebugExecutor  # type: ignore[import-untyped]
from apscheduler.schedulers.background import BackgroundScheduler  # type: ignore[import-untyped]

from erstwhile.core.store.location import prepare_folder
from erstwhile.operations.jobs.rounds import StoppedError
from erstwhile.operations.jobs.watcher import edits
from erstwhile_graph.errors import ErstwhileError, StoreBusyError
from erstwhile_graph.store.database import Database

_logger = logging.getLogger("erstwhile")

# Timers stand still while a laptop sleeps, so none is set for a job's time: the stored runs are looked at this often.
TICK = 2.0  # seconds
_AFTER_TROUBLE = 60.0


@dataclass(kw_only=True)
class Worker:
    database: Database
    root: Path
    stop: Event
    index: Callable[[], object]
    run_due: Callable[[], object]
    stand_by: Callable[[], object]  # what is asked of this process even while another does the work
    _paused_until: dict[str, float] = field(default_factory=dict, init=False)
    _complaints: dict[str, str] = field(default_factory=dict, init=False)

    def run(self) -> None:
        """Returns once `stop` is set."""
        while not self.stop.is_set():
            self._attempt("Starting the jobs", self._work_if_nobody_does)
            if not self.stop.wait(TICK):
                self._attempt("Writing the digest", self.stand_by)

    def _work_if_nobody_does(self) -> None:
        if not self.root.is_dir():  # or making the store's folder would put one where a drive is not mounted
            return
        prepare_folder(self.database.file)
        with self.database.working(wait=0), self._scheduling():
            lock = self._lock_identity()

            def is_in_charge() -> bool:
                """A lock that was deleted with the store keeps nobody out."""
                return not self.stop.is_set() and self._lock_identity() == lock

            while is_in_charge():
                self._attempt("Watching for edits", lambda: self._watch(is_in_charge))
                self.stop.wait(TICK)

    @contextmanager
    def _scheduling(self) -> Iterator[None]:
        # In the scheduler's own thread, since Python would wait at exit for a pool's, and a client would not.
        scheduler = BackgroundScheduler(executors={"default": DebugExecutor()}, timezone=UTC)
        job = ("Running the jobs", self.run_due)
        scheduler.add_job(self._attempt, "interval", job, seconds=TICK, misfire_grace_time=None, coalesce=True)
        scheduler.start()
        try:
            yield
        except KeyboardInterrupt:
            self.stop.set()  # so that a round that is under way ends too
            raise
        finally:
            scheduler.shutdown()

    def _watch(self, is_in_charge: Callable[[], bool]) -> None:
        is_behind = False
        for is_settled in edits(self.root, self.stop):
            if not is_in_charge():
                return
            # Another indexer may have scanned before the edit, so a busy store is tried again.
            if is_behind or is_settled:
                is_behind = not self._attempt("Indexing", self.index, pause=0)

    def _attempt(self, what: str, work: Callable[[], object], pause: float = _AFTER_TROUBLE) -> bool:
        """False if the work is still to do. A fault is logged once, however often it comes back."""
        if time.monotonic() < self._paused_until.get(what, 0):
            return False
        try:
            work()
            self._complaints.pop(what, None)
        except (StoreBusyError, StoppedError):
            return False
        except Exception as error:
            self._paused_until[what] = time.monotonic() + pause
            if self._complaints.get(what) != str(error):
                is_expected = isinstance(error, ErstwhileError | OSError)
                _logger.error("%s failed: %s", what, error, exc_info=not is_expected)
            self._complaints[what] = str(error)
        return True

    def _lock_identity(self) -> int | None:
        with suppress(OSError):
            return os.stat(f"{self.database.file}-work-lock").st_ino
        return None
