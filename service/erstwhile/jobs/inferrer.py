"""Works off the LLM's queue in the background, on a thread that no reply and no job waits for."""

import logging
import threading
from collections.abc import Callable

from erstwhile.jobs.rounds import StoppedError
from erstwhile.llm.report import InferReport
from erstwhile_graph.errors import ErstwhileError, StoreBusyError

_logger = logging.getLogger("erstwhile")
_INTERVAL = 30.0  # seconds
_AFTER_TROUBLE = 900.0
_HEAD_START = 5.0  # for the handshake and the first indexing


class Inferrer:
    def __init__(self, infer: Callable[[], InferReport], stopped: threading.Event) -> None:
        self._infer, self._stopped = infer, stopped
        self._thread = threading.Thread(target=self._work, name="llm", daemon=True)

    def __enter__(self) -> None:
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        """A call that is under way is given a moment, since it is paid for either way."""
        self._stopped.set()
        self._thread.join(timeout=3)

    def _work(self) -> None:
        pause = _HEAD_START
        while not self._stopped.wait(pause):
            pause = _INTERVAL if self._goes_well() else _AFTER_TROUBLE

    def _goes_well(self) -> bool:
        try:
            return not self._infer().stopped
        except (StoreBusyError, StoppedError):
            return True
        except ErstwhileError as error:
            _logger.error("The LLM was not asked: %s", error)
        except Exception:
            _logger.exception("Asking the LLM failed")
        return False
