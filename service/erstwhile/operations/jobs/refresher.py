"""Indexes in the background, so that neither the handshake nor a reply waits long for it."""

import logging
import threading
import time

from erstwhile.indexing.warming import warm_up
from erstwhile.vault import Vault
from erstwhile_graph.errors import ErstwhileError, StoreBusyError

_logger = logging.getLogger("erstwhile")
_TIMEOUT = 8.0  # seconds from the start of a run: enough for an edit, even if the model must be loaded first
_HEAD_START = 0.5  # for the handshake, which would otherwise share the interpreter with spaCy's import
_BETWEEN_ROUNDS = 0.1  # so that another process can get the lock
_SHORTEST_ROUND = 1.5  # enough to store a batch, however often an agent asks
_LULL = 2.0  # seconds with no question, after which one is unlikely to follow at once
_PROSE = "Reading prose"  # the indexer's stage


class _StoppedError(Exception):
    pass


class Refresher:
    def __init__(self, vault: Vault) -> None:
        self.vault = vault
        self.failure: ErstwhileError | None = None
        self._state = threading.Condition()
        self._wanted, self._done = 1, 0  # counts of requests, so that a reply can tell that a run began after it asked
        self._began: float | None = None
        self._serving = 0  # the last request before this run
        self._prose_began: float | None = None
        self._has_backlog = self._stopped = self._is_warm = False
        self._thread = threading.Thread(target=self._work, name="indexer", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        with self._state:
            self._stopped = True
            self._state.notify_all()
        self._thread.join(timeout=3)

    def catch_up(self) -> bool:
        """Whether the edits made before this call are in the store. During a long run it returns at once."""
        with self._state:
            self._wanted += 1
            wanted, deadline = self._wanted, (self._began or time.monotonic()) + _TIMEOUT
            self._state.notify_all()
            return self._state.wait_for(lambda: self._done >= wanted, timeout=deadline - time.monotonic())

    def _work(self) -> None:
        with self._state:
            self._state.wait_for(lambda: self._wanted > 1 or self._stopped, timeout=_HEAD_START)
        while True:
            if not (self._is_warm or self._has_backlog):
                self._warm_up_in_a_lull()
            with self._state:
                pause = _BETWEEN_ROUNDS if self._has_backlog else None
                self._state.wait_for(lambda: self._wanted > self._done or self._stopped, timeout=pause)
                if self._stopped:
                    return
                self._serving, self._prose_began = self._wanted, None
                if self._wanted > self._done:
                    self._began = self._began or time.monotonic()
            if self._index():
                self._release_replies()

    def _warm_up_in_a_lull(self) -> None:
        with self._state:
            if self._state.wait_for(lambda: self._wanted > self._done or self._stopped, timeout=_LULL):
                return
        self._is_warm = True
        try:
            warm_up(self.vault._settings)
        except Exception:  # the first edit will meet the same fault, and report it
            _logger.debug("Loading the rules failed", exc_info=True)

    def _release_replies(self) -> None:
        with self._state:
            self._done, self._began = self._serving, None
            self._state.notify_all()

    def _index(self) -> bool:
        try:
            # Only the first run tries the network, or every reply of an offline server would wait for it.
            self.vault.index(download=self._done == 0, finish=False, wait=0.5, progress=self._follow)
            self.failure, self._has_backlog = None, self.vault._has_backlog()
        except (StoreBusyError, _StoppedError):
            return False
        except ErstwhileError as error:
            self.failure, self._has_backlog = error, False
        except Exception as error:
            _logger.exception("Indexing failed")
            self.failure = ErstwhileError(f"Indexing failed ({type(error).__name__}).", "Run `erstwhile doctor`.")
            self._has_backlog = False
        return True

    def _follow(self, stage: str, done: int, total: int) -> None:
        """A long history's prose is read once the edits are in. No reply waits for it, and a new one cuts it short."""
        if stage.startswith(_PROSE) and self._prose_began is None:
            self.failure, self._has_backlog, self._prose_began = None, True, time.monotonic()
            self._release_replies()
        has_had_its_turn = self._prose_began is not None and time.monotonic() - self._prose_began > _SHORTEST_ROUND
        if self._stopped or (has_had_its_turn and self._wanted > self._done):
            raise _StoppedError
