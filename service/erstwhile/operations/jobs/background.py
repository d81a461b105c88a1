"""A server's child process, which indexes and runs the jobs, and a second one for as long as the model is fetched.

The extractors and their model are loaded only in the first. So they never hold up the server, nor grow its memory.
"""

import gc
import logging
import math
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any, Self

from erstwhile.core.child_process import ChildDiedError, ChildProcess, interrupted
from erstwhile.core.context import Access, Context
from erstwhile.indexing.deferred import has_deferred_work
from erstwhile.indexing.indexer import lacks_model
from erstwhile.indexing.language_model import DownloadError, download_model
from erstwhile.indexing.warming import warm_up
from erstwhile.operations import index
from erstwhile.operations.index import has_backlog
from erstwhile.operations.jobs.worker import Worker
from erstwhile.operations.opening import open_vault
from erstwhile_graph.errors import ErstwhileError, StoreBusyError, StoreError

_logger = logging.getLogger("erstwhile")
# All in seconds.
_TIMEOUT = 8.0  # for a reply: enough for an edit, even if the model must be loaded first
_ROUND = 1.0  # of deferred work. A request ends it after the note at hand, but another process must wait for it.
_BETWEEN_ROUNDS = 0.1  # so that another process can get the indexer's lock
_LULL = 2.0  # with no question, after which one is unlikely to follow at once
_AFTER_A_DOWNLOAD = 900.0  # before a failed one is tried again

# These are set only in the child.
_vault: Context
_worker: Worker


class BackgroundIndexer:
    """Keeps a server's index current while it is entered. `failure` is what went wrong in its last run."""

    def __init__(self, ctx: Context, infer: bool = False, write_digest: bool = False) -> None:
        self.ctx = replace(ctx, in_child=self._call)
        self.failure: ErstwhileError | None = None
        self._worker_options = infer, write_digest
        self._child: ChildProcess | None = None
        self._fetcher: ChildProcess | None = None
        self._fetch_at = 0.0  # the earliest time for a download
        self._turn = threading.Lock()  # the child takes one call at a time
        self._state = threading.Condition()
        self._wanted, self._done = 1, 0  # counts of requests, so that a reply can tell that a run began after it asked
        self._waiting_since: float | None = None
        self._stopped = self._is_indexing = False

    def __enter__(self) -> Self:
        self._stopped, self._waiting_since = False, time.monotonic()
        threading.Thread(target=self._work, name="indexer", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._state:
            self._stopped = True
            self._state.notify_all()
        if fetcher := self._fetcher:
            fetcher.close()
        self._interrupt()
        if child := self._child:
            if self._turn.acquire(timeout=1):
                with suppress(ChildDiedError):
                    child.call(_stop_worker)  # a job that is cut off runs again, but an LLM's call is paid for
                self._turn.release()
            child.close()
            self._child = None

    def catch_up(self) -> bool:
        """Whether the edits made before this call are in the store. During a long run it returns at once."""
        with self._state:
            self._wanted += 1
            self._waiting_since = self._waiting_since or time.monotonic()
            wanted, left = self._wanted, self._waiting_since + _TIMEOUT - time.monotonic()
            self._state.notify_all()
        self._interrupt()
        with self._state:
            return self._state.wait_for(lambda: self._done >= wanted, timeout=left)

    def _interrupt(self) -> None:
        if child := self._child:
            child.interrupt()

    def _work(self) -> None:
        """Takes in the edits for each request. Between requests, it has the child do deferred work, or warm up."""
        is_warm = is_behind = False
        while True:
            with self._state:
                if self._child and not self._child.is_alive:  # or nothing would watch until the next request
                    self._wanted, is_warm = self._wanted + 1, False
                pause = _BETWEEN_ROUNDS if is_behind else _LULL
                is_asked = self._state.wait_for(lambda: self._wanted > self._done or self._stopped, timeout=pause)
                serving = self._wanted
            if self._stopped:
                return
            if is_asked:
                if (found := self._index(0)) is None:
                    continue
                is_behind = found
                with self._state:
                    self._done = serving
                    self._waiting_since = time.monotonic() if self._wanted > serving else None
                    self._state.notify_all()
            if not self.failure and self.ctx.has_store:
                with suppress(ErstwhileError):  # the next indexing will report it
                    self._fetch_model_if_lacking()
                    with self.ctx.database.reading() as db:
                        is_behind |= has_deferred_work(db)  # the watcher or a write may have deferred some
            if is_behind:
                is_behind = self._index(_ROUND) is not False
            elif not (is_asked or is_warm):
                is_warm = True
                with suppress(Exception):  # the first edit will meet the same fault, and report it
                    self._call(None, self.ctx.access, _warm_up)

    def _fetch_model_if_lacking(self) -> None:
        if time.monotonic() >= self._fetch_at and lacks_model(self.ctx.database, self.ctx.settings):
            self._fetch_at = math.inf
            threading.Thread(target=self._fetch_model, name="download", daemon=True).start()

    def _fetch_model(self) -> None:
        """In a process of its own, which holds no lock, and which can be ended at any moment."""
        try:
            with closing(ChildProcess()) as self._fetcher:
                self._fetcher.call(_download)
        except (DownloadError, ChildDiedError, OSError) as error:
            if not self._stopped:
                _logger.warning("The model for prose could not be fetched: %s", error)
        else:
            self.catch_up()
        self._fetch_at = time.monotonic() + _AFTER_A_DOWNLOAD

    def _index(self, deferred_seconds: float) -> bool | None:
        """Whether deferred work is left, or None if another indexer was at work."""
        try:
            is_behind: bool = self._call(None, self.ctx.access, _index, deferred_seconds)
            self.ctx.reload_settings()
        except StoreBusyError:
            return None
        except ErstwhileError as error:
            self.failure, is_behind = error, False
        except Exception as error:
            _logger.exception("Indexing failed")
            self.failure = ErstwhileError(f"Indexing failed ({type(error).__name__}).", "Run `erstwhile doctor`.")
            is_behind = False
        else:
            self.failure = None
        return is_behind

    def _call(self, wait: float | None, access: Access, function: Callable[..., Any], *args: object) -> Any:
        """Has the child call `function(ctx, *args)`. One that has died is replaced.

        Only a run of the indexer makes the store busy. Any other call is waited for, however short `wait` is, since a
        write would otherwise take it that the latest edits are being read.
        """
        if function is not _index:
            self._interrupt()
        while not self._turn.acquire(timeout=-1 if wait is None else max(wait, 0.05)):
            if self._is_indexing:
                raise StoreBusyError("This vault is being indexed.", "Try again when that has finished.")
        try:
            self._is_indexing = function in (_index, index.run, index.read_deferred_notes)
            if self._child:
                with suppress(ChildDiedError):
                    return self._child.call(_in_vault, access, function, *args)
            return self._start_child().call(_in_vault, access, function, *args)
        except ChildDiedError as error:
            self._child = None
            raise StoreError(f"The indexer's process failed. {error}", "Try again.") from error
        finally:
            self._is_indexing = False
            self._turn.release()

    def _start_child(self) -> ChildProcess:
        if self._stopped:
            raise ChildDiedError("The server is stopping.")
        ctx, child = self.ctx, ChildProcess()
        try:
            child.call(_open, ctx.root, ctx.access, ctx.db, ctx.date_order, _logger.level, *self._worker_options)
        except BaseException:
            child.close()
            raise
        self._child = child
        return child


def _open(root: str, access: Access, db: str, date_order: Any, log_level: int, infer: bool, write_digest: bool) -> None:
    global _vault, _worker
    gc.set_threshold(20_000)
    _logger.setLevel(log_level)
    _vault = open_vault(root, access, db=db, date_order=date_order)
    _vault.reads_deferred = False  # or the watcher and the jobs would hold the lock while a reply waits
    _worker = Worker(_vault, threading.Event(), infer, write_digest)
    _worker.start()


def _stop_worker() -> None:
    _worker.stop()


def _in_vault(access: Access, function: Callable[..., Any], *args: object) -> Any:
    return function(_vault if access == _vault.access else _vault.with_access(access), *args)


def _index(ctx: Context, deferred_seconds: float) -> bool:
    try:
        index.run(ctx, deferred_seconds, 0.5, None, is_interrupted=interrupted.is_set)
    finally:
        if deferred_seconds:
            interrupted.clear()
    return has_backlog(ctx)


def _download() -> None:
    download_model(lambda *_: None)


def _warm_up(ctx: Context) -> None:
    warm_up(ctx.settings)
