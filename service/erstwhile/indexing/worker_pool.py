"""Child processes that derive notes ahead of the indexer, when there is much to read.

A worker writes nothing but its parses. The indexer stores every note in its usual order, and derives whichever no
worker has delivered, so the claims are the same with workers, without them, and if they die.
"""

from __future__ import annotations

import gc
import logging
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, NamedTuple

from erstwhile.indexing.deferred import NoteTask
from erstwhile.indexing.outdated import code_digest
from erstwhile_extractors.dates.calendar import Dating
from erstwhile_extractors.model.reader import TrainedReader
from erstwhile_graph.predicates import Vocabulary
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.parses import StoredParses

# Every query imports this module, and the workers start before the indexer imports the extractors.
if TYPE_CHECKING:
    from erstwhile.core.child_process import ChildProcess
    from erstwhile.indexing.derive import Derived
    from erstwhile_extractors.reading import NoteReader

_logger = logging.getLogger("erstwhile")
_MOST_WORKERS = 3  # each holds a language model, and one indexer can store no more than they find
_CHUNK = 12  # the most notes in one call
_CHUNK_BYTES = 8_000  # packed. A call ends with the note that passes this, so that long notes are shared out evenly.
_MOST_AHEAD = 2_000  # notes that may be derived and not yet stored, which take memory


class WorkerConfig(NamedTuple):
    """What a worker needs to derive notes as the indexer would."""

    store: Path
    model: Path | None
    dating: Dating
    vocabulary: Vocabulary
    code_digest: str  # a package may be upgraded under a running server


class WorkerPool:
    """The workers of one run of the indexer. There are none until `start`, and it can be started again once closed."""

    def __init__(self) -> None:
        self._workers: list[ChildProcess] = []
        self._idle: SimpleQueue[ChildProcess] = SimpleQueue()
        self._threads: ThreadPoolExecutor | None = None  # one for each worker, to wait for its replies
        self._assigned: set[NoteTask] = set()  # and not yet taken
        self._unsent: deque[tuple[WorkerConfig, list[NoteTask]]] = deque()
        self._sent: dict[NoteTask, Future[dict[int, Derived]]] = {}
        self._derived_here: dict[NoteTask, Derived] = {}

    def start(self) -> None:
        """Workers take a second to load the extractors, which can pass while the indexer still reads the files."""
        if self._threads or not (count := _spare_cores()):
            return
        from erstwhile.core.child_process import ChildProcess

        self._threads, self._idle = ThreadPoolExecutor(count), SimpleQueue()
        for _ in range(count):
            with suppress(OSError):
                self._workers.append(ChildProcess(quiet=True, variables={"OMP_NUM_THREADS": "1"}))
                self._threads.submit(self._prepare, self._workers[-1])

    def assign(self, config: WorkerConfig, tasks: Iterable[NoteTask], size_of: Callable[[int], int]) -> None:
        """Sets the workers to those tasks that they lack. The tasks are in the order in which they will be taken."""
        self.start()
        queue = deque(task for task in tasks if self._workers and task not in self._assigned)
        self._assigned.update(queue)
        while queue:
            chunk: list[NoteTask] = []
            size = 0
            while queue and len(chunk) < _CHUNK and size < _CHUNK_BYTES:
                chunk.append(queue.popleft())
                size += size_of(chunk[-1].note)
            self._unsent.append((config, chunk))
        self._send_more()

    def take(
        self, task: NoteTask, derive_here: Callable[[NoteTask], Derived], still_at_it: Callable[[], None]
    ) -> Derived | None:
        """The derived note, or None if it is left to the caller. While a worker has it, later notes are derived."""
        self._send_more()
        self._assigned.discard(task)
        future = self._sent.pop(task, None)
        if future is None or future.cancel():
            return self._derived_here.pop(task, None)
        still_at_it()
        while not future.done():
            if later := next((other for other, unstarted in self._sent.items() if unstarted.cancel()), None):
                del self._sent[later]
                self._derived_here[later] = derive_here(later)
            else:
                wait([future], timeout=0.2)
                still_at_it()
        if error := future.exception():
            _logger.debug("A worker of the indexer failed", exc_info=error)
            return None
        derived = future.result().pop(task.note)
        # If the worker could not load the model, the indexer tries too, and says why if it cannot.
        return None if derived.prose_pending and not task.defers_prose else derived

    def close(self) -> None:
        """Ends the workers, and drops what they have not delivered."""
        if not self._threads:
            return
        self._threads.shutdown(wait=False, cancel_futures=True)
        while self._workers:
            self._workers.pop().close()
        self._threads.shutdown()
        self._threads = None
        for held in (self._assigned, self._unsent, self._sent, self._derived_here):
            held.clear()

    def _send_more(self) -> None:
        while self._threads and self._unsent and len(self._sent) + len(self._derived_here) < _MOST_AHEAD:
            config, chunk = self._unsent.popleft()
            self._sent |= dict.fromkeys(chunk, self._threads.submit(self._ask, config, chunk))

    def _prepare(self, worker: ChildProcess) -> None:
        """No note waits for a worker that is still loading."""
        try:
            worker.call(_load_extractors)
        finally:
            self._idle.put(worker)

    def _ask(self, config: WorkerConfig, chunk: list[NoteTask]) -> dict[int, Derived]:
        worker = self._idle.get()
        try:
            return worker.call(_derive_chunk, config, chunk)
        finally:
            self._idle.put(worker)


def _spare_cores() -> int:
    if not sys.executable or getattr(sys, "frozen", False):
        return 0
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores - 1, _MOST_WORKERS)


# The rest runs in a worker.

# By the model, which may arrive during the run. Each is made at the first chunk, and kept for the others.
_opened: dict[Path | None, tuple[Database, StoredParses, NoteReader]] = {}


def _load_extractors() -> None:
    gc.set_threshold(50_000)
    import_module("erstwhile.indexing.derive")


def _derive_chunk(config: WorkerConfig, chunk: list[NoteTask]) -> dict[int, Derived]:
    from erstwhile.indexing.derive import derive_note
    from erstwhile_extractors.reading import NoteReader

    if config.code_digest != code_digest():
        raise RuntimeError("The worker's code is not the indexer's.")
    if config.model not in _opened:
        database = Database(config.store)
        parses = StoredParses(database)
        model = TrainedReader(lambda: config.model, parses)
        _opened[config.model] = database, parses, NoteReader(model, config.dating, config.vocabulary)
    database, parses, reader = _opened[config.model]
    with database.reading() as db:
        derived = {task.note: derive_note(db, reader, task) for task in chunk}
    parses.save()
    return derived
