"""Works off the LLM's queue in the background, on a thread that no reply waits for."""

import logging
import threading

from erstwhile.vault import Vault
from erstwhile_graph.errors import ErstwhileError, StoreBusyError

_logger = logging.getLogger("erstwhile")
_INTERVAL = 30.0  # seconds
_AFTER_TROUBLE = 900.0
_HEAD_START = 5.0  # for the handshake and the first indexing


class _StoppedError(Exception):
    pass


class Inferrer:
    def __init__(self, vault: Vault) -> None:
        self.vault = vault
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._work, name="llm", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """A call that is under way is given a moment, since it is paid for either way."""
        self._stopped.set()
        self._thread.join(timeout=3)

    def _work(self) -> None:
        pause = _HEAD_START
        while not self._stopped.wait(pause):
            pause = _INTERVAL if self._goes_well() else _AFTER_TROUBLE

    def _goes_well(self) -> bool:
        try:
            return not self.vault.infer(unattended=True, wait=0, progress=self._check_stopped).stopped
        except (StoreBusyError, _StoppedError):
            return True
        except ErstwhileError as error:
            _logger.error("The LLM was not asked: %s", error)
        except Exception:
            _logger.exception("Asking the LLM failed")
        return False

    def _check_stopped(self, stage: str, done: int, total: int) -> None:
        if self._stopped.is_set():
            raise _StoppedError
