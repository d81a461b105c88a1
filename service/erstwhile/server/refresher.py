"""Indexes in the background, so that neither the handshake nor a reply waits long for it."""

import logging
import threading
import time

from erstwhile.vault import Vault
from erstwhile_graph.errors import ErstwhileError, StoreBusyError

_logger = logging.getLogger("erstwhile")
_PATIENCE = 8.0  # seconds from the start of a run: enough for an edit, even if the model must be loaded first
_HEAD_START = 0.5  # for the handshake, which would otherwise share the interpreter with spaCy's import


class _StoppedError(Exception):
    pass


class Refresher:
    def __init__(self, vault: Vault) -> None:
        self.vault = vault
        self.failure: ErstwhileError | None = None
        self._state = threading.Condition()
        self._wanted, self._done = 1, 0  # counts of requests, so that a reply can tell that a run began after it asked
        self._began: float | None = None
        self._stopped = False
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
            wanted, deadline = self._wanted, (self._began or time.monotonic()) + _PATIENCE
            self._state.notify_all()
            return self._state.wait_for(lambda: self._done >= wanted, timeout=deadline - time.monotonic())

    def _work(self) -> None:
        with self._state:
            self._state.wait_for(lambda: self._wanted > 1 or self._stopped, timeout=_HEAD_START)
        while True:
            with self._state:
                self._state.wait_for(lambda: self._wanted > self._done or self._stopped)
                if self._stopped:
                    return
                wanted, self._began = self._wanted, self._began or time.monotonic()
            if self._index():
                with self._state:
                    self._done, self._began = wanted, None
                    self._state.notify_all()

    def _index(self) -> bool:
        try:
            # Only the first run tries the network, or every reply of an offline server would wait for it.
            self.vault.index(download=self._done == 0, wait=0.5, progress=self._check_stopped)
            self.failure = None
        except (StoreBusyError, _StoppedError):
            return False
        except ErstwhileError as error:
            self.failure = error
        except Exception as error:
            _logger.exception("Indexing failed")
            self.failure = ErstwhileError(f"Indexing failed ({type(error).__name__}).", "Run `erstwhile doctor`.")
        return True

    def _check_stopped(self, stage: str, done: int, total: int) -> None:
        if self._stopped:
            raise _StoppedError
